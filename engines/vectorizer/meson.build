engine_sources += files(
  'ahead.c',
  'cuts.c',
  'detachable.c',
  'followers.c',
  'interchange.c',
  'jams.c',
  'loops.c',
  'panels.c',
  'simd.c',
  'vectorizer.c',
)

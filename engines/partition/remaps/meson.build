engine_sources += files(
  'dummies.c',
  'narrow.c',
  'prune.c',
  'uses.c',
)

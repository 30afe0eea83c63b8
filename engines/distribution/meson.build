engine_sources += files(
  'common.c',
  'inquiry.c',
  'layout.c',
  'mapped.c',
  'overruns.c',
  'references.c',
  'refusal.c',
  'signature.c',
  'storage.c',
)

subdir('reaching')
subdir('mpi')
subdir('objects')
subdir('lowering')
subdir('selection')

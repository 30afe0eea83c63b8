compiler_sources += files(
  'granules.c',
  'graph.c',
  'sequential.c',
)

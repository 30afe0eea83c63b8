compiler_sources += files(
  'actions.c',
  'documents.c',
  'features.c',
  'membership.c',
  'positions.c',
  'server.c',
)

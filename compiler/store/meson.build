compiler_sources += files(
  'import.c',
  'load.c',
  'load_regions.c',
  'query.c',
  'revision.c',
  'schema.c',
  'store.c',
)
compiler_dependencies += dependency('sqlite3', version: '>= 3.38')

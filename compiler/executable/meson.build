compiler_sources += files(
  'bundle.c',
  'cache.c',
  'compiling.c',
  'executable.c',
  'linking.c',
  'makefile.c',
  'runtime.c',
  'tools.c',
)

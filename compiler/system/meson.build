compiler_sources += files(
  'child.c',
  'crash.c',
  'folders.c',
  'paths.c',
  'progress.c',
  'relay.c',
  'toolchain.c',
)

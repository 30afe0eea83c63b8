compiler_sources += files(
  'calibrate.c',
)

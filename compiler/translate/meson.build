compiler_sources += files(
  'debug.c',
  'json.c',
  'profile.c',
  'sarif.c',
  'translate.c',
)

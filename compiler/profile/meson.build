compiler_sources += files(
  'description.c',
  'profile.c',
)

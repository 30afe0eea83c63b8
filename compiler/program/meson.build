compiler_sources += files(
  'arithmetic.c',
  'cross_references.c',
  'embedded.c',
  'feedback.c',
  'module_files.c',
  'naming.c',
  'object.c',
  'probe.c',
  'program.c',
  'project.c',
  'record.c',
  'recording.c',
)

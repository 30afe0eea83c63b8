compiler_sources += files(
  'compare.c',
  'compare_records.c',
  'compare_text.c',
  'finding.c',
  'lockstep.c',
  'match.c',
  'request.c',
  'session.c',
  'verify.c',
)

engine_sources += files(
  'reaching.c',
  'survey.c',
)

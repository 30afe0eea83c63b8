engine_sources = files(
  'job.c',
  'pool.c',
  'table.c',
  'table_check.c',
)

subdir('parser')
subdir('semantics')
subdir('semantics/outside')
subdir('equations')
subdir('dependence')
subdir('distribution')
subdir('partition')
subdir('partition/columns')
subdir('transform')
subdir('vectorizer')
subdir('sharing')
subdir('codegen')
subdir('report')
subdir('cost')
subdir('obstacles')
subdir('profile')
subdir('atlas')

mathematics = meson.get_compiler('c').find_library('m', required: false)
engines = declare_dependency(
  link_with: static_library('tessera-engines', engine_sources, dependencies: [ir, isl, mathematics]),
  dependencies: [ir, isl, mathematics],
)

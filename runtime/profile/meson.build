# Linked only into programs that are built with --profile, so that no other needs PAPI.
profile_library = static_library('tessera-profile',
  'balance.c',
  'counters.c',
  'file.c',
  'meter.c',
  'record.c',
  'session.c',
  'timeline.c',
  c_args: ['-fno-sanitize=all'],
  include_directories: root_include,
  dependencies: [runtime_dependencies, dependency('papi')],
  override_options: ['optimization=2'],
  pic: true,
  install: true,
  install_dir: home / 'runtime/profile',
)

# For bundles. This only puts the file under the project's checks.
static_library('tessera-no-counters', 'no_counters.c', include_directories: root_include)

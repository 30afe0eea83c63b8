compiler_sources += files(
  'assembly.c',
  'session.c',
)

executable('tessera-rank', 'rank.c', 'handover.c', 'supervisor.c',
  include_directories: root_include,
  dependencies: glib,
  install: true,
  install_dir: home / 'compiler/debug',
)

# Linked only where C code calls the Fortran of a program.
foreign_library = static_library('tessera-foreign', 'c_main.c', 'quiet_ranks.c',
  c_args: ['-fno-sanitize=all'],
  include_directories: root_include,
  dependencies: runtime_dependencies,
  pic: true,
  install: true,
  install_dir: home / 'runtime/foreign',
)
import('fs').copyfile('c_main.f90', install: true, install_dir: home / 'runtime/foreign')

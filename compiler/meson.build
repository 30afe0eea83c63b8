compiler_sources = files(
  'command_line.c',
  'flags.c',
  'help.c',
  'json_builder.c',
  'launch.c',
  'launcher.c',
  'machine_file.c',
  'options.c',
  'output.c',
  'own_options.c',
  'plan_options.c',
  'project.c',
  'render.c',
  'snapshot.c',
  'trace.c',
  'workspace.c',
)
compiler_dependencies = [engines, json, dependency('jsonrpc-glib-1.0', include_type: 'system'), dependency('gio-unix-2.0')]

subdir('system')
subdir('executable')
subdir('translate')
subdir('program')
subdir('fc')
subdir('verify')
subdir('debug')
subdir('equations')
subdir('explain')
subdir('fix')
subdir('rewrite')
subdir('live')
subdir('lsp')
subdir('calibrate')
subdir('plan')
subdir('profile')
subdir('report')
subdir('store')

# Node programs are compiled by the gfortran that made the runtime's modules.
fortran = meson.get_compiler('fortran')
compiler_arguments = [version_argument, '-DTS_MPI="@0@"'.format(mpi_identity)]
if fortran.version().version_compare('<13') and fortran.has_argument('-mstore-max=128')
  compiler_arguments += '-DTS_NARROW_MOVES'
endif

compiler = declare_dependency(
  link_with: static_library('tessera-compiler', compiler_sources,
    c_args: compiler_arguments,
    dependencies: compiler_dependencies,
  ),
  dependencies: compiler_dependencies,
)

project('tessera', 'c', 'fortran',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=2', 'werror=true'],
)

add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', language: 'c')

root_include = include_directories('.')
glib = [dependency('glib-2.0'), dependency('gio-2.0')]
threads = dependency('threads')
isl = dependency('isl')
json = dependency('json-glib-1.0')

version_argument = '-DTS_VERSION="@0@"'.format(meson.project_version())

# This folder has the shape of the build folder, so that the programs find their files alike in both.
home = get_option('libdir') / 'tessera'

subdir('ir')
subdir('engines')
subdir('runtime')
subdir('compiler')

# Declared here so that they land at the top of the build folder.
tessera = executable('tessera', 'compiler/main.c',
  c_args: version_argument,
  dependencies: compiler,
  install: true,
  install_dir: home,
)
executable('tessera-fc', fc_sources,
  c_args: version_argument,
  dependencies: compiler,
  install: true,
  install_dir: home,
)

# Links, so that a new file in one of these folders counts at once.
data_folders = ['examples', 'explanations', 'gdb', 'machines', 'report', 'rules', 'stubs']
foreach folder : data_folders
  custom_target(folder,
    output: folder,
    command: ['ln', '-sfnr', meson.project_source_root() / 'data' / folder, '@OUTPUT@'],
    build_by_default: true,
  )
endforeach

subdir('gui')
subdir('data')

check = dependency('check', required: get_option('tests'))
if check.found()
  subdir('tests')
endif

# What is installed beside the programs. Every link is relative, so the prefix can move.
prefix = get_option('prefix')
shared = get_option('datadir') / 'tessera'
way_from = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']

way_to_home = run_command(way_from, prefix / get_option('bindir'), prefix / home, check: true).stdout().strip()
foreach name : ['tessera', 'tessera-fc']
  install_symlink(name, pointing_to: way_to_home / name, install_dir: get_option('bindir'))
endforeach

way_to_shared = run_command(way_from, prefix / home, prefix / shared, check: true).stdout().strip()
foreach folder : data_folders
  install_subdir(folder, install_dir: shared, exclude_directories: ['__pycache__', 'tessera_gdb/__pycache__'])
  install_symlink(folder, pointing_to: way_to_shared / folder, install_dir: home)
endforeach

install_subdir('../docs', install_dir: get_option('datadir') / 'doc' / 'tessera')
install_data('../README.md', '../CONTRIBUTING.md', '../LICENSE', install_dir: get_option('datadir') / 'doc' / 'tessera')
install_data('shell/tessera', install_dir: get_option('datadir') / 'bash-completion' / 'completions')
custom_target('manual-page',
  output: 'tessera.1',
  command: [find_program('shell/manual_page.sh'), tessera],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_symlink('tessera-fc.1', pointing_to: 'tessera.1', install_dir: get_option('mandir') / 'man1')

configure_file(
  input: 'tessera.pc.in',
  output: 'tessera.pc',
  configuration: {'version': meson.project_version()},
  install_dir: get_option('libdir') / 'pkgconfig',
)

if has_gui
  install_data('desktop/org.tessera.Tessera.desktop', install_dir: get_option('datadir') / 'applications')
  install_data('desktop/org.tessera.Tessera.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
endif

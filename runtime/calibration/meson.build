executable('tessera-calibration', 'main.c',
  c_args: ['-fno-sanitize=all', '-fno-tree-vectorize'],
  dependencies: runtime_dependencies,
  override_options: ['optimization=2', 'b_sanitize=none'],
  install: true,
  install_dir: home / 'runtime/calibration',
)

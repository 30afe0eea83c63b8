# run.sh links these with libFuzzer. Any other build only puts them under the project's checks.
foreach name : ['equations', 'fortran', 'rules']
  if get_option('fuzzers')
    executable('fuzz-' + name, name + '.c', 'analysis.c', link_args: '-fsanitize=fuzzer', dependencies: compiler)
  else
    static_library('fuzz-' + name, name + '.c', 'analysis.c', dependencies: compiler, build_by_default: false)
  endif
endforeach

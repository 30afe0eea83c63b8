# Each NAME is tests/unit/test_NAME.c, a program of its own. They run from the project's root.
unit_tests = [
  'dependence',
  'form',
  'intrinsic',
  'parser',
  'pool',
  'revision',
  'rule_language',
  'snapshot',
  'solver',
  'store',
  'workspace',
]
# These link the runtime in place of the compiler.
runtime_unit_tests = [
  'layout',
]

foreach name : unit_tests + runtime_unit_tests
  program = executable('test_' + name, 'unit/test_' + name + '.c',
    dependencies: [check, name in runtime_unit_tests ? runtime : compiler],
  )
  test(name, program, workdir: meson.project_source_root(), timeout: 300)
endforeach

executable('run-cases',
  'harness/case.c',
  'harness/compare.c',
  'harness/files.c',
  'harness/main.c',
  'harness/reports.c',
  'harness/run.c',
  dependencies: [ir, json, meson.get_compiler('c').find_library('m', required: false)],
)

# The pool's tests under ThreadSanitizer, from just the sources that they need.
if get_option('b_sanitize') == 'none'
  executable('test_pool_threads', 'unit/test_pool.c',
    files('../ir/arena.c', '../ir/diagnostic.c', '../ir/given.c', '../ir/machine.c'),
    files('../ir/measurement.c', '../ir/store.c'),
    files('../engines/job.c', '../engines/pool.c', '../engines/table_check.c'),
    c_args: '-fsanitize=thread',
    link_args: '-fsanitize=thread',
    include_directories: root_include,
    dependencies: [check, glib, threads],
    build_by_default: false,
  )
endif

if has_gui
  window_driver = static_library('window-driver', 'gui/driver.c', 'gui/random_edits.c',
    dependencies: [check, gui.partial_dependency(compile_args: true, includes: true)],
  )
  executable('test_window', 'gui/test_window.c', 'gui/editor.c', 'gui/files.c', 'gui/tasks.c',
    link_with: window_driver,
    dependencies: [check, gui],
  )
  executable('benchmark-window', 'gui/benchmark.c', link_with: window_driver, dependencies: [check, gui])
endif
subdir('arrays')
subdir('rules')
subdir('reversed')
subdir('sequences')
subdir('handcrafted')
subdir('costs')
subdir('profile')
subdir('fuzz')

# The benchmark script builds its own; this one only puts the file under the project's checks.
executable('benchmark-limits', 'benchmarks/limits.c', dependencies: mpi)

runtime_sources = files(
  'allocation.c',
  'arrays.c',
  'box.c',
  'cache.c',
  'copy.c',
  'deferred.c',
  'elements.c',
  'ending.c',
  'extremes.c',
  'guards.c',
  'huge_pages.c',
  'inspector.c',
  'inspector_plan.c',
  'layout.c',
  'merges.c',
  'messages.c',
  'move.c',
  'pieces.c',
  'pipeline.c',
  'pipeline_strips.c',
  'process.c',
  'program.c',
  'reduction.c',
  'region.c',
  'region_batches.c',
  'region_needs.c',
  'region_placing.c',
  'region_plan.c',
  'region_schedule.c',
  'region_traffic.c',
  'storage.c',
  'template.c',
  'transfer.c',
  'tuning.c',
)

# Each is NAME.f90 in this folder or below it, holds the module NAME, and may use those before it.
runtime_modules = [
  'tessera_arrays',
  'tessera_intrinsics',
  'tessera_patterns',
  'tessera_runtime',
  'profile/tessera_profile',
]

subdir('chains')
subdir('eduction')
subdir('intrinsics')
subdir('io')
subdir('library')
subdir('local')
subdir('objects')
subdir('sharing')
subdir('verify')

# The wrapper on the PATH chooses the MPI; MPICH's and Open MPI's both answer -show.
mpi_wrapper = find_program('mpicc', required: false)
if mpi_wrapper.found()
  mpi_compile_arguments = []
  mpi_link_arguments = []
  foreach word : run_command(mpi_wrapper, '-show', check: true).stdout().split()
    if word.startswith('-I')
      mpi_compile_arguments += '-isystem' + word.substring(2)
    elif word.startswith('-L') or word.startswith('-l') or word.startswith('-Wl,')
      mpi_link_arguments += word
    endif
  endforeach
  mpi = declare_dependency(compile_args: mpi_compile_arguments, link_args: mpi_link_arguments)
else
  mpi = dependency('mpich', 'ompi-c', include_type: 'system')
endif

# As ts_toolchain_mpi() gives it. For any other MPI, Tessera builds the runtime again.
mpi_identity = ''
mpi_fortran_wrapper = find_program('mpifort', required: false)
if mpi_fortran_wrapper.found()
  foreach word : run_command(mpi_fortran_wrapper, '-show', check: true).stdout().split()
    if word.startswith('-I') or word.startswith('-l')
      mpi_identity += word
    endif
  endforeach
endif

# ISO_Fortran_binding.h belongs to gfortran, whichever compiler reads the C.
fortran_headers = run_command(meson.get_compiler('fortran').cmd_array(), '-print-file-name=include',
  check: true,
).stdout().strip()

runtime_dependencies = [
  mpi,
  meson.get_compiler('c').find_library('m', required: false),
  declare_dependency(compile_args: '-idirafter' + fortran_headers),
]

# Meson would hide the .mod files in a private folder; node programs find them beside the library.
runtime_objects = []
runtime_module_targets = []
foreach path : runtime_modules
  name = path.split('/')[-1]
  compiled = custom_target(name,
    input: path + '.f90',
    output: [name + '.o', name + '.mod'],
    command: [meson.get_compiler('fortran').cmd_array(), '-O2', '-g', '-fPIC', '-Wall',
              '-J', '@OUTDIR@', '-c', '@INPUT@', '-o', '@OUTPUT0@'],
    depends: runtime_module_targets,
    install: true,
    install_dir: [false, home / 'runtime'],
  )
  runtime_module_targets += compiled
  runtime_objects += compiled[0]
endforeach

# Users' programs link this one, so it is optimized and uninstrumented in every kind of build.
runtime_library = static_library('tessera-rt', runtime_sources, runtime_objects,
  c_args: ['-fno-sanitize=all', '-g'], # The gdb extension reads its structures.
  include_directories: root_include,
  dependencies: runtime_dependencies,
  override_options: ['optimization=2'],
  pic: true,
  install: true, # Also keeps meson from making a thin archive, which could not be copied.
  install_dir: home / 'runtime',
)

subdir('foreign')
subdir('profile')

# For --emit, and for other MPIs. The library is its input, so that it is copied again whenever that has changed.
custom_target('runtime-source',
  input: [runtime_library, profile_library, foreign_library, 'program.mk', 'runtime.mk', 'start/processor.c'],
  output: 'source',
  command: [find_program('copy_sources.sh'), meson.current_source_dir(), '@OUTPUT@', runtime_modules],
  install: true,
  install_dir: home / 'runtime',
)

# Each program compiles its own. This only puts the file under the project's checks.
static_library('tessera-processor', 'start/processor.c')

runtime_for_tests = runtime_library
if get_option('b_sanitize') != 'none'
  runtime_for_tests = static_library('tessera-rt-sanitized', runtime_sources,
    include_directories: root_include,
    dependencies: runtime_dependencies,
  )
endif

runtime = declare_dependency(
  link_with: runtime_for_tests,
  include_directories: root_include,
  dependencies: runtime_dependencies,
)

subdir('calibration')

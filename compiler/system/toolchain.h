/* Where the programs and files are that Tessera works with. Paths returned are interned. */
#pragma once

#include "ir/fact.h"

/* A file of Tessera's own, such as "runtime/libtessera-rt.a", found from the running executable's
 * location; NULL if it is missing. */
const char *ts_toolchain_find(const char *relative_path);
/* The same, but a missing file is an error. */
const char *ts_toolchain_require(const char *relative_path, GError **error);
/* Appends the folders that hold the modules and include files of MPI, of the Fortran compiler and
 * of the runtime. A wrapper that does not work adds none. */
void ts_toolchain_add_include_folders(const char *wrapper, TsArena *arena, TsOptions *options);
/* Those in one of Tessera's own folders, such as "stubs", sorted. */
TsNames ts_toolchain_files(TsArena *arena, const char *folder, const char *suffix);
/* The wrapper's folders and libraries, which tell one MPI from another; NULL if it does not say. */
const char *ts_toolchain_mpi(const char *wrapper);
/* A folder in the user's cache, which is made if need be; NULL if it cannot be written. */
const char *ts_toolchain_cache(const char *name);
/* The mpiexec that goes with a wrapper. */
const char *ts_toolchain_launcher(const char *wrapper);
/* The mpicc that does. */
const char *ts_toolchain_c_wrapper(const char *wrapper);
/* The built-in rules, then those of these folders. */
TsNames ts_toolchain_rule_files(TsArena *arena, TsNames user_folders);
/* The -L flags of the C wrapper that goes with a Fortran one. The runtime is C, and without them
 * Debian's Open MPI finds the libmpi of whichever MPI is the system's default. */
TsNames ts_toolchain_c_library_folders(TsArena *arena, const char *wrapper);

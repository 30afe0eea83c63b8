# The rules for the Makefile that `tessera build --emit` writes.
.DEFAULT_GOAL = all
include tessera/runtime/runtime.mk

GFORTRAN_MODULES = $(if $(filter -nostdinc,$(GFORTRAN_NEEDS)),-fintrinsic-modules-path=$(shell $(MPIFC) -print-file-name=finclude))
NEEDED_FLAGS = $(if $(IS_GFORTRAN),$(GFORTRAN_NEEDS) $(GFORTRAN_MODULES),$(filter -ffp-contract=off,$(GFORTRAN_NEEDS)))
IS_PROFILED = $(findstring ts_profile_start,$(REDIRECTIONS))
HAS_C_MAIN = $(findstring wrap=main,$(REDIRECTIONS))
OBJECTS = $(NODE_OBJECTS) $(C_SOURCES:.c=.o) tessera/processor.o $(if $(IS_PROFILED),tessera/profile-description.o)
# Without these, Debian's Open MPI finds the libmpi of whichever MPI is the system's default.
C_LIBRARY_FOLDERS = $(filter -L%,$(shell $(MPICC) -show 2>/dev/null))
ARCHIVES = $(foreach name,foreign $(if $(IS_PROFILED),profile) rt,tessera/libtessera-$(name).a)

all: $(PROGRAM)

$(PROGRAM): $(OBJECTS) $(ARCHIVES)
	$(MPIFC) $(FFLAGS) $(FLAGS_1) $(OBJECTS) $(LIBS) $(C_LIBRARY_FOLDERS) $(REDIRECTIONS) $(ARCHIVES) $(if $(IS_PROFILED),$(PAPI_LIBS)) -o $@

tessera/node-%.o:
	cat $(filter %.f90,$^) >$(@:.o=.f90)
	$(MPIFC) $(FFLAGS) $(FLAGS_$*) $(NEEDED_FLAGS) $(MODULE_FLAGS) $(INCLUDES) -c $(@:.o=.f90) -o $@
	$(if $(HAS_C_MAIN),objcopy --redefine-sym=main=ts_fortran_main $@)

$(C_SOURCES:.c=.o) tessera/profile-description.o: %.o: %.c
	$(MPICC) $(CFLAGS) $(C_NEEDS) $(INCLUDES) -c $< -o $@

tessera/processor.o: $(RUNTIME)/start/processor.c
	$(MPICC) $(filter -march=% -mavx% -mno-% -mfma%,$(FFLAGS) $(FLAGS_1)) -c $< -o $@

clean:
	rm -f $(PROGRAM) $(OBJECTS) $(RUNTIME)/*.o $(RUNTIME)/*/*.o tessera/*.a tessera/*.o tessera/*.*mod tessera/*.f90

.PHONY: all clean

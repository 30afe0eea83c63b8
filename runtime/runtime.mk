# Builds Tessera's runtime from its source in tessera/runtime, with MPICC and MPIFC.
RUNTIME = tessera/runtime
RUNTIME_OPTIMIZATION = -O2

FORTRAN_VERSION := $(shell $(MPIFC) --version 2>&1)
# Some wrappers, such as SimGrid's, answer --version for themselves.
IS_GFORTRAN := $(filter %/f951,$(shell $(MPIFC) -print-prog-name=f951 2>/dev/null))
# The C must see the ISO_Fortran_binding.h of the Fortran compiler. flang names its own folder.
FLANG_FOLDER := $(if $(findstring flang,$(FORTRAN_VERSION)),$(shell $(MPIFC) --version | sed -n 's/^InstalledDir: //p'))
FORTRAN_BINDING := $(if $(IS_GFORTRAN),-idirafter $(shell $(MPIFC) -print-file-name=include))
FORTRAN_BINDING += $(if $(FLANG_FOLDER),-I$(FLANG_FOLDER)/../include/flang)
MODULE_FLAGS = -Jtessera -Itessera
# Later versions compile procedures with assumed-rank dummies unasked.
MODULE_FLAGS += $(if $(and $(FLANG_FOLDER),$(findstring version 19.,$(FORTRAN_VERSION))),-mmlir -allow-assumed-rank)

# Without PAPI, a profile has times and messages but no counters. Set PAPI_LIBS= to do without.
PAPI_CFLAGS =
PAPI_LIBS = $(shell $(MPICC) $(PAPI_CFLAGS) -include papi.h -E -xc /dev/null >/dev/null 2>&1 && echo -lpapi)

# SimGrid's own malloc() would let other ranks run while it counts the time as this one's.
RUNTIME_CFLAGS = $(RUNTIME_OPTIMIZATION) -std=gnu17 -D_GNU_SOURCE= -DSMPI_NO_OVERRIDE_MALLOC -Itessera $(FORTRAN_BINDING)

include $(RUNTIME)/modules.mk
objects_in = $(patsubst %.c,%.o,$(wildcard $(1:%=$(RUNTIME)/%.c)))
FOREIGN_OBJECTS = $(call objects_in,foreign/*)
PROFILE_OBJECTS = $(filter-out %counters.o,$(call objects_in,profile/*)) tessera/counters.o
RUNTIME_OBJECTS = $(filter-out $(call objects_in,calibration/* foreign/* profile/* start/*),$(call objects_in,* */*))

tessera/libtessera-rt.a: $(RUNTIME_OBJECTS) tessera/modules.o
tessera/libtessera-foreign.a: $(FOREIGN_OBJECTS)
tessera/libtessera-profile.a: $(PROFILE_OBJECTS)
tessera/%.a:
	rm -f $@
	$(AR) qcs $@ $^

$(RUNTIME)/%.o: $(RUNTIME)/%.c
	$(MPICC) $(RUNTIME_CFLAGS) -c $< -o $@

tessera/counters.o: $(RUNTIME)/profile/counters.c $(RUNTIME)/profile/no_counters.c
	$(MPICC) $(RUNTIME_CFLAGS) $(PAPI_CFLAGS) -c $(word $(if $(PAPI_LIBS),1,2),$^) -o $@

# Only `tessera verify` needs that module, which uses gfortran's extensions.
tessera/modules.o: $(filter-out $(if $(IS_GFORTRAN),,%/tessera_records.f90),$(MODULES))
	cat $^ >tessera/modules.f90
	$(MPIFC) $(RUNTIME_OPTIMIZATION) $(MODULE_FLAGS) -c tessera/modules.f90 -o $@

tessera/tessera-calibration: $(RUNTIME)/calibration/main.c
	$(MPICC) $(RUNTIME_CFLAGS) -fno-tree-vectorize $< -lm -o $@

# What Tessera itself needs for another MPI.
parts: RUNTIME_OPTIMIZATION = -O2 -g -fPIC
parts: $(foreach name,rt foreign profile,tessera/libtessera-$(name).a) tessera/tessera-calibration
	mkdir -p tessera/parts
	cp $^ tessera/parts

.PHONY: parts

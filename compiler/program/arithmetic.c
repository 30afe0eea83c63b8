/* The flags that keep gfortran's arithmetic the same wherever a loop is cut. */
#include "compiler/program/arithmetic.h"

#include "ir/given.h"

static const char *const flags[] = {
    "-fno-fast-math", "-fprotect-parens",
/* gfortran 12 fuses vectorized complex products in spite of -ffp-contract=off. */
#ifdef __x86_64__
    "-mno-fma",       "-mno-fma4",        "-mno-avx512f",
#else
    "-fno-tree-vectorize",
#endif
};

void ts_arithmetic_add_flags(TsArena *arena, const TsOptions *options, TsNames *arguments)
{
    /* A value of an equation must be the same in loops and in a task. */
    bool has_equations = ts_options_equations_file(options) != NULL;
    bool is_exact = options->reproducible || options->records_values;
    if (!has_equations && !is_exact) {
        return;
    }
    if (has_equations) { /* whose loops go on after an overflow */
        TS_PUSH(arena, arguments, "-fwrapv");
    }
    for (gsize index = 0; is_exact && index < G_N_ELEMENTS(flags); index++) {
        TS_PUSH(arena, arguments, flags[index]);
    }
    TS_PUSH(arena, arguments, "-ffp-contract=off");
    /* Leaves out the declarations of the vector math library, whose SIN is not the scalar one. */
    TS_PUSH(arena, arguments, "-nostdinc");
    /* -nostdinc also hides the intrinsic modules. */
    TS_FOR_EACH (folder, options->include_folders) {
        if (g_str_has_suffix(folder, "/finclude")) {
            TS_PUSH(arena, arguments,
                    ts_arena_printf(arena, "-fintrinsic-modules-path=%s", folder));
        }
    }
}

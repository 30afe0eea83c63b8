/* The kinds of fact, and those that are given rather than derived. */
#pragma once

#include "ir/diagnostic.h"
#include "ir/machine.h"
#include "ir/measurement.h"
#include "ir/optimization.h"

/* Each with its name in --dump, and the type that it has. */
#define TS_FACT_KINDS(X)                                                                           \
    X(OPTIONS, "options")           /* program: TsOptions, given */                                \
    X(TEXT, "text")                 /* file: TsText, given */                                      \
    X(PARSE, "parse")               /* file: the syntax of all its units */                        \
    X(OUTLINE, "outline")           /* program: TsOutline */                                       \
    X(PLACE, "place")               /* unit: TsPlace */                                            \
    X(SYNTAX, "syntax")             /* unit */                                                     \
    X(SYMBOLS, "symbols")           /* unit: what other units can see of it */                     \
    X(EQUATIONS, "equations")       /* program: TsEquations */                                     \
    X(FORM, "form")                 /* unit: TsUnit */                                             \
    X(CALL_GRAPH, "calls")          /* program: components of the call graph */                    \
    X(COMPONENT, "component")       /* component: the effects of its procedures */                 \
    X(EFFECTS, "effects")           /* unit: TsEffects of all that it defines or calls */          \
    X(DEPENDENCE, "dependence")     /* unit: TsLoopReport */                                       \
    X(PLAN, "plan")                 /* program: TsLayoutPlan */                                    \
    X(MAPPED, "mapped")             /* unit: TsMapped */                                           \
    X(STORAGE, "storage")           /* program: which storage may be distributed */                \
    X(LAYOUT, "layout")             /* clone: its form, with distributed arrays marked */          \
    X(CLONES, "clones")             /* program: TsClones */                                        \
    X(PARTITION, "partition")       /* clone: TsUnit with regions */                               \
    X(VECTOR, "vector")             /* clone: TsUnit with vector loops */                          \
    X(SHARING, "sharing")           /* program: TsSharing */                                       \
    X(CODE, "code")                 /* clone: its node program text */                             \
    X(NODE_PROGRAM, "node-program") /* program: TsNodeProgram */                                   \
    X(WORKLOAD, "workload")         /* program: TsCostContext */                                   \
    X(SITES, "sites")               /* program: TsProfileSites */                                  \
    X(REMEDIES, "remedies")         /* unit: TsRemedyReport */                                     \
    X(ATLAS, "atlas")               /* program: TsAtlas */                                         \
    X(OBSTACLES, "obstacles") /* program: what keeps it from running in parallel, with costs */    \
    X(REPORT, "report")       /* program: TsReport */

typedef enum TsFactKind {
#define X(name, spelling) TS_FACT_##name,
    TS_FACT_KINDS(X)
#undef X
    TS_FACT_KIND_COUNT
} TsFactKind;

typedef enum TsChoice {
    TS_CHOICE_BY_SUFFIX,
    TS_CHOICE_YES,
    TS_CHOICE_NO,
} TsChoice;

/* Whether Tessera chooses layouts for the arrays that have no directive. */
typedef enum TsAutomatic {
    TS_AUTOMATIC_WITHOUT_DIRECTIVES, /* if no array has any */
    TS_AUTOMATIC_NEVER,
    TS_AUTOMATIC_WHERE_IT_GAINS,
    TS_AUTOMATIC_ALWAYS,
} TsAutomatic;

/* How equations are run. */
typedef enum TsScheduling {
    TS_SCHEDULING_AUTO,
    TS_SCHEDULING_STATIC,
    TS_SCHEDULING_DYNAMIC,
} TsScheduling;

/* What reading a source file found outside it. With this, the file can be read again in the same
 * way elsewhere and later. */
typedef struct TsExpansion {
    const char *preprocessed; /* the preprocessor's output, with its markers; NULL if none ran */
    gsize size;
    TsNames included; /* the file that each INCLUDE line meant, in the order of reading */
} TsExpansion;

/* The values of -finit-integer= and its like, as they were typed; NULL where there is none. */
typedef struct TsInitialValues {
    const char *integer;
    const char *real;
    const char *logical;
    const char *character;
} TsInitialValues;

/* All that can change what a program means. Strings are interned. */
typedef struct TsOptions {
    TsNames files;           /* the sources, as the user spelt them */
    TsNames include_folders; /* -I, then the MPI wrapper's and the runtime's */
    TsNames macro_flags;     /* "-DNAME=VALUE" and "-UNAME" */
    TsChoice fixed_form;
    TsChoice preprocess;
    int fixed_line_length; /* 0 for no limit */
    int integer_kind;      /* the default kinds */
    int real_kind;
    int double_kind;
    bool implicit_none;
    bool backslash_escapes;
    bool openmp;
    bool saves_all_locals; /* -fno-automatic */
    bool general_layer_only;
    TsOptimizations optimizations;
    bool sequential_mpi; /* its MPI calls are those of a one-rank program */
    bool shares;         /* --share */
    bool checks_sharing; /* --share=check */
    bool reproducible;   /* the same bits on any number of ranks */
    bool is_reference;   /* the sequential build: nothing is distributed */
    bool records_values; /* for `verify`: statements leave a record of what they defined */
    TsInitialValues initial_values;
    int underscore_count; /* after an external name; 2 for a second one if the name holds one */

    TsScheduling schedule;
    TsAutomatic automatic;
    /* What costs are predicted and layouts chosen for. The node program runs on any machine. */
    int rank_count;
    TsMachine machine;
    TsNames assumptions;         /* "name=value" */
    TsNames pins;                /* as ts_pin_text() makes them */
    TsMeasurements measurements; /* from --use-profile */
    /* Of a run of the very program that the rest gives. They change predictions, but no decision.
     */
    TsMeasurements hindsight;
    bool is_profiled;    /* the node program measures itself */
    bool explains_plan;  /* with runners-up and a scaling curve */
    bool reconsiders;    /* the plan takes no notice of mapping directives */
    bool is_debugged;    /* -g */
    bool skips_remedies; /* obstacles are only counted */
    TsNames rule_files;  /* the built-in ones, then the user's */

    TsNames stub_files;
    /* What the link's objects without source have to do with the program. */
    TsNames outside_uses; /* the keys of procedures, and the "/block/" of COMMON, that they name */
    TsNames calling_back; /* the linker's names of those of theirs that may call the program */
    TsNames clocks;       /* and of those that only read a clock */

    /* Each holds for the one file that it names, in the parser and in semantics. */
    TS_LIST(const struct TsOptions *) file_options;
    /* Only those have the rest. */
    const TsExpansion *expansion; /* to be used in place of a search and of the preprocessor */
    TsNames kept_modules;         /* if any: the file's other units are passed over */
    bool was_preprocessed;        /* -fpreprocessed */
} TsOptions;

typedef struct TsText {
    const char *bytes; /* ends with an added NUL; NULL if the file could not be read */
    gsize size;
    const char *failure; /* why not */
} TsText;

/* Where a unit's spans are anchored. */
typedef struct TsPlace {
    const char *file;
    int line;
} TsPlace;

/* From scheduled equations to loop form. Private to engines/equations. */
#pragma once

#include "engines/equations/equations.h"
#include "engines/equations/front/front.h"
#include "ir/build.h"

/* Gives the program its `main` and, unless it has errors, its `tasks`. */
void ts_equations_lower(TsEquations *program, const TsFortranSide *fortran, const char *main_key);

/* ---- units.c ---- */

/* One unit under construction. */
typedef struct TsUnitWriter {
    TsBuilder builder;
    const TsEquations *program;
    const TsFortranSide *fortran;
    TsSymbols granules; /* in the order of the system's */
} TsUnitWriter;

TsUnitWriter ts_unit_writer_new(const TsEquations *program, const TsFortranSide *fortran,
                                TsProcedureKind kind, const char *key);
TsProcedure *ts_write_procedure(TsBuilder *builder, TsProcedureKind kind, const char *name);
/* A user's name as the start of a Fortran one. */
const char *ts_write_stem(const char *name, const char *suffix);
/* In storage and towards the machine, a logical is an integer. */
TsType ts_write_stored_type(TsValueType type);
TsType ts_write_type(TsValueType type);
TsExpression *ts_write_wide(TsBuilder *builder, gint64 value);
/* An array of 64-bit integers, which may be empty. */
TsExpression *ts_write_list(TsBuilder *builder, TsExpressions items);
/* The lower bounds of a box, or else the upper ones. */
TsExpression *ts_write_corner(TsBuilder *builder, const TsInterval *box, int rank, bool is_upper);
/* "file.luc:12" as a literal. */
TsExpression *ts_write_place(TsBuilder *builder, TsSpan span);
/* Either may be NULL. */
TsExpression *ts_write_joined(TsBuilder *builder, TsOperation operation, TsExpression *left,
                              TsExpression *right);
TsSymbol *ts_write_routine(TsBuilder *builder, const char *name);
/* Appends a call of a subroutine of the module tessera_equations. */
void ts_write_call(TsBuilder *builder, TsStatements *out, const char *name,
                   TsExpressions arguments);
/* Appends an IF and returns its body; with no condition, returns `out`. */
TsStatements *ts_write_if(TsBuilder *builder, TsStatements *out, TsExpression *condition);
void ts_write_assignment(TsBuilder *builder, TsStatements *out, TsSymbol *variable,
                         TsExpression *value);

/* ---- values.c, checks.c ---- */

/* A term's value, which may be read only if all of `flags` are true. Loops have no flags. */
typedef struct TsWritten {
    TsExpression *value;
    TsSymbols flags;
} TsWritten;

typedef struct TsValueWriter TsValueWriter;

struct TsValueWriter {
    TsUnitWriter *unit;
    TsBuilder *builder;
    TsSymbol *indices[TS_MOST_DIMENSIONS];
    GHashTable *locals; /* from the value of a LET to its TsWritten */
    TsSymbol *doubt;    /* in loops: the logical that a failure sets; NULL in a task */
    int doubt_count;    /* of the statements that set it */
    /* The value of a REFERENCE, in its stored type. `context` is valid under `flags`. */
    TsWritten (*fetch)(TsValueWriter *writer, const TsTerm *reference, TsExpressions context,
                       TsSymbols flags, TsStatements *out);
    /* Disposes of the value of the whole body, in its stored type. */
    void (*deliver)(TsValueWriter *writer, TsExpression *value, TsStatements *out);
};

void ts_write_body(TsValueWriter *writer, const TsTerm *body, TsStatements *out);
TsWritten ts_write_term(TsValueWriter *writer, const TsTerm *term, TsStatements *out);
/* The statements, at the end of `out`, that run only if all the flags are true. */
TsStatements *ts_write_under(TsValueWriter *writer, TsSymbols flags, TsStatements *out);
/* The same value as a plain variable. */
TsWritten ts_write_named(TsValueWriter *writer, TsWritten written, const char *stem,
                         TsStatements *out);
TsSymbols ts_flags_join(const TsValueWriter *writer, TsSymbols first, TsSymbols second);
/* Tests for each way in which a primitive may fail, and may replace its operands. */
void ts_write_checks(TsValueWriter *writer, const TsTerm *term, TsWritten *operands,
                     TsStatements *out);

/* ---- tasks.c ---- */

#define TS_DEFINE_TASKS "ts_define_tasks"

TsUnit *ts_write_tasks(const TsEquations *program, const TsFortranSide *fortran);

/* ---- shelves.c, nests.c, windows.c, pieces.c ---- */

/* The arrays of one equation. */
typedef struct TsShelf {
    TsSymbol *own;
    TsDimensionList axes; /* of `own`; a window's is the last, if it has one */
    gint64 ring;          /* how many steps take turns on that axis, or 0 */
    TsSymbol *copy;       /* with the axes of the equation */
} TsShelf;

/* Where a ring holds the step at an offset from the present one. */
typedef struct TsRingPosition {
    gint64 ring;
    gint64 offset;
    TsSymbol *variable;
} TsRingPosition;

/* sign*x[dimension] + outer_sign*x[outer] <= most */
typedef struct TsSlope {
    int dimension;
    int sign;
    int outer;
    int outer_sign;
    gint64 most;
} TsSlope;

/* What is known of the indices at some point of the loops. */
typedef struct TsIndexRanges {
    TsInterval of[TS_MOST_DIMENSIONS];
    TsDimensionSet looped;
} TsIndexRanges;

typedef struct TsLoopWriter {
    TsValueWriter values; /* must be first */
    TsShelf *shelves;     /* by node */
    const TsPhaseOfLoops *phase;
    const TsEquation *equation; /* that is being written */
    TsSymbol *band_start;
    TS_LIST(TsRingPosition) positions;
    TS_LIST(TsSlope) slopes; /* that the bounds of the open loops keep */
} TsLoopWriter;

/* Declares the arrays of the present phase. */
void ts_shelves_declare(TsLoopWriter *writer);
TsWritten ts_shelves_fetch(TsValueWriter *values, const TsTerm *reference, TsExpressions context,
                           TsSymbols flags, TsStatements *out);
/* The element for the present context. */
TsExpression *ts_shelf_element(TsLoopWriter *writer, const TsEquation *equation, bool of_copy);
TsExpression *ts_loop_index(TsLoopWriter *writer, int dimension);

/* NULL if what is known of the index implies it. */
TsExpression *ts_write_within(TsLoopWriter *writer, int dimension, TsInterval wanted,
                              TsInterval known);
/* An empty loop, which also keeps to the slopes from `first_slope` on, and to the present band. */
TsStatement *ts_write_loop(TsLoopWriter *writer, int dimension, int direction, TsInterval range,
                           int first_slope, TsStatements *out);
void ts_write_independent(const TsLoopWriter *writer, TsStatement *loop, bool sets_doubt);
void ts_write_order(TsLoopWriter *writer, const TsOrder *order, TsIndexRanges ranges,
                    TsStatements *out);
/* The body of a loop that is open. */
void ts_write_parts(TsLoopWriter *writer, const TsOrder *loop, TsIndexRanges ranges,
                    TsStatements *out);

void ts_write_phase(TsLoopWriter *writer, TsStatements *out);

/* Narrows `ranges`, in the dimensions `narrowed`, to the part away from the borders, where the
 * equations are simplest. */
void ts_find_core(TsEquationList equations, TsDimensionSet narrowed, TsInterval *ranges);

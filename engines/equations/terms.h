/* Equations after expansion: every function is inlined or has become a variable over dimensions of
 * its own, and every operator on contexts is written with `@`.
 *
 * An equation has two trees. Its `definition` is the plain one, which changes the context on the
 * way down. In its `body`, each change has moved into the REFERENCE that it affects. */
#pragma once

#include "engines/equations/intervals.h"

enum {
    TS_MOST_DIMENSIONS = 64,
    TS_MOST_AXES = 12, /* the dimensions that one variable may vary in */
};

/* Bit d stands for dimension d. A variable's axes are its dimensions in rising order. */
typedef guint64 TsDimensionSet;
#define TS_DIMENSION(number) (G_GUINT64_CONSTANT(1) << (number))

typedef struct TsDimension {
    const char *name;
    TsValueType type; /* an argument that is passed by value has its bits as the index */
    bool is_place;    /* its index numbers a chain of calls, on one rank */
} TsDimension;

typedef struct TsEquation TsEquation;
typedef struct TsTerm TsTerm;
typedef struct TsExpansionOfCall TsExpansionOfCall;
typedef TS_LIST(TsTerm *) TsTerms;
typedef TS_LIST(TsEquation *) TsEquationList;
typedef TS_LIST(int) TsDimensionList;

/* A PURE Fortran function. */
typedef struct TsGranule {
    const char *name;
    const char *module;
    const char *key;
    TsSpan span;
    TS_LIST(TsType) dummies;
    int required_count; /* the rest is OPTIONAL */
    TsType result;
    bool is_costly; /* it has loops or recursion */
    bool is_total;  /* it can neither fail nor hang, whatever its arguments */
} TsGranule;

typedef enum TsTermKind {
    TS_TERM_CONSTANT,  /* `datum` */
    TS_TERM_INDEX,     /* of `dimension` */
    TS_TERM_IF,        /* three `operands` */
    TS_TERM_PRIMITIVE, /* `primitive`(`operands`) */
    TS_TERM_GRANULE,   /* `granule`(`operands`) */
    /* In definitions. */
    TS_TERM_VARIABLE, /* `equation`, in the present context */
    TS_TERM_AT,       /* the last operand, with each of `changed` set to an earlier one, at once */
    TS_TERM_CALL,     /* of the recursive function `callee`; the front end leaves none */
    /* In bodies. */
    TS_TERM_REFERENCE, /* `equation`, with an operand for each axis; those hold no demand */
    TS_TERM_LET,       /* operands[1], once operands[0] has been evaluated */
    TS_TERM_LOCAL,     /* the value of `binding`, the operands[0] of a LET around it */
} TsTermKind;

struct TsTerm {
    TsTermKind kind;
    TsValueType type;
    TsSpan span;
    const char *spelling; /* of the construct that it comes from, for messages; or NULL */
    TsDatum datum;
    int dimension;
    TsDimensionList changed;
    const TsPrimitive *primitive;
    const TsGranule *granule;
    TsEquation *equation;
    TsExpansionOfCall *callee;
    const TsTerm *binding;
    TsTerms operands;
    TsDimensionSet dimensions; /* in definitions: those that it varies in */

    /* In bodies. */
    TsTerm *origin;    /* of a PRIMITIVE: a REFERENCE to the value that it is a part of */
    TsInterval values; /* of an integer or a logical */
    TsRisks risks;     /* of this node */
    int size;          /* these and the rest cover the whole tree */
    int cost;          /* in simple operations */
    int demand_count;
    bool may_fail;
};

typedef struct TsEquationPlan TsEquationPlan;

struct TsEquation {
    const char *name;
    const char *title; /* for messages, as "'fib'" or "the argument 'n' of 'gcd'" */
    TsSpan span;
    int serial;      /* its place among all equations */
    bool is_written; /* the user has defined it */
    TsValueType type;
    TsDimensionSet dimensions;
    TsTerm *definition;
    TsTerm *body;         /* NULL if the program cannot demand it */
    bool is_inlined;      /* no body refers to it */
    TsInterval values;    /* that it can have where it is demanded */
    TsEquationPlan *plan; /* NULL unless it is a node of the graph */
};

typedef struct TsEquationSystem {
    TsArena *arena;
    TS_LIST(TsDimension) dimensions;
    TsEquationList equations;
    TS_LIST(TsGranule *) granules;
    TsEquation *result; /* varies in no dimension */
} TsEquationSystem;

/* ---- terms.c ---- */

TsTerm *ts_term_new(TsArena *arena, TsTermKind kind, TsValueType type, TsSpan span);
TsTerm *ts_term_constant(TsArena *arena, TsValueType type, TsDatum datum, TsSpan span);
TsTerm *ts_term_integer(TsArena *arena, gint64 value, TsSpan span);
TsTerm *ts_term_index(TsArena *arena, int dimension, TsSpan span);
TsTerm *ts_term_variable(TsArena *arena, TsEquation *equation, TsSpan span);
/* These take the span of their first operand. `right` is NULL where there is only one. */
TsTerm *ts_term_apply(TsArena *arena, const char *primitive, TsValueType type, TsTerm *left,
                      TsTerm *right);
TsTerm *ts_term_if(TsArena *arena, TsTerm *condition, TsTerm *chosen, TsTerm *otherwise);
/* `body` with a dimension set. It keeps the type and span of `body`. */
TsTerm *ts_term_at(TsArena *arena, TsTerm *body, int dimension, TsTerm *index);
TsEquation *ts_equation_new(TsEquationSystem *system, const char *name, const char *title,
                            TsSpan span);

bool ts_term_is(const TsTerm *term, TsPrimitiveCode code);
bool ts_terms_equal(const TsTerm *first, const TsTerm *second);
/* Whether it is the index of `dimension` plus a constant. */
bool ts_term_offset(const TsTerm *term, int dimension, gint64 *offset);
/* Appends the terms of this kind, parents first. */
void ts_term_collect(TsArena *arena, TsTerm *term, TsTermKind kind, TsTerms *found);
bool ts_term_uses_places(const TsTerm *term);
/* In the syntax of the language, as far as that goes. */
void ts_term_print(const TsEquationSystem *system, const TsTerm *term, GString *out);

int ts_dimensions_count(TsDimensionSet set);
/* The dimension of an axis, and the reverse. */
int ts_dimension_of_axis(TsDimensionSet set, int axis);
int ts_axis_of_dimension(TsDimensionSet set, int dimension);
int ts_equation_rank(const TsEquation *equation);
/* As "t, i and j". */
const char *ts_dimensions_text(TsArena *arena, const TsEquationSystem *system, TsDimensionSet set);
/* As "'u' at t = %i, i = %i", with a code for each axis: %i, %r or %l for the type of its index, or
 * %p for one that is not shown. */
const char *ts_equation_subject(TsArena *arena, const TsEquationSystem *system,
                                const TsEquation *equation);

/* ---- rewriting.c ---- */

/* Makes the body of an equation from its definition. The bodies of inlined ones must exist. */
TsTerm *ts_term_normalize(TsArena *arena, TsEquation *equation);
/* A body, simplified for contexts within `ranges`, which has an interval for each dimension. */
TsTerm *ts_term_specialize(TsArena *arena, const TsTerm *body, const TsInterval *ranges);
/* Whether it is a piecewise affine function of the context, or a comparison of such. */
bool ts_term_is_affine(const TsTerm *term);

/* ---- inlining.c ---- */

/* Gives a body to each equation that the result can demand, and decides which are inlined. */
void ts_system_normalize(TsEquationSystem *system);

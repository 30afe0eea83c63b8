/* The loop form: whole procedures as typed trees that owe nothing to the syntax.
 *
 * No node of a body is shared: each has one parent. A published form never changes, so an engine
 * that rewrites one starts from ts_unit_copy(). All strings are interned. */
#pragma once

#include "ir/mapping.h"

#define TS_EXPRESSION_KINDS(X)                                                                     \
    X(INTEGER)           /* `value` */                                                             \
    X(LITERAL)           /* any other constant: `text` is free-form Fortran, kinds as numbers */   \
    X(NAME)              /* `symbol`: a whole variable, a named constant, a procedure */           \
    X(SUBSCRIPT)         /* `base`(`operands`): scalars, vectors and triplets */                   \
    X(COMPONENT)         /* `base` % `symbol`; also %re, %im, %len and bindings */                 \
    X(SUBSTRING)         /* `base`(operands[0]:operands[1]); either may be NULL */                 \
    X(TRIPLET)           /* three `operands`, any NULL; also CASE ranges and ALLOCATE bounds */    \
    X(UNARY)             /* `operation` operands[0] */                                             \
    X(BINARY)            /* operands[0] `operation` operands[1] */                                 \
    X(PARENTHESES)       /* (operands[0]), which the node program must keep */                     \
    X(COMPLEX)           /* (operands[0], operands[1]) */                                          \
    X(CALL)              /* see below */                                                           \
    X(ARRAY_CONSTRUCTOR) /* [`operands`], with `type` spelt out if `has_type_specification` */     \
    X(STRUCTURE)         /* `symbol`(`operands`) */                                                \
    X(IMPLIED_DO)        /* (`operands`, `symbol` = `base`), where `base` is a triplet */          \
    X(REPEAT)            /* operands[0] * operands[1] in DATA */                                   \
    X(LABEL)             /* `value`: an alternate return, a format, ERR=, a jump's target */       \
    X(STAR)                                                                                        \
    X(COLON)                                                                                       \
    X(WRAPPED) /* operands[0], a subscript taken circularly within its axis: a lowered CSHIFT */   \
    X(INVALID) /* an error was reported here */

typedef enum TsExpressionKind {
#define X(name) TS_EXPRESSION_##name,
    TS_EXPRESSION_KINDS(X)
#undef X
} TsExpressionKind;

#define TS_OPERATIONS(X)                                                                           \
    X(NONE, "")                                                                                    \
    X(PLUS, "+")                                                                                   \
    X(NEGATE, "-")                                                                                 \
    X(NOT, ".not.")                                                                                \
    X(ADD, "+")                                                                                    \
    X(SUBTRACT, "-")                                                                               \
    X(MULTIPLY, "*")                                                                               \
    X(DIVIDE, "/")                                                                                 \
    X(POWER, "**")                                                                                 \
    X(CONCATENATE, "//")                                                                           \
    X(EQUAL, "==")                                                                                 \
    X(NOT_EQUAL, "/=")                                                                             \
    X(LESS, "<")                                                                                   \
    X(LESS_EQUAL, "<=")                                                                            \
    X(GREATER, ">")                                                                                \
    X(GREATER_EQUAL, ">=")                                                                         \
    X(AND, ".and.")                                                                                \
    X(OR, ".or.")                                                                                  \
    X(EQUIVALENT, ".eqv.")                                                                         \
    X(NOT_EQUIVALENT, ".neqv.")

typedef enum TsOperation {
#define X(name, spelling) TS_OPERATION_##name,
    TS_OPERATIONS(X)
#undef X
} TsOperation;

/* How a call is spelt, which the node program repeats so that gfortran resolves it alike. */
typedef enum TsCallStyle {
    TS_CALL_NAMED,      /* `symbol`(...), or `text`(...) where the source used a generic name */
    TS_CALL_OPERATOR,   /* a defined operation; `text` is the operator */
    TS_CALL_ASSIGNMENT, /* a defined assignment, operands[0] = operands[1] */
    TS_CALL_BOUND,      /* `base`(...), a COMPONENT: a binding or a procedure pointer */
} TsCallStyle;

/* In a CALL, `symbol` is the specific procedure, or a GENERIC or BINDING where that is not known.
 * Where it has an interface, and for intrinsics, `operands` stand in the order of the dummies,
 * with NULL for an absent one; an operand's `keyword` is set wherever it must be printed. A
 * BOUND call leaves the passed object out: it is `base->base`. */
struct TsExpression {
    /* Expressions are most of a large program's memory, so the small fields share a word. */
    TsExpressionKind kind : 8;
    TsOperation operation : 8;
    TsCallStyle style : 8;
    bool has_type_specification : 1;
    bool reads_old_value : 1; /* of a reference in a lowered array statement: as before it */
    int rank;
    TsSpan span;
    TsType type;
    gint64 value;
    const char *text;
    const char *keyword;   /* of this actual argument, component value or control item */
    const char *intrinsic; /* of a CALL: the generic name, as "sqrt" for DSQRT; else NULL */
    TsSymbol *symbol;
    TsExpression *base;
    TsExpressions operands;
};

/* A field that a kind's line does not name is empty. A logical IF is an IF, ELSE IF is an IF alone
 * in `otherwise`, and a labelled DO ends with its terminal statement inside the innermost body.
 * A label on END IF, END DO and the like becomes a CONTINUE where control would go on. */
#define TS_STATEMENT_KINDS(X)                                                                      \
    X(ASSIGNMENT)         /* `target` = `value` */                                                 \
    X(POINTER_ASSIGNMENT) /* `target` => `value` */                                                \
    X(CALL)               /* `value`, a CALL */                                                    \
    X(IF)                 /* `condition`, `body`, `otherwise` */                                   \
    X(DO)                 /* `target` = `first`, `last`, `step` (or NULL); `body`, `assertion` */  \
    X(WHILE)              /* `condition`, or NULL for ever; `body` */                              \
    X(SELECT_CASE)        /* `value`; `body` holds ARMs */                                         \
    X(SELECT_TYPE)        /* `value`, with `text` as the associate name if given; ARMs */          \
    X(ARM)       /* `items` (none: default); or `text` ("type is", "class is", "class default"),   \
                    `type` and the associate name in `symbols`; `body` */                          \
    X(WHERE)     /* `condition`, `body`, `otherwise`; a masked ELSEWHERE is a WHERE there */       \
    X(FORALL)    /* indices `symbols`, a triplet each in `items`, mask `condition` or NULL,        \
                    `body`, `assertion` */                                                         \
    X(BLOCK)     /* `scope`, `body` */                                                             \
    X(ASSOCIATE) /* `symbols` => `items`; `body` */                                                \
    X(EXIT)      /* `construct` is the id of the statement left, named or not */                   \
    X(CYCLE)     /* likewise */                                                                    \
    X(GOTO)      /* items[0], a LABEL */                                                           \
    X(COMPUTED_GOTO) /* `value`, LABELs in `items` */                                              \
    X(ASSIGNED_GOTO) /* `value`, LABELs in `items`, perhaps none */                                \
    X(ARITHMETIC_IF) /* `value`, three LABELs in `items` */                                        \
    X(ASSIGN)        /* `value`, a LABEL, TO `target` */                                           \
    X(CONTINUE)                                                                                    \
    X(RETURN)   /* `value` or NULL */                                                              \
    X(STOP)     /* `text` is "stop", "error stop" or "pause"; `value` or NULL; `controls` */       \
    X(IO)       /* `text` is "read", "write" (PRINT too), "open", "end file" and so on; every one  \
                   of `controls` has its keyword ("unit", "fmt", "nml", ...); `items` */           \
    X(FORMAT)   /* `text`, with its parentheses, Hollerith text turned into strings */             \
    X(ALLOCATE) /* `items`, arrays as a SUBSCRIPT of triplets with both bounds; `controls`;        \
                   `type` if given */                                                              \
    X(DEALLOCATE) /* `items`, `controls` */                                                        \
    X(NULLIFY)    /* `items` */                                                                    \
    X(ENTRY)      /* `entry`: its name, dummies and result */                                      \
    X(REMAP)      /* REDISTRIBUTE or REALIGN of `target`, a NAME, to `mapping` */                  \
    X(ON)         /* home `value` (or NULL), `assertion` for NEW, RESIDENT in `items`, `body` */   \
    X(REGION)     /* `region`, `body`: a nest of the fast layer, made by the partitioner */        \
    X(COMMENT)    /* `text`, in the node program only */                                           \
    X(UNKNOWN)    /* could not be read; it may do anything */

typedef enum TsStatementKind {
#define X(name) TS_STATEMENT_##name,
    TS_STATEMENT_KINDS(X)
#undef X
} TsStatementKind;

/* What INDEPENDENT promises. DO CONCURRENT becomes DO loops that carry one, around an IF for its
 * mask, with the first index innermost. */
typedef struct TsAssertion {
    TsSpan span;
    bool independent;
    TsSymbols new_variables;
    TsSymbols reductions;
    TsExpression *home; /* of a trailing ON HOME clause, or NULL */
} TsAssertion;

typedef struct TsRegion TsRegion;

struct TsStatement {
    TsStatementKind kind;
    int id;          /* positive and unique in the unit; copies keep it */
    TsSpan span;     /* of a construct: its opening statement */
    TsSpans origins; /* the other source statements that were merged into this one */
    int label;       /* or 0 */
    int construct;
    const char *text;
    TsType type;
    TsExpression *target;
    TsExpression *value;
    TsExpression *condition;
    TsExpression *first;
    TsExpression *last;
    TsExpression *step;
    TsExpressions items;
    TsExpressions controls;
    TsSymbols symbols;
    TsStatements body;
    TsStatements otherwise;
    TsScope *scope;
    TsProcedure *entry;
    TsMapping *mapping;
    TsAssertion *assertion;
    TsRegion *region;
    const char *directive; /* a line to print above it, such as "!$omp simd" */
    bool is_added;         /* by a transformation rule, so the source has no text for it */
    bool is_fallback;      /* generated for a rare case, so that its cost is not reported */
};

typedef enum TsProcedureKind {
    TS_PROCEDURE_PROGRAM,
    TS_PROCEDURE_SUBROUTINE,
    TS_PROCEDURE_FUNCTION,
    TS_PROCEDURE_MODULE, /* its specification part; each of its procedures is a unit of its own */
    TS_PROCEDURE_SUBMODULE,
    TS_PROCEDURE_BLOCK_DATA,
} TsProcedureKind;

typedef enum TsExtrinsic {
    TS_EXTRINSIC_HPF,
    TS_EXTRINSIC_HPF_LOCAL,
    TS_EXTRINSIC_HPF_SERIAL,
    TS_EXTRINSIC_F77_LOCAL,
    TS_EXTRINSIC_OTHER,
} TsExtrinsic;

struct TsProcedure {
    TsProcedureKind kind;
    const char *name;
    const char *key;      /* "name", "module::name", and "host key::name" for an internal one */
    const char *ancestry; /* of a submodule: what stands in its parentheses */
    TsSpan span;
    TsScope *scope;
    TsSymbols dummies;
    TsSymbol *result;
    TsStatements body;
    TsProcedures contained; /* internal procedures */
    TsProcedure *host;      /* of an internal procedure */
    TsExtrinsic extrinsic;
    const char *binding_label;
    bool is_bind_c;
    bool is_pure; /* cleared, with a warning, when the body breaks the rules of PURE */
    bool is_impure;
    bool is_elemental;
    bool is_recursive;
    bool is_separate; /* has the MODULE prefix */
    bool has_entries;
};

/* A main program, an external or module procedure with its internal ones, the specification part
 * of a module, or a BLOCK DATA. */
typedef struct TsUnit {
    const char *key;    /* its procedure's */
    const char *module; /* the key of the module or submodule that contains it, or NULL */
    TsProcedure *procedure;
    TsSymbols symbols;     /* all that it declares or mentions, by id */
    TsNames visible_names; /* sorted. With the rolls of ir/visible.h, every name that means
                              something in any of its scopes, but for intrinsics */
    TsNames visible_rolls;
    TsSymbols supplied;  /* the imports, intrinsics and components that builders gave out */
    int statement_count; /* the highest id */
    bool has_errors;
} TsUnit;

/* Making loop form. Constructors take their operands over; pass a copy to use one twice. */
#pragma once

#include "ir/form.h"

/* Where new nodes go: their arena, the unit that numbers them, the procedure that declares new
 * variables, and the source text that they stand for. */
typedef struct TsBuilder {
    TsArena *arena;
    TsUnit *unit;
    TsProcedure *procedure;
    TsSpan origin;
} TsBuilder;

TsType ts_type(TsCategory category, int kind);

TsExpression *ts_build_expression(TsBuilder *builder, TsExpressionKind kind);
TsExpression *ts_build_integer(TsBuilder *builder, gint64 value); /* kind 4, or 8 if it must be */
TsExpression *ts_build_logical(TsBuilder *builder, bool value);
TsExpression *ts_build_string(TsBuilder *builder, const char *bytes); /* quotes any bytes */
TsExpression *ts_build_name(TsBuilder *builder, TsSymbol *symbol);
/* These work out the type and rank. */
TsExpression *ts_build_unary(TsBuilder *builder, TsOperation operation, TsExpression *operand);
TsExpression *ts_build_binary(TsBuilder *builder, TsOperation operation, TsExpression *left,
                              TsExpression *right);
TsExpression *ts_build_subscript(TsBuilder *builder, TsExpression *base, TsExpressions subscripts);
TsExpression *ts_build_triplet(TsBuilder *builder, TsExpression *first, TsExpression *last,
                               TsExpression *step);
/* The component `name` of a type that the unit has no definition of, such as the runtime's. */
TsExpression *ts_build_component(TsBuilder *builder, TsExpression *base, const char *name,
                                 TsType type);

/* A list from its arguments, none of them NULL: TS_EXPRESSIONS(builder, left, right). */
TsExpressions ts_build_expressions(TsBuilder *builder, ...) G_GNUC_NULL_TERMINATED;
#define TS_EXPRESSIONS(builder, ...) ts_build_expressions(builder, __VA_ARGS__, NULL)

/* A scalar call of a Fortran intrinsic function. If the user has given that name another meaning,
 * the call goes through the module `tessera_intrinsics` under a free name. */
TsExpression *ts_build_intrinsic(TsBuilder *builder, const char *name, TsType result,
                                 TsExpressions arguments);
/* A scalar call of `procedure`; a subroutine's result has the category NONE. */
TsExpression *ts_build_call(TsBuilder *builder, TsSymbol *procedure, TsType result,
                            TsExpressions arguments);

TsStatement *ts_build_statement(TsBuilder *builder, TsStatementKind kind);
TsStatement *ts_build_assignment(TsBuilder *builder, TsExpression *target, TsExpression *value);
TsStatement *ts_build_call_statement(TsBuilder *builder, TsSymbol *subroutine,
                                     TsExpressions arguments);
TsStatement *ts_build_if(TsBuilder *builder, TsExpression *condition, TsStatements body);
TsStatement *ts_build_do(TsBuilder *builder, TsSymbol *index, TsExpression *first,
                         TsExpression *last, TsStatements body);

/* `stem`, or `stem_2` and so on: a name of at most 63 letters that the unit does not see yet. It
 * joins the unit's visible names. */
const char *ts_build_fresh_name(TsBuilder *builder, const char *stem);
/* A symbol with the next id, named exactly `name`, that no scope declares yet. */
TsSymbol *ts_build_symbol(TsBuilder *builder, TsSymbolKind kind, const char *name);
TsDeclaration *ts_build_declare(TsBuilder *builder, TsScope *scope, TsSymbol *symbol);
/* A GENERATED variable of the builder's procedure, with a fresh name. With a rank above 0 it has
 * deferred shape and is ALLOCATABLE. */
TsSymbol *ts_build_variable(TsBuilder *builder, const char *stem, TsType type, int rank);
/* The entity `name` of `module`, made visible in the whole unit by a USE with ONLY, under a fresh
 * name if its own is taken. Asking twice gives the same symbol. */
TsSymbol *ts_build_import(TsBuilder *builder, const char *module, const char *name,
                          TsSymbolKind kind);
/* Makes the condition of a DO WHILE the first statement of its body, as a guarded EXIT. */
void ts_build_condition_into_body(TsBuilder *builder, TsStatement *loop);
/* The bytes that a variable holds, in standard Fortran. */
TsExpression *ts_build_byte_count(TsBuilder *builder, const TsExpression *variable);

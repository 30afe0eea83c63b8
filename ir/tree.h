/* Walking, copying, comparing, evaluating and dumping loop form. Safe on shared facts, given a
 * visitor that changes nothing. */
#pragma once

#include "ir/form.h"

/* Gets the place that holds a node, never an empty one, so that it can replace the node. Returns
 * whether the walk is to go on into the children of what the place now holds. */
typedef bool (*TsExpressionVisitor)(TsExpression **place, void *data);
typedef bool (*TsStatementVisitor)(TsStatement *statement, void *data);

/* Parents before children, `base` before `operands`. An empty place is skipped. The length in a
 * type is a child only where the type is spelt out; elsewhere nodes and symbols share it. */
void ts_expression_walk(TsExpression **place, TsExpressionVisitor visit, void *data);
/* The statement's own expressions, its mapping's included: not those of its bodies or assertion. */
void ts_statement_walk_expressions(TsStatement *statement, TsExpressionVisitor visit, void *data);
/* Each statement, then its `body` and `otherwise`. */
void ts_statements_walk(const TsStatements *statements, TsStatementVisitor visit, void *data);
/* Every expression of a statement and of those nested in it. */
void ts_statement_walk_all_expressions(TsStatement *statement, TsExpressionVisitor visit,
                                       void *data);
void ts_mapping_walk_expressions(TsMapping *mapping, TsExpressionVisitor visit, void *data);
/* The bounds, character length and initial value of a symbol. */
void ts_symbol_walk_expressions(TsSymbol *symbol, TsExpressionVisitor visit, void *data);

/* Whether any of them, at any depth, is an EXIT, a CYCLE or a jump to a label. */
bool ts_statements_jump(const TsStatements *statements);
bool ts_statements_hold_region(const TsStatements *statements);

/* Copies within a unit: the copy refers to the same symbols and scopes. NULL gives NULL. */
TsExpression *ts_expression_copy(TsArena *arena, const TsExpression *expression);
TsStatement *ts_statement_copy(TsArena *arena, const TsStatement *statement);
/* A copy that shares nothing with `unit`. Symbols and statements keep their ids. */
TsUnit *ts_unit_copy(TsArena *arena, const TsUnit *unit);
/* A twin of an internal procedure of `unit`, with new symbols for all that it declares. Its
 * statements keep their ids. The caller names it and adds it to its host. */
TsProcedure *ts_procedure_duplicate(TsArena *arena, TsUnit *unit, const TsProcedure *procedure);
/* Copies a symbol of another unit into `unit`, with all that it refers to: its type, the symbols
 * in its bounds, value and mapping, its members, its interface. The copies have new ids and,
 * outside interfaces, no scope. `imported` maps foreign symbols to their copies; keep it between
 * calls, and fill it beforehand to give a foreign symbol a copy that exists already. */
TsSymbol *ts_symbol_import(TsArena *arena, TsUnit *unit, const TsSymbol *foreign,
                           GHashTable *imported);
/* Likewise a procedure of another unit, without its body and internal procedures. */
TsProcedure *ts_interface_import(TsArena *arena, TsUnit *unit, const TsProcedure *foreign,
                                 GHashTable *imported);

/* The same tree over the same symbols, wherever it stands. Two NULLs are equal. */
bool ts_expression_equal(const TsExpression *left, const TsExpression *right);
bool ts_expression_mentions(const TsExpression *expression, const TsSymbol *symbol);
/* The variable that a designator starts from, as `a` of a(i)%b(1:2); NULL for anything else. */
TsSymbol *ts_designator_variable(const TsExpression *expression);
/* Whether `expression` is a call of the intrinsic with this generic name. */
bool ts_expression_is_intrinsic(const TsExpression *expression, const char *name);
/* The value of an integer constant expression, through named constants and their elements,
 * arithmetic, kinds and inquiries about constant bounds. False for any other, and on overflow. */
bool ts_expression_constant(const TsExpression *expression, gint64 *value);
/* A comparison or a logical operation. A long double holds every integer and every double. */
bool ts_operation_decide(TsOperation operation, long double left, long double right);

/* Fortran text on one line, for messages. */
void ts_expression_print(const TsExpression *expression, GString *out);
const char *ts_expression_text(TsArena *arena, const TsExpression *expression);
/* With commas between them and their keywords before them; empty places are left out. */
void ts_expressions_print(const TsExpressions *expressions, GString *out);
/* As in a declaration, or else as before the `::` of ALLOCATE and array constructors. */
void ts_type_print(TsType type, bool is_declaration, GString *out);

/* Every field of every node, so that equal dumps mean equal units. */
void ts_unit_dump(const TsUnit *unit, GString *out);
void ts_expression_dump(const TsExpression *expression, GString *out);

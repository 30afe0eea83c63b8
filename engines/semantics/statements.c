/* The executable part of a procedure, and its simple statements. */
#include "engines/semantics/statements.h"

#include <string.h>

TsStatement *ts_statement_begin(TsSemantics *semantics, TsStatementKind kind,
                                const TsSyntax *syntax)
{
    semantics->builder.origin = syntax->span;
    TsStatement *statement = ts_build_statement(&semantics->builder, kind);
    statement->label = syntax->label;
    return statement;
}

static TsExpression *read_child(TsSemantics *semantics, const TsSyntax *syntax, int index)
{
    return ts_semantics_expression(semantics, ts_syntax_child(syntax, index));
}

static TsExpressions read_items(TsSemantics *semantics, const TsSyntax *syntax, int index)
{
    return ts_semantics_expressions(semantics, ts_syntax_items(syntax, index));
}

static TsExpression *read_target(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsExpression *target = ts_semantics_variable(semantics, syntax);
    if (ts_is_invalid(target) || (target->kind == TS_EXPRESSION_CALL && !target->intrinsic)) {
        return target;
    }
    const TsSymbol *variable =
        target->kind == TS_EXPRESSION_NAME ? target->symbol : ts_designator_variable(target);
    if (variable != NULL && (variable->kind == TS_SYMBOL_VARIABLE || TS_HAS(variable, POINTER))) {
        return target;
    }
    return ts_typed_error(semantics, "not-a-variable", target->span,
                          "'%s' is not a variable, so it cannot be given a value",
                          ts_expression_text(semantics->builder.arena, target));
}

static void check_sides(TsSemantics *semantics, const TsStatement *assignment)
{
    const TsExpression *target = assignment->target;
    const TsExpression *value = assignment->value;
    const char *sides = "the two sides of this assignment";
    if (target->type.category == TS_TYPE_NONE || value->type.category == TS_TYPE_NONE) {
        return;
    }
    if (target->rank == 0 && value->rank > 0) {
        ts_typed_error(semantics, "rank-mismatch", assignment->span,
                       "an array of rank %d cannot be assigned to a scalar", value->rank);
    } else {
        ts_shapes_check(semantics, target, value, sides, assignment->span);
    }
}

/* A call that could not be read may do anything. */
static TsStatement *become_call(TsStatement *statement, TsExpression *call)
{
    statement->kind = ts_is_invalid(call) ? TS_STATEMENT_UNKNOWN : TS_STATEMENT_CALL;
    statement->value = ts_is_invalid(call) ? NULL : call;
    return statement;
}

static TsStatement *read_assignment(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, TS_STATEMENT_ASSIGNMENT, syntax);
    TsExpression *target = read_target(semantics, ts_syntax_child(syntax, 0));
    TsExpression *value = read_child(semantics, syntax, 1);
    TsExpression *call = ts_operation_assignment(semantics, target, value, syntax->span);
    if (call != NULL) {
        return become_call(statement, call);
    }
    statement->target = target;
    statement->value = value;
    check_sides(semantics, statement);
    return statement;
}

static TsStatement *read_pointer_assignment(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, TS_STATEMENT_POINTER_ASSIGNMENT, syntax);
    statement->target = read_target(semantics, ts_syntax_child(syntax, 0));
    statement->value = read_child(semantics, syntax, 1);
    if (statement->target->kind != TS_EXPRESSION_SUBSCRIPT) {
        ts_shapes_check_ranks(semantics, statement->target, statement->value,
                              "the pointer and its target", syntax->span);
    }
    return statement;
}

static TsStatement *read_call(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, TS_STATEMENT_CALL, syntax);
    return become_call(statement,
                       ts_semantics_subroutine_call(semantics, ts_syntax_child(syntax, 0)));
}

/* The index of an implied DO in an I/O list is the variable itself. */
static TsExpressions read_transfer_items(TsSemantics *semantics, TsSyntaxList list, bool is_input)
{
    TsExpressions items = {0};
    TS_FOR_EACH (syntax, list) {
        TsExpression *item = NULL;
        if (syntax->kind == TS_SYNTAX_IMPLIED_DO) {
            TsExpressions inner =
                read_transfer_items(semantics, ts_syntax_items(syntax, 0), is_input);
            item = read_target(semantics, ts_syntax_child(syntax, 1));
            if (!ts_is_invalid(item)) {
                item = ts_semantics_implied_do(semantics, item->symbol,
                                               ts_semantics_triplet(semantics, syntax, 2), inner,
                                               syntax->span);
            }
        } else {
            item = is_input ? read_target(semantics, syntax)
                            : ts_semantics_expression(semantics, syntax);
        }
        TS_PUSH(semantics->builder.arena, &items, item);
    }
    return items;
}

static TsStatement *read_io(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, TS_STATEMENT_IO, syntax);
    statement->text = syntax->text;
    statement->controls = read_items(semantics, syntax, 0);
    TS_FOR_EACH (control, statement->controls) {
        if (control->kind == TS_EXPRESSION_NAME && control->symbol->kind == TS_SYMBOL_NAMELIST) {
            control->keyword = ts_intern("nml");
        }
    }
    statement->items = read_transfer_items(semantics, ts_syntax_items(syntax, 1),
                                           strcmp(syntax->text, "read") == 0);
    return statement;
}

/* Gives each axis of an array in ALLOCATE both its bounds. */
static TsExpression *complete_bounds(TsSemantics *semantics, TsExpression *array)
{
    TS_FOR_EACH (bound, array->operands) {
        if (bound->kind != TS_EXPRESSION_TRIPLET && bound->rank == 0) {
            TsExpression *lower = ts_typed_integer(semantics, 1, bound->span);
            TsExpression *both = ts_build_triplet(&semantics->builder, lower, bound, NULL);
            both->span = bound->span;
            array->operands.items[bound_index] = both;
        } else if (bound->kind != TS_EXPRESSION_TRIPLET || bound->operands.items[0] == NULL ||
                   bound->operands.items[1] == NULL || bound->operands.items[2] != NULL) {
            return ts_typed_error(semantics, "bad-subscript", bound->span,
                                  "an axis in ALLOCATE takes a scalar upper bound, or both bounds");
        }
    }
    array->rank = array->operands.count;
    return array;
}

static TsExpression *read_allocated_object(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsExpression *object = read_target(semantics, syntax);
    if (ts_is_invalid(object)) {
        return object;
    }
    bool has_bounds = object->kind == TS_EXPRESSION_SUBSCRIPT;
    const TsExpression *whole = has_bounds ? object->base : object;
    const TsSymbol *symbol = ts_whole_symbol(whole);
    if (symbol == NULL || !(TS_HAS(symbol, ALLOCATABLE) || TS_HAS(symbol, POINTER) ||
                            symbol->type.category == TS_TYPE_NONE)) {
        return ts_typed_error(semantics, "not-allocatable", whole->span,
                              "'%s' is neither ALLOCATABLE nor a POINTER",
                              ts_expression_text(semantics->builder.arena, whole));
    }
    return has_bounds ? complete_bounds(semantics, object) : object;
}

static TsStatement *read_allocation(TsSemantics *semantics, TsStatementKind kind,
                                    const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, kind, syntax);
    TsSyntaxList objects = ts_syntax_items(syntax, 0);
    TS_FOR_EACH (object, objects) {
        TS_PUSH(semantics->builder.arena, &statement->items,
                read_allocated_object(semantics, object));
    }
    statement->controls = read_items(semantics, syntax, 1);
    if (ts_syntax_child(syntax, 2) != NULL) {
        statement->type = ts_declarations_type(semantics, ts_syntax_child(syntax, 2));
    }
    return statement;
}

/* A statement whose children are all items. */
static TsStatement *read_listing(TsSemantics *semantics, TsStatementKind kind,
                                 const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, kind, syntax);
    statement->items = ts_semantics_expressions(semantics, syntax->children);
    return statement;
}

/* A statement whose first child is its value. */
static TsStatement *read_valued(TsSemantics *semantics, TsStatementKind kind,
                                const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, kind, syntax);
    statement->value =
        ts_semantics_scalar(semantics, ts_syntax_child(syntax, 0), "this statement's expression");
    return statement;
}

static TsStatement *read_branch(TsSemantics *semantics, TsStatementKind kind,
                                const TsSyntax *syntax)
{
    TsStatement *statement = read_valued(semantics, kind, syntax);
    if (kind != TS_STATEMENT_ARITHMETIC_IF) {
        statement->items = read_items(semantics, syntax, 1);
        return statement;
    }
    for (int index = 1; index <= 3; index++) {
        TS_PUSH(semantics->builder.arena, &statement->items, read_child(semantics, syntax, index));
    }
    return statement;
}

static TsStatement *read_assign(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = read_valued(semantics, TS_STATEMENT_ASSIGN, syntax);
    statement->target = read_target(semantics, ts_syntax_child(syntax, 1));
    return statement;
}

static TsStatement *read_stop(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = read_valued(semantics, TS_STATEMENT_STOP, syntax);
    statement->text = syntax->text;
    statement->controls = read_items(semantics, syntax, 1);
    return statement;
}

static TsStatement *read_format(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsStatement *statement = ts_statement_begin(semantics, TS_STATEMENT_FORMAT, syntax);
    statement->text = syntax->text;
    return statement;
}

static TsStatement *read_unknown(TsSemantics *semantics, const TsSyntax *syntax)
{
    if (syntax->kind != TS_SYNTAX_INVALID) {
        ts_typed_error(semantics, "misplaced-statement", syntax->span,
                       "this cannot stand among the executable statements");
    }
    semantics->body->has_unknown_statement = true;
    return ts_statement_begin(semantics, TS_STATEMENT_UNKNOWN, syntax);
}

static TsStatement *read_construct(TsSemantics *semantics, const TsSyntax *syntax)
{
    switch (syntax->kind) {
    case TS_SYNTAX_IF:
        return ts_construct_if(semantics, syntax);
    case TS_SYNTAX_DO:
        return ts_loop_do(semantics, syntax);
    case TS_SYNTAX_DO_WHILE:
        return ts_loop_while(semantics, syntax);
    case TS_SYNTAX_DO_CONCURRENT:
        return ts_loop_concurrent(semantics, syntax);
    case TS_SYNTAX_FORALL:
        return ts_loop_forall(semantics, syntax);
    case TS_SYNTAX_ON:
        return ts_loop_on(semantics, syntax);
    case TS_SYNTAX_WHERE:
        return ts_construct_where(semantics, syntax);
    case TS_SYNTAX_SELECT_CASE:
        return ts_construct_select_case(semantics, syntax);
    case TS_SYNTAX_SELECT_TYPE:
        return ts_construct_select_type(semantics, syntax);
    case TS_SYNTAX_BLOCK:
        return ts_construct_block(semantics, syntax);
    case TS_SYNTAX_ASSOCIATE:
        return ts_construct_associate(semantics, syntax);
    default:
        return read_unknown(semantics, syntax);
    }
}

static TsStatement *read_statement(TsSemantics *semantics, const TsSyntax *syntax)
{
    switch (syntax->kind) {
    case TS_SYNTAX_ASSIGNMENT:
        return read_assignment(semantics, syntax);
    case TS_SYNTAX_POINTER_ASSIGNMENT:
        return read_pointer_assignment(semantics, syntax);
    case TS_SYNTAX_CALL:
        return read_call(semantics, syntax);
    case TS_SYNTAX_EXIT:
    case TS_SYNTAX_CYCLE:
        return ts_construct_leave(semantics, syntax);
    case TS_SYNTAX_GOTO:
        return read_listing(semantics, TS_STATEMENT_GOTO, syntax);
    case TS_SYNTAX_COMPUTED_GOTO:
        return read_branch(semantics, TS_STATEMENT_COMPUTED_GOTO, syntax);
    case TS_SYNTAX_ASSIGNED_GOTO:
        return read_branch(semantics, TS_STATEMENT_ASSIGNED_GOTO, syntax);
    case TS_SYNTAX_ARITHMETIC_IF:
        return read_branch(semantics, TS_STATEMENT_ARITHMETIC_IF, syntax);
    case TS_SYNTAX_ASSIGN:
        return read_assign(semantics, syntax);
    case TS_SYNTAX_CONTINUE:
        return ts_statement_begin(semantics, TS_STATEMENT_CONTINUE, syntax);
    case TS_SYNTAX_RETURN:
        return read_valued(semantics, TS_STATEMENT_RETURN, syntax);
    case TS_SYNTAX_STOP:
        return read_stop(semantics, syntax);
    case TS_SYNTAX_IO:
        return read_io(semantics, syntax);
    case TS_SYNTAX_FORMAT:
        return read_format(semantics, syntax);
    case TS_SYNTAX_ALLOCATE:
        return read_allocation(semantics, TS_STATEMENT_ALLOCATE, syntax);
    case TS_SYNTAX_DEALLOCATE:
        return read_allocation(semantics, TS_STATEMENT_DEALLOCATE, syntax);
    case TS_SYNTAX_NULLIFY:
        return read_listing(semantics, TS_STATEMENT_NULLIFY, syntax);
    default:
        return read_construct(semantics, syntax);
    }
}

static void append_statement(TsSemantics *semantics, const TsSyntax *syntax, TsStatements *out)
{
    ts_present_span = syntax->span;
    if (syntax->kind == TS_SYNTAX_DATA || syntax->kind == TS_SYNTAX_ENTRY ||
        syntax->kind == TS_SYNTAX_REDISTRIBUTE || syntax->kind == TS_SYNTAX_REALIGN) {
        semantics->builder.origin = syntax->span;
        ts_declarations_executable(semantics, syntax, out);
    } else {
        TS_PUSH(semantics->builder.arena, out, read_statement(semantics, syntax));
    }
}

void ts_statements_read(TsSemantics *semantics, TsSyntaxList list, TsStatements *out)
{
    TS_FOR_EACH (syntax, list) {
        append_statement(semantics, syntax, out);
    }
}

void ts_statements_read_specification(TsSemantics *semantics, TsSyntaxList list, TsStatements *out)
{
    TS_FOR_EACH (syntax, list) {
        if (syntax->kind == TS_SYNTAX_FORMAT || syntax->kind == TS_SYNTAX_ENTRY) {
            append_statement(semantics, syntax, out);
        }
    }
}

static bool may_precede_statement_functions(const TsSyntax *syntax)
{
    return syntax->kind == TS_SYNTAX_DATA || syntax->kind == TS_SYNTAX_ENTRY ||
           syntax->kind == TS_SYNTAX_FORMAT || syntax->kind == TS_SYNTAX_INVALID;
}

static void read_executable_part(TsSemantics *semantics, TsSyntaxList list, TsStatements *out)
{
    bool is_leading = true;
    TS_FOR_EACH (syntax, list) {
        semantics->builder.origin = syntax->span;
        if (is_leading && syntax->kind == TS_SYNTAX_ASSIGNMENT &&
            ts_declarations_statement_function(semantics, syntax)) {
            continue;
        }
        is_leading = is_leading && may_precede_statement_functions(syntax);
        append_statement(semantics, syntax, out);
    }
}

TsStatements ts_semantics_body(TsSemantics *semantics, const TsSyntax *procedure)
{
    TsBodyState state = {0};
    TsBodyState *outer = semantics->body;
    TsSpan origin = semantics->builder.origin;
    semantics->body = &state;

    TsStatements body = {0};
    ts_statements_read_specification(semantics, ts_syntax_items(procedure, TS_UNIT_SPECIFICATION),
                                     &body);
    read_executable_part(semantics, ts_syntax_items(procedure, TS_UNIT_BODY), &body);
    const TsSyntax *end = ts_syntax_child(procedure, TS_UNIT_END);
    if (end != NULL && end->label != 0) {
        TS_PUSH(semantics->builder.arena, &body,
                ts_statement_begin(semantics, TS_STATEMENT_CONTINUE, end));
    }
    ts_labels_settle(semantics, &body);

    semantics->body = outer;
    semantics->builder.origin = origin;
    return body;
}

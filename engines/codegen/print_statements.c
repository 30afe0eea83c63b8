/* Printing executable statements and constructs. */
#include "engines/codegen/print.h"
#include "ir/visible.h"

#include <string.h>

/* The constructs around a statement, innermost first. */
typedef struct Enclosing {
    const TsStatement *statement;
    const struct Enclosing *outer;
} Enclosing;

static void print_statement(TsPrinter *printer, const TsStatement *statement);

static bool is_loop(const TsStatement *statement)
{
    return statement->kind == TS_STATEMENT_DO || statement->kind == TS_STATEMENT_WHILE;
}

/* Copies of a construct share its id, so a jump belongs to the nearest one around it. */
static void find_jump_target(TsPrinter *printer, const TsStatement *jump, const Enclosing *around)
{
    bool leaves_loop = false;
    for (; around != NULL && around->statement->id != jump->construct; around = around->outer) {
        leaves_loop = leaves_loop || is_loop(around->statement);
    }
    if (around != NULL && (leaves_loop || !is_loop(around->statement))) {
        g_hash_table_insert(printer->construct_names, (void *)around->statement, NULL);
        g_hash_table_insert(printer->jump_targets, (void *)jump, (void *)around->statement);
    }
}

static void find_jump_targets(TsPrinter *printer, const TsStatements *body, const Enclosing *around)
{
    TS_FOR_EACH (statement, *body) {
        if (statement->kind == TS_STATEMENT_EXIT || statement->kind == TS_STATEMENT_CYCLE) {
            find_jump_target(printer, statement, around);
        }
        Enclosing inner = {statement, around};
        find_jump_targets(printer, &statement->body, &inner);
        find_jump_targets(printer, &statement->otherwise, &inner);
    }
}

static bool needs_name(const TsPrinter *printer, const TsStatement *construct)
{
    return g_hash_table_contains(printer->construct_names, construct);
}

static void open_construct(TsPrinter *printer, const TsStatement *construct, const char *opening)
{
    if (needs_name(printer, construct)) {
        const char *name = NULL;
        do {
            name = ts_intern_printf("%s_%d", is_loop(construct) ? "loop" : "construct",
                                    ++printer->construct_count);
        } while (ts_unit_sees(printer->unit, name));
        g_hash_table_insert(printer->construct_names, (void *)construct, (void *)name);
        ts_print_text(printer, "%s: ", name);
    }
    ts_print_text(printer, "%s", opening);
}

static void print_construct_name(TsPrinter *printer, const TsStatement *construct)
{
    const char *name = g_hash_table_lookup(printer->construct_names, construct);
    if (name != NULL) {
        ts_print_text(printer, " %s", name);
    }
}

static void close_construct(TsPrinter *printer, const TsStatement *construct, const char *keyword)
{
    ts_print_at(printer, (TsSpan){0});
    ts_print_text(printer, "end %s", keyword);
    print_construct_name(printer, construct);
    ts_print_end(printer);
}

static void print_statements(TsPrinter *printer, const TsStatements *statements)
{
    TS_FOR_EACH (statement, *statements) {
        if (statement->kind == TS_STATEMENT_COMMENT && statement_index > 0 &&
            statements->items[statement_index - 1]->kind != TS_STATEMENT_COMMENT) {
            ts_print_blank_line(printer);
        }
        print_statement(printer, statement);
    }
}

/* Ends the statement that opens a block, and prints the block. */
static void print_nested(TsPrinter *printer, const TsStatements *statements)
{
    ts_print_end(printer);
    printer->depth++;
    print_statements(printer, statements);
    printer->depth--;
}

static void print_list(TsPrinter *printer, const char *before, const TsExpressions *list)
{
    if (list->count > 0) {
        ts_print_text(printer, "%s", before);
        ts_expressions_print(list, printer->text);
    }
}

static void print_enclosed(TsPrinter *printer, const TsExpression *expression)
{
    ts_print_expression(printer, " (", expression);
    ts_print_text(printer, ")");
}

/* Old programs assign BOZ constants, which the standard allows only through a conversion. */
static void print_assignment(TsPrinter *printer, const TsStatement *assignment)
{
    const TsExpression *value = assignment->value;
    TsType type = assignment->target->type;
    bool is_boz = value->kind == TS_EXPRESSION_LITERAL && value->type.category == TS_TYPE_NONE &&
                  g_ascii_isalpha(value->text[0]);
    ts_print_expression(printer, "", assignment->target);
    if (is_boz && (type.category == TS_TYPE_INTEGER || type.category == TS_TYPE_REAL)) {
        ts_print_expression(printer, type.category == TS_TYPE_REAL ? " = real(" : " = int(", value);
        ts_print_text(printer, ", %d)", type.kind);
    } else {
        ts_print_expression(printer, " = ", value);
    }
}

static void print_io(TsPrinter *printer, const TsStatement *statement)
{
    static const char *const positional[] = {"unit", "fmt"};
    bool is_transfer =
        strcmp(statement->text, "read") == 0 || strcmp(statement->text, "write") == 0;
    bool is_positional = true;
    ts_print_text(printer, "%s (", statement->text);
    TS_FOR_EACH (control, statement->controls) {
        is_positional = is_positional && control_index < (is_transfer ? 2 : 1) &&
                        g_strcmp0(control->keyword, positional[control_index]) == 0;
        ts_print_text(printer, "%s", control_index > 0 ? ", " : "");
        if (!is_positional && control->keyword != NULL) {
            ts_print_text(printer, "%s=", control->keyword);
        }
        ts_print_expression(printer, "", control);
    }
    ts_print_text(printer, ")");
    print_list(printer, " ", &statement->items);
}

static void print_allocation(TsPrinter *printer, const TsStatement *statement, const char *keyword)
{
    ts_print_text(printer, "%s (", keyword);
    if (statement->type.category != TS_TYPE_NONE) {
        ts_type_print(statement->type, false, printer->text);
        ts_print_text(printer, " :: ");
    }
    print_list(printer, "", &statement->items);
    print_list(printer, ", ", &statement->controls);
    ts_print_text(printer, ")");
}

static void print_labels(TsPrinter *printer, const TsStatement *statement)
{
    if (statement->items.count > 0) {
        print_list(printer, " (", &statement->items);
        ts_print_text(printer, ")");
    }
}

/* Adds a statement that passes control on; false for any other. */
static bool print_jump(TsPrinter *printer, const TsStatement *statement)
{
    switch (statement->kind) {
    case TS_STATEMENT_EXIT:
    case TS_STATEMENT_CYCLE:
        ts_print_text(printer, statement->kind == TS_STATEMENT_EXIT ? "exit" : "cycle");
        print_construct_name(printer, g_hash_table_lookup(printer->jump_targets, statement));
        return true;
    case TS_STATEMENT_GOTO:
        print_list(printer, "go to ", &statement->items);
        return true;
    case TS_STATEMENT_COMPUTED_GOTO:
        ts_print_text(printer, "go to");
        print_labels(printer, statement);
        ts_print_expression(printer, ", ", statement->value);
        return true;
    case TS_STATEMENT_ASSIGNED_GOTO:
        ts_print_expression(printer, "go to ", statement->value);
        print_labels(printer, statement);
        return true;
    case TS_STATEMENT_ARITHMETIC_IF:
        ts_print_expression(printer, "if (", statement->value);
        print_list(printer, ") ", &statement->items);
        return true;
    case TS_STATEMENT_RETURN:
    case TS_STATEMENT_STOP:
        ts_print_text(printer, "%s",
                      statement->kind == TS_STATEMENT_RETURN ? "return" : statement->text);
        ts_print_expression(printer, " ", statement->value);
        print_list(printer, ", ", &statement->controls);
        return true;
    default:
        return false;
    }
}

/* Adds a statement that a one-line IF can hold; false for any other. */
static bool print_action(TsPrinter *printer, const TsStatement *statement)
{
    switch (statement->kind) {
    case TS_STATEMENT_ASSIGNMENT:
        print_assignment(printer, statement);
        return true;
    case TS_STATEMENT_POINTER_ASSIGNMENT:
        ts_print_expression(printer, "", statement->target);
        ts_print_expression(printer, " => ", statement->value);
        return true;
    case TS_STATEMENT_CALL:
        ts_print_expression(printer, statement->value->style == TS_CALL_ASSIGNMENT ? "" : "call ",
                            statement->value);
        return true;
    case TS_STATEMENT_ASSIGN:
        ts_print_expression(printer, "assign ", statement->value);
        ts_print_expression(printer, " to ", statement->target);
        return true;
    case TS_STATEMENT_CONTINUE:
        ts_print_text(printer, "continue");
        return true;
    case TS_STATEMENT_IO:
        print_io(printer, statement);
        return true;
    case TS_STATEMENT_ALLOCATE:
        print_allocation(printer, statement, "allocate");
        return true;
    case TS_STATEMENT_DEALLOCATE:
        print_allocation(printer, statement, "deallocate");
        return true;
    case TS_STATEMENT_NULLIFY:
        print_allocation(printer, statement, "nullify");
        return true;
    default:
        return print_jump(printer, statement);
    }
}

static const TsStatement *only_plain_statement(const TsPrinter *printer, const TsStatements *list)
{
    const TsStatement *only = list->count == 1 ? list->items[0] : NULL;
    bool is_plain =
        only != NULL && only->label == 0 && only->directive == NULL && !needs_name(printer, only);
    return is_plain ? only : NULL;
}

/* Finishes an IF, WHERE or FORALL on its opening line, if it can be. */
static bool print_on_one_line(TsPrinter *printer, const TsStatement *construct)
{
    const TsStatement *action = only_plain_statement(printer, &construct->body);
    if (action == NULL || construct->otherwise.count > 0 || needs_name(printer, construct)) {
        return false;
    }
    if (printer->roles != NULL) {
        return false; /* The two may differ in their roles. */
    }
    gsize opening = printer->text->len;
    ts_print_text(printer, " ");
    if (!print_action(printer, action) || !ts_print_fits(printer, 0)) {
        g_string_truncate(printer->text, opening);
        return false;
    }
    /* Run-time errors come from the action far more often than from the condition. */
    if (action->span.anchor != NULL) {
        ts_print_at(printer, action->span);
    }
    ts_print_end(printer);
    return true;
}

static void print_branches(TsPrinter *printer, const TsStatement *construct)
{
    bool is_if = construct->kind == TS_STATEMENT_IF;
    const char *keyword = is_if ? "if" : "where";
    open_construct(printer, construct, keyword);
    print_enclosed(printer, construct->condition);
    if (print_on_one_line(printer, construct)) {
        return;
    }
    const TsStatement *branch = construct;
    for (;;) {
        ts_print_text(printer, "%s", is_if ? " then" : "");
        print_nested(printer, &branch->body);
        const TsStatement *next = only_plain_statement(printer, &branch->otherwise);
        if (next == NULL || next->kind != construct->kind) {
            break;
        }
        branch = next;
        ts_print_at_statement(printer, branch);
        ts_print_text(printer, is_if ? "else if" : "elsewhere");
        print_enclosed(printer, branch->condition);
    }
    if (branch->otherwise.count > 0) {
        ts_print_at(printer, (TsSpan){0});
        ts_print_text(printer, is_if ? "else" : "elsewhere");
        print_nested(printer, &branch->otherwise);
    }
    close_construct(printer, construct, keyword);
}

/* gfortran puts code of its own, for entering a procedure and for leaving a loop, on the line of
 * the last statement that it has read. So for a debugger that must be one that is no stop. */
static void print_decoy(TsPrinter *printer, TsSpan span)
{
    if (printer->roles != NULL) {
        ts_print_at(printer, span);
        ts_print_line(printer, "continue");
    }
}

static void print_loop(TsPrinter *printer, const TsStatement *loop)
{
    open_construct(printer, loop, "do");
    if (loop->kind == TS_STATEMENT_DO) {
        ts_print_expression(printer, " ", loop->target);
        ts_print_expression(printer, " = ", loop->first);
        ts_print_expression(printer, ", ", loop->last);
        ts_print_expression(printer, ", ", loop->step);
    } else if (loop->condition != NULL) {
        ts_print_text(printer, " while");
        print_enclosed(printer, loop->condition);
    }
    print_nested(printer, &loop->body);
    printer->depth++;
    print_decoy(printer, loop->span);
    printer->depth--;
    close_construct(printer, loop, "do");
}

static void print_arm(TsPrinter *printer, const TsStatement *arm)
{
    ts_print_at_statement(printer, arm);
    if (arm->text == NULL) {
        ts_print_text(printer, arm->items.count > 0 ? "case" : "case default");
        print_labels(printer, arm);
    } else if (strcmp(arm->text, "class default") == 0) {
        ts_print_text(printer, "%s", arm->text);
    } else {
        ts_print_text(printer, "%s (", arm->text);
        ts_type_print(arm->type, false, printer->text);
        ts_print_text(printer, ")");
    }
    print_nested(printer, &arm->body);
}

/* The name that the arms use for the selector, where it is not the selector's own. */
static const char *associate_name(const TsStatement *select)
{
    const char *name = select->text;
    TS_FOR_EACH (arm, select->body) {
        name = arm->symbols.count > 0 ? arm->symbols.items[0]->name : name;
    }
    bool is_own = select->value->kind == TS_EXPRESSION_NAME && select->value->symbol->name == name;
    return is_own ? NULL : name;
}

static void print_select(TsPrinter *printer, const TsStatement *select)
{
    bool is_case = select->kind == TS_STATEMENT_SELECT_CASE;
    open_construct(printer, select, is_case ? "select case (" : "select type (");
    if (!is_case && associate_name(select) != NULL) {
        ts_print_text(printer, "%s => ", associate_name(select));
    }
    ts_print_expression(printer, "", select->value);
    ts_print_line(printer, ")");
    TS_FOR_EACH (arm, select->body) {
        print_arm(printer, arm);
    }
    close_construct(printer, select, "select");
}

static void print_bindings(TsPrinter *printer, const TsStatement *construct, const char *joint)
{
    TS_FOR_EACH (symbol, construct->symbols) {
        ts_print_text(printer, "%s%s", symbol_index > 0 ? ", " : " (", symbol->name);
        ts_print_expression(printer, joint, construct->items.items[symbol_index]);
    }
    ts_print_expression(printer, ", ", construct->condition);
    ts_print_text(printer, ")");
}

static void print_forall(TsPrinter *printer, const TsStatement *forall)
{
    open_construct(printer, forall, "forall");
    print_bindings(printer, forall, " = ");
    if (!print_on_one_line(printer, forall)) {
        print_nested(printer, &forall->body);
        close_construct(printer, forall, "forall");
    }
}

static void print_associate(TsPrinter *printer, const TsStatement *associate)
{
    open_construct(printer, associate, "associate");
    print_bindings(printer, associate, " => ");
    print_nested(printer, &associate->body);
    close_construct(printer, associate, "associate");
}

static void print_block(TsPrinter *printer, const TsStatement *block)
{
    open_construct(printer, block, "block");
    ts_print_end(printer);
    printer->depth++;
    ts_print_specification(printer, block->scope, true);
    printer->depth--;
    print_nested(printer, &block->body);
    close_construct(printer, block, "block");
}

/* Gives a label a statement of its own, where what follows cannot carry it. */
static void set_label_apart(TsPrinter *printer)
{
    if (printer->label != 0) {
        ts_print_line(printer, "continue");
    }
}

static void print_statement(TsPrinter *printer, const TsStatement *statement)
{
    ts_print_at_statement(printer, statement);
    printer->label = statement->label;
    if (statement->directive != NULL) {
        set_label_apart(printer);
        ts_print_directive(printer, statement->directive);
    }
    switch (statement->kind) {
    case TS_STATEMENT_IF:
    case TS_STATEMENT_WHERE:
        print_branches(printer, statement);
        break;
    case TS_STATEMENT_DO:
    case TS_STATEMENT_WHILE:
        print_loop(printer, statement);
        break;
    case TS_STATEMENT_SELECT_CASE:
    case TS_STATEMENT_SELECT_TYPE:
        print_select(printer, statement);
        break;
    case TS_STATEMENT_FORALL:
        print_forall(printer, statement);
        break;
    case TS_STATEMENT_ASSOCIATE:
        print_associate(printer, statement);
        break;
    case TS_STATEMENT_BLOCK:
        print_block(printer, statement);
        break;
    case TS_STATEMENT_FORMAT:
        ts_print_line(printer, "format %s", statement->text);
        break;
    case TS_STATEMENT_ENTRY:
        ts_print_text(printer, "entry ");
        ts_print_signature(printer, statement->entry, statement->entry->name);
        ts_print_end(printer);
        break;
    case TS_STATEMENT_COMMENT:
        set_label_apart(printer);
        ts_print_comment(printer, statement->text);
        break;
    default:
        /* What is left of a directive is its body. */
        if (print_action(printer, statement)) {
            ts_print_end(printer);
        }
        set_label_apart(printer);
        print_statements(printer, &statement->body);
        break;
    }
}

void ts_print_body(TsPrinter *printer, const TsStatements *body)
{
    find_jump_targets(printer, body, NULL);
    print_statements(printer, body);
    print_decoy(printer, printer->procedure->span);
}

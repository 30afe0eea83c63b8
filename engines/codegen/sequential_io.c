/* I/O statements: external ones run on rank 0, and all ranks learn how they went. */
#include "engines/codegen/sequential_parts.h"

#include "engines/partition/io/io.h"
#include "ir/visible.h"

#include <string.h>

static bool is_statement(const TsStatement *statement, const char *name)
{
    return strcmp(statement->text, name) == 0;
}

bool ts_sequential_is_read(const TsStatement *statement)
{
    return is_statement(statement, "read");
}

static TsExpression *find_control(const TsStatement *statement, const char *keyword)
{
    TS_FOR_EACH (control, statement->controls) {
        if (strcmp(control->keyword, keyword) == 0) {
            return control;
        }
    }
    return NULL;
}

static bool is_jump(const TsExpression *control)
{
    static const char *const keywords[] = {"end", "err", "eor", NULL};

    return g_strv_contains(keywords, control->keyword);
}

static bool is_result(const TsStatement *statement, const TsExpression *control)
{
    static const char *const results[] = {"iostat", "iomsg", "size", "newunit", NULL};
    static const char *const questions[] = {"unit", "file", "id", "err", NULL};

    if (is_statement(statement, "inquire")) {
        return !g_strv_contains(questions, control->keyword);
    }
    if (strcmp(control->keyword, "unit") == 0) {
        return is_statement(statement, "write") && ts_statement_is_internal_io(statement);
    }
    if (strcmp(control->keyword, "id") == 0) {
        return !is_statement(statement, "wait");
    }
    return g_strv_contains(results, control->keyword);
}

/* ---- What is not supported ---- */

static bool names_transfer_procedure(const char *name)
{
    return g_str_has_prefix(name, "read(") || g_str_has_prefix(name, "write(");
}

static bool binds_transfer_procedure(const TsSymbol *type)
{
    if (type == NULL) {
        return false;
    }
    TS_FOR_EACH (member, type->members) {
        bool is_part = member->kind == TS_SYMBOL_COMPONENT && !TS_HAS(member, POINTER) &&
                       !TS_HAS(member, ALLOCATABLE);

        if (names_transfer_procedure(member->name) ||
            (is_part && binds_transfer_procedure(member->type.derived))) {
            return true;
        }
    }
    return binds_transfer_procedure(type->parent_type);
}

static bool may_have_transfer_procedure(const TsSequential *work, TsType type)
{
    if (type.category != TS_TYPE_DERIVED) {
        return false;
    }
    return ts_unit_sees_prefix(work->builder->unit, "read(") ||
           ts_unit_sees_prefix(work->builder->unit, "write(") ||
           binds_transfer_procedure(type.derived);
}

static bool needs_transfer_procedure(const TsSequential *work, const TsExpression *item)
{
    if (item->kind == TS_EXPRESSION_IMPLIED_DO) {
        TS_FOR_EACH (inner, item->operands) {
            if (needs_transfer_procedure(work, inner)) {
                return true;
            }
        }
        return false;
    }
    if (item->kind == TS_EXPRESSION_NAME && item->symbol->kind == TS_SYMBOL_NAMELIST) {
        TS_FOR_EACH (member, item->symbol->members) {
            if (may_have_transfer_procedure(work, member->type)) {
                return true;
            }
        }
    }
    return may_have_transfer_procedure(work, item->type);
}

static void check_item(TsSequential *work, const TsExpression *item)
{
    if (item != NULL && needs_transfer_procedure(work, item)) {
        ts_sequential_refuse(work, item->span, "this item may need user-defined derived-type I/O",
                             "list its components instead");
    }
}

static bool is_asynchronous(const TsStatement *statement)
{
    const TsExpression *control = find_control(statement, "asynchronous");

    return control != NULL && !(control->kind == TS_EXPRESSION_LITERAL &&
                                g_ascii_strncasecmp(control->text + 1, "no", strlen("no")) == 0);
}

static void check_statement(TsSequential *work, const TsStatement *statement)
{
    TS_FOR_EACH (item, statement->items) {
        check_item(work, item);
    }
    check_item(work, find_control(statement, "nml"));
    if (ts_sequential_is_read(statement) && is_asynchronous(statement)) {
        ts_sequential_refuse(work, statement->span,
                             "the other ranks cannot know when an asynchronous READ ends",
                             "remove ASYNCHRONOUS= and ID= from it");
    }
}

/* ---- Results ---- */

/* A group can be used where its variables have no names. */
static TsSymbol *reach_member(TsSequential *work, TsSymbol *member)
{
    const char *host = work->builder->unit->module;
    bool is_used = member->scope == NULL && member->module != NULL && member->module != host;

    if (!is_used || TS_HAS(member, PRIVATE)) {
        return !is_used && ts_sequential_is_visible(work, member) ? member : NULL;
    }
    TsSymbol *imported =
        ts_build_import(work->builder, member->module, member->module_name, TS_SYMBOL_VARIABLE);

    imported->type = member->type;
    imported->rank = member->rank;
    return imported;
}

static void share_namelist(TsSequential *work, const TsExpression *group)
{
    TS_FOR_EACH (member, group->symbol->members) {
        TsSymbol *variable = reach_member(work, member);

        if (variable != NULL) {
            ts_sequential_share(work, ts_sequential_name(work, variable));
            continue;
        }
        ts_sequential_refuse(work, group->span,
                             ts_arena_printf(work->arena,
                                             "'%s' of this group is hidden here, so its "
                                             "value cannot be passed to the other ranks",
                                             member->name),
                             "read the group where all its variables are accessible");
    }
}

/* NULL if every failure ends the program. */
static TsExpression *build_success(TsSequential *work, const TsStatement *statement, bool has_jumps)
{
    TsExpression *status = ts_expression_copy(work->arena, find_control(statement, "iostat"));

    if (status != NULL) {
        status->keyword = NULL;
        return ts_build_binary(work->builder, TS_OPERATION_EQUAL, status,
                               ts_build_integer(work->builder, 0));
    }
    return has_jumps ? ts_sequential_binary(work, work->jump, TS_OPERATION_EQUAL, 0) : NULL;
}

static void share_results(TsSequential *work, const TsStatement *statement, bool has_jumps)
{
    const TsExpression *group = find_control(statement, "nml");
    TsExpressions indices = {0};

    TS_FOR_EACH (control, statement->controls) {
        if (is_result(statement, control)) {
            ts_sequential_share(work, control);
        }
    }
    if (!ts_sequential_is_read(statement)) {
        TS_FOR_EACH (item, statement->items) {
            ts_sequential_item_definitions(work, item, false, &indices);
        }
        TS_FOR_EACH (index, indices) {
            ts_sequential_share(work, index);
        }
    } else if (group != NULL) {
        share_namelist(work, group);
    } else {
        ts_sequential_share_input(work, statement->items,
                                  build_success(work, statement, has_jumps));
    }
}

static bool has_root_call(const TsSequential *work, TsExpressions expressions)
{
    TS_FOR_EACH (expression, expressions) {
        if (ts_sequential_has_call(work, expression, TS_CALLERS_ROOT)) {
            return true;
        }
    }
    return false;
}

void ts_sequential_io(TsSequential *work, TsStatement *statement)
{
    TsExpressions jumps = {0};
    TsExpressions originals = {0};

    check_statement(work, statement);
    if (!ts_statement_is_streamed(statement) &&
        (ts_statement_is_internal_io(statement) || find_control(statement, "iolength") != NULL)) {
        if (has_root_call(work, statement->controls) || has_root_call(work, statement->items)) {
            ts_sequential_hoist_io(work, statement);
        }
        ts_sequential_emit(work, statement);
        return;
    }
    ts_sequential_hoist_io(work, statement);
    TS_FOR_EACH (control, statement->controls) {
        if (is_jump(control)) {
            TS_PUSH(work->arena, &jumps, control);
        }
    }
    ts_sequential_emit_jumping(work, statement, jumps, &originals);
    share_results(work, statement, jumps.count > 0);
    ts_sequential_follow_jumps(work, originals);
}

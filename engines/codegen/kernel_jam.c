/* Unrolls and jams the loops that the vectorizer has chosen. The loop then runs `factor` iterations
 * at a time, and a copy of it as it was runs those that are left over. */
#include "engines/codegen/kernel.h"

/* One of the iterations that run together. */
typedef struct Lane {
    TsBuilder *builder;
    const TsSymbol *index;
    TsExpression *offset; /* from the index */
    GHashTable *copies;   /* a private variable -> this lane's */
} Lane;

typedef struct Jammer {
    TsKernel *kernel;
    const TsJam *jam;
    Lane *lanes;
} Jammer;

static bool is_index_plus_constant(const Lane *lane, const TsExpression *sum)
{
    return sum->kind == TS_EXPRESSION_BINARY && sum->keyword == NULL &&
           (sum->operation == TS_OPERATION_ADD || sum->operation == TS_OPERATION_SUBTRACT) &&
           sum->operands.items[0]->kind == TS_EXPRESSION_NAME &&
           sum->operands.items[0]->symbol == lane->index &&
           sum->operands.items[1]->kind == TS_EXPRESSION_INTEGER;
}

static bool move_to_lane(TsExpression **place, void *data)
{
    const Lane *lane = data;
    TsExpression *name = *place;
    if (is_index_plus_constant(lane, name)) {
        *place = ts_build_converted(
            lane->builder, ts_linear_sum(lane->builder, name, 1, lane->offset, 0), name->type.kind);
        return false;
    }
    if (name->kind != TS_EXPRESSION_NAME) {
        return true;
    }
    TsSymbol *copy = g_hash_table_lookup(lane->copies, name->symbol);
    name->symbol = copy != NULL ? copy : name->symbol;
    if (name->symbol == lane->index && !ts_linear_equals(lane->offset, 0)) {
        const char *keyword = name->keyword;
        name->keyword = NULL;
        *place = ts_build_converted(
            lane->builder, ts_linear_sum(lane->builder, name, 1, lane->offset, 0), name->type.kind);
        (*place)->keyword = keyword;
    }
    return false;
}

/* The clauses of "!$omp simd" name one variable each, and have a blank before them. */
static void append_clauses(const Lane *lane, const char *directive, GString *out)
{
    g_auto(GStrv) clauses = g_strsplit(directive, " ", -1);
    for (char **clause = clauses; *clause != NULL; clause++) {
        const char *start =
            strchr(*clause, ':') != NULL ? strchr(*clause, ':') : strchr(*clause, '(');
        GHashTableIter copies;
        TsSymbol *variable = NULL;
        TsSymbol *copy = NULL;
        g_hash_table_iter_init(&copies, lane->copies);
        while (start != NULL &&
               g_hash_table_iter_next(&copies, (gpointer *)&variable, (gpointer *)&copy)) {
            if (ts_intern(start + 1) == ts_intern_printf("%s)", variable->name)) {
                g_string_append_printf(out, " %.*s%s)", (int)(start + 1 - *clause), *clause,
                                       copy->name);
            }
        }
    }
}

static const char *directive_for_lanes(const Jammer *jammer, const char *directive)
{
    if (directive == NULL) {
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(directive);
    for (int lane = 1; lane < jammer->jam->factor; lane++) {
        append_clauses(&jammer->lanes[lane], directive, text);
    }
    return ts_intern(text->str);
}

static bool prepare_copy(TsStatement *statement, void *data)
{
    statement->label = 0;
    statement->directive = directive_for_lanes(data, statement->directive);
    return true;
}

static void append_lanes(Jammer *jammer, TsStatements run, TsStatements *out)
{
    TsArena *arena = jammer->kernel->builder->arena;
    for (int lane = 0; lane < jammer->jam->factor; lane++) {
        TS_FOR_EACH (statement, run) {
            TsStatement *copy = ts_statement_copy(arena, statement);
            ts_statements_walk(&(TsStatements){&copy, 1, 1}, prepare_copy, jammer);
            ts_statement_walk_all_expressions(copy, move_to_lane, &jammer->lanes[lane]);
            TS_PUSH(arena, out, copy);
        }
    }
}

static bool is_joined(const TsJam *jam, const TsStatement *statement)
{
    TS_FOR_EACH (id, jam->joined) {
        if (id == statement->id && statement->kind == TS_STATEMENT_DO) {
            return true;
        }
    }
    return false;
}

static TsStatements jam_body(Jammer *jammer, TsStatements statements)
{
    TsArena *arena = jammer->kernel->builder->arena;
    TsStatements out = {0};
    TsStatements run = {0};
    TS_FOR_EACH (statement, statements) {
        if (is_joined(jammer->jam, statement)) {
            append_lanes(jammer, run, &out);
            run = (TsStatements){0};
            TsStatement *loop = ts_statement_copy(arena, statement);
            prepare_copy(loop, jammer);
            loop->body = jam_body(jammer, statement->body);
            TS_PUSH(arena, &out, loop);
        } else if (statement->kind != TS_STATEMENT_CONTINUE) {
            TS_PUSH(arena, &run, statement);
        }
    }
    append_lanes(jammer, run, &out);
    return out;
}

/* ---- Private variables ---- */

static TsSymbol *copy_variable(TsKernel *kernel, TsSymbol *variable)
{
    TsBuilder *builder = kernel->builder;
    TsSymbol *copy =
        ts_kernel_variable(kernel, ts_build_fresh_name(builder, variable->name), variable->type);
    copy->rank = variable->rank;
    copy->shape = variable->shape;
    copy->bounds = ts_arena_allocate(builder->arena, (gsize)copy->rank * sizeof(TsBounds));
    for (int axis = 0; axis < copy->rank; axis++) {
        copy->bounds[axis].lower = ts_whole_lower(builder, ts_build_name(builder, variable), axis);
        copy->bounds[axis].upper = ts_whole_upper(builder, ts_build_name(builder, variable), axis);
    }
    ts_names_add(builder->arena, &kernel->declared, copy->name);
    TS_PUSH(builder->arena, &kernel->copies, copy);
    return copy;
}

static Lane make_lane(TsKernel *kernel, const TsJam *jam, TsSymbols inner_copies, TsStatements *out)
{
    TsBuilder *builder = kernel->builder;
    Lane lane = {builder, .copies = g_hash_table_new(NULL, NULL)};
    TS_FOR_EACH (variable, jam->copied) {
        g_hash_table_insert(lane.copies, variable, copy_variable(kernel, variable));
    }
    TS_FOR_EACH (variable, inner_copies) {
        g_hash_table_insert(lane.copies, variable, copy_variable(kernel, variable));
    }
    TS_FOR_EACH (variable, jam->inherited) {
        TsSymbol *copy = copy_variable(kernel, variable);
        g_hash_table_insert(lane.copies, variable, copy);
        TS_PUSH(builder->arena, out,
                ts_build_assignment(builder, ts_build_name(builder, copy),
                                    ts_build_name(builder, variable)));
    }
    return lane;
}

/* ---- Loops ---- */

static TsExpression *count_rounds(TsBuilder *builder, const TsStatement *loop, int direction,
                                  int factor)
{
    TsExpression *trips = direction > 0 ? ts_linear_sum(builder, loop->last, -1, loop->first, 1)
                                        : ts_linear_sum(builder, loop->first, -1, loop->last, 1);
    trips = ts_build_index_function(builder, "max", trips, ts_build_integer(builder, 0));
    return ts_build_binary(builder, TS_OPERATION_DIVIDE, trips, ts_build_integer(builder, factor));
}

static TsExpression *name_value(TsKernel *kernel, const char *stem, TsExpression *value,
                                TsStatements *out)
{
    TsBuilder *builder = kernel->builder;
    TsSymbol *variable =
        ts_kernel_variable(kernel, ts_build_fresh_name(builder, stem), value->type);
    ts_kernel_declare(kernel, variable);
    TS_PUSH(builder->arena, out,
            ts_build_assignment(builder, ts_build_name(builder, variable), value));
    return ts_build_name(builder, variable);
}

static void jam_loop(TsKernel *kernel, const TsJam *jam, TsStatement *loop, TsSymbols inner_copies,
                     TsStatements *out)
{
    TsBuilder *builder = kernel->builder;
    int direction = ts_linear_equals(loop->step, 1) ? 1 : -1;
    TsExpression *rounds = count_rounds(builder, loop, direction, jam->factor);
    if (jam->is_spread) {
        rounds = name_value(kernel, ts_intern_printf("%.50s_gap", loop->target->symbol->name),
                            rounds, out);
    }
    TsStatement *jammed = ts_statement_copy(builder->arena, loop);
    ts_kernel_compute_ahead(kernel, jam, &jammed->body, &inner_copies);
    Jammer jammer = {kernel, jam,
                     ts_arena_allocate(builder->arena, (gsize)jam->factor * sizeof(Lane))};
    for (int number = 0; number < jam->factor; number++) {
        Lane *lane = &jammer.lanes[number];
        *lane = number > 0 ? make_lane(kernel, jam, inner_copies, out)
                           : (Lane){builder, .copies = g_hash_table_new(NULL, NULL)};
        lane->index = loop->target->symbol;
        lane->offset = jam->is_spread && number > 0
                           ? ts_linear_sum(builder, NULL, direction * number, rounds, 0)
                           : ts_build_integer(builder, direction * number);
    }
    jammed->label = 0;
    jammed->body = jam_body(&jammer, jammed->body);
    if (jam->is_spread) {
        jammed->last = ts_linear_sum(builder, loop->first, direction, rounds, -direction);
    } else {
        jammed->last = ts_linear_sum(builder, loop->last, 0, NULL, -direction * (jam->factor - 1));
        jammed->step = ts_build_integer(builder, direction * jam->factor);
    }
    loop->first = ts_linear_sum(builder, loop->first, direction * jam->factor, rounds, 0);
    TS_PUSH(builder->arena, out, jammed);
    for (int number = 0; number < jam->factor; number++) {
        g_hash_table_unref(jammer.lanes[number].copies);
    }
}

/* Inner loops go first; the variables that they get are private to the outer ones too. */
void ts_kernel_jam(TsKernel *kernel, TsStatements *statements)
{
    TsStatements out = {0};
    TS_FOR_EACH (statement, *statements) {
        int earlier = kernel->copies.count;
        ts_kernel_jam(kernel, &statement->body);
        ts_kernel_jam(kernel, &statement->otherwise);
        TsSymbols inner_copies = {0};
        for (int index = earlier; index < kernel->copies.count; index++) {
            TS_PUSH(kernel->builder->arena, &inner_copies, kernel->copies.items[index]);
        }
        TS_FOR_EACH (jam, kernel->region->jams) {
            if (jam.loop == statement->id && statement->kind == TS_STATEMENT_DO) {
                jam_loop(kernel, &jam, statement, inner_copies, &out);
            }
        }
        TS_PUSH(kernel->builder->arena, &out, statement);
    }
    *statements = out;
}

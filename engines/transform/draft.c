/* Drafts of a unit, and the analyses that they keep. */
#include "engines/transform/rewriter.h"

#include "ir/tree.h"
#include "ir/visible.h"

typedef struct TsAnalyses {
    GHashTable *liveness;    /* by procedure */
    GHashTable *nests;       /* by root */
    GHashTable *dependences; /* likewise */
} TsAnalyses;

static void release_nest(void *nest)
{
    ts_nest_release(nest);
}

static TsDraft *copy_unit(const TsUnit *unit, const TsEffects *effects,
                          const TsSurroundingProgram *program)
{
    TsArena *arena = ts_arena_new();
    TsDraft *draft = TS_NEW(arena, TsDraft);
    *draft =
        (TsDraft){arena, ts_unit_copy(arena, unit), effects, program, TS_NEW(arena, TsAnalyses)};
    *draft->analyses = (TsAnalyses){g_hash_table_new(NULL, NULL),
                                    g_hash_table_new_full(NULL, NULL, NULL, release_nest),
                                    g_hash_table_new(NULL, NULL)};
    return draft;
}

/* Conditions may build calls of these. Their symbols are made at once, so that a draft does not
 * gain ids that those made from it have given to new variables. */
static void supply_intrinsics(TsDraft *draft)
{
    static const char *const names[] = {"min",    "max",       "min0", "max0",    "mod",
                                        "modulo", "int",       "real", "kind",    "lbound",
                                        "ubound", "allocated", "abs",  "present", "cmplx"};
    TsBuilder builder = {draft->arena, draft->unit, draft->unit->procedure, {0}};
    for (gsize index = 0; index < G_N_ELEMENTS(names); index++) {
        if (!ts_unit_sees(draft->unit, ts_intern(names[index]))) {
            ts_build_intrinsic(&builder, names[index], ts_type(TS_TYPE_NONE, 0),
                               (TsExpressions){0});
        }
    }
}

TsDraft *ts_draft_new(const TsUnit *unit, const TsEffects *effects,
                      const TsSurroundingProgram *program)
{
    TsDraft *draft = copy_unit(unit, effects, program);
    ts_draft_tidy(draft);
    supply_intrinsics(draft);
    return draft;
}

TsDraft *ts_draft_copy(const TsDraft *draft)
{
    return copy_unit(draft->unit, draft->effects, draft->program);
}

void ts_draft_free(TsDraft *draft)
{
    if (draft != NULL) {
        g_hash_table_unref(draft->analyses->liveness);
        g_hash_table_unref(draft->analyses->nests);
        g_hash_table_unref(draft->analyses->dependences);
        ts_arena_free(draft->arena);
    }
}

/* ---- Labels ---- */

static bool note_label(TsExpression **place, void *referred)
{
    if ((*place)->kind == TS_EXPRESSION_LABEL) {
        g_hash_table_add(referred, GINT_TO_POINTER((*place)->value));
    }
    return true;
}

static void drop_labels(TsStatements *statements, GHashTable *referred)
{
    int kept = 0;
    TS_FOR_EACH (statement, *statements) {
        if (statement->kind != TS_STATEMENT_FORMAT &&
            !g_hash_table_contains(referred, GINT_TO_POINTER(statement->label))) {
            statement->label = 0;
        }
        drop_labels(&statement->body, referred);
        drop_labels(&statement->otherwise, referred);
        if (statement->kind != TS_STATEMENT_CONTINUE || statement->label != 0) {
            statements->items[kept++] = statement;
        }
    }
    statements->count = kept;
}

static void tidy_procedure(TsProcedure *procedure)
{
    g_autoptr(GHashTable) referred = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (statement, procedure->body) {
        ts_statement_walk_all_expressions(statement, note_label, referred);
    }
    drop_labels(&procedure->body, referred);
    TS_FOR_EACH (contained, procedure->contained) {
        tidy_procedure(contained);
    }
}

void ts_draft_tidy(TsDraft *draft)
{
    tidy_procedure(draft->unit->procedure);
}

/* ---- Finding and analysing ---- */

static TsStanding find_among(TsProcedure *procedure, TsStatement *parent, TsStatements *list,
                             int id)
{
    TsStanding site = {0};
    for (int index = 0; index < list->count && site.statement == NULL; index++) {
        TsStatement *statement = list->items[index];
        site = statement->id == id ? (TsStanding){procedure, parent, list, index, statement}
                                   : find_among(procedure, statement, &statement->body, id);
        if (site.statement == NULL) {
            site = find_among(procedure, statement, &statement->otherwise, id);
        }
    }
    return site;
}

TsStanding ts_draft_find(const TsDraft *draft, int statement)
{
    TsProcedure *top = draft->unit->procedure;
    TsStanding site = find_among(top, NULL, &top->body, statement);
    for (int index = 0; index < top->contained.count && site.statement == NULL; index++) {
        site = find_among(top->contained.items[index], NULL, &top->contained.items[index]->body,
                          statement);
    }
    return site;
}

const TsLiveness *ts_draft_liveness(TsDraft *draft, const TsProcedure *procedure)
{
    TsLiveness *liveness = g_hash_table_lookup(draft->analyses->liveness, procedure);
    if (liveness == NULL) {
        liveness = ts_liveness_compute(draft->arena, draft->effects, draft->unit, procedure);
        g_hash_table_insert(draft->analyses->liveness, (void *)procedure, liveness);
    }
    return liveness;
}

TsNest *ts_draft_nest(TsDraft *draft, TsStatement *root)
{
    TsNest *nest = g_hash_table_lookup(draft->analyses->nests, root);
    if (nest == NULL) {
        const TsStatement *standing = root->id != 0 ? root : root->body.items[0];
        const TsProcedure *procedure = ts_draft_find(draft, standing->id).procedure;
        nest = ts_nest_analyze(
            draft->arena, draft->effects,
            ts_draft_liveness(draft, procedure != NULL ? procedure : draft->unit->procedure), root);
        g_hash_table_insert(draft->analyses->nests, root, nest);
    }
    return nest;
}

TsDependences ts_draft_dependences(TsDraft *draft, TsStatement *root)
{
    TsDependences *dependences = g_hash_table_lookup(draft->analyses->dependences, root);
    if (dependences == NULL) {
        dependences = TS_NEW(draft->arena, TsDependences);
        *dependences = ts_nest_dependences(ts_draft_nest(draft, root));
        g_hash_table_insert(draft->analyses->dependences, root, dependences);
    }
    return *dependences;
}

/* ---- From a draft to its copy ---- */

typedef struct Mover {
    TsDraft *copy;
    GHashTable *positions; /* of the original's expressions, from 1 */
    GPtrArray *copied;     /* the copy's */
} Mover;

static bool number_expression(TsExpression **place, void *positions)
{
    g_hash_table_insert(positions, *place, GUINT_TO_POINTER(g_hash_table_size(positions) + 1));
    return true;
}

static bool list_expression(TsExpression **place, void *list)
{
    g_ptr_array_add(list, *place);
    return true;
}

static bool move_symbol(TsExpression **place, void *data)
{
    const TsUnit *unit = data;
    TsExpression *expression = *place;
    if (expression->symbol != NULL) {
        expression->symbol = unit->symbols.items[expression->symbol->id];
    }
    if (expression->type.derived != NULL) {
        expression->type.derived = unit->symbols.items[expression->type.derived->id];
    }
    return true;
}

static TsExpression *move_expression(const Mover *mover, const TsExpression *expression)
{
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(mover->positions, expression));
    if (position > 0) {
        return g_ptr_array_index(mover->copied, position - 1);
    }
    TsExpression *copy = ts_expression_copy(mover->copy->arena, expression);
    ts_expression_walk(&copy, move_symbol, mover->copy->unit);
    return copy;
}

static TsValue move_value(const Mover *mover, TsValue value)
{
    if (value.sort.is_list) {
        TsValue list = ts_value_list(value.sort.kind);
        TS_FOR_EACH (item, value.items) {
            TS_PUSH(mover->copy->arena, &list.items, move_value(mover, item));
        }
        return list;
    }
    switch (value.sort.kind) {
    case TS_SORT_VARIABLE:
        return ts_value_variable(mover->copy->unit->symbols.items[value.variable->id]);
    case TS_SORT_EXPRESSION:
        return ts_value_expression(move_expression(mover, value.expression));
    case TS_SORT_STATEMENT:
        return ts_value_statement(ts_draft_find(mover->copy, value.statement->id).statement);
    default:
        return value;
    }
}

void ts_evaluation_move(TsEvaluation *evaluation, int slot_count, TsDraft *copy)
{
    const TsProcedure *original = evaluation->builder.procedure;
    TsProcedure *procedure = ts_draft_find(copy, original->body.items[0]->id).procedure;
    g_assert(procedure != NULL);
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) copied = g_ptr_array_new();
    TS_FOR_EACH (statement, original->body) {
        ts_statement_walk_all_expressions(statement, number_expression, positions);
        ts_statement_walk_all_expressions(procedure->body.items[statement_index], list_expression,
                                          copied);
    }
    g_assert(g_hash_table_size(positions) == copied->len);
    TsValue *slots = ts_arena_allocate(copy->arena, (gsize)slot_count * sizeof(TsValue));
    for (int slot = 0; slot < slot_count; slot++) {
        slots[slot] = move_value(&(Mover){copy, positions, copied}, evaluation->slots[slot]);
    }
    *evaluation = (TsEvaluation){
        copy, {copy->arena, copy->unit, procedure, evaluation->builder.origin}, .slots = slots};
}

/* The procedures and loops of an overview, each with what became of it. */
#include "compiler/live/overview.h"

#include "compiler/equations/equations.h"
#include "compiler/live/lookup.h"
#include "engines/atlas/atlas.h"
#include "engines/dependence/dependence.h"
#include "engines/results.h"
#include "ir/outline.h"

typedef struct Lister {
    TsOverview *overview;
    GHashTable *verdicts; /* these three by span: TsLoopLine, TsReportLoop and TsTimeShare */
    GHashTable *outcomes;
    GHashTable *shares;
} Lister;

static guint hash_span(gconstpointer key)
{
    const TsSpan *span = key;
    return g_direct_hash(span->anchor) + 31 * (guint)span->line + (guint)span->column;
}

static gboolean start_together(gconstpointer first, gconstpointer second)
{
    const TsSpan *left = first;
    const TsSpan *right = second;
    return left->anchor == right->anchor && left->line == right->line &&
           left->column == right->column;
}

const char *ts_loop_mark_name(TsLoopMark mark)
{
    static const char *const names[] = {
        "", "serial", "pipelined", "parallel", "divided among the ranks", "vectorized"};
    return names[mark];
}

static void print_names(const char *before, TsNames names, GString *out)
{
    TS_FOR_EACH (name, names) {
        g_string_append_printf(out, "%s`%s`", name_index == 0 ? before : ", ", name);
    }
}

static TsLoopMark mark_of(const TsLoopLine *verdict, const TsReportLoop *outcome)
{
    if (outcome != NULL && outcome->is_pipelined) {
        return TS_MARK_PIPELINED;
    }
    if (!verdict->is_parallel) {
        return TS_MARK_SERIAL;
    }
    if (outcome != NULL && g_str_equal(outcome->execution, "partitioned")) {
        return TS_MARK_DIVIDED;
    }
    return outcome != NULL && outcome->is_vectorized ? TS_MARK_VECTORIZED : TS_MARK_INDEPENDENT;
}

static const char *account_of(TsArena *arena, const TsLoopLine *verdict,
                              const TsReportLoop *outcome, bool is_innermost)
{
    g_autoptr(GString) text =
        g_string_new(verdict->is_parallel ? "Parallel: its iterations can run in any order"
                                          : "Serial: its iterations must keep their order");
    print_names(verdict->is_parallel ? ", reducing " : ", because of ",
                verdict->is_parallel ? verdict->reductions : verdict->blockers, text);
    g_string_append_c(text, '.');
    if (outcome == NULL) {
        return ts_arena_string(arena, text->str);
    }
    if (outcome->is_pipelined) {
        g_string_append(text, " The ranks run it as a pipeline.");
    } else if (g_str_equal(outcome->execution, "partitioned")) {
        g_string_append(text, verdict->is_parallel ? " It is divided among the ranks."
                                                   : " The ranks take turns.");
    } else if (verdict->is_parallel) {
        g_string_append(text, g_str_equal(outcome->execution, "local")
                                  ? " Each rank runs it for its own part."
                                  : " It is not divided among the ranks.");
    }
    if (outcome->is_vectorized) {
        g_string_append(text, " It is vectorized.");
    } else if (is_innermost) {
        g_string_append_printf(text, " No vector code is promised, as %s.", outcome->scalar_reason);
    }
    return ts_arena_string(arena, text->str);
}

static void add_landmark(const Lister *lister, TsSpan span, TsLandmark landmark)
{
    const TsTimeShare *share = g_hash_table_lookup(lister->shares, &span);
    landmark.location = ts_snapshot_locate(lister->overview->snapshot, span);
    landmark.share = share != NULL ? share->share : -1;
    if (landmark.location.file != NULL) {
        TS_PUSH(lister->overview->arena, &lister->overview->landmarks, landmark);
    }
}

/* Returns whether there was any loop. */
static bool add_loops(const Lister *lister, TsStatements statements, int depth)
{
    TsOverview *overview = lister->overview;
    bool has_loop = false;
    TS_FOR_EACH (statement, statements) {
        const TsLoopLine *verdict = g_hash_table_lookup(lister->verdicts, &statement->span);
        const TsReportLoop *outcome = g_hash_table_lookup(lister->outcomes, &statement->span);
        int position = overview->landmarks.count;
        if (verdict != NULL && verdict->statement == statement->id) {
            const char *index =
                statement->kind == TS_STATEMENT_DO && statement->target->symbol != NULL
                    ? statement->target->symbol->name
                    : "while";
            add_landmark(lister, statement->span,
                         (TsLandmark){.name = ts_arena_printf(overview->arena, "do %s", index),
                                      .depth = depth,
                                      .mark = mark_of(verdict, outcome),
                                      .is_vectorized = outcome != NULL && outcome->is_vectorized});
        }
        bool is_added = overview->landmarks.count > position;
        bool holds_loop = add_loops(lister, statement->body, depth + is_added);
        holds_loop |= add_loops(lister, statement->otherwise, depth);
        if (is_added) {
            overview->landmarks.items[position].account =
                account_of(overview->arena, verdict, outcome, !holds_loop);
        }
        has_loop |= is_added || holds_loop;
    }
    return has_loop;
}

static void add_procedure(const Lister *lister, const TsProcedure *procedure, int depth)
{
    add_landmark(lister, procedure->span,
                 (TsLandmark){.name = procedure->name != NULL ? procedure->name : procedure->key,
                              .depth = depth});
    add_loops(lister, procedure->body, depth + 1);
    TS_FOR_EACH (internal, procedure->contained) {
        add_procedure(lister, internal, depth + 1);
    }
}

static TsLoopMark mark_of_equation(const TsEquationPlan *plan)
{
    const TsKnot *knot = plan->knot;
    if (knot->is_static && plan->phase->spread >= 0) {
        return plan->phase->band > 0 ? TS_MARK_PIPELINED : TS_MARK_DIVIDED;
    }
    if (!knot->is_static && (plan->homing != TS_HOMING_WHERE_DEMANDED || plan->is_lendable)) {
        return TS_MARK_DIVIDED;
    }
    return (knot->independent | knot->stepwise | knot->wavefront) != 0 ? TS_MARK_INDEPENDENT
                                                                       : TS_MARK_SERIAL;
}

/* They stand in place of the loops that were made of them. */
static void add_equations(TsOverview *overview, const TsEquations *program)
{
    TsArena *arena = overview->arena;
    TS_FOR_EACH (equation, program->system.equations) {
        if (equation->plan != NULL && equation->dimensions != 0) {
            TsLandmark landmark = {
                .location = ts_snapshot_locate(overview->snapshot, equation->span),
                .name = ts_equation_label(arena, program, equation),
                .depth = 1,
                .mark = mark_of_equation(equation->plan),
                .account = ts_sentence(arena, ts_equation_schedule(arena, program, equation)),
                .share = -1,
            };
            TS_PUSH(arena, &overview->landmarks, landmark);
        }
    }
}

static void index_results(const Lister *lister)
{
    const TsSnapshot *snapshot = lister->overview->snapshot;
    const TsReport *report = ts_snapshot_value(snapshot, TS_FACT_REPORT, "");
    const TsAtlas *atlas = ts_snapshot_value(snapshot, TS_FACT_ATLAS, "");
    if (report == NULL || atlas == NULL || lister->overview->has_errors) {
        return;
    }
    for (int index = 0; index < report->loops.count; index++) {
        TsReportLoop *loop = &report->loops.items[index];
        g_hash_table_insert(lister->outcomes, &loop->span, loop);
    }
    for (int index = 0; index < atlas->shares.count; index++) {
        TsTimeShare *share = &atlas->shares.items[index];
        g_hash_table_insert(lister->shares, &share->span, share);
    }
}

static int compare_units(gconstpointer first, gconstpointer second, gpointer snapshot)
{
    const TsUnit *left = *(const TsUnit *const *)first;
    const TsUnit *right = *(const TsUnit *const *)second;
    return ts_snapshot_compare_locations(snapshot,
                                         ts_snapshot_locate(snapshot, left->procedure->span),
                                         ts_snapshot_locate(snapshot, right->procedure->span));
}

void ts_landmarks_list(TsOverview *overview)
{
    g_autoptr(GHashTable) verdicts = g_hash_table_new(hash_span, start_together);
    g_autoptr(GHashTable) outcomes = g_hash_table_new(hash_span, start_together);
    g_autoptr(GHashTable) shares = g_hash_table_new(hash_span, start_together);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    Lister lister = {overview, verdicts, outcomes, shares};
    index_results(&lister);
    const TsOutline *outline = ts_snapshot_value(overview->snapshot, TS_FACT_OUTLINE, "");
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = ts_snapshot_value(overview->snapshot, TS_FACT_FORM, entry->key);
        if (unit != NULL && unit->procedure != NULL) {
            g_ptr_array_add(units, (gpointer)unit);
        }
    }
    g_ptr_array_sort_with_data(units, compare_units, overview->snapshot);
    for (guint position = 0; position < units->len; position++) {
        const TsUnit *unit = units->pdata[position];
        const TsEquations *equations = ts_snapshot_equations(overview->snapshot);
        if (equations != NULL && unit->key == equations->main->key) {
            add_landmark(&lister, unit->procedure->span, (TsLandmark){.name = "equations"});
            add_equations(overview, equations);
            continue;
        }
        const TsLoopReport *loops =
            ts_snapshot_value(overview->snapshot, TS_FACT_DEPENDENCE, unit->key);
        g_hash_table_remove_all(verdicts);
        for (int index = 0; loops != NULL && index < loops->loops.count; index++) {
            TsLoopLine *line = &loops->loops.items[index];
            g_hash_table_insert(verdicts, &line->span, line);
        }
        add_procedure(&lister, unit->procedure, unit->module != NULL ? 1 : 0);
    }
}

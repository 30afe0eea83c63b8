/* The predicted time of a phase under the present choices. Its nests go to the real partitioner and
 * vectorizer, and the cost model then walks them as those would have them run. */
#include "engines/distribution/selection/selector.h"

#include "engines/distribution/selection/trial.h"
#include "ir/tree.h"

#include <string.h>

static const double unfit_seconds = 1e12;

/* ---- Trials ---- */

/* What a nest names itself. */
typedef struct Nest {
    TsSelector *selector;
    TsSymbols arrays;
    TS_LIST(TsCallee *) callees;
} Nest;

static bool note_name(TsExpression **place, void *data)
{
    Nest *nest = data;
    TsSymbol *symbol = (*place)->symbol;
    TsCallee *callee = (*place)->kind == TS_EXPRESSION_CALL
                           ? ts_cost_callee(nest->selector->walker, *place)
                           : NULL;
    TS_FOR_EACH (known, nest->callees) {
        callee = known != callee ? callee : NULL;
    }
    TS_FOR_EACH (known, nest->arrays) {
        symbol = known != symbol ? symbol : NULL;
    }
    if (callee != NULL) {
        TS_PUSH(nest->selector->arena, &nest->callees, callee);
    }
    if (symbol != NULL && symbol->rank > 0 &&
        (symbol->kind == TS_SYMBOL_VARIABLE || symbol->kind == TS_SYMBOL_COMPONENT)) {
        TS_PUSH(nest->selector->arena, &nest->arrays, symbol);
    }
    return true;
}

static const Nest *nest_of(TsSelector *selector, const TsStatement *loop)
{
    Nest *nest = g_hash_table_lookup(selector->nests, loop);
    if (nest == NULL) {
        nest = TS_NEW(selector->arena, Nest);
        nest->selector = selector;
        ts_statement_walk_all_expressions((TsStatement *)loop, note_name, nest);
        g_hash_table_insert(selector->nests, (gpointer)loop, nest);
    }
    return nest;
}

bool ts_callee_is_collective(TsSelector *selector, TsCallee *callee)
{
    TS_FOR_EACH (symbol, ts_cost_callee_mentions(selector->walker, callee)->symbols) {
        const TsCandidate *array =
            symbol->rank > 0 ? ts_candidate_of_symbol(selector, symbol) : NULL;
        if (array != NULL && array->choice != NULL) {
            return true;
        }
    }
    return false;
}

static guint spread_axes_of(const TsWalker *walker, const TsSymbol *array)
{
    const TsArrayShape *shape = ts_cost_shape((TsWalker *)walker, array);
    guint axes = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        axes |= (guint)(shape->axes[axis].spread.format != TS_FORMAT_UNDISTRIBUTED) << axis;
    }
    return axes;
}

static TsTrials *trials_of(TsSelector *selector, const TsCallee *callee)
{
    TsTrials *trials = g_hash_table_lookup(selector->trials, callee->unit);
    if (trials == NULL) {
        trials = ts_trials_new(callee->unit, callee->effects, selector->options);
        g_hash_table_insert(selector->trials, (gpointer)callee->unit, trials);
    }
    return trials;
}

static const TsTrialAnswer *try_nest(void *data, const TsStatement *loop)
{
    TsSelector *selector = data;
    TsWalker *walker = selector->walker;
    const Nest *nest = nest_of(selector, loop);
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    TsTrialQuestion question = {.procedure = walker->current->procedure, .loop = loop};
    g_string_printf(text, "%s %d", walker->current->unit->key, loop->id);
    TS_FOR_EACH (array, nest->arrays) {
        guint axes = spread_axes_of(walker, array);
        if (axes != 0) {
            TS_PUSH(scratch, &question.arrays, ((TsTriedArray){array, axes}));
            g_string_append_printf(text, " %d:%u", array->id, axes);
        }
    }
    TS_FOR_EACH (callee, nest->callees) {
        if (question.arrays.count > 0 && ts_callee_is_collective(selector, callee)) {
            TS_PUSH(scratch, &question.collective_callees, callee->procedure->key);
            g_string_append_printf(text, " %s", callee->procedure->key);
        }
    }
    TsTrialAnswer *answer = g_hash_table_lookup(selector->answers, text->str);
    if (answer == NULL) {
        answer = TS_NEW(selector->arena, TsTrialAnswer);
        *answer = (TsTrialAnswer){ts_walker_table(walker), ts_walker_table(walker),
                                  ts_walker_table(walker)};
        if (question.arrays.count > 0 && loop->id > 0) {
            ts_trials_run(trials_of(selector, walker->current), &question, answer);
        }
        g_hash_table_insert(selector->answers, ts_arena_string(selector->arena, text->str), answer);
    }
    return answer;
}

/* ---- Phases ---- */

static TsWork rehearse(TsSelector *selector, const TsPhase *phase)
{
    ts_scene_restore(&phase->scene);
    TS_FOR_EACH (kept, phase->scene.variables) {
        if (kept.variable->has_shape) {
            ts_shape_lay_out(selector, &kept.variable->shape);
        }
    }
    return ts_scene_rehearse(selector->walker, &phase->scene);
}

/* A scene is of one run, and the others may have other sizes. */
void ts_pricing_start(TsSelector *selector)
{
    selector->director =
        (TsDirector){selector, ts_candidates_place, ts_candidates_accept, .try_nest = NULL};
    TS_FOR_EACH (phase, selector->phases) {
        double sequential = rehearse(selector, phase).sequential;
        bool is_measured = !phase->is_heading && sequential > 0 && phase->walked_runs > 0;
        phase->scale = is_measured ? phase->walked.sequential / phase->walked_runs / sequential : 1;
        phase->sequential_seconds = phase->runs * phase->scale * sequential;
    }
    selector->director.try_nest = try_nest;
    TS_FOR_EACH (array, selector->candidates) {
        selector->known_bytes +=
            array->is_guessed ? 0 : ts_candidate_bytes_per_rank(selector, array);
    }
}

TsWork ts_phase_price_afresh(TsSelector *selector, TsPhase *phase)
{
    TsWork work = {0};
    if (!ts_job_is_cancelled(selector->job)) {
        ts_work_add(&work, phase->runs * phase->scale, rehearse(selector, phase));
    }
    return work;
}

static TsWork remembered_price(TsSelector *selector, TsPhase *phase)
{
    TS_FOR_EACH (price, phase->prices) {
        int same = 0;
        while (same < phase->arrays.count &&
               price.choices[same] == phase->arrays.items[same]->choice) {
            same++;
        }
        if (same == phase->arrays.count) {
            return price.work;
        }
    }
    TsPrice price = {(const TsOption **)ts_arena_allocate(
                         selector->arena, (gsize)phase->arrays.count * sizeof(TsOption *)),
                     ts_phase_price_afresh(selector, phase)};
    TS_FOR_EACH (array, phase->arrays) {
        price.choices[array_index] = array->choice;
    }
    TS_PUSH(selector->arena, &phase->prices, price);
    return price.work;
}

TsWork ts_phase_price(TsSelector *selector, TsPhase *phase)
{
    TsWork work = {0};
    if (!selector->is_sampled || selector->is_decided) {
        work = remembered_price(selector, phase);
    } else if (phase->weight > 0) {
        ts_work_add(&work, phase->weight, remembered_price(selector, phase));
    }
    work.seconds += ts_pins_penalty(selector, phase);
    return work;
}

/* ---- Arrays and groups ---- */

double ts_candidate_price(const TsSelector *selector, const TsCandidate *array)
{
    if (array->phases.count == 0) {
        return 0;
    }
    return TS_FIRST_TOUCH_PASSES * ts_candidate_bytes_per_rank(selector, array) /
           selector->walker->machine->node_memory_bandwidth;
}

double ts_candidate_sequential_price(const TsSelector *selector, const TsCandidate *array)
{
    double bytes = array->phases.count > 0 ? ts_candidate_bytes(array) : 0;
    return TS_FIRST_TOUCH_PASSES * bytes / selector->walker->machine->memory_bandwidth;
}

double ts_memory_penalty(const TsSelector *selector)
{
    double share = selector->known_bytes / selector->walker->machine->node_memory_bytes;
    return share > 1 ? unfit_seconds * share : 0;
}

static double price_of_phases(TsSelector *selector, TsPhases phases)
{
    double seconds = 0;
    TS_FOR_EACH (phase, phases) {
        seconds += ts_phase_price(selector, phase).seconds;
    }
    return seconds;
}

double ts_group_price(TsSelector *selector, const TsGroup *group)
{
    double seconds = price_of_phases(selector, group->phases) + ts_memory_penalty(selector);
    TS_FOR_EACH (array, group->members) {
        seconds += ts_candidate_price(selector, array);
    }
    return seconds;
}

double ts_array_price(TsSelector *selector, const TsCandidate *array)
{
    return price_of_phases(selector, array->phases) + ts_candidate_price(selector, array) +
           ts_memory_penalty(selector);
}

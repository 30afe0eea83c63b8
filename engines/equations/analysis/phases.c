/* The static components as phases: which share their outer loop, what the ranks divide, and how
 * much of each equation is kept. */
#include "engines/equations/analysis/analysis.h"

enum {
    MOST_HISTORY = 64,
    MOST_BAND = 128,
    BAND_UNIT = 8, /* so that unrolling leaves no remainder */
    LEAST_SPREAD_EXTENT = 8,
    LATENCIES_WORTH_DIVIDING = 20,
    VALUE_BYTES = 8,
};

static const double band_values = 1 << 21;
static const double most_table_values = 1 << 22; /* a larger table shares loops with its readers */
static const double most_offered_values = 1 << 24;
static const double most_replicated_values = 1 << 27; /* they lie in static storage */

static TsPhaseOfLoops *new_phase(TsGraphAnalysis *analysis)
{
    TsPhaseOfLoops *phase = TS_NEW(analysis->arena, TsPhaseOfLoops);
    phase->spread = -1;
    TS_PUSH(analysis->arena, &analysis->program->phases, phase);
    return phase;
}

static void set_order(TsPhaseOfLoops *phase, TsOrder *order)
{
    phase->order = order;
    phase->equations = order->equations;
    TS_FOR_EACH (equation, phase->equations) {
        equation->plan->phase = phase;
    }
}

/* How many steps back the demand reaches, or -1 if that is not one small number. */
static int steps_back(const TsGraphAnalysis *analysis, const TsDemand *demand, const TsOrder *loop)
{
    TsInterval distance = ts_demand_distance(analysis, demand, loop->dimension);
    if (ts_interval_is_empty(distance)) {
        return 0;
    }
    bool is_near = distance.low == distance.high && distance.low >= -MOST_HISTORY &&
                   distance.low <= MOST_HISTORY;
    return is_near ? (int)distance.low * loop->direction : -1;
}

/* ---- Sharing the outer loop, so that values are used before they are forgotten ---- */

static bool may_call_unsafely(TsEquationList equations)
{
    const TsTerm *body = equations.items[0]->body;
    return body->kind == TS_TERM_GRANULE && !body->granule->is_total;
}

static bool join(TsGraphAnalysis *analysis, TsPhaseOfLoops *phase, const TsKnot *knot)
{
    if (phase->order == NULL || may_call_unsafely(phase->equations) ||
        may_call_unsafely(knot->equations)) {
        return false;
    }
    TsDemands between = {0};
    TsEquationList both = {0};
    TS_FOR_EACH (equation, phase->equations) {
        TS_PUSH(analysis->scratch, &both, equation);
    }
    TS_FOR_EACH (equation, knot->equations) {
        TS_PUSH(analysis->scratch, &both, equation);
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (demand->to->plan->phase != phase) {
                continue;
            }
            if (ts_equation_rank(demand->to) < ts_equation_rank(equation) &&
                ts_equation_volume(demand->to) < most_table_values) {
                return false;
            }
            TS_PUSH(analysis->scratch, &between, demand);
        }
    }
    TsOrder *order = between.count > 0 ? ts_order_find(analysis, both) : NULL;
    if (order == NULL || !ts_order_carries(order) ||
        (ts_order_carries(phase->order) && phase->order->dimension != order->dimension)) {
        return false;
    }
    TS_FOR_EACH (demand, between) {
        if (steps_back(analysis, demand, order) < 0) {
            return false;
        }
    }
    set_order(phase, order);
    return true;
}

static bool is_read_by_loops(const TsEquation *equation)
{
    TS_FOR_EACH (demand, equation->plan->users) {
        if (demand->from->plan->knot->is_static && !equation->plan->region.is_empty) {
            return true;
        }
    }
    return false;
}

static void group(TsGraphAnalysis *analysis)
{
    TsEquations *program = analysis->program;
    program->phases.count = 0;
    TS_FOR_EACH (node, program->nodes) {
        node->plan->phase = NULL;
    }
    TS_FOR_EACH (knot, program->knots) {
        int count = program->phases.count;
        if (knot->is_static &&
            (count == 0 || !join(analysis, program->phases.items[count - 1], knot))) {
            set_order(new_phase(analysis), knot->order);
        }
        TS_FOR_EACH (equation, knot->equations) {
            if (!knot->is_static && is_read_by_loops(equation)) {
                equation->plan->phase = new_phase(analysis);
                equation->plan->phase->filled = equation;
            }
        }
    }
}

/* ---- Dividing ---- */

static double work_of(const TsOrder *order)
{
    double work = order->equation != NULL ? order->equation->body->cost + 1 : 0;
    TS_FOR_EACH (inner, order->body) {
        work += work_of(inner);
    }
    return order->equation != NULL
               ? work
               : work * ts_interval_size(ts_equations_range(order->equations, order->dimension));
}

static bool is_parallel_along(const TsOrder *order, int dimension)
{
    if (order->equation == NULL && order->dimension == dimension) {
        return order->is_parallel;
    }
    bool is_parallel = true;
    TS_FOR_EACH (inner, order->body) {
        is_parallel = is_parallel && is_parallel_along(inner, dimension);
    }
    return is_parallel;
}

static const TsOrder *heaviest_part(const TsOrder *order)
{
    const TsOrder *heaviest = NULL;
    TS_FOR_EACH (inner, order->body) {
        heaviest = heaviest == NULL || work_of(inner) > work_of(heaviest) ? inner : heaviest;
    }
    return heaviest;
}

static bool is_worth_dividing(const TsGraphAnalysis *analysis, const TsOrder *loop, double work)
{
    const TsMachine *machine = &analysis->options->machine;
    double extent = ts_interval_size(ts_equations_range(loop->equations, loop->dimension));
    if (analysis->options->automatic == TS_AUTOMATIC_ALWAYS) {
        return extent > 1;
    }
    return extent >= LEAST_SPREAD_EXTENT && analysis->options->automatic != TS_AUTOMATIC_NEVER &&
           work * machine->operation_seconds > LATENCIES_WORTH_DIVIDING * machine->latency;
}

static bool is_uniform(const TsPhaseOfLoops *phase)
{
    TS_FOR_EACH (equation, phase->equations) {
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (demand->to->plan->phase == phase &&
                (demand->shift != TS_SHIFT_CONSTANT ||
                 demand->to->dimensions != equation->dimensions)) {
                return false;
            }
        }
    }
    return true;
}

static void choose_pipeline(const TsGraphAnalysis *analysis, TsPhaseOfLoops *phase)
{
    const TsOrder *outer = phase->order;
    const TsOrder *inner = heaviest_part(outer);
    if (!ts_order_carries(outer) || inner == NULL || inner->equation != NULL ||
        !is_uniform(phase)) {
        return;
    }
    bool is_two_deep = ts_order_only_child(outer) != NULL && outer->is_permutable;
    if (!is_two_deep && (ts_order_only_child(inner) == NULL || !inner->is_permutable)) {
        return;
    }
    double steps = ts_interval_size(ts_equations_range(phase->equations, outer->dimension));
    double plane = ts_equation_volume(inner->equations.items[0]) / steps;
    double band = MAX(MIN(MIN(band_values / plane, steps / 4), MOST_BAND), 2);
    if (is_worth_dividing(analysis, inner, work_of(inner) * (is_two_deep ? band : 1) / 8)) {
        phase->spread = inner->dimension;
        phase->band = (gint64)band - (band > BAND_UNIT ? (gint64)band % BAND_UNIT : 0);
    }
}

/* Each rank computes a cheap one whole, which is little beside the loops that read it. */
static bool is_table(const TsPhaseOfLoops *phase)
{
    const TsEquation *equation = phase->equations.items[0];
    bool is_small = phase->equations.count == 1 && equation->body->demand_count == 0 &&
                    ts_equation_volume(equation) < most_table_values;
    TS_FOR_EACH (demand, equation->plan->users) {
        is_small = is_small && ts_equation_rank(demand->from) > ts_equation_rank(equation);
    }
    return is_small;
}

static void choose_spread(const TsGraphAnalysis *analysis, TsPhaseOfLoops *phase)
{
    if (is_table(phase) && analysis->options->automatic != TS_AUTOMATIC_ALWAYS) {
        return;
    }
    for (const TsOrder *loop = phase->order; loop != NULL && loop->equation == NULL;
         loop = heaviest_part(loop)) {
        if (is_parallel_along(phase->order, loop->dimension) &&
            is_worth_dividing(analysis, loop, work_of(loop))) {
            phase->spread = loop->dimension;
            return;
        }
    }
    choose_pipeline(analysis, phase);
}

/* ---- Keeping ---- */

static int history_of(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    const TsPhaseOfLoops *phase = equation->plan->phase;
    if (!ts_order_carries(phase->order)) {
        return -1;
    }
    int history = 0;
    TS_FOR_EACH (demand, equation->plan->users) {
        int steps =
            demand->from->plan->phase == phase ? steps_back(analysis, demand, phase->order) : 0;
        if (steps < 0) {
            return -1;
        }
        history = MAX(history, steps);
    }
    double extent = ts_interval_size(ts_equation_range(equation, phase->order->dimension));
    return extent > history + 1 && (phase->band == 0 || history <= phase->band) ? history : -1;
}

static bool is_spread(const TsEquation *equation)
{
    const TsPhaseOfLoops *phase = equation->plan->phase;
    return phase != NULL && phase->spread >= 0 &&
           (equation->dimensions & TS_DIMENSION(phase->spread)) != 0;
}

static void find_readers(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    TsEquationPlan *plan = equation->plan;
    int rank = ts_equation_rank(equation);
    TsInterval *box = ts_arena_allocate(analysis->arena, (gsize)rank * sizeof *box + 1);
    for (int axis = 0; axis < rank; axis++) {
        box[axis] = TS_NO_INTEGERS;
    }
    plan->is_offered = plan->knot->is_static && equation == analysis->program->system.result;
    plan->is_copy_spread = is_spread(equation);
    bool is_read = plan->is_offered;
    TS_FOR_EACH (demand, plan->users) {
        const TsEquationPlan *user = demand->from->plan;
        if (user->phase == plan->phase || (!user->knot->is_static && !plan->knot->is_static)) {
            continue;
        }
        is_read = true;
        ts_box_extend(box, rank, ts_contexts_demanded(analysis, demand));
        plan->is_offered = plan->is_offered || !user->knot->is_static;
        plan->is_copy_spread =
            plan->is_copy_spread && user->knot->is_static && is_spread(demand->from);
    }
    plan->wanted = is_read && ts_box_volume(box, rank) > 0 ? box : NULL;
    plan->is_offered = plan->is_offered && plan->wanted != NULL;
    plan->is_copied = plan->wanted != NULL && plan->knot->is_static &&
                      (plan->history >= 0 || (rank > 0 && plan->is_offered) ||
                       plan->is_copy_spread != is_spread(equation));
}

typedef struct Memory {
    double replicated;
    double spread;
} Memory;

static bool fits(const TsGraphAnalysis *analysis, const TsEquation *equation, Memory *memory)
{
    const TsEquationPlan *plan = equation->plan;
    double own = plan->knot->is_static ? ts_equation_volume(equation) : 0;
    if (plan->history >= 0) {
        own *= (double)(plan->history + MAX(plan->phase->band, 1)) /
               ts_interval_size(ts_equation_range(equation, plan->phase->order->dimension));
    }
    double copy = plan->wanted != NULL && (plan->is_copied || !plan->knot->is_static)
                      ? ts_box_volume(plan->wanted, ts_equation_rank(equation))
                      : 0;
    *(is_spread(equation) ? &memory->spread : &memory->replicated) += own;
    *(plan->is_copy_spread ? &memory->spread : &memory->replicated) += copy;
    const TsMachine *machine = &analysis->options->machine;
    double nodes = MAX(analysis->options->rank_count / machine->node_ranks, 1);
    return memory->replicated <= most_replicated_values &&
           (!plan->is_offered || copy <= most_offered_values) &&
           memory->spread * VALUE_BYTES <= nodes * machine->node_memory_bytes / 2;
}

static TsKnot *static_user_of(const TsEquation *equation)
{
    TsKnot *knot = equation->plan->knot;
    TS_FOR_EACH (demand, equation->plan->users) {
        knot = knot->is_static ? knot : demand->from->plan->knot;
    }
    return knot;
}

TsKnot *ts_phases_plan(TsGraphAnalysis *analysis)
{
    TsEquations *program = analysis->program;
    group(analysis);
    TS_FOR_EACH (phase, program->phases) {
        if (phase->order != NULL) {
            choose_spread(analysis, phase);
        }
    }
    Memory memory = {0};
    TS_FOR_EACH (node, program->nodes) {
        TsEquationPlan *plan = node->plan;
        plan->history =
            plan->phase != NULL && plan->knot->is_static ? history_of(analysis, node) : -1;
        plan->wanted = NULL;
        plan->is_copied = plan->is_copy_spread = plan->is_offered = false;
        if (plan->phase == NULL) {
            continue;
        }
        find_readers(analysis, node);
        if (!fits(analysis, node, &memory)) {
            return static_user_of(node);
        }
    }
    return NULL;
}

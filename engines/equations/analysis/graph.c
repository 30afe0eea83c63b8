/* The dependence graph: the stored equations, their demands, and its components. */
#include "engines/equations/analysis/analysis.h"

#include "ir/cycles.h"

static void add_node(TsGraphAnalysis *analysis, TsEquation *equation)
{
    if (equation->plan == NULL) {
        equation->plan = TS_NEW(analysis->arena, TsEquationPlan);
        equation->plan->number = analysis->program->nodes.count;
        TS_PUSH(analysis->arena, &analysis->program->nodes, equation);
    }
}

static TsShift shift_of(const TsTerm *reference)
{
    TsShift shift = TS_SHIFT_CONSTANT;
    TS_FOR_EACH (index, reference->operands) {
        gint64 offset = 0;
        int dimension = ts_dimension_of_axis(reference->equation->dimensions, index_index);
        if (!ts_term_offset(index, dimension, &offset)) {
            shift = MAX(shift, ts_term_is_affine(index) ? TS_SHIFT_AFFINE : TS_SHIFT_RUN_TIME);
        }
    }
    return shift;
}

static void add_demands(TsGraphAnalysis *analysis, TsEquation *equation)
{
    TsTerms references = {0};
    ts_term_collect(analysis->scratch, equation->body, TS_TERM_REFERENCE, &references);
    TS_FOR_EACH (reference, references) {
        add_node(analysis, reference->equation);
        TsDemand *demand = TS_NEW(analysis->arena, TsDemand);
        *demand = (TsDemand){analysis->program->demands.count, equation, reference->equation,
                             reference, shift_of(reference)};
        TS_PUSH(analysis->arena, &analysis->program->demands, demand);
        TS_PUSH(analysis->arena, &equation->plan->demands, demand);
        TS_PUSH(analysis->arena, &reference->equation->plan->users, demand);
    }
    equation->plan->is_costly =
        equation->body->kind == TS_TERM_GRANULE && equation->body->granule->is_costly;
}

static bool uses_places(const TsEquationSystem *system, const TsEquation *equation)
{
    bool uses = false;
    TS_FOR_EACH (dimension, system->dimensions) {
        uses = uses ||
               (dimension.is_place && (equation->dimensions & TS_DIMENSION(dimension_index)) != 0);
    }
    return uses;
}

static void add_knot(TsGraphAnalysis *analysis, TsVertices members)
{
    TsEquations *program = analysis->program;
    TsKnot *knot = TS_NEW(analysis->arena, TsKnot);
    knot->number = program->knots.count;
    TS_FOR_EACH (number, members) {
        TsEquation *equation = program->nodes.items[number];
        equation->plan->knot = knot;
        knot->is_costly = knot->is_costly || equation->plan->is_costly;
        knot->uses_places = knot->uses_places || uses_places(&program->system, equation);
        TS_PUSH(analysis->arena, &knot->equations, equation);
    }
    TS_FOR_EACH (equation, knot->equations) {
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (demand->to->plan->knot == knot) {
                TS_PUSH(analysis->arena, &knot->inner, demand);
            }
        }
    }
    TS_PUSH(analysis->arena, &program->knots, knot);
}

void ts_graph_build(TsGraphAnalysis *analysis)
{
    TsEquations *program = analysis->program;
    add_node(analysis, program->system.result);
    TS_FOR_EACH (node, program->nodes) {
        add_demands(analysis, node);
    }
    /* Tables of fewer dimensions come first, so that equations which could share loops meet. */
    TsVertices *successors =
        ts_arena_allocate(analysis->scratch, (gsize)program->nodes.count * sizeof(TsVertices));
    for (int rank = 0; rank <= TS_MOST_AXES; rank++) {
        TS_FOR_EACH (demand, program->demands) {
            if (ts_equation_rank(demand->to) == rank) {
                TS_PUSH(analysis->scratch, &successors[demand->from->plan->number],
                        demand->to->plan->number);
            }
        }
    }
    TsVertexGroups components =
        ts_strong_components(analysis->scratch, successors, program->nodes.count);
    TS_FOR_EACH (members, components) {
        add_knot(analysis, members);
    }
}

bool ts_equations_have_tasks(const TsEquations *program)
{
    TS_FOR_EACH (knot, program->knots) {
        if (!knot->is_static && !knot->equations.items[0]->plan->region.is_empty) {
            return true;
        }
    }
    return false;
}

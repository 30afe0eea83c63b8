/* Which equations are stored, and which are computed where they are used.
 *
 * Each cycle keeps a stored equation, so inlining changes the work by a bounded factor. */
#include "engines/equations/terms.h"

enum {
    CHEAPER_THAN_ASKING = 20, /* in operations */
    LARGEST_INLINED = 400,    /* in nodes */
};

typedef struct Usage {
    int count;
    int user_rank;
    bool is_open; /* the walk is within it */
    bool is_done;
    bool heads_cycle;
} Usage;

typedef struct Inliner {
    TsArena *scratch;
    Usage *usages;        /* by serial */
    TsEquationList order; /* users come last, but for cycles */
} Inliner;

static void visit(Inliner *inliner, TsEquation *equation)
{
    Usage *usage = &inliner->usages[equation->serial];
    usage->heads_cycle = usage->heads_cycle || usage->is_open;
    if (usage->is_open || usage->is_done) {
        return;
    }
    usage->is_open = true;
    TsTerms uses = {0};
    ts_term_collect(inliner->scratch, equation->definition, TS_TERM_VARIABLE, &uses);
    TS_FOR_EACH (use, uses) {
        inliner->usages[use->equation->serial].count++;
        inliner->usages[use->equation->serial].user_rank = ts_equation_rank(equation);
        visit(inliner, use->equation);
    }
    usage->is_open = false;
    usage->is_done = true;
    TS_PUSH(inliner->scratch, &inliner->order, equation);
}

static bool divides(const TsTerm *term)
{
    bool does = ts_term_is(term, TS_PRIMITIVE_DIVIDE) || ts_term_is(term, TS_PRIMITIVE_REMAINDER) ||
                ts_term_is(term, TS_PRIMITIVE_MODULO);
    TS_FOR_EACH (operand, term->operands) {
        does = does || divides(operand);
    }
    return does;
}

/* Loops read it from a table faster than they divide. An affine one is worth more to the analysis.
 */
static bool is_table(const TsEquation *equation, const Usage *usage)
{
    int rank = ts_equation_rank(equation);
    return rank > 0 && rank < usage->user_rank && equation->body->demand_count == 0 &&
           divides(equation->body) && !ts_term_is_affine(equation->body);
}

static bool should_inline(const TsEquation *equation, const Usage *usage)
{
    const TsTerm *body = equation->body;
    if (usage->count == 0 || usage->heads_cycle || body->size > LARGEST_INLINED ||
        is_table(equation, usage) || (body->kind == TS_TERM_GRANULE && !body->granule->is_total)) {
        return false;
    }
    if (body->cost < CHEAPER_THAN_ASKING && body->demand_count <= 1) {
        return true;
    }
    return usage->count == 1 && ts_equation_rank(equation) >= usage->user_rank;
}

void ts_system_normalize(TsEquationSystem *system)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    Inliner inliner = {
        .scratch = scratch,
        .usages = ts_arena_allocate(scratch, (gsize)system->equations.count * sizeof(Usage)),
    };
    visit(&inliner, system->result);
    TS_FOR_EACH (equation, inliner.order) {
        equation->body = ts_term_normalize(system->arena, equation);
        equation->is_inlined = should_inline(equation, &inliner.usages[equation->serial]);
    }
}

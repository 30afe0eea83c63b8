/* Making bodies: substituting indices, inlining, and folding what is known.
 *
 * Nothing that could fail or that demands a value is dropped, or moved out of its branch. */
#include "engines/equations/terms.h"

enum {
    LARGEST_COPIED_INDEX = 24, /* in nodes */
    FUNCTION_COST = 20,
    LOOP_COST = 10000,
};

/* What a dimension's index, or else a LET's value, is replaced by. */
typedef struct Substitution {
    const struct Substitution *outer;
    int dimension;
    const TsTerm *binding;
    TsTerm *term;
} Substitution;

typedef struct Rewriter {
    TsArena *arena;
    const TsInterval *ranges; /* or NULL */
    TsTerm *origin;           /* for the primitives of a definition; or NULL */
    bool drops_origins;
} Rewriter;

static TsTerm *rewrite(const Rewriter *rewriter, const TsTerm *term, const Substitution *scope);

static bool is_constant(const TsTerm *term)
{
    return term->kind == TS_TERM_CONSTANT;
}

static bool can_be_dropped(const TsTerm *term)
{
    return term->demand_count == 0 && !term->may_fail;
}

static bool has_affine_operation(const TsTerm *term)
{
    TsTerm *const *operands = term->operands.items;
    g_assert(term->primitive != NULL);
    switch (term->primitive->code) {
    case TS_PRIMITIVE_ADD:
    case TS_PRIMITIVE_SUBTRACT:
    case TS_PRIMITIVE_NEGATE:
    case TS_PRIMITIVE_ABSOLUTE:
    case TS_PRIMITIVE_LEAST:
    case TS_PRIMITIVE_GREATEST:
    case TS_PRIMITIVE_COMPARE:
    case TS_PRIMITIVE_NOT:
        return term->operands.items[0]->type != TS_VALUE_LOGICAL ||
               term->primitive->code == TS_PRIMITIVE_NOT;
    case TS_PRIMITIVE_MULTIPLY:
        return is_constant(operands[0]) || is_constant(operands[1]);
    case TS_PRIMITIVE_DIVIDE:
    case TS_PRIMITIVE_REMAINDER:
    case TS_PRIMITIVE_MODULO:
        return is_constant(operands[1]) && operands[1]->datum.integer > 0;
    default:
        return false;
    }
}

bool ts_term_is_affine(const TsTerm *term)
{
    bool is_affine = term->kind == TS_TERM_CONSTANT || term->kind == TS_TERM_INDEX ||
                     term->kind == TS_TERM_IF ||
                     (term->kind == TS_TERM_PRIMITIVE && has_affine_operation(term));
    is_affine = is_affine && term->type != TS_VALUE_REAL && term->demand_count == 0;
    TS_FOR_EACH (operand, term->operands) {
        is_affine = is_affine && ts_term_is_affine(operand);
    }
    return is_affine;
}

/* A copy of the node with other operands, and with what those add up to. */
static TsTerm *rebuilt(const Rewriter *rewriter, const TsTerm *term, TsTerms operands)
{
    TsTerm *copy = ts_term_new(rewriter->arena, term->kind, term->type, term->span);
    copy->primitive = term->primitive;
    copy->granule = term->granule;
    copy->equation = term->equation;
    copy->operands = operands;
    copy->cost = 1;
    TS_FOR_EACH (operand, operands) {
        copy->size = MIN(copy->size + operand->size, G_MAXINT / 4);
        copy->cost = MIN(copy->cost + operand->cost, G_MAXINT / 4);
        copy->demand_count += operand->demand_count;
        copy->may_fail = copy->may_fail || operand->may_fail;
    }
    return copy;
}

static TsTerms pair(const Rewriter *rewriter, TsTerm *first, TsTerm *second)
{
    TsTerms terms = {0};
    TS_PUSH(rewriter->arena, &terms, first);
    TS_PUSH(rewriter->arena, &terms, second);
    return terms;
}

/* ---- Primitives ---- */

static void assess(TsTerm *term)
{
    const TsTerm *left = term->operands.items[0];
    const TsTerm *right = term->operands.items[MIN(1, term->operands.count - 1)];
    TsPrimitiveCode code = term->primitive->code;
    if (left->type == TS_VALUE_REAL) {
        term->risks.zero_divisor = code >= TS_PRIMITIVE_DIVIDE && code <= TS_PRIMITIVE_MODULO &&
                                   (!is_constant(right) || right->datum.real == 0);
        term->risks.too_high = code == TS_PRIMITIVE_ROUND;
    } else if (term->type != TS_VALUE_REAL && code != TS_PRIMITIVE_RECAST) {
        term->values =
            ts_interval_apply(term->primitive, left->values, right->values, &term->risks);
    }
    term->may_fail =
        term->may_fail || term->risks.too_high || term->risks.too_low || term->risks.zero_divisor;
    term->cost += code == TS_PRIMITIVE_MATHEMATICAL ? FUNCTION_COST : 0;
}

static TsTerm *folded(const Rewriter *rewriter, const TsTerm *term)
{
    TsDatum operands[3] = {0};
    TsDatum result = {.integer = term->values.low};
    if (ts_term_is(term, TS_PRIMITIVE_PACK) || ts_term_is(term, TS_PRIMITIVE_UNPACK)) {
        return NULL;
    }
    bool is_known = true;
    TS_FOR_EACH (operand, term->operands) {
        is_known = is_known && (is_constant(operand) || (ts_term_is(term, TS_PRIMITIVE_INQUIRY) &&
                                                         can_be_dropped(operand)));
        operands[operand_index] = operand->datum;
    }
    if (is_known) {
        is_known = ts_primitive_apply(term->primitive, term->operands.items[0]->type, operands,
                                      &result) == TS_FAULT_NONE;
    } else {
        is_known = term->type == TS_VALUE_LOGICAL && term->values.low == term->values.high &&
                   can_be_dropped(term);
    }
    return is_known ? ts_term_constant(rewriter->arena, term->type, result, term->span) : NULL;
}

/* `base` + `offset`, in place of `term`. An index has all its constants in one. */
static TsTerm *shifted(const Rewriter *rewriter, const TsTerm *term, TsTerm *base, gint64 offset)
{
    gint64 sum = 0;
    if (ts_term_is(base, TS_PRIMITIVE_ADD) && is_constant(base->operands.items[1]) &&
        base->operands.items[0]->kind == TS_TERM_INDEX &&
        !__builtin_add_overflow(base->operands.items[1]->datum.integer, offset, &sum) &&
        ABS(offset) <= G_MAXINT32 && sum >= G_MININT32 && sum <= G_MAXINT32) {
        base = base->operands.items[0];
        offset = sum;
    }
    if (offset == 0) {
        return base;
    }
    TsTerm *constant = ts_term_integer(rewriter->arena, offset, term->span);
    TsTerm *result = rebuilt(rewriter, term, pair(rewriter, base, constant));
    result->primitive = ts_primitive_find("+");
    result->origin = term->origin;
    assess(result);
    return result;
}

/* Where the quotient is the same for all values, a remainder is a shift. */
static TsTerm *simplified_remainder(const Rewriter *rewriter, TsTerm *term)
{
    TsTerm *left = term->operands.items[0];
    gint64 divisor = term->operands.items[1]->datum.integer;
    if (left->values.low >= 0 && left->values.low / divisor == left->values.high / divisor) {
        return shifted(rewriter, term, left, -(left->values.low / divisor) * divisor);
    }
    if (ts_term_is(term, TS_PRIMITIVE_MODULO) && left->values.low >= -divisor &&
        left->values.high < 0) {
        return shifted(rewriter, term, left, divisor);
    }
    return term;
}

static TsTerm *simplified(const Rewriter *rewriter, TsTerm *term)
{
    if (term->type != TS_VALUE_INTEGER || term->operands.count != 2) {
        return term;
    }
    TsTerm *left = term->operands.items[0];
    TsTerm *right = term->operands.items[1];
    TsPrimitiveCode code = term->primitive->code;
    if (code == TS_PRIMITIVE_ADD && is_constant(left) && !is_constant(right)) {
        return left->datum.integer != G_MININT64
                   ? shifted(rewriter, term, right, left->datum.integer)
                   : term;
    }
    if ((code == TS_PRIMITIVE_ADD || code == TS_PRIMITIVE_SUBTRACT) && is_constant(right) &&
        right->datum.integer != G_MININT64) {
        gint64 offset = right->datum.integer;
        return shifted(rewriter, term, left, code == TS_PRIMITIVE_ADD ? offset : -offset);
    }
    if (!can_be_dropped(term)) {
        return term;
    }
    if ((code == TS_PRIMITIVE_REMAINDER || code == TS_PRIMITIVE_MODULO) && is_constant(right) &&
        right->datum.integer > 0) {
        return simplified_remainder(rewriter, term);
    }
    bool is_extreme = code == TS_PRIMITIVE_LEAST || code == TS_PRIMITIVE_GREATEST;
    if (is_extreme && left->values.high <= right->values.low) {
        return code == TS_PRIMITIVE_LEAST ? left : right;
    }
    if (is_extreme && right->values.high <= left->values.low) {
        return code == TS_PRIMITIVE_LEAST ? right : left;
    }
    return term;
}

static TsTerms rewrite_operands(const Rewriter *rewriter, const TsTerm *term,
                                const Substitution *scope)
{
    TsTerms operands = {0};
    TS_FOR_EACH (operand, term->operands) {
        TS_PUSH(rewriter->arena, &operands, rewrite(rewriter, operand, scope));
    }
    return operands;
}

static TsTerm *rewrite_primitive(const Rewriter *rewriter, const TsTerm *term,
                                 const Substitution *scope)
{
    TsTerm *result = rebuilt(rewriter, term, rewrite_operands(rewriter, term, scope));
    g_assert(result->operands.items != NULL);
    const TsTerm *first = result->operands.items[0];
    if (ts_term_is(term, TS_PRIMITIVE_RECAST) && ts_term_is(first, TS_PRIMITIVE_RECAST) &&
        first->operands.items[0]->type == term->type) {
        return first->operands.items[0];
    }
    assess(result);
    TsTerm *constant = folded(rewriter, result);
    if (constant != NULL) {
        return constant;
    }
    result->origin = rewriter->origin;
    if (term->origin != NULL && !rewriter->drops_origins) {
        /* The origins within an origin are of no use, and would multiply. */
        Rewriter plain = {rewriter->arena, rewriter->ranges, NULL, true};
        result->origin =
            rebuilt(rewriter, term->origin, rewrite_operands(&plain, term->origin, scope));
    }
    return simplified(rewriter, result);
}

/* ---- Contexts ---- */

static TsTerm *index_of(const Rewriter *rewriter, int dimension, const Substitution *scope,
                        TsSpan span)
{
    for (; scope != NULL; scope = scope->outer) {
        if (scope->binding == NULL && scope->dimension == dimension) {
            return scope->term;
        }
    }
    TsTerm *index = ts_term_index(rewriter->arena, dimension, span);
    if (rewriter->ranges != NULL) {
        index->values = rewriter->ranges[dimension];
    }
    return index;
}

static TsTerms indices_of(const Rewriter *rewriter, const TsEquation *equation,
                          const Substitution *scope, TsSpan span)
{
    TsTerms indices = {0};
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        int dimension = ts_dimension_of_axis(equation->dimensions, axis);
        TS_PUSH(rewriter->arena, &indices, index_of(rewriter, dimension, scope, span));
    }
    return indices;
}

static TsTerm *refer(const Rewriter *rewriter, const TsTerm *term, TsTerms indices)
{
    const TsEquation *equation = term->equation;
    if (equation->is_inlined) {
        Substitution substitutions[TS_MOST_AXES];
        const Substitution *scope = NULL;
        TS_FOR_EACH (index, indices) {
            substitutions[index_index] = (Substitution){
                scope, ts_dimension_of_axis(equation->dimensions, index_index), NULL, index};
            scope = &substitutions[index_index];
        }
        return rewrite(rewriter, equation->body, scope);
    }
    TsTerm *reference = rebuilt(rewriter, term, indices);
    reference->kind = TS_TERM_REFERENCE;
    reference->demand_count++;
    reference->values = ts_interval_meet(reference->values, equation->values);
    return reference;
}

/* Whether each use may compute it anew. An overflow in such an index fails only where it is used.
 */
static bool can_be_copied(const TsTerm *index)
{
    return index->kind == TS_TERM_LOCAL || is_constant(index) ||
           (index->size <= LARGEST_COPIED_INDEX && ts_term_is_affine(index));
}

static TsTerm *stand_in_for(const Rewriter *rewriter, TsTerm *value)
{
    if (can_be_copied(value)) {
        return value;
    }
    TsTerm *local = ts_term_new(rewriter->arena, TS_TERM_LOCAL, value->type, value->span);
    local->binding = value;
    local->values = value->values;
    return local;
}

static TsTerm *bound(const Rewriter *rewriter, TsTerm *value, TsTerm *body)
{
    if (can_be_copied(value)) {
        return body;
    }
    TsTerm let = {.kind = TS_TERM_LET, .type = body->type, .span = body->span};
    TsTerm *result = rebuilt(rewriter, &let, pair(rewriter, value, body));
    result->values = body->values;
    return result;
}

/* Sets the dimensions from `position` on. Their indices see `outside`, and the body `inside`. */
static TsTerm *rewrite_at(const Rewriter *rewriter, const TsTerm *term, int position,
                          const Substitution *outside, const Substitution *inside)
{
    if (position == term->changed.count) {
        const TsTerm *body = term->operands.items[position];
        TsTerm *result = rewrite(rewriter, body, inside);
        if (result->kind == TS_TERM_REFERENCE && term->spelling != NULL &&
            result->span.line >= term->span.line && result->span.end_line <= term->span.end_line) {
            result->span = term->span;
        }
        return result;
    }
    TsTerm *index = rewrite(rewriter, term->operands.items[position], outside);
    Substitution inner = {inside, term->changed.items[position], NULL,
                          stand_in_for(rewriter, index)};
    return bound(rewriter, index, rewrite_at(rewriter, term, position + 1, outside, &inner));
}

static TsTerm *rewrite_let(const Rewriter *rewriter, const TsTerm *term, const Substitution *scope)
{
    TsTerm *value = rewrite(rewriter, term->operands.items[0], scope);
    Substitution inner = {scope, -1, term->operands.items[0], stand_in_for(rewriter, value)};
    return bound(rewriter, value, rewrite(rewriter, term->operands.items[1], &inner));
}

static TsTerm *rewrite_local(const TsTerm *term, const Substitution *scope)
{
    while (scope != NULL && scope->binding != term->binding) {
        scope = scope->outer;
    }
    g_assert(scope != NULL);
    return scope->term;
}

static TsTerm *rewrite_if(const Rewriter *rewriter, const TsTerm *term, const Substitution *scope)
{
    TsTerm *condition = rewrite(rewriter, term->operands.items[0], scope);
    if (is_constant(condition)) {
        return rewrite(rewriter, term->operands.items[condition->datum.integer != 0 ? 1 : 2],
                       scope);
    }
    TsTerm *chosen = rewrite(rewriter, term->operands.items[1], scope);
    TsTerm *otherwise = rewrite(rewriter, term->operands.items[2], scope);
    if (is_constant(chosen) && is_constant(otherwise)) {
        if (chosen->datum.integer == otherwise->datum.integer && can_be_dropped(condition)) {
            return chosen;
        }
        if (term->type == TS_VALUE_LOGICAL && chosen->datum.integer > otherwise->datum.integer) {
            return condition;
        }
    }
    TsTerms operands = pair(rewriter, condition, chosen);
    TS_PUSH(rewriter->arena, &operands, otherwise);
    TsTerm *result = rebuilt(rewriter, term, operands);
    result->values = ts_interval_join(chosen->values, otherwise->values);
    return result;
}

static TsTerm *rewrite(const Rewriter *rewriter, const TsTerm *term, const Substitution *scope)
{
    switch (term->kind) {
    case TS_TERM_INDEX:
        return index_of(rewriter, term->dimension, scope, term->span);
    case TS_TERM_IF:
        return rewrite_if(rewriter, term, scope);
    case TS_TERM_PRIMITIVE:
        return rewrite_primitive(rewriter, term, scope);
    case TS_TERM_GRANULE: {
        TsTerm *call = rebuilt(rewriter, term, rewrite_operands(rewriter, term, scope));
        call->cost += term->granule->is_costly ? LOOP_COST : FUNCTION_COST;
        call->demand_count += !term->granule->is_total;
        return call;
    }
    case TS_TERM_VARIABLE:
        return refer(rewriter, term, indices_of(rewriter, term->equation, scope, term->span));
    case TS_TERM_REFERENCE:
        return refer(rewriter, term, rewrite_operands(rewriter, term, scope));
    case TS_TERM_AT:
        return rewrite_at(rewriter, term, 0, scope, scope);
    case TS_TERM_LET:
        return rewrite_let(rewriter, term, scope);
    case TS_TERM_LOCAL:
        return rewrite_local(term, scope);
    default:
        g_assert(term->kind == TS_TERM_CONSTANT);
        return ts_term_constant(rewriter->arena, term->type, term->datum, term->span);
    }
}

TsTerm *ts_term_normalize(TsArena *arena, TsEquation *equation)
{
    Rewriter rewriter = {.arena = arena};
    TsTerm origin = {.kind = TS_TERM_REFERENCE, .span = equation->span, .equation = equation};
    rewriter.origin =
        rebuilt(&rewriter, &origin, indices_of(&rewriter, equation, NULL, equation->span));
    return rewrite(&rewriter, equation->definition, NULL);
}

TsTerm *ts_term_specialize(TsArena *arena, const TsTerm *body, const TsInterval *ranges)
{
    Rewriter rewriter = {.arena = arena, .ranges = ranges};
    return rewrite(&rewriter, body, NULL);
}

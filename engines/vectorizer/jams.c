/* Choosing loops to unroll and jam (Callahan, Carr and Kennedy): several iterations of an outer
 * loop share one inner loop. That overlaps the recurrences or gathers of independent lines, or
 * reuses from registers what the iterations have in common. The code generator does the rewriting,
 * once the loops are clipped. */
#include "engines/vectorizer/parts.h"

enum {
    FACTOR = 4,
    SMALL_FACTOR = 2,
    SHORT_TRIPS = 16,
    /* In nodes of expressions. Larger bodies have parallelism enough, and too few registers. */
    LARGEST_BODY = 400,
    LARGEST_REUSING_BODY = 60,
};

typedef struct Size {
    int nodes;
    int loops;
    bool is_plain;
} Size;

static bool measure_expression(TsExpression **place, void *data)
{
    Size *size = data;
    size->nodes++;
    size->is_plain &= (*place)->kind != TS_EXPRESSION_IMPLIED_DO &&
                      ((*place)->kind != TS_EXPRESSION_CALL || !ts_expression_calls(*place));
    return true;
}

static bool measure_statement(TsStatement *statement, void *data)
{
    Size *size = data;
    TsStatementKind kind = statement->kind;
    size->loops += kind == TS_STATEMENT_DO;
    size->is_plain &= kind == TS_STATEMENT_ASSIGNMENT || kind == TS_STATEMENT_IF ||
                      kind == TS_STATEMENT_DO || kind == TS_STATEMENT_CONTINUE;
    ts_statement_walk_expressions(statement, measure_expression, size);
    return true;
}

static Size size_of(const TsStatement *loop)
{
    Size size = {.is_plain = true};
    ts_statements_walk(&loop->body, measure_statement, &size);
    return size;
}

/* ---- Variables ---- */

static bool is_index_within(const TsNest *nest, const TsStatement *outer, const TsSymbol *variable)
{
    TS_FOR_EACH (access, nest->accesses) {
        if (access->variable == variable && access->statement->kind == TS_STATEMENT_DO &&
            access->name == access->statement->target && ts_loop_holds(outer, access)) {
            return true;
        }
    }
    return false;
}

static bool lies_in_loop_over(const TsAccess *access, const TsSymbol *index)
{
    TS_FOR_EACH (loop, access->loops) {
        if (loop->target->symbol == index) {
            return true;
        }
    }
    return access->statement->kind == TS_STATEMENT_DO && access->name == access->statement->target;
}

/* Whether the iterations can share it, since it is used only as the index of loops. */
static bool is_only_index(const TsNest *nest, const TsStatement *outer, const TsSymbol *variable)
{
    TS_FOR_EACH (access, nest->accesses) {
        if (access->variable == variable && ts_loop_holds(outer, access) &&
            !lies_in_loop_over(access, variable)) {
            return false;
        }
    }
    return true;
}

static bool can_be_copied(const TsVectorizer *vectorizer, TsPrivate private)
{
    const TsSymbol *variable = private.variable;
    const guint64 elusive = TS_ATTRIBUTE(POINTER) | TS_ATTRIBUTE(ALLOCATABLE) |
                            TS_ATTRIBUTE(OPTIONAL) | TS_ATTRIBUTE(ASSOCIATE_NAME) |
                            TS_ATTRIBUTE(VOLATILE);
    TS_FOR_EACH (access, vectorizer->nest->accesses) {
        if (access->variable != variable && ts_symbols_may_alias(access->variable, variable)) {
            return false;
        }
    }
    bool is_sized =
        variable->shape == TS_SHAPE_EXPLICIT && !TS_HAS(variable, DUMMY) && !variable->in_common;
    return !private.is_live_after && (variable->attributes & elusive) == 0 &&
           variable->type.category < TS_TYPE_CHARACTER &&
           ts_region_window_of(vectorizer->region, variable) < 0 &&
           (variable->rank == 0 || is_sized);
}

/* Gives each iteration its own private variables. */
static bool settle_variables(const TsVectorizer *vectorizer, TsStatement *outer, TsJam *jam)
{
    const TsVerdict *verdict = ts_nest_judge(vectorizer->nest, outer);
    TS_FOR_EACH (reduction, verdict->reductions) {
        bool is_window = ts_region_window_of(vectorizer->region, reduction.variable) >= 0;
        if (reduction.variable->rank > 0 ? !(is_window && jam->keeps_order)
                                         : !ts_vectorizer_may(vectorizer, TS_OPTIMIZATION_SIMD)) {
            return false;
        }
    }
    TS_FOR_EACH (private, verdict->privates) {
        if (private.variable == outer->target->symbol) {
            continue;
        }
        /* An inspector repeats the nest's ids, which leaves liveness unsure. */
        private.is_live_after &= outer != vectorizer->nest->root ||
                                 !ts_region_has_private(vectorizer->region, private.variable);
        if (is_index_within(vectorizer->nest, outer, private.variable)) {
            if (!is_only_index(vectorizer->nest, outer, private.variable)) {
                return false;
            }
        } else if (can_be_copied(vectorizer, private)) {
            TS_PUSH(vectorizer->arena, private.is_asserted ? &jam->inherited : &jam->copied,
                    private.variable);
        } else {
            return false;
        }
    }
    return true;
}

/* ---- Inner loops ---- */

/* Whether the expression may have different values in two iterations of `outer` that go in step. */
static bool varies_with(const TsNest *nest, const TsStatement *outer,
                        const TsExpression *expression)
{
    if (expression == NULL) {
        return false;
    }
    TS_FOR_EACH (access, nest->accesses) {
        if (access->writes && ts_loop_holds(outer, access) &&
            ts_expression_mentions(expression, access->variable) &&
            !is_index_within(nest, outer, access->variable)) {
            return true;
        }
    }
    return ts_expression_mentions(expression, outer->target->symbol);
}

static bool has_steady_bounds(const TsNest *nest, const TsStatement *outer, const TsStatement *loop)
{
    return !varies_with(nest, outer, loop->first) && !varies_with(nest, outer, loop->last) &&
           !varies_with(nest, outer, loop->step);
}

static void join_loops(const TsVectorizer *vectorizer, const TsStatement *outer,
                       TsStatements statements, TsJam *jam)
{
    TS_FOR_EACH (loop, statements) {
        if (loop->kind == TS_STATEMENT_DO && has_steady_bounds(vectorizer->nest, outer, loop)) {
            TS_PUSH(vectorizer->arena, &jam->joined, loop->id);
            join_loops(vectorizer, outer, loop->body, jam);
        }
    }
}

static bool complete(const TsVectorizer *vectorizer, TsStatement *outer, const TsStatement *inner,
                     TsJam *jam)
{
    Size size = size_of(outer);
    bool is_unit = ts_linear_equals(outer->step, 1) || ts_linear_equals(outer->step, -1);
    if (!is_unit || ts_loop_is_shorter(outer, SHORT_TRIPS) || !size.is_plain ||
        size.nodes > LARGEST_BODY || outer->target->type.category != TS_TYPE_INTEGER ||
        !ts_loop_can_repeat_bounds(vectorizer->nest, outer) ||
        !settle_variables(vectorizer, outer, jam)) {
        return false;
    }
    jam->loop = outer->id;
    join_loops(vectorizer, outer, outer->body, jam);
    TS_FOR_EACH (id, jam->joined) {
        if (id == inner->id) {
            return true;
        }
    }
    return false;
}

/* ---- An outer loop that carries dependences ---- */

/* In iterations, between two accesses to one element. */
typedef struct Distance {
    bool is_known;
    gint64 value;
} Distance;

static gint64 coefficient_of(TsAffine affine, const TsStatement *loop)
{
    TS_FOR_EACH (term, affine.terms) {
        if (term.loop == loop) {
            return term.coefficient;
        }
    }
    return 0;
}

static bool have_same_terms(TsAffine left, TsAffine right)
{
    int matches = 0;
    TS_FOR_EACH (one, left.terms) {
        TS_FOR_EACH (other, right.terms) {
            matches += one.coefficient == other.coefficient && one.loop == other.loop &&
                       ts_expression_equal(one.invariant, other.invariant);
        }
    }
    return left.is_affine && right.is_affine && matches == left.terms.count &&
           matches == right.terms.count;
}

/* Along the two loops. An axis that gives no distance only leaves more possible. */
static void find_distances(TsNest *nest, const TsAccess *write, const TsAccess *other,
                           TsStatement *const *loops, Distance *distances)
{
    for (int axis = 0; axis < write->variable->rank; axis++) {
        const TsExpression *written = write->subscript->operands.items[axis];
        const TsExpression *touched = other->subscript->operands.items[axis];
        if (written->rank + touched->rank > 0 || written->kind == TS_EXPRESSION_TRIPLET ||
            touched->kind == TS_EXPRESSION_TRIPLET) {
            continue;
        }
        TsAffine left = ts_nest_affine(nest, write->statement, written);
        TsAffine right = ts_nest_affine(nest, other->statement, touched);
        for (int level = 0; level < 2 && have_same_terms(left, right); level++) {
            gint64 coefficient = coefficient_of(left, loops[level]);
            gint64 direction = ts_linear_equals(loops[level]->step, 1) ? 1 : -1;
            if (ABS(coefficient) == 1 && coefficient_of(left, loops[1 - level]) == 0) {
                distances[level] =
                    (Distance){true, (left.constant - right.constant) * coefficient * direction};
            }
        }
    }
}

static bool is_zero(Distance distance)
{
    return distance.is_known && distance.value == 0;
}

/* No dependence may lead from a later inner iteration to an earlier one of a later outer iteration.
 * For vector code, none may join different inner iterations at all. */
static bool keeps_dependences(const TsVectorizer *vectorizer, TsStatement *outer,
                              TsStatement *inner, bool is_vector)
{
    TsNest *nest = vectorizer->nest;
    const TsVerdict *verdict = ts_nest_judge(nest, outer);
    TS_FOR_EACH (write, nest->accesses) {
        bool is_scalar_sum = write->writes && write->variable->rank == 0 &&
                             ts_reductions_name(verdict->reductions, write->variable);
        if (!write->writes || !ts_loop_holds(outer, write) || is_scalar_sum ||
            ts_verdict_private(verdict, write->variable) != NULL) {
            continue;
        }
        TS_FOR_EACH (other, nest->accesses) {
            if (!ts_loop_holds(outer, other) || !ts_nest_may_overlap(nest, write, other)) {
                continue;
            }
            if (other->variable != write->variable || write->subscript == NULL ||
                other->subscript == NULL || !ts_loop_holds(inner, write) ||
                !ts_loop_holds(inner, other)) {
                return false;
            }
            Distance distances[2] = {0};
            find_distances(nest, write, other, (TsStatement *[]){outer, inner}, distances);
            bool is_forward = distances[0].is_known && distances[1].is_known &&
                              (distances[0].value > 0) == (distances[1].value > 0);
            if (!is_zero(distances[1]) && (is_vector || !(is_zero(distances[0]) || is_forward))) {
                return false;
            }
        }
    }
    return true;
}

/* ---- What gains ---- */

typedef struct Reuse {
    int shared;  /* contiguous references that the iterations of the outer loop have in common */
    int written; /* those of them that are written */
    int own;     /* arrays with other references that move */
} Reuse;

static Reuse find_reuse(const TsVectorizer *vectorizer, const TsStatement *outer,
                        const TsStatement *inner)
{
    Reuse reuse = {0};
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (access, vectorizer->nest->accesses) {
        if (!ts_loop_holds(inner, access) || access->subscript == NULL ||
            !ts_expression_mentions(access->subscript, inner->target->symbol)) {
            continue;
        }
        bool varies = false;
        TS_FOR_EACH (subscript, access->subscript->operands) {
            varies |= varies_with(vectorizer->nest, outer, subscript);
        }
        reuse.own += varies && g_hash_table_add(own, access->variable);
        reuse.shared += !varies;
        reuse.written += !varies && access->writes;
    }
    return reuse;
}

static bool is_jammed(const TsRegion *region, const TsStatement *loop)
{
    TS_FOR_EACH (jam, region->jams) {
        bool is_joined = false;
        TS_FOR_EACH (id, jam.joined) {
            is_joined |= id == loop->id;
        }
        if (!jam.keeps_order && (jam.loop == loop->id || is_joined)) {
            return true;
        }
    }
    return false;
}

static bool holds_jam(const TsRegion *region, const TsStatement *statement)
{
    bool holds = statement->kind == TS_STATEMENT_DO && is_jammed(region, statement);
    TS_FOR_EACH (inner, statement->body) {
        holds = holds || holds_jam(region, inner);
    }
    TS_FOR_EACH (inner, statement->otherwise) {
        holds = holds || holds_jam(region, inner);
    }
    return holds;
}

static bool jam_carrying_loop(TsVectorizer *vectorizer, TsStatement *outer, TsStatement *inner,
                              bool is_recurrence)
{
    bool is_unit = ts_linear_equals(inner->step, 1) || ts_linear_equals(inner->step, -1);
    bool gains = is_recurrence || (find_reuse(vectorizer, outer, inner).written > 0 &&
                                   size_of(inner).nodes <= LARGEST_REUSING_BODY);
    TsJam jam = {.factor = FACTOR, .keeps_order = true};
    if (!gains || !is_unit || ts_loop_is_shorter(inner, SHORT_TRIPS) || size_of(outer).loops != 1 ||
        !complete(vectorizer, outer, inner, &jam) ||
        !keeps_dependences(vectorizer, outer, inner, !is_recurrence)) {
        return false;
    }
    TS_PUSH(vectorizer->arena, &vectorizer->region->jams, jam);
    return true;
}

static bool jam_free_loop(TsVectorizer *vectorizer, TsStatement *outer, const TsStatement *inner,
                          bool is_recurrence)
{
    Reuse reuse = find_reuse(vectorizer, outer, inner);
    TsStrides strides = ts_loop_strides(vectorizer->nest, inner);
    bool gathers = strides.indirect > 0 && ts_loop_is_shorter(inner, SHORT_TRIPS);
    bool reuses = reuse.shared > 0 && reuse.shared >= reuse.own &&
                  (strides.scattered == 0 || inner->directive != NULL) &&
                  size_of(inner).nodes <= 2 * LARGEST_REUSING_BODY;
    bool is_large = !is_recurrence && size_of(inner).nodes > LARGEST_REUSING_BODY;
    /* Rows that lie far apart give the memory more streams to fetch at once. */
    TsJam jam = {.factor = gathers || is_large ? SMALL_FACTOR : FACTOR, .is_spread = gathers};
    if (!(gathers || (!ts_loop_is_shorter(inner, SHORT_TRIPS) && (is_recurrence || reuses))) ||
        holds_jam(vectorizer->region, outer) || !complete(vectorizer, outer, inner, &jam)) {
        return false;
    }
    TS_PUSH(vectorizer->arena, &vectorizer->region->jams, jam);
    return true;
}

static TsStatements loops_around(const TsNest *nest, const TsStatement *loop)
{
    TS_FOR_EACH (access, nest->accesses) {
        if (access->loops.count > 0 && access->loops.items[access->loops.count - 1] == loop) {
            return (TsStatements){access->loops.items, access->loops.count - 1, 0};
        }
    }
    return (TsStatements){0};
}

static void jam_around(TsVectorizer *vectorizer, TsStatement *inner)
{
    TsNest *nest = vectorizer->nest;
    TsStatements around = loops_around(nest, inner);
    bool is_recurrence = !ts_nest_judge(nest, inner)->is_parallel;
    TS_FOR_EACH (loop, around) {
        if (is_jammed(vectorizer->region, loop)) {
            return;
        }
    }
    for (int depth = around.count - 1; depth >= 0; depth--) {
        TsStatement *outer = around.items[depth];
        const TsVerdict *verdict = ts_nest_judge(nest, outer);
        bool is_free = verdict->is_parallel;
        TS_FOR_EACH (reduction, verdict->reductions) {
            is_free &= reduction.variable->rank == 0;
        }
        if (is_free && jam_free_loop(vectorizer, outer, inner, is_recurrence)) {
            return;
        }
        if (!is_free && depth == around.count - 1 &&
            jam_carrying_loop(vectorizer, outer, inner, is_recurrence) && is_recurrence) {
            return;
        }
    }
}

/* gfortran cannot tell that the columns of jammed iterations lie apart. */
static void vouch_for_loop(const TsVectorizer *vectorizer, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(vectorizer->nest, loop);
    bool is_plain =
        loop->directive == NULL && verdict->is_parallel && verdict->reductions.count == 0;
    TS_FOR_EACH (private, verdict->privates) {
        is_plain &= ts_region_has_private(vectorizer->region, private.variable);
    }
    TS_FOR_EACH (jam, vectorizer->region->jams) {
        TS_FOR_EACH (id, jam.joined) {
            loop->directive =
                is_plain && id == loop->id ? ts_intern("!GCC$ ivdep") : loop->directive;
        }
    }
}

/* A jam that keeps an order would read, ahead, what its other iterations have yet to write. */
static void compute_ahead(TsVectorizer *vectorizer, TsStatement *loop)
{
    TsJam *owner = NULL;
    TS_FOR_EACH (jam, vectorizer->region->jams) {
        if (jam.keeps_order) {
            return;
        }
        TS_FOR_EACH (id, jam.joined) {
            if (id == loop->id && owner != NULL) {
                return;
            }
            owner = id == loop->id ? &vectorizer->region->jams.items[jam_index] : owner;
        }
    }
    if (owner != NULL) {
        ts_ahead_choose(vectorizer, owner, loop);
    }
}

bool ts_jams_choose(TsVectorizer *vectorizer)
{
    TS_FOR_EACH (access, vectorizer->nest->accesses) {
        if (access->is_hidden || access->variable == NULL) {
            return false;
        }
    }
    if (ts_statements_jump(&vectorizer->nest->root->body)) {
        return false;
    }
    TS_FOR_EACH (loop, vectorizer->nest->loops) {
        if (size_of(loop).loops == 0) {
            jam_around(vectorizer, loop);
        }
    }
    TS_FOR_EACH (loop, vectorizer->nest->loops) {
        if (size_of(loop).loops == 0) {
            vouch_for_loop(vectorizer, loop);
            compute_ahead(vectorizer, loop);
        }
    }
    return vectorizer->region->jams.count > 0;
}

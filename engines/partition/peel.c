/* Index-set splitting for periodic and clamped subscripts.
 *
 * mod(i, n) + 1, max(i - 1, 1) and `if (i == n) right = 1` are affine in the interior of a loop,
 * and in each of its end iterations, but not over all of it. With the ends peeled off, the interior
 * needs only shadows, and the ends need one plane each. */
#include "engines/partition/partitioner.h"

enum {
    WIDEST_PEEL = 2
};

/* A copy of the nest in which one loop runs over low:high only. */
typedef struct Piece {
    TsPartitioner *partitioner;
    TsNest *nest;
    TsStatement *loop;
    const TsExpression *low;
    const TsExpression *high;
    const TsExpression *length; /* last - first of the whole loop: at least `least_length` */
    int least_length;
    const TsStatement *at;
    GHashTable *values;   /* expression -> the simpler one that it equals */
    GHashTable *branches; /* IF statement -> the statements that it comes to */
} Piece;

/* Whether left + factor*right + constant is at least 0 all through the piece. */
static bool is_never_negative(const Piece *piece, const TsExpression *left, gint64 factor,
                              const TsExpression *right, gint64 constant)
{
    TsBuilder *builder = &piece->partitioner->builder;
    TsExpression *least = ts_build_integer(builder, constant);
    gint64 slope = 0;
    const TsExpression *parts[] = {left, right};
    for (int part = 0; part < 2 && parts[part] != NULL; part++) {
        gint64 weight = part == 0 ? 1 : factor;
        TsAffine affine = ts_nest_affine(piece->nest, piece->at, parts[part]);
        TS_FOR_EACH (term, affine.terms) {
            if (term.loop != NULL && term.loop != piece->loop) {
                return false;
            }
            slope += term.loop != NULL ? weight * term.coefficient : 0;
            least = ts_linear_sum(builder, least, weight * term.coefficient, term.invariant, 0);
        }
        if (!affine.is_affine) {
            return false;
        }
        least = ts_linear_sum(builder, least, 0, NULL, weight * affine.constant);
    }
    least = ts_linear_sum(builder, least, slope, slope > 0 ? piece->low : piece->high, 0);
    gint64 value = 0;
    return (ts_linear_difference(least, NULL, &value) && value >= 0) ||
           (ts_linear_difference(least, piece->length, &value) && value + piece->least_length >= 0);
}

static bool is_at_least(const Piece *piece, const TsExpression *left, const TsExpression *right,
                        gint64 margin)
{
    return is_never_negative(piece, left, -1, right, -margin);
}

static bool has_integer_pair(const TsExpression *expression)
{
    TsExpression *const *operands = expression->operands.items;
    for (int index = 0; index < expression->operands.count; index++) {
        bool is_integer = operands[index] != NULL && operands[index]->rank == 0 &&
                          operands[index]->type.category == TS_TYPE_INTEGER;
        if (index < 2 ? !is_integer : operands[index] != NULL) {
            return false;
        }
    }
    return expression->operands.count >= 2;
}

/* Whether the comparison has one outcome all through the piece. */
static bool decide(const Piece *piece, const TsExpression *test, bool *outcome)
{
    if (test->kind != TS_EXPRESSION_BINARY || test->operation < TS_OPERATION_EQUAL ||
        test->operation > TS_OPERATION_GREATER_EQUAL || !has_integer_pair(test)) {
        return false;
    }
    const TsExpression *left = test->operands.items[0];
    const TsExpression *right = test->operands.items[1];
    bool may_be_less = !is_at_least(piece, left, right, 0);
    bool may_be_greater = !is_at_least(piece, right, left, 0);
    bool may_be_equal = !is_at_least(piece, left, right, 1) && !is_at_least(piece, right, left, 1);
    TsOperation operation = test->operation;
    bool if_less = operation == TS_OPERATION_LESS || operation == TS_OPERATION_LESS_EQUAL ||
                   operation == TS_OPERATION_NOT_EQUAL;
    bool if_greater = operation == TS_OPERATION_GREATER ||
                      operation == TS_OPERATION_GREATER_EQUAL ||
                      operation == TS_OPERATION_NOT_EQUAL;
    bool if_equal = operation == TS_OPERATION_EQUAL || operation == TS_OPERATION_LESS_EQUAL ||
                    operation == TS_OPERATION_GREATER_EQUAL;
    *outcome =
        (may_be_less && if_less) || (may_be_greater && if_greater) || (may_be_equal && if_equal);
    bool may_be_false =
        (may_be_less && !if_less) || (may_be_greater && !if_greater) || (may_be_equal && !if_equal);
    return *outcome != may_be_false;
}

static TsExpression *simpler_remainder(const Piece *piece, const TsExpression *call)
{
    const TsExpression *value = call->operands.items[0];
    const TsExpression *period = call->operands.items[1];
    TsBuilder *builder = &piece->partitioner->builder;
    const TsExpression *negated = ts_linear_sum(builder, NULL, -1, value, 0);
    for (int turns = ts_expression_is_intrinsic(call, "modulo") ? -1 : 0; turns <= 1; turns++) {
        if (is_never_negative(piece, value, -turns, period, 0) &&
            is_never_negative(piece, negated, turns + 1, period, -1)) {
            return ts_linear_sum(builder, value, -turns, period, 0);
        }
    }
    return NULL;
}

static const TsExpression *simpler_value(const Piece *piece, const TsExpression *call)
{
    bool outcome = false;
    TsExpression *const *operands = call->operands.items;
    if (ts_expression_is_intrinsic(call, "merge")) {
        return decide(piece, operands[2], &outcome) ? operands[outcome ? 0 : 1] : NULL;
    }
    if (!has_integer_pair(call)) {
        return NULL;
    }
    if (ts_expression_is_intrinsic(call, "mod") || ts_expression_is_intrinsic(call, "modulo")) {
        return simpler_remainder(piece, call);
    }
    bool is_maximum = ts_expression_is_intrinsic(call, "max");
    for (int larger = 0; larger < 2; larger++) {
        if ((is_maximum || ts_expression_is_intrinsic(call, "min")) &&
            is_at_least(piece, operands[larger], operands[1 - larger], 0)) {
            return operands[is_maximum ? larger : 1 - larger];
        }
    }
    return NULL;
}

static bool find_simpler_value(TsExpression **place, void *data)
{
    Piece *piece = data;
    const TsExpression *call = *place;
    if (call->intrinsic != NULL && call->rank == 0 && call->type.category == TS_TYPE_INTEGER &&
        !ts_expression_calls(call)) {
        g_hash_table_insert(piece->values, *place, (gpointer)simpler_value(piece, call));
    }
    return call->kind != TS_EXPRESSION_IMPLIED_DO;
}

static bool find_simpler_statement(TsStatement *statement, void *data)
{
    Piece *piece = data;
    bool outcome = false;
    if (statement->kind == TS_STATEMENT_FORALL) {
        return false;
    }
    piece->at = statement;
    ts_statement_walk_expressions(statement, find_simpler_value, piece);
    if (statement->kind == TS_STATEMENT_IF && decide(piece, statement->condition, &outcome)) {
        g_hash_table_insert(piece->branches, statement,
                            outcome ? &statement->body : &statement->otherwise);
    }
    return true;
}

static bool replace_value(TsExpression **place, void *data)
{
    const Piece *piece = data;
    TsBuilder *builder = &piece->partitioner->builder;
    const TsExpression *call = *place;
    const TsExpression *simpler = g_hash_table_lookup(piece->values, call);
    if (simpler != NULL) {
        TsExpression *value = ts_expression_copy(builder->arena, simpler);
        value->keyword = NULL;
        *place = ts_build_expression(builder, TS_EXPRESSION_PARENTHESES);
        (*place)->type = call->type;
        (*place)->keyword = call->keyword;
        (*place)->operands =
            TS_EXPRESSIONS(builder, ts_build_converted(builder, value, call->type.kind));
    }
    return true;
}

static void simplify_into(Piece *piece, TsStatements statements, TsStatements *out)
{
    TS_FOR_EACH (statement, statements) {
        const TsStatements *taken = g_hash_table_lookup(piece->branches, statement);
        if (taken != NULL) {
            simplify_into(piece, *taken, out);
            continue;
        }
        ts_statement_walk_expressions(statement, replace_value, piece);
        TsStatements body = {0};
        TsStatements otherwise = {0};
        simplify_into(piece, statement->body, &body);
        simplify_into(piece, statement->otherwise, &otherwise);
        statement->body = body;
        statement->otherwise = otherwise;
        TS_PUSH(piece->partitioner->builder.arena, out, statement);
    }
}

/* The nest with its loop number `position` cut down to low:high. */
static TsStatement *make_piece(Piece piece, const TsStatement *root, int position)
{
    TsPartitioner *partitioner = piece.partitioner;
    TsArena *arena = partitioner->builder.arena;
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) branches = g_hash_table_new(NULL, NULL);
    TsStatement *copy = ts_statement_copy(arena, root);
    piece.nest = ts_nest_analyze(scratch, partitioner->effects, partitioner->liveness, copy);
    piece.loop = piece.nest->loops.items[position];
    piece.values = values;
    piece.branches = branches;
    ts_statements_walk(&piece.loop->body, find_simpler_statement, &piece);
    ts_nest_release(piece.nest);

    TsStatements body = {0};
    simplify_into(&piece, piece.loop->body, &body);
    piece.loop->body = body;
    piece.loop->first = ts_expression_copy(arena, piece.low);
    piece.loop->last = ts_expression_copy(arena, piece.high);
    return copy;
}

static int count_irregular_subscripts(TsNest *nest)
{
    int count = 0;
    TS_FOR_EACH (access, nest->accesses) {
        if (!ts_access_is_distributed(access) || access->subscript == NULL) {
            continue;
        }
        TS_FOR_EACH (subscript, access->subscript->operands) {
            count += (access->variable->distributed_axes >> subscript_index & 1U) != 0 &&
                     subscript->kind != TS_EXPRESSION_TRIPLET && subscript->rank == 0 &&
                     !ts_nest_affine(nest, access->statement, subscript).is_affine;
        }
    }
    return count;
}

static bool is_dead_private(const TsVerdict *verdict, const TsSymbol *variable)
{
    TS_FOR_EACH (private, verdict->privates) {
        if (private.variable == variable) {
            return !private.is_live_after;
        }
    }
    return false;
}

static bool holds(const TsStatement *outer, const TsStatement *statement)
{
    TS_FOR_EACH (inner, outer->body) {
        if (inner == statement || (inner->kind == TS_STATEMENT_DO && holds(inner, statement))) {
            return true;
        }
    }
    return false;
}

/* Each piece repeats the loops and statements around the peeled loop, so those must be free, and
 * must only set private variables. */
static bool can_peel(TsPartitioner *partitioner, TsNest *nest, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(nest, nest->root);
    TS_FOR_EACH (other, nest->loops) {
        if (other != loop && !holds(other, loop)) {
            continue;
        }
        const TsVerdict *own = ts_nest_judge(nest, other);
        TS_FOR_EACH (private, own->privates) {
            if (private.is_live_after || private.variable->is_distributed) {
                return false;
            }
        }
        if (!own->is_parallel) {
            return false;
        }
    }
    TS_FOR_EACH (access, nest->accesses) {
        if (!ts_access_lies_in(access, loop) &&
            (access->writes ? !is_dead_private(verdict, access->variable)
                            : ts_access_is_distributed(access))) {
            return false;
        }
    }
    return (loop == nest->root || holds(nest->root, loop)) && ts_linear_equals(loop->step, 1) &&
           loop->target->type.category == TS_TYPE_INTEGER &&
           ts_nest_is_invariant(nest, loop->first) && ts_nest_is_invariant(nest, loop->last) &&
           !ts_expression_uses_distributed(loop->first) &&
           !ts_expression_uses_distributed(loop->last) && !ts_expression_calls(loop->first) &&
           !ts_expression_calls(loop->last) &&
           ts_plan_loop_range(&(TsPlan){.partitioner = partitioner, .nest = nest}, loop).first !=
               NULL;
}

static Piece piece_of(TsPartitioner *partitioner, const TsStatement *loop, int width, int number)
{
    TsBuilder *builder = &partitioner->builder;
    TsExpression *from_first = ts_linear_sum(builder, loop->first, 0, NULL, number);
    TsExpression *from_last = ts_linear_sum(builder, loop->last, 0, NULL, number - 2 * width);
    return (Piece){
        .partitioner = partitioner,
        .low = number <= width ? from_first : from_last,
        .high = number < width ? from_first : from_last,
        .length = ts_linear_sum(builder, loop->last, -1, loop->first, 0),
        .least_length = 2 * width,
    };
}

static int irregulars_in_interior(TsPartitioner *partitioner, const TsNest *nest, int position,
                                  int width)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    Piece piece = piece_of(partitioner, nest->loops.items[position], width, width);
    TsNest *interior = ts_nest_analyze(scratch, partitioner->effects, partitioner->liveness,
                                       make_piece(piece, nest->root, position));
    int count = count_irregular_subscripts(interior);
    ts_nest_release(interior);
    return count;
}

static TsStatement *peel(TsPartitioner *partitioner, const TsNest *nest, int position, int width)
{
    TsBuilder *builder = &partitioner->builder;
    const TsStatement *loop = nest->loops.items[position];
    TsStatements pieces = {0};
    for (int number = 0; number <= 2 * width; number++) {
        TS_PUSH(builder->arena, &pieces,
                make_piece(piece_of(partitioner, loop, width, number), nest->root, position));
    }
    builder->origin = nest->root->span;
    TsExpression *is_long_enough = ts_build_binary(
        builder, TS_OPERATION_GREATER_EQUAL, ts_linear_sum(builder, loop->last, -1, loop->first, 0),
        ts_build_integer(builder, 2 * (gint64)width));
    return ts_build_if(builder, is_long_enough, pieces);
}

/* An empty interior would seem regular, and so the ends would be peeled without end. */
static gint64 widest_peel(const TsStatement *loop)
{
    gint64 length = 0;
    return ts_linear_difference(loop->last, loop->first, &length) ? MIN(length / 2, WIDEST_PEEL)
                                                                  : WIDEST_PEEL;
}

TsStatement *ts_peel_ends(TsPartitioner *partitioner, TsStatement *root)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsNest *nest = ts_nest_analyze(scratch, partitioner->effects, partitioner->liveness, root);
    int fewest = count_irregular_subscripts(nest);
    bool may_peel = fewest > 0 && nest->actions == 0 && !ts_statements_jump(&root->body);
    TsStatement *peeled = NULL;
    for (int position = 0; may_peel && peeled == NULL && position < nest->loops.count; position++) {
        int best_width = 0;
        bool is_possible = can_peel(partitioner, nest, nest->loops.items[position]);
        for (int width = 1; is_possible && width <= widest_peel(nest->loops.items[position]);
             width++) {
            int left = irregulars_in_interior(partitioner, nest, position, width);
            best_width = left < fewest ? width : best_width;
            fewest = MIN(left, fewest);
        }
        peeled = best_width > 0 ? peel(partitioner, nest, position, best_width) : NULL;
    }
    ts_nest_release(nest);
    return peeled;
}

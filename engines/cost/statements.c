/* Walking statements: branches, jumps, input and output, and the record of what each one costs. */
#include "engines/cost/walker.h"

#include "ir/tree.h"

#include <math.h>

/* In operations. */
enum {
    IO_STATEMENT_COST = 2000,
    FORMATTED_ITEM_COST = 2000,
    UNFORMATTED_ITEM_COST = 20,
    ALLOCATION_COST = 400,
};

static const double rare = 0.01;   /* that a branch which leaves its loop or stops is taken */
static const double hoisted = 0.1; /* what the node compiler leaves of an invariant's cost */

/* ---- Branches ---- */

static TsWork walk_branch(TsWalker *walker, TsStatements body, double probability)
{
    TsWork work = {0};
    bool holds_target = walker->path != NULL && body.count > 0;
    if (probability <= 0 && !holds_target) {
        return work;
    }
    probability = probability > 0 ? probability : rare;
    double weight = walker->weight;
    int doubt = probability < 1 ? 1 : 0;
    walker->weight *= probability;
    walker->doubts += doubt;
    walker->unlikely_branches += probability < 0.5;
    ts_work_add(&work, probability, ts_cost_statements(walker, body));
    walker->unlikely_branches -= probability < 0.5;
    walker->doubts -= doubt;
    walker->weight = weight;
    walker->jump = doubt > 0 ? NULL : walker->jump;
    return work;
}

static bool is_exceptional(const TsWalker *walker, TsStatements branch)
{
    const TsStatement *last = branch.count > 0 ? branch.items[branch.count - 1] : NULL;
    if (last == NULL) {
        return false;
    }
    bool in_loop = walker->depth > 0;
    return last->kind == TS_STATEMENT_STOP || last->kind == TS_STATEMENT_EXIT ||
           (in_loop && last->kind == TS_STATEMENT_IO && branch.count == 1) ||
           (last->kind == TS_STATEMENT_CALL &&
            ts_call_always_stops(walker->current->effects, last->value));
}

static bool is_invariant(TsWalker *walker, const TsExpression *expression)
{
    const TsCostLevel *level = ts_level_innermost(walker);
    if (level == NULL || level->survey == NULL || level->survey->call.anchor != NULL) {
        return false;
    }
    return expression->rank == 0 && ts_survey_keeps(level->survey, expression);
}

static TsWork walk_if(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    TsWork test = ts_cost_expression(walker, NULL, statement->condition, load);
    ts_work_add(&test, 1, ts_work_of_operations(walker, 1));
    TsWork work = {0};
    ts_work_add(&work, is_invariant(walker, statement->condition) ? hoisted : 1, test);
    double probability = ts_cost_probability(walker, statement->condition);
    if (probability == 0.5 && is_exceptional(walker, statement->body)) {
        probability = rare;
    } else if (probability >= 0.5 && probability < 1 &&
               is_exceptional(walker, statement->otherwise)) {
        probability = 1 - rare;
    }
    if (probability > 0 && probability < 1) {
        probability = ts_cost_measured_probability(walker, statement, statement, probability);
    }
    /* The likelier branch goes last, so that its values stay. */
    bool body_is_last = probability > 0.5;
    ts_work_add(&work, 1,
                body_is_last ? walk_branch(walker, statement->otherwise, 1 - probability)
                             : walk_branch(walker, statement->body, probability));
    ts_work_add(&work, 1,
                body_is_last ? walk_branch(walker, statement->body, probability)
                             : walk_branch(walker, statement->otherwise, 1 - probability));
    return work;
}

static TsWork walk_select(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    TsWork work = ts_cost_expression(walker, NULL, statement->value, load);
    TS_FOR_EACH (arm, statement->body) {
        double share =
            ts_cost_measured_probability(walker, statement, arm, 1.0 / statement->body.count);
        ts_work_add(&work, 1, walk_branch(walker, arm->body, share));
    }
    return work;
}

/* ---- Input and output ---- */

static TsWork work_of_item(TsWalker *walker, const TsStatement *statement, const TsExpression *item,
                           double cost, TsStatementLoad *load)
{
    TsWork work = {0};
    if (item->kind == TS_EXPRESSION_IMPLIED_DO) {
        TsExpression *const *range = item->base->operands.items;
        double length = ts_cost_estimate(walker, range[1], ts_default_extent(3)).value -
                        ts_cost_estimate(walker, range[0], 1).value;
        double trips =
            floor(fabs(length) / MAX(fabs(ts_cost_evaluate(walker, range[2]).value), 1)) + 1;
        TS_FOR_EACH (inner, item->operands) {
            TsWork each = work_of_item(walker, statement, inner, cost, load);
            ts_work_add(&work, trips, (TsWork){each.sequential, .seconds = each.sequential});
        }
        return work;
    }
    if (statement->text == ts_intern("read")) {
        ts_cost_make_default(walker, ts_designator_last(item));
    }
    TsArrayShape shape = ts_cost_shape_of(walker, item);
    work = ts_work_of_operations(walker, cost * ts_shape_elements(&shape));
    ts_work_add(&work, 1, ts_cost_expression(walker, NULL, item, load));
    if (ts_shape_is_spread(&shape)) {
        ts_work_add(
            &work, 1,
            ts_cost_of_broadcast(walker, ts_shape_elements(&shape) * ts_type_bytes(item->type)));
    }
    return work;
}

static TsWork walk_io(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    double cost = UNFORMATTED_ITEM_COST;
    TS_FOR_EACH (control, statement->controls) {
        cost = control->keyword == ts_intern("fmt") ? FORMATTED_ITEM_COST : cost;
    }
    TsExpressions definitions = {0};
    ts_statement_definitions(walker->arena, walker->current->effects, statement, &definitions);
    TS_FOR_EACH (definition, definitions) {
        const TsSymbol *symbol = ts_designator_last(definition);
        ts_cost_make_default(walker, symbol);
        for (int index = 0; symbol != NULL && index < symbol->members.count; index++) {
            ts_cost_make_default(walker, symbol->members.items[index]);
        }
    }
    TsWork work = ts_work_of_operations(walker, IO_STATEMENT_COST);
    TS_FOR_EACH (item, statement->items) {
        ts_work_add(&work, 1, work_of_item(walker, statement, item, cost, load));
    }
    return work;
}

/* ---- Storage ---- */

static void take_shape(TsWalker *walker, const TsSymbol *symbol, const TsExpression *value)
{
    if (symbol != NULL && symbol->rank > 0 && value->rank == symbol->rank) {
        TsArrayShape shape = ts_cost_shape_of(walker, value);
        TsVariable *variable = ts_cost_variable(walker, symbol);
        variable->shape = shape;
        variable->has_shape = true;
        ts_cost_map_symbol(walker, &variable->shape, symbol, TS_SHAPING_TAKEN);
    }
}

static void follow_assignment(TsWalker *walker, const TsStatement *statement)
{
    const TsExpression *target = statement->target;
    const TsSymbol *symbol = ts_designator_last(target);
    if (target->rank == 0 && ts_type_is_counted(target->type)) {
        ts_cost_store(walker, target, ts_cost_evaluate(walker, statement->value));
    } else if (symbol != NULL && target->kind != TS_EXPRESSION_SUBSCRIPT &&
               TS_HAS(symbol, ALLOCATABLE) && !ts_cost_variable(walker, symbol)->has_shape) {
        take_shape(walker, symbol, statement->value);
    }
}

static TsWork walk_assignment(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    if (statement->target->rank > 0) {
        follow_assignment(walker, statement);
        return ts_cost_expression(walker, statement->target, statement->value, load);
    }
    bool is_hoisted =
        statement->target->kind == TS_EXPRESSION_NAME && is_invariant(walker, statement->value);
    TsWork work = {0};
    ts_work_add(&work, is_hoisted ? hoisted : 1,
                ts_cost_expression(walker, statement->target, statement->value, load));
    follow_assignment(walker, statement);
    return work;
}

static TsWork walk_remap(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    const TsSymbol *symbol = ts_designator_last(statement->target);
    TsArrayShape shape = *ts_cost_shape(walker, symbol);
    ts_cost_map(walker, &shape, statement->mapping);
    ts_cost_variable(walker, symbol)->shape = shape;
    TsWork work =
        ts_cost_of_remapping(walker, ts_shape_elements(&shape) * ts_type_bytes(symbol->type));
    TS_FOR_EACH (other, walker->current->unit->symbols) {
        if (other->mapping != NULL && other->mapping->target == symbol && other->rank > 0) {
            ts_cost_map(walker, &ts_cost_variable(walker, other)->shape, other->mapping);
            double elements = ts_shape_elements(ts_cost_shape(walker, other));
            ts_work_add(&work, 1,
                        ts_cost_of_remapping(walker, elements * ts_type_bytes(other->type)));
        }
    }
    load->traffic_seconds += work.seconds;
    return work;
}

static void associate(TsWalker *walker, const TsStatement *statement)
{
    for (int index = 0; index < MIN(statement->symbols.count, statement->items.count); index++) {
        const TsSymbol *name = statement->symbols.items[index];
        ts_cost_set(walker, name, ts_cost_evaluate(walker, statement->items.items[index]));
        take_shape(walker, name, statement->items.items[index]);
    }
}

/* ---- Statements ---- */

static TsWork walk_construct(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    TsWork work = ts_cost_expression(walker, NULL, statement->condition, load);
    ts_work_add(&work, 1, ts_cost_statements(walker, statement->body));
    ts_work_add(&work, 1, ts_cost_statements(walker, statement->otherwise));
    if (walker->jump != NULL && walker->jump->construct == statement->id) {
        walker->jump = NULL;
    }
    return work;
}

static TsWork walk_statement(TsWalker *walker, const TsStatement *statement, TsStatementLoad *load)
{
    switch (statement->kind) {
    case TS_STATEMENT_ASSIGNMENT:
        return walk_assignment(walker, statement, load);
    case TS_STATEMENT_POINTER_ASSIGNMENT:
        take_shape(walker, ts_designator_last(statement->target), statement->value);
        return ts_work_of_operations(walker, 1);
    case TS_STATEMENT_CALL:
        if (ts_expression_is_intrinsic(statement->value, "move_alloc")) {
            TsExpression *const *operands = statement->value->operands.items;
            take_shape(walker, ts_designator_last(operands[1]), operands[0]);
        }
        return ts_cost_parts(walker, statement->value, load);
    case TS_STATEMENT_IF:
        return walk_if(walker, statement, load);
    case TS_STATEMENT_DO:
    case TS_STATEMENT_WHILE:
        return ts_cost_loop(walker, statement, load);
    case TS_STATEMENT_FORALL:
        return ts_cost_forall(walker, statement, load);
    case TS_STATEMENT_SELECT_CASE:
    case TS_STATEMENT_SELECT_TYPE:
        return walk_select(walker, statement, load);
    case TS_STATEMENT_IO:
        return walk_io(walker, statement, load);
    case TS_STATEMENT_ALLOCATE:
        TS_FOR_EACH (item, statement->items) {
            ts_cost_allocate(walker, item);
        }
        return ts_work_of_operations(walker, ALLOCATION_COST * statement->items.count);
    case TS_STATEMENT_REMAP:
        return walk_remap(walker, statement, load);
    case TS_STATEMENT_ASSOCIATE:
        associate(walker, statement);
        return walk_construct(walker, statement, load);
    case TS_STATEMENT_EXIT:
    case TS_STATEMENT_CYCLE:
    case TS_STATEMENT_RETURN:
    case TS_STATEMENT_STOP:
        walker->jump = statement;
        return (TsWork){0};
    default:
        return walk_construct(walker, statement, load);
    }
}

static void record(TsWalker *walker, const TsStatementLoad *run, TsWork work)
{
    gpointer id = GINT_TO_POINTER(run->statement);
    TsRecord *record = g_hash_table_lookup(walker->current->loads, id);
    if (record == NULL) {
        record = TS_NEW(walker->arena, TsRecord);
        record->costliest = -1;
        g_hash_table_insert(walker->current->loads, id, record);
    }
    double runs = walker->weight;
    double own_runs = runs / walker->processors;
    /* Independent loops around it send its messages together. */
    double sendings = own_runs;
    for (int level = MIN(walker->depth, TS_COST_DEPTH) - 1;
         level >= 0 && walker->levels[level].is_parallel; level--) {
        sendings /= walker->levels[level].trips;
    }
    double saved = own_runs - sendings;
    TsStatementLoad sum = record->load;
    if (runs * work.seconds > record->costliest) {
        record->costliest = runs * work.seconds;
        record->load = *run;
    }
    TsStatementLoad *load = &record->load;
    load->runs = sum.runs + runs;
    load->cost = (TsCost){
        .sequential_seconds = sum.cost.sequential_seconds + runs * work.sequential,
        .seconds = sum.cost.seconds + own_runs * work.seconds - saved * work.latency,
        .message_seconds =
            sum.cost.message_seconds + own_runs * work.messages - saved * work.latency,
    };
    load->nested_seconds = sum.nested_seconds + own_runs * run->nested_seconds;
    load->imbalance_seconds = sum.imbalance_seconds + own_runs * run->imbalance_seconds;
    load->traffic_seconds =
        sum.traffic_seconds + own_runs * run->traffic_seconds - saved * run->latency_seconds;
    load->latency_seconds = sum.latency_seconds + sendings * run->latency_seconds;
    record->parallel += runs * (walker->processors > 1 ? work.sequential : work.parallel);
}

static TsWork walk_and_record(TsWalker *walker, const TsStatement *statement)
{
    walker->steps++;
    walker->current->steps++;
    TsStatementLoad run = {.statement = statement->id, .is_local = walker->is_local};
    const TsStatement *ordered = ts_order_loops(walker, statement);
    TsWork work = walk_statement(walker, ordered, &run);
    ts_cost_take_values(walker, statement);
    const TsStatement *place =
        ordered->kind == TS_STATEMENT_DO ? ts_cost_survey(walker, ordered)->place : NULL;
    if (place != NULL) {
        run.statement = place->id;
        run.is_parallel = ts_cost_judge(walker, place)->is_parallel;
    }
    if (statement->id != 0 && walker->director == NULL) {
        record(walker, &run, work);
    }
    return work;
}

TsWork ts_cost_statement(TsWalker *walker, const TsStatement *statement)
{
    const TsDirector *director = walker->director;
    ts_present_span = statement->span;
    if (director == NULL) {
        return walk_and_record(walker, statement);
    }
    const TsTrialAnswer *outer_trial = walker->trial;
    if (director->try_nest != NULL && statement->kind == TS_STATEMENT_DO && outer_trial == NULL &&
        !walker->is_local) {
        walker->trial = director->try_nest(director->data, statement);
    }
    if (director->enter_statement != NULL) {
        director->enter_statement(director->data, statement);
    }
    TsWork work = walk_and_record(walker, statement);
    if (director->leave_statement != NULL) {
        director->leave_statement(director->data, statement, work);
    }
    walker->trial = outer_trial;
    return work;
}

/* ---- Lists ---- */

static bool doubt_definitions(TsStatement *statement, void *data)
{
    TsWalker *walker = data;
    if (statement->kind == TS_STATEMENT_ALLOCATE) {
        TS_FOR_EACH (item, statement->items) {
            ts_cost_allocate(walker, item);
        }
    }
    ts_cost_doubt(walker, ts_designator_last(statement->target));
    return true;
}

/* Where only some statements are asked about, the others matter for the values that they give. */
static TsWork walk_toward_targets(TsWalker *walker, TsStatement *statement)
{
    TS_FOR_EACH (target, walker->targets) {
        if (target == statement) {
            GHashTable *path = g_steal_pointer(&walker->path);
            TsWork work = walk_and_record(walker, statement);
            walker->path = path;
            walker->jump = NULL;
            return work;
        }
    }
    if (g_hash_table_contains(walker->path, statement)) {
        return walk_and_record(walker, statement);
    }
    if (statement->kind == TS_STATEMENT_ASSIGNMENT) {
        follow_assignment(walker, statement);
    } else if (statement->kind == TS_STATEMENT_REMAP) {
        walk_remap(walker, statement, &(TsStatementLoad){0});
    } else {
        ts_statements_walk(&(TsStatements){&statement, 1, 1}, doubt_definitions, walker);
    }
    return (TsWork){0};
}

typedef struct JumpSearch {
    int label;
    bool is_found;
} JumpSearch;

static bool find_jump(TsStatement *statement, void *data)
{
    JumpSearch *search = data;
    TS_FOR_EACH (item, statement->items) {
        search->is_found |=
            item != NULL && item->kind == TS_EXPRESSION_LABEL && item->value == search->label;
    }
    return !search->is_found;
}

/* A label and the last jump back to it are costed as a WHILE loop, with the label's id negated. Its
 * body is empty if there is no such jump. */
static const TsStatement *loop_of_label(TsWalker *walker, TsStatements statements, int first)
{
    const TsStatement *head = statements.items[first];
    TsStatement *loop = g_hash_table_lookup(walker->lowered, &head->label);
    if (loop != NULL) {
        return loop;
    }
    loop = TS_NEW(walker->arena, TsStatement);
    *loop = (TsStatement){.kind = TS_STATEMENT_WHILE, .id = -head->id, .span = head->span};
    for (int last = statements.count - 1; last >= first && loop->body.count == 0; last--) {
        JumpSearch search = {head->label, false};
        ts_statements_walk(&(TsStatements){statements.items + last, 1, 1}, find_jump, &search);
        if (search.is_found) {
            int count = last - first + 1;
            loop->body = (TsStatements){statements.items + first, count, count};
        }
    }
    g_hash_table_insert(walker->lowered, (gpointer)&head->label, loop);
    return loop;
}

TsWork ts_cost_statements(TsWalker *walker, TsStatements statements)
{
    TsWork work = {0};
    for (int index = 0; index < statements.count; index++) {
        TsStatement *statement = statements.items[index];
        /* Jumps to labels are not followed, so any label may be reached. */
        walker->jump = statement->label != 0 ? NULL : walker->jump;
        if (walker->jump != NULL) {
            continue;
        }
        const TsStatement *loop =
            statement->label != 0 ? loop_of_label(walker, statements, index) : NULL;
        if (loop != NULL && loop->body.count > 0 && loop != walker->open_label_loop) {
            const TsStatement *outer = walker->open_label_loop;
            walker->open_label_loop = loop;
            ts_work_add(&work, 1, ts_cost_statement(walker, loop));
            walker->open_label_loop = outer;
            index += loop->body.count - 1;
        } else {
            ts_work_add(&work, 1,
                        walker->path != NULL ? walk_toward_targets(walker, statement)
                                             : ts_cost_statement(walker, statement));
        }
    }
    return work;
}

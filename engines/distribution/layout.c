/* The LAYOUT engine: a clone's form, with its distributed arrays and their spread axes marked. */
#include "engines/distribution/distribution.h"

#include "engines/distribution/objects/objects.h"
#include "ir/extent.h"
#include "ir/tree.h"

static bool is_dynamic(const TsSymbol *symbol)
{
    const TsMapping *mapping = symbol->mapping;
    return TS_HAS(symbol, DYNAMIC) ||
           (mapping != NULL && mapping->kind == TS_MAPPING_ALIGN && is_dynamic(mapping->target));
}

static guint directive_axes(const TsSymbol *symbol)
{
    const TsMapping *mapping = symbol->mapping;
    if (mapping == NULL || mapping->kind != TS_MAPPING_ALIGN) {
        return ts_mapping_spread_axes(symbol);
    }
    guint axes = 0;
    guint target_axes = ts_layout_axes(mapping->target);
    TS_FOR_EACH (axis, mapping->axes) {
        if (axis.kind == TS_ALIGN_AXIS && (target_axes & (1U << axis_index)) != 0) {
            axes |= 1U << axis.axis;
        }
    }
    return axes;
}

guint ts_layout_axes(const TsSymbol *symbol)
{
    if (symbol->rank < 1) {
        return 0;
    }
    if (is_dynamic(symbol)) {
        return (1U << symbol->rank) - 1;
    }
    guint axes = directive_axes(symbol);
    return axes != 0 ? axes : symbol->distributed_axes;
}

bool ts_symbol_is_mapped(const TsSymbol *symbol)
{
    return symbol->rank > 0 && (is_dynamic(symbol) || ts_mapping_spread_axes(symbol) != 0);
}

bool ts_dummy_starts_as_actual(const TsSymbol *dummy)
{
    const TsMapping *mapping = dummy->mapping;
    return TS_HAS(dummy, DYNAMIC) && dummy->shape != TS_SHAPE_DEFERRED &&
           (mapping == NULL || (mapping->kind != TS_MAPPING_ALIGN && mapping->formats.count == 0));
}

bool ts_symbol_has_handle(const TsSymbol *symbol)
{
    return symbol->is_distributed || (symbol->kind == TS_SYMBOL_TEMPLATE && symbol->rank > 0);
}

typedef struct Use {
    const TsSymbol *symbol;
    bool is_found;
} Use;

static bool find_remap(TsStatement *statement, void *data)
{
    Use *use = data;
    if (statement->kind == TS_STATEMENT_REMAP) {
        use->is_found = use->is_found || statement->target->symbol == use->symbol ||
                        statement->mapping->target == use->symbol;
    }
    return true;
}

bool ts_template_is_used(const TsUnit *unit, const TsSymbol *template)
{
    Use use = {template, false};
    TS_FOR_EACH (symbol, unit->symbols) {
        use.is_found =
            use.is_found || (symbol->is_distributed && !symbol->in_common &&
                             symbol->mapping != NULL && symbol->mapping->target == template);
    }
    ts_statements_walk(&unit->procedure->body, find_remap, &use);
    TS_FOR_EACH (contained, unit->procedure->contained) {
        ts_statements_walk(&contained->body, find_remap, &use);
    }
    return use.is_found;
}

bool ts_layout_follows_directives(const TsSymbol *symbol)
{
    const TsMapping *mapping = symbol->mapping;
    if (mapping != NULL && mapping->kind == TS_MAPPING_ALIGN) {
        return ts_symbol_has_handle(mapping->target) &&
               (directive_axes(symbol) != 0 || is_dynamic(symbol) ||
                (TS_HAS(symbol, GENERATED) && mapping->target->is_distributed));
    }
    return mapping != NULL && mapping->formats.count > 0 &&
           (directive_axes(symbol) != 0 || !TS_HAS(symbol, DUMMY));
}

static TsSymbol *receiver_of(const TsProcedure *procedure, TsIncoming incoming)
{
    return incoming.position < 0 ? procedure->result : procedure->dummies.items[incoming.position];
}

static bool find_whole_use(TsExpression **place, void *data)
{
    Use *use = data;
    TsExpression *expression = *place;
    bool is_call = expression->kind == TS_EXPRESSION_CALL && expression->intrinsic == NULL;
    bool is_element =
        expression->kind == TS_EXPRESSION_SUBSCRIPT && expression->base->symbol == use->symbol;
    TS_FOR_EACH (operand, expression->operands) {
        const TsSymbol *dummy = is_call ? ts_call_operand_dummy(expression, operand_index) : NULL;
        bool is_passed_on = is_call && operand != NULL && operand->kind == TS_EXPRESSION_NAME &&
                            (dummy == NULL || dummy->shape == TS_SHAPE_EXPLICIT ||
                             dummy->shape == TS_SHAPE_ASSUMED_SIZE);
        if ((is_call || is_element) && !is_passed_on) {
            ts_expression_walk(&operand, find_whole_use, use);
        }
    }
    const TsExpression *last =
        is_element ? expression->operands.items[expression->operands.count - 1] : NULL;
    use->is_found |=
        expression->symbol == use->symbol ||
        (last != NULL && last->kind == TS_EXPRESSION_TRIPLET && last->operands.items[1] == NULL);
    return !is_call && !is_element;
}

/* Old programs declare x(1) for x(*), and then never use x as a whole. */
static bool assumes_size(const TsProcedure *procedure, const TsSymbol *dummy)
{
    gint64 lower = 0;
    gint64 upper = 0;
    if (dummy->shape != TS_SHAPE_EXPLICIT || procedure->contained.count > 0 ||
        !ts_symbol_constant_bounds(dummy, dummy->rank - 1, &lower, &upper) || lower != upper) {
        return dummy->shape == TS_SHAPE_ASSUMED_SIZE;
    }
    Use use = {dummy, false};
    TS_FOR_EACH (statement, procedure->body) {
        ts_statement_walk_all_expressions(statement, find_whole_use, &use);
    }
    TS_FOR_EACH (declaration, procedure->scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL) {
            ts_symbol_walk_expressions(declaration->symbol, find_whole_use, &use);
        }
    }
    return !use.is_found;
}

static void mark_dummies(const TsProcedure *procedure, TsSignature signature)
{
    TS_FOR_EACH (incoming, signature) {
        TsSymbol *dummy = receiver_of(procedure, incoming);
        dummy->is_distributed = true;
        dummy->distributed_axes = incoming.axes;
        dummy->attributes &= ~TS_ATTRIBUTE(TARGET);
        if (incoming.position >= 0 && assumes_size(procedure, dummy)) {
            dummy->shape = TS_SHAPE_ASSUMED;
            dummy->bounds[dummy->rank - 1].upper = NULL;
        }
        if (incoming.may_overlap || dummy->pointer_class != 0) {
            dummy->attributes |= TS_ATTRIBUTE(IN_PLACE);
        }
    }
    TS_FOR_EACH (incoming, signature) {
        TsSymbol *dummy = receiver_of(procedure, incoming);
        if (!ts_dummy_starts_as_actual(dummy)) {
            dummy->distributed_axes = ts_layout_axes(dummy);
        }
    }
}

static void mark_locals(const TsScope *scope, const char **refusals)
{
    const guint64 others =
        TS_ATTRIBUTE(DUMMY) | TS_ATTRIBUTE(RESULT) | TS_ATTRIBUTE(HELD) | TS_ATTRIBUTE(POINTER);
    TS_FOR_EACH (declaration, scope->declarations) {
        TsSymbol *symbol = declaration->symbol;
        if (declaration->kind == TS_DECLARATION_SYMBOL && refusals[symbol->id] == NULL &&
            (symbol->attributes & others) == 0 && !ts_symbol_is_global(symbol)) {
            symbol->distributed_axes = ts_layout_axes(symbol);
            symbol->is_distributed = symbol->distributed_axes != 0;
        }
    }
}

static bool mark_block(TsStatement *statement, void *refusals)
{
    if (statement->scope != NULL) {
        mark_locals(statement->scope, (const char **)refusals);
    }
    return true;
}

typedef struct Moves {
    const TsScope *scope;
    const char **refusals;
    bool has_changed;
} Moves;

static void follow_partner(Moves *moves, const TsExpression *follower, const TsExpression *partner)
{
    const guint64 others =
        TS_ATTRIBUTE(DUMMY) | TS_ATTRIBUTE(RESULT) | TS_ATTRIBUTE(SAVE) | TS_ATTRIBUTE(TARGET);
    TsSymbol *array = follower->kind == TS_EXPRESSION_NAME ? follower->symbol : NULL;
    const TsSymbol *model = partner->symbol;
    if (array == NULL || model == NULL || (!model->is_distributed && !TS_HAS(model, HELD)) ||
        array->is_distributed || array->scope != moves->scope || array->mapping != NULL ||
        (array->attributes & others) != 0 || moves->refusals[array->id] != NULL) {
        return;
    }
    array->is_distributed = true;
    array->distributed_axes = model->distributed_axes;
    moves->has_changed = true;
}

/* A local array with no directives that trades its storage with a distributed one is spread alike.
 */
static bool mark_moved(TsStatement *statement, void *data)
{
    const TsExpression *call = statement->kind == TS_STATEMENT_CALL ? statement->value : NULL;
    if (ts_expression_is_intrinsic(call, "move_alloc") && ts_call_operand(call, 0) != NULL &&
        ts_call_operand(call, 1) != NULL) {
        follow_partner(data, ts_call_operand(call, 0), ts_call_operand(call, 1));
        follow_partner(data, ts_call_operand(call, 1), ts_call_operand(call, 0));
    }
    return true;
}

void ts_layout_procedure(TsBuilder *builder, TsSignature signature, const char **refusals)
{
    TsProcedure *procedure = builder->procedure;
    mark_dummies(procedure, signature);
    if (signature.count > 0) {
        procedure->is_pure = false;
    }
    mark_locals(procedure->scope, refusals);
    ts_statements_walk(&procedure->body, mark_block, (void *)refusals);
    for (Moves moves = {procedure->scope, refusals, true}; moves.has_changed;) {
        moves.has_changed = false;
        ts_statements_walk(&procedure->body, mark_moved, &moves);
    }
    ts_inquiries_simplify(builder, 0);
}

static void mark_globals(const TsUnit *unit, const TsStorage *storage, const char **refusals)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        const TsGlobalArray *global = ts_storage_global(storage, symbol);
        if (global != NULL) {
            refusals[symbol->id] = global->refusal;
            symbol->is_distributed = global->refusal == NULL;
            symbol->distributed_axes = symbol->is_distributed ? global->axes : 0;
        }
    }
}

static void hold(TsSymbol *symbol, const TsObjectArray *array)
{
    symbol->attributes |= TS_ATTRIBUTE(HELD);
    symbol->distributed_axes = array->axes;
    symbol->mapped_in = array->mapped_in;
    symbol->mapper = array->mapper;
    if (symbol->kind == TS_SYMBOL_VARIABLE) {
        symbol->attributes &= ~TS_ATTRIBUTE(POINTER); /* its handle is plain data */
    }
}

static void mark_objects(TsArena *arena, const TsUnit *unit, const TsObjects *objects)
{
    const char **keys = ts_object_keys(arena, unit);
    TS_FOR_EACH (symbol, unit->symbols) {
        const TsObjectArray *array = ts_objects_array(objects, keys[symbol->id]);
        if (array != NULL) {
            symbol->pointer_class = array->pointer_class;
        }
        if (array != NULL && array->is_held) {
            hold(symbol, array);
        }
    }
}

/* A procedure that calls the runtime is not PURE. */
static void drop_purity(TsProcedure *procedure, const char *key, const TsObjects *objects)
{
    const TsObjectProcedure *known = ts_objects_procedure(objects, key);
    if (procedure != NULL && known != NULL && known->uses != NULL) {
        procedure->is_pure = false;
    }
}

/* Only a distributed array may have them: no declaration of it is ever printed. */
static void note_lower_bounds(TsArena *arena, TsUnit *unit)
{
    TsBuilder builder = {.arena = arena, .unit = unit};
    TS_FOR_EACH (symbol, unit->symbols) {
        bool is_known = symbol->is_distributed && ts_symbol_is_mapped_allocatable(symbol);
        for (int axis = 0; is_known && axis < symbol->rank; axis++) {
            symbol->bounds[axis].lower = ts_build_integer(&builder, 1);
        }
    }
}

static void report_refusal(TsDiagnostics *diagnostics, const TsSymbol *symbol, const char *refusal)
{
    if (refusal == NULL || !ts_symbol_is_mapped(symbol) || symbol->kind == TS_SYMBOL_TEMPLATE) {
        return;
    }
    if (TS_HAS(symbol, DUMMY) && ts_procedure_is_local_only(NULL, symbol->scope->procedure)) {
        return; /* its callers honour the directives */
    }
    TsDiagnostic *diagnostic =
        ts_diagnose(diagnostics, TS_SEVERITY_OBSTACLE, "replicated-array", symbol->span,
                    "`%s` stays replicated because %s", symbol->name, refusal);
    if (symbol->mapping != NULL) {
        ts_diagnostic_label(diagnostics, diagnostic, symbol->span, "declared here");
        ts_diagnostic_label(diagnostics, diagnostic, symbol->mapping->span, "not honoured");
    }
    diagnostic->cost = "every rank holds all of it, and computes all of it";
}

typedef struct Reporter {
    TsDiagnostics *diagnostics;
    const char **refusals;
} Reporter;

static void report_scope(const Reporter *reporter, const TsScope *scope)
{
    TS_FOR_EACH (declaration, scope->declarations) {
        const TsSymbol *symbol = declaration->symbol;
        if (declaration->kind != TS_DECLARATION_SYMBOL) {
            continue;
        }
        report_refusal(reporter->diagnostics, symbol, reporter->refusals[symbol->id]);
        if (symbol->kind == TS_SYMBOL_TYPE) {
            TS_FOR_EACH (member, symbol->members) {
                report_refusal(reporter->diagnostics, member, reporter->refusals[member->id]);
            }
        }
    }
}

static bool report_block(TsStatement *statement, void *data)
{
    if (statement->scope != NULL) {
        report_scope(data, statement->scope);
    }
    return true;
}

static void lay_out(TsJob *job, TsUnit *unit, TsProcedure *procedure, TsSignature signature,
                    const char **refusals)
{
    TsBuilder builder = {ts_job_arena(job), unit, procedure, procedure->span};
    Reporter reporter = {ts_job_diagnostics(job), refusals};
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    drop_purity(procedure, procedure->key, storage->objects);
    ts_layout_procedure(&builder, signature, refusals);
    if (!storage->distributes_nothing) {
        report_scope(&reporter, procedure->scope);
        ts_statements_walk(&procedure->body, report_block, &reporter);
    }
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_STORAGE, "");
    ts_mapped_need_form(job, ts_clone_procedure(ts_job_key(job)));
}

static const void *run(TsJob *job)
{
    TsArena *arena = ts_job_arena(job);
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    TsUnit *unit = ts_unit_copy(arena, ts_mapped_form(job, ts_clone_procedure(ts_job_key(job))));
    const char **refusals = ts_storage_refusals(arena, storage, unit);
    mark_globals(unit, storage, refusals);
    mark_objects(arena, unit, storage->objects);
    TS_FOR_EACH (symbol, unit->symbols) {
        drop_purity(symbol->interface, symbol->definition, storage->objects);
        if (ts_interface_loses_purity(storage->objects, symbol)) {
            symbol->interface->is_pure = false;
        }
    }
    lay_out(job, unit, unit->procedure, ts_clone_signature(arena, ts_job_key(job)), refusals);
    TS_FOR_EACH (contained, unit->procedure->contained) {
        lay_out(job, unit, contained, (TsSignature){0}, refusals);
    }
    if (!storage->has_other_lower_bounds) {
        note_lower_bounds(arena, unit);
    }
    return unit;
}

static void dump(const void *fact, GString *out)
{
    ts_unit_dump(fact, out);
}

const TsEngine ts_engine_layout = {
    .name = "layout",
    .scope = TS_SCOPE_CLONE,
    .inputs = TS_INPUT(STORAGE) | TS_INPUT(FORM) | TS_INPUT(MAPPED),
    .output = TS_FACT_LAYOUT,
    .gather = gather,
    .run = run,
    .dump = dump,
};

/* Finds the context of each procedure, by following what names what from the EXTRINSIC procedures
 * and from all others. */
#include "engines/distribution/mpi/contexts.h"

#include "engines/distribution/distribution.h"
#include "engines/distribution/reaching/survey.h"
#include "ir/tree.h"

typedef struct Node {
    const TsProcedure *procedure;
    TsNames callees;       /* named in the context that it runs in */
    TsNames local_callees; /* called as EXTRINSIC, or passed to such a call */
    TsSymbols variables;   /* those with static storage that it names */
    const TsExpression *mpi_call;
    bool posts;     /* a dummy, to MPI; itself or through its callees */
    bool completes; /* requests, likewise */
    bool is_local;
    bool is_global;
} Node;

typedef struct Survey {
    TsArena *arena;
    TsArena *scratch;
    TsContexts *contexts;
    TS_LIST(const TsUnit *) units;
    TS_LIST(Node *) nodes;
    GHashTable *by_key; /* entries too */
    TsSymbols bindings; /* of all types */
    TsNames finalizers;
    Node *current;
    bool has_serial;
} Survey;

/* A serial main program is one process, as a global one is. */
static bool is_extrinsic(const TsProcedure *procedure)
{
    if (procedure->kind == TS_PROCEDURE_PROGRAM &&
        procedure->extrinsic == TS_EXTRINSIC_HPF_SERIAL) {
        return false;
    }
    return procedure->extrinsic != TS_EXTRINSIC_HPF && procedure->extrinsic != TS_EXTRINSIC_OTHER;
}

/* ---- The graph ---- */

static void add_key(Survey *survey, const TsProcedure *heading)
{
    g_hash_table_insert(survey->by_key, (gpointer)heading->key, survey->current);
    if (is_extrinsic(heading)) {
        TS_PUSH(survey->arena, &survey->contexts->extrinsics,
                ((TsExtrinsicSource){heading->key, heading->extrinsic}));
    }
}

static bool add_entry(TsStatement *statement, void *data)
{
    if (statement->kind == TS_STATEMENT_ENTRY) {
        add_key(data, statement->entry);
    }
    return true;
}

static void add_type(Survey *survey, const TsSymbol *type)
{
    TS_FOR_EACH (member, type->members) {
        if (member->kind == TS_SYMBOL_BINDING) {
            TS_PUSH(survey->scratch, &survey->bindings, member);
        }
    }
    TS_FOR_EACH (finalizer, type->finalizers) {
        TS_PUSH(survey->scratch, &survey->finalizers, finalizer->definition);
    }
}

static void add_nodes(Survey *survey, const TsProcedure *procedure)
{
    survey->current = TS_NEW(survey->scratch, Node);
    survey->current->procedure = procedure;
    TS_PUSH(survey->scratch, &survey->nodes, survey->current);
    add_key(survey, procedure);
    TS_FOR_EACH (declaration, procedure->scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL &&
            declaration->symbol->kind == TS_SYMBOL_TYPE) {
            add_type(survey, declaration->symbol);
        }
    }
    if (procedure->has_entries) {
        ts_statements_walk(&procedure->body, add_entry, survey);
    }
    TS_FOR_EACH (contained, procedure->contained) {
        add_nodes(survey, contained);
    }
}

/* Any binding of that name may override it. */
static void note_overrides(Survey *survey, const char *name, TsNames *callees)
{
    TS_FOR_EACH (binding, survey->bindings) {
        if (binding->name == name && binding->members.count > 0 &&
            binding->members.items[0]->definition != NULL) {
            ts_names_add(survey->scratch, callees, binding->members.items[0]->definition);
        }
    }
}

static void note_procedure(Survey *survey, const TsSymbol *symbol, TsNames *callees)
{
    if (symbol->definition != NULL) {
        ts_names_add(survey->scratch, callees, symbol->definition);
    }
    if (symbol->kind == TS_SYMBOL_BINDING) {
        note_overrides(survey, symbol->name, callees);
    }
    if (symbol->kind == TS_SYMBOL_GENERIC || symbol->kind == TS_SYMBOL_BINDING) {
        TS_FOR_EACH (specific, symbol->members) {
            if (specific != symbol) {
                note_procedure(survey, specific, callees);
            }
        }
    }
}

static bool note_expression(TsExpression **place, void *data);

static void note_mpi_call(Node *node, const TsExpression *call)
{
    const char *routine = ts_call_mpi_routine(call);
    const TsSymbol *buffer = call->operands.count > 0 && call->operands.items[0] != NULL
                                 ? ts_designator_variable(call->operands.items[0])
                                 : NULL;
    node->mpi_call = node->mpi_call != NULL ? node->mpi_call : call;
    node->completes = node->completes || ts_mpi_routine_completes(routine);
    node->posts = node->posts || (buffer != NULL && buffer->rank != 0 && TS_HAS(buffer, DUMMY) &&
                                  ts_mpi_routine_keeps_addresses(routine));
}

static void note_extrinsic_call(Survey *survey, const TsExpression *call)
{
    Node *node = survey->current;
    note_procedure(survey, call->symbol, &node->local_callees);
    TS_FOR_EACH (operand, call->operands) {
        if (operand != NULL && operand->kind == TS_EXPRESSION_NAME &&
            operand->symbol->kind == TS_SYMBOL_PROCEDURE) {
            note_procedure(survey, operand->symbol, &node->local_callees);
        } else {
            ts_expression_walk(&operand, note_expression, survey);
        }
    }
}

static bool note_expression(TsExpression **place, void *data)
{
    Survey *survey = data;
    Node *node = survey->current;
    const TsExpression *expression = *place;
    TsExtrinsic kind = ts_call_extrinsic(survey->contexts, expression);
    if (kind != TS_EXTRINSIC_HPF) {
        survey->has_serial = survey->has_serial || kind == TS_EXTRINSIC_HPF_SERIAL;
        note_extrinsic_call(survey, expression);
        return false;
    }
    if (expression->symbol == NULL) {
        return true;
    }
    note_procedure(survey, expression->symbol, &node->callees);
    if (ts_call_mpi_routine(expression) != NULL) {
        note_mpi_call(node, expression);
    }
    if (expression->kind == TS_EXPRESSION_NAME && expression->symbol->storage != NULL) {
        TS_PUSH(survey->scratch, &node->variables, expression->symbol);
    }
    if (expression->symbol->kind == TS_SYMBOL_NAMELIST) {
        TS_FOR_EACH (member, expression->symbol->members) {
            TS_PUSH(survey->scratch, &node->variables, member);
        }
    }
    return true;
}

static void link_node(Survey *survey, Node *node)
{
    survey->current = node;
    TS_FOR_EACH (statement, node->procedure->body) {
        ts_statement_walk_all_expressions(statement, note_expression, survey);
    }
    TS_FOR_EACH (declaration, node->procedure->scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL) {
            ts_symbol_walk_expressions(declaration->symbol, note_expression, survey);
        }
    }
}

static void mark_local(const Survey *survey, const char *key)
{
    Node *node = g_hash_table_lookup(survey->by_key, key);
    if (node != NULL && !node->is_local) {
        node->is_local = true;
        TS_FOR_EACH (callee, node->callees) {
            mark_local(survey, callee);
        }
    }
}

static void mark_global(const Survey *survey, const char *key)
{
    Node *node = g_hash_table_lookup(survey->by_key, key);
    if (node != NULL && !node->is_global && !is_extrinsic(node->procedure)) {
        node->is_global = true;
        TS_FOR_EACH (callee, node->callees) {
            mark_global(survey, callee);
        }
    }
}

static void mark_contexts(Survey *survey)
{
    TS_FOR_EACH (node, survey->nodes) {
        if (is_extrinsic(node->procedure)) {
            mark_local(survey, node->procedure->key);
        }
        TS_FOR_EACH (callee, node->local_callees) {
            mark_local(survey, callee);
        }
    }
    TS_FOR_EACH (node, survey->nodes) {
        if (!node->is_local) {
            mark_global(survey, node->procedure->key);
        }
    }
    TS_FOR_EACH (finalizer, survey->finalizers) {
        mark_global(survey, finalizer);
    }
    TS_FOR_EACH (node, survey->nodes) {
        if (!node->is_global) {
            TS_PUSH(survey->arena, &survey->contexts->local_only, node->procedure->key);
        }
    }
}

/* ---- What the global context uses ---- */

const TsGlobalUse *ts_contexts_global_use(const TsContexts *contexts, const char *storage)
{
    for (int index = 0; index < contexts->global_uses.count; index++) {
        if (contexts->global_uses.items[index].storage == storage) {
            return &contexts->global_uses.items[index];
        }
    }
    return NULL;
}

static bool is_exported(const Survey *survey, const TsSymbol *variable)
{
    const Node *module = g_hash_table_lookup(survey->by_key, variable->module);
    if (module == NULL) {
        return true;
    }
    const TsScope *scope = module->procedure->scope;
    bool is_private =
        TS_HAS(variable, PRIVATE) || (scope->private_by_default && !TS_HAS(variable, PUBLIC));
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind == TS_DECLARATION_ACCESS &&
            declaration->name == variable->module_name) {
            is_private = declaration->is_private;
        }
    }
    return !is_private && module->procedure->kind == TS_PROCEDURE_MODULE;
}

static void note_global_use(Survey *survey, const TsSymbol *variable)
{
    if (variable->storage == NULL ||
        ts_contexts_global_use(survey->contexts, variable->storage) != NULL) {
        return;
    }
    TsGlobalUse use = {.storage = variable->storage};
    if (variable->module != NULL && !variable->in_common && !variable->in_equivalence &&
        !TS_HAS(variable, ALLOCATABLE) && !TS_HAS(variable, POINTER) &&
        !ts_type_holds_addresses(variable->type) && is_exported(survey, variable)) {
        use.module = variable->module;
        use.name = variable->module_name;
    }
    TS_PUSH(survey->arena, &survey->contexts->global_uses, use);
}

/* ---- MPI ---- */

static const TsSymbol *find_mapped_array(const Survey *survey)
{
    TS_FOR_EACH (node, survey->nodes) {
        TS_FOR_EACH (declaration, node->procedure->scope->declarations) {
            const TsSymbol *symbol = declaration->symbol;
            if (!node->is_global || declaration->kind != TS_DECLARATION_SYMBOL) {
                continue;
            }
            if (symbol->kind == TS_SYMBOL_VARIABLE && ts_symbol_is_mapped(symbol)) {
                return symbol;
            }
            TS_FOR_EACH (member, symbol->members) {
                if (member->kind == TS_SYMBOL_COMPONENT && ts_symbol_is_mapped(member)) {
                    return member;
                }
            }
        }
    }
    return NULL;
}

static void report_mix(TsDiagnostics *diagnostics, const TsExpression *call, const TsSymbol *array)
{
    TsDiagnostic *error = ts_diagnose(
        diagnostics, TS_SEVERITY_ERROR, "mpi-with-mapping", call->span,
        "the program calls `mpi_%s` outside any EXTRINSIC procedure, and also maps `%s`",
        ts_call_mpi_routine(call), array->name);
    ts_diagnostic_label(diagnostics, error, call->span, "makes it a parallel program already");
    ts_diagnostic_label(diagnostics, error, array->span, "asks Tessera to make it one");
    ts_diagnostic_help(diagnostics, error,
                       "move the MPI calls into an EXTRINSIC(HPF_LOCAL) procedure, or give "
                       "--sequential-mpi if they are meant for one rank");
}

static void check_mpi(Survey *survey, TsDiagnostics *diagnostics)
{
    const TsSymbol *array = find_mapped_array(survey);
    TS_FOR_EACH (node, survey->nodes) {
        if (node->is_global && node->mpi_call != NULL) {
            survey->contexts->calls_mpi = true;
            if (array != NULL) {
                report_mix(diagnostics, node->mpi_call, array);
            }
        }
    }
}

static bool inherit_requests(const Survey *survey, Node *node)
{
    bool posted = node->posts;
    bool completed = node->completes;
    TS_FOR_EACH (key, node->callees) {
        const Node *callee = g_hash_table_lookup(survey->by_key, key);
        node->posts = node->posts || (callee != NULL && callee->posts);
        node->completes = node->completes || (callee != NULL && callee->completes);
    }
    return node->posts != posted || node->completes != completed;
}

static void find_open_requests(Survey *survey)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TS_FOR_EACH (node, survey->nodes) {
            has_changed = inherit_requests(survey, node) || has_changed;
        }
    }
    TS_FOR_EACH (node, survey->nodes) {
        if (node->posts && !node->completes) {
            TS_PUSH(survey->arena, &survey->contexts->leave_requests, node->procedure->key);
        }
    }
}

static void find_self(TsContexts *contexts, const TsUnit *unit)
{
    const char *name = ts_intern("mpi_comm_self");
    TS_FOR_EACH (symbol, unit->symbols) {
        if (!contexts->knows_self && symbol->name == name && symbol->kind == TS_SYMBOL_CONSTANT &&
            symbol->scope != NULL && symbol->initial != NULL) {
            contexts->knows_self = ts_expression_constant(symbol->initial, &contexts->self);
        }
    }
}

/* ---- The whole ---- */

static void survey_nodes(Survey *survey)
{
    TS_FOR_EACH (unit, survey->units) {
        add_nodes(survey, unit->procedure);
        find_self(survey->contexts, unit);
    }
    TS_FOR_EACH (node, survey->nodes) {
        link_node(survey, node);
    }
    mark_contexts(survey);
    TS_FOR_EACH (node, survey->nodes) {
        for (int index = 0; survey->has_serial && node->is_global && index < node->variables.count;
             index++) {
            note_global_use(survey, node->variables.items[index]);
        }
    }
}

const TsContexts *ts_contexts_survey(TsArena *arena, TsUnits units, const TsOptions *options,
                                     TsDiagnostics *diagnostics)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    Survey survey = {arena, scratch, TS_NEW(arena, TsContexts), .by_key = by_key};
    TS_FOR_EACH (unit, units) {
        TS_PUSH(scratch, &survey.units, unit);
    }
    survey_nodes(&survey);
    if (options->sequential_mpi) {
        find_open_requests(&survey);
    } else {
        check_mpi(&survey, diagnostics);
    }
    survey.contexts->remaps = ts_remaps_survey(arena, survey.units.items, survey.units.count);
    return survey.contexts;
}

bool ts_procedure_is_local_only(const TsContexts *contexts, const TsProcedure *procedure)
{
    return is_extrinsic(procedure) ||
           (contexts != NULL && ts_names_contain(&contexts->local_only, procedure->key));
}

void ts_contexts_dump(const TsContexts *contexts, GString *out)
{
    TS_FOR_EACH (source, contexts->extrinsics) {
        g_string_append_printf(out, "extrinsic %s of kind %d\n", source.key, source.kind);
    }
    TS_FOR_EACH (key, contexts->local_only) {
        g_string_append_printf(out, "only local %s\n", key);
    }
    TS_FOR_EACH (key, contexts->leave_requests) {
        g_string_append_printf(out, "leaves requests %s\n", key);
    }
    TS_FOR_EACH (use, contexts->global_uses) {
        g_string_append_printf(out, "global use %s%s\n", use.storage,
                               use.module != NULL ? " exported" : "");
    }
    if (contexts->knows_self) {
        g_string_append_printf(out, "MPI_COMM_SELF %" G_GINT64_FORMAT "\n", contexts->self);
    }
    ts_remaps_survey_dump(contexts->remaps, out);
}

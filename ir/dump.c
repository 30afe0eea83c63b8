/* The text dump of loop form. Empty fields are left out. Symbols are named with their ids; scopes
 * and procedures are numbered as they are first met, and dumped in that order. */
#include "ir/region.h"
#include "ir/tree.h"

typedef struct Dumper {
    GString *out;
    GHashTable *numbers; /* of scopes and procedures, from 1 */
    GPtrArray *scopes;
    GPtrArray *procedures;
    bool in_length; /* the lengths of a length's own nodes follow from their symbols */
} Dumper;

#define X(name) #name,
static const char *const expression_names[] = {TS_EXPRESSION_KINDS(X)};
static const char *const statement_names[] = {TS_STATEMENT_KINDS(X)};
static const char *const attribute_names[] = {TS_ATTRIBUTES(X)};
#undef X
#define X(name, spelling) #name,
static const char *const operation_names[] = {TS_OPERATIONS(X)};
static const char *const reduction_names[] = {TS_REDUCTIONS(X)};
#undef X

/* Each dumps a field under its own name. */
#define NUMBER(owner, field) dump_number(dumper, #field, (gint64)(owner)->field)
#define FLAG(owner, field) dump_flag(dumper, #field, (owner)->field)
#define TEXT(owner, field) dump_text(dumper, #field, (owner)->field)
#define SYMBOL(owner, field) dump_reference(dumper, #field, (owner)->field)
#define SYMBOLS(owner, field) dump_references(dumper, #field, &(owner)->field)
#define EXPRESSION(owner, field) dump_expression(dumper, #field, (owner)->field)
#define EXPRESSIONS(owner, field) dump_expressions(dumper, #field, &(owner)->field)
#define SCOPE(owner, field) dump_link(dumper, #field, (owner)->field, dumper->scopes)
#define PROCEDURE(owner, field) dump_link(dumper, #field, (owner)->field, dumper->procedures)

static void dump_expression(Dumper *dumper, const char *field, const TsExpression *expression);

static void start_line(Dumper *dumper, int depth, const char *word)
{
    enum {
        DEEPEST_INDENT = 40
    };
    g_string_append_printf(dumper->out, "\n%*s%s", 2 * MIN(depth, DEEPEST_INDENT), "", word);
}

static void dump_flag(Dumper *dumper, const char *field, bool is_set)
{
    if (is_set) {
        g_string_append_c(dumper->out, ' ');
        g_string_append(dumper->out, field);
    }
}

static void dump_number(Dumper *dumper, const char *field, gint64 value)
{
    if (value != 0) {
        g_string_append_printf(dumper->out, " %s=%" G_GINT64_FORMAT, field, value);
    }
}

static void dump_text(Dumper *dumper, const char *field, const char *text)
{
    if (text != NULL) {
        g_autofree char *escaped = g_strescape(text, NULL);
        g_string_append_printf(dumper->out, " %s=\"%s\"", field, escaped);
    }
}

static void dump_span(Dumper *dumper, TsSpan span)
{
    if (span.anchor != NULL) {
        g_string_append_c(dumper->out, ' ');
        ts_span_dump(span, dumper->out);
    }
}

static void dump_reference(Dumper *dumper, const char *field, const TsSymbol *symbol)
{
    if (symbol != NULL) {
        g_string_append_printf(dumper->out, " %s=%s#%d", field,
                               symbol->name != NULL ? symbol->name : "", symbol->id);
    }
}

static void dump_references(Dumper *dumper, const char *field, const TsSymbols *symbols)
{
    TS_FOR_EACH (symbol, *symbols) {
        dump_reference(dumper, field, symbol);
    }
}

static void dump_link(Dumper *dumper, const char *field, const void *target, GPtrArray *known)
{
    if (target == NULL) {
        return;
    }
    if (!g_hash_table_contains(dumper->numbers, target)) {
        g_ptr_array_add(known, (void *)target);
        g_hash_table_insert(dumper->numbers, (void *)target, GUINT_TO_POINTER(known->len));
    }
    dump_number(dumper, field, GPOINTER_TO_UINT(g_hash_table_lookup(dumper->numbers, target)));
}

static void dump_type(Dumper *dumper, const TsType *type)
{
    static const char *const names[] = {"none",    "integer",   "real",   "complex",
                                        "logical", "character", "derived"};
    if (type->category != TS_TYPE_NONE || type->kind != 0) {
        g_string_append_printf(dumper->out, " %s*%d", names[type->category], type->kind);
    }
    SYMBOL(type, derived);
    FLAG(type, polymorphic);
    if (!dumper->in_length) {
        dumper->in_length = true;
        EXPRESSION(type, length);
        dumper->in_length = false;
    }
}

static void dump_node(Dumper *dumper, const TsExpression *node)
{
    g_string_append(dumper->out, expression_names[node->kind]);
    dump_flag(dumper, operation_names[node->operation], node->operation != TS_OPERATION_NONE);
    SYMBOL(node, symbol);
    NUMBER(node, value);
    TEXT(node, text);
    TEXT(node, keyword);
    TEXT(node, intrinsic);
    NUMBER(node, style);
    dump_type(dumper, &node->type);
    NUMBER(node, rank);
    FLAG(node, has_type_specification);
    FLAG(node, reads_old_value);
    dump_flag(dumper, "base", node->base != NULL);
    dump_span(dumper, node->span);
}

/* As (node children...), with `-` for an empty operand. */
static void dump_tree(Dumper *dumper, const TsExpression *root)
{
    static const TsExpression closing;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)root);
    while (pending->len > 0) {
        const TsExpression *node = g_ptr_array_steal_index(pending, pending->len - 1);
        if (node == NULL || node == &closing) {
            g_string_append_c(dumper->out, node == NULL ? '-' : ')');
            continue;
        }
        g_string_append_c(dumper->out, '(');
        dump_node(dumper, node);
        g_ptr_array_add(pending, (void *)&closing);
        for (int i = node->operands.count - 1; i >= 0; i--) {
            g_ptr_array_add(pending, node->operands.items[i]);
        }
        if (node->base != NULL) {
            g_ptr_array_add(pending, node->base);
        }
    }
}

static void dump_expression(Dumper *dumper, const char *field, const TsExpression *expression)
{
    if (expression != NULL) {
        dump_flag(dumper, field, true);
        dump_tree(dumper, expression);
    }
}

static void dump_expressions(Dumper *dumper, const char *field, const TsExpressions *expressions)
{
    dump_flag(dumper, field, expressions->count > 0);
    TS_FOR_EACH (expression, *expressions) {
        dump_tree(dumper, expression);
    }
}

static void dump_bounds(Dumper *dumper, const char *field, const TsBounds *bounds, int count)
{
    for (int i = 0; bounds != NULL && i < count; i++) {
        dump_flag(dumper, field, true);
        EXPRESSION(&bounds[i], lower);
        EXPRESSION(&bounds[i], upper);
    }
}

static void dump_mapping(Dumper *dumper, const TsMapping *mapping, int depth)
{
    if (mapping == NULL) {
        return;
    }
    start_line(dumper, depth, "mapping");
    NUMBER(mapping, kind);
    dump_span(dumper, mapping->span);
    FLAG(mapping, descriptive);
    SYMBOL(mapping, onto);
    SYMBOL(mapping, target);
    dump_bounds(dumper, "shadow", mapping->shadows.items, mapping->shadows.count);
    TS_FOR_EACH (format, mapping->formats) {
        start_line(dumper, depth + 1, "format");
        NUMBER(&format, kind);
        EXPRESSION(&format, size);
    }
    TS_FOR_EACH (alignment, mapping->axes) {
        start_line(dumper, depth + 1, "alignment");
        NUMBER(&alignment, kind);
        NUMBER(&alignment, axis);
        EXPRESSION(&alignment, stride);
        EXPRESSION(&alignment, offset);
    }
}

static void dump_symbol(Dumper *dumper, const TsSymbol *symbol)
{
    start_line(dumper, 0, "symbol");
    TEXT(symbol, name);
    NUMBER(symbol, id);
    NUMBER(symbol, kind);
    dump_span(dumper, symbol->span);
    for (guint bit = 0; bit < G_N_ELEMENTS(attribute_names); bit++) {
        dump_flag(dumper, attribute_names[bit], ((symbol->attributes >> bit) & 1) != 0);
    }
    dump_type(dumper, &symbol->type);
    NUMBER(symbol, shape);
    NUMBER(symbol, rank);
    dump_bounds(dumper, "axis", symbol->bounds, symbol->rank);
    EXPRESSION(symbol, initial);
    SCOPE(symbol, scope);
    TEXT(symbol, module);
    TEXT(symbol, module_name);
    TEXT(symbol, binding_label);
    TEXT(symbol, storage);
    NUMBER(symbol, storage_offset);
    NUMBER(symbol, storage_size);
    FLAG(symbol, in_common);
    FLAG(symbol, in_equivalence);
    TEXT(symbol, definition);
    TEXT(symbol, clone);
    PROCEDURE(symbol, interface);
    FLAG(symbol, interface_is_inferred);
    SYMBOL(symbol, interface_name);
    TEXT(symbol, passed_dummy);
    SYMBOLS(symbol, members);
    SYMBOL(symbol, parent_type);
    SYMBOLS(symbol, finalizers);
    FLAG(symbol, is_distributed);
    NUMBER(symbol, distributed_axes);
    dump_mapping(dumper, symbol->mapping, 1);
}

static void dump_assertion(Dumper *dumper, const TsAssertion *assertion, int depth)
{
    if (assertion != NULL) {
        start_line(dumper, depth, "assertion");
        dump_span(dumper, assertion->span);
        FLAG(assertion, independent);
        SYMBOLS(assertion, new_variables);
        SYMBOLS(assertion, reductions);
        EXPRESSION(assertion, home);
    }
}

static void dump_range(Dumper *dumper, const TsRange *range)
{
    dump_flag(dumper, "range", true);
    EXPRESSION(range, first);
    EXPRESSION(range, last);
    EXPRESSION(range, step);
}

static void dump_window(Dumper *dumper, const TsWindow *window, int depth)
{
    start_line(dumper, depth, "window");
    SYMBOL(window, array);
    SYMBOL(window, local);
    NUMBER(window, periodic_axes);
    FLAG(window, is_snapshot);
    NUMBER(window, role);
    NUMBER(window, reduction);
    NUMBER(window, inspected_axes);
    for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
        g_string_append_printf(dumper->out, " %d*%" G_GINT64_FORMAT, window->coordinates[axis],
                               window->scales[axis]);
    }
    TS_FOR_EACH (need, window->needs) {
        start_line(dumper, depth + 1, "need");
        NUMBER(&need, kind);
        for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
            dump_range(dumper, &need.ranges[axis]);
        }
    }
}

static void dump_cut(Dumper *dumper, const TsCut *cut, int depth)
{
    start_line(dumper, depth, "cut");
    NUMBER(cut, loop);
    NUMBER(cut, axis);
    EXPRESSION(cut, least);
    EXPRESSION(cut, greatest);
    TS_FOR_EACH (follower, cut->followers) {
        start_line(dumper, depth + 1, "follower");
        NUMBER(&follower, axis);
        NUMBER(&follower, scale);
        EXPRESSION(&follower, low);
        EXPRESSION(&follower, high);
    }
}

static void dump_jam(Dumper *dumper, const TsJam *jam, int depth)
{
    start_line(dumper, depth, "jam");
    NUMBER(jam, loop);
    NUMBER(jam, factor);
    FLAG(jam, keeps_order);
    FLAG(jam, is_spread);
    SYMBOLS(jam, copied);
    SYMBOLS(jam, inherited);
    SYMBOLS(jam, ahead);
    TS_FOR_EACH (loop, jam->joined) {
        dump_number(dumper, "joined", loop);
    }
}

static void dump_region(Dumper *dumper, const TsRegion *region, int depth)
{
    if (region == NULL) {
        return;
    }
    start_line(dumper, depth, "region");
    SYMBOL(region, home);
    SYMBOLS(region, privates);
    SYMBOLS(region, last_values);
    SYMBOLS(region, carried);
    FLAG(region, is_detached);
    FLAG(region, is_pipelined);
    FLAG(region, defers);
    FLAG(region, reads_clocks);
    FLAG(region, has_guarded_calls);
    TS_FOR_EACH (reduction, region->reductions) {
        dump_reference(dumper, reduction_names[reduction.kind], reduction.variable);
        dump_reference(dumper, "column", reduction.column);
    }
    TS_FOR_EACH (coordinate, region->coordinates) {
        start_line(dumper, depth + 1, "coordinate");
        NUMBER(&coordinate, axis);
        NUMBER(&coordinate, scale);
        NUMBER(&coordinate, reach);
        EXPRESSION(&coordinate, offset);
        dump_range(dumper, &coordinate.range);
        TS_FOR_EACH (loop, coordinate.loops) {
            dump_number(dumper, "loop", loop);
        }
    }
    for (int i = 0; i < region->windows.count; i++) {
        dump_window(dumper, &region->windows.items[i], depth + 1);
    }
    TS_FOR_EACH (jam, region->jams) {
        dump_jam(dumper, &jam, depth + 1);
    }
    TS_FOR_EACH (cut, region->cuts) {
        dump_cut(dumper, &cut, depth + 1);
    }
    TS_FOR_EACH (inspector, region->inspectors) {
        start_line(dumper, depth + 1, "inspector");
        NUMBER(&inspector, window);
        FLAG(&inspector, is_repeatable);
        EXPRESSIONS(&inspector, inputs);
        TS_FOR_EACH (source, inspector.sources) {
            dump_number(dumper, "source", source);
        }
    }
}

static void dump_statement(Dumper *dumper, const TsStatement *statement, int depth)
{
    start_line(dumper, depth, statement_names[statement->kind]);
    NUMBER(statement, id);
    dump_span(dumper, statement->span);
    dump_flag(dumper, "origins", statement->origins.count > 0);
    TS_FOR_EACH (origin, statement->origins) {
        dump_span(dumper, origin);
    }
    NUMBER(statement, label);
    NUMBER(statement, construct);
    TEXT(statement, text);
    TEXT(statement, directive);
    NUMBER(statement, is_added);
    NUMBER(statement, is_fallback);
    dump_type(dumper, &statement->type);
    EXPRESSION(statement, target);
    EXPRESSION(statement, value);
    EXPRESSION(statement, condition);
    EXPRESSION(statement, first);
    EXPRESSION(statement, last);
    EXPRESSION(statement, step);
    EXPRESSIONS(statement, items);
    EXPRESSIONS(statement, controls);
    SYMBOLS(statement, symbols);
    SCOPE(statement, scope);
    PROCEDURE(statement, entry);
    NUMBER(statement, body.count);
    NUMBER(statement, otherwise.count);
    dump_mapping(dumper, statement->mapping, depth + 1);
    dump_assertion(dumper, statement->assertion, depth + 1);
    dump_region(dumper, statement->region, depth + 1);
    TS_FOR_EACH (nested, statement->body) {
        dump_statement(dumper, nested, depth + 1);
    }
    TS_FOR_EACH (nested, statement->otherwise) {
        dump_statement(dumper, nested, depth + 1);
    }
}

static void dump_declaration(Dumper *dumper, const TsDeclaration *declaration)
{
    start_line(dumper, 1, "declaration");
    NUMBER(declaration, kind);
    dump_span(dumper, declaration->span);
    TEXT(declaration, name);
    TEXT(declaration, text);
    SYMBOL(declaration, symbol);
    SYMBOLS(declaration, symbols);
    TS_FOR_EACH (rename, declaration->renames) {
        TEXT(&rename, local);
        TEXT(&rename, original);
        FLAG(&rename, is_hpf_only);
    }
    EXPRESSIONS(declaration, objects);
    EXPRESSIONS(declaration, values);
    FLAG(declaration, only);
    FLAG(declaration, intrinsic_module);
    FLAG(declaration, is_private);
    FLAG(declaration, is_saved);
}

static void dump_scope(Dumper *dumper, const TsScope *scope)
{
    start_line(dumper, 0, "scope");
    dump_link(dumper, "number", scope, dumper->scopes);
    SCOPE(scope, parent);
    PROCEDURE(scope, procedure);
    FLAG(scope, private_by_default);
    TS_FOR_EACH (declaration, scope->declarations) {
        dump_declaration(dumper, declaration);
    }
}

static void dump_procedure(Dumper *dumper, const TsProcedure *procedure)
{
    start_line(dumper, 0, "procedure");
    dump_link(dumper, "number", procedure, dumper->procedures);
    NUMBER(procedure, kind);
    TEXT(procedure, name);
    TEXT(procedure, key);
    TEXT(procedure, ancestry);
    dump_span(dumper, procedure->span);
    SCOPE(procedure, scope);
    SYMBOLS(procedure, dummies);
    SYMBOL(procedure, result);
    PROCEDURE(procedure, host);
    NUMBER(procedure, extrinsic);
    TEXT(procedure, binding_label);
    FLAG(procedure, is_bind_c);
    FLAG(procedure, is_pure);
    FLAG(procedure, is_impure);
    FLAG(procedure, is_elemental);
    FLAG(procedure, is_recursive);
    FLAG(procedure, is_separate);
    FLAG(procedure, has_entries);
    TS_FOR_EACH (contained, procedure->contained) {
        dump_link(dumper, "contains", contained, dumper->procedures);
    }
    TS_FOR_EACH (statement, procedure->body) {
        dump_statement(dumper, statement, 1);
    }
}

static void dump_unit(Dumper *dumper, const TsUnit *unit)
{
    g_string_append(dumper->out, "unit");
    TEXT(unit, key);
    TEXT(unit, module);
    PROCEDURE(unit, procedure);
    NUMBER(unit, statement_count);
    FLAG(unit, has_errors);
    SYMBOLS(unit, supplied);
    start_line(dumper, 0, "visible");
    TS_FOR_EACH (roll, unit->visible_rolls) {
        dump_flag(dumper, roll, true);
    }
    TS_FOR_EACH (name, unit->visible_names) {
        dump_flag(dumper, name, true);
    }
    TS_FOR_EACH (symbol, unit->symbols) {
        dump_symbol(dumper, symbol);
    }
    guint procedures = 0;
    guint scopes = 0;
    while (procedures < dumper->procedures->len || scopes < dumper->scopes->len) {
        if (scopes < dumper->scopes->len) {
            dump_scope(dumper, g_ptr_array_index(dumper->scopes, scopes++));
        } else {
            dump_procedure(dumper, g_ptr_array_index(dumper->procedures, procedures++));
        }
    }
    g_string_append_c(dumper->out, '\n');
}

void ts_unit_dump(const TsUnit *unit, GString *out)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scopes = g_ptr_array_new();
    g_autoptr(GPtrArray) procedures = g_ptr_array_new();
    Dumper dumper = {.out = out, .numbers = numbers, .scopes = scopes, .procedures = procedures};
    dump_unit(&dumper, unit);
}

void ts_expression_dump(const TsExpression *expression, GString *out)
{
    Dumper dumper = {.out = out};
    dump_tree(&dumper, expression);
}

/* Copying loop form. One copier serves every purpose; they differ only in which symbols, scopes
 * and procedures are copied and which are shared. */
#include "ir/region.h"
#include "ir/tree.h"

typedef enum Reach {
    REACH_NODES,     /* expressions and statements alone */
    REACH_UNIT,      /* everything */
    REACH_PROCEDURE, /* what is declared inside `root` */
    REACH_INTERFACE, /* everything but bodies and hosts, into another unit */
} Reach;

/* An interface's scope, whose declarations are chosen once all its symbols are known. */
typedef struct ScopePair {
    const TsScope *original;
    TsScope *copy;
} ScopePair;

typedef struct Copier {
    TsArena *arena;
    Reach reach;
    TsUnit *unit; /* numbers the new symbols; NULL if they keep their ids */
    const TsScope *root;
    GHashTable *symbols;   /* originals to copies */
    GHashTable *others;    /* the same for scopes, procedures and character lengths */
    GPtrArray *unfinished; /* symbols whose fields still point to originals */
    GArray *interface_scopes;
} Copier;

/* Gives a list storage of its own. */
#define DETACH(copier, list)                                                                       \
    ((list)->items = duplicate_items(copier, (const void *)(list)->items, (list)->count,           \
                                     sizeof(__typeof__(*(list)->items))),                          \
     (list)->capacity = (list)->count)

#define DUPLICATE(copier, node)                                                                    \
    ts_arena_duplicate((copier)->arena, node, sizeof(__typeof__(*(node))))

static TsExpression *copy_expression(Copier *copier, const TsExpression *expression);
static TsProcedure *copy_procedure(Copier *copier, const TsProcedure *procedure);
static TsScope *copy_scope(Copier *copier, const TsScope *scope);

static void *duplicate_items(Copier *copier, const void *items, int count, gsize size)
{
    if (items == NULL || count <= 0) {
        return NULL;
    }
    return ts_arena_duplicate(copier->arena, items, (gsize)count * size);
}

static bool reaches(const Copier *copier, const TsScope *scope)
{
    if (copier->reach != REACH_PROCEDURE) {
        return copier->reach != REACH_NODES;
    }
    while (scope != NULL && scope != copier->root) {
        scope = scope->parent;
    }
    return scope != NULL;
}

/* The copy's fields are filled in later, so that chains of symbols cost no stack. */
static TsSymbol *copy_symbol(Copier *copier, const TsSymbol *symbol)
{
    if (symbol == NULL || !reaches(copier, symbol->scope)) {
        return (TsSymbol *)symbol;
    }
    TsSymbol *copy = g_hash_table_lookup(copier->symbols, symbol);
    if (copy != NULL) {
        return copy;
    }
    copy = DUPLICATE(copier, symbol);
    if (copier->unit != NULL) {
        copy->id = copier->unit->symbols.count;
        TS_PUSH(copier->arena, &copier->unit->symbols, copy);
    }
    g_hash_table_insert(copier->symbols, (void *)symbol, copy);
    g_ptr_array_add(copier->unfinished, copy);
    return copy;
}

static void copy_symbols(Copier *copier, TsSymbols *symbols)
{
    DETACH(copier, symbols);
    for (int i = 0; i < symbols->count; i++) {
        symbols->items[i] = copy_symbol(copier, symbols->items[i]);
    }
}

/* A length that several types share stays shared between their copies. */
static void copy_type(Copier *copier, TsType *type)
{
    type->derived = copy_symbol(copier, type->derived);
    if (type->length == NULL || copier->reach == REACH_NODES) {
        return;
    }
    TsExpression *length = g_hash_table_lookup(copier->others, type->length);
    if (length == NULL) {
        length = copy_expression(copier, type->length);
        g_hash_table_insert(copier->others, type->length, length);
    }
    type->length = length;
}

static bool copy_node(TsExpression **place, void *data)
{
    Copier *copier = data;
    TsExpression *copy = DUPLICATE(copier, *place);
    DETACH(copier, &copy->operands);
    copy->symbol = copy_symbol(copier, copy->symbol);
    if (copy->has_type_specification) {
        copy->type.derived = copy_symbol(copier, copy->type.derived);
    } else {
        copy_type(copier, &copy->type);
    }
    *place = copy;
    return true;
}

static TsExpression *copy_expression(Copier *copier, const TsExpression *expression)
{
    TsExpression *root = (TsExpression *)expression;
    ts_expression_walk(&root, copy_node, copier);
    return root;
}

static void copy_expressions(Copier *copier, TsExpressions *expressions)
{
    DETACH(copier, expressions);
    for (int i = 0; i < expressions->count; i++) {
        expressions->items[i] = copy_expression(copier, expressions->items[i]);
    }
}

static TsMapping *copy_mapping(Copier *copier, const TsMapping *mapping)
{
    if (mapping == NULL) {
        return NULL;
    }
    TsMapping *copy = DUPLICATE(copier, mapping);
    DETACH(copier, &copy->formats);
    DETACH(copier, &copy->axes);
    DETACH(copier, &copy->shadows);
    copy->onto = copy_symbol(copier, copy->onto);
    copy->target = copy_symbol(copier, copy->target);
    ts_mapping_walk_expressions(copy, copy_node, copier);
    return copy;
}

static void finish_symbol(Copier *copier, TsSymbol *symbol)
{
    symbol->bounds = duplicate_items(copier, symbol->bounds, symbol->rank, sizeof(TsBounds));
    for (int axis = 0; symbol->bounds != NULL && axis < symbol->rank; axis++) {
        symbol->bounds[axis].lower = copy_expression(copier, symbol->bounds[axis].lower);
        symbol->bounds[axis].upper = copy_expression(copier, symbol->bounds[axis].upper);
    }
    copy_type(copier, &symbol->type);
    symbol->initial = copy_expression(copier, symbol->initial);
    symbol->scope = copy_scope(copier, symbol->scope);
    symbol->interface = copy_procedure(copier, symbol->interface);
    symbol->interface_name = copy_symbol(copier, symbol->interface_name);
    copy_symbols(copier, &symbol->members);
    symbol->parent_type = copy_symbol(copier, symbol->parent_type);
    copy_symbols(copier, &symbol->finalizers);
    symbol->mapping = copy_mapping(copier, symbol->mapping);
}

static TsAssertion *copy_assertion(Copier *copier, const TsAssertion *assertion)
{
    if (assertion == NULL) {
        return NULL;
    }
    TsAssertion *copy = DUPLICATE(copier, assertion);
    copy_symbols(copier, &copy->new_variables);
    copy_symbols(copier, &copy->reductions);
    copy->home = copy_expression(copier, copy->home);
    return copy;
}

static void copy_range(Copier *copier, TsRange *range)
{
    range->first = copy_expression(copier, range->first);
    range->last = copy_expression(copier, range->last);
    range->step = copy_expression(copier, range->step);
}

static void copy_window(Copier *copier, TsWindow *window)
{
    window->array = copy_symbol(copier, window->array);
    window->local = copy_symbol(copier, window->local);
    DETACH(copier, &window->needs);
    for (int i = 0; i < window->needs.count; i++) {
        for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
            copy_range(copier, &window->needs.items[i].ranges[axis]);
        }
    }
}

static void copy_inspector(Copier *copier, TsInspector *inspector)
{
    DETACH(copier, &inspector->sources);
    DETACH(copier, &inspector->inputs);
    for (int i = 0; i < inspector->inputs.count; i++) {
        inspector->inputs.items[i] = copy_expression(copier, inspector->inputs.items[i]);
    }
}

static void copy_cut(Copier *copier, TsCut *cut)
{
    cut->least = copy_expression(copier, cut->least);
    cut->greatest = copy_expression(copier, cut->greatest);
    DETACH(copier, &cut->followers);
    for (int i = 0; i < cut->followers.count; i++) {
        TsCutAxis *follower = &cut->followers.items[i];
        follower->low = copy_expression(copier, follower->low);
        follower->high = copy_expression(copier, follower->high);
    }
}

static TsRegion *copy_region(Copier *copier, const TsRegion *region)
{
    if (region == NULL) {
        return NULL;
    }
    TsRegion *copy = DUPLICATE(copier, region);
    copy->home = copy_symbol(copier, copy->home);
    DETACH(copier, &copy->coordinates);
    for (int i = 0; i < copy->coordinates.count; i++) {
        TsCoordinate *coordinate = &copy->coordinates.items[i];
        coordinate->offset = copy_expression(copier, coordinate->offset);
        copy_range(copier, &coordinate->range);
        DETACH(copier, &coordinate->loops);
    }
    DETACH(copier, &copy->windows);
    for (int i = 0; i < copy->windows.count; i++) {
        copy_window(copier, &copy->windows.items[i]);
    }
    DETACH(copier, &copy->reductions);
    for (int i = 0; i < copy->reductions.count; i++) {
        TsReduction *reduction = &copy->reductions.items[i];
        reduction->variable = copy_symbol(copier, reduction->variable);
        reduction->column = copy_symbol(copier, reduction->column);
    }
    copy_symbols(copier, &copy->privates);
    copy_symbols(copier, &copy->last_values);
    copy_symbols(copier, &copy->carried);
    DETACH(copier, &copy->jams);
    for (int i = 0; i < copy->jams.count; i++) {
        DETACH(copier, &copy->jams.items[i].joined);
        copy_symbols(copier, &copy->jams.items[i].copied);
        copy_symbols(copier, &copy->jams.items[i].inherited);
        copy_symbols(copier, &copy->jams.items[i].ahead);
    }
    DETACH(copier, &copy->cuts);
    for (int i = 0; i < copy->cuts.count; i++) {
        copy_cut(copier, &copy->cuts.items[i]);
    }
    DETACH(copier, &copy->inspectors);
    for (int i = 0; i < copy->inspectors.count; i++) {
        copy_inspector(copier, &copy->inspectors.items[i]);
    }
    return copy;
}

static void copy_statements(Copier *copier, TsStatements *statements);

static TsStatement *copy_statement(Copier *copier, const TsStatement *statement)
{
    TsStatement *copy = DUPLICATE(copier, statement);
    DETACH(copier, &copy->origins);
    DETACH(copier, &copy->items);
    DETACH(copier, &copy->controls);
    copy->mapping = NULL;
    ts_statement_walk_expressions(copy, copy_node, copier);
    copy->mapping = copy_mapping(copier, statement->mapping);
    copy->type.derived = copy_symbol(copier, copy->type.derived);
    copy_symbols(copier, &copy->symbols);
    copy->scope = copy_scope(copier, copy->scope);
    copy->entry = copy_procedure(copier, copy->entry);
    copy->assertion = copy_assertion(copier, copy->assertion);
    copy->region = copy_region(copier, copy->region);
    copy_statements(copier, &copy->body);
    copy_statements(copier, &copy->otherwise);
    return copy;
}

static void copy_statements(Copier *copier, TsStatements *statements)
{
    DETACH(copier, statements);
    for (int i = 0; i < statements->count; i++) {
        statements->items[i] = copy_statement(copier, statements->items[i]);
    }
}

static TsDeclaration *copy_declaration(Copier *copier, const TsDeclaration *declaration)
{
    TsDeclaration *copy = DUPLICATE(copier, declaration);
    copy->symbol = copy_symbol(copier, copy->symbol);
    copy_symbols(copier, &copy->symbols);
    DETACH(copier, &copy->renames);
    copy_expressions(copier, &copy->objects);
    copy_expressions(copier, &copy->values);
    return copy;
}

static TsScope *copy_scope(Copier *copier, const TsScope *scope)
{
    if (scope == NULL || !reaches(copier, scope)) {
        return (TsScope *)scope;
    }
    TsScope *copy = g_hash_table_lookup(copier->others, scope);
    if (copy != NULL || copier->reach == REACH_INTERFACE) {
        return copy;
    }
    copy = DUPLICATE(copier, scope);
    g_hash_table_insert(copier->others, (void *)scope, copy);
    copy->parent = copy_scope(copier, scope->parent);
    copy->procedure = copy_procedure(copier, scope->procedure);
    DETACH(copier, &copy->declarations);
    for (int i = 0; i < copy->declarations.count; i++) {
        copy->declarations.items[i] = copy_declaration(copier, copy->declarations.items[i]);
    }
    return copy;
}

static void reduce_to_interface(Copier *copier, TsProcedure *copy)
{
    copy->body = (TsStatements){0};
    copy->contained = (TsProcedures){0};
    copy->host = NULL;
    if (copy->scope != NULL && !g_hash_table_contains(copier->others, copy->scope)) {
        ScopePair pair = {copy->scope, TS_NEW(copier->arena, TsScope)};
        pair.copy->procedure = copy;
        g_hash_table_insert(copier->others, copy->scope, pair.copy);
        g_array_append_val(copier->interface_scopes, pair);
    }
}

static TsProcedure *copy_procedure(Copier *copier, const TsProcedure *procedure)
{
    if (procedure == NULL || !reaches(copier, procedure->scope)) {
        return (TsProcedure *)procedure;
    }
    TsProcedure *copy = g_hash_table_lookup(copier->others, procedure);
    if (copy != NULL) {
        return copy;
    }
    copy = DUPLICATE(copier, procedure);
    g_hash_table_insert(copier->others, (void *)procedure, copy);
    if (copier->reach == REACH_INTERFACE) {
        reduce_to_interface(copier, copy);
    }
    copy->scope = copy_scope(copier, copy->scope);
    copy->host = copy_procedure(copier, copy->host);
    copy_symbols(copier, &copy->dummies);
    copy->result = copy_symbol(copier, copy->result);
    copy_statements(copier, &copy->body);
    DETACH(copier, &copy->contained);
    for (int i = 0; i < copy->contained.count; i++) {
        copy->contained.items[i] = copy_procedure(copier, copy->contained.items[i]);
    }
    return copy;
}

/* An interface keeps its USE statements and declares what its dummies need, so a caller does not
 * depend on the callee's local variables. */
static void declare_interface(Copier *copier, ScopePair pair)
{
    TS_FOR_EACH (declaration, pair.original->declarations) {
        bool declares_one = declaration->kind == TS_DECLARATION_SYMBOL ||
                            declaration->kind == TS_DECLARATION_INTERFACE;
        if (declaration->kind == TS_DECLARATION_USE ||
            (declares_one && g_hash_table_contains(copier->symbols, declaration->symbol))) {
            TS_PUSH(copier->arena, &pair.copy->declarations, copy_declaration(copier, declaration));
        }
    }
}

/* `symbols` may be NULL. */
static Copier open_copier(TsArena *arena, Reach reach, TsUnit *unit, GHashTable *symbols)
{
    return (Copier){
        .arena = arena,
        .reach = reach,
        .unit = unit,
        .symbols = symbols != NULL ? g_hash_table_ref(symbols) : g_hash_table_new(NULL, NULL),
        .others = g_hash_table_new(NULL, NULL),
        .unfinished = g_ptr_array_new(),
        .interface_scopes = g_array_new(FALSE, FALSE, sizeof(ScopePair)),
    };
}

static void close_copier(Copier *copier)
{
    for (guint i = 0; i < copier->unfinished->len; i++) {
        finish_symbol(copier, g_ptr_array_index(copier->unfinished, i));
    }
    for (guint i = 0; i < copier->interface_scopes->len; i++) {
        declare_interface(copier, g_array_index(copier->interface_scopes, ScopePair, i));
    }
    g_hash_table_unref(copier->symbols);
    g_hash_table_unref(copier->others);
    g_ptr_array_unref(copier->unfinished);
    g_array_unref(copier->interface_scopes);
}

TsExpression *ts_expression_copy(TsArena *arena, const TsExpression *expression)
{
    Copier copier = {.arena = arena, .reach = REACH_NODES};
    return copy_expression(&copier, expression);
}

TsStatement *ts_statement_copy(TsArena *arena, const TsStatement *statement)
{
    Copier copier = {.arena = arena, .reach = REACH_NODES};
    return statement == NULL ? NULL : copy_statement(&copier, statement);
}

TsUnit *ts_unit_copy(TsArena *arena, const TsUnit *unit)
{
    Copier copier = open_copier(arena, REACH_UNIT, NULL, NULL);
    TsUnit *copy = DUPLICATE(&copier, unit);
    copy_symbols(&copier, &copy->symbols);
    copy_symbols(&copier, &copy->supplied);
    DETACH(&copier, &copy->visible_names);
    DETACH(&copier, &copy->visible_rolls);
    copy->procedure = copy_procedure(&copier, copy->procedure);
    close_copier(&copier);
    return copy;
}

TsProcedure *ts_procedure_duplicate(TsArena *arena, TsUnit *unit, const TsProcedure *procedure)
{
    Copier copier = open_copier(arena, REACH_PROCEDURE, unit, NULL);
    copier.root = procedure->scope;
    TsProcedure *copy = copy_procedure(&copier, procedure);
    close_copier(&copier);
    return copy;
}

TsSymbol *ts_symbol_import(TsArena *arena, TsUnit *unit, const TsSymbol *foreign,
                           GHashTable *imported)
{
    Copier copier = open_copier(arena, REACH_INTERFACE, unit, imported);
    TsSymbol *copy = copy_symbol(&copier, foreign);
    close_copier(&copier);
    return copy;
}

TsProcedure *ts_interface_import(TsArena *arena, TsUnit *unit, const TsProcedure *foreign,
                                 GHashTable *imported)
{
    Copier copier = open_copier(arena, REACH_INTERFACE, unit, imported);
    TsProcedure *copy = copy_procedure(&copier, foreign);
    close_copier(&copier);
    return copy;
}

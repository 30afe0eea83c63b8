/* Making loop form: expressions, statements, names and imports. */
#include "ir/build.h"

#include "ir/tree.h"
#include "ir/visible.h"

#include <string.h>

enum {
    DEFAULT_KIND = 4,
    WIDE_KIND = 8,
    LONGEST_NAME = 63
};

TsType ts_type(TsCategory category, int kind)
{
    return (TsType){.category = category, .kind = kind};
}

TsExpression *ts_build_expression(TsBuilder *builder, TsExpressionKind kind)
{
    TsExpression *expression = TS_NEW(builder->arena, TsExpression);
    expression->kind = kind;
    expression->span = builder->origin;
    return expression;
}

TsExpression *ts_build_integer(TsBuilder *builder, gint64 value)
{
    TsExpression *integer = ts_build_expression(builder, TS_EXPRESSION_INTEGER);
    bool is_narrow = value >= -G_MAXINT32 && value <= G_MAXINT32;
    integer->type = ts_type(TS_TYPE_INTEGER, is_narrow ? DEFAULT_KIND : WIDE_KIND);
    integer->value = value;
    return integer;
}

TsExpression *ts_build_logical(TsBuilder *builder, bool value)
{
    TsExpression *literal = ts_build_expression(builder, TS_EXPRESSION_LITERAL);
    literal->type = ts_type(TS_TYPE_LOGICAL, DEFAULT_KIND);
    literal->text = ts_intern(value ? ".true." : ".false.");
    return literal;
}

TsExpression *ts_build_string(TsBuilder *builder, const char *bytes)
{
    g_autoptr(GString) quoted = g_string_new(bytes);
    g_string_replace(quoted, "'", "''", 0);
    TsExpression *literal = ts_build_expression(builder, TS_EXPRESSION_LITERAL);
    literal->type = ts_type(TS_TYPE_CHARACTER, 1);
    literal->type.length = ts_build_integer(builder, (gint64)strlen(bytes));
    literal->text = ts_intern_printf("'%s'", quoted->str);
    return literal;
}

TsExpression *ts_build_name(TsBuilder *builder, TsSymbol *symbol)
{
    TsExpression *name = ts_build_expression(builder, TS_EXPRESSION_NAME);
    name->symbol = symbol;
    name->type = symbol->type;
    name->rank = symbol->rank;
    return name;
}

TsExpression *ts_build_unary(TsBuilder *builder, TsOperation operation, TsExpression *operand)
{
    TsExpression *unary = ts_build_expression(builder, TS_EXPRESSION_UNARY);
    unary->operation = operation;
    unary->type = operand->type;
    unary->rank = operand->rank;
    TS_PUSH(builder->arena, &unary->operands, operand);
    return unary;
}

/* Relies on the order of the numeric categories. */
static TsType promoted_type(TsType left, TsType right)
{
    if (left.category == TS_TYPE_NONE || right.category == TS_TYPE_NONE) {
        return left.category == TS_TYPE_NONE ? right : left;
    }
    if ((left.category == TS_TYPE_INTEGER) != (right.category == TS_TYPE_INTEGER)) {
        return left.category == TS_TYPE_INTEGER ? right : left;
    }
    return ts_type(MAX(left.category, right.category), MAX(left.kind, right.kind));
}

TsExpression *ts_build_binary(TsBuilder *builder, TsOperation operation, TsExpression *left,
                              TsExpression *right)
{
    TsExpression *binary = ts_build_expression(builder, TS_EXPRESSION_BINARY);
    bool compares = operation >= TS_OPERATION_EQUAL && operation <= TS_OPERATION_GREATER_EQUAL;
    binary->operation = operation;
    binary->type =
        compares ? ts_type(TS_TYPE_LOGICAL, DEFAULT_KIND) : promoted_type(left->type, right->type);
    binary->rank = MAX(left->rank, right->rank);
    TS_PUSH(builder->arena, &binary->operands, left);
    TS_PUSH(builder->arena, &binary->operands, right);
    return binary;
}

TsExpression *ts_build_subscript(TsBuilder *builder, TsExpression *base, TsExpressions subscripts)
{
    TsExpression *reference = ts_build_expression(builder, TS_EXPRESSION_SUBSCRIPT);
    reference->base = base;
    reference->operands = subscripts;
    reference->type = base->type;
    TS_FOR_EACH (subscript, subscripts) {
        if (subscript->kind == TS_EXPRESSION_TRIPLET || subscript->kind == TS_EXPRESSION_COLON ||
            subscript->rank > 0) {
            reference->rank++;
        }
    }
    if (reference->rank == 0 && base->kind == TS_EXPRESSION_COMPONENT) {
        reference->rank = base->base->rank;
    }
    return reference;
}

TsExpression *ts_build_triplet(TsBuilder *builder, TsExpression *first, TsExpression *last,
                               TsExpression *step)
{
    TsExpression *triplet = ts_build_expression(builder, TS_EXPRESSION_TRIPLET);
    triplet->type = ts_type(TS_TYPE_INTEGER, DEFAULT_KIND);
    triplet->rank = 1;
    TS_PUSH(builder->arena, &triplet->operands, first);
    TS_PUSH(builder->arena, &triplet->operands, last);
    TS_PUSH(builder->arena, &triplet->operands, step);
    return triplet;
}

TsExpression *ts_build_component(TsBuilder *builder, TsExpression *base, const char *name,
                                 TsType type)
{
    name = ts_intern(name);
    TsSymbol *symbol = NULL;
    TS_FOR_EACH (present, builder->unit->supplied) {
        if (present->kind == TS_SYMBOL_COMPONENT && present->name == name &&
            present->type.category == type.category && present->type.kind == type.kind &&
            present->type.derived == type.derived) {
            symbol = present;
        }
    }
    if (symbol == NULL) {
        symbol = ts_build_symbol(builder, TS_SYMBOL_COMPONENT, name);
        symbol->type = type;
        symbol->attributes = TS_ATTRIBUTE(GENERATED);
        TS_PUSH(builder->arena, &builder->unit->supplied, symbol);
    }
    TsExpression *component = ts_build_expression(builder, TS_EXPRESSION_COMPONENT);
    component->base = base;
    component->symbol = symbol;
    component->type = type;
    component->rank = base->rank;
    return component;
}

TsExpressions ts_build_expressions(TsBuilder *builder, ...)
{
    TsExpressions list = {0};
    va_list arguments;
    va_start(arguments, builder);
    for (TsExpression *item = va_arg(arguments, TsExpression *); item != NULL;
         item = va_arg(arguments, TsExpression *)) {
        TS_PUSH(builder->arena, &list, item);
    }
    va_end(arguments);
    return list;
}

TsExpression *ts_build_call(TsBuilder *builder, TsSymbol *procedure, TsType result,
                            TsExpressions arguments)
{
    TsExpression *call = ts_build_expression(builder, TS_EXPRESSION_CALL);
    call->symbol = procedure;
    call->type = result;
    call->operands = arguments;
    return call;
}

TsStatement *ts_build_statement(TsBuilder *builder, TsStatementKind kind)
{
    TsStatement *statement = TS_NEW(builder->arena, TsStatement);
    statement->kind = kind;
    statement->id = ++builder->unit->statement_count;
    statement->span = builder->origin;
    return statement;
}

TsStatement *ts_build_assignment(TsBuilder *builder, TsExpression *target, TsExpression *value)
{
    TsStatement *assignment = ts_build_statement(builder, TS_STATEMENT_ASSIGNMENT);
    assignment->target = target;
    assignment->value = value;
    return assignment;
}

TsStatement *ts_build_call_statement(TsBuilder *builder, TsSymbol *subroutine,
                                     TsExpressions arguments)
{
    TsStatement *call = ts_build_statement(builder, TS_STATEMENT_CALL);
    call->value = ts_build_call(builder, subroutine, ts_type(TS_TYPE_NONE, 0), arguments);
    return call;
}

TsStatement *ts_build_if(TsBuilder *builder, TsExpression *condition, TsStatements body)
{
    TsStatement *branch = ts_build_statement(builder, TS_STATEMENT_IF);
    branch->condition = condition;
    branch->body = body;
    return branch;
}

TsStatement *ts_build_do(TsBuilder *builder, TsSymbol *index, TsExpression *first,
                         TsExpression *last, TsStatements body)
{
    TsStatement *loop = ts_build_statement(builder, TS_STATEMENT_DO);
    loop->target = ts_build_name(builder, index);
    loop->first = first;
    loop->last = last;
    loop->body = body;
    return loop;
}

static bool names_an_intrinsic_in_use(const TsUnit *unit, const char *name)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (symbol->name == name && symbol->kind == TS_SYMBOL_INTRINSIC) {
            return true;
        }
    }
    return false;
}

static char *numbered_name(const char *stem, int number)
{
    g_autofree char *suffix = g_strdup_printf("_%d", number);
    return g_strdup_printf("%.*s%s", LONGEST_NAME - (int)strlen(suffix), stem, suffix);
}

static bool is_number_taken(const TsUnit *unit, const char *stem, int number)
{
    g_autofree char *name = numbered_name(stem, number);
    return ts_unit_sees(unit, name);
}

/* A free number whose predecessor is taken, by doubling and then halving. */
static int free_number(const TsUnit *unit, const char *stem)
{
    int taken = 1;
    int vacant = 2;
    while (is_number_taken(unit, stem, vacant)) {
        taken = vacant;
        vacant = vacant < G_MAXINT / 4 ? 2 * vacant : vacant + 1;
    }
    while (vacant - taken > 1) {
        int middle = taken + (vacant - taken) / 2;
        *(is_number_taken(unit, stem, middle) ? &taken : &vacant) = middle;
    }
    return vacant;
}

const char *ts_build_fresh_name(TsBuilder *builder, const char *stem)
{
    TsUnit *unit = builder->unit;
    const char *name = ts_intern_printf("%.*s", LONGEST_NAME, stem);
    if (ts_unit_sees(unit, name) || names_an_intrinsic_in_use(unit, name)) {
        g_autofree char *numbered = numbered_name(stem, free_number(unit, stem));
        name = ts_intern(numbered);
    }
    ts_unit_add_visible(builder->arena, unit, name);
    return name;
}

TsSymbol *ts_build_symbol(TsBuilder *builder, TsSymbolKind kind, const char *name)
{
    TsSymbol *symbol = TS_NEW(builder->arena, TsSymbol);
    symbol->kind = kind;
    symbol->name = ts_intern(name);
    symbol->id = builder->unit->symbols.count;
    symbol->span = builder->origin;
    TS_PUSH(builder->arena, &builder->unit->symbols, symbol);
    return symbol;
}

static TsDeclaration *add_declaration(TsBuilder *builder, TsScope *scope, TsDeclarationKind kind)
{
    TsDeclaration *declaration = TS_NEW(builder->arena, TsDeclaration);
    declaration->kind = kind;
    TS_PUSH(builder->arena, &scope->declarations, declaration);
    return declaration;
}

TsDeclaration *ts_build_declare(TsBuilder *builder, TsScope *scope, TsSymbol *symbol)
{
    TsDeclaration *declaration = add_declaration(builder, scope, TS_DECLARATION_SYMBOL);
    declaration->span = symbol->span;
    declaration->symbol = symbol;
    symbol->scope = scope;
    return declaration;
}

TsSymbol *ts_build_variable(TsBuilder *builder, const char *stem, TsType type, int rank)
{
    TsSymbol *variable =
        ts_build_symbol(builder, TS_SYMBOL_VARIABLE, ts_build_fresh_name(builder, stem));
    variable->attributes = TS_ATTRIBUTE(GENERATED);
    variable->type = type;
    if (rank > 0) {
        variable->attributes |= TS_ATTRIBUTE(ALLOCATABLE);
        variable->shape = TS_SHAPE_DEFERRED;
        variable->rank = rank;
        variable->bounds = ts_arena_allocate(builder->arena, (gsize)rank * sizeof(TsBounds));
    }
    ts_build_declare(builder, builder->procedure->scope, variable);
    return variable;
}

static TsSymbol *find_supplied(const TsUnit *unit, const char *module, const char *name)
{
    TS_FOR_EACH (symbol, unit->supplied) {
        if (symbol->module == module && symbol->module_name == name) {
            return symbol;
        }
    }
    return NULL;
}

static TsDeclaration *generated_use(TsBuilder *builder, TsScope *scope, const char *module)
{
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind == TS_DECLARATION_USE && declaration->name == module &&
            declaration->only && declaration->span.anchor == NULL) {
            return declaration;
        }
    }
    TsDeclaration *use = add_declaration(builder, scope, TS_DECLARATION_USE);
    use->name = module;
    use->only = true;
    return use;
}

TsSymbol *ts_build_import(TsBuilder *builder, const char *module, const char *name,
                          TsSymbolKind kind)
{
    module = ts_intern(module);
    name = ts_intern(name);
    TsSymbol *symbol = find_supplied(builder->unit, module, name);
    if (symbol != NULL) {
        return symbol;
    }
    symbol = ts_build_symbol(builder, kind, ts_build_fresh_name(builder, name));
    symbol->attributes = TS_ATTRIBUTE(GENERATED);
    symbol->module = module;
    symbol->module_name = name;
    TS_PUSH(builder->arena, &builder->unit->supplied, symbol);

    TsProcedure *top = builder->unit->procedure;
    TsDeclaration *use = generated_use(builder, top->scope, module);
    TsRename rename = {.local = symbol->name, .original = name};
    TS_PUSH(builder->arena, &use->renames, rename);
    if (top->kind == TS_PROCEDURE_MODULE) {
        TsDeclaration *access = add_declaration(builder, top->scope, TS_DECLARATION_ACCESS);
        access->name = symbol->name;
        access->is_private = true;
    }
    return symbol;
}

static TsSymbol *intrinsic_symbol(TsBuilder *builder, const char *name)
{
    if (ts_unit_sees(builder->unit, name)) {
        return ts_build_import(builder, "tessera_intrinsics", name, TS_SYMBOL_INTRINSIC);
    }
    TsSymbol *symbol = find_supplied(builder->unit, NULL, name);
    if (symbol == NULL) {
        symbol = ts_build_symbol(builder, TS_SYMBOL_INTRINSIC, name);
        symbol->module_name = name;
        TS_PUSH(builder->arena, &builder->unit->supplied, symbol);
    }
    return symbol;
}

TsExpression *ts_build_intrinsic(TsBuilder *builder, const char *name, TsType result,
                                 TsExpressions arguments)
{
    name = ts_intern(name);
    TsExpression *call = ts_build_call(builder, intrinsic_symbol(builder, name), result, arguments);
    call->intrinsic = name;
    return call;
}

void ts_build_condition_into_body(TsBuilder *builder, TsStatement *loop)
{
    TsStatement *exit = ts_build_statement(builder, TS_STATEMENT_EXIT);
    exit->construct = loop->id;
    TsStatement *test = ts_build_if(
        builder, ts_build_unary(builder, TS_OPERATION_NOT, loop->condition), (TsStatements){0});
    TS_PUSH(builder->arena, &test->body, exit);
    TsStatements body = {0};
    TS_PUSH(builder->arena, &body, test);
    TS_FOR_EACH (statement, loop->body) {
        TS_PUSH(builder->arena, &body, statement);
    }
    loop->condition = NULL;
    loop->body = body;
}

static TsExpression *long_inquiry(TsBuilder *builder, const char *name,
                                  const TsExpression *variable)
{
    TsExpression *argument = ts_expression_copy(builder->arena, variable);
    TsExpression *kind = ts_build_integer(builder, 8);
    argument->keyword = NULL;
    kind->keyword = ts_intern("kind");
    return ts_build_intrinsic(builder, name, ts_type(TS_TYPE_INTEGER, 8),
                              TS_EXPRESSIONS(builder, argument, kind));
}

TsExpression *ts_build_byte_count(TsBuilder *builder, const TsExpression *variable)
{
    TsExpression *bytes = ts_build_binary(builder, TS_OPERATION_DIVIDE,
                                          long_inquiry(builder, "storage_size", variable),
                                          ts_build_integer(builder, 8));
    return variable->rank == 0 ? bytes
                               : ts_build_binary(builder, TS_OPERATION_MULTIPLY, bytes,
                                                 long_inquiry(builder, "size", variable));
}

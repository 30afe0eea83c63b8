/* Calls of what the equations do not define: PURE Fortran functions, and intrinsics. */
#include "engines/equations/front/reader.h"

#include "ir/intrinsic.h"
#include "ir/tree.h"

#include <string.h>

enum {
    WIDE_KIND = 8,
    DEEPEST_CALLEE = 8,
};

const TsUnit *ts_fortran_side_find(const TsFortranSide *fortran, const char *key)
{
    TS_FOR_EACH (unit, fortran->procedures) {
        if (unit->key == key) {
            return unit;
        }
    }
    return NULL;
}

/* ---- What a Fortran function may do ---- */

typedef struct Survey {
    const TsFortranSide *fortran;
    TsGranule *granule;
    int depth;
} Survey;

static bool survey_statement(TsStatement *statement, void *data);

static bool may_trap(const TsExpression *expression)
{
    bool divides = expression->operation == TS_OPERATION_DIVIDE ||
                   ts_expression_is_intrinsic(expression, "mod") ||
                   ts_expression_is_intrinsic(expression, "modulo");
    if (expression->type.category != TS_TYPE_INTEGER) {
        return false;
    }
    gint64 divisor = 0;
    return divides &&
           !(ts_expression_constant(expression->operands.items[1], &divisor) && divisor > 0);
}

static bool survey_expression(TsExpression **place, void *data)
{
    Survey *survey = data;
    const TsExpression *expression = *place;
    TsGranule *granule = survey->granule;
    if (expression->rank > 0 || expression->kind == TS_EXPRESSION_SUBSTRING ||
        expression->kind == TS_EXPRESSION_COMPONENT || may_trap(expression)) {
        granule->is_total = false;
    }
    if (expression->kind == TS_EXPRESSION_CALL && expression->intrinsic == NULL) {
        const TsUnit *callee =
            ts_fortran_side_find(survey->fortran, expression->symbol->definition);
        if (callee == NULL || survey->depth == DEEPEST_CALLEE) {
            granule->is_costly = true;
        } else if (!granule->is_costly) {
            Survey inner = {survey->fortran, granule, survey->depth + 1};
            ts_statements_walk(&callee->procedure->body, survey_statement, &inner);
        }
    }
    return true;
}

static bool survey_statement(TsStatement *statement, void *data)
{
    Survey *survey = data;
    TsStatementKind kind = statement->kind;
    if (kind == TS_STATEMENT_DO || kind == TS_STATEMENT_WHILE || kind == TS_STATEMENT_FORALL ||
        kind == TS_STATEMENT_ALLOCATE ||
        (kind >= TS_STATEMENT_GOTO && kind <= TS_STATEMENT_ARITHMETIC_IF)) {
        survey->granule->is_costly = true;
    } else if (kind != TS_STATEMENT_ASSIGNMENT && kind != TS_STATEMENT_IF &&
               kind != TS_STATEMENT_SELECT_CASE && kind != TS_STATEMENT_ARM &&
               kind != TS_STATEMENT_RETURN && kind != TS_STATEMENT_CALL) {
        survey->granule->is_total = false;
    }
    ts_statement_walk_expressions(statement, survey_expression, survey);
    return !survey->granule->is_costly;
}

static void survey_function(const TsReader *reader, const TsUnit *unit, TsGranule *granule)
{
    granule->is_total = true;
    Survey survey = {reader->fortran, granule, 0};
    ts_statements_walk(&unit->procedure->body, survey_statement, &survey);
    TS_FOR_EACH (symbol, unit->symbols) {
        /* An automatic array takes its size from the arguments. */
        gint64 bound = 0;
        for (int axis = 0; symbol->scope != NULL && axis < symbol->rank; axis++) {
            const TsExpression *upper = symbol->bounds != NULL ? symbol->bounds[axis].upper : NULL;
            granule->is_costly |= upper == NULL || !ts_expression_constant(upper, &bound);
        }
    }
    granule->is_total = granule->is_total && !granule->is_costly;
}

/* ---- Fortran functions ---- */

static bool is_plain_scalar(const TsSymbol *symbol)
{
    TsCategory category = symbol->type.category;
    return symbol->kind == TS_SYMBOL_VARIABLE && symbol->rank == 0 && !TS_HAS(symbol, POINTER) &&
           !TS_HAS(symbol, ALLOCATABLE) && symbol->type.kind <= WIDE_KIND &&
           (category == TS_TYPE_INTEGER || category == TS_TYPE_REAL || category == TS_TYPE_LOGICAL);
}

/* Why equations cannot call it, or NULL. */
static const char *objection_to(const TsReader *reader, const TsUnit *unit)
{
    static const char allowed[] = "a scalar integer, real or logical of at most 8 bytes";
    const TsProcedure *function = unit->procedure;
    if (function->kind != TS_PROCEDURE_FUNCTION) {
        return "it is a subroutine";
    }
    if (unit->module == NULL) {
        return "it is not in a module";
    }
    if (!ts_names_contain(&reader->fortran->public_keys, unit->key)) {
        return "it is private to its module";
    }
    if (!function->is_pure) {
        return "it is not PURE";
    }
    if (!is_plain_scalar(function->result)) {
        return ts_intern_printf("its result is not %s", allowed);
    }
    TS_FOR_EACH (dummy, function->dummies) {
        if (!is_plain_scalar(dummy)) {
            return ts_intern_printf("its argument '%s' is not %s", dummy->name, allowed);
        }
    }
    TS_FOR_EACH (other, reader->fortran->procedures) {
        TS_FOR_EACH (symbol, other->symbols) {
            if (symbol->mapping != NULL) {
                return ts_intern_printf("it runs on one rank, and so its program cannot map '%s'",
                                        symbol->name);
            }
        }
    }
    return NULL;
}

static const TsGranule *granule_of(TsReader *reader, const TsUnit *unit)
{
    TS_FOR_EACH (known, reader->system->granules) {
        if (known->key == unit->key) {
            return known;
        }
    }
    const TsProcedure *function = unit->procedure;
    TsGranule *granule = TS_NEW(reader->arena, TsGranule);
    *granule = (TsGranule){
        .name = function->name,
        .module = unit->module,
        .key = unit->key,
        .span = function->span,
        .result = {function->result->type.category, .kind = function->result->type.kind}};
    TS_FOR_EACH (dummy, function->dummies) {
        TS_PUSH(reader->arena, &granule->dummies,
                ((TsType){dummy->type.category, .kind = dummy->type.kind}));
        granule->required_count =
            TS_HAS(dummy, OPTIONAL) ? granule->required_count : dummy_index + 1;
    }
    survey_function(reader, unit, granule);
    TS_PUSH(reader->arena, &reader->system->granules, granule);
    return granule;
}

static TsTerm *refuse(const TsReader *reader, const TsPhrase *call, const char *code,
                      const char *message, const TsUnit *unit)
{
    TsDiagnostic *error =
        ts_diagnose(reader->diagnostics, TS_SEVERITY_ERROR, code, call->span, "%s", message);
    if (unit != NULL) {
        ts_diagnostic_label(reader->diagnostics, error, call->span, "called here");
        ts_diagnostic_label(reader->diagnostics, error, unit->procedure->span, "defined here");
    }
    return ts_term_constant(reader->arena, TS_VALUE_UNKNOWN, (TsDatum){0}, call->span);
}

static const char *count_message(const TsPhrase *call, int count)
{
    return ts_intern_printf("'%s' takes %d argument%s, but is given %d", call->token.text, count,
                            count == 1 ? "" : "s", call->operands.count);
}

/* The call is an equation of its own, so that it is made once for each context that matters. */
static TsTerm *call_fortran(TsReader *reader, const TsPhrase *call, const TsUnit *unit,
                            TsTerms arguments)
{
    const char *objection = objection_to(reader, unit);
    if (objection != NULL) {
        return refuse(
            reader, call, "uncallable-function",
            ts_intern_printf("equations cannot call '%s': %s", call->token.text, objection), unit);
    }
    const TsGranule *granule = granule_of(reader, unit);
    if (arguments.count < granule->required_count || arguments.count > granule->dummies.count) {
        return refuse(reader, call, "argument-count", count_message(call, granule->dummies.count),
                      unit);
    }
    TsEquation *equation = ts_equation_new(
        reader->system, granule->name,
        ts_arena_printf(reader->arena, "the call of '%s'", granule->name), call->span);
    equation->definition =
        ts_term_new(reader->arena, TS_TERM_GRANULE, TS_VALUE_UNKNOWN, call->span);
    equation->definition->granule = granule;
    equation->definition->operands = arguments;
    return ts_term_variable(reader->arena, equation, call->span);
}

/* ---- Intrinsics ---- */

static TsTerm *call_intrinsic(const TsReader *reader, const TsPhrase *call,
                              const TsPrimitive *primitive, TsTerms arguments)
{
    TsPrimitiveCode code = primitive->code;
    if ((code == TS_PRIMITIVE_REAL || code == TS_PRIMITIVE_ROUND) && arguments.count == 2 &&
        arguments.items[1]->kind == TS_TERM_CONSTANT &&
        arguments.items[1]->datum.integer == WIDE_KIND) {
        arguments.count--;
    }
    bool takes_more = code == TS_PRIMITIVE_LEAST || code == TS_PRIMITIVE_GREATEST;
    if (arguments.count < primitive->operand_count ||
        (arguments.count > primitive->operand_count && !takes_more)) {
        return refuse(reader, call, "argument-count", count_message(call, primitive->operand_count),
                      NULL);
    }
    /* More operands pair up as in a tournament, which keeps the tree shallow. */
    for (int first = 0;; first += primitive->operand_count) {
        TsTerm *term = ts_term_new(reader->arena, TS_TERM_PRIMITIVE, TS_VALUE_UNKNOWN, call->span);
        term->primitive = primitive;
        term->spelling = call->token.text;
        for (int index = 0; index < primitive->operand_count; index++) {
            TS_PUSH(reader->arena, &term->operands, arguments.items[first + index]);
        }
        if (first + primitive->operand_count == arguments.count) {
            return term;
        }
        TS_PUSH(reader->arena, &arguments, term);
    }
}

TsTerm *ts_reader_call_outside(TsReader *reader, const TsPhrase *call, TsTerms arguments)
{
    g_autofree char *lower = g_ascii_strdown(call->token.text, -1);
    const char *name = ts_intern(lower);
    const TsUnit *found = NULL;
    bool is_public = false;
    TS_FOR_EACH (unit, reader->fortran->procedures) {
        if (unit->procedure->name != name) {
            continue;
        }
        bool is_offered = ts_names_contain(&reader->fortran->public_keys, unit->key);
        if (is_offered && is_public) {
            return refuse(reader, call, "uncallable-function",
                          ts_intern_printf("both of the modules '%s' and '%s' have a function '%s'",
                                           found->module, unit->module, name),
                          unit);
        }
        found = is_public ? found : unit;
        is_public = is_public || is_offered;
    }
    const TsPrimitive *primitive = ts_primitive_find(name);
    if (found != NULL && (is_public || primitive == NULL)) {
        return call_fortran(reader, call, found, arguments);
    }
    if (primitive != NULL) {
        return call_intrinsic(reader, call, primitive, arguments);
    }
    if (ts_intrinsic_find(name) != NULL) {
        return refuse(reader, call, "uncallable-function",
                      ts_intern_printf("equations cannot call the intrinsic '%s' directly; call it "
                                       "from a PURE Fortran function",
                                       name),
                      NULL);
    }
    return NULL;
}

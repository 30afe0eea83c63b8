/* Variables that hold the values of expressions. */
#include "ir/temporary.h"

#include "ir/tree.h"
#include "ir/visible.h"

#include <string.h>

bool ts_unit_lies_in(const TsUnit *unit, const char *module)
{
    const char *own = unit->module != NULL ? unit->module : unit->key;
    size_t length = strlen(module);
    return strncmp(own, module, length) == 0 && (own[length] == '\0' || own[length] == ':');
}

TsType ts_build_nameable_type(TsBuilder *builder, TsType type)
{
    const TsSymbol *derived = type.derived;
    if (derived != NULL && derived->scope == NULL && derived->module != NULL &&
        !TS_HAS(derived, GENERATED) && !ts_unit_sees(builder->unit, derived->name) &&
        !ts_unit_lies_in(builder->unit, derived->module)) {
        type.derived =
            ts_build_import(builder, derived->module, derived->module_name, TS_SYMBOL_TYPE);
    }
    return type;
}

TsSymbol *ts_build_temporary(TsBuilder *builder, const char *stem, const TsExpression *expression)
{
    TsType type = expression->type;
    if (type.category == TS_TYPE_NONE || type.polymorphic || expression->rank < 0 ||
        (type.category == TS_TYPE_DERIVED && type.derived == NULL)) {
        return NULL;
    }
    gint64 length = 0;
    bool is_deferred = type.category == TS_TYPE_CHARACTER &&
                       (type.length == NULL || !ts_expression_constant(type.length, &length));
    if (type.category == TS_TYPE_CHARACTER) {
        type.length = is_deferred ? ts_build_expression(builder, TS_EXPRESSION_COLON)
                                  : ts_build_integer(builder, length);
    }
    TsSymbol *temporary =
        ts_build_variable(builder, stem, ts_build_nameable_type(builder, type), expression->rank);
    if (is_deferred) {
        temporary->attributes |= TS_ATTRIBUTE(ALLOCATABLE);
    }
    return temporary;
}

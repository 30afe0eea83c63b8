/* The two generated units, and the small pieces of loop form that both are made of. */
#include "engines/equations/lowering/lowering.h"

#include "ir/intrinsic.h"
#include "ir/tree.h"

enum {
    DEFAULT_KIND = 4,
    WIDE_KIND = 8,
};

static const char runtime_module[] = "tessera_equations";

TsProcedure *ts_write_procedure(TsBuilder *builder, TsProcedureKind kind, const char *name)
{
    TsProcedure *procedure = TS_NEW(builder->arena, TsProcedure);
    *procedure = (TsProcedure){.kind = kind,
                               .name = name,
                               .key = name,
                               .span = builder->origin,
                               .scope = TS_NEW(builder->arena, TsScope)};
    procedure->scope->procedure = procedure;
    return procedure;
}

static void import_granules(TsUnitWriter *writer)
{
    TsBuilder *builder = &writer->builder;
    TS_FOR_EACH (granule, writer->program->system.granules) {
        ts_build_fresh_name(builder, granule->module);
    }
    TS_FOR_EACH (granule, writer->program->system.granules) {
        g_autoptr(GHashTable) imported = g_hash_table_new(NULL, NULL);
        const TsUnit *form = ts_fortran_side_find(writer->fortran, granule->key);
        TsSymbol *symbol =
            ts_build_import(builder, granule->module, granule->name, TS_SYMBOL_PROCEDURE);
        symbol->attributes = 0;
        symbol->type = granule->result;
        symbol->definition = granule->key;
        symbol->interface =
            ts_interface_import(builder->arena, builder->unit, form->procedure, imported);
        TS_PUSH(builder->arena, &writer->granules, symbol);
    }
}

TsUnitWriter ts_unit_writer_new(const TsEquations *program, const TsFortranSide *fortran,
                                TsProcedureKind kind, const char *key)
{
    TsArena *arena = program->system.arena;
    TsUnitWriter writer = {
        .builder = {arena, TS_NEW(arena, TsUnit), NULL, {program->file, 1, 1, 1, 1}},
        .program = program,
        .fortran = fortran,
    };
    TsBuilder *builder = &writer.builder;
    builder->procedure = ts_write_procedure(builder, kind, key);
    *builder->unit =
        (TsUnit){.key = key, .procedure = builder->procedure, .has_errors = program->has_errors};
    if (!program->has_errors) {
        import_granules(&writer);
    }
    return writer;
}

const char *ts_write_stem(const char *name, const char *suffix)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *stem = ts_intern_printf("%.40s%s", lower, suffix);
    bool is_ours = g_str_has_prefix(stem, "ts_") || g_str_has_prefix(stem, "tessera_");
    return is_ours || ts_intrinsic_find(stem) != NULL ? ts_intern_printf("my_%s", stem) : stem;
}

TsType ts_write_stored_type(TsValueType type)
{
    return ts_type(type == TS_VALUE_REAL ? TS_TYPE_REAL : TS_TYPE_INTEGER, WIDE_KIND);
}

TsType ts_write_type(TsValueType type)
{
    return type == TS_VALUE_LOGICAL ? ts_type(TS_TYPE_LOGICAL, DEFAULT_KIND)
                                    : ts_write_stored_type(type);
}

TsExpression *ts_write_wide(TsBuilder *builder, gint64 value)
{
    TsExpression *integer = ts_build_integer(builder, value);
    integer->type.kind = WIDE_KIND;
    return integer;
}

TsExpression *ts_write_list(TsBuilder *builder, TsExpressions items)
{
    TsExpression *list = ts_build_expression(builder, TS_EXPRESSION_ARRAY_CONSTRUCTOR);
    list->type = ts_write_type(TS_VALUE_INTEGER);
    list->rank = 1;
    list->operands = items;
    list->has_type_specification = items.count == 0;
    return list;
}

TsExpression *ts_write_corner(TsBuilder *builder, const TsInterval *box, int rank, bool is_upper)
{
    TsExpressions bounds = {0};
    for (int axis = 0; axis < rank; axis++) {
        TS_PUSH(builder->arena, &bounds,
                ts_write_wide(builder, is_upper ? box[axis].high : box[axis].low));
    }
    return ts_write_list(builder, bounds);
}

TsExpression *ts_write_place(TsBuilder *builder, TsSpan span)
{
    g_autofree char *file = g_path_get_basename(span.anchor);
    return ts_build_string(builder, ts_intern_printf("%s:%d", file, span.line));
}

TsExpression *ts_write_joined(TsBuilder *builder, TsOperation operation, TsExpression *left,
                              TsExpression *right)
{
    if (left == NULL || right == NULL) {
        return left != NULL ? left : right;
    }
    return ts_build_binary(builder, operation, left, right);
}

TsSymbol *ts_write_routine(TsBuilder *builder, const char *name)
{
    return ts_build_import(builder, runtime_module, name, TS_SYMBOL_PROCEDURE);
}

void ts_write_call(TsBuilder *builder, TsStatements *out, const char *name, TsExpressions arguments)
{
    TS_PUSH(builder->arena, out,
            ts_build_call_statement(builder, ts_write_routine(builder, name), arguments));
}

TsStatements *ts_write_if(TsBuilder *builder, TsStatements *out, TsExpression *condition)
{
    if (condition == NULL) {
        return out;
    }
    TsStatement *branch = ts_build_if(builder, condition, (TsStatements){0});
    TS_PUSH(builder->arena, out, branch);
    return &branch->body;
}

void ts_write_assignment(TsBuilder *builder, TsStatements *out, TsSymbol *variable,
                         TsExpression *value)
{
    TS_PUSH(builder->arena, out,
            ts_build_assignment(builder, ts_build_name(builder, variable), value));
}

/* The MAPPED engine: puts the plan's directives into a copy of a unit. */
#include "engines/distribution/mapped.h"

#include "engines/distribution/objects/objects.h"
#include "engines/distribution/plan.h"
#include "ir/tree.h"

/* Either is NULL where the plan changes nothing. */
typedef struct Mapped {
    const TsUnit *unit;
    const TsEffects *effects;
} Mapped;

void ts_mapped_need_form(TsJob *job, const char *unit)
{
    ts_job_need(job, TS_FACT_FORM, unit);
    ts_job_need(job, TS_FACT_MAPPED, unit);
}

void ts_mapped_need_effects(TsJob *job, const char *unit)
{
    ts_job_need(job, TS_FACT_EFFECTS, unit);
    ts_job_need(job, TS_FACT_MAPPED, unit);
}

const TsUnit *ts_mapped_form(TsJob *job, const char *unit)
{
    const Mapped *mapped = ts_job_input(job, TS_FACT_MAPPED, unit);
    return mapped->unit != NULL ? mapped->unit : ts_job_input(job, TS_FACT_FORM, unit);
}

const TsEffects *ts_mapped_effects(TsJob *job, const char *unit)
{
    const Mapped *mapped = ts_job_input(job, TS_FACT_MAPPED, unit);
    return mapped->effects != NULL ? mapped->effects : ts_job_input(job, TS_FACT_EFFECTS, unit);
}

/* ---- Directives ---- */

static TsMapping *build_distribution(TsBuilder *builder, TsFormats formats)
{
    TsMapping *mapping = TS_NEW(builder->arena, TsMapping);
    mapping->kind = formats.rank > 0 ? TS_MAPPING_DISTRIBUTE : TS_MAPPING_NONE;
    mapping->span = builder->origin;
    for (int axis = 0; axis < formats.rank; axis++) {
        TsFormat format = {.kind = formats.kinds[axis]};
        if (format.kind == TS_FORMAT_CYCLIC && formats.cycle > 0) {
            format.size = ts_build_integer(builder, formats.cycle);
        }
        TS_PUSH(builder->arena, &mapping->formats, format);
    }
    return mapping;
}

static TsMapping *build_alignment(TsBuilder *builder, const TsDirective *directive,
                                  TsSymbol *target)
{
    TsMapping *mapping = TS_NEW(builder->arena, TsMapping);
    *mapping = (TsMapping){.kind = TS_MAPPING_ALIGN, .span = builder->origin, .target = target};
    for (int axis = 0; axis < directive->target_rank; axis++) {
        TsTargetAxis along = directive->along[axis];
        TsAlignAxis alignment = {.kind = TS_ALIGN_REPLICATED};
        if (along.axis >= 0) {
            alignment =
                (TsAlignAxis){TS_ALIGN_AXIS, along.axis, ts_build_integer(builder, along.stride),
                              ts_build_integer(builder, along.offset)};
        }
        TS_PUSH(builder->arena, &mapping->axes, alignment);
    }
    return mapping;
}

static TsSymbol *find_by_key(const TsUnit *unit, const char **keys, const char *key)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (key != NULL && keys[symbol->id] == key) {
            return symbol;
        }
    }
    return NULL;
}

/* A unit that uses an alignee of a module need not know its target: it needs only the axes. */
static void map_symbols(TsBuilder *builder, const TsLayoutPlan *plan, const char **keys)
{
    TS_FOR_EACH (symbol, builder->unit->symbols) {
        const TsDirective *directive = ts_plan_directive(plan, keys[symbol->id]);
        if (directive == NULL ||
            (directive->formats.rank > 0 && directive->formats.rank != symbol->rank)) {
            continue;
        }
        builder->origin = symbol->span;
        TsSymbol *target = find_by_key(builder->unit, keys, directive->target);
        symbol->mapping = target != NULL && target->rank == directive->target_rank
                              ? build_alignment(builder, directive, target)
                              : build_distribution(builder, directive->formats);
        symbol->attributes |= directive->is_dynamic ? TS_ATTRIBUTE(DYNAMIC) : 0;
    }
}

static void add_remappings(TsBuilder *builder, const TsLayoutPlan *plan,
                           const TsStatement *statement, bool is_after, TsStatements *out)
{
    TS_FOR_EACH (remapping, plan->remappings) {
        if (remapping.unit == builder->unit->key && remapping.statement == statement->id &&
            remapping.is_after == is_after) {
            builder->origin = statement->span;
            TsStatement *remap = ts_build_statement(builder, TS_STATEMENT_REMAP);
            remap->target = ts_build_name(builder, builder->unit->symbols.items[remapping.symbol]);
            remap->mapping = build_distribution(builder, remapping.formats);
            TS_PUSH(builder->arena, out, remap);
        }
    }
}

static void remap_in(TsBuilder *builder, const TsLayoutPlan *plan, TsStatements *statements)
{
    TsStatements out = {0};
    TS_FOR_EACH (statement, *statements) {
        remap_in(builder, plan, &statement->body);
        remap_in(builder, plan, &statement->otherwise);
        add_remappings(builder, plan, statement, false, &out);
        TS_PUSH(builder->arena, &out, statement);
        add_remappings(builder, plan, statement, true, &out);
    }
    *statements = out;
}

static const TsUnit *map_unit(TsArena *arena, const TsUnit *form, const TsLayoutPlan *plan)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    const char **keys = ts_object_keys(scratch, form);
    bool is_concerned = false;
    TS_FOR_EACH (symbol, form->symbols) {
        is_concerned = is_concerned || ts_plan_directive(plan, keys[symbol->id]) != NULL;
    }
    if (!is_concerned) {
        return NULL;
    }
    TsUnit *unit = ts_unit_copy(arena, form);
    TsBuilder builder = {arena, unit, unit->procedure, unit->procedure->span};
    map_symbols(&builder, plan, keys);
    if (plan->remappings.count > 0) {
        remap_in(&builder, plan, &unit->procedure->body);
        TS_FOR_EACH (internal, unit->procedure->contained) {
            remap_in(&builder, plan, &internal->body);
        }
    }
    return unit;
}

/* ---- The engine ---- */

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    const TsLayoutPlan *plan = ts_job_need(job, TS_FACT_PLAN, "");
    if (plan != NULL && plan->directives.count > 0) {
        ts_job_need(job, TS_FACT_FORM, ts_job_key(job));
        ts_job_need(job, TS_FACT_EFFECTS, ts_job_key(job));
    }
}

static const void *run(TsJob *job)
{
    TsArena *arena = ts_job_arena(job);
    const TsLayoutPlan *plan = ts_job_input(job, TS_FACT_PLAN, "");
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    Mapped *mapped = TS_NEW(arena, Mapped);
    if (plan->directives.count > 0 && !options->reconsiders) {
        mapped->unit = map_unit(arena, ts_job_input(job, TS_FACT_FORM, ts_job_key(job)), plan);
        mapped->effects =
            ts_effects_with_mapped(arena, ts_job_input(job, TS_FACT_EFFECTS, ts_job_key(job)),
                                   &plan->collective_procedures);
    }
    return mapped;
}

static void dump(const void *fact, GString *out)
{
    const Mapped *mapped = fact;
    if (mapped->unit != NULL) {
        ts_unit_dump(mapped->unit, out);
    }
    if (mapped->effects != NULL) {
        ts_effects_dump(mapped->effects, out);
    }
}

const TsEngine ts_engine_mapped = {
    .name = "mapped",
    .scope = TS_SCOPE_UNIT,
    .inputs = TS_INPUT(OPTIONS) | TS_INPUT(PLAN) | TS_INPUT(FORM) | TS_INPUT(EFFECTS),
    .output = TS_FACT_MAPPED,
    .gather = gather,
    .run = run,
    .dump = dump,
};

/* The ATLAS engine: reads arrays and shares of time off the cost model's walk. */
#include "engines/atlas/atlas.h"

#include "engines/cost/walker.h"
#include "engines/distribution/distribution.h"
#include "engines/distribution/mapped.h"
#include "engines/obstacles/decisions.h"
#include "engines/partition/partition.h"
#include "ir/outline.h"
#include "ir/tree.h"

static const double longest_axis = 1e15;

const char *ts_atlas_key(const char *procedure, const char *name)
{
    return ts_intern_printf("%s %s", procedure, name);
}

static gint64 whole_number(double value)
{
    return (gint64)CLAMP(value, -longest_axis, longest_axis);
}

static TsGeometry geometry_of(const TsArrayShape *shape)
{
    TsGeometry geometry = {.rank = shape->rank};
    for (int index = 0; index < shape->rank; index++) {
        const TsArrayAxis *axis = &shape->axes[index];
        const TsSpread *spread = &axis->spread;
        bool is_spread = spread->format != TS_FORMAT_UNDISTRIBUTED && spread->grid_rank > 0 &&
                         spread->stride != 0;
        geometry.axes[index] = (TsGeometryAxis){
            .lower = whole_number(axis->lower),
            .extent = MAX(whole_number(axis->extent), 1),
            .is_spread = is_spread,
            .is_cyclic = spread->format == TS_FORMAT_CYCLIC,
            .size = MAX(whole_number(spread->size), 1),
            .grid_axis = spread->grid_axis,
            .cells = MAX(whole_number(spread->extent), 1),
            .stride = whole_number(spread->stride),
            .offset = whole_number(spread->offset),
        };
        geometry.grid_rank = is_spread ? spread->grid_rank : geometry.grid_rank;
        geometry.is_guessed |= axis->certainty != TS_KNOWN;
    }
    return geometry;
}

static void print_align_axis(TsAlignAxis axis, GString *out)
{
    gint64 stride = 1;
    gint64 offset = 0;
    if (axis.kind == TS_ALIGN_REPLICATED) {
        g_string_append_c(out, '*');
    } else if (axis.kind == TS_ALIGN_PINNED) {
        ts_expression_print(axis.offset, out);
    } else {
        if (ts_expression_constant(axis.stride, &stride) && stride != 1) {
            g_string_append_printf(out, "%" G_GINT64_FORMAT "*", stride);
        }
        g_string_append_c(out, (char)('i' + axis.axis));
        if (ts_expression_constant(axis.offset, &offset) && offset != 0) {
            g_string_append_printf(out, "%+" G_GINT64_FORMAT, offset);
        }
    }
}

static const char *alignment_of(TsArena *arena, const TsMapping *mapping)
{
    if (mapping == NULL || mapping->kind != TS_MAPPING_ALIGN || mapping->target == NULL) {
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(mapping->target->name);
    TS_FOR_EACH (axis, mapping->axes) {
        g_string_append_c(text, axis_index == 0 ? '(' : ',');
        print_align_axis(axis, text);
    }
    return ts_arena_printf(arena, "%s)", text->str);
}

static bool has_uneven_blocks(const TsMapping *mapping)
{
    if (mapping == NULL) {
        return false;
    }
    TS_FOR_EACH (format, mapping->formats) {
        if (format.kind == TS_FORMAT_GEN_BLOCK) {
            return true;
        }
    }
    return mapping->target != NULL && has_uneven_blocks(mapping->target->mapping);
}

static void add_arrays(TsAtlasMaker *maker, const TsUnit *unit, const TsProcedureLoad *load)
{
    TS_FOR_EACH (known, load->variables) {
        const TsSymbol *symbol =
            known->symbol < unit->symbols.count ? unit->symbols.items[known->symbol] : NULL;
        if (symbol == NULL || known->shape == NULL || known->shape->rank <= 0) {
            continue;
        }
        TsAtlasArray *array = TS_NEW(maker->arena, TsAtlasArray);
        *array = (TsAtlasArray){load->key,
                                symbol->name,
                                symbol->span,
                                geometry_of(known->shape),
                                ts_type_bytes(symbol->type),
                                alignment_of(maker->arena, symbol->mapping),
                                TS_HAS(symbol, DYNAMIC),
                                has_uneven_blocks(symbol->mapping)};
        TS_PUSH(maker->arena, &maker->atlas->arrays, array);
        g_hash_table_insert(maker->arrays, (gpointer)ts_atlas_key(load->key, symbol->name), array);
    }
}

typedef struct Timer {
    TsAtlasMaker *maker;
    const TsCostContext *context;
    const char *procedure;
} Timer;

static void add_share(const Timer *timer, TsSpan span, double seconds)
{
    double whole = timer->context->total.seconds;
    if (whole > 0) {
        TS_PUSH(timer->maker->arena, &timer->maker->atlas->shares,
                ((TsTimeShare){span, MIN(seconds / whole, 1)}));
    }
}

static bool time_loop(TsStatement *statement, void *data)
{
    const Timer *timer = data;
    const TsStatementLoad *load =
        ts_workload_find_statement(timer->context, timer->procedure, statement->id);
    if (load != NULL &&
        (statement->kind == TS_STATEMENT_DO || statement->kind == TS_STATEMENT_WHILE)) {
        add_share(timer, statement->span, load->cost.seconds);
    }
    return true;
}

static void add_procedure(TsAtlasMaker *maker, const TsCostContext *context, const TsUnit *unit,
                          const TsProcedure *procedure)
{
    const TsProcedureLoad *load = ts_workload_find(context, procedure->key);
    if (load != NULL) {
        Timer timer = {maker, context, procedure->key};
        add_arrays(maker, unit, load);
        add_share(&timer, procedure->span, load->calls * load->cost.seconds);
        ts_statements_walk(&procedure->body, time_loop, &timer);
    }
    TS_FOR_EACH (internal, procedure->contained) {
        add_procedure(maker, context, unit, internal);
    }
}

static const void *run(TsJob *job)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    TsAtlasMaker maker = {ts_job_arena(job), TS_NEW(ts_job_arena(job), TsAtlas), arrays};
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    if (storage->has_errors) {
        return maker.atlas;
    }
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    const TsCostContext *context = ts_decisions_predict(job, scratch, options->rank_count);
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = ts_mapped_form(job, entry->key);
        if (unit->procedure != NULL) {
            add_procedure(&maker, context, unit, unit->procedure);
        }
    }
    const TsClones *clones = ts_job_input(job, TS_FACT_CLONES, "");
    TS_FOR_EACH (clone, clones->clones) {
        const TsPartition *partition = ts_job_input(job, TS_FACT_PARTITION, clone->key);
        ts_atlas_add_regions(&maker, partition->unit->procedure);
    }
    return maker.atlas;
}

const TsEngine ts_engine_atlas = {
    .name = "atlas",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_DECISION_INPUTS,
    .output = TS_FACT_ATLAS,
    .gather = ts_decisions_gather,
    .run = run,
    .dump = ts_atlas_dump,
};

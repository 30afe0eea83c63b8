/* The engine table, from which the pool derives order, concurrency and invalidation. */
#include "engines/table.h"

/* One line an engine, in any order: X(form) stands for ts_engine_form. */
/* clang-format off */
#define ENGINES(X) \
    /* parser */ \
    X(parse) \
    X(outline) \
    X(place) \
    X(syntax) \
    \
    /* semantics */ \
    X(symbols) \
    X(form) \
    \
    /* equations */ \
    X(equations) \
    \
    /* dependence */ \
    X(call_graph) \
    X(component) \
    X(effects) \
    X(dependence) \
    \
    /* distribution, partition, vectorizer, sharing, codegen */ \
    X(plan) \
    X(mapped) \
    X(storage) \
    X(layout) \
    X(partition) \
    X(clones) \
    X(vector) \
    X(sharing) \
    X(code) \
    X(node_program) \
    X(report) \
    \
    /* cost, profile, transform, atlas, obstacles */ \
    X(workload) \
    X(sites) \
    X(remedies) \
    X(atlas) \
    X(obstacles)

/* clang-format on */

#define DECLARE(name) extern const TsEngine ts_engine_##name;
ENGINES(DECLARE)

const TsEngine *const *ts_table(void)
{
#define ADDRESS(name) &ts_engine_##name,
    static const TsEngine *const table[] = {ENGINES(ADDRESS) NULL};
    return table;
}

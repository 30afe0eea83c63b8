/* The core of a nest: its iterations away from the borders, where conditions on the indices are
 * decided and wrapping indices do not wrap. */
#include "engines/equations/lowering/lowering.h"

enum {
    WIDEST_BORDER = 4
};

static int size_within(TsEquationList equations, const TsInterval *ranges)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    int size = 0;
    TS_FOR_EACH (equation, equations) {
        size += ts_term_specialize(arena, equation->body, ranges)->size;
    }
    return size;
}

/* Moves one end of a range back toward `limit`, as far as the equations stay as simple. */
static void extend(TsEquationList equations, TsInterval *ranges, gint64 *end, gint64 limit,
                   int size)
{
    gint64 step = limit > *end ? 1 : -1;
    while (*end != limit) {
        *end += step;
        if (size_within(equations, ranges) > size) {
            *end -= step;
            return;
        }
    }
}

void ts_find_core(TsEquationList equations, TsDimensionSet narrowed, TsInterval *ranges)
{
    TsInterval whole[TS_MOST_DIMENSIONS];
    int count = ts_dimensions_count(narrowed);
    for (int axis = 0; axis < count; axis++) {
        TsInterval *range = &ranges[ts_dimension_of_axis(narrowed, axis)];
        whole[axis] = *range;
        gint64 border = MIN(WIDEST_BORDER, (range->high - range->low) / 3);
        *range = (TsInterval){range->low + border, range->high - border};
    }
    int size = size_within(equations, ranges);
    for (int axis = 0; axis < count; axis++) {
        TsInterval *range = &ranges[ts_dimension_of_axis(narrowed, axis)];
        extend(equations, ranges, &range->low, whole[axis].low, size);
        extend(equations, ranges, &range->high, whole[axis].high, size);
    }
}

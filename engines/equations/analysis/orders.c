/* Questions about nests of loops. */
#include "engines/equations/equations.h"

const TsOrder *ts_order_only_child(const TsOrder *order)
{
    return order->body.count == 1 && order->body.items[0]->equation == NULL ? order->body.items[0]
                                                                            : NULL;
}

bool ts_order_carries(const TsOrder *order)
{
    return order->equation == NULL && !order->is_parallel;
}

static bool find_loops(TsArena *arena, const TsOrder *order, const TsEquation *equation,
                       TsDimensionList *found)
{
    TS_FOR_EACH (inner, order->body) {
        if (find_loops(arena, inner, equation, found)) {
            TS_PUSH(arena, found, order->dimension);
            return true;
        }
    }
    return order->equation == equation;
}

TsDimensionList ts_order_dimensions(TsArena *arena, const TsOrder *order,
                                    const TsEquation *equation)
{
    TsDimensionList found = {0};
    find_loops(arena, order, equation, &found);
    return found;
}

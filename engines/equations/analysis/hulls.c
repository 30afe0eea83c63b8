/* Questions about regions. */
#include "engines/equations/equations.h"

TsInterval ts_hull_interval(const TsHull *hull, int axis)
{
    if (hull->is_empty) {
        return TS_NO_INTEGERS;
    }
    const TsFace *faces = &hull->faces.items[2 * axis];
    return (TsInterval){faces[0].is_bounded ? -faces[0].most : G_MININT64,
                        faces[1].is_bounded ? faces[1].most : G_MAXINT64};
}

TsInterval ts_equation_range(const TsEquation *equation, int dimension)
{
    return ts_hull_interval(&equation->plan->region,
                            ts_axis_of_dimension(equation->dimensions, dimension));
}

TsInterval ts_equations_range(TsEquationList equations, int dimension)
{
    TsInterval range = TS_NO_INTEGERS;
    TS_FOR_EACH (equation, equations) {
        if ((equation->dimensions & TS_DIMENSION(dimension)) != 0) {
            range = ts_interval_join(range, ts_equation_range(equation, dimension));
        }
    }
    return range;
}

void ts_equation_ranges(const TsEquation *equation, TsInterval *ranges)
{
    for (int dimension = 0; dimension < TS_MOST_DIMENSIONS; dimension++) {
        bool is_known = (equation->dimensions & TS_DIMENSION(dimension)) != 0 &&
                        !equation->plan->region.is_empty;
        ranges[dimension] = is_known ? ts_equation_range(equation, dimension) : TS_ALL_INTEGERS;
    }
}

bool ts_hull_is_bounded(const TsHull *hull)
{
    TS_FOR_EACH (face, hull->faces) {
        if (face.other_sign == 0 && !face.is_bounded) {
            return hull->is_empty;
        }
    }
    return true;
}

double ts_box_volume(const TsInterval *box, int rank)
{
    double volume = 1;
    for (int axis = 0; axis < rank; axis++) {
        volume *= ts_interval_size(box[axis]);
    }
    return volume;
}

double ts_equation_volume(const TsEquation *equation)
{
    double volume = equation->plan->region.is_empty ? 0 : 1;
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        volume *= ts_interval_size(ts_hull_interval(&equation->plan->region, axis));
    }
    return volume;
}

/* What can be demanded of each equation: abstract interpretation with octagons (Miné, 2006). A
 * bound that keeps growing jumps to the next one that the program's own conditions suggest. The
 * regions are closed under the demands. */
#include "engines/equations/analysis/analysis.h"

enum {
    MOST_OCTAGON_AXES = 4, /* with more, the region is a box */
    PATIENT_ROUNDS = 2,
    HOPEFUL_ROUNDS = 24,
    NARROWING_ROUNDS = 2,
    SLACK = 2, /* how far the bounds of two equations in a cycle are guessed to lie apart */
};

static TsHull hull_of(TsArena *arena, const TsEquation *equation, isl_set *set)
{
    int rank = ts_equation_rank(equation);
    TsHull hull = {.is_empty = isl_set_is_empty(set) == isl_bool_true};
    for (int axis = 0; axis < rank; axis++) {
        TS_PUSH(arena, &hull.faces, ((TsFace){.axis = axis, .sign = -1}));
        TS_PUSH(arena, &hull.faces, ((TsFace){.axis = axis, .sign = 1}));
    }
    for (int axis = 0; axis < rank && rank <= MOST_OCTAGON_AXES; axis++) {
        for (int other = axis + 1; other < rank; other++) {
            for (int signs = 0; signs < 4; signs++) {
                TsFace face = {axis, signs < 2 ? -1 : 1, other, signs % 2 == 0 ? -1 : 1, false, 0};
                TS_PUSH(arena, &hull.faces, face);
            }
        }
    }
    for (int index = 0; index < hull.faces.count && !hull.is_empty; index++) {
        ts_face_fit(&hull.faces.items[index], set);
    }
    isl_set_free(set);
    return hull;
}

static TsHull hull_demanded(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    isl_set *set = ts_contexts_none(analysis, equation);
    if (equation == analysis->program->system.result) {
        set = isl_set_complement(set);
    }
    TS_FOR_EACH (demand, equation->plan->users) {
        if (!demand->from->plan->region.is_empty) {
            set = isl_set_union(set, ts_contexts_demanded(analysis, demand));
        }
    }
    return hull_of(analysis->arena, equation, set);
}

/* ---- Widening ---- */

typedef struct Threshold {
    TsFace face;     /* with the bound that is needed */
    isl_set *region; /* of the equation that demands */
    int slack;
    TsFace best;
} Threshold;

static isl_stat try_piece(isl_basic_map *piece, void *data)
{
    Threshold *threshold = data;
    isl_map *relation = isl_map_from_basic_map(piece);
    isl_set *active =
        isl_set_intersect(isl_map_domain(isl_map_copy(relation)), isl_set_copy(threshold->region));
    isl_set *reach = isl_map_range(relation);
    if (isl_set_is_empty(active) == isl_bool_false) {
        TsFace face = threshold->face;
        ts_face_fit(&face, reach);
        if (face.is_bounded && face.most + threshold->slack >= threshold->face.most) {
            face.most = MAX(face.most - threshold->slack, threshold->face.most);
            if (!threshold->best.is_bounded || face.most < threshold->best.most) {
                threshold->best = face;
            }
        }
    }
    isl_set_free(active);
    isl_set_free(reach);
    return isl_stat_ok;
}

/* The face of `other` that has the same dimensions; false if it lacks one. */
static bool translate_face(TsFace *face, const TsEquation *equation, const TsEquation *other)
{
    int first = ts_dimension_of_axis(equation->dimensions, face->axis);
    int second =
        face->other_sign != 0 ? ts_dimension_of_axis(equation->dimensions, face->other) : first;
    face->axis = ts_axis_of_dimension(other->dimensions, first);
    face->other = ts_axis_of_dimension(other->dimensions, second);
    return ((TS_DIMENSION(first) | TS_DIMENSION(second)) & ~other->dimensions) == 0;
}

static void widen(const TsGraphAnalysis *analysis, const TsEquation *equation, TsFace *face)
{
    Threshold threshold = {0};
    TS_FOR_EACH (demand, equation->plan->knot->inner) {
        threshold.face = *face;
        threshold.slack = demand->to == equation ? 0 : SLACK;
        if (translate_face(&threshold.face, equation, demand->to)) {
            threshold.region =
                ts_contexts_of_hull(analysis, demand->from, &demand->from->plan->region);
            isl_map_foreach_basic_map(analysis->relations[demand->number], try_piece, &threshold);
            isl_set_free(threshold.region);
        }
    }
    face->is_bounded = threshold.best.is_bounded;
    face->most = threshold.best.most;
}

/* Returns whether the region has grown. */
static bool grow(const TsGraphAnalysis *analysis, const TsEquation *equation, int round)
{
    TsHull *region = &equation->plan->region;
    TsHull wanted = hull_demanded(analysis, equation);
    if (wanted.is_empty || region->is_empty) {
        *region = region->is_empty ? wanted : *region;
        return !wanted.is_empty;
    }
    bool has_grown = false;
    TS_FOR_EACH (old, region->faces) {
        g_assert(wanted.faces.items != NULL);
        TsFace *face = &wanted.faces.items[old_index];
        if (!old.is_bounded || (face->is_bounded && face->most <= old.most)) {
            *face = old;
            continue;
        }
        has_grown = true;
        if (round >= HOPEFUL_ROUNDS) {
            face->is_bounded = false;
        } else if (round >= PATIENT_ROUNDS && face->is_bounded) {
            widen(analysis, equation, face);
        }
    }
    *region = wanted;
    return has_grown;
}

static void find_in_knot(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    bool has_grown = true;
    for (int round = 0; has_grown; round++) {
        has_grown = false;
        TS_FOR_EACH (equation, knot->equations) {
            has_grown = (grow(analysis, equation, round) && knot->inner.count > 0) || has_grown;
        }
    }
    for (int round = 0; round < NARROWING_ROUNDS && knot->inner.count > 0; round++) {
        TS_FOR_EACH (equation, knot->equations) {
            equation->plan->region = hull_demanded(analysis, equation);
        }
    }
}

void ts_regions_find(TsGraphAnalysis *analysis)
{
    TsEquations *program = analysis->program;
    TS_FOR_EACH (node, program->nodes) {
        node->plan->region.is_empty = true;
    }
    for (int number = program->knots.count - 1; number >= 0; number--) {
        find_in_knot(analysis, program->knots.items[number]);
    }
}

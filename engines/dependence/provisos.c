/* The values of invariants for which some read is exposed are a projection of the set that coverage
 * leaves. Their complement is tested at run time, as in the hybrid analysis of Rus, Rauchwerger and
 * Hoeflinger (2003). */
#include "engines/dependence/provisos.h"

#include "engines/dependence/sets.h"
#include "ir/tree.h"

#include <isl/constraint.h>
#include <isl/map.h>
#include <isl/space.h>
#include <isl/val.h>

enum {
    MOST_INVARIANTS = 6,
    MOST_PROVISOS = 10,
    LEAST_REAL_SIZE = 4,
};

/* Both are sets of the invariants' values. */
typedef struct Assumed {
    isl_set *exposing; /* NULL if isl gave up */
    isl_set *likely;   /* for which the reads in question run, and none is exposed */
} Assumed;

struct TsAssumptions {
    TsNestState *state;
    TS_LIST(const TsAtom *) invariants;
    Assumed kept;
    Assumed present;
};

static Assumed copy_of(Assumed assumed)
{
    return (Assumed){isl_set_copy(assumed.exposing), isl_set_copy(assumed.likely)};
}

static void release(Assumed assumed)
{
    isl_set_free(assumed.exposing);
    isl_set_free(assumed.likely);
}

TsAssumptions *ts_provisos_new(TsNestState *state)
{
    TsAssumptions *assumptions = TS_NEW(state->arena, TsAssumptions);
    isl_space *space = isl_space_set_alloc(ts_sets_open(state), 0, MOST_INVARIANTS);
    Assumed nothing = {isl_set_empty(isl_space_copy(space)), isl_set_universe(space)};
    for (unsigned position = 0; position < MOST_INVARIANTS; position++) {
        nothing.likely =
            isl_set_lower_bound_si(nothing.likely, isl_dim_set, position, LEAST_REAL_SIZE);
    }
    *assumptions = (TsAssumptions){state, .kept = nothing, .present = copy_of(nothing)};
    return assumptions;
}

/* ---- Assuming ---- */

static bool may_always_be_read(const TsExpression *value)
{
    const TsExpression *name = value->kind == TS_EXPRESSION_SUBSCRIPT ? value->base : value;
    if (name->kind != TS_EXPRESSION_NAME || TS_HAS(name->symbol, OPTIONAL) ||
        TS_HAS(name->symbol, POINTER) || TS_HAS(name->symbol, ALLOCATABLE) ||
        name->symbol->is_distributed) {
        return false;
    }
    TS_FOR_EACH (subscript, value->operands) {
        gint64 constant = 0;
        if (TS_HAS(name->symbol, DUMMY) || !ts_expression_constant(subscript, &constant)) {
            return false;
        }
    }
    return true;
}

/* -1 if a proviso cannot name it. */
static int position_of(TsAssumptions *assumptions, const TsAtom *atom)
{
    if (atom == NULL || atom->owner != NULL || atom->invariant == NULL ||
        !may_always_be_read(atom->invariant)) {
        return -1;
    }
    TS_FOR_EACH (known, assumptions->invariants) {
        if (known == atom) {
            return known_index;
        }
    }
    if (assumptions->invariants.count == MOST_INVARIANTS) {
        return -1;
    }
    TS_PUSH(assumptions->state->arena, &assumptions->invariants, atom);
    return assumptions->invariants.count - 1;
}

/* Takes the set. */
static isl_set *project(TsAssumptions *assumptions, const TsSystem *system, isl_set *set)
{
    isl_map *projection = isl_map_universe(isl_space_alloc(
        ts_sets_open(assumptions->state), 0, (unsigned)system->unknowns.count, MOST_INVARIANTS));
    TS_FOR_EACH (unknown, system->unknowns) {
        int position = position_of(assumptions, unknown->atom);
        if (position >= 0) {
            projection =
                isl_map_equate(projection, isl_dim_in, unknown_index, isl_dim_out, position);
        }
    }
    return isl_set_coalesce(isl_set_remove_divs(isl_set_apply(set, projection)));
}

bool ts_provisos_assume(TsAssumptions *assumptions, const TsCoverQuestion *question)
{
    TsNestState *state = assumptions->state;
    const TsSystem *system = question->system;
    int count = system->unknowns.count;
    isl_set *read = ts_sets_of_formula(ts_sets_open(state), system->sides[0], count, true);
    isl_set *rest = isl_set_copy(read);
    TsCovers covers = ts_cover_list(question);
    TS_FOR_EACH (cover, covers) {
        rest = isl_set_subtract(rest, ts_sets_of_cover(ts_sets_open(state), &cover, count));
    }
    isl_set *exposing = project(assumptions, system, rest);
    Assumed *present = &assumptions->present;
    present->likely = isl_set_intersect(present->likely, project(assumptions, system, read));
    present->likely = isl_set_coalesce(isl_set_subtract(present->likely, isl_set_copy(exposing)));
    present->exposing = isl_set_coalesce(isl_set_union(present->exposing, exposing));
    return present->exposing != NULL && isl_set_is_empty(present->likely) == isl_bool_false;
}

void ts_provisos_settle(TsAssumptions *assumptions, bool keeps)
{
    Assumed *replaced = keeps ? &assumptions->kept : &assumptions->present;
    Assumed standing = copy_of(keeps ? assumptions->present : assumptions->kept);
    release(*replaced);
    *replaced = standing;
}

/* ---- Saying it ---- */

typedef struct Writer {
    const TsAssumptions *assumptions;
    TsArena *arena;
    TsProvisos *provisos;
} Writer;

/* Takes the value. */
static bool read_small(isl_val *value, gint64 *number)
{
    bool is_small = value != NULL && isl_val_n_abs_num_chunks(value, sizeof(guint8)) <= 3;
    *number = is_small ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return is_small;
}

/* That `sign` times the constraint's form is at least 1. */
static bool add_breach(const Writer *writer, isl_constraint *constraint, gint64 sign)
{
    TsAffine form = {.is_affine = true};
    bool is_read = read_small(isl_constraint_get_constant_val(constraint), &form.constant);
    form.constant = sign * form.constant - 1;
    TS_FOR_EACH (atom, writer->assumptions->invariants) {
        gint64 factor = 0;
        is_read &= read_small(
            isl_constraint_get_coefficient_val(constraint, isl_dim_set, atom_index), &factor);
        if (factor != 0) {
            TsExpression *invariant = ts_expression_copy(writer->arena, atom->invariant);
            TS_PUSH(writer->arena, &form.terms, ((TsAffineTerm){sign * factor, NULL, invariant}));
        }
    }
    TS_PUSH(writer->arena, &writer->provisos->items[writer->provisos->count - 1], form);
    return is_read;
}

static isl_stat add_breaches(isl_constraint *constraint, void *writer)
{
    bool is_added = add_breach(writer, constraint, -1) &&
                    (isl_constraint_is_equality(constraint) == isl_bool_false ||
                     add_breach(writer, constraint, 1));
    isl_constraint_free(constraint);
    return is_added ? isl_stat_ok : isl_stat_error;
}

static isl_stat add_proviso(isl_basic_set *piece, void *data)
{
    Writer *writer = data;
    TS_PUSH(writer->arena, writer->provisos, ((TsProviso){0}));
    isl_stat status = isl_basic_set_foreach_constraint(piece, add_breaches, writer);
    isl_basic_set_free(piece);
    return status;
}

bool ts_provisos_finish(TsAssumptions *assumptions, TsArena *arena, TsProvisos *provisos)
{
    ts_sets_open(assumptions->state);
    isl_set *exposing = isl_set_remove_divs(isl_set_copy(assumptions->kept.exposing));
    Writer writer = {assumptions, arena, provisos};
    bool is_said = isl_set_foreach_basic_set(exposing, add_proviso, &writer) == isl_stat_ok &&
                   provisos->count <= MOST_PROVISOS;
    isl_set_free(exposing);
    release(assumptions->kept);
    release(assumptions->present);
    return is_said;
}

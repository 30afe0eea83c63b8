/* Binary searches in a unit's own names and in its rolls. */
#include "ir/visible.h"

#include <string.h>

const char *ts_roll_new(TsNames names)
{
    g_autoptr(GString) roll = g_string_new(NULL);
    TS_FOR_EACH (name, names) {
        g_string_append(roll, name);
        g_string_append_c(roll, ' ');
    }
    return ts_intern(roll->str);
}

/* Whether a name of the roll starts with `start`, which may end with the blank. */
static bool roll_has(const char *roll, const char *start)
{
    const char *low = roll;
    const char *high = roll + strlen(roll);
    while (low < high) {
        const char *name = low + (high - low) / 2;
        while (name > low && name[-1] != ' ') {
            name--;
        }
        int order = strncmp(name, start, strlen(start));
        if (order == 0) {
            return true;
        }
        if (order < 0) {
            low = strchr(name, ' ') + 1;
        } else {
            high = name;
        }
    }
    return false;
}

static bool rolls_have(const TsUnit *unit, const char *start)
{
    TS_FOR_EACH (roll, unit->visible_rolls) {
        if (roll_has(roll, start)) {
            return true;
        }
    }
    return false;
}

/* Where `name` stands, or would stand, among the unit's own. */
static int position_of(const TsUnit *unit, const char *name)
{
    int low = 0;
    int high = unit->visible_names.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (strcmp(unit->visible_names.items[middle], name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const char *first_from(const TsUnit *unit, const char *name)
{
    int position = position_of(unit, name);
    return position < unit->visible_names.count ? unit->visible_names.items[position] : "";
}

bool ts_unit_sees(const TsUnit *unit, const char *name)
{
    g_autofree char *whole = g_strconcat(name, " ", NULL);
    return strcmp(first_from(unit, name), name) == 0 || rolls_have(unit, whole);
}

bool ts_unit_sees_prefix(const TsUnit *unit, const char *prefix)
{
    return g_str_has_prefix(first_from(unit, prefix), prefix) || rolls_have(unit, prefix);
}

void ts_unit_add_visible(TsArena *arena, TsUnit *unit, const char *name)
{
    TsNames *names = &unit->visible_names;
    int position = position_of(unit, name);
    if (position < names->count && names->items[position] == name) {
        return;
    }
    TS_PUSH(arena, names, name);
    memmove((void *)&names->items[position + 1], (void *)&names->items[position],
            (gsize)(names->count - 1 - position) * sizeof(const char *));
    names->items[position] = name;
}

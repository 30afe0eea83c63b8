/* The table of variables: what a node program says of them, and what follows from that. */
#include "runtime/eduction/machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BLOCK = 32, /* in a smaller one, too many demands would cross to another rank */
    MESSAGE_SIZE = 1024,
};

TsEduction ts_eduction;

int64_t ts_eduction_setting(const char *name, int64_t otherwise)
{
    const char *text = getenv(name);
    char *end = NULL;
    int64_t value = text != NULL ? strtoll(text, &end, 10) : otherwise;

    if (text != NULL && (*end != '\0' || value <= 0 || value > INT64_MAX >> 20)) {
        ts_process_fail(NULL, "%s must be a positive whole number, not '%s'", name, text);
    }
    return value;
}

static void start_machine(void)
{
    const char *placement = getenv("TESSERA_PLACEMENT");

    if (placement != NULL && strcmp(placement, "hashed") != 0 && strcmp(placement, "guided") != 0) {
        ts_process_fail(NULL, "TESSERA_PLACEMENT must be guided or hashed, not '%s'", placement);
    }
    ts_eduction.rank = ts_process_rank();
    ts_eduction.rank_count = ts_process_count();
    ts_eduction.is_guided = placement == NULL || strcmp(placement, "guided") == 0;
    ts_eduction.most_depth = ts_eduction_setting("TESSERA_DEMAND_DEPTH", 250000000);
    ts_queue_start(&ts_eduction.urgent);
    ts_queue_start(&ts_eduction.arrived);
    ts_queue_start(&ts_eduction.spare);
    ts_queue_start(&ts_eduction.lendable);
    ts_queue_start(&ts_eduction.costly);
    ts_warehouse_start();
    ts_progress_clock();
}

static const char *copy_of(const char *text)
{
    return memcpy(ts_process_allocate(strlen(text) + 1, 1), text, strlen(text) + 1);
}

/* Variables are defined in the order of their numbers. */
void ts_eduction_define(int number, void (*task)(const TsWord *), int slot_count, const char *place,
                        const char *subject)
{
    if (number == 1) {
        start_machine();
    }
    if ((number & (number - 1)) == 0) {
        TsVariable *larger = ts_process_allocate(2 * (size_t)number, sizeof *larger);

        if (number > 1) {
            memcpy(larger, ts_eduction.variables, (size_t)number * sizeof *larger);
        }
        free(ts_eduction.variables);
        ts_eduction.variables = larger;
    }
    TsVariable *variable = &ts_eduction.variables[number];

    *variable = (TsVariable){.task = task,
                             .slot_count = slot_count,
                             .place = copy_of(place),
                             .subject = copy_of(subject)};
    for (const char *code = strchr(subject, '%'); code != NULL; code = strchr(code + 1, '%')) {
        variable->rank++;
    }
    /* The number of a place means nothing to another rank. */
    if (!ts_eduction.is_guided && strstr(subject, "%p") == NULL) {
        variable->homing = TS_BY_HASH;
    }
    ts_eduction.variable_count = number;
}

void ts_place_in_turns(int number, int axis)
{
    TsVariable *variable = &ts_eduction.variables[number];

    if (ts_eduction.is_guided) {
        variable->homing = TS_IN_TURNS;
        variable->home_axis = axis - 1;
    }
}

void ts_place_in_blocks(int number, int axis, TsWord low, TsWord high)
{
    TsVariable *variable = &ts_eduction.variables[number];
    TsWord block = (high - low) / ts_eduction.rank_count + 1;

    if (ts_eduction.is_guided) {
        variable->homing = TS_IN_BLOCKS;
        variable->home_axis = axis - 1;
        variable->home_start = low;
        variable->home_block = block > LEAST_BLOCK ? block : LEAST_BLOCK;
    }
}

void ts_place_by_hash(int number)
{
    ts_eduction.variables[number].homing = TS_BY_HASH;
}

void ts_mark_costly(int number)
{
    ts_eduction.variables[number].is_costly = true;
    ts_eduction.variables[number].seconds = 1;
}

void ts_allow_stealing(int number)
{
    ts_eduction.variables[number].is_lendable = ts_eduction.is_guided && ts_eduction.rank_count > 1;
    ts_eduction.has_lendable = ts_eduction.variables[number].is_lendable;
}

void ts_retire_after(int number, int use_count)
{
    ts_eduction.variables[number].use_count = use_count;
}

void ts_keep(int number, const TsWord *lower, const TsWord *upper)
{
    TsVariable *variable = &ts_eduction.variables[number];

    variable->kept = ts_process_allocate(1, sizeof *variable->kept);
    memcpy(variable->kept->lower, lower, (size_t)variable->rank * sizeof *lower);
    memcpy(variable->kept->upper, upper, (size_t)variable->rank * sizeof *upper);
}

bool ts_box_holds_context(const TsContextBox *box, const TsWord *context, int rank)
{
    for (int axis = 0; axis < rank; axis++) {
        if (context[axis] < box->lower[axis] || context[axis] > box->upper[axis]) {
            return false;
        }
    }
    return true;
}

uint64_t ts_context_hash(int variable, const TsWord *context)
{
    uint64_t hash = (uint64_t)variable;

    for (int axis = 0; axis < ts_eduction.variables[variable].rank; axis++) {
        hash = ts_word_mix(hash, context[axis]);
    }
    return ts_word_mix(hash, 0);
}

int ts_home_of(int variable, const TsWord *context)
{
    const TsVariable *described = &ts_eduction.variables[variable];
    uint64_t count = (uint64_t)ts_eduction.rank_count;

    if (described->homing == TS_AT_DEMANDER || count == 1) {
        return ts_eduction.rank;
    }
    if (described->homing == TS_BY_HASH) {
        return (int)(ts_context_hash(variable, context) % count);
    }
    uint64_t index = (uint64_t)context[described->home_axis];

    if (described->homing == TS_IN_TURNS) {
        return (int)(index % count);
    }
    uint64_t block = (index - (uint64_t)described->home_start) / (uint64_t)described->home_block;

    return (int)(block < count ? block : count - 1);
}

static int print_word(char *text, size_t size, char code, TsWord word)
{
    double real = 0;

    memcpy(&real, &word, sizeof real);
    if (code == 'i') {
        return snprintf(text, size, "%" PRId64, word);
    }
    if (code == 'l') {
        return snprintf(text, size, "%s", word != 0 ? "true" : "false");
    }
    if (code == 'r' && isinf(real)) {
        return snprintf(text, size, "%sInfinity", real < 0 ? "-" : "");
    }
    if (code == 'r') {
        return isnan(real) ? snprintf(text, size, "NaN") : snprintf(text, size, "%.14E", real);
    }
    return 0;
}

void ts_context_print(char *text, size_t size, const char *format, const TsWord *words)
{
    size_t length = 0;

    for (; *format != '\0' && length + 1 < size; format++) {
        if (*format == '%') {
            length += (size_t)print_word(text + length, size - length, *++format, *words++);
        } else {
            text[length++] = *format;
        }
    }
    text[length < size ? length : size - 1] = '\0';
}

void ts_eduction_fail(const char *place, const char *format, const TsWord *context)
{
    char message[MESSAGE_SIZE];

    ts_context_print(message, sizeof message, format, context);
    ts_progress_clear();
    ts_process_fail(place, "%s", message);
}

void ts_entry_fail(const TsWarehouseEntry *entry, const char *before, const char *after)
{
    const TsVariable *variable = &ts_eduction.variables[entry->variable];
    char subject[MESSAGE_SIZE];

    ts_context_print(subject, sizeof subject, variable->subject, entry->context);
    ts_progress_clear();
    ts_process_fail(variable->place, "%s%s%s", before, subject, after);
}

int ts_eduction_product_overflows(TsWord left, TsWord right)
{
    TsWord product = 0;

    return __builtin_mul_overflow(left, right, &product);
}

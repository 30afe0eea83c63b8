/* Places: a number for each chain of calls that passes arguments by name. A place is a list of
 * words, of which one may be the caller's place. Equal lists get equal numbers. */
#include "runtime/eduction/machine.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ROOM = 1 << 10
};

static struct {
    TsWord *words; /* each list after its length; a place is the position of its first word */
    size_t length;
    size_t room;
    TsWord *table; /* open addressing; 0 where it is free */
    size_t table_size;
    size_t count;
} places;

size_t ts_places_bytes(void)
{
    return (places.room + places.table_size) * sizeof(TsWord);
}

static TsWord *position_in_table(const TsWord *items, TsWord count)
{
    uint64_t hash = 0;

    for (TsWord index = 0; index < count; index++) {
        hash = ts_word_mix(hash, items[index]);
    }
    for (;; hash++) {
        TsWord *position = &places.table[hash & (places.table_size - 1)];

        if (*position == 0 ||
            (places.words[*position - 1] == count &&
             memcmp(&places.words[*position], items, (size_t)count * sizeof *items) == 0)) {
            return position;
        }
    }
}

static void make_room(size_t more)
{
    if (places.length + more > places.room) {
        places.room = 2 * places.room + FIRST_ROOM;
        TsWord *words = ts_process_allocate(places.room, sizeof *words);

        if (places.length > 0) {
            memcpy(words, places.words, places.length * sizeof *words);
        }
        free(places.words);
        places.words = words;
    }
    if (2 * places.count < places.table_size) {
        return;
    }
    places.table_size = places.table_size > 0 ? 2 * places.table_size : FIRST_ROOM;
    free(places.table);
    places.table = ts_process_allocate(places.table_size, sizeof *places.table);
    for (size_t place = 1; place < places.length; place += (size_t)places.words[place - 1] + 1) {
        *position_in_table(&places.words[place], places.words[place - 1]) = (TsWord)place;
    }
}

TsWord ts_eduction_pack(const TsWord *items, int count)
{
    make_room((size_t)count + 1);
    TsWord *position = position_in_table(items, count);

    if (*position == 0) {
        places.words[places.length] = count;
        *position = (TsWord)places.length + 1;
        memcpy(&places.words[*position], items, (size_t)count * sizeof *items);
        places.length += (size_t)count + 1;
        places.count++;
    }
    return *position;
}

TsWord ts_place_item(TsWord place, TsWord position)
{
    return places.words[place + position];
}

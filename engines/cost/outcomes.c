/* Reads the outcome of each loop off the regions. */
#include "engines/cost/outcomes.h"

#include "engines/distribution/distribution.h"
#include "ir/region.h"
#include "ir/tree.h"

typedef struct Reader {
    GHashTable *outcomes;
    const TsStatement *region;
} Reader;

static TsOutcomeOfLoop outcome_in_region(const TsStatement *around, const TsStatement *loop)
{
    const TsRegion *region = around->region;
    int clipped_count = 0;
    bool is_clipped = false;
    bool is_dealt = false;
    TS_FOR_EACH (coordinate, region->coordinates) {
        clipped_count += coordinate.loops.count > 0;
        TS_FOR_EACH (id, coordinate.loops) {
            is_clipped = is_clipped || id == loop->id;
            is_dealt = is_dealt || (id == loop->id && coordinate.scale == 0);
        }
    }
    if (!is_clipped) {
        return clipped_count == 0 && around->body.items[0] == loop ? TS_LOOP_PINNED : TS_LOOP_WHOLE;
    }
    if (region->is_pipelined) {
        return clipped_count > 1 ? TS_LOOP_PIPELINED : TS_LOOP_IN_TURNS;
    }
    return is_dealt ? TS_LOOP_DEALT : TS_LOOP_DIVIDED;
}

static bool note_statement(TsStatement *statement, void *data)
{
    Reader *reader = data;
    if (statement->is_fallback) {
        return false;
    }
    if (statement->kind == TS_STATEMENT_REGION) {
        ts_statements_walk(&statement->body, note_statement,
                           &(Reader){reader->outcomes, statement});
        return false;
    }
    if (statement->kind != TS_STATEMENT_DO) {
        return true;
    }
    TsOutcomeOfLoop outcome = TS_LOOP_WHOLE;
    if (reader->region != NULL) {
        outcome = outcome_in_region(reader->region, statement);
    } else if (ts_statement_uses_distributed(statement)) {
        outcome = TS_LOOP_UNDIVIDED;
    } else if (ts_statements_hold_region(&statement->body)) {
        outcome = TS_LOOP_AROUND;
    }
    gpointer id = GINT_TO_POINTER(statement->id);
    TsOutcomeOfLoop earlier = GPOINTER_TO_INT(g_hash_table_lookup(reader->outcomes, id));
    g_hash_table_insert(reader->outcomes, id, GINT_TO_POINTER(MAX(outcome, earlier)));
    return true;
}

void ts_outcomes_note(GHashTable *outcomes, const TsStatements *partitioned)
{
    ts_statements_walk(partitioned, note_statement, &(Reader){outcomes, NULL});
}

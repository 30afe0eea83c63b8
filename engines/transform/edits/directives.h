/* From a plan to the directives in the user's text. Pure. */
#pragma once

#include "engines/distribution/plan.h"
#include "engines/transform/edits/edits.h"

typedef struct TsFileEdit {
    const char *path;
    TsEdit edit;
} TsFileEdit;

/* Gathers the edits of all units. A file that several include gets each of them once. */
typedef struct TsPlanWriting {
    TsArena *arena;
    const TsLayoutPlan *plan;
    bool drops_mappings; /* the user's mapping directives go */
    /* The text of an included file, or NULL. */
    const TsText *(*find_text)(void *data, const char *path);
    void *data;
    TS_LIST(TsFileEdit) edits;
    const char *refusal; /* a clause, or NULL */
    TsSpan culprit;
} TsPlanWriting;

void ts_plan_write_unit(TsPlanWriting *writing, const TsUnitText *source, const TsUnit *unit);
/* Those of one file. */
TsEdits ts_plan_edits_of(const TsPlanWriting *writing, const char *path);

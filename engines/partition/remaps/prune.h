/* Deciding what each remapping does. Private to this folder. */
#pragma once

#include "engines/distribution/reaching/reaching.h"
#include "engines/partition/partitioner.h"

/* Drops the remappings that are not needed, keeps dead values from moving, and reports the rest.
 * Leaves `reaching` solved for what remains. */
void ts_remaps_prune(TsPartitioner *partitioner, TsReaching *reaching);

/* ---- dummies.c ---- */

/* Makes it a CONTINUE. */
void ts_remap_drop(TsStatement *remap);
/* Drops, with a warning, the remappings of dummies that cannot be honoured. */
void ts_dummies_check(TsPartitioner *partitioner);
/* Appends what makes the arrays that are aligned with a redistributed dummy follow it. */
void ts_dummies_realign(TsBuilder *builder, const TsReaching *reaching, const TsReach *state,
                        const TsSymbol *dummy, TsStatements *out);
/* Gives the allocatable dummies that the procedure remaps their mappings again on return. */
void ts_dummies_restore(TsBuilder *builder);

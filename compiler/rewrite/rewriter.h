/* Changes to a program's text: from a line to a draft, and from a changed draft back to the files.
 *
 * Changes gather in memory until they are saved. A rewriter belongs to one thread. All that it
 * returns, also before a change, lasts as long as it does. */
#pragma once

#include "compiler/program/program.h"
#include "compiler/rewrite/undo.h"
#include "engines/distribution/plan.h"
#include "engines/transform/transform.h"

typedef struct TsRewriter TsRewriter;

/* Analyses the program, which must be complete, as far as `goal` and the effects of its units. */
TsRewriter *ts_rewriter_new(const TsProgram *program, TsGoal goal);
void ts_rewriter_free(TsRewriter *rewriter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRewriter, ts_rewriter_free)

/* Of the text with the changes so far. Draft nothing if it has an error. */
TsSnapshot *ts_rewriter_snapshot(const TsRewriter *rewriter);
/* The unit with this key, in that text. The rewriter frees it; free first those made from it. */
TsDraft *ts_rewriter_draft(TsRewriter *rewriter, const char *key);

typedef struct TsLineSite {
    TsDraft *draft;
    TsStatements statements; /* those that have text on the line, outermost first; at least one */
} TsLineSite;

/* `place` is N or FILE:N. The line of an INDEPENDENT stands for its loop. Fails with a
 * G_OPTION_ERROR. */
bool ts_rewriter_find_line(TsRewriter *rewriter, const char *place, TsLineSite *site,
                           GError **error);

typedef struct TsChange {
    const TsDiagnostic *refusal; /* why nothing was changed, or NULL */
    const TsDiagnostic *warning; /* about a change that was made, or NULL */
    bool is_empty;               /* the text came out as it was */
    TsSnapshot *snapshot;        /* that locates both: the one before the change */
} TsChange;

/* Splices `after` into the text, analyses that, and checks that it reads back as `after`. `before`
 * came from this rewriter, and its unit has not been changed since. */
TsChange ts_rewriter_change(TsRewriter *rewriter, const TsDraft *before, const TsDraft *after);

/* Puts the plan's directives into the text, perhaps in place of the user's. Returns why not, or
 * NULL. The snapshot before the change locates that. */
const TsDiagnostic *ts_rewriter_write_plan(TsRewriter *rewriter, const TsLayoutPlan *plan,
                                           bool drops_mappings);

/* From the files as they were read to the present text. */
TsFileChanges ts_rewriter_changes(const TsRewriter *rewriter);
/* Goes back to the files as they were read. Their drafts can be changed again. */
void ts_rewriter_take_back(TsRewriter *rewriter);
/* Appends a patch from the files as they were read to the present text. */
void ts_rewriter_print_diff(const TsRewriter *rewriter, GString *out);
/* Replaces the changed files, and records them as one step for ts_undo(), which will repeat
 * `description`. Fails if one of them was changed since it was read. */
bool ts_rewriter_save(const TsRewriter *rewriter, const char *description, GError **error);
/* Prints the patch if the command has --diff, and else saves. */
bool ts_rewriter_finish(const TsRewriter *rewriter, const char *description, GError **error);

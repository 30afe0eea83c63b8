/* Transformation rules: reading them, and applying them to drafts of a unit. docs/rules.md defines
 * the language.
 *
 * All of this is pure. Rules are only read once they are loaded, so threads may share them. A draft
 * belongs to one thread. */
#pragma once

#include "engines/dependence/graph.h"

typedef struct TsRule TsRule;
typedef TS_LIST(const TsRule *) TsRules;

/* Appends the rules of one file that have no error. Spans are anchored at `path`. */
void ts_rules_read(TsArena *arena, const char *path, const char *text, TsDiagnostics *diagnostics,
                   TsRules *rules);
const TsRule *ts_rules_find(const TsRules *rules, const char *name);
const char *ts_rule_name(const TsRule *rule);

/* What lies outside the unit. It must outlive the drafts. */
typedef struct TsSurroundingProgram {
    /* The FORM and EFFECTS of the unit that holds a procedure, or NULL. Either function may be
     * NULL. */
    const TsUnit *(*find_unit)(void *data, const char *procedure);
    const TsEffects *(*find_effects)(void *data, const char *procedure);
    /* The lines of the comments and directives just above a statement, which may be for other
     * tools. */
    TsNames (*lines_above)(void *data, TsArena *arena, TsSpan statement);
    void *data;
} TsSurroundingProgram;

/* A private copy of a unit. It never changes: applying a rule makes another.
 *
 * Labels that nothing refers to and CONTINUE statements without a label are gone from it. Each
 * statement has an id of its own. One that was in the source, and each copy of it, keeps its span;
 * a new one has the span of the place where its rule was applied, and `is_added`. Symbols keep
 * their ids, and new ones come after them. */
typedef struct TsDraft {
    TsArena *arena;
    TsUnit *unit;
    const TsEffects *effects;
    const TsSurroundingProgram *program;
    struct TsAnalyses *analyses;
} TsDraft;

TsDraft *ts_draft_new(const TsUnit *unit, const TsEffects *effects,
                      const TsSurroundingProgram *program);
/* A draft must outlive those that were made from it. */
void ts_draft_free(TsDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDraft, ts_draft_free)

/* Where a statement stands. All is NULL if the draft has no such statement. */
typedef struct TsStanding {
    TsProcedure *procedure;
    TsStatement *parent; /* NULL at the top of the procedure */
    TsStatements *list;
    int position;
    TsStatement *statement;
} TsStanding;

TsStanding ts_draft_find(const TsDraft *draft, int statement);
/* These are made on demand, and kept. */
const TsLiveness *ts_draft_liveness(TsDraft *draft, const TsProcedure *procedure);
TsNest *ts_draft_nest(TsDraft *draft, TsStatement *root);
TsDependences ts_draft_dependences(TsDraft *draft, TsStatement *root);

typedef struct TsSetting {
    const char *name; /* of a rule's parameter */
    gint64 value;
} TsSetting;

typedef struct TsRuleRequest {
    const TsRule *rule;
    int statement; /* the id of the one that the pattern starts at */
    TS_LIST(TsSetting) settings;
} TsRuleRequest;

/* Why a rule does not apply: the precondition that held out longest. It lives in the draft. */
typedef struct TsRefusal {
    bool matches_pattern;
    const char *reason;             /* a clause */
    const char *precondition;       /* its text in the rule */
    TsSpan span;                    /* and its place there */
    const TsDependence *dependence; /* that failed it, or NULL */
    TsSpan culprit;                 /* a statement or expression that did, or nowhere */
} TsRefusal;

typedef struct TsApplication {
    TsDraft *draft;          /* the caller's to free */
    TsNames questions;       /* it is right only if the user answers yes to each */
    const char *description; /* what the rule's `report` says, or its summary */
} TsApplication;

/* Gets each way in which the rule applies, best first as the rule sees it. Returns whether to go
 * on. */
typedef bool (*TsApplicationVisitor)(TsApplication application, void *data);

/* Returns whether there was any; if not, fills `refusal`, which may be NULL. */
bool ts_rule_apply(TsDraft *draft, const TsRuleRequest *request, TsApplicationVisitor visit,
                   void *data, TsRefusal *refusal);
/* The first way; its draft is NULL if there is none. */
TsApplication ts_rule_apply_first(TsDraft *draft, const TsRuleRequest *request, TsRefusal *refusal);

/* Why a loop is serial: both ends of its dependence, or the statement that orders its iterations,
 * followed through calls to the statement at fault. */
#include "engines/obstacles/reporter.h"

#include "engines/dependence/reported.h"
#include "ir/tree.h"

#include <string.h>

enum {
    MOST_NAMED_BLOCKERS = 4
};

static const TsEffects *effects_of(const TsReporter *reporter, const TsSite *site)
{
    return ts_job_input(reporter->job, TS_FACT_EFFECTS, site->unit->key);
}

static const TsLiveness *liveness_of(TsReporter *reporter, const TsSite *site)
{
    TsLiveness *liveness = g_hash_table_lookup(reporter->livenesses, site->procedure);
    if (liveness == NULL) {
        liveness = ts_liveness_compute(reporter->scratch, effects_of(reporter, site), site->unit,
                                       site->procedure);
        g_hash_table_insert(reporter->livenesses, (gpointer)site->procedure, liveness);
    }
    return liveness;
}

/* "`f` writes `a`" and "`f` reads `a`" become "`f` writes `a`, and reads `a`". */
static const char *join_texts(TsArena *arena, const char *first, const char *second)
{
    if (strstr(first, second) != NULL) {
        return first;
    }
    gsize subject = first[0] == '`' ? strcspn(first, " ") + 1 : 0;
    return ts_arena_printf(arena, "%s, and %s", first,
                           strncmp(first, second, subject) == 0 ? second + subject : second);
}

static void add_label(TsReporter *reporter, TsCause *cause, TsSpan span, const char *text)
{
    for (int index = 0; index < cause->labels.count; index++) {
        TsLabel *label = &cause->labels.items[index];
        if (ts_span_place(label->span) == ts_span_place(span) &&
            label->span.end_column == span.end_column) {
            label->text = join_texts(reporter->scratch, label->text, text);
            return;
        }
    }
    if (span.anchor != NULL) {
        TS_PUSH(reporter->scratch, &cause->labels, ((TsLabel){span, text}));
    }
}

void ts_cause_label(TsReporter *reporter, const TsCause *cause, TsObstacle *obstacle)
{
    obstacle->diagnostic->labels.count = 0;
    TS_FOR_EACH (label, cause->labels) {
        ts_diagnostic_label(reporter->diagnostics, obstacle->diagnostic, label.span, "%s",
                            label.text);
    }
}

/* ---- Dependences ---- */

/* Adds what one axis says of the distance. False if the subscripts do not differ by a constant. */
static bool compare_subscripts(TsAffine written, TsAffine other, const TsStatement *loop,
                               gint64 *distance)
{
    if (!written.is_affine || !other.is_affine || written.terms.count != other.terms.count) {
        return false;
    }
    gint64 coefficient = 0;
    int loop_terms = 0;
    TS_FOR_EACH (term, written.terms) {
        TsAffineTerm twin = other.terms.items[term_index];
        if (term.coefficient != twin.coefficient || term.loop != twin.loop ||
            !ts_expression_equal(term.invariant, twin.invariant)) {
            return false;
        }
        loop_terms += term.loop != NULL;
        coefficient = term.loop != NULL && term.loop == loop ? term.coefficient : coefficient;
    }
    gint64 step = 1;
    gint64 gap = 0;
    if (coefficient == 0) {
        return true;
    }
    if (loop_terms > 1 || (loop->step != NULL && !ts_expression_constant(loop->step, &step)) ||
        __builtin_mul_overflow(coefficient, step, &step) || step == 0 ||
        __builtin_sub_overflow(written.constant, other.constant, &gap) || gap == G_MININT64) {
        return false;
    }
    *distance = gap / step;
    return true;
}

/* How many iterations after the write the other end reaches its element; 0 if that varies. */
static gint64 distance_of(TsReporter *reporter, const TsSite *site, const TsBlocker *blocker)
{
    const TsAccess *write = blocker->source;
    const TsAccess *other = blocker->sink;
    if (write->subscript == NULL || other->subscript == NULL ||
        write->variable != other->variable || write->starts_sequence || other->starts_sequence ||
        write->subscript->rank > 0 || other->subscript->rank > 0) {
        return 0;
    }
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsNest *nest = ts_nest_analyze(scratch, effects_of(reporter, site), liveness_of(reporter, site),
                                   site->statement);
    gint64 distance = 0;
    bool is_constant = true;
    TS_FOR_EACH (subscript, write->subscript->operands) {
        const TsExpression *twin = other->subscript->operands.items[subscript_index];
        is_constant =
            is_constant && compare_subscripts(ts_nest_affine(nest, write->statement, subscript),
                                              ts_nest_affine(nest, other->statement, twin),
                                              site->statement, &distance);
    }
    ts_nest_release(nest);
    return is_constant ? distance : 0;
}

static const char *timing_text(TsArena *arena, gint64 distance)
{
    const char *order = distance > 0 ? "later" : "earlier";
    if (distance == 0) {
        return " by another iteration";
    }
    return ABS(distance) == 1 ? ts_arena_printf(arena, " one iteration %s", order)
                              : ts_arena_printf(arena, " %" G_GINT64_FORMAT " iterations %s",
                                                ABS(distance), order);
}

static void label_access(TsReporter *reporter, TsCause *cause, const TsAccess *access, bool writes,
                         const char *timing)
{
    TsArena *arena = reporter->scratch;
    TsBlame blame = ts_blame_access(arena, &reporter->source, access, writes);
    TS_FOR_EACH (step, blame) {
        const char *text = NULL;
        if (step.callee == NULL) {
            text = ts_arena_printf(arena, "%s here%s", writes ? "written" : "read", timing);
        } else if (step_index + 1 < blame.count) {
            text = ts_arena_printf(arena, "`%s` %s `%s`", step.callee, writes ? "writes" : "reads",
                                   step.name);
        } else {
            text = ts_arena_printf(arena, "`%s` may %s `%s`", step.callee,
                                   writes ? "write" : "read", step.name);
        }
        add_label(reporter, cause, step.span, text);
    }
}

static const char *blockers_text(TsArena *arena, const TsVerdict *verdict)
{
    TsNames names = {0};
    TS_FOR_EACH (blocker, verdict->blockers) {
        ts_names_add(arena, &names, blocker.name);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (int index = 0; index < MIN(names.count, MOST_NAMED_BLOCKERS); index++) {
        const char *separator = index + 1 == names.count ? " and " : ", ";
        g_string_append_printf(text, "%s`%s`", index > 0 ? separator : "", names.items[index]);
    }
    if (names.count > MOST_NAMED_BLOCKERS) {
        g_string_append_printf(text, " and %d more", names.count - MOST_NAMED_BLOCKERS);
    }
    return ts_arena_string(arena, text->str);
}

static TsCause cause_of_dependence(TsReporter *reporter, const TsSite *site,
                                   const TsVerdict *verdict)
{
    TsArena *arena = reporter->scratch;
    const TsBlocker *blocker = &verdict->blockers.items[0];
    TsCause cause = {
        .code = "carried-dependence",
        .reason = ts_arena_printf(arena, "its iterations depend on each other through %s",
                                  blockers_text(arena, verdict)),
        .help = "'tessera explain carried-dependence' lists the ways out",
    };
    if (blocker->source == NULL) {
        return cause;
    }
    label_access(reporter, &cause, blocker->source, true, "");
    if (blocker->sink == blocker->source && !blocker->sink->reads) {
        add_label(reporter, &cause,
                  cause.labels.count > 0 ? cause.labels.items[cause.labels.count - 1].span
                                         : (TsSpan){0},
                  "perhaps again by another iteration");
    } else {
        label_access(reporter, &cause, blocker->sink, !blocker->sink->reads,
                     timing_text(arena, distance_of(reporter, site, blocker)));
    }
    for (int index = 1; index < MIN(verdict->blockers.count, MOST_NAMED_BLOCKERS); index++) {
        const TsBlocker *further = &verdict->blockers.items[index];
        if (further->source != NULL && further->name != blocker->name &&
            further->source->name != NULL) {
            add_label(reporter, &cause, further->source->designator->span,
                      ts_arena_printf(arena, "`%s` also joins the iterations", further->name));
        }
    }
    return cause;
}

/* ---- Input, output, jumps and calls ---- */

typedef struct Order {
    guint action;
    const char *code;
    const char *reason;
    const char *label;
    const char *help;
} Order;

static const Order orders[] = {
    {TS_ACTION_EXTERNAL_IO, "io-in-loop", "its input and output must keep their order",
     "reads or writes a file",
     "do the input before the loop and the output after it, on whole arrays"},
    {TS_ACTION_STOP, "exit-in-loop", "it may stop the program", "stops the program",
     "count the failures in the loop, and stop after it"},
    {TS_ACTION_RANDOM, "call-in-loop", "it draws random numbers in sequence",
     "draws random numbers", "fill an array with one call of RANDOM_NUMBER before the loop"},
    {TS_ACTION_NO_SOURCE, "call-in-loop", "it calls a procedure that has no source",
     "may do anything",
     "if that procedure changes only its arguments, write a stub for it, a PURE interface with "
     "INTENTs, and name it with --stub"},
    {TS_ACTION_INDIRECT, "call-in-loop", "it calls a procedure that is chosen at run time",
     "may call any procedure", "give that procedure a PURE interface"},
    {TS_ACTION_CLOCK, "call-in-loop", "it reads a clock", "reads a clock",
     "time the whole loop instead"},
    {TS_ACTION_ENVIRONMENT, "call-in-loop", "it asks about the environment",
     "asks about the environment", "ask once, before the loop"},
    {TS_ACTION_POINTERS, "call-in-loop", "it writes through a pointer", "writes through a pointer",
     "pass the target as an ordinary argument"},
};

typedef struct Actions {
    const TsEffects *effects;
    guint found;
} Actions;

static bool add_actions(TsExpression **place, void *data)
{
    Actions *actions = data;
    if ((*place)->kind == TS_EXPRESSION_CALL) {
        actions->found |= ts_call_actions(actions->effects, *place);
    }
    return true;
}

static guint actions_of(const TsEffects *effects, TsStatement *statement)
{
    Actions actions = {effects, statement->kind == TS_STATEMENT_STOP ? TS_ACTION_STOP : 0};
    if (statement->kind == TS_STATEMENT_IO && !ts_statement_is_internal_io(statement)) {
        actions.found |= TS_ACTION_EXTERNAL_IO;
    }
    ts_statement_walk_expressions(statement, add_actions, &actions);
    return actions.found;
}

static TsCause cause_of_action(TsReporter *reporter, const TsSite *site,
                               const TsStatement *statement, const Order *order)
{
    TsArena *arena = reporter->scratch;
    TsCause cause = {order->code, order->reason, .help = order->help};
    TsBlame blame = ts_blame_action(arena, &reporter->source, effects_of(reporter, site), statement,
                                    order->action);
    TS_FOR_EACH (step, blame) {
        add_label(reporter, &cause, step.span,
                  step.callee != NULL ? ts_arena_printf(arena, "`%s` %s", step.callee, order->label)
                                      : ts_arena_printf(arena, "this %s", order->label));
    }
    return cause;
}

static TsCause cause_of_statement(TsReporter *reporter, const TsSite *site, TsStatement *statement)
{
    TsCause cause = {"carried-dependence", "its index is no integer",
                     .help = "count with an integer"};
    const char *label = "here";
    guint actions =
        statement != site->statement ? actions_of(effects_of(reporter, site), statement) : 0;
    for (gsize index = 0; index < G_N_ELEMENTS(orders); index++) {
        if ((actions & orders[index].action) != 0) {
            return cause_of_action(reporter, site, statement, &orders[index]);
        }
    }
    if (statement->kind == TS_STATEMENT_WHILE) {
        cause =
            (TsCause){"exit-in-loop", "the number of its iterations is not known as it starts",
                      .help = "if the count can be computed first, write a DO loop with an index"};
        label = "each iteration decides whether there is another";
    } else if (statement->kind == TS_STATEMENT_REMAP) {
        cause = (TsCause){"general-layer", "it changes a mapping", .help = "remap before the loop"};
    } else if (statement != site->statement) {
        cause = (TsCause){"exit-in-loop", "it may be left early",
                          .help = "find the last iteration first, then do the work up to it"};
        label = "later iterations run only if this jump is not taken";
    }
    add_label(reporter, &cause, statement->span, label);
    return cause;
}

TsCause ts_cause_of_loop(TsReporter *reporter, const TsSite *loop, bool prefers_dependence)
{
    const TsVerdict *verdict =
        ts_loop_reported_verdict(reporter->scratch, liveness_of(reporter, loop), loop->statement);
    if (verdict->blockers.count > 0 && (verdict->ordered == NULL || prefers_dependence)) {
        return cause_of_dependence(reporter, loop, verdict);
    }
    if (verdict->ordered == NULL) {
        return (TsCause){0};
    }
    TsCause cause = cause_of_statement(reporter, loop, verdict->ordered);
    TS_FOR_EACH (blocker, verdict->blockers) {
        if (blocker_index < MOST_NAMED_BLOCKERS && blocker.source != NULL &&
            blocker.source->statement->kind == TS_STATEMENT_ASSIGNMENT) {
            add_label(
                reporter, &cause, blocker.source->designator->span,
                ts_arena_printf(reporter->scratch, "`%s` also joins the iterations", blocker.name));
        }
    }
    return cause;
}

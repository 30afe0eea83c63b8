/* Carries reaching mappings across calls. A procedure starts with what any of its callers may have,
 * and hands all of them what it may leave of the subjects that it remaps. */
#include "engines/distribution/reaching/reaching.h"

typedef struct Member {
    TsReaching reaching;
    TsPassage *passage;
} Member;

typedef struct Work {
    TsArena *arena;
    TsArena *scratch;
    TsRemapSurvey *survey;
    TS_LIST(Member) members;
    bool has_changed;
} Work;

static void add_subjects(Work *work, const TsUnit *unit)
{
    TS_FOR_EACH (declaration, unit->procedure->scope->declarations) {
        const TsSymbol *symbol = declaration->symbol;
        if (declaration->kind == TS_DECLARATION_SYMBOL && ts_symbol_is_subject(symbol) &&
            ts_subject_key(symbol) != NULL) {
            TS_PUSH(work->arena, &work->survey->shared,
                    ((TsSubject){ts_subject_key(symbol), NULL, symbol->rank}));
        }
    }
}

static void add_member(Work *work, const TsUnit *unit, const TsProcedure *procedure)
{
    gsize count = (gsize)work->survey->shared.count;
    TsPassage *passage = TS_NEW(work->arena, TsPassage);
    passage->key = procedure->key;
    passage->entry = ts_arena_allocate(work->arena, count * sizeof(TsReach));
    passage->exit = ts_arena_allocate(work->arena, count * sizeof(TsReach));
    passage->changes = ts_arena_allocate(work->arena, count * sizeof(bool));
    TS_PUSH(work->arena, &work->survey->passages, passage);

    Member member = {ts_reaching_new(work->scratch, work->survey, unit, procedure), passage};
    TsScan settings = {.arena = work->scratch, .unit = unit};
    member.reaching.flow = ts_flow_build(&settings, &procedure->body, procedure->scope);
    TS_PUSH(work->scratch, &work->members, member);
    TS_FOR_EACH (contained, procedure->contained) {
        add_member(work, unit, contained);
    }
}

/* Mappings, and the subjects that are not shared, mean nothing to another procedure. */
static void export_state(Work *work, TsReach *into, const TsReach *state)
{
    for (int subject = 0; subject < work->survey->shared.count; subject++) {
        TsReach reach = state[subject];
        reach.mapping = NULL;
        reach.is_certain = false;
        reach.root = reach.root < work->survey->shared.count ? reach.root : TS_ROOT_ANY;
        work->has_changed |= ts_reach_join(&into[subject], &reach);
    }
}

/* ---- What each procedure changes ---- */

static void note_change(Work *work, const Member *member, int subject)
{
    if (subject >= 0 && subject < work->survey->shared.count &&
        !member->passage->changes[subject]) {
        member->passage->changes[subject] = true;
        work->has_changed = true;
    }
}

static void note_changes(Work *work, const Member *member, const TsNode *node)
{
    if (ts_node_is(node, TS_STATEMENT_REMAP)) {
        note_change(work, member,
                    ts_reaching_find(&member->reaching, node->statement->target->symbol));
    }
    TS_FOR_EACH (reference, node->references) {
        if (reference->reshapes && !ts_node_is(node, TS_STATEMENT_ASSIGNMENT)) {
            note_change(work, member,
                        ts_reaching_find(&member->reaching, reference->access.variable));
        }
    }
    TsExpressions calls = ts_node_calls(work->scratch, node);
    TS_FOR_EACH (call, calls) {
        const TsPassage *callee = ts_passage_find(work->survey, call->symbol->definition);
        for (int subject = 0; callee != NULL && subject < work->survey->shared.count; subject++) {
            note_change(work, member, callee->changes[subject] ? subject : -1);
        }
    }
}

static void find_changes(Work *work)
{
    do {
        work->has_changed = false;
        TS_FOR_EACH (member, work->members) {
            TS_FOR_EACH (node, member.reaching.flow->nodes) {
                note_changes(work, &member, node);
            }
        }
    } while (work->has_changed);
}

/* ---- What reaches each procedure ---- */

static void start_program(Work *work, TsPassage *program)
{
    program->is_reached = true;
    TS_FOR_EACH (member, work->members) {
        if (member.reaching.procedure->kind == TS_PROCEDURE_MODULE) {
            export_state(work, program->entry, ts_reaching_declared(&member.reaching));
        }
    }
}

static void visit(Work *work, const Member *member)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsReaching reaching = member->reaching;
    reaching.arena = scratch;
    ts_reaching_solve(&reaching);
    TS_FOR_EACH (node, reaching.flow->nodes) {
        const TsReach *state = reaching.before[node_index];
        TsExpressions calls = state != NULL ? ts_node_calls(scratch, node) : (TsExpressions){0};
        TS_FOR_EACH (call, calls) {
            TsPassage *callee = ts_passage_find(work->survey, call->symbol->definition);
            if (callee != NULL) {
                work->has_changed |= !callee->is_reached;
                callee->is_reached = true;
                export_state(work, callee->entry, state);
            }
        }
        if (state != NULL && node == reaching.flow->exit) {
            export_state(work, member->passage->exit, state);
        }
    }
}

static void propagate(Work *work)
{
    TS_FOR_EACH (member, work->members) {
        if (member.reaching.procedure->kind == TS_PROCEDURE_PROGRAM) {
            start_program(work, member.passage);
        }
    }
    do {
        work->has_changed = false;
        TS_FOR_EACH (member, work->members) {
            if (member.passage->is_reached) {
                visit(work, &member);
            }
        }
    } while (work->has_changed);
}

const TsRemapSurvey *ts_remaps_survey(TsArena *arena, const TsUnit *const *units, int count)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    Work work = {.arena = arena, .scratch = scratch, .survey = TS_NEW(arena, TsRemapSurvey)};
    for (int index = 0; index < count; index++) {
        add_subjects(&work, units[index]);
    }
    if (work.survey->shared.count == 0) {
        return NULL;
    }
    for (int index = 0; index < count; index++) {
        add_member(&work, units[index], units[index]->procedure);
    }
    find_changes(&work);
    propagate(&work);
    return work.survey;
}

static void dump_reach(const TsReach *reach, GString *out)
{
    if (!reach->exists) {
        g_string_append(out, " none");
        return;
    }
    g_string_append_printf(out, " axes %u root %d by ", reach->axes, reach->root);
    for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
        g_string_append_printf(out, "%02x", reach->follows[axis]);
    }
}

void ts_remaps_survey_dump(const TsRemapSurvey *survey, GString *out)
{
    for (int index = 0; survey != NULL && index < survey->passages.count; index++) {
        const TsPassage *passage = survey->passages.items[index];
        TS_FOR_EACH (subject, survey->shared) {
            g_string_append_printf(out, "%s %s %s:", subject.key,
                                   passage->is_reached ? "enters" : "may enter", passage->key);
            dump_reach(&passage->entry[subject_index], out);
            if (passage->changes[subject_index]) {
                g_string_append(out, ", leaves with");
                dump_reach(&passage->exit[subject_index], out);
            }
            g_string_append_c(out, '\n');
        }
    }
}

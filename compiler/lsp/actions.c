/* Remedies as code actions. */
#include "compiler/lsp/server.h"

#include "compiler/live/advice.h"

#include <string.h>

enum {
    MOST_LOOPS = 3 /* whose remedies one request seeks */
};

/* The whole lines that differ. */
typedef struct Difference {
    gsize start;
    gsize end_before;
    gsize end_after;
} Difference;

static Difference difference_of(const TsFileChange *change)
{
    const char *before = change->before.bytes;
    const char *after = change->after.bytes;
    Difference found = {0, change->before.size, change->after.size};
    gsize shorter = MIN(change->before.size, change->after.size);
    for (gsize same = 0; same < shorter && before[same] == after[same]; same++) {
        found.start = before[same] == '\n' ? same + 1 : found.start;
    }
    for (gsize same = 1; same <= shorter - found.start &&
                         before[change->before.size - same] == after[change->after.size - same];
         same++) {
        if (before[change->before.size - same] == '\n') {
            found.end_before = change->before.size - same + 1;
            found.end_after = change->after.size - same + 1;
        }
    }
    return found;
}

static void add_offset(JsonBuilder *builder, const char *name, const char *text, gsize offset)
{
    int line = 0;
    gsize start = 0;
    for (gsize index = 0; index < offset; index++) {
        line += text[index] == '\n';
        start = text[index] == '\n' ? index + 1 : start;
    }
    glong units = 0;
    g_free(g_utf8_to_utf16(text + start, (glong)(offset - start), NULL, &units, NULL));
    ts_json_add_position(builder, name, line, (int)units);
}

static void add_change(JsonBuilder *builder, const TsServer *server, const TsFileChange *change)
{
    Difference difference = difference_of(change);
    g_autofree char *text =
        g_strndup(change->after.bytes + difference.start, difference.end_after - difference.start);
    ts_json_begin_array(builder, ts_path_uri(server, change->path));
    json_builder_begin_object(
        json_builder_set_member_name(json_builder_begin_object(builder), "range"));
    add_offset(builder, "start", change->before.bytes, difference.start);
    add_offset(builder, "end", change->before.bytes, difference.end_before);
    ts_json_add_string(json_builder_end_object(builder), "newText", text);
    json_builder_end_array(json_builder_end_object(builder));
}

/* The protocol has no way to carry other bytes. */
static bool is_unicode(const TsProposal *proposal)
{
    TS_FOR_EACH (change, proposal->changes) {
        if (!g_utf8_validate_len(change.after.bytes, change.after.size, NULL)) {
            return false;
        }
    }
    return true;
}

static void add_action(JsonBuilder *builder, const TsServer *server, const TsProposal *proposal,
                       bool is_best)
{
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%s: %s", proposal->title, proposal->summary);
    TS_FOR_EACH (question, proposal->questions) {
        g_string_append_printf(title, " Only if you answer yes: %s", question);
    }
    ts_json_add_string(json_builder_begin_object(builder), "title", title->str);
    ts_json_add_string(builder, "kind", "quickfix");
    ts_json_add_boolean(builder, "isPreferred", is_best && proposal->questions.count == 0);
    json_builder_begin_object(json_builder_set_member_name(builder, "edit"));
    json_builder_begin_object(json_builder_set_member_name(builder, "changes"));
    TS_FOR_EACH (change, proposal->changes) {
        add_change(builder, server, &change);
    }
    json_builder_end_object(json_builder_end_object(json_builder_end_object(builder)));
}

static void add_remedies(JsonBuilder *builder, const TsServedProgram *served, TsLocation loop)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(0, NULL);
    if (workspace == NULL) {
        return;
    }
    g_autoptr(TsAdvice) advice = ts_advice_seek(ts_served_program_vary(served, arena, workspace),
                                                TS_ADVICE_REMEDIES, loop, NULL);
    TS_FOR_EACH (proposal, advice->proposals) {
        if (proposal.refusal == NULL && is_unicode(&proposal)) {
            add_action(builder, served->server, &proposal, proposal_index == 0);
        }
    }
}

static bool meets(TsLocation location, TsLocation first, TsLocation last)
{
    return location.file == first.file && location.line <= last.line &&
           MAX(location.end_line, location.line) >= first.line;
}

void ts_feature_actions(JsonBuilder *result, const TsOpenDocument *document, JsonObject *parameters)
{
    TsSnapshot *snapshot = document->program->overview->snapshot;
    JsonObject *range = ts_json_object_at(parameters, "range");
    TsLocation first =
        ts_position_read(snapshot, document->path, ts_json_object_at(range, "start"));
    TsLocation last = ts_position_read(snapshot, document->path, ts_json_object_at(range, "end"));
    g_autoptr(GHashTable) served_lines = g_hash_table_new(NULL, NULL);
    TsMessages messages = ts_snapshot_messages(snapshot);
    json_builder_begin_array(result);
    TS_FOR_EACH (message, messages) {
        if (message.obstacle == NULL || message.obstacle->fixes.count == 0) {
            continue;
        }
        TsLocation loop = ts_snapshot_locate(snapshot, message.obstacle->fixes.items[0].loop);
        bool is_asked = meets(message.location, first, last) || meets(loop, first, last);
        TS_FOR_EACH (label, message.diagnostic->labels) {
            is_asked = is_asked || meets(ts_snapshot_locate(snapshot, label.span), first, last);
        }
        if (is_asked && g_hash_table_size(served_lines) < MOST_LOOPS &&
            g_hash_table_add(served_lines, GINT_TO_POINTER(loop.line))) {
            add_remedies(result, document->program, loop);
        }
    }
    json_builder_end_array(result);
}

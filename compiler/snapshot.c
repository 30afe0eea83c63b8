/* The result of one analysis, with its diagnostics located in the user's files. */
#include "compiler/snapshot.h"

#include "ir/outline.h"

#include <string.h>

struct TsSnapshot {
    TsOutcome *outcome;
    TsArena *arena;
    TsMessages messages;
    TsNames program_words;
    GHashTable *file_ranks;  /* file to its position in the options, from 1 */
    GHashTable *line_starts; /* file to a GArray of offsets, made on demand */
};

const void *ts_snapshot_value(const TsSnapshot *snapshot, TsFactKind kind, const char *key)
{
    const TsFact *fact = ts_outcome_find(snapshot->outcome, kind, key);
    return fact != NULL ? fact->value : NULL;
}

TsLocation ts_snapshot_locate(const TsSnapshot *snapshot, TsSpan span)
{
    if (span.anchor == NULL) {
        return (TsLocation){0};
    }
    TsLocation location = {span.anchor, span.line, span.column, span.end_line, span.end_column};
    const TsPlace *place = ts_snapshot_value(snapshot, TS_FACT_PLACE, span.anchor);
    if (place != NULL) {
        location.file = ts_intern(place->file);
        location.line += place->line;
        location.end_line += place->line;
    }
    return location;
}

static int compare_numbers(gint64 first, gint64 second)
{
    return (first > second) - (first < second);
}

/* Included files come after the listed ones, and nowhere comes last. */
static int file_rank(const TsSnapshot *snapshot, const char *file)
{
    if (file == NULL) {
        return G_MAXINT;
    }
    int rank = GPOINTER_TO_INT(g_hash_table_lookup(snapshot->file_ranks, file));
    return rank != 0 ? rank : G_MAXINT - 1;
}

int ts_snapshot_compare_locations(const TsSnapshot *snapshot, TsLocation first, TsLocation second)
{
    if (first.file != second.file) {
        int order =
            compare_numbers(file_rank(snapshot, first.file), file_rank(snapshot, second.file));
        return order != 0 ? order : g_strcmp0(first.file, second.file);
    }
    int order = compare_numbers(first.line, second.line);
    return order != 0 ? order : compare_numbers(first.column, second.column);
}

/* Messages that compare equal here are duplicates. */
static int compare_headlines(const TsSnapshot *snapshot, const TsMessage *first,
                             const TsMessage *second)
{
    const TsDiagnostic *left = first->diagnostic;
    const TsDiagnostic *right = second->diagnostic;
    int order =
        compare_numbers(left->severity != TS_SEVERITY_ERROR, right->severity != TS_SEVERITY_ERROR);
    if (order == 0) {
        order = ts_snapshot_compare_locations(snapshot, first->location, second->location);
    }
    if (order == 0) {
        order = compare_numbers(left->severity, right->severity);
    }
    if (order == 0) {
        order = strcmp(left->code, right->code);
    }
    return order != 0 ? order : strcmp(left->message, right->message);
}

static int compare_messages(gconstpointer first, gconstpointer second, gpointer snapshot)
{
    return compare_headlines(snapshot, first, second);
}

static int compare_facts(gconstpointer first, gconstpointer second)
{
    const TsFact *left = first;
    const TsFact *right = second;
    int order = compare_numbers(left->name.kind, right->name.kind);
    return order != 0 ? order : strcmp(left->name.key, right->name.key);
}

static GList *sorted_facts(const TsSnapshot *snapshot)
{
    return g_list_sort(g_hash_table_get_values(snapshot->outcome->facts), compare_facts);
}

static int compare_costs(gconstpointer first, gconstpointer second, gpointer data G_GNUC_UNUSED)
{
    const TsMessage *left = first;
    const TsMessage *right = second;
    int order = compare_numbers(left->diagnostic->severity, right->diagnostic->severity);
    if (order != 0 || left->diagnostic->severity != TS_SEVERITY_OBSTACLE) {
        return order;
    }
    double left_seconds = left->obstacle != NULL ? left->obstacle->seconds : 0;
    double right_seconds = right->obstacle != NULL ? right->obstacle->seconds : 0;
    return (left_seconds < right_seconds) - (left_seconds > right_seconds);
}

/* The OBSTACLES fact repeats the obstacles of the layouts and partitions, with their costs. */
static void append_messages(const TsSnapshot *snapshot, const TsFact *fact, GArray *messages)
{
    if (fact->name.kind == TS_FACT_OBSTACLES) {
        TS_FOR_EACH (obstacle, ((const TsObstacleReport *)fact->value)->obstacles) {
            const TsDiagnostic *diagnostic = obstacle->diagnostic;
            TsMessage message = {diagnostic, ts_snapshot_locate(snapshot, diagnostic->span),
                                 obstacle};
            g_array_append_val(messages, message);
        }
        return;
    }
    bool is_repeated = ts_snapshot_value(snapshot, TS_FACT_OBSTACLES, "") != NULL &&
                       (fact->name.kind == TS_FACT_LAYOUT || fact->name.kind == TS_FACT_PARTITION);
    TS_FOR_EACH (diagnostic, fact->diagnostics.list) {
        if (!is_repeated || diagnostic->severity != TS_SEVERITY_OBSTACLE) {
            TsMessage message = {diagnostic, ts_snapshot_locate(snapshot, diagnostic->span), NULL};
            g_array_append_val(messages, message);
        }
    }
}

/* The sort is stable and the facts are in order, so hashing never picks among duplicates. */
static GArray *sorted_messages(TsSnapshot *snapshot)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(TsMessage));
    g_autoptr(GList) facts = sorted_facts(snapshot);
    for (const GList *link = facts; link != NULL; link = link->next) {
        append_messages(snapshot, link->data, messages);
    }
    g_array_sort_with_data(messages, compare_messages, snapshot);
    return messages;
}

static void collect_messages(TsSnapshot *snapshot)
{
    g_autoptr(GArray) sorted = sorted_messages(snapshot);
    const TsMessage *all = (const TsMessage *)sorted->data;
    for (guint index = 0; index < sorted->len; index++) {
        bool is_repeat =
            index > 0 && compare_headlines(snapshot, &all[index - 1], &all[index]) == 0;
        bool is_premature = all[0].diagnostic->severity == TS_SEVERITY_ERROR &&
                            all[index].diagnostic->severity > TS_SEVERITY_WARNING;
        if (!is_repeat && !is_premature) {
            TS_PUSH(snapshot->arena, &snapshot->messages, all[index]);
        }
    }
}

const char *ts_word_quoted(const char *word)
{
    bool is_plain = g_regex_match_simple("^[-+=:,./@\\w]+$", word, G_REGEX_RAW, 0);
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    return ts_intern(quoted);
}

static void append_word(GString *command, const char *word)
{
    g_string_append_printf(command, " %s", ts_word_quoted(word));
}

const char *ts_snapshot_fix_command(const TsSnapshot *snapshot, const TsFix *fix)
{
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    TsLocation loop = ts_snapshot_locate(snapshot, fix->loop);
    g_autoptr(GString) command = g_string_new("tessera fix");
    TS_FOR_EACH (word, snapshot->program_words) {
        append_word(command, word);
    }
    bool is_only_file = options->files.count == 1 && options->files.items[0] == loop.file;
    g_autofree char *line = is_only_file ? g_strdup_printf("%d", loop.line)
                                         : g_strdup_printf("%s:%d", loop.file, loop.line);
    append_word(command, "--line");
    append_word(command, line);
    g_string_append(command, fix->questions.count > 0 ? " --yes" : "");
    return ts_arena_string(snapshot->arena, command->str);
}

void ts_snapshot_name_program(TsSnapshot *snapshot, TsNames words)
{
    snapshot->program_words = (TsNames){0};
    TS_FOR_EACH (word, words) {
        TS_PUSH(snapshot->arena, &snapshot->program_words, word);
    }
    for (int index = 0; index < snapshot->messages.count; index++) {
        TsMessage *message = &snapshot->messages.items[index];
        if (message->obstacle == NULL || message->obstacle->fixes.count == 0) {
            continue;
        }
        TsDiagnostic *copy = ts_arena_duplicate(snapshot->arena, message->obstacle->diagnostic,
                                                sizeof(TsDiagnostic));
        copy->help =
            ts_arena_printf(snapshot->arena, "%s\n%s", copy->help,
                            ts_snapshot_fix_command(snapshot, &message->obstacle->fixes.items[0]));
        message->diagnostic = copy;
    }
}

TsSnapshot *ts_snapshot_new(TsOutcome *outcome)
{
    TsSnapshot *snapshot = g_new0(TsSnapshot, 1);
    snapshot->outcome = outcome;
    snapshot->arena = ts_arena_new();
    snapshot->line_starts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    snapshot->file_ranks = g_hash_table_new(NULL, NULL);
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    TS_FOR_EACH (file, options->files) {
        g_hash_table_insert(snapshot->file_ranks, (gpointer)file, GINT_TO_POINTER(file_index + 1));
    }
    collect_messages(snapshot);
    if (ts_snapshot_value(snapshot, TS_FACT_OBSTACLES, "") != NULL) {
        g_qsort_with_data(snapshot->messages.items, snapshot->messages.count, sizeof(TsMessage),
                          compare_costs, NULL);
        ts_snapshot_name_program(snapshot, options->files);
    }
    return snapshot;
}

void ts_snapshot_free(TsSnapshot *snapshot)
{
    g_hash_table_unref(snapshot->file_ranks);
    g_hash_table_unref(snapshot->line_starts);
    ts_arena_free(snapshot->arena);
    ts_outcome_free(snapshot->outcome);
    g_free(snapshot);
}

TsMessages ts_snapshot_messages(const TsSnapshot *snapshot)
{
    return snapshot->messages;
}

int ts_snapshot_count(const TsSnapshot *snapshot, TsSeverity severity)
{
    int count = 0;
    TS_FOR_EACH (message, snapshot->messages) {
        count += message.diagnostic->severity == severity ? 1 : 0;
    }
    return count;
}

/* The offset of each line, and of one more after the last. */
static GArray *find_line_starts(const TsText *text)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(gsize));
    gsize start = 0;
    while (start < text->size) {
        g_array_append_val(starts, start);
        const char *end = memchr(text->bytes + start, '\n', text->size - start);
        start = (end != NULL ? (gsize)(end - text->bytes) : text->size) + 1;
    }
    g_array_append_val(starts, start);
    return starts;
}

const char *ts_snapshot_line(TsSnapshot *snapshot, const char *file, int line, gsize *length)
{
    const TsText *text = file != NULL ? ts_snapshot_value(snapshot, TS_FACT_TEXT, file) : NULL;
    if (text == NULL || text->bytes == NULL) {
        return NULL;
    }
    GArray *starts = g_hash_table_lookup(snapshot->line_starts, ts_intern(file));
    if (starts == NULL) {
        starts = find_line_starts(text);
        g_hash_table_insert(snapshot->line_starts, (gpointer)ts_intern(file), starts);
    }
    if (line < 1 || (guint)line >= starts->len) {
        return NULL;
    }
    gsize start = g_array_index(starts, gsize, line - 1);
    *length = g_array_index(starts, gsize, line) - 1 - start;
    if (*length > 0 && text->bytes[start + *length - 1] == '\r') {
        (*length)--;
    }
    return text->bytes + start;
}

TsFacts ts_snapshot_facts(TsSnapshot *snapshot, TsFactKind kind)
{
    TsFacts facts = {0};
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    for (int index = 0; outline != NULL && index < outline->units.count; index++) {
        const char *key = outline->units.items[index]->key;
        const TsFact *fact = ts_outcome_find(snapshot->outcome, kind, key);
        if (fact != NULL) {
            g_hash_table_add(listed, (gpointer)fact);
            TS_PUSH(snapshot->arena, &facts, fact);
        }
    }
    g_autoptr(GList) all = sorted_facts(snapshot);
    for (const GList *link = all; link != NULL; link = link->next) {
        const TsFact *fact = link->data;
        if (fact->name.kind == kind && !g_hash_table_contains(listed, fact)) {
            TS_PUSH(snapshot->arena, &facts, fact);
        }
    }
    return facts;
}

const GArray *ts_snapshot_runs(const TsSnapshot *snapshot)
{
    return snapshot->outcome->runs;
}

int ts_snapshot_characters(TsSnapshot *snapshot, const char *file, int line, gsize count)
{
    gsize length = 0;
    const char *bytes = ts_snapshot_line(snapshot, file, line, &length);
    if (bytes == NULL) {
        return 0;
    }
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)MIN(count, length));
    glong units = 0;
    g_free(g_utf8_to_utf16(valid, -1, NULL, &units, NULL));
    return (int)units;
}

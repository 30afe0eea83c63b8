/* From a profile file to rows. SQLite takes the JSON apart, and the schema refuses what is amiss.
 */
#include "compiler/store/query.h"

#include "compiler/system/paths.h"

#include <string.h>

enum {
    PROFILE_FORMAT = 1,
    HEADING_LINES = 2, /* the description of the program, then that of the run */
};

static const char insert_run[] =
    "INSERT INTO runs (token, program, problem, series, started, ranks, ending, seconds, folder,"
    " flags, arguments, machine, plan, sizes_guessed)"
    " VALUES (:heading ->> 'token', :program ->> 'program', '', :run, :heading ->> 'started',"
    " :heading ->> 'ranks', '', 0, iif(:program ->> 'folder' = :here, '.', :program ->> 'folder'),"
    " :program -> 'flags', :heading -> 'arguments', :program -> 'machine', :program -> 'plan',"
    " :program ->> 'sizes_guessed') RETURNING id";

static const char *const of_program[] = {
    "INSERT OR IGNORE INTO texts SELECT digest(value ->> 'text'), decoded(value ->> 'text')"
    " FROM json_each(:program, '$.sources')",

    "INSERT INTO sources SELECT :run, value ->> 'path', digest(value ->> 'text')"
    " FROM json_each(:program, '$.sources')",

    "INSERT INTO regions SELECT :run, key, nullif(value ->> 'parent', 0), value ->> 'kind',"
    " value ->> 'file', value ->> 'line', value ->> 'last_line', value -> 'fused_lines',"
    " value ->> 'unit', value ->> 'procedure', value ->> 'divided', NULL, NULL"
    " FROM json_each(:program, '$.regions')",

    "INSERT INTO predictions SELECT :run, region.key, point.value ->> 'ranks',"
    " point.value ->> 'seconds'"
    " FROM json_each(:program, '$.regions') region, json_each(region.value, '$.predictions') point",

    "INSERT INTO observations SELECT :run, key, value ->> 'file', value ->> 'line',"
    " value ->> 'unit', value ->> 'measure', value ->> 'name', value ->> 'input', 0, NULL, NULL, 0"
    " FROM json_each(:program, '$.probes')",

    "INSERT INTO obstacles SELECT :run, key, value ->> 'file', value ->> 'line',"
    " value ->> 'severity', value ->> 'code', value ->> 'message', value ->> 'help'"
    " FROM json_each(:program, '$.obstacles')",
    NULL,
};

/* Evaluated once, not for each row. */
#define WITH_RANK "WITH own (rank) AS MATERIALIZED (SELECT :line ->> 'rank') "

static const char *const of_rank[] = {
    "INSERT INTO ranks VALUES (:run, :line ->> 'rank', :line ->> 'host', :line ->> 'ending',"
    " :line ->> 'idle', (:line ->> 'time') / 1e9, (:line ->> 'startup') / 1e9,"
    " :line ->> 'peak_bytes')",

    WITH_RANK
    "INSERT INTO figures SELECT :run, value ->> 1, rank, value ->> 0, value ->> 2,"
    " (value ->> 3) / 1e9, (value ->> 4) / 1e9, (value ->> 5) / 1e9, value ->> 6, value ->> 7"
    " FROM own, json_each(:line, '$.figures')",

    WITH_RANK "INSERT INTO callees SELECT :run, value ->> 0, rank, (value ->> 1) / 1e9,"
              " (value ->> 2) / 1e9 FROM own, json_each(:line, '$.callees')",

    "UPDATE regions SET slowest_seconds = (value ->> 1) / 1e9, mean_seconds = (value ->> 2) / 1e9"
    " FROM json_each(:line, '$.unevenness') WHERE run = :run AND region = value ->> 0",

    /* An event is missing only if it is on every rank. */
    "INSERT INTO events SELECT :run, value ->> 0, value ->> 1 FROM json_each(:line, '$.events')"
    " WHERE true ON CONFLICT DO UPDATE SET missing_reason = NULL"
    " WHERE excluded.missing_reason IS NULL",

    WITH_RANK
    ", named (number, name) AS MATERIALIZED"
    " (SELECT key, value ->> 0 FROM json_each(:line, '$.events'))"
    " INSERT INTO counts SELECT :run, value ->> 0, rank,"
    " (SELECT name FROM named WHERE number = value ->> 1), value ->> 2, (value ->> 3) / 1e9"
    " FROM own, json_each(:line, '$.counts')",

    WITH_RANK "INSERT INTO traffic SELECT :run, rank, value ->> 0, value ->> 1, value ->> 2"
              " FROM own, json_each(:line, '$.traffic')",

    WITH_RANK
    "INSERT INTO timeline SELECT :run, rank, key, value ->> 1, value ->> 0,"
    " (value ->> 2) / 1e9, ((value ->> 3) - (value ->> 2)) / 1e9, (value ->> 4) / 1e9, value ->> 5"
    " FROM own, json_each(:line, '$.timeline')",

    "UPDATE observations SET count = count + (value ->> 1), sum = sum + (value ->> 4),"
    " least = min(coalesce(least, value ->> 2), value ->> 2),"
    " most = max(coalesce(most, value ->> 3), value ->> 3)"
    " FROM json_each(:line, '$.observations') WHERE run = :run AND probe = value ->> 0",
    NULL,
};

static const char complete_run[] =
    "UPDATE runs SET series = iif(series = 0, id, series),"
    " seconds = (SELECT coalesce(max(seconds), 0) FROM ranks WHERE run = id AND NOT idle),"
    " ending = coalesce((SELECT max(ending) FROM ranks WHERE run = id AND ending != 'complete'),"
    "  iif((SELECT count(*) FROM ranks WHERE run = id) = ranks, 'complete', 'failed')),"
    " problem = digest(json_array(flags, arguments, :input,"
    "  (SELECT json_group_array(digest) FROM (SELECT digest FROM sources WHERE run = id ORDER BY "
    "1)),"
    "  (SELECT json_group_array(said) FROM (SELECT DISTINCT json_array(line, name, least, most) "
    "said"
    "   FROM observations WHERE run = id AND input AND count > 0 ORDER BY 1))))"
    " WHERE id = :run";

static const char count_strays[] =
    "SELECT (SELECT count(*) FROM ranks WHERE run = id AND rank >= ranks)"
    " + (SELECT count(*) FROM traffic WHERE run = id AND receiver >= ranks)"
    " + NOT EXISTS (SELECT 1 FROM regions WHERE run = id) FROM runs WHERE id = :run";

/* ---- Functions for those statements ---- */

static void decode(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (text != NULL) {
        gsize size = 0;
        guchar *bytes = g_base64_decode(text, &size);
        sqlite3_result_blob64(context, bytes, size, g_free);
    }
}

static void digest(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (text != NULL) {
        sqlite3_result_text(context, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1), -1,
                            g_free);
    }
}

/* ---- The import ---- */

typedef struct Importer {
    TsStore *store;
    const TsImport *import;
    const char *program;
    const char *heading;
    const char *line; /* of the present rank */
} Importer;

static gint64 execute(const Importer *importer, const char *statement, int run)
{
    TsQuery query = ts_query(importer->store, statement, run);
    ts_query_bind(&query, ":program", importer->program);
    ts_query_bind(&query, ":heading", importer->heading);
    ts_query_bind(&query, ":line", importer->line);
    ts_query_bind(&query, ":input", importer->import->input);
    ts_query_bind(&query, ":here", ts_path_real("."));
    return ts_query_finish(query);
}

static void execute_all(const Importer *importer, const char *const *statements, int run)
{
    for (; *statements != NULL; statements++) {
        execute(importer, *statements, run);
    }
}

static void check_format(const Importer *importer)
{
    gint64 format =
        execute(importer, "SELECT iif(json_valid(:program), :program ->> 'tessera_profile', 0)", 0);
    if (format < 1) {
        ts_store_fail(importer->store, G_IO_ERROR_FAILED,
                      "%s is not a profile; a program from 'tessera build --profile' leaves one",
                      importer->import->path);
    } else if (format > PROFILE_FORMAT) {
        ts_store_fail(importer->store, G_IO_ERROR_FAILED, "%s is from a newer Tessera",
                      importer->import->path);
    }
}

/* A kill may have cut the last line short. */
static guint count_whole_lines(Importer *importer, char **lines)
{
    guint count = g_strv_length(lines);
    importer->line = count > 0 ? lines[count - 1] : "";
    return count > 0 && execute(importer, "SELECT json_valid(:line)", 0) == 0 ? count - 1 : count;
}

static int insert(Importer *importer, char **lines, guint count)
{
    int run = (int)execute(importer, insert_run, importer->import->series);
    execute_all(importer, of_program, run);
    for (guint index = HEADING_LINES; index < count; index++) {
        importer->line = lines[index];
        execute_all(importer, of_rank, run);
    }
    execute(importer, complete_run, run);
    if (execute(importer, count_strays, run) != 0) {
        ts_store_fail(importer->store, G_IO_ERROR_INVALID_DATA, "its lines disagree");
    }
    return run;
}

static char **read_lines(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error)) {
        return NULL;
    }
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    return g_strsplit(g_strchomp(text), "\n", -1);
}

int ts_store_import(TsStore *store, const TsImport *import, bool *is_new, GError **error)
{
    g_auto(GStrv) lines = read_lines(import->path, error);
    if (lines == NULL) {
        return 0;
    }
    sqlite3_create_function(store->database, "decoded", 1, SQLITE_UTF8, NULL, decode, NULL, NULL);
    sqlite3_create_function(store->database, "digest", 1, SQLITE_UTF8, NULL, digest, NULL, NULL);
    Importer importer = {store, import, .program = lines[0]};
    check_format(&importer);
    guint count = count_whole_lines(&importer, lines);
    if (count <= HEADING_LINES) {
        ts_store_fail(store, G_IO_ERROR_PARTIAL_INPUT,
                      "%s holds no figures: its run is still going, or was killed before any rank "
                      "could write",
                      import->path);
        return ts_store_check(store, error);
    }
    importer.heading = lines[1];
    importer.program = import->description != NULL ? import->description : lines[0];
    ts_store_execute(store, "BEGIN IMMEDIATE");
    int run = (int)execute(&importer, "SELECT id FROM runs WHERE token = :heading ->> 'token'", 0);
    if (is_new != NULL) {
        *is_new = run == 0;
    }
    run = run != 0 ? run : insert(&importer, lines, count);
    ts_store_execute(store, "COMMIT");
    if (g_error_matches(store->failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)) {
        g_prefix_error(&store->failure, "the profile %s is damaged: ", import->path);
    }
    return ts_store_check(store, error) ? run : 0;
}

/* What a measured program carries with it: its sources, sites, obstacles and plan. */
#include "compiler/profile/profile.h"

#include "compiler/json_builder.h"
#include "compiler/plan/plan.h"
#include "compiler/program/feedback.h"
#include "compiler/system/paths.h"
#include "engines/profile/sites.h"
#include "ir/given.h"
#include "ir/outline.h"

#include <string.h>

enum {
    PROFILE_FORMAT = 1,
    LITERAL_LENGTH = 96, /* of one piece of a C string */
};

static void add_flags(JsonBuilder *builder, const TsProgram *program)
{
    TsNames flags = {0};
    TS_FOR_EACH (source, program->sources) {
        TS_FOR_EACH (flag, source->flags) {
            ts_names_add(program->arena, &flags, flag);
        }
    }
    TS_FOR_EACH (option, program->own_options) {
        ts_names_add(program->arena, &flags, option);
    }
    if (program->measurements.run != 0) {
        TS_PUSH(program->arena, &flags,
                ts_intern_printf("--use-profile=%d", program->measurements.run));
    }
    ts_json_add_strings(builder, "flags", flags);
}

static void add_machine(JsonBuilder *builder, const TsMachine *machine)
{
    json_builder_begin_object(json_builder_set_member_name(builder, "machine"));
    ts_json_add_string(builder, "name", machine->name);
#define X(field, spelling, meaning) ts_json_add_real(builder, spelling, machine->field);
    TS_MACHINE_FIGURES(X)
#undef X
    json_builder_end_object(builder);
}

/* Text is bytes, so it goes as Base64. */
static void add_sources(JsonBuilder *builder, TsSnapshot *snapshot, const TsOptions *options)
{
    TsFacts texts = ts_snapshot_facts(snapshot, TS_FACT_TEXT);
    ts_json_begin_array(builder, "sources");
    TS_FOR_EACH (fact, texts) {
        const TsText *text = fact->value;
        if (text->bytes == NULL || ts_names_contain(&options->stub_files, fact->name.key)) {
            continue;
        }
        g_autofree char *encoded = g_base64_encode((const guchar *)text->bytes, text->size);
        json_builder_begin_object(builder);
        ts_json_add_string(builder, "path", fact->name.key);
        ts_json_add_string(builder, "text", encoded);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

static TsLocation begin_placed_object(JsonBuilder *builder, const TsSnapshot *snapshot, TsSpan span)
{
    TsLocation location = ts_snapshot_locate(snapshot, span);
    location.file = location.file != NULL ? location.file : "";
    ts_json_begin_located_object(builder, location);
    bool is_in_unit =
        span.anchor != NULL && ts_snapshot_value(snapshot, TS_FACT_PLACE, span.anchor) != NULL;
    ts_json_add_string(builder, "unit", is_in_unit ? span.anchor : NULL);
    return location;
}

/* The loop form does not know where END DO and its like stand. */
static int last_line_of(TsSnapshot *snapshot, TsLocation location, int open_constructs)
{
    int last = location.end_line;
    gsize length = 0;
    const char *bytes = NULL;
    for (int line = last + 1;
         open_constructs > 0 && (bytes = ts_snapshot_line(snapshot, location.file, line, &length));
         line++) {
        g_autofree char *text = g_strndup(bytes, length);
        GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
        if (g_regex_match_simple("^[\\s\\d]*end\\s*(do|if|where|forall|select|block|associate)",
                                 text, flags, 0)) {
            last = line;
            open_constructs--;
        } else if (!g_regex_match_simple("^(\\s*(!|$)|[c*]\\W)", text, flags, 0)) {
            break;
        }
    }
    return last;
}

static void add_site(JsonBuilder *builder, TsSnapshot *snapshot, const TsProfileSite *site)
{
    TsLocation location = begin_placed_object(builder, snapshot, site->span);
    const char *colon = strrchr(site->procedure, ':');
    ts_json_add_number(builder, "last_line",
                       last_line_of(snapshot, location, site->open_constructs));
    ts_json_add_string(builder, "kind", site->kind);
    ts_json_add_string(builder, "procedure", colon != NULL ? colon + 1 : site->procedure);
    ts_json_add_number(builder, "parent", site->parent);
    ts_json_add_boolean(builder, "divided", site->is_divided);
    ts_json_begin_array(builder, "fused_lines");
    TS_FOR_EACH (span, site->fused) {
        TsLocation fused = ts_snapshot_locate(snapshot, span);
        if (fused.file == location.file && fused.line != location.line) {
            json_builder_add_int_value(builder, fused.line);
        }
    }
    json_builder_end_array(builder);
    ts_json_begin_array(builder, "predictions");
    TS_FOR_EACH (prediction, site->predictions) {
        json_builder_begin_object(builder);
        ts_json_add_number(builder, "ranks", prediction.ranks);
        ts_json_add_real(builder, "seconds", prediction.seconds);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_builder_end_object(builder);
}

static void add_sites(JsonBuilder *builder, TsSnapshot *snapshot)
{
    const TsProfileSites *all = ts_snapshot_value(snapshot, TS_FACT_SITES, "");
    ts_json_begin_array(builder, "regions");
    TS_FOR_EACH (site, all->sites) {
        add_site(builder, snapshot, site);
    }
    json_builder_end_array(builder);
    bool reads_input = false;
    ts_json_begin_array(builder, "probes");
    TS_FOR_EACH (probe, all->probes) {
        begin_placed_object(builder, snapshot, probe.span);
        ts_json_add_string(builder, "measure", ts_measure_name(probe.measure));
        ts_json_add_string(builder, "name", probe.name);
        ts_json_add_boolean(builder, "input", probe.is_input);
        json_builder_end_object(builder);
        reads_input = reads_input || probe.is_input;
    }
    json_builder_end_array(builder);
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    ts_json_add_boolean(builder, "sizes_guessed",
                        reads_input && ts_options_latest_measurements(options)->run == 0);
}

static void add_obstacles(JsonBuilder *builder, const TsSnapshot *snapshot)
{
    TsMessages messages = ts_snapshot_messages(snapshot);
    ts_json_begin_array(builder, "obstacles");
    TS_FOR_EACH (message, messages) {
        if (message.obstacle == NULL || message.obstacle->is_negligible) {
            continue;
        }
        begin_placed_object(builder, snapshot, message.diagnostic->span);
        ts_json_add_string(builder, "severity", ts_severity_name(message.diagnostic->severity));
        ts_json_add_string(builder, "code", message.diagnostic->code);
        ts_json_add_string(builder, "message", message.diagnostic->message);
        ts_json_add_string(builder, "help", message.diagnostic->help);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

char *ts_profile_describe(const TsProgram *program, TsSnapshot *snapshot)
{
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    g_autofree char *plan = ts_plan_json(snapshot, NULL);
    g_autoptr(JsonBuilder) builder = json_builder_new();
    json_builder_begin_object(builder);
    ts_json_add_number(builder, "tessera_profile", PROFILE_FORMAT);
    ts_json_add_string(builder, "program", ts_profile_program_name(snapshot));
    ts_json_add_string(builder, "folder", ts_path_real("."));
    add_flags(builder, program);
    add_machine(builder, &options->machine);
    json_builder_add_value(json_builder_set_member_name(builder, "plan"),
                           json_from_string(plan, NULL));
    add_sites(builder, snapshot);
    add_obstacles(builder, snapshot);
    add_sources(builder, snapshot, options);
    json_builder_end_object(builder);
    g_autoptr(JsonNode) root = json_builder_get_root(builder);
    return json_to_string(root, FALSE);
}

static void append_constant(GString *out, const char *name, const char *text)
{
    g_string_append_printf(out, "const char %s[] = \"", name);
    for (gsize index = 0; text[index] != '\0'; index++) {
        guchar byte = (guchar)text[index];
        if (g_ascii_isprint(byte) && strchr("\"\\?", byte) == NULL) {
            g_string_append_c(out, (char)byte);
        } else {
            g_string_append_printf(out, "\\%03o", byte);
        }
        g_string_append(out, (index + 1) % LITERAL_LENGTH == 0 ? "\"\n    \"" : "");
    }
    g_string_append(out, "\";\n");
}

bool ts_profile_write_description(const TsProgram *program, TsSnapshot *snapshot, const char *path,
                                  GError **error)
{
    const TsProfileSites *all = ts_snapshot_value(snapshot, TS_FACT_SITES, "");
    g_autofree char *description = ts_profile_describe(program, snapshot);
    g_autofree char *line = g_strconcat(description, "\n", NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "const int ts_profile_site_count = %d;\n", all->sites.count);
    g_string_append_printf(text, "const int ts_profile_probe_count = %d;\n", all->probes.count);
    const char *events = program->line->profile.events;
    append_constant(text, "ts_profile_events", events != NULL ? events : "");
    append_constant(text, "ts_profile_description", line);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

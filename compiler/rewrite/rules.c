/* Loads the rule files. */
#include "compiler/rewrite/rules.h"

#include "compiler/output.h"
#include "compiler/system/paths.h"
#include "compiler/system/toolchain.h"
#include "engines/table.h"
#include "engines/transform/edits/listing.h"
#include "ir/given.h"

#include <errno.h>
#include <string.h>

static bool check_folders(TsNames folders, GError **error)
{
    TS_FOR_EACH (folder, folders) {
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        if (entries == NULL) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        "cannot read the folder of rules %s: %s", folder, g_strerror(errno));
            return false;
        }
        const char *name = g_dir_read_name(entries);
        while (name != NULL && !g_str_has_suffix(name, ".rule")) {
            name = g_dir_read_name(entries);
        }
        if (name == NULL) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        "the folder %s holds no file whose name ends in .rule", folder);
            return false;
        }
    }
    return true;
}

static void gather_texts(TsJob *job, void *data G_GNUC_UNUSED)
{
    const TsOptions *options = ts_job_need(job, TS_FACT_OPTIONS, "");
    TS_FOR_EACH (file, options->rule_files) {
        ts_job_need(job, TS_FACT_TEXT, file);
    }
}

static TsSnapshot *read_texts(TsNames files, GError **error)
{
    g_autoptr(TsPool) pool = ts_pool_new(ts_table(), 1, error);
    if (pool == NULL) {
        return NULL;
    }
    TsOptions options = ts_options_default();
    options.rule_files = files;
    ts_pool_set_options(pool, &options);
    return ts_snapshot_new(ts_pool_compute(pool, gather_texts, NULL, NULL));
}

static void add_rule(TsRuleSet *set, const TsRule *rule)
{
    const TsRule *earlier = ts_rules_find(&set->rules, ts_rule_name(rule));
    if (earlier == NULL) {
        TS_PUSH(set->diagnostics.arena, &set->rules, rule);
        return;
    }
    TsDiagnostic *error =
        ts_diagnose(&set->diagnostics, TS_SEVERITY_ERROR, "duplicate-rule", ts_rule_span(rule),
                    "there is another rule called '%s'", ts_rule_name(rule));
    ts_diagnostic_label(&set->diagnostics, error, ts_rule_span(rule), "defined again here");
    ts_diagnostic_label(&set->diagnostics, error, ts_rule_span(earlier), "first defined here");
    ts_diagnostic_help(&set->diagnostics, error, "give this one a name of its own");
}

static bool read_rules(TsRuleSet *set, TsNames files, GError **error)
{
    TsNames seen = {0};
    TS_FOR_EACH (file, files) {
        const TsText *text = ts_snapshot_value(set->texts, TS_FACT_TEXT, file);
        TsRules rules = {0};
        if (text->bytes == NULL) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot read %s: %s", file,
                        text->failure);
            return false;
        }
        /* The reader takes any line ends, so only a file with NUL bytes may not be text. */
        bool is_text =
            strlen(text->bytes) == text->size || ts_text_check(text, file, &set->diagnostics);
        if (is_text && ts_names_add(set->diagnostics.arena, &seen, ts_path_real(file))) {
            ts_rules_read(set->diagnostics.arena, file, text->bytes, &set->diagnostics, &rules);
        }
        TS_FOR_EACH (rule, rules) {
            add_rule(set, rule);
        }
    }
    return true;
}

TsRuleSet *ts_rule_set_load(TsNames user_folders, GError **error)
{
    if (ts_toolchain_require("rules", error) == NULL || !check_folders(user_folders, error)) {
        return NULL;
    }
    TsRuleSet *set = g_new0(TsRuleSet, 1);
    set->diagnostics.arena = ts_arena_new();
    TsNames files = ts_toolchain_rule_files(set->diagnostics.arena, user_folders);
    set->texts = read_texts(files, error);
    if (set->texts == NULL || !read_rules(set, files, error)) {
        ts_rule_set_free(set);
        return NULL;
    }
    return set;
}

void ts_rule_set_free(TsRuleSet *set)
{
    g_clear_pointer(&set->texts, ts_snapshot_free);
    ts_arena_free(set->diagnostics.arena);
    g_free(set);
}

bool ts_rule_set_report(const TsRuleSet *set)
{
    TS_FOR_EACH (diagnostic, set->diagnostics.list) {
        ts_output_diagnostic(set->texts, diagnostic);
    }
    return !ts_diagnostics_have_error(&set->diagnostics);
}

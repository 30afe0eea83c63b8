/* Module files that hold a record in place of gfortran's tables. They carry the directives too, and
 * exist for HPF that gfortran cannot compile. */
#include "compiler/program/link.h"

#include "ir/outline.h"

#include <string.h>

/* gfortran's names: m.mod, and m@s.smod for a submodule. */
static const char *file_name(const char *key)
{
    g_autofree char *stem = g_strdelimit(g_strdup(key), ":", '@');
    return ts_intern_printf("%s.%s", stem, strchr(key, ':') != NULL ? "smod" : "mod");
}

static const char *in_folder(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return ts_intern(strcmp(folder, ".") == 0 ? name : path);
}

const char *ts_module_file_find(const TsSource *source, const char *key)
{
    TS_FOR_EACH (folder, source->module_folders) {
        const char *path = in_folder(folder, file_name(key));
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return path;
        }
    }
    return NULL;
}

typedef struct Loader {
    TsProgram *program;
    GHashTable *known; /* the keys that the program has, or that were sought */
    const TsSource *first_user;
} Loader;

static TsSource *find_loaded(const TsProgram *program, const TsRecord *record)
{
    TS_FOR_EACH (source, program->sources) {
        if (source->record != NULL && source->record->digest == record->digest) {
            return source;
        }
    }
    return NULL;
}

static bool load_all(Loader *loader, const TsSource *user, TsNames keys, GError **error);

/* A library's module files may have been installed elsewhere, and so are sought beside it too. */
static bool load(Loader *loader, const TsSource *user, const char *key, GError **error)
{
    TsProgram *program = loader->program;
    const char *path = ts_module_file_find(user, key);
    path = path != NULL ? path : ts_module_file_find(loader->first_user, key);
    TsRecords records = {0};
    if (path != NULL && !ts_records_read(program->arena, path, &records, error)) {
        return false;
    }
    if (records.count == 0) {
        return true;
    }
    TsSource *source = find_loaded(program, records.items[0]);
    source = source != NULL ? source : ts_program_embed(program, records.items[0], error);
    if (source == NULL) {
        return false;
    }
    TS_PUSH(program->arena, &source->options->kept_modules, key);
    return load_all(loader, source, source->record->modules, error);
}

static bool load_all(Loader *loader, const TsSource *user, TsNames keys, GError **error)
{
    TS_FOR_EACH (key, keys) {
        if (g_hash_table_add(loader->known, (gpointer)key) && !load(loader, user, key, error)) {
            return false;
        }
    }
    return true;
}

bool ts_module_files_load(TsProgram *program, GError **error)
{
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse(program, TS_INPUT(OUTLINE));
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (unit, outline->units) {
        g_hash_table_add(known, (gpointer)unit->key);
    }
    int count = program->sources.count;
    for (int index = 0; index < count; index++) {
        const TsSource *user = program->sources.items[index];
        Loader loader = {program, known, user};
        if (!load_all(&loader, user, ts_modules_used(program->arena, snapshot, user->path),
                      error)) {
            return false;
        }
    }
    return true;
}

/* By renaming, so that a compilation that runs meanwhile reads the old file or the new. */
static bool write_if_changed(const char *path, GBytes *content, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) present = file != NULL ? g_mapped_file_get_bytes(file) : NULL;
    if (present != NULL && g_bytes_equal(present, content)) {
        return true;
    }
    return g_file_set_contents_full(path, g_bytes_get_data(content, NULL),
                                    (gssize)g_bytes_get_size(content),
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static bool may_have_submodules(TsSnapshot *snapshot, const char *key)
{
    const TsUnit *module = ts_snapshot_value(snapshot, TS_FACT_FORM, key);
    TS_FOR_EACH (symbol, module->symbols) {
        if (symbol->interface != NULL && symbol->interface->is_separate) {
            return true;
        }
    }
    return false;
}

static TsNames names_to_write(TsArena *arena, TsSnapshot *snapshot, const char *file)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    TsNames names = {0};
    TS_FOR_EACH (unit, outline->units) {
        bool is_module = unit->kind == TS_PROCEDURE_MODULE;
        if (unit->file == file && (is_module || unit->kind == TS_PROCEDURE_SUBMODULE)) {
            TS_PUSH(arena, &names, file_name(unit->key));
        }
        if (unit->file == file && is_module && may_have_submodules(snapshot, unit->key)) {
            TS_PUSH(arena, &names, ts_intern_printf("%s.smod", unit->key));
        }
    }
    return names;
}

bool ts_module_files_write(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source,
                           const char *folder, TsNames *written, GError **error)
{
    TsNames names = names_to_write(program->arena, snapshot, source->path);
    g_autoptr(GBytes) content =
        names.count > 0 ? ts_record_encode(ts_record_make(program, snapshot, source)) : NULL;
    TS_FOR_EACH (name, names) {
        const char *path = in_folder(folder, name);
        if (!write_if_changed(path, content, error)) {
            return false;
        }
        TS_PUSH(program->arena, written, path);
    }
    return true;
}

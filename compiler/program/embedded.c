/* Making a record one of the program's sources. A text that the disk still holds goes by its file's
 * name. Any other gets a name of its own, since two versions may meet in one program. */
#include "compiler/program/link.h"

#include "compiler/system/paths.h"

#include <string.h>

typedef struct Embedding {
    TsProgram *program;
    const TsRecord *record;
    GHashTable *paths; /* as the record spells them, to those of the program */
    bool is_stale;
} Embedding;

static bool has_text(TsRecordText text, const char *bytes, gsize size)
{
    return size == text.size && memcmp(bytes, text.bytes, size) == 0;
}

static const TsRecordText *find_buffer(const TsProgram *program, const char *path)
{
    for (int index = 0; index < program->buffers.count; index++) {
        if (program->buffers.items[index].path == path) {
            return &program->buffers.items[index];
        }
    }
    return NULL;
}

static bool is_on_disk(const char *path, TsRecordText text)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &bytes, &size, NULL) && has_text(text, bytes, size);
}

/* The suffix stays last, since it tells the source form. */
static const char *stale_name(const char *path, int number)
{
    const char *dot = strrchr(path, '.');
    const char *suffix = dot != NULL && strchr(dot, '/') == NULL ? dot : "";
    const char *count = number > 1 ? ts_intern_printf(" %d", number) : "";
    return ts_intern_printf("%.*s (as compiled%s)%s", (int)(strlen(path) - strlen(suffix)), path,
                            count, suffix);
}

static void place_text(Embedding *embedding, TsRecordText text)
{
    TsProgram *program = embedding->program;
    const char *original = ts_path_from(embedding->record->folder, text.path);
    const char *path = original;
    const TsRecordText *buffer = find_buffer(program, path);
    bool fits =
        buffer != NULL ? has_text(text, buffer->bytes, buffer->size) : is_on_disk(path, text);
    for (int number = 1; !fits; number++) {
        embedding->is_stale = true;
        path = stale_name(original, number);
        buffer = find_buffer(program, path);
        fits = buffer == NULL || has_text(text, buffer->bytes, buffer->size);
    }
    if (buffer == NULL) {
        TS_PUSH(program->arena, &program->buffers, ((TsRecordText){path, text.bytes, text.size}));
    }
    g_hash_table_insert(embedding->paths, (gpointer)text.path, (gpointer)path);
}

static const char *placed(const char *path, void *data)
{
    const Embedding *embedding = data;
    const char *found = g_hash_table_lookup(embedding->paths, path);
    return found != NULL ? found : ts_path_from(embedding->record->folder, path);
}

static TsExpansion *place_expansion(Embedding *embedding)
{
    TsArena *arena = embedding->program->arena;
    const TsExpansion *recorded = &embedding->record->expansion;
    TsExpansion *expansion = TS_NEW(arena, TsExpansion);
    TS_FOR_EACH (path, recorded->included) {
        TS_PUSH(arena, &expansion->included, placed(path, embedding));
    }
    if (recorded->preprocessed != NULL) {
        g_autoptr(GString) text = ts_markers_rename(recorded, placed, embedding);
        expansion->preprocessed = ts_arena_duplicate(arena, text->str, text->len + 1);
        expansion->size = text->len;
    }
    return expansion;
}

static void adopt_options(TsProgram *program, const TsRecord *record)
{
    TS_FOR_EACH (option, record->options) {
        ts_names_add(program->arena, &program->own_options, option);
    }
}

TsSource *ts_program_embed(TsProgram *program, const TsRecord *record, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    Embedding embedding = {program, record, paths, false};
    TS_FOR_EACH (text, record->texts) {
        place_text(&embedding, text);
    }
    TsNames flags = {0};
    TS_FOR_EACH (flag, record->flags) {
        TS_PUSH(program->arena, &flags, ts_argument_moved(ts_path_from, record->folder, flag));
    }
    TsSource *source = ts_program_add(program, placed(record->path, &embedding), flags, error);
    if (source == NULL) {
        return NULL;
    }
    source->record = record;
    source->is_stale = embedding.is_stale;
    source->options->expansion = place_expansion(&embedding);
    /* The first is the folder in which it was compiled. */
    source->module_folders.items[0] = ts_path_from(record->folder, ".");
    adopt_options(program, record);
    return source;
}

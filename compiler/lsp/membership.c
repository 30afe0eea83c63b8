/* Which files make a program with the one that an editor has opened.
 *
 * A project file that lists it decides. Otherwise they are the files of its folder that it needs,
 * or that a main program which needs it does. A folder may well hold several programs. */
#include "compiler/lsp/server.h"

#include "compiler/project.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "ir/given.h"
#include "ir/outline.h"

#include <string.h>

enum {
    MOST_NEIGHBOURS = 1000,
    MOST_FOLDERS_UP = 4,
};

typedef struct Neighbour {
    const char *path;
    bool has_main;
    TsNames defined;   /* modules, and procedures that a call alone can reach */
    TsNames contained; /* procedures of modules, which equations reach by name too */
    GHashTable *words; /* in lower case */
} Neighbour;

typedef TS_LIST(Neighbour) Neighbours;

/* ---- Project files ---- */

static bool lists(TsArena *arena, const char *project, const char *path)
{
    TsCommandLine *line = ts_command_line_new(arena, TS_COMMAND_CHECK);
    if (!ts_project_read(line, project, NULL)) {
        return false;
    }
    TS_FOR_EACH (file, line->options.files) {
        if (ts_path_real(file) == ts_path_real(path)) {
            return true;
        }
    }
    return false;
}

static const char *find_project(TsArena *arena, const char *path)
{
    const char *folder = path;
    for (int step = 0; step < MOST_FOLDERS_UP; step++) {
        folder = ts_path_folder(folder);
        TsNames projects = {0};
        ts_folder_add_files(arena, &projects, folder, TS_PROJECT_SUFFIX);
        ts_folder_add_files(arena, &projects, ts_intern_printf("%s/build", folder),
                            TS_PROJECT_SUFFIX);
        TS_FOR_EACH (project, projects) {
            if (lists(arena, project, path)) {
                return project;
            }
        }
    }
    return NULL;
}

/* ---- Neighbours ---- */

static GHashTable *words_of(const TsText *text)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *next = text->bytes != NULL ? text->bytes : ""; *next != '\0';) {
        gsize length = strspn(next, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (length > 0) {
            g_hash_table_add(words, g_ascii_strdown(next, (gssize)length));
        }
        next += MAX(length, 1);
    }
    return words;
}

static Neighbour describe(TsArena *arena, TsWorkspace *workspace, const char *path)
{
    TsOptions options = ts_options_default();
    options.files = (TsNames){&path, 1, 1};
    ts_workspace_set_options(workspace, &options);
    g_autoptr(TsSnapshot) snapshot = ts_workspace_analyse(workspace, TS_INPUT(OUTLINE), NULL);
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    Neighbour neighbour = {path,
                           .words = words_of(ts_snapshot_value(snapshot, TS_FACT_TEXT, path))};
    TS_FOR_EACH (unit, outline->units) {
        if (unit->kind == TS_PROCEDURE_PROGRAM) {
            neighbour.has_main = true;
        } else if (unit->name != NULL) {
            TS_PUSH(arena, unit->module == NULL ? &neighbour.defined : &neighbour.contained,
                    unit->name);
        }
    }
    return neighbour;
}

static bool needs(const Neighbour *user, const Neighbour *other)
{
    TsNames offered = ts_file_holds_equations(user->path) ? other->contained : other->defined;
    TS_FOR_EACH (name, offered) {
        if (g_hash_table_contains(user->words, name)) {
            return true;
        }
    }
    return false;
}

static bool clashes(Neighbours members, const Neighbour *other)
{
    TS_FOR_EACH (member, members) {
        TS_FOR_EACH (name, other->defined) {
            if (ts_names_contain(&member.defined, name)) {
                return true;
            }
        }
    }
    return other->has_main;
}

static TsNames needed_by(TsArena *arena, Neighbours all, Neighbour first)
{
    Neighbours members = {0};
    TsNames paths = {0};
    TS_PUSH(arena, &members, first);
    for (int next = 0; next < members.count; next++) {
        TS_PUSH(arena, &paths, members.items[next].path);
        TS_FOR_EACH (other, all) {
            if (needs(&members.items[next], &other) && !clashes(members, &other)) {
                TS_PUSH(arena, &members, other);
            }
        }
    }
    ts_names_sort(&paths);
    return paths;
}

static TsNames choose(TsArena *arena, Neighbours all, const char *path)
{
    TsNames own = {0};
    TS_FOR_EACH (neighbour, all) {
        TsNames paths = neighbour.has_main || neighbour.path == path
                            ? needed_by(arena, all, neighbour)
                            : (TsNames){0};
        if (ts_names_contain(&paths, path) && neighbour.has_main) {
            return paths;
        }
        own = neighbour.path == path ? paths : own;
    }
    return own;
}

TsNames ts_program_files_of(TsArena *arena, const char *path)
{
    TsNames files = {0};
    const char *project = find_project(arena, path);
    g_autoptr(TsWorkspace) workspace = project == NULL ? ts_workspace_new(1, NULL) : NULL;
    if (workspace == NULL) {
        TS_PUSH(arena, &files, project != NULL ? project : path);
        return files;
    }
    ts_folder_add_files(arena, &files, ts_path_folder(path), "");
    Neighbours all = {0};
    TS_PUSH(arena, &all, describe(arena, workspace, path));
    TS_FOR_EACH (file, files) {
        if (file != path && ts_path_is_source(file) && all.count < MOST_NEIGHBOURS) {
            TS_PUSH(arena, &all, describe(arena, workspace, file));
        }
    }
    files = choose(arena, all, path);
    TS_FOR_EACH (neighbour, all) {
        g_hash_table_unref(neighbour.words);
    }
    return files;
}

/* The program that an interactive front end has open. It never changes once it is open, and is
 * counted by reference, so any thread may read it. */
#pragma once

#include "compiler/program/program.h"

enum {
    TS_MOST_PINS = 32
};

typedef struct TsSubject {
    TsArena *arena;
    TsNames words; /* the files and options that name it to a command; no folder is among them */
    const TsProgram *program;
} TsSubject;

/* What the user tries out on it. Strings are interned. */
typedef struct TsScenario {
    int rank_count;
    const char *machine_name; /* as --machine takes it; NULL for the subject's own */
    TsMachine machine;
    const char *pins[TS_MOST_PINS];
    int pin_count;
} TsScenario;

/* `words` are the arguments of `tessera gui`. A folder stands for its one project file, or else for
 * its Fortran sources. May take seconds. NULL with an error. */
TsSubject *ts_subject_open(TsNames words, GError **error);
TsSubject *ts_subject_ref(TsSubject *subject);
void ts_subject_unref(TsSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSubject, ts_subject_unref)

/* A private variant of the program, in `arena`. It does not own the workspace. */
TsProgram *ts_subject_vary(const TsSubject *subject, TsArena *arena, const TsScenario *scenario,
                           TsWorkspace *workspace);
/* The options that give a command the scenario, but for its rank count. */
TsNames ts_scenario_words(TsArena *arena, const TsScenario *scenario);
/* Whether a file is in fixed source form. */
bool ts_subject_is_fixed_form(const TsSubject *subject, const char *path);
/* The suffixes of Fortran sources, in lower case. It ends with NULL. */
const char *const *ts_source_suffixes(void);
bool ts_path_is_source(const char *path);

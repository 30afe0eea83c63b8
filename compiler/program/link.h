/* Separate compilation: objects and module files that hold sources, and the link that finds them.
 *
 * Such an object defines, weakly and with no code, the symbols that gfortran's would define, and
 * wants those that it would want. So ar, nm and the linker treat it as they would gfortran's, and
 * a trial link tells which members of which archives belong to the program. */
#pragma once

#include "compiler/program/program.h"

/* Each such object wants this symbol, which only Tessera's link defines. */
#define TS_GUARD_SYMBOL "this_object_holds_source_so_link_it_with_tessera_fc"

/* recording.c: these need the forms of the source's units in the snapshot. */

void ts_link_symbols_add(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source,
                         TsLinkSymbols *symbols);
TsRecord *ts_record_make(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source);
/* The keys of the modules and submodules that the units of a file need. */
TsNames ts_modules_used(TsArena *arena, TsSnapshot *snapshot, const char *file);

/* object.c */

/* Assembles an object, with `record` in it unless that is NULL. Returns a TsStatus after printing
 * what the tool said, or -1 with an error. */
int ts_object_write(const TsProgram *program, const TsLinkSymbols *symbols, const TsRecord *record,
                    const char *path, GError **error);

/* embedded.c */

/* Makes a record one of the program's sources. NULL with an error. */
TsSource *ts_program_embed(TsProgram *program, const TsRecord *record, GError **error);

/* module_files.c */

/* The file that a source's USE of this key finds, Tessera's or gfortran's; or NULL. */
const char *ts_module_file_find(const TsSource *source, const char *key);
/* Adds the modules that the sources use and lack, from module files that hold a record. */
bool ts_module_files_load(TsProgram *program, GError **error);
/* Writes a file into `folder` for each module and submodule of the record's source, and appends its
 * path to `written`. A file that would not change is not touched. */
bool ts_module_files_write(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source,
                           const char *folder, TsNames *written, GError **error);

/* probe.c */

bool ts_link_has_inputs(const TsCommandLine *line);
/* Replaces the sources that came from module files with those that the link brings, and finds what
 * its other objects have to do with them. Returns as ts_object_write() does. */
int ts_link_probe(TsProgram *program, GError **error);

/* cross_references.c */

typedef struct TsCrossReferences TsCrossReferences;

/* Reads the table at the end of a linker's map. */
TsCrossReferences *ts_cross_references_new(const char *map);
void ts_cross_references_free(TsCrossReferences *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCrossReferences, ts_cross_references_free)
/* Whether an object that is not Tessera's mentions the symbol. */
bool ts_cross_references_is_outside(const TsCrossReferences *table, const char *symbol);
bool ts_cross_references_is_defined_outside(const TsCrossReferences *table, const char *symbol);
/* How many symbols an object mentions. */
int ts_cross_references_count(const TsCrossReferences *table, const char *object);
/* The symbols that Tessera's objects want, `main` too, and whose own objects lead to one of
 * `targets`. */
TsNames ts_cross_references_callers(const TsCrossReferences *table, TsArena *arena,
                                    TsNames targets);
/* The symbols whose objects give the program nothing else, and use nothing but the system's clocks.
 */
TsNames ts_cross_references_clocks(const TsCrossReferences *table, TsArena *arena);

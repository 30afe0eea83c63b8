/* A record: one source file with all that is needed to read it again elsewhere and later. It is
 * what `tessera-fc -c` puts in an object and in module files. Strings are interned. */
#pragma once

#include "ir/fact.h"

typedef struct TsRecordText {
    const char *path;
    const char *bytes;
    gsize size;
} TsRecordText;

/* What a file offers to the linker and asks of it, under the linker's names. */
typedef struct TsLinkSymbols {
    TsNames defined;
    TsNames keys; /* for each of those: the procedure's key, or "" */
    TsNames wanted;
} TsLinkSymbols;

typedef struct TsRecord {
    const char *folder; /* where it was compiled: the other paths start there */
    const char *path;
    TsNames flags;   /* gfortran's */
    TsNames options; /* Tessera's own, such as --reproducible */
    TsExpansion expansion;
    TS_LIST(TsRecordText) texts; /* the source, and what it includes */
    TsNames modules;             /* the keys of the modules and submodules that it uses */
    TsLinkSymbols symbols;
    const char *digest; /* of one that was read: the same for the same content */
} TsRecord;

typedef TS_LIST(const TsRecord *) TsRecords;

/* Compressed, after a heading by which ts_records_read() finds it. */
GBytes *ts_record_encode(const TsRecord *record);
/* Appends the records that lie anywhere in a file. Fails if one is damaged or of another version.
 */
bool ts_records_read(TsArena *arena, const char *path, TsRecords *records, GError **error);

/* The expansion's text, with `rename` applied to the file of each line marker. */
GString *ts_markers_rename(const TsExpansion *expansion,
                           const char *(*rename)(const char *file, void *data), void *data);

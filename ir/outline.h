/* The program's units and how they name each other. It holds no line numbers, so most edits leave
 * it unchanged. All strings are interned. */
#pragma once

#include "ir/form.h"
#include "ir/syntax.h"

typedef struct TsOutlineUnit {
    /* As TsProcedure's; an unnamed program is "<main>", an unnamed BLOCK DATA "<block data>", and
     * a submodule "ancestor:name". A second unit of one name is an error, and is left out. */
    const char *key;
    const char *name;
    TsProcedureKind kind;
    const char *file;
    const char *module; /* the key of the module or submodule that contains it, or of a
                           submodule's parent; else NULL */
    TsNames uses;       /* modules named by any USE in it, in interface bodies too; for a module,
                           also in its procedures. A USE that closes a cycle is an error, and is
                           left out */
    TsNames entries;    /* names of its ENTRY statements */
    TsNames intrinsic_uses; /* as `uses`, those that USE, INTRINSIC names */
} TsOutlineUnit;

/* The key of a unit, or of one of its entries. */
typedef struct TsOutlineKey {
    const char *key;
    const TsOutlineUnit *unit;
} TsOutlineKey;

typedef struct TsOutline {
    /* Modules first, each after those that it uses and followed by its procedures; ties and the
     * other units go by file name, then source order. */
    TS_LIST(TsOutlineUnit *) units;
    /* The procedures of the stub files, which are no part of the program. They have a SYNTAX and
     * SYMBOLS, with spans that are anchored at their files. */
    TS_LIST(TsOutlineUnit *) stubs;
    bool has_errors;            /* of syntax, in any file */
    TS_LIST(TsOutlineKey) keys; /* sorted, for the lookups below */
} TsOutline;

/* Fills `keys`, once `units` is complete. */
TsProcedureKind ts_outline_kind_of(const TsSyntax *unit);
void ts_outline_index(TsArena *arena, TsOutline *outline);
void ts_outline_dump(const TsOutline *outline, GString *out);

/* The unit with this key, or NULL. */
const TsOutlineUnit *ts_outline_find(const TsOutline *outline, const char *key);
/* The unit that defines the external procedure or entry `name`, or NULL. */
const TsOutlineUnit *ts_outline_find_external(const TsOutline *outline, const char *name);
const char *ts_outline_stub_key(const char *name);
bool ts_outline_is_stub_key(const char *key);
/* The stub of the external procedure `name`, or NULL. */
const TsOutlineUnit *ts_outline_find_stub(const TsOutline *outline, const char *name);
/* The unit that holds the procedure with this key: itself, its host, or the owner of an entry. */
const TsOutlineUnit *ts_outline_find_owner(const TsOutline *outline, const char *procedure_key);

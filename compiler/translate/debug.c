/* The command `debug`: `run`, built for debugging, with gdb on one rank. */
#include "compiler/debug/session.h"
#include "compiler/translate/translate.h"

/* They come before the user's flags, which so override them. */
static TsNames with_defaults(TsArena *arena, TsNames flags)
{
    TsNames all = {0};
    TS_PUSH(arena, &all, ts_intern("-g"));
    TS_PUSH(arena, &all, ts_intern("-O0"));
    TS_FOR_EACH (flag, flags) {
        TS_PUSH(arena, &all, flag);
    }
    return all;
}

int ts_debug(const TsCommandLine *line, GError **error)
{
    if (!ts_debug_session_check(line, error)) {
        return -1;
    }
    TsCommandLine debugged = *line;
    debugged.flags = with_defaults(line->arena, line->flags);
    debugged.compiler_flags = with_defaults(line->arena, line->compiler_flags);
    return ts_translate(&debugged, error);
}

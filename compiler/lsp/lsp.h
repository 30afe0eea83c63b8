/* The command `lsp`: a language server on standard input and output. */
#pragma once

#include "compiler/command_line.h"

/* `words` are the command's files and options. Returns the exit status, or -1 with an error. */
int ts_lsp(const TsCommandLine *line, TsNames words, GError **error);

/* The Makefile of a bundle. What is the same for all programs is in runtime/program.mk. */
#include "compiler/executable/making.h"

/* Each word reaches the shell as it is, through a variable of make. */
static void append_variable(GString *out, const char *start, TsNames words)
{
    g_string_append(out, start);
    TS_FOR_EACH (word, words) {
        bool is_plain =
            g_regex_match_simple("^[\\w.,/=+:-]+$", word, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
        g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
        g_autoptr(GString) escaped = g_string_new(quoted);
        g_string_replace(escaped, "$", "$$", 0);
        g_string_replace(escaped, "#", "$(HASH)", 0);
        g_string_append_printf(out, " %s", g_strdelimit(escaped->str, "\n", ' '));
    }
    g_string_append_c(out, '\n');
}

static void append_group(GString *out, const TsFileGroup *group, int number)
{
    append_variable(out, ts_intern_printf("\nFLAGS_%d =", number), group->flags);
    g_string_append_printf(out, "tessera/node-%d.o:", number);
    TS_FOR_EACH (file, group->files) {
        g_string_append_printf(out, " \\\n    %s", file.name);
    }
    g_string_append_printf(out, " \\\n    tessera/%s.o\n",
                           number > 1 ? ts_intern_printf("node-%d", number - 1) : "modules");
}

/* Paths of this machine that only gfortran needs are asked of the compiler that is there. */
static TsNames needed_flags(const TsMaking *making)
{
    TsNames all = ts_making_needed_flags(making);
    TsNames flags = {0};
    TS_FOR_EACH (flag, all) {
        if (!g_str_has_prefix(flag, "-fintrinsic-modules-path")) {
            ts_making_add(making, &flags, flag);
        }
    }
    return flags;
}

static TsNames include_flags(const TsMaking *making)
{
    TsNames flags = {0};
    TS_FOR_EACH (folder, making->line->options.include_folders) {
        ts_making_add(making, &flags,
                      ts_arena_printf(making->arena, "-I%s", ts_making_absolute(making, folder)));
    }
    return flags;
}

static TsNames libraries(const TsMaking *making)
{
    TsNames inputs = ts_making_link_inputs(making);
    TsNames words = {0};
    TS_FOR_EACH (input, inputs) {
        if (g_str_has_prefix(input, "-L")) {
            ts_making_add(making, &words,
                          ts_intern_printf("-L%s", ts_making_absolute(making, input + 2)));
        } else if (input[0] == '-' || !g_str_has_suffix(input, ".c")) {
            ts_making_add(making, &words,
                          input[0] == '-' ? input : ts_making_absolute(making, input));
        }
    }
    return words;
}

const char *ts_makefile_text(const TsMaking *making, const TsBundledC *bundled)
{
    g_autoptr(GString) text = g_string_new(
        "# Any of these can be given to make, as in: make MPIFC=mpiifx FFLAGS=-O2 LIBS=-lnetcdff\n"
        "HASH := \\#\nPROGRAM = program\nMPIFC = mpifort\nMPICC = mpicc\n"
        "FFLAGS = $(if $(IS_GFORTRAN),$(GFORTRAN_TUNING),-O2)\nCFLAGS = -O2\n");
    append_variable(text, "INCLUDES =", include_flags(making));
    append_variable(text, "LIBS =", libraries(making));
    append_variable(text, "\nGFORTRAN_TUNING =", ts_making_tuning_flags(making));
    append_variable(text, "GFORTRAN_NEEDS =", needed_flags(making));
    append_variable(text, "REDIRECTIONS =", ts_making_redirections(making));
    append_variable(text, "C_SOURCES =", bundled->sources);
    append_variable(text, "C_NEEDS =", bundled->flags);
    g_string_append(text, "NODE_OBJECTS =");
    for (int number = 1; number <= making->groups.count; number++) {
        g_string_append_printf(text, " tessera/node-%d.o", number);
    }
    g_string_append(text, "\n\ninclude tessera/runtime/program.mk\n");
    TS_FOR_EACH (group, making->groups) {
        append_group(text, &group, group_index + 1);
    }
    return ts_arena_string(making->arena, text->str);
}

/* Cuts a jammed recurrence into strips. For each, a vector loop first computes the operands that
 * the vectorizer has put at the top of its body. */
#include "engines/codegen/kernel.h"

enum {
    STRIP_LENGTH = 64
};

typedef struct Cutter {
    TsKernel *kernel;
    const TsJam *jam;
    TsSymbols *buffers;
} Cutter;

static bool is_ahead(const TsJam *jam, const TsStatement *statement)
{
    TS_FOR_EACH (variable, jam->ahead) {
        if (statement->kind == TS_STATEMENT_ASSIGNMENT &&
            statement->target->kind == TS_EXPRESSION_NAME &&
            statement->target->symbol == variable) {
            return true;
        }
    }
    return false;
}

static TsSymbol *make_buffer(const Cutter *cutter, const TsSymbol *variable, int direction)
{
    TsBuilder *builder = cutter->kernel->builder;
    const char *name = ts_build_fresh_name(builder, ts_intern_printf("%s_ahead", variable->name));
    TsSymbol *buffer = ts_kernel_variable(cutter->kernel, name, variable->type);
    int far_end = direction * (STRIP_LENGTH - 1);
    buffer->rank = 1;
    buffer->shape = TS_SHAPE_EXPLICIT;
    buffer->bounds = TS_NEW(builder->arena, TsBounds);
    *buffer->bounds = (TsBounds){ts_build_integer(builder, MIN(far_end, 0)),
                                 ts_build_integer(builder, MAX(far_end, 0))};
    ts_kernel_declare(cutter->kernel, buffer);
    TS_PUSH(builder->arena, cutter->buffers, buffer);
    return buffer;
}

/* With no body. Its id makes the jammed iterations share it, as they do the loop. */
static TsStatement *loop_over_strip(TsBuilder *builder, const TsStatement *loop, TsSymbol *start,
                                    int direction)
{
    TsExpression *far_end = ts_linear_sum(builder, ts_build_name(builder, start), 0, NULL,
                                          direction * (STRIP_LENGTH - 1));
    TsExpression *last =
        ts_build_index_function(builder, direction > 0 ? "min" : "max",
                                ts_expression_copy(builder->arena, loop->last), far_end);
    TsStatement *strip = ts_build_do(builder, loop->target->symbol, ts_build_name(builder, start),
                                     last, (TsStatements){0});
    strip->step = direction > 0 ? NULL : ts_build_integer(builder, direction);
    strip->id = loop->id;
    strip->span = loop->span;
    return strip;
}

static bool cut_loop(TsStatement *loop, void *data)
{
    const Cutter *cutter = data;
    if (loop->kind != TS_STATEMENT_DO || loop->body.count == 0 ||
        !is_ahead(cutter->jam, loop->body.items[0])) {
        return true;
    }
    TsBuilder *builder = cutter->kernel->builder;
    TsSymbol *index = loop->target->symbol;
    int direction = ts_linear_equals(loop->step, 1) ? 1 : -1;
    TsSymbol *start = ts_kernel_variable(
        cutter->kernel, ts_build_fresh_name(builder, ts_intern_printf("%.50s_strip", index->name)),
        index->type);
    ts_kernel_declare(cutter->kernel, start);
    TsStatement *early = loop_over_strip(builder, loop, start, direction);
    TsStatement *late = loop_over_strip(builder, loop, start, direction);
    late->body = loop->body;
    TS_FOR_EACH (statement, late->body) {
        if (is_ahead(cutter->jam, statement)) {
            TsExpression *offset =
                ts_build_binary(builder, TS_OPERATION_SUBTRACT, ts_build_name(builder, index),
                                ts_build_name(builder, start));
            TsSymbol *buffer = make_buffer(cutter, statement->target->symbol, direction);
            TsExpression *element = ts_build_subscript(builder, ts_build_name(builder, buffer),
                                                       TS_EXPRESSIONS(builder, offset));
            TsStatement *filling = ts_statement_copy(builder->arena, statement);
            filling->target = ts_expression_copy(builder->arena, element);
            TS_PUSH(builder->arena, &early->body, filling);
            statement->value = element;
        }
    }
    loop->target = ts_build_name(builder, start);
    loop->step = ts_build_integer(builder, (gint64)direction * STRIP_LENGTH);
    loop->body = (TsStatements){0};
    TS_PUSH(builder->arena, &loop->body, early);
    TS_PUSH(builder->arena, &loop->body, late);
    return false;
}

void ts_kernel_compute_ahead(TsKernel *kernel, const TsJam *jam, const TsStatements *body,
                             TsSymbols *buffers)
{
    ts_statements_walk(body, cut_loop, &(Cutter){kernel, jam, buffers});
}

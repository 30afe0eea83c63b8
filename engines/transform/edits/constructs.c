/* Writes constructs: their heads, branches, ends, names and INDEPENDENT directives. */
#include "engines/transform/edits/renderer.h"
#include "ir/visible.h"

#include <string.h>

static void add_splice(TsRenderer *renderer, TsSplices *splices, TsStretch stretch,
                       const char *text)
{
    TS_PUSH(renderer->arena, splices, ((TsSplice){stretch, text}));
}

static const char *styled(const TsRenderer *renderer, const char *code)
{
    return ts_style_apply(renderer->style, code, TS_IN_STATEMENT);
}

/* ---- Names ---- */

static bool is_name_taken(const TsRenderer *renderer, const char *name)
{
    return ts_unit_sees(renderer->unit, name) ||
           ts_names_contain(&renderer->construct_names, name) ||
           g_hash_table_contains(renderer->style->spellings, name);
}

static const char *name_for(TsRenderer *renderer, const TsEnclosure *construct)
{
    const char *stem = construct->passage != NULL ? construct->passage->name : NULL;
    if (stem != NULL && construct->is_heir) {
        return stem;
    }
    if (stem == NULL &&
        !g_hash_table_contains(renderer->named, GINT_TO_POINTER(construct->statement->id))) {
        return NULL;
    }
    stem =
        stem != NULL ? stem : ts_intern(ts_is_do_construct(construct->statement) ? "loop" : "part");
    const char *name = stem;
    for (int number = 2; is_name_taken(renderer, name); number++) {
        name = ts_intern_printf("%.56s_%d", stem, number);
    }
    TS_PUSH(renderer->arena, &renderer->construct_names, name);
    return name;
}

static const char *with_name(const TsRenderer *renderer, const char *code, const char *name)
{
    return name != NULL ? ts_arena_printf(renderer->arena, "%s %s", code,
                                          ts_style_name(renderer->style, name))
                        : code;
}

/* For ELSE, CASE and END. `before` is the name that the piece may end with. */
static void splice_last_name(TsRenderer *renderer, const TsPiece *piece, const char *before,
                             const char *name, TsSplices *splices)
{
    int length = (int)strlen(piece->text);
    if (name == before) {
        return;
    }
    if (before != NULL && g_str_has_suffix(piece->text, before)) {
        int count = (int)strlen(before);
        TsStretch stretch = {piece->offsets[length - count - 1] + 1, piece->code.end};
        add_splice(renderer, splices, stretch, with_name(renderer, "", name));
    } else if (g_str_has_prefix(piece->text, "end")) {
        add_splice(renderer, splices, (TsStretch){piece->code.end, piece->code.end},
                   with_name(renderer, "", name));
    }
}

/* The name that the construct of an ELSE IF or a CASE had. */
static const char *name_before(const TsPassage *passage)
{
    while (passage->parent != NULL &&
           (passage->is_alternative || passage->statement->kind == TS_STATEMENT_ARM)) {
        passage = passage->parent;
    }
    return passage->name;
}

/* ---- Heads ---- */

void ts_put_assertion(TsRenderer *renderer, const TsEnclosure *loop)
{
    const TsPassage *passage = loop->passage;
    const TsAssertion *assertion = loop->statement->assertion;
    bool is_same = passage != NULL && ts_assertions_agree(passage->statement->assertion, assertion);
    if (assertion == NULL || !assertion->independent || (is_same && passage->directive == NULL)) {
        return;
    }
    const char *code = ts_wording_assertion(&renderer->wording, assertion);
    if (passage != NULL && passage->directive != NULL) {
        TsSplices splices = {0};
        if (!is_same) {
            add_splice(renderer, &splices, passage->directive->code, code);
        }
        int indent = passage->directive->indent + loop->indent - passage->head->indent;
        ts_put_piece(renderer, passage->directive,
                     (TsTreatment){0, indent, splices, loop->is_heir});
        return;
    }
    if (passage != NULL) {
        ts_put_lead(renderer, passage->head, loop->indent, loop->is_heir);
    }
    ts_write_directive(&renderer->writer, loop->indent, code);
}

static void splice_terminal_label(TsRenderer *renderer, const TsEnclosure *loop, TsSplices *splices)
{
    const TsPassage *passage = loop->passage;
    if (passage->terminal_label != 0 && passage->terminal_label != loop->end_label) {
        int start = (passage->name != NULL ? (int)strlen(passage->name) + 1 : 0) + 2;
        int count = (int)strspn(passage->head->text + start, G_CSET_DIGITS);
        add_splice(renderer, splices, ts_piece_stretch(passage->head, start, count),
                   ts_arena_printf(renderer->arena, "%d", loop->end_label));
    }
}

static void splice_first_name(TsRenderer *renderer, const TsEnclosure *construct,
                              TsSplices *splices)
{
    const TsPassage *passage = construct->passage;
    if (construct->name == passage->name) {
        return;
    }
    const char *name = ts_style_name(renderer->style, construct->name);
    if (passage->name != NULL) {
        add_splice(renderer, splices,
                   ts_piece_stretch(passage->head, 0, (int)strlen(passage->name)), name);
    } else {
        add_splice(renderer, splices, (TsStretch){passage->start, passage->start},
                   ts_arena_printf(renderer->arena, "%s: ", name));
    }
}

/* A one-line IF, WHERE or FORALL gives up its statement. */
static void splice_opening(TsRenderer *renderer, const TsEnclosure *construct, TsSplices *splices)
{
    const TsPiece *head = construct->passage->head;
    int end = head->code.start;
    for (int index = 0; head->offsets[index] < construct->passage->inner_start; index++) {
        end = head->offsets[index] + 1;
    }
    add_splice(renderer, splices, (TsStretch){end, head->code.end},
               construct->statement->kind == TS_STATEMENT_IF ? styled(renderer, " then") : "");
}

/* The statements that a DO CONCURRENT stands for must still lie as they did. Returns the last. */
static const TsStatement *splice_concurrent(TsRenderer *renderer, const TsEnclosure *loop,
                                            TsSplices *splices)
{
    const TsStatement *statement = loop->statement;
    const TsPassage *passage = loop->passage;
    bool is_whole = !passage->is_inner;
    while (is_whole && passage->statement->body.count == 1) {
        passage = ts_passages_by_id(renderer->passages, passage->statement->body.items[0]->id);
        if (passage == NULL || passage->head != loop->passage->head) {
            break;
        }
        is_whole = statement->body.count == 1 &&
                   ts_passage_for(renderer, statement->body.items[0]) == passage;
        if (is_whole) {
            statement = statement->body.items[0];
            ts_wording_splices(&renderer->wording, passage, statement, splices);
        }
    }
    if (!is_whole) {
        ts_refuse(renderer, loop->statement->span, "a DO CONCURRENT cannot be taken apart");
    }
    return statement;
}

static void put_head_afresh(TsRenderer *renderer, const TsEnclosure *construct,
                            TsPlacement placement)
{
    const TsStatement *statement = construct->statement;
    const char *code = ts_wording_head(&renderer->wording, statement);
    if (code == NULL) {
        ts_refuse(renderer, statement->span, "a construct of this kind cannot be written anew");
        return;
    }
    g_autoptr(GString) text = g_string_new(code);
    if (ts_loop_is_labelled(construct)) {
        g_string_insert(text, 2, ts_arena_printf(renderer->arena, " %d", construct->end_label));
    }
    g_string_append(text, statement->kind == TS_STATEMENT_IF ? styled(renderer, " then") : "");
    if (placement.is_alternative) {
        g_string_prepend(text, styled(renderer, "else "));
    } else if (construct->name != NULL && statement->kind != TS_STATEMENT_ARM) {
        g_string_prepend(text, ts_arena_printf(renderer->arena, "%s: ",
                                               ts_style_name(renderer->style, construct->name)));
    }
    ts_put_new(renderer, placement.label, construct->indent, text->str);
}

static void put_head(TsRenderer *renderer, const TsEnclosure *construct, TsPlacement placement,
                     TsSplices splices)
{
    const TsPassage *passage = construct->passage;
    const TsPiece *head = passage->head;
    if (passage->is_alternative && !placement.is_alternative) {
        int word = (int)strlen("else");
        add_splice(renderer, &splices, (TsStretch){head->code.start, head->offsets[word]}, "");
    }
    if (passage->is_alternative || construct->statement->kind == TS_STATEMENT_ARM) {
        bool is_part = placement.is_alternative || !passage->is_alternative;
        splice_last_name(renderer, head, name_before(passage), is_part ? construct->name : NULL,
                         &splices);
    }
    if (!placement.is_alternative && construct->statement->kind != TS_STATEMENT_ARM) {
        splice_first_name(renderer, construct, &splices);
    }
    if (passage->inner_start != 0) {
        splice_opening(renderer, construct, &splices);
    }
    splice_terminal_label(renderer, construct, &splices);
    int label =
        placement.label != 0 ? placement.label : ts_idle_label(renderer, head, construct->is_heir);
    ts_put_piece(renderer, head,
                 (TsTreatment){label, construct->indent, splices, construct->is_heir});
    for (int index = 1; index <= passage->declarations; index++) {
        const TsPiece *piece = renderer->page->pieces.items[head->index + index];
        ts_put_piece(renderer, piece,
                     (TsTreatment){0, piece->indent + construct->indent - head->indent,
                                   .keeps_comments = construct->is_heir});
    }
}

/* ---- Branches and ends ---- */

static void put_later_piece(TsRenderer *renderer, const TsEnclosure *construct,
                            const TsPiece *piece, int label)
{
    TsSplices splices = {0};
    splice_last_name(renderer, piece, name_before(construct->passage), construct->name, &splices);
    bool is_pushed =
        piece->follows_on_line || (piece->label != 0 && !renderer->page->is_fixed_form);
    label = label != 0 ? label : ts_idle_label(renderer, piece, construct->is_heir);
    int indent = is_pushed && label == 0
                     ? construct->indent
                     : MAX(piece->indent + ts_enclosure_shift(renderer, construct), 0);
    ts_put_piece(renderer, piece, (TsTreatment){label, indent, splices, construct->is_heir});
}

static void put_opening(TsRenderer *renderer, TsEnclosure *construct, TsPlacement placement);

/* The IF that is all of the other branch, if it is to be an ELSE IF. */
static const TsStatement *find_alternative(TsRenderer *renderer, const TsStatement *statement)
{
    const TsStatement *only =
        statement->otherwise.count == 1 ? statement->otherwise.items[0] : NULL;
    if (only == NULL || only->kind != statement->kind || only->label != 0) {
        return NULL;
    }
    const TsPassage *passage = ts_passage_for(renderer, only);
    return passage == NULL || passage->is_alternative ? only : NULL;
}

static void put_other_branch(TsRenderer *renderer, const TsEnclosure *construct)
{
    const TsStatement *statement = construct->statement;
    const TsPassage *passage = construct->passage;
    const TsStatement *alternative = find_alternative(renderer, statement);
    bool has_piece = passage != NULL && passage->otherwise != NULL;
    if (alternative != NULL) {
        TsEnclosure branch = {construct, alternative, ts_passage_for(renderer, alternative),
                              .indent = construct->indent, .name = construct->name};
        branch.is_heir = ts_is_heir(renderer, branch.passage, alternative);
        if (passage != NULL && branch.passage != NULL && branch.passage->parent == passage) {
            branch.indent += branch.passage->head->indent - passage->head->indent;
        }
        put_opening(renderer, &branch, (TsPlacement){.is_alternative = true});
        return;
    }
    if (has_piece && (statement->otherwise.count > 0 || passage->statement->otherwise.count == 0)) {
        put_later_piece(renderer, construct, passage->otherwise, 0);
    } else if (statement->otherwise.count > 0) {
        ts_put_new(renderer, 0, construct->indent,
                   styled(renderer, statement->kind == TS_STATEMENT_IF ? "else" : "elsewhere"));
    }
    ts_put_statements(renderer, statement->otherwise, construct);
}

/* All but the END. */
static void put_opening(TsRenderer *renderer, TsEnclosure *construct, TsPlacement placement)
{
    const TsPassage *passage = construct->passage;
    TsEnclosure holder = *construct;
    if (passage == NULL) {
        put_head_afresh(renderer, construct, placement);
    } else {
        TsSplices splices = ts_head_splices(renderer, passage, construct->statement);
        if (passage->is_concurrent) {
            holder.statement = splice_concurrent(renderer, construct, &splices);
            holder.passage = ts_passage_for(renderer, holder.statement);
        }
        put_head(renderer, construct, placement, splices);
    }
    TsEnclosure innermost_loop = *construct;
    while (passage != NULL && passage->is_concurrent &&
           innermost_loop.statement != holder.statement &&
           ts_is_do_construct(innermost_loop.statement->body.items[0])) {
        innermost_loop.statement = innermost_loop.statement->body.items[0];
    }
    if (holder.statement != innermost_loop.statement) {
        holder.outer = &innermost_loop;
    }
    ts_put_statements(renderer, holder.statement->body, &holder);
    put_other_branch(renderer, construct);
}

static const char *end_keyword(TsStatementKind kind)
{
    switch (kind) {
    case TS_STATEMENT_IF:
        return "if";
    case TS_STATEMENT_WHERE:
        return "where";
    case TS_STATEMENT_FORALL:
        return "forall";
    case TS_STATEMENT_ASSOCIATE:
        return "associate";
    case TS_STATEMENT_SELECT_CASE:
        return "select";
    case TS_STATEMENT_DO:
    case TS_STATEMENT_WHILE:
        return "do";
    default:
        return NULL;
    }
}

static void put_end(TsRenderer *renderer, const TsEnclosure *construct)
{
    const TsPassage *passage = construct->passage;
    const char *keyword = end_keyword(construct->statement->kind);
    if (ts_is_do_construct(construct->statement) && ts_put_terminal(renderer, construct)) {
        return;
    }
    if (passage != NULL && passage->end != NULL && !passage->is_alternative &&
        (passage->terminal_label == 0 || g_str_has_prefix(passage->end->text, "enddo"))) {
        put_later_piece(renderer, construct, passage->end, construct->end_label);
    } else if (keyword != NULL) {
        ts_put_new(renderer, construct->end_label, construct->indent,
                   with_name(renderer, ts_style_end(renderer->style, keyword), construct->name));
    }
}

void ts_put_construct(TsRenderer *renderer, const TsStatement *statement, TsPlacement placement)
{
    TsEnclosure construct = {placement.enclosure, statement, ts_passage_for(renderer, statement),
                             .indent = placement.indent, .end_label = placement.end_label};
    construct.is_heir = ts_is_heir(renderer, construct.passage, statement);
    construct.name = statement->kind == TS_STATEMENT_ARM ? placement.enclosure->name
                                                         : name_for(renderer, &construct);
    if (ts_is_do_construct(statement)) {
        ts_plan_loop_end(renderer, &construct);
    }
    ts_put_assertion(renderer, &construct);
    put_opening(renderer, &construct, placement);
    put_end(renderer, &construct);
}

/* The headers of units, contained procedures, interface bodies and entries, and the order in
 * which a procedure's parts are read. */
#include <string.h>

#include "engines/semantics/declarations.h"
#include "engines/semantics/purity.h"
#include "ir/outline.h"

/* Headers. */

static TsExtrinsic extrinsic_kind(const TsSyntax *name)
{
    if (ts_syntax_is(name, "hpf") || ts_syntax_is(name, "hpf_global")) {
        return TS_EXTRINSIC_HPF;
    }
    if (ts_syntax_is(name, "hpf_local")) {
        return TS_EXTRINSIC_HPF_LOCAL;
    }
    if (name && name->text && g_str_has_suffix(name->text, "_serial")) {
        return TS_EXTRINSIC_HPF_SERIAL;
    }
    /* The local models of other languages pass a part to any dummy, as Fortran 77's does. */
    return name && name->text && g_str_has_suffix(name->text, "_local") ? TS_EXTRINSIC_F77_LOCAL
                                                                        : TS_EXTRINSIC_OTHER;
}

/* Without a prefix, a procedure or interface body is of its host's extrinsic kind. */
static TsExtrinsic host_extrinsic(const TsNameScope *host)
{
    for (; host; host = host->parent) {
        if (host->scope || host->host) {
            return (host->scope ? host->scope->procedure : host->host->unit->procedure)->extrinsic;
        }
    }
    return TS_EXTRINSIC_HPF;
}

/* A misspelt model must not pass for the global one. */
static void check_extrinsic(TsSemantics *semantics, TsSyntaxList prefixes)
{
    static const char *const languages[] = {"c", "f77", "f90", "f95", "fortran", NULL};
    const TsSyntax *extrinsic = ts_syntax_find_attribute(prefixes, "extrinsic");
    const TsSyntax *name = extrinsic ? ts_syntax_child(extrinsic, 0) : NULL;
    if (name && name->text && extrinsic_kind(name) == TS_EXTRINSIC_OTHER &&
        !g_strv_contains(languages, name->text)) {
        TsDiagnostic *error = TS_ERROR(semantics, "unsupported", extrinsic->span,
                                       "the extrinsic kind '%s' is not supported", name->text);
        ts_diagnostic_help(semantics->diagnostics, error,
                           "the models are GLOBAL, LOCAL and SERIAL");
    }
}

static void read_prefixes(TsProcedure *procedure, TsSyntaxList prefixes, const TsNameScope *host)
{
    const TsSyntax *extrinsic = ts_syntax_find_attribute(prefixes, "extrinsic");
    procedure->extrinsic =
        extrinsic ? extrinsic_kind(ts_syntax_child(extrinsic, 0)) : host_extrinsic(host);
    procedure->is_impure = ts_syntax_find_attribute(prefixes, "impure") != NULL;
    procedure->is_elemental = ts_syntax_find_attribute(prefixes, "elemental") != NULL;
    procedure->is_recursive = ts_syntax_find_attribute(prefixes, "recursive") != NULL;
    procedure->is_separate = ts_syntax_find_attribute(prefixes, "module") != NULL;
    procedure->is_pure = ts_syntax_find_attribute(prefixes, "pure") != NULL ||
                         (procedure->is_elemental && !procedure->is_impure);
}

static void read_binding(TsSemantics *semantics, TsProcedure *procedure, const TsSyntax *header)
{
    const TsSyntax *bind =
        ts_syntax_find_attribute(ts_syntax_items(header, TS_UNIT_PREFIXES), "bind");
    if (bind) {
        procedure->is_bind_c = true;
        procedure->binding_label = ts_attributes_binding_label(semantics, bind);
    }
}

static TsSymbol *declare_dummy(TsSemantics *semantics, const TsProcedure *procedure,
                               const TsSyntax *syntax)
{
    if (syntax->kind == TS_SYNTAX_STAR) {
        TsSymbol *star = ts_build_symbol(&semantics->builder, TS_SYMBOL_ALTERNATE_RETURN, "*");
        star->span = syntax->span;
        star->attributes = TS_ATTRIBUTE(DUMMY);
        return star;
    }
    TsEntity *entity = ts_names_declare(semantics, syntax->text, syntax->span);
    TS_FOR_EACH (earlier, procedure->dummies) {
        if (earlier == entity->symbol) {
            TS_ERROR(semantics, "conflicting-declaration", syntax->span,
                     "the dummy argument '%s' is listed twice", syntax->text);
        }
    }
    entity->symbol->attributes |= TS_ATTRIBUTE(DUMMY);
    return entity->symbol;
}

/* `header` is a subroutine, a function or an ENTRY. */
static void declare_arguments(TsSemantics *semantics, TsProcedure *procedure,
                              const TsSyntax *header)
{
    TsSyntaxList dummies = ts_syntax_items(header, TS_UNIT_DUMMIES);
    TS_FOR_EACH (dummy, dummies) {
        TS_PUSH(semantics->builder.arena, &procedure->dummies,
                declare_dummy(semantics, procedure, dummy));
    }
    if (procedure->kind != TS_PROCEDURE_FUNCTION) {
        return;
    }
    const TsSyntax *name = ts_syntax_child(header, TS_UNIT_RESULT);
    name = name ? name : header;
    TsEntity *result = ts_names_declare(semantics, name->text, name->span);
    const TsSyntax *type =
        ts_syntax_find_attribute(ts_syntax_items(header, TS_UNIT_PREFIXES), "type");
    if (type) {
        result->type = ts_syntax_child(type, 0);
    }
    result->symbol->attributes |= TS_ATTRIBUTE(RESULT);
    procedure->result = result->symbol;
}

static const char *ancestry(const TsSyntax *submodule)
{
    TsSyntaxList names = ts_syntax_items(submodule, TS_UNIT_DUMMIES);
    return names.count > 1 ? ts_intern_printf("%s:%s", names.items[0]->text, names.items[1]->text)
                           : names.items[0]->text;
}

/* Entries. */

static TsSyntaxList entry_statements(TsSemantics *semantics, const TsSyntax *syntax)
{
    TsSyntaxList entries = {0};
    for (int part = TS_UNIT_SPECIFICATION; part <= TS_UNIT_BODY; part++) {
        TsSyntaxList statements = ts_syntax_items(syntax, part);
        TS_FOR_EACH (statement, statements) {
            if (statement->kind == TS_SYNTAX_ENTRY) {
                TS_PUSH(semantics->names->scratch, &entries, statement);
            }
        }
    }
    return entries;
}

/* The key of `name`, which stands beside the procedure that has `key`. */
static const char *sibling_key(const char *key, const char *name)
{
    const char *separator = g_strrstr(key, "::");
    return separator ? ts_intern_printf("%.*s::%s", (int)(separator - key), key, name) : name;
}

static void declare_entry(TsSemantics *semantics, TsProcedure *procedure, const TsSyntax *syntax)
{
    procedure->has_entries = true;
    TsProcedure *entry = TS_NEW(semantics->builder.arena, TsProcedure);
    *entry = (TsProcedure){
        .kind = procedure->kind,
        .name = syntax->text,
        .key = sibling_key(procedure->key, syntax->text),
        .span = procedure->span, /* its own place would change with the body */
        .scope = procedure->scope,
        .extrinsic = procedure->extrinsic,
        .is_pure = procedure->is_pure,
        .is_impure = procedure->is_impure,
        .is_elemental = procedure->is_elemental,
        .is_recursive = procedure->is_recursive,
    };
    declare_arguments(semantics, entry, syntax);
    TS_PUSH(semantics->names->scratch, &semantics->names->current->entries, entry);
}

static TsProcedure *find_entry(const TsNameScope *scope, const char *name)
{
    TS_FOR_EACH (entry, scope->entries) {
        if (entry->name == name) {
            return entry;
        }
    }
    return NULL;
}

TsStatement *ts_procedure_entry_statement(TsSemantics *semantics, const TsSyntax *statement)
{
    TsProcedure *entry = find_entry(semantics->names->current, statement->text);
    if (!entry) {
        TS_ERROR(semantics, "misplaced-statement", statement->span,
                 "ENTRY may stand only in an external or module procedure, outside all constructs");
    }
    TsStatement *result =
        ts_build_statement(&semantics->builder, entry ? TS_STATEMENT_ENTRY : TS_STATEMENT_UNKNOWN);
    result->entry = entry;
    return result;
}

/* Procedures as names of the scope around them. */

static TsEntity *declare_named(TsSemantics *semantics, const TsSyntax *syntax, const char *key,
                               TsSpan span)
{
    TsEntity *entity = ts_names_own(semantics, syntax->text);
    if (entity) {
        ts_attributes_report_conflict(semantics, entity, syntax->span);
        return NULL;
    }
    entity = ts_names_add_entity(semantics, semantics->names->current, TS_SYMBOL_PROCEDURE,
                                 syntax->text, span);
    entity->definition = syntax;
    entity->symbol->definition = key;
    return entity;
}

TsEntity *ts_procedure_declare(TsSemantics *semantics, const TsSyntax *syntax, const char *key)
{
    TsEntity *entity = declare_named(semantics, syntax, key, syntax->span);
    TsSyntaxList entries = entity ? entry_statements(semantics, syntax) : (TsSyntaxList){0};
    TS_FOR_EACH (statement, entries) {
        TsEntity *entry =
            declare_named(semantics, statement, sibling_key(key, statement->text), syntax->span);
        if (entry) {
            entry->leader = entity;
            entry->symbol->attributes |= TS_ATTRIBUTE(ENTRY);
        }
    }
    return entity;
}

static bool is_module(const TsProcedure *procedure)
{
    return procedure->kind == TS_PROCEDURE_MODULE || procedure->kind == TS_PROCEDURE_SUBMODULE;
}

static void declare_contained(TsSemantics *semantics, TsNameScope *scope)
{
    TsSyntaxList contained = ts_syntax_items(scope->syntax, TS_UNIT_CONTAINED);
    TS_FOR_EACH (syntax, contained) {
        if (syntax->kind != TS_SYNTAX_SUBROUTINE && syntax->kind != TS_SYNTAX_FUNCTION) {
            continue;
        }
        const char *key = ts_intern_printf("%s::%s", scope->scope->procedure->key, syntax->text);
        TsEntity *entity = ts_procedure_declare(semantics, syntax, key);
        if (entity) {
            TS_PUSH(semantics->names->scratch, &scope->contained, entity);
        }
    }
}

/* The key of the unit that defines a separate module procedure of `module`, or NULL. */
static const char *find_separate_definition(const TsOutline *outline, const char *module,
                                            const char *name)
{
    gsize length = strcspn(module, ":");
    TS_FOR_EACH (unit, outline->units) {
        if (unit->name == name && unit->module && unit->kind != TS_PROCEDURE_SUBMODULE &&
            strcspn(unit->module, ":") == length && strncmp(unit->module, module, length) == 0) {
            return unit->key;
        }
    }
    return NULL;
}

static void complete_interface_body(TsSemantics *semantics, TsEntity *entity)
{
    TsSymbol *symbol = entity->symbol;
    ts_procedure_read(semantics, entity->definition, symbol->name, entity, false);
    if (symbol->interface->is_separate && symbol->module) {
        symbol->definition =
            find_separate_definition(semantics->names->outline, symbol->module, symbol->name);
    } else {
        ts_imports_link_external(semantics, symbol);
    }
}

void ts_procedure_complete(TsSemantics *semantics, TsEntity *entity)
{
    TsSymbol *symbol = entity->symbol;
    if (entity->leader) {
        ts_entity_complete(semantics, entity->leader->symbol);
        if (entity->leader->inner) {
            ts_entity_set_interface(symbol, find_entry(entity->leader->inner, symbol->name));
        }
    } else if (entity->declaration) {
        complete_interface_body(semantics, entity);
    } else {
        bool is_summary = symbol->module != NULL || entity->scope->is_summary;
        ts_procedure_read(semantics, entity->definition, symbol->definition, entity, is_summary);
    }
}

/* MODULE PROCEDURE: the header and the dummies are those of the interface in a host. */
static void adopt_interface(TsSemantics *semantics, TsNameScope *scope)
{
    TsProcedure *procedure = scope->scope->procedure;
    const TsSymbol *declared = ts_names_find(semantics, procedure->name);
    if (!declared || !declared->interface || !declared->interface->is_separate) {
        TS_ERROR(semantics, "undeclared", procedure->span,
                 "no host has a MODULE interface for '%s'", procedure->name);
        ts_names_give_up(semantics);
        return;
    }
    const TsProcedure *interface = declared->interface;
    TsProcedure header = *interface;
    header.key = procedure->key;
    header.span = procedure->span;
    header.scope = procedure->scope;
    *procedure = header;
    TS_FOR_EACH (declaration, interface->scope->declarations) {
        TS_PUSH(semantics->builder.arena, &procedure->scope->declarations, declaration);
        if (declaration->symbol) {
            declaration->symbol->scope = procedure->scope;
            g_hash_table_insert(scope->symbols, (gpointer)declaration->symbol->name,
                                declaration->symbol);
            ts_visibility_add(semantics, declaration->symbol->name);
        }
    }
}

static TsNameScope *open_scope(TsSemantics *semantics, const TsSyntax *syntax, const char *key,
                               bool is_interface_body)
{
    TsNameScope *host = semantics->names->current;
    TsProcedure *procedure = TS_NEW(semantics->builder.arena, TsProcedure);
    procedure->kind = ts_outline_kind_of(syntax);
    procedure->name = syntax->text;
    procedure->key = key;
    procedure->span = syntax->span;
    procedure->scope = TS_NEW(semantics->builder.arena, TsScope);
    procedure->scope->procedure = procedure;
    procedure->scope->parent = host ? host->scope : NULL;
    procedure->ancestry = syntax->kind == TS_SYNTAX_SUBMODULE ? ancestry(syntax) : NULL;
    read_prefixes(procedure, ts_syntax_items(syntax, TS_UNIT_PREFIXES), host);
    check_extrinsic(semantics, ts_syntax_items(syntax, TS_UNIT_PREFIXES));
    if (host && host->scope && !is_interface_body && !is_module(host->scope->procedure)) {
        procedure->host = host->scope->procedure;
    }

    TsNameScope *scope = ts_names_new_scope(semantics, host, procedure->scope);
    scope->syntax = syntax;
    scope->is_interface_body = is_interface_body;
    scope->hides_host = is_interface_body && !procedure->is_separate;
    if (is_interface_body) {
        ts_names_default_rules(semantics, scope);
    }
    if (!semantics->names->top) {
        semantics->names->top = scope;
        semantics->builder.unit->procedure = procedure;
    }
    return scope;
}

static void read_declarations(TsSemantics *semantics, TsNameScope *scope)
{
    const TsSyntax *syntax = scope->syntax;
    TsProcedure *procedure = scope->scope->procedure;
    TsSyntaxList entries = {0};
    if (syntax->kind == TS_SYNTAX_SEPARATE_PROCEDURE) {
        adopt_interface(semantics, scope);
    } else if (syntax->kind == TS_SYNTAX_SUBROUTINE || syntax->kind == TS_SYNTAX_FUNCTION) {
        declare_arguments(semantics, procedure, syntax);
        entries = procedure->host ? entries : entry_statements(semantics, syntax);
    }
    TS_FOR_EACH (entry, entries) {
        declare_entry(semantics, procedure, entry);
    }
    if (!scope->is_summary) {
        declare_contained(semantics, scope);
    }
    ts_specification_read(semantics, ts_syntax_items(syntax, TS_UNIT_SPECIFICATION));
    read_binding(semantics, procedure, syntax);
    TS_FOR_EACH (entry, entries) {
        read_binding(semantics, scope->entries.items[entry_index], entry);
    }
}

TsNameScope *ts_procedure_read(TsSemantics *semantics, const TsSyntax *syntax, const char *key,
                               TsEntity *owner, bool is_summary)
{
    bool is_interface_body = owner && owner->declaration;
    TsNameScope *scope = open_scope(semantics, syntax, key, is_interface_body);
    TsProcedure *procedure = scope->scope->procedure;
    scope->is_summary = scope->is_summary || is_summary;
    if (owner) {
        owner->is_started = true;
        owner->inner = scope;
        owner->symbol->interface = procedure;
    }
    TsNameScope *host = ts_names_enter(semantics, scope);
    semantics->builder.origin = syntax->span;
    if (syntax->text && !scope->is_summary) {
        ts_visibility_add(semantics, syntax->text);
    }
    read_declarations(semantics, scope);
    if (owner) {
        ts_entity_set_interface(owner->symbol, procedure);
    }
    if (is_interface_body || scope->is_summary) {
        ts_specification_finish(semantics);
        ts_purity_check(&(TsProcedures){&procedure, 1, 1}, semantics->diagnostics);
    }
    ts_names_enter(semantics, host);
    return scope;
}

/* Bodies. */

void ts_procedure_read_bodies(TsSemantics *semantics, TsNameScope *scope)
{
    TsProcedure *procedure = scope->scope->procedure;
    TsNameScope *host = ts_names_enter(semantics, scope);
    if (!is_module(procedure)) {
        procedure->body = ts_semantics_body(semantics, scope->syntax);
        TS_FOR_EACH (entity, scope->contained) {
            if (entity->inner) {
                ts_procedure_read_bodies(semantics, entity->inner);
                TS_PUSH(semantics->builder.arena, &procedure->contained,
                        entity->inner->scope->procedure);
            }
        }
    }
    ts_specification_finish(semantics);
    ts_names_enter(semantics, host);
}

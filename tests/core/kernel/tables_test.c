/* Every module's tables are well formed, so the walkers may trust them. */
#include "core/lang/lang.h"
#include "core/schema/bits.h"
#include "tests/support/test.h"

typedef struct {
    Writer faults;
    Index seen;
} Audit;

static uint32_t size_of(const Field *field)
{
    static const uint32_t sizes[] = {
        [KIND_BOOL] = sizeof(bool),
        [KIND_INT] = 4,
        [KIND_LONG] = 8,
        [KIND_HEX] = 8,
        [KIND_REAL] = 8,
        [KIND_FIXED] = 8,
        [KIND_SMALL] = 4,
        [KIND_RANGE] = sizeof(Range),
        [KIND_ENUM] = 4,
        [KIND_TEXT] = sizeof(Sym),
        [KIND_ID] = sizeof(Sym),
        [KIND_VALUE] = sizeof(Value),
        [KIND_JSON] = sizeof(json_t *),
        [KIND_PERSON] = sizeof(PersonId),
        [KIND_DEF] = sizeof(Def *),
        [KIND_LIST] = sizeof(Vec),
        [KIND_MAP] = sizeof(Vec),
        [KIND_LARGE_MAP] = sizeof(Vec),
        [KIND_CUSTOM] = 0,
    };
    if (field->kind == KIND_STRUCT)
        return field->type->size;
    return sizes[field->kind] ? sizes[field->kind] : field->size;
}

static void audit_type(Audit *audit, const Type *type, bool documented, bool state);

static void audit_field(Audit *audit, const char *name, const Field *field, bool state)
{
    if (field->bits && (!state || field->bits->row_size > PACKED_ROW_LIMIT))
        put_format(&audit->faults, "%s is a bit-field outside the state, or in a long row\n", name);
    if (!field->bits && field->size != size_of(field))
        put_format(&audit->faults, "%s has the wrong size for its kind\n", name);
    if (state && (field->kind == KIND_REAL || field->kind == KIND_RANGE))
        put_format(&audit->faults, "%s keeps a double in the state\n", name);
    if (field->flags & KNOB && field->kind != KIND_REAL)
        put_format(&audit->faults, "%s is a knob but not a REAL\n", name);
    if (field->kind == KIND_MAP && field->type->fields[0].offset)
        put_format(&audit->faults, "%s does not start with its key\n", name);
    if (field->kind == KIND_CUSTOM && !state && !(field->codec->name && field->codec->schema))
        put_format(&audit->faults, "%s has a codec without a name or a schema\n", name);
    if (field->kind == KIND_CUSTOM && field->codec->free && !field->codec->mark)
        put_format(&audit->faults, "%s has a codec that owns memory, but no `mark`\n", name);
    if (field->initial && !kept(json_loads(field->initial, JSON_DECODE_ANY, NULL)))
        put_format(&audit->faults, "%s has a default that is not JSON\n", name);
    if (field->item)
        audit_field(audit, name, field->item, state);
    audit_type(audit, field->type, false, state);
}

static void audit_type(Audit *audit, const Type *type, bool documented, bool state)
{
    uint64_t key = (uintptr_t)type + state + 2 * documented;
    if (!type || index_get(&audit->seen, key))
        return;
    index_put(&audit->seen, key, 1);
    for (const Field *field = type->fields; field && field < type->fields + type->count; field++) {
        const char *name = text_of("%s.%s", type->name, field->name);
        if (documented && !field->doc)
            put_format(&audit->faults, "%s has no doc\n", name);
        if (type_field(type, field->name) != field || field->offset + field->size > type->size)
            put_format(&audit->faults, "%s is listed twice, or lies outside its struct\n", name);
        audit_field(audit, name, field, state);
    }
}

static void audit_name(Audit *audit, const char *noun, const char *name, const char *doc)
{
    const char *both = text_of("%s %s", noun, name);
    uint64_t key = text_hash(both, strlen(both));
    if (index_get(&audit->seen, key) || !doc)
        put_format(&audit->faults, "%s is declared twice, or has no doc\n", both);
    index_put(&audit->seen, key, 1);
}

static void audit_keys(Audit *audit, const char *noun, const Type *type)
{
    for (uint32_t i = 0; type && i < type->count; i++)
        audit_name(audit, noun, type->fields[i].name, "");
}

static void audit_module(Audit *audit, const Module *module)
{
    audit_type(audit, module->settings, true, false);
    audit_type(audit, module->declarations, true, false);
    audit_type(audit, module->person_def, true, false);
    audit_type(audit, module->state, false, true);
    audit_type(audit, module->person_state, false, true);
    audit_keys(audit, "person key", module->person_def);
    audit_keys(audit, module->bare ? "state key" : module->name, module->state);
    audit_keys(audit, module->bare ? "person's state key" : module->name, module->person_state);
    for (const Table *const *table = module->tables; table && *table; table++) {
        audit_type(audit, (*table)->type, true, false);
        audit_keys(audit, (*table)->name, (*table)->type);
    }
    for (const Extension *more = module->extensions; more && more->table; more++) {
        audit_type(audit, more->type, true, false);
        audit_keys(audit, more->table->name, more->type);
    }
    for (const Method *method = module->methods; method && method->name; method++) {
        audit_name(audit, "method", method->name, method->doc);
        audit_type(audit, method->params, true, false);
    }
    for (const View *row = module->views; row && row->path; row++) {
        audit_name(audit, "view", row->path, row->doc);
        audit_type(audit, row->params, true, false);
    }
    for (const EventType *const *type = module->events; type && *type; type++) {
        audit_name(audit, "event", (*type)->name, (*type)->doc);
        audit_type(audit, (*type)->data, false, false);
    }
    for (const Term *term = module->terms; term && term->name; term++)
        audit_name(audit, "term", term->name, term->doc);
    for (const Effect *effect = module->effects; effect && effect->name; effect++)
        audit_name(audit, "effect", effect->name, effect->doc);
    for (const Timer *const *timer = module->timers; timer && *timer; timer++)
        audit_name(audit, "timer", (*timer)->name, "");
}

TEST(tables_match_their_structs_and_names_are_unique)
{
    Audit audit = {0};
    for (int m = 0; m < MODULE_COUNT; m++)
        audit_module(&audit, module_at(m));
    ck_assert_msg(!audit.faults.size, "\n%.3500s", writer_text(&audit.faults));
    index_free(&audit.seen);
}

#include "tests/docs/reference.h"
#include "core/lang/lang.h"
#include "tests/support/test.h"

/* Text for a table's cell. Outside code, angle brackets would be taken for HTML. */
static void put_cell(Writer *out, const char *text)
{
    bool in_code = false;
    for (; text && *text; text++) {
        in_code ^= *text == '`';
        if (*text == '|' || (*text == '<' && !in_code))
            put_bytes(out, "\\", 1);
        put_bytes(out, *text == '\n' ? " " : text, 1);
    }
    put_format(out, " | ");
}

static void end_row(Writer *out)
{
    out->size--;
    put_format(out, "\n");
}

static const char *bounded(const char *noun, const Field *field)
{
    if (field->min >= field->max || field->min <= -1e9)
        return noun;
    if (field->max < 1e9)
        return text_of("%s, %.10g to %.10g", noun, field->min, field->max);
    return field->min == 1e-6 ? text_of("%s above 0", noun)
                              : text_of("%s, %.10g or more", noun, field->min);
}

static const char *words_of(const Field *field)
{
    const char *all = "";
    for (const char *const *word = field->words; *word; word++)
        all = text_of("%s%s`%s`", all, *all ? ", " : "", **word ? *word : "null");
    return all;
}

static const char *shape_of(const Field *field)
{
    switch (field->kind) {
    case KIND_BOOL:
        return "boolean";
    case KIND_INT:
    case KIND_LONG:
        return bounded("whole number", field);
    case KIND_RANGE:
        return bounded("number or [least, most]", field);
    case KIND_HEX:
    case KIND_TEXT:
        return "text";
    case KIND_ID:
        return "id";
    case KIND_ENUM:
        return words_of(field);
    case KIND_VALUE:
        return "text, number, boolean or null";
    case KIND_JSON:
        return "any JSON";
    case KIND_PERSON:
        return "person";
    case KIND_DEF:
        return field->table->noun;
    case KIND_STRUCT:
        return field->type->tuple ? "list, in the order below" : "object";
    case KIND_ARRAY:
        return text_of("list of %u: %s", field->size / field->item->size, shape_of(field->item));
    case KIND_LIST:
        return text_of("%s: %s", field->flags & ONE_OR_MANY ? "one or a list" : "list",
                       shape_of(field->item));
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return text_of("%s → %s", shape_of(field->type->fields),
                       field->type->count == 2 ? shape_of(field->type->fields + 1) : "object");
    case KIND_CUSTOM:
        return field->codec->name;
    default:
        return bounded("number", field);
    }
}

static void put_rows(Writer *out, const char *prefix, const Type *type, int depth);

/* The rows of whatever struct lies inside a field. */
static void put_inner_rows(Writer *out, const char *name, const Field *field, int depth)
{
    if (field->item) {
        put_inner_rows(out, text_of("%s[]", name), field->item, depth);
    } else if (field->kind == KIND_STRUCT) {
        put_rows(out, text_of("%s.", name), field->type, depth + 1);
    } else if (field->kind == KIND_MAP && field->type->count == 2) {
        put_inner_rows(out, text_of("%s.*", name), field->type->fields + 1, depth);
    } else if (field->kind == KIND_MAP) {
        Type rest = entry_value_type(field->type);
        put_rows(out, text_of("%s.*.", name), &rest, depth + 1);
    }
}

static void put_rows(Writer *out, const char *prefix, const Type *type, int depth)
{
    for (uint32_t i = 0; type && depth < 3 && i < type->count; i++) {
        const Field *field = &type->fields[i];
        const char *name = text_of("%s%s", prefix, field->name);
        put_format(out, "| `%s` | ", name);
        put_cell(out, text_of("%s%s", shape_of(field),
                              field->flags & KNOB ? "; a personal knob too" : ""));
        put_cell(out, field->initial            ? text_of("`%s`", field->initial)
                      : field->flags & REQUIRED ? "required"
                                                : "");
        put_cell(out, field->doc);
        end_row(out);
        put_inner_rows(out, name, field, depth);
    }
}

static void put_fields(Writer *out, const char *heading, const char *doc, const Type *type)
{
    put_format(out, "\n### %s\n", heading);
    if (doc)
        put_format(out, "\n%s\n", doc);
    if (type && type->count) {
        put_format(out, "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n");
        put_rows(out, "", type, 0);
    }
}

static void put_declarations(Writer *out, const Module *module)
{
    const char *prefix = module->bare ? "" : text_of("%s.", module->name);
    for (const Table *const *table = module->tables; table && *table; table++)
        put_fields(out, text_of("`%s%s`", prefix, (*table)->name), (*table)->doc,
                   (*table)->keyed ? NULL : (*table)->type);
    if (module->declarations && module->declarations->count)
        put_fields(out,
                   module->bare ? "Other top-level keys"
                                : text_of("Other keys of `%s`", module->name),
                   NULL, module->declarations);
    for (const Extension *more = module->extensions; more && more->table; more++)
        put_fields(out, text_of("Added to `%s`", more->table->name), NULL, more->type);
    if (module->person_def)
        put_fields(out, module == &kernel_module ? "`people`" : "Added to `people`", NULL,
                   module->person_def);
}

static void put_settings(Writer *out, const Module *module)
{
    if (module->settings)
        put_fields(out, module->bare ? "`config`" : text_of("`moduleConfig.%s`", module->name),
                   NULL, module->settings);
}

static const char *callers_of(const Access *access)
{
    static const char *const others[] = {"", "viewers", "players", "viewers, and players"};
    return !access->open ? ""
                         : text_of("\n\nOpen to %s%s%s.", others[access->open],
                                   access->self ? text_of(" as `%s`", access->self) : "",
                                   access->doc ? text_of(", %s", access->doc) : "");
}

static void put_methods(Writer *out, const Module *module, bool inputs)
{
    for (const Method *method = module->methods; method && method->name; method++)
        if ((method->apply != NULL) == inputs)
            put_fields(out, text_of("`%s`", method->name),
                       text_of("%s%s%s", method->doc,
                               method->returns ? text_of("\n\nResult: %s", method->returns) : "",
                               callers_of(&method->access)),
                       method->params);
}

static void put_inputs(Writer *out, const Module *module)
{
    put_methods(out, module, true);
}

static void put_looks(Writer *out, const Module *module)
{
    put_methods(out, module, false);
}

static void put_views(Writer *out, const Module *module)
{
    for (const View *row = module->views; row && row->path; row++)
        put_fields(out, text_of("`GET …/%s`", row->path),
                   text_of("%s%s", row->doc, callers_of(&row->access)), row->params);
}

static void put_word(Writer *out, const char *name, const char *usage, const char *doc)
{
    put_format(out, "| ");
    put_cell(out, text_of("`%s`", usage ? usage : name));
    put_cell(out, doc);
    end_row(out);
}

static void put_terms(Writer *out, const Module *module)
{
    for (const Term *term = module->terms; term && term->name; term++)
        put_word(out, term->name, term->usage, term->doc);
}

static void put_effects(Writer *out, const Module *module)
{
    for (const Effect *effect = module->effects; effect && effect->name; effect++)
        put_word(out, effect->name, effect->usage, effect->doc);
}

static void put_events(Writer *out, const Module *module)
{
    static const char *const sights[] = {"the first person named", "those named", "those present",
                                         "everyone", "nobody"};
    for (const EventType *const *type = module->events; type && *type; type++) {
        const char *keys = "";
        for (const Field *field = (*type)->data->fields;
             field < (*type)->data->fields + (*type)->data->count; field++)
            keys = text_of("%s%s%s%s%s", keys, *keys ? ", " : "", field->name,
                           field->flags & SPARSE || (*type)->data->sparse ? "?" : "",
                           field->flags & SECRET    ? "‡"
                           : field->flags & PRIVATE ? "†"
                                                    : "");
        if (has_because(*type))
            keys = text_of("%s, because‡", keys);
        put_format(out, "| `%s` | `{%s}` | %s | ", (*type)->name, keys, sights[(*type)->sight]);
        put_cell(out, (*type)->doc);
        end_row(out);
    }
}

static void put_checks(Writer *out, const Module *module)
{
    for (const HealthCheck *check = module->health; check && check->name; check++)
        put_word(out, check->name, NULL, check->doc);
}

static const struct Section {
    const char *heading;
    void (*put)(Writer *out, const Module *module);
} sections[] = {
    {"Declarations\n", put_declarations},
    {"Settings\n", put_settings},
    {"Inputs\n", put_inputs},
    {"Looks\n", put_looks},
    {"Views\n", put_views},
    {"Terms\n\n| Term | Value |\n|---|---|\n", put_terms},
    {"Effects\n\n| Effect | Result |\n|---|---|\n", put_effects},
    {"Events\n\n| Type | Data | Seen by | Meaning |\n|---|---|---|---|\n", put_events},
    {"Health checks\n\n| Check | Looks for |\n|---|---|\n", put_checks},
};

void write_reference(Writer *out, const char *title, int first, int last)
{
    put_format(out,
               "<!-- Written by `make reference` from the tables in core/. -->\n\n# `%s`\n\n%s\n",
               title, module_at(last)->doc);
    for (const struct Section *section = sections; section < sections + COUNT_OF(sections);
         section++) {
        size_t before = out->size;
        put_format(out, "\n## %s", section->heading);
        size_t headed = out->size;
        for (int m = first; m <= last; m++)
            section->put(out, module_at(m));
        if (out->size == headed)
            out->size = before;
    }
}

#include "core/study/graphml.h"
#include <string.h>

static const struct Attribute {
    const char *owner, *name, *type;
} attributes[] = {
    {"node", "name", "string"},   {"node", "household", "string"},  {"node", "partner", "string"},
    {"edge", "regard", "double"}, {"edge", "attraction", "double"}, {"edge", "bond", "string"},
    {"edge", "grudge", "double"}, {"edge", "feud", "double"},
};

/* XML cannot hold most control characters, U+FFFE or U+FFFF, even escaped. They become U+FFFD. */
static void put_escaped(Writer *out, const char *text)
{
    for (; *text; text++) {
        bool noncharacter = !strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3);
        if (strchr("<>&\"\t\n\r", *text))
            put_format(out, "&#%d;", *text);
        else if (noncharacter || (unsigned char)*text < ' ')
            put_format(out, "&#xFFFD;");
        else
            put_bytes(out, text, 1);
        text += noncharacter ? 2 : 0;
    }
}

static void put_end(Writer *out, const char *name, const json_t *id)
{
    put_format(out, " %s=\"", name);
    put_escaped(out, json_string_value(id));
    put_format(out, "\"");
}

static void put_element(Writer *out, const char *owner, const json_t *element)
{
    put_format(out, "<%s", owner);
    if (strcmp(owner, "node") == 0) {
        put_end(out, "id", json_object_get(element, "id"));
    } else {
        put_end(out, "source", json_object_get(element, "from"));
        put_end(out, "target", json_object_get(element, "to"));
    }
    put_format(out, ">");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const json_t *value = json_object_get(element, attributes[i].name);
        if (!value || json_is_null(value))
            continue;
        put_format(out, "<data key=\"%s\">", attributes[i].name);
        out->comma = false;
        if (json_is_string(value))
            put_escaped(out, json_string_value(value));
        else
            put_real(out, json_number_value(value));
        put_format(out, "</data>");
    }
    put_format(out, "</%s>\n", owner);
}

/* The page that follows `after`, a new tree. */
static json_t *read_page(const World *world, json_int_t after)
{
    const View *view = module_at(MODULE_RELATIONS)->views;
    while (strcmp(view->path, "relations") != 0)
        view++;
    json_t *args = json_pack("{sI}", "after", after);
    Writer text = {0};
    Errors none = {0};
    world_view(world, view, args, NULL, &text, &none);
    json_t *page = json_loadb(text.at, text.size, 0, NULL);
    writer_free(&text);
    json_decref(args);
    return page;
}

void put_graphml(const World *world, Writer *out)
{
    put_format(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (const struct Attribute *key = attributes; key < attributes + COUNT_OF(attributes); key++)
        put_format(out, "<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                   key->name, key->owner, key->name, key->type);
    put_format(out, "<graph edgedefault=\"directed\">\n");
    /* Some readers need every node to come before the edges that name it. */
    Writer edges = {0};
    json_int_t after = 0;
    do {
        json_t *page = read_page(world, after), *element;
        size_t i;
        json_array_foreach (json_object_get(page, "nodes"), i, element)
            put_element(out, "node", element);
        json_array_foreach (json_object_get(page, "edges"), i, element)
            put_element(&edges, "edge", element);
        after = json_integer_value(json_object_get(page, "next"));
        json_decref(page);
    } while (after);
    put_bytes(out, writer_text(&edges), edges.size);
    put_format(out, "</graph>\n</graphml>\n");
    writer_free(&edges);
}

/* Filling in a plot's title and a stage's `tell`. */
#include "core/modules/gossip/gossip.h"
#include "core/modules/plots/internal.h"
#include "core/modules/town/place.h"
#include <string.h>

static bool can_fill(const PlotScene *scene, const char *rest, const char *end)
{
    for (PlotBlank blank; plot_blank_find(scene->world, rest, end, &blank); rest = blank.end) {
        const Named *kept = find_by_sym(&scene->kept, blank.name);
        if (!cast_as(&scene->cast, blank.name) && (!kept || kept->value.kind == VALUE_NULL))
            return false;
    }
    return true;
}

/* The id of a place, a group or a crime is told by its name, and any other id with spaces for its
 * "_". */
static void put_kept_text(const World *world, Sym text, Writer *out)
{
    const Place *place = def_find(world, &place_table, text);
    const Group *group = def_find(world, &group_table, text);
    const Crime *crime = crime_named(world, text);
    Sym label = place ? place_name(place) : group ? group->label : crime ? crime->label : NULL;
    text = label ? label : text;
    bool id = is_id(text->text, text->size);
    for (const char *c = text->text; *c; c++)
        put_bytes(out, id && *c == '_' ? " " : c, 1);
}

/* The full name, if someone else in the cast has the same short one. */
static Sym short_name_in(const PlotScene *scene, PersonId person)
{
    Sym name = person_short_name(scene->world, person);
    EACH (const Casting, part, scene->cast)
        if (part->person != person && person_short_name(scene->world, part->person) == name)
            return identity(scene->world, person)->name;
    return name;
}

static void put_blank(const PlotScene *scene, const PlotBlank *blank, Writer *out)
{
    PersonId person = cast_as(&scene->cast, blank->name);
    const Named *kept = find_by_sym(&scene->kept, blank->name);
    if (person) {
        Sym name =
            blank->form ? short_name_in(scene, person) : identity(scene->world, person)->name;
        put_bytes(out, name->text, name->size);
    } else if (!kept || kept->value.kind == VALUE_NULL) {
        put_format(out, "%s", plot_role_named(scene->plot, blank->name) ? "someone" : "something");
    } else if (kept->value.kind == VALUE_TEXT) {
        put_kept_text(scene->world, kept->value.text, out);
    } else {
        out->comma = false;
        put_value(out, kept->value);
    }
}

Sym scene_tell(PlotScene *scene, Sym variants)
{
    if (!variants)
        return NULL;
    const char *rest = variants->text;
    uint32_t fitting = 0;
    for (const char *at = rest, *end = NULL; !end || *end; at = end + 1) {
        end = at + strcspn(at, "|");
        if (can_fill(scene, at, end) && draw_index(&scene->luck, ++fitting) == 0)
            rest = at;
    }
    const char *end = rest + strcspn(rest, "|");
    Writer out = {0};
    for (PlotBlank blank; plot_blank_find(scene->world, rest, end, &blank); rest = blank.end) {
        put_bytes(&out, rest, (size_t)(blank.open - rest));
        put_blank(scene, &blank, &out);
    }
    put_bytes(&out, rest, (size_t)(end - rest));
    Sym text = out.size ? sym(scene->world, writer_text(&out)) : NULL;
    writer_free(&out);
    return text;
}

/* Checks a restored state: its family tree, its record of departures, and the guard on couples. */
#include "core/modules/life/cradle.h"

static bool validate_ancestry(Reader *reader)
{
    family_tree_rebuild(reader->world);
    PersonId looped = tree_find_cycle(tree_of(reader->world));
    return !looped || refuse_state(reader, MODULE_LIFE, "parents", looped,
                                   "leads to someone who is their own ancestor");
}

static void validate_departed(Reader *reader)
{
    const World *world = reader->world;
    for (PersonId person = 1; person < names_of(world)->roster.count; person++) {
        bool recorded = find_by_person(&cradle_of(world)->departed, person) != NULL;
        if (recorded == person_lives(world, person))
            refuse_state(reader, MODULE_LIFE, "departed", person,
                         recorded ? "has not left" : "is required, since they have left");
    }
}

/* The guard also bars a couple whose descent has grown too wide to search. Births can do that to a
 * couple that was allowed, so a sound save may hold one, and it passes here. So does a couple that
 * rules 1 allowed, whom upgrade_lives then parts. */
static const char *proven_bar(const Reader *reader, PersonId a, PersonId b)
{
    const char *why = couple_bar(reader->world, a, b);
    bool allowed_then = reader->rules < 2 && (why == ancestors_sibling || why == parents_partner);
    return why == descent_unknown || allowed_then ? NULL : why;
}

/* The error is at `field` of the state of relations, under `holder` if that is not NOBODY. */
static void validate_couple(Reader *reader, PersonId a, PersonId b, const char *field,
                            PersonId holder)
{
    const World *world = reader->world;
    const char *why = person_lives(world, b) ? proven_bar(reader, a, b) : NULL;
    if (why)
        refuse_state(reader, MODULE_RELATIONS, field, holder,
                     "\"%s\" and \"%s\" cannot be a couple: %s", id_text(world, a),
                     id_text(world, b), why);
}

static void validate_person(Reader *reader, PersonId person)
{
    const World *world = reader->world;
    const Minority *minority = &life_of(world, person)->minority;
    if (minority->until && minority->year < FX_ONE)
        refuse_state(reader, MODULE_LIFE, "minors", person, "must have a `year` of at least 1");
    EACH (const Legacy, legacy, life_of(world, person)->legacies)
        if (!find_by_person(&cradle_of(world)->departed, legacy->from))
            refuse_state(reader, MODULE_LIFE, "legacies", person,
                         "must be from people who have left");
    validate_couple(reader, person, partner_stored(world, person), "partner", person);
    EACH (const Relation, relation, *relations_of(world, person))
        if (relation->attraction)
            validate_couple(reader, person, relation->other, "pairs", NOBODY);
}

void validate_lives(Reader *reader)
{
    validate_departed(reader);
    if (validate_ancestry(reader))
        EACH (const PersonId, person, reader->world->living)
            validate_person(reader, *person);
}

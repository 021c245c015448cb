/* Births. A child's definition is built in layers, each over the last: what it gets from its
 * parents, the template, the namer, and what the input gave. */
#include "core/modules/genes/genes.h"
#include "core/modules/life/cradle.h"
#include <string.h>

typedef struct {
    PersonId id;
    People parents;
} Born;

static const Field born_fields[] = {
    {FIELD("id", Born, id, KIND_PERSON), .doc = "The child."},
    {FIELD("parents", Born, parents, PERSON_LIST), .doc = "Its one or two parents."},
};
static const Type born_type = {TYPE(Born, born_fields)};

const EventType born_event = {.name = "born",
                              .doc = "A child was born.",
                              .data = &born_type,
                              .sight = SEEN_BY_ALL,
                              .weight = 0.9,
                              .tell = "{id} was born to {parents}"};

static PersonId last_of(const People *parents)
{
    return parents->at[parents->count - 1];
}

/* The layers */

static json_t *bare_child(const World *world, const People *parents)
{
    json_t *ids = json_array();
    const Place *home = NULL;
    EACH (const PersonId, parent, *parents) {
        json_array_append_new(ids, json_string(id_text(world, *parent)));
        home = home ? home : person_at(world, *parent)->home;
    }
    return json_pack("{s:o, s:f, s:[s], s:s*}", "parents", ids, "born", real(world->now), "tags",
                     "born", "home", home ? home->def.id->text : NULL);
}

/* trait = clamp(the parents' mean +- traitSpread), for each that either has and no gene gives. */
static json_t *blended_traits(const World *world, const People *parents, Stream *stream)
{
    json_t *traits = json_object();
    double spread = life_settings(world)->trait_spread;
    EACH (const PersonId, parent, *parents) {
        EACH (const Amount, trait, person_at(world, *parent)->traits) {
            if (json_object_get(traits, trait->name->text) || genes_carry_trait(world, trait->name))
                continue;
            double mean = (trait_of(world, parents->at[0], trait->name) +
                           trait_of(world, last_of(parents), trait->name)) /
                          2;
            double value = clamp01(mean + draw_range(stream, (Range){-spread, spread}));
            json_object_set_new(traits, trait->name->text, json_real(value));
        }
    }
    return traits;
}

static const char *last_word(Sym name)
{
    const char *space = strrchr(name->text, ' ');
    return space ? space + 1 : name->text;
}

/* NULL without a namer. */
static json_t *drawn_name(const World *world, PersonId parent, Stream *stream)
{
    const Namer *namer = &life_declarations(world)->namer;
    if (!namer->given.count)
        return NULL;
    const char *given = namer->given.at[draw_index(stream, namer->given.count)]->text;
    return namer->family ? json_sprintf("%s %s", given, last_word(identity(world, parent)->name))
                         : json_string(given);
}

/* Tags and groups add up, tables such as `traits` merge key by key, and the rest is replaced. */
static void lay_over(json_t *def, const char *key, json_t *value)
{
    json_t *under = json_object_get(def, key);
    bool adds_up = strcmp(key, "tags") == 0 || strcmp(key, "groups") == 0;
    if (adds_up && json_is_null(value))
        return;
    json_t *over = json_deep_copy(value);
    if (adds_up && json_is_array(over))
        json_array_extend(over, under);
    else if (json_is_object(over) && strcmp(key, "job") != 0)
        json_object_update_missing(over, under);
    json_object_set_new(def, key, over);
}

static void lay_all_over(json_t *def, json_t *layer)
{
    const char *key;
    json_t *value;
    json_object_foreach (layer, key, value)
        lay_over(def, key, value);
}

/* Applies each key of the template whose value is valid. `misfits` gets the errors of the rest. */
static void lay_template(const World *world, Sym id, json_t *def, const Ctx *ctx, Errors *misfits)
{
    const DefPattern *template = &life_declarations(world)->template;
    if (!template->json)
        return;
    json_t *filled = pattern_fill(template, ctx), *value;
    const char *key;
    json_object_foreach (filled, key, value) {
        json_t *alone = json_pack("{s:o}", key, json_deep_copy(value));
        if (person_check(world, id, alone, NULL, misfits))
            lay_over(def, key, value);
        json_decref(alone);
    }
    json_decref(filled);
}

static json_t *child_def(const World *world, const Birth *birth, Sym id, Stream *stream,
                         Errors *misfits)
{
    const People *parents = &birth->parents;
    json_t *def = bare_child(world, parents);
    json_object_set_new(def, "traits", blended_traits(world, parents, stream));
    Ctx ctx = {.world = world,
               .person = parents->at[0],
               .target = parents->count > 1 ? parents->at[1] : NOBODY,
               .stream = stream};
    lay_template(world, id, def, &ctx, misfits);
    json_t *name = drawn_name(world, parents->at[0], stream);
    if (name)
        json_object_set_new(def, "name", name);
    lay_all_over(def, birth->def);
    return def;
}

/* Giving birth */

/* The next free one of born1, born2…, and its number. */
static Sym made_up_id(const World *world, int64_t *number)
{
    Sym id;
    do
        id = sym_format(world, "born%lld", (long long)++*number);
    while (person_find(world, id));
    return id;
}

static bool check_parents(const World *world, const People *parents, Errors *errors)
{
    const Path *at = PATH_KEY(NULL, "parents");
    if (parents->count < 1 || parents->count > 2)
        return refuse(errors, at, "must be one or two people");
    if (parents->count == 1)
        return is_adult(world, parents->at[0]) ||
               refuse(errors, at,
                      "\"%s\" cannot be a parent: they must be an adult, 18 or over and not tagged "
                      "child",
                      id_text(world, parents->at[0]));
    const char *why = couple_bar(world, parents->at[0], parents->at[1]);
    return !why || refuse_couple(world, parents->at[0], parents->at[1], why, at, errors);
}

bool birth_check(const World *world, const Birth *birth, Errors *errors)
{
    const Path *at = PATH_KEY(NULL, "def");
    bool fine = check_parents(world, &birth->parents, errors);
    if (birth->id && person_find(world, birth->id))
        fine = refuse(errors, PATH_KEY(NULL, "id"), "the id \"%s\" is taken", birth->id->text);
    if (birth->def && !json_is_object(birth->def) && !json_is_null(birth->def))
        fine = refuse(errors, at, "must be an object");
    if (!check_child_keys(birth->def, at, errors) || !fine)
        return false;
    int64_t number = cradle_of(world)->next;
    json_t *def = bare_child(world, &birth->parents);
    lay_all_over(def, birth->def);
    fine = person_check(world, birth->id ? birth->id : made_up_id(world, &number), def, at, errors);
    json_decref(def);
    return fine;
}

static void welcome(World *world, PersonId child, const Birth *birth)
{
    EACH (const PersonId, parent, birth->parents) {
        const Group *household = household_of(world, *parent);
        if (household)
            group_join(world, child, household);
        life_of(world, *parent)->wants_child = false;
    }
    emit(world, &born_event, &(Born){child, birth->parents});
    genes_announce(world, child);
    if (birth->parents.count)
        family_news_give(world, "born", birth->parents.at[0], child);
}

PersonId give_birth(World *world, const Birth *birth)
{
    Cradle *cradle = cradle_of(world);
    Stream parents_luck = person_stream(world, birth->parents.at[0]);
    uint64_t luck = draw_bits(&parents_luck) | 1;
    Stream stream = stream_open(luck, 0);
    Sym id = birth->id ? birth->id : made_up_id(world, &cradle->next);
    Errors misfits = {0};
    json_t *def = child_def(world, birth, id, &stream, &misfits);

    cradle->being_born = id;
    PersonId child = person_add(world, id, birth->id ? 0 : luck, def, &misfits);
    cradle->being_born = NULL;
    if (child) {
        welcome(world, child, birth);
        tell_misfit(world, child, &misfits);
        stage_take_on(world, child, life_of(world, child)->stage, birth->def);
    }
    errors_free(&misfits);
    json_decref(def);
    return child;
}

/* At midnight */

static bool is_fertile(const World *world, PersonId person)
{
    Range fertile = life_settings(world)->fertile;
    double age = life_age(world, person);
    return person_is_well(world, person) && age >= fertile.lo && age <= fertile.hi;
}

static bool wants_child(const World *world, PersonId person, PersonId partner)
{
    return (chooses_freely(world, person) || life_of(world, person)->wants_child) &&
           conds_hold(life_declarations(world)->birth_if,
                      &(Ctx){.world = world, .person = person, .target = partner});
}

/* p = fertility * births / days in a year */
void births_daily(World *world, PersonId person)
{
    PersonId partner = is_fertile(world, person) ? partner_of(world, person) : NOBODY;
    if (!partner || person_before(world, partner, person) || !is_fertile(world, partner))
        return;
    const LifeSettings *settings = life_settings(world);
    double births =
        knob(world, person, &settings->births) * own_knob(world, partner, &settings->births);
    double chance = settings->fertility * births / days_in_year(world);
    if (chance <= 0 || world->living.count >= PEOPLE_LIMIT)
        return;
    Stream stream = person_stream(world, person);
    if (!draw_chance(&stream, chance) || !wants_child(world, person, partner) ||
        !wants_child(world, partner, person))
        return;
    /* The first parent gives the family name, so each has an even chance to be first. */
    PersonId parents[] = {person, partner, person};
    give_birth(world, &(Birth){.parents = {parents + draw_index(&stream, 2), 2, 2}});
}

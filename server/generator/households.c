/* A household is one adult or a couple, perhaps with children, and perhaps with the first adult's
 * parent. Children take after their parents. Each adult then gets a few ties among the neighbours
 * of about their own age. */
#include "core/base/memory.h"
#include "server/generator/district.h"
#include <math.h>
#include <string.h>

enum { YEAR = 365 * 1440, SCHOOL_AGE = 5, ADULT_AGE = 18, RETIRING_AGE = 65, PARENT_AGE = 20 };
enum { COUNCIL_SEATS = 3, COUNCIL_AGE = 35 };

typedef struct {
    District *district;
    size_t first, end; /* Among the district's people: its own first, and the district's limit. */
    const char *name;
    json_t *id, *home;
} Household;

static double between(District *district, double lo, double hi)
{
    return draw_range(&district->luck, (Range){lo, hi});
}

static json_t *hundredths(double number)
{
    return json_real(round(100 * number) / 100);
}

static json_t *id_of(const json_t *person)
{
    return json_object_get(person, "id");
}

static double age_of(const json_t *person)
{
    return -json_number_value(json_object_get(person, "born")) / YEAR;
}

static void set_toward(json_t *person, const char *table, const json_t *other, double value)
{
    if (!json_object_get(person, table))
        json_object_set_new(person, table, json_object());
    json_object_set_new(json_object_get(person, table), json_string_value(id_of(other)),
                        hundredths(value));
}

/* Each side has a draw of its own. */
static void tie(District *district, const char *table, json_t *a, json_t *b, Range range)
{
    set_toward(a, table, b, draw_range(&district->luck, range));
    set_toward(b, table, a, draw_range(&district->luck, range));
}

/* One person */

/* Most are middling. */
static json_t *draw_traits(District *district, const json_t *parent)
{
    static const char *const names[] = {"temper",  "warmth",      "humor",     "patience",
                                        "courage", "forgiveness", "talkative", "honesty",
                                        "greed",   "ambition"};
    json_t *traits = json_object();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const json_t *inherited = json_object_get(json_object_get(parent, "traits"), names[i]);
        double half = inherited ? json_number_value(inherited) : between(district, 0, 1);
        json_object_set_new(traits, names[i], hundredths((half + between(district, 0, 1)) / 2));
    }
    return traits;
}

/* The first to be hired fill each trade once, so that no inn or school stands empty. */
static const Trade *draw_trade(District *district)
{
    uint32_t hired = district->workers++;
    return district
        ->trades[hired < district->trade_count
                     ? (int)hired
                     : draw_weighted(&district->luck, district->weights, district->trade_count)];
}

static json_t *job_in(const District *district, const Trade *trade)
{
    return json_pack("{s:s, s:o, s:s, s:[[ff][ff]], s:o*}", "id", trade->id, "place",
                     place_id(district, trade->workplace), "action", trade->action, "shifts",
                     trade->shifts[0][0], trade->shifts[0][1], trade->shifts[1][0],
                     trade->shifts[1][1], "days",
                     trade->every_day ? NULL : json_pack("[iiiiii]", 0, 1, 2, 3, 4, 5));
}

static json_t *draw_routine(District *district, double age, const Trade *trade)
{
    double rises = between(district, 6, 7.5);
    double awake = age < SCHOOL_AGE ? 12.5 : age < 13 ? 13.5 : 15.5;
    if (trade)
        rises = greater(lesser(rises, trade->shifts[0][0] - 1), trade->shifts[1][1] + 0.5 - awake);
    json_t *plan = json_pack("[[oss][oss]]", hundredths(rises), "here", "*",
                             hundredths(rises + awake), "home", "sleep");
    if (age >= SCHOOL_AGE && age < ADULT_AGE) {
        json_array_insert_new(plan, 1, json_pack("[iss]", 9, "tag:school", "learn"));
        json_array_insert_new(plan, 2, json_pack("[iss]", 12, "here", "*"));
    }
    return plan;
}

static bool has_name(const Household *household, const char *name)
{
    const json_t *people = household->district->people;
    for (size_t i = household->first; i < json_array_size(people); i++)
        if (!strcmp(json_string_value(json_object_get(json_array_get(people, i), "name")), name))
            return true;
    return false;
}

/* NULL once the district is full. They take after `kin`, which may be NULL. */
static json_t *add_member(Household *household, double age, const json_t *kin)
{
    District *district = household->district;
    if (json_array_size(district->people) == household->end)
        return NULL;
    char name[64];
    do {
        uint32_t given =
            draw_index(&district->luck, (uint32_t)json_array_size(district->given_names));
        snprintf(name, sizeof name, "%s %s",
                 json_string_value(json_array_get(district->given_names, given)), household->name);
    } while (has_name(household, name));
    json_t *person = json_pack("{s:o, s:s, s:I, s:O, s:[O]}", "id", fresh_id(district, name),
                               "name", name, "born", (json_int_t)(-age * YEAR), "home",
                               household->home, "groups", household->id);
    json_object_set_new(person, "traits", draw_traits(district, kin));
    bool works = age >= ADULT_AGE && age < RETIRING_AGE && draw_chance(&district->luck, 0.85);
    const Trade *trade = works ? draw_trade(district) : NULL;
    if (trade)
        json_object_set_new(person, "job", job_in(district, trade));
    json_object_set_new(person, "routine", draw_routine(district, age, trade));
    if (age >= ADULT_AGE) {
        double thrift = between(district, 0, 1);
        json_object_set_new(person, "vars",
                            json_pack("{s:i}", "money", 5 + (int)(2 * age * thrift * thrift)));
    }
    for (size_t i = household->first; i < json_array_size(district->people); i++)
        tie(district, "regard", person, json_array_get(district->people, i), (Range){0.25, 0.8});
    json_array_append_new(district->people, person);
    return person;
}

/* One household */

static void add_house(Household *household)
{
    static const char *const names[] = {
        "Abara",  "Ashby",  "Bakker", "Brook",    "Calloway",  "Carver", "Costa", "Crane",
        "Dale",   "Demir",  "Dunn",   "Ek",       "Farrow",    "Finch",  "Frost", "Garrick",
        "Haddad", "Hart",   "Holt",   "Ibarra",   "Ito",       "Jansen", "Kaur",  "Kemp",
        "Kovac",  "Lark",   "Lund",   "Marrow",   "Mensah",    "Moreau", "Nair",  "Novak",
        "Okoro",  "Osei",   "Pike",   "Quill",    "Rahman",    "Reyes",  "Roe",   "Sato",
        "Sedge",  "Stroud", "Tanner", "Thatcher", "Underhill", "Vane",   "Varga", "Webb",
        "Yoon",   "Zeller"};
    District *district = household->district;
    household->name = DRAW_FROM(&district->luck, names);
    household->id = fresh_id(district, household->name);
    household->home = json_sprintf("%s_house", json_string_value(household->id));
    json_array_append_new(district->groups,
                          json_pack("{s:O, s:s++, s:s}", "id", household->id, "label", "the ",
                                    household->name, " household", "kind", "household"));

    uint32_t house = (uint32_t)json_array_size(district->groups) - 1;
    json_array_append_new(
        district->places,
        json_pack("{s:O, s:o}", "id", household->home, "name",
                  json_sprintf("%u %s", 1 + house / LANES, district->lanes[house % LANES])));
    char lane[16];
    snprintf(lane, sizeof lane, "lane%u", 1 + house % LANES);
    add_link(district, json_incref(household->home), place_id(district, lane), 1, 3);
}

static void add_children(Household *household, json_t *head, json_t *partner)
{
    District *district = household->district;
    double youngest = partner ? lesser(age_of(head), age_of(partner)) : age_of(head);
    double age = youngest - between(district, PARENT_AGE + 1, PARENT_AGE + 12);
    for (double chance = partner ? 0.9 : 0.25; age > 0 && draw_chance(&district->luck, chance);
         chance *= 0.8) {
        bool has_left = age > between(district, ADULT_AGE, 26);
        const json_t *after = partner && draw_chance(&district->luck, 0.5) ? partner : head;
        json_t *child = has_left ? NULL : add_member(household, age, after);
        if (child)
            json_object_set_new(child, "parents", json_pack("[OO*]", id_of(head), id_of(partner)));
        age -= between(district, 1.5, 4.5);
    }
}

static void add_household(District *district, size_t end)
{
    Household household = {district, json_array_size(district->people), end};
    add_house(&household);
    double age = between(district, 22, draw_chance(&district->luck, 0.6) ? 50 : 80);
    json_t *head = add_member(&household, age, NULL), *partner = NULL;
    if (draw_chance(&district->luck, 0.7))
        partner = add_member(&household, greater(PARENT_AGE, age + between(district, -5, 5)), NULL);
    if (partner) {
        json_object_set(head, "partner", id_of(partner));
        tie(district, "attraction", head, partner, (Range){0.3, 0.8});
    }
    add_children(&household, head, partner);
    if (age < 55 && draw_chance(&district->luck, 0.15)) {
        json_t *elder = add_member(&household, age + between(district, PARENT_AGE + 2, 30), head);
        if (elder)
            json_object_set_new(head, "parents", json_pack("[O]", id_of(elder)));
    }
    json_decref(household.id);
    json_decref(household.home);
}

/* Neighbours */

/* The nearest in age of a few who live elsewhere, or NULL. */
static json_t *draw_peer(District *district, const json_t *person)
{
    json_t *peer = NULL;
    for (int tries = 0; tries < 6; tries++) {
        json_t *other = json_array_get(
            district->people,
            draw_index(&district->luck, (uint32_t)json_array_size(district->people)));
        if (json_equal(json_object_get(other, "home"), json_object_get(person, "home")) ||
            age_of(other) < SCHOOL_AGE)
            continue;
        if (!peer || fabs(age_of(other) - age_of(person)) < fabs(age_of(peer) - age_of(person)))
            peer = other;
    }
    return peer;
}

/* Gives some friends a memory of what brought them together, and every foe a reason. */
static void add_past(District *district, json_t *person, const json_t *peer, bool friends)
{
    static const char *const kindnesses[] = {
        "the night of the flood",           "the winter when the food ran short",
        "the long walk home from the fair", "the summer of mending the roof",
        "the search for the lost dog",      "the week of the fever"};
    static const char *const wrongs[] = {"the boundary fence",
                                         "a loan that was never repaid",
                                         "what was said at the wedding",
                                         "the dog that got among the hens",
                                         "a promise of work that came to nothing",
                                         "the prize at last year's fair"};
    if (friends && draw_chance(&district->luck, 0.3))
        json_object_set_new(person, "memories",
                            json_pack("[{s:s, s:i, s:O, s:s}]", "k", "old_times", "imp", 7, "about",
                                      id_of(peer), "text", DRAW_FROM(&district->luck, kindnesses)));
    else if (!friends) {
        json_t *strength = hundredths(between(district, 0.2, 0.6));
        json_object_set_new(person, "grudges",
                            json_pack("{s:{s:o, s:s}}", json_string_value(id_of(peer)), "strength",
                                      strength, "why", DRAW_FROM(&district->luck, wrongs)));
    }
}

static void add_tie(District *district, json_t *person)
{
    json_t *peer = age_of(person) < SCHOOL_AGE ? NULL : draw_peer(district, person);
    if (!peer)
        return;
    bool friends = draw_chance(&district->luck, 0.85);
    tie(district, "regard", person, peer, friends ? (Range){0.25, 0.7} : (Range){-0.55, -0.15});
    if (age_of(person) >= ADULT_AGE && age_of(peer) >= ADULT_AGE)
        add_past(district, person, peer, friends);
    else if (!friends)
        set_toward(person, "grudges", peer, between(district, 0.2, 0.6));
}

/* The most honest of those old enough take reports and hear cases. */
static void add_council(District *district)
{
    json_t *id = place_id(district, "council");
    for (int seat = 0; seat < COUNCIL_SEATS; seat++) {
        json_t *best = NULL, *person;
        double most = -1;
        size_t i;
        json_array_foreach (district->people, i, person) {
            double honesty =
                json_number_value(json_object_get(json_object_get(person, "traits"), "honesty"));
            bool seated = json_array_size(json_object_get(person, "groups")) > 1;
            if (!seated && honesty > most && age_of(person) >= COUNCIL_AGE) {
                best = person;
                most = honesty;
            }
        }
        if (best)
            json_array_append(json_object_get(best, "groups"), id);
    }
    json_array_append_new(district->groups, json_pack("{s:o, s:s, s:s}", "id", id, "label",
                                                      "the council", "kind", "authority"));
}

void populate(District *district, size_t people)
{
    while (json_array_size(district->people) < people)
        add_household(district, people);
    for (size_t i = 0; i < people; i++)
        add_tie(district, json_array_get(district->people, i));
    add_council(district);
}

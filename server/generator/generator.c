/* Districts lie on a grid, each joined by its square to those beside it. All have the same
 * amenities, and each has a few trades of its own. */
#include "server/generator/generator.h"
#include "core/base/memory.h"
#include "core/base/symbol.h"
#include "server/files/bundle.h"
#include "server/generator/district.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { DISTRICT_PEOPLE = 110, OWN_TRADES = 4 };

static const Trade common_trades[] = {
    {"farmer", "labour", "field", {{7.5, 11.5}, {13.5, 17}}, 6},
    {"merchant", "serve", "market", {{7.5, 12}, {13.5, 16.5}}, 3},
    {"innkeeper", "serve", "inn", {{11, 14.5}, {17.5, 22}}, 1, true},
    {"teacher", "teach", "school", {{8.5, 12}, {14, 15.5}}, 0.7},
};

static const Trade local_trades[] = {
    {"baker", "craft", "bakery", {{6, 10.5}, {12.5, 14.5}}, 2},
    {"smith", "craft", "forge", {{8, 12}, {13.5, 17}}, 2},
    {"miller", "craft", "mill", {{8, 12}, {13.5, 17}}, 2},
    {"weaver", "craft", "loft", {{8.5, 12}, {13.5, 17.5}}, 4},
    {"potter", "craft", "kiln", {{9, 12.5}, {14, 17}}, 2},
    {"joiner", "craft", "workshop", {{8, 12}, {13.5, 17}}, 3},
    {"brewer", "craft", "brewhouse", {{7.5, 11.5}, {13, 16}}, 2},
    {"fisher", "labour", "quay", {{6, 10.5}, {15, 17.5}}, 4},
    {"mason", "labour", "quarry", {{8, 12}, {13.5, 16.5}}, 4},
    {"forester", "labour", "wood", {{7.5, 12}, {13.5, 16}}, 3},
};

_Static_assert(COUNT_OF(common_trades) + OWN_TRADES <= TRADES_LIMIT, "a district holds its trades");

json_t *fresh_id(District *district, const char *text)
{
    char id[64] = "";
    for (size_t i = 0; text[i] && i < sizeof id - 1; i++)
        id[i] = (char)(text[i] == ' ' ? '_' : tolower(text[i]));
    json_int_t count = json_integer_value(json_object_get(district->taken, id)) + 1;
    json_object_set_new(district->taken, id, json_integer(count));
    return count == 1 ? json_string(id) : json_sprintf("%s%" JSON_INTEGER_FORMAT, id, count);
}

json_t *place_id(const District *district, const char *part)
{
    return json_sprintf("%s_%s", district->id, part);
}

void add_link(District *district, json_t *from, json_t *to, uint32_t least, uint32_t most)
{
    int minutes = (int)(least + draw_index(&district->luck, most - least + 1));
    json_array_append_new(district->links, json_pack("[ooi]", from, to, minutes));
}

/* Takes the name. It lies up to `minutes` from the square, or is the square. */
static json_t *add_place(District *district, const char *part, json_t *name, uint32_t minutes)
{
    json_t *place =
        json_pack("{s:o, s:o, s:[s]}", "id", place_id(district, part), "name", name, "tags", part);
    json_array_append_new(district->places, place);
    if (minutes)
        add_link(district, place_id(district, "square"), place_id(district, part), 1 + minutes / 3,
                 minutes);
    return place;
}

static void add_inn(District *district)
{
    static const char *const moods[] = {"Merry", "Sleeping", "Crooked", "Golden",  "Lame",
                                        "Blue",  "Hungry",   "Old",     "Leaping", "Patient"};
    static const char *const signs[] = {"Goose",  "Anchor", "Fiddle",  "Badger", "Kettle", "Heron",
                                        "Plough", "Mare",   "Lantern", "Pike",   "Bishop"};
    const char *mood = DRAW_FROM(&district->luck, moods);
    const char *sign = DRAW_FROM(&district->luck, signs);
    json_object_update_new(add_place(district, "inn", json_sprintf("the %s %s", mood, sign), 3),
                           json_pack("{s:[ii], s:{s:i}}", "hours", 7, 23, "slots", "seat", 30));
}

static void add_lanes(District *district)
{
    static const char *const lanes[] = {"Well Lane",   "Cooper Row",   "Goose Walk", "Pound Lane",
                                        "Chapel Rise", "Nettle End",   "Long Yard",  "Cherry Close",
                                        "Ditch Side",  "Candle Alley", "Back Lane"};
    uint32_t first = draw_index(&district->luck, COUNT_OF(lanes));
    for (uint32_t i = 0; i < LANES; i++) {
        char part[16];
        snprintf(part, sizeof part, "lane%u", i + 1);
        district->lanes[i] = lanes[(first + i) % COUNT_OF(lanes)];
        json_object_del(add_place(district, part, json_string(district->lanes[i]), 5), "tags");
    }
}

static void add_trade(District *district, const Trade *trade)
{
    district->weights[district->trade_count] =
        trade->weight * draw_range(&district->luck, (Range){0.5, 1.5});
    district->trades[district->trade_count++] = trade;
}

static void add_trades(District *district, const char *name)
{
    district->trade_count = district->workers = 0;
    for (size_t i = 0; i < COUNT_OF(common_trades); i++)
        add_trade(district, &common_trades[i]);
    uint32_t wanted = OWN_TRADES;
    for (uint32_t left = COUNT_OF(local_trades); left > 0; left--) {
        if (draw_index(&district->luck, left) >= wanted)
            continue;
        const Trade *trade = &local_trades[left - 1];
        add_trade(district, trade);
        add_place(district, trade->workplace, json_sprintf("%s %s", name, trade->workplace), 9);
        wanted--;
    }
}

static void lay_out(District *district)
{
    static const char *const heads[] = {"Ash",  "Birch", "Cold",   "Crow", "Elder", "Fox",  "Hazel",
                                        "High", "Marl",  "Nether", "Oak",  "Ram",   "Reed", "Rye",
                                        "Salt", "Stan",  "Thorn",  "Wil",  "Wood",  "Yar"};
    static const char *const tails[] = {"bury",  "by",    "combe", "cote", "ford",  "gate", "ham",
                                        "holme", "hurst", "ley",   "mere", "stead", "ton",  "wick"};
    const char *head = DRAW_FROM(&district->luck, heads);
    const char *tail = DRAW_FROM(&district->luck, tails);
    char name[32];
    snprintf(name, sizeof name, "%s%s", head, tail);
    json_t *id = fresh_id(district, name);
    snprintf(district->id, sizeof district->id, "%s", json_string_value(id));
    json_decref(id);

    add_place(district, "square", json_sprintf("%s square", name), 0);
    json_object_set_new(add_place(district, "market", json_sprintf("%s market", name), 2), "hours",
                        json_pack("[ii]", 7, 18));
    add_inn(district);
    add_place(district, "green", json_sprintf("%s green", name), 5);
    add_place(district, "school", json_sprintf("%s school", name), 4);
    add_place(district, "field", json_sprintf("%s fields", name), 12);
    add_lanes(district);
    add_trades(district, name);
}

static void join_neighbours(District *district, json_t *squares, size_t across)
{
    size_t index = json_array_size(squares);
    json_array_append_new(squares, place_id(district, "square"));
    if (index % across)
        add_link(district, place_id(district, "square"),
                 json_incref(json_array_get(squares, index - 1)), 10, 20);
    if (index >= across)
        add_link(district, place_id(district, "square"),
                 json_incref(json_array_get(squares, index - across)), 10, 20);
}

/* Writing. A district's rows become text at once, since a tree of a large town is far larger. */

typedef struct {
    Writer places, links, groups, people;
} Lists;

static void move_rows(json_t *rows, Writer *list)
{
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        put_format(list, "%s    ", list->size ? ",\n" : "");
        list->comma = false;
        put_json(list, row);
    }
    json_array_clear(rows);
}

static void draw_districts(const json_t *rules, int people, const char *seed, Lists *lists)
{
    const json_t *namer = json_object_get(json_object_get(rules, "cradle"), "namer");
    District district = {json_object_get(namer, "given"), json_object(),
                         .places = json_array(),          .links = json_array(),
                         .groups = json_array(),          .people = json_array()};
    json_t *squares = json_array();
    int count = (people + DISTRICT_PEOPLE - 1) / DISTRICT_PEOPLE;
    for (int i = 0; i < count; i++) {
        district.luck = stream_open(text_hash(seed, strlen(seed)), (uint64_t)i);
        lay_out(&district);
        join_neighbours(&district, squares, (size_t)ceil(sqrt(count)));
        populate(&district, (size_t)((people + i) / count));
        move_rows(district.places, &lists->places);
        move_rows(district.links, &lists->links);
        move_rows(district.groups, &lists->groups);
        move_rows(district.people, &lists->people);
    }
    json_decref(json_pack("[oooooo]", squares, district.taken, district.places, district.links,
                          district.groups, district.people));
}

static void print_list(FILE *to, const char *before, Writer *list, const char *after)
{
    fprintf(to, "  %s[\n%s\n  ]%s\n", before, writer_text(list), after);
    writer_free(list);
}

void generate_town(int people, const char *seed, FILE *to)
{
    const char *text = (const char *)bundle_find("worlds/templates/generate.json")->bytes;
    json_t *rules = json_loads(text, 0, NULL);
    Lists lists = {0};
    draw_districts(rules, people, seed, &lists);
    json_decref(rules);

    /* The rules' members keep their layout: all between the outer braces' lines. */
    const char *members = strchr(text, '\n') + 1, *end = strrchr(text, '}') - 1;
    Writer quoted = {0};
    put_text(&quoted, seed);
    fprintf(to, "{\n  \"seed\": %s,\n%.*s,\n", writer_text(&quoted), (int)(end - members), members);
    writer_free(&quoted);
    print_list(to, "\"places\": ", &lists.places, ",");
    print_list(to, "\"links\": ", &lists.links, ",");
    print_list(to, "\"relations\": {\"groups\": ", &lists.groups, "},");
    print_list(to, "\"people\": ", &lists.people, "\n}");
}

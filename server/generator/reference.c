#include "server/generator/reference.h"
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "core/base/writer.h"
#include <math.h>

enum { DISTRICT = 100, HOUSEHOLD = 4, YEAR = 365 * 1440 };

static const char *const rules =
    "{'seed': 'town', 'start': 420, 'skills': [{'id': 'craft'}],"
    "'needs': [{'id': 'hunger', 'rise': 0.07}, {'id': 'energy', 'rise': 0.045},"
    " {'id': 'company', 'rise': 0.06}, {'id': 'fun', 'rise': 0.05}],"
    "'actions': ["
    " {'id': 'sleep', 'at': 'home', 'minutes': [360, 480], 'rank': -1, 'tags': ['sleep'],"
    "  'relieves': {'energy': 0.9}, 'rates': {'energy': 0, 'hunger': 0.3, 'company': 0.2, 'fun': "
    "0.2}},"
    " {'id': 'work', 'minutes': 120, 'rank': -1, 'trains': {'craft': 1}, 'then': ['money+=2']},"
    " {'id': 'cook', 'at': 'home', 'minutes': [15, 30], 'relieves': {'hunger': 0.6}},"
    " {'id': 'dine', 'at': 'tag:inn', 'slot': 'seat', 'minutes': [20, 40], 'if': ['money>=2'],"
    "  'relieves': {'hunger': 0.7, 'company': 0.1}, 'then': ['money-=2']},"
    " {'id': 'drink', 'at': 'tag:inn', 'slot': 'seat', 'minutes': [20, 45], 'hours': [16, 23],"
    "  'tags': ['social'], 'relieves': {'fun': 0.25, 'company': 0.25},"
    "  'considerations': [{'input': 'trait.talkative', 'out': [0.5, 1.3]}]},"
    " {'id': 'shop', 'at': 'tag:market', 'minutes': [10, 30], 'base': 0.02, 'cooldown': 240,"
    "  'relieves': {'fun': 0.1}},"
    " {'id': 'stroll', 'at': 'tag:square', 'minutes': [10, 30], 'base': 0.01, 'relieves': {'fun': "
    "0.15}},"
    " {'id': 'play', 'at': 'tag:green', 'minutes': [15, 40], 'relieves': {'fun': [0.15, 0.3]},"
    "  'considerations': [{'input': 'need.energy', 'curve': 'inverse', 'out': [0.2, 1]}]},"
    " {'id': 'natter', 'target': 'person', 'interact': 'chat', 'minutes': [10, 20],"
    "  'tags': ['social'], 'relieves': {'company': 0.2}},"
    " {'id': 'rest', 'at': 'home', 'minutes': [15, 30], 'base': 0.01, 'relieves': {'energy': 0.1},"
    "  'if': ['need.energy>0.1']}],"
    "'places': [], 'links': [], 'people': [], 'relations': {'groups': []},"
    "'bree': {'starter': {'company': 'company', 'fun': 'fun'}}}";

/* JSON with ' for ", and ` for '. */
__attribute__((format(printf, 1, 2))) static json_t *parsed(const char *format, ...)
{
    Writer text = {0};
    va_list values;
    va_start(values, format);
    put_vformat(&text, format, values);
    va_end(values);
    for (char *c = text.at; c < text.at + text.size; c++)
        *c = (char)(*c == '\'' ? '"' : *c == '`' ? '\'' : *c);
    json_t *json = json_loadb(text.at, text.size, 0, NULL);
    writer_free(&text);
    return json;
}

static void add(json_t *object, const char *list, json_t *row)
{
    json_array_append_new(json_object_get(object, list), row);
}

static void add_place(json_t *town, Stream *luck, const char *tag, int n, const char *more,
                      int district)
{
    add(town, "places", parsed("{'id': '%s%d', 'tags': ['%s']%s}", tag, n, tag, more));
    add(town, "links",
        parsed("['%s%d', 'square%d', %u]", tag, n, district, 2 + draw_index(luck, 6)));
}

static void add_district(json_t *town, Stream *luck, int d, int across)
{
    static const char *const amenities[][2] = {
        {"inn", ", 'hours': [6, 23], 'slots': {'seat': 30}"},
        {"market", ", 'hours': [7, 19]"},
        {"green", ""},
        {"farm", ""},
        {"forge", ""},
        {"mill", ""},
    };
    add(town, "places", parsed("{'id': 'square%d', 'tags': ['square']}", d));
    if (d % across)
        add(town, "links", parsed("['square%d', 'square%d', 15]", d, d - 1));
    if (d >= across)
        add(town, "links", parsed("['square%d', 'square%d', 15]", d, d - across));
    for (size_t i = 0; i < COUNT_OF(amenities); i++)
        add_place(town, luck, amenities[i][0], d, amenities[i][1], d);
}

static double hundredths(Stream *luck, double lo, double hi)
{
    return round(100 * draw_range(luck, (Range){lo, hi})) / 100;
}

static void add_person(json_t *town, Stream *luck, int n, const char *family)
{
    static const char *const roles[] = {"temper",  "warmth",      "humor",     "patience",
                                        "courage", "forgiveness", "talkative", "honesty"};
    static const char *const trades[][2] = {
        {"farmer", "farm"}, {"smith", "forge"}, {"weaver", "mill"}, {"merchant", "market"}};
    static const char *const names[] = {"Ada",  "Bram", "Cleo", "Dov", "Edda", "Finn",
                                        "Gwen", "Hugo", "Inés", "Jun", "Kofi", "Lale"};
    const char *name = names[draw_index(luck, COUNT_OF(names))];
    double born = -floor(draw_range(luck, (Range){20, 65}) * YEAR);
    double wakes = hundredths(luck, 6, 7);
    double sleeps = hundredths(luck, 22, 23);
    json_t *person = parsed(
        "{'id': 'p%d', 'name': '%s %s', 'home': 'house%d', 'groups': ['family%d'], 'born': %.0f,"
        "'vars': {'money': 20}, 'traits': {}, 'routine': [[%g, 'here', '*'], [%g, 'home', "
        "'sleep']]}",
        n, name, family, n / HOUSEHOLD, n / HOUSEHOLD, born, wakes, sleeps);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        json_object_set_new(json_object_get(person, "traits"), roles[i],
                            json_real(hundredths(luck, 0.1, 0.9)));
    if (n % HOUSEHOLD < 2) {
        const char *const *trade = trades[draw_index(luck, COUNT_OF(trades))];
        json_object_set_new(
            person, "job",
            parsed("{'id': '%s', 'place': '%s%d', 'action': 'work', 'shifts': [[8, 12], [13, 16]]}",
                   trade[0], trade[1], n / DISTRICT));
    }
    add(town, "people", person);
}

json_t *reference_town(int people)
{
    static const char *const families[] = {"Ash",   "Brook", "Crane", "Dale", "Ek",
                                           "Frost", "Gül",   "Hart",  "Ito",  "O`Keefe"};
    json_t *town = parsed("%s", rules);
    Stream luck = stream_open(0, 0);
    int districts = (people + DISTRICT - 1) / DISTRICT;
    for (int d = 0; d < districts; d++)
        add_district(town, &luck, d, (int)ceil(sqrt(districts)));
    const char *family = NULL;
    for (int n = 0; n < people; n++) {
        if (n % HOUSEHOLD == 0) {
            family = families[draw_index(&luck, COUNT_OF(families))];
            add_place(town, &luck, "house", n / HOUSEHOLD, "", n / DISTRICT);
            add(json_object_get(town, "relations"), "groups",
                parsed("{'id': 'family%d', 'kind': 'household'}", n / HOUSEHOLD));
        }
        add_person(town, &luck, n, family);
    }
    return town;
}

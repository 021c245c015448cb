/* Whatever is started, filled, cancelled or cut short, no element is lost or duplicated, except by
 * a step that says so. Here each such step is followed by a `say`, from which a ledger is kept. */
#include "core/modules/recipe/internal.h"
#include "tests/core/modules/recipe/bench.h"
#include <stdlib.h>

enum { PEOPLE = 4, OPENING = 6, LIVES = 12, MOVES = 150 };

/* The ledger's goods. Every other item is a form of `clay`, which decays and transforms. */
static const char *const goods[] = {"coin", "tool", "clay", "pot"};
enum { GOODS = 3, COIN = 0, CLAY = 2 };

static const char *const content =
    "'items': [{'id': 'coin', 'aspects': {'small': 1}}, {'id': 'tool', 'aspects': {'small': 2}},"
    "  {'id': 'clay', 'xtriggers': {'heat': 'pot'}}, {'id': 'pot', 'lifetime': 7, 'decayTo': "
    "'clay'}],"
    "'recipes': {'decks': [{'id': 'purse', 'cards': ['coin'], 'refill': true}], 'recipes': ["
    " {'id': 'spend', 'module': 'm', 'req': {'coin': 2},"
    "  'effects': [{'take': {'coin': 2}}, {'say': '-2'}, {'wait': 2}, {'seek': []}]},"
    " {'id': 'fire', 'module': 'm', 'req': {'clay': 1, 'start': 1}, 'effects': [{'slot': {'id': "
    "'a',"
    "   'allowed': {'small': 1}}}, {'trigger': {'heat': 1}}, {'wait': 9}, {'eject': {'small': 1}},"
    "  {'spawn': {'recipe': 'hold', 'verb': 'tool', 'elements': {'pot': 1}}}, {'seek': ['m']}]},"
    " {'id': 'earn', 'module': 'm', 'req': {'tool': 1, 'start': 1}, 'effects': [{'slot': {'id': "
    "'b',"
    "   'greedy': true, 'max': 3}}, {'wait': 4}, {'give': {'coin': 1}}, {'draw': {'purse': 1}},"
    "  {'say': '2'}, {'then': 'recipe:fire'}, {'seek': [{'id': 'm', 'chance': 0.5, 'afterWait': "
    "true}]}]},"
    " {'id': 'hold', 'req': {'start': 1}, 'effects': [{'slot': {'id': 'a'}}, {'wait': 6},"
    "  {'finishslot': 'a'}, {'wait': 3}]}]}";

typedef struct {
    World *world;
    Stream luck;
    double expected[GOODS];
    int fills, cancels, cut_short;
} Ledger;

static void add_counts(double *sums, const json_t *counts, double sign)
{
    for (int i = 0; i <= GOODS; i++)
        sums[i < GOODS ? i : CLAY] += sign * json_number_value(json_object_get(counts, goods[i]));
}

/* A lent verb shows among the elements, but is nobody's. */
static void add_holdings(double *sums, const World *world, const char *who, double sign)
{
    add_counts(sums, loose(world, who), sign);
    const json_t *own = look(world, "recipes.situations", "{'who': '%s'}", who);
    const PersonRecipes *stored = recipes_of(world, person_find(world, sym(world, who)));
    for (size_t i = 0; i < json_array_size(own); i++) {
        add_counts(sums, at(json_array_get(own, i), "elements"), sign);
        sums[1] -= stored->situations.at[i].lent ? sign : 0;
    }
}

static const char *someone(Ledger *ledger)
{
    const People *living = &ledger->world->living;
    return identity(ledger->world, living->at[draw_index(&ledger->luck, living->count)])->key->text;
}

static bool attempt(Ledger *ledger, const char *method, json_t *args)
{
    Errors errors = {0};
    Writer result = {0};
    bool accepted =
        world_input(ledger->world, input_named(method, &errors), args, &result, &errors);
    errors_free(&errors);
    writer_free(&result);
    return accepted;
}

static void replace_someone(Ledger *ledger, const char *who, int move)
{
    add_holdings(ledger->expected, ledger->world, who, -1);
    ledger->cut_short += eval_number(ledger->world, who, NULL, "situations") > 0;
    submit(ledger->world, "remove", "{'id': '%s'}", who);
    submit(ledger->world, "person",
           "{'id': 'n%d', 'def': {'inv': {'coin': 2, 'tool': 2, 'clay': 2}}}", move);
    for (int i = 0; i < GOODS; i++)
        ledger->expected[i] += 2;
}

static void make_a_move(Ledger *ledger, int move)
{
    const char *who = text_of("%s", someone(ledger)), *other = someone(ledger);
    const char *item = goods[draw_index(&ledger->luck, GOODS + 1)];
    int count = 1 + (int)draw_index(&ledger->luck, 2);
    const json_t *all = situations(ledger->world);
    const json_t *one =
        json_array_get(all, draw_index(&ledger->luck, (uint32_t)json_array_size(all)));
    const char *id = one ? text_at(one, "id") : "s:1";
    double roll = draw_unit(&ledger->luck);
    if (roll < 0.25)
        attempt(ledger, "recipes.start",
                parsed("{'who': '%s', 'elements': {'%s': %d}}", who, item, count));
    else if (roll < 0.55)
        ledger->fills +=
            attempt(ledger, "recipes.fill",
                    parsed("{'situation': '%s', 'slot': '%s', 'item': '%s', 'count': %d}", id,
                           move % 3 ? "a" : "b", item, count));
    else if (roll < 0.63)
        ledger->cancels += attempt(ledger, "recipes.cancel", parsed("{'situation': '%s'}", id));
    else if (roll < 0.68)
        attempt(ledger, "transfer",
                parsed("{'from': '%s', 'to': '%s', 'item': '%s'}", who, other, item));
    else if (roll < 0.71)
        replace_someone(ledger, who, move);
    else if (roll < 0.74)
        attempt(ledger, "away",
                parsed("{'id': '%s', 'until': %f}", who, real(world_now(ledger->world)) + 5));
    else
        advance(ledger->world, 5 * draw_unit(&ledger->luck));
}

static void audit(Ledger *ledger)
{
    const json_t *lines = events_of(ledger->world, "recipes:say");
    for (size_t i = 0; i < json_array_size(lines); i++)
        ledger->expected[COIN] += strtod(text_at(json_array_get(lines, i), "data/text"), NULL);
    forget_events(ledger->world, true);
    double held[GOODS] = {0};
    EACH (const PersonId, person, ledger->world->living)
        add_holdings(held, ledger->world, identity(ledger->world, *person)->key->text, 1);
    for (int i = 0; i < GOODS; i++)
        ck_assert_msg(held[i] == ledger->expected[i], "%g %s, not %g", held[i], goods[i],
                      ledger->expected[i]);
}

TEST(no_element_is_lost_or_duplicated)
{
    Ledger ledger = {0};
    for (int life = 0; life < LIVES; life++) {
        ledger.world = given("{'seed': '%d', %s}", life, content);
        ledger.luck = stream_open(6, (uint64_t)life);
        for (int i = 0; i < PEOPLE; i++)
            submit(ledger.world, "person",
                   "{'id': 'p%d', 'def': {'inv': {'coin': %d, 'tool': %d,"
                   " 'clay': %d}}}",
                   i, OPENING, OPENING, OPENING);
        for (int i = 0; i < GOODS; i++)
            ledger.expected[i] = PEOPLE * OPENING;
        for (int move = 0; move < MOVES; move++) {
            make_a_move(&ledger, move);
            audit(&ledger);
            if (move % 50 == 49)
                ledger.world = restored(ledger.world);
        }
    }
    ck_assert(ledger.fills > 50 && ledger.cancels > 50 && ledger.cut_short > 10);
}

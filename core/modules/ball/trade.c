/* What guests will do for each other, which goes by their opinion of how the other appears. */
#include "core/modules/ball/plan.h"

enum { OFFERS_WEIGHED = 16 };

static double opinion(const World *world, PersonId guest, PersonId other)
{
    return opinion_of(world, guest, guise_of(world, other));
}

static void warm_to(World *world, PersonId guest, PersonId other, double by, Sym why)
{
    if (people_together(world, guest, other) && !person_at(world, guest)->player)
        opinion_change(world, guest, guise_of(world, other), ball_of(world)->dance, by, why);
}

bool would_dance(const World *world, PersonId guest, PersonId other)
{
    return opinion(world, guest, other) >= ball_settings(world)->dance_regard;
}

static bool holds(const World *world, PersonId person, Sym item)
{
    return holder_count(world, HELD_BY(person), item) > 0;
}

/* A second copy of an item is worth nothing. */
static double worth_getting(const World *world, PersonId guest, Sym item)
{
    return item && !holds(world, guest, item) ? want_of(world, guest, item) : 0;
}

static double worth_keeping(const World *world, PersonId guest, Sym item)
{
    return holder_count(world, HELD_BY(guest), item) > 1 ? 0 : want_of(world, guest, item);
}

bool would_trade(const World *world, PersonId guest, PersonId other, Sym offered, Sym asked)
{
    if (!asked)
        return true;
    if (person_at(world, guest)->player || !holds(world, guest, asked))
        return false;
    double loss = worth_keeping(world, guest, asked);
    return worth_getting(world, guest, offered) > loss ||
           (loss == 0 && opinion(world, guest, other) >= ball_settings(world)->give_regard);
}

static void give(World *world, PersonId giver, PersonId receiver, Sym item)
{
    if (!item || !people_together(world, giver, receiver) || !holds(world, giver, item))
        return;
    bool welcome = worth_getting(world, receiver, item) > 0;
    deed_give(world, giver, receiver, item);
    if (welcome)
        warm_to(world, receiver, giver, ball_settings(world)->gift_warmth,
                ball_of(world)->words.gift);
}

void trade_items(World *world, PersonId person, PersonId other, Sym offered, Sym asked)
{
    give(world, person, other, offered);
    give(world, other, person, asked);
}

/* Of the items that the guest can spare, the one that the other wants most. */
static Sym best_offer(const World *world, PersonId guest, PersonId other)
{
    const Inventory *held = &person_at(world, guest)->inv;
    Sym best = NULL;
    double most = 0;
    if (person_at(world, guest)->player)
        return NULL;
    Sym item;
    for (uint32_t i = 0; i < OFFERS_WEIGHED && (item = inventory_item(held, i)); i++) {
        double worth = holds(world, guest, item) ? worth_getting(world, other, item) : 0;
        if (worth > most && worth_keeping(world, guest, item) == 0) {
            most = worth;
            best = item;
        }
    }
    return best;
}

/* Partners do not volunteer where people stood. A player can ask. */
static bool is_worth_a_dance(const void *context, const Clause *clause)
{
    return clause->head->name != ((const BallWords *)context)->is_in;
}

/* Partners swap if each has something that the other wants. A one-sided gift also needs
 * `giveRegard`. */
void partners_trade(World *world, PersonId a, PersonId b)
{
    const BallSettings *settings = ball_settings(world);
    const BallWords *words = &ball_of(world)->words;
    warm_to(world, a, b, settings->dance_warmth, words->danced);
    warm_to(world, b, a, settings->dance_warmth, words->danced);
    knowledge_share(world, a, b, (ShareFilter){is_worth_a_dance, words});
    knowledge_share(world, b, a, (ShareFilter){is_worth_a_dance, words});
    Sym from_a = best_offer(world, a, b), from_b = best_offer(world, b, a);
    if (from_a && !from_b && opinion(world, a, b) < settings->give_regard)
        return;
    if (from_b && !from_a && opinion(world, b, a) < settings->give_regard)
        return;
    trade_items(world, a, b, from_a, from_b);
}

/* What clients are shown: exchanges, a person's grudges and feuds, and edges of the social graph.
 */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/module/looks.h"
#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/scoring/nature.h"

typedef struct {
    const Place *place;
    PersonId who;
    const Kind *kind;
    Page page;
} ExchangeFilter;

static const Field filter_fields[] = {
    {FIELD("place", ExchangeFilter, place, PLACE),
     .doc = "Only those at this place, or inside it."},
    {FIELD("who", ExchangeFilter, who, KIND_PERSON), .doc = "Only the one that this person is in."},
    {FIELD("kind", ExchangeFilter, kind, EXCHANGE_KIND), .doc = "Only those of this kind."},
    PAGE_FIELDS(ExchangeFilter),
};
static const Type filter_type = {TYPE(ExchangeFilter, filter_fields)};

/* A player sees the exchanges that they were in, and those under way among people whom they can
 * see. */
static bool is_shown(const World *world, const Exchange *exchange)
{
    if (!world->asker || member_of(exchange, world->asker))
        return true;
    EACH (const PersonId, member, exchange->who)
        if (!asker_sees(world, *member))
            return false;
    return !exchange->close;
}

static bool passes(const ExchangeFilter *filter, const Exchange *exchange)
{
    return exchange->number > filter->page.after &&
           (!filter->kind || exchange->kind == filter->kind) &&
           (!filter->place || place_within(exchange->place, filter->place)) &&
           (!filter->who || member_of(exchange, filter->who));
}

static bool render_exchanges(const World *world, const void *args, const json_t *events,
                             Writer *out, Errors *errors)
{
    (void)events, (void)errors;
    const ExchangeFilter *filter = args;
    const Exchange *exchange = exchange_state(world)->underway.first;
    int64_t last = 0;
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_array(put_key(out, "exchanges"));
    for (int32_t room = filter->page.limit; exchange; exchange = exchange->later) {
        if (!passes(filter, exchange) || !is_shown(world, exchange))
            continue;
        if (!room--)
            break;
        put_exchange_view(exchange, out);
        last = exchange->number;
    }
    put_array_end(out);
    if (exchange)
        put_int(put_key(out, "next"), last);
    put_object_end(out);
    return true;
}

/* For a person who is in no exchange, their latest one in `recent`. */
static const Exchange *exchange_shown(const World *world, Sym id, Errors *errors)
{
    const Path *at = PATH_KEY(NULL, "id");
    if (!check_exchange_name(world, id, ERROR_NOT_FOUND, at, errors))
        return NULL;
    PersonId person = person_find(world, id);
    const Exchange *shown =
        person ? exchange_with(world, person) : exchange_known(world, exchange_number(id->text));
    const ExchangeState *state = exchange_state(world);
    for (uint32_t i = state->recent.count; person && !shown && i-- > 0;)
        shown = member_of(state->recent.at[i], person) ? state->recent.at[i] : NULL;
    if (shown && is_shown(world, shown) && (!person || asker_sees(world, person)))
        return shown;
    refuse_as(errors, ERROR_NOT_FOUND, at,
              "\"%s\" names no exchange that is under way or among the recent%s", id->text,
              world->asker ? ", and that the player can see" : "");
    return NULL;
}

static bool is_turn(const EventType *type)
{
    return type == &exchange_turn_event;
}

static bool span_exchange(const World *world, const void *args, EventSpan *span, Errors *errors)
{
    const Exchange *exchange = exchange_shown(world, *(const Sym *)args, errors);
    if (!exchange)
        return false;
    PersonId throughout =
        member_of(exchange, exchange->starter) && !exchange->kind->stays && !exchange->first->stays
            ? exchange->starter
            : NOBODY;
    *span = (EventSpan){exchange->t, exchange->close ? exchange->end : world->now, throughout,
                        is_turn, UINT32_MAX};
    return true;
}

static bool render_exchange(const World *world, const void *args, const json_t *events, Writer *out,
                            Errors *errors)
{
    const Exchange *exchange = exchange_shown(world, *(const Sym *)args, errors);
    if (!exchange)
        return false;
    put_object(out);
    put_members(out, exchange->close ? &finished_type : &exchange_view_type, exchange);
    put_array(put_key(out, "transcript"));
    size_t i;
    const json_t *event;
    json_array_foreach (events, i, event) {
        const char *id = json_string_value(json_object_get(json_object_get(event, "data"), "id"));
        if (id && exchange_number(id) == exchange->number)
            put_json(out, event);
    }
    put_array_end(out);
    put_object_end(out);
    return true;
}

static const Outline exchanges_shape = {
    "{'t': 'number', 'exchanges': ['ExchangeView'], 'next?': 'integer'}",
    (const Type *const[]){&exchange_view_type, NULL},
};

static const Outline exchange_shape = {
    "{'...': 'ExchangeView|Finished', 'transcript': ['Event'], 'missingBefore?': 'number'}",
    (const Type *const[]){&exchange_view_type, &finished_type, NULL},
};

const View exchange_views[] = {
    {"exchanges", "The exchanges under way, oldest first: {t, exchanges, next?}.", &filter_type,
     NULL, render_exchanges, .shape = &exchanges_shape,
     .access = {TO_ALL, .doc = "shown only their own and those in sight"}},
    {"exchanges/{id}",
     "An exchange under way or lately finished, by its id or a member's, with `transcript`: its "
     "turn events.",
     &exchange_name_type, span_exchange, render_exchange, .shape = &exchange_shape,
     .access = {TO_ALL, .doc = "shown only their own and those in sight"}},
    {0},
};

typedef struct {
    const Grudge *grudge;
    double strength;
} Resentment;

void put_grudges(const World *world, PersonId holder, Writer *out)
{
    VEC(Resentment) sorted = {0};
    EACH (const Grudge, grudge, talker(world, holder)->grudges) {
        Resentment one = {grudge, grudge_strength(world, holder, grudge)};
        uint32_t position = 0;
        while (position < sorted.count && sorted.at[position].strength >= one.strength)
            position++;
        if (one.strength > 0)
            *(Resentment *)vec_insert(&sorted, position) = one;
    }
    put_array(out);
    EACH (const Resentment, one, sorted) {
        put_object(out);
        put_person(put_key(out, "against"), one->grudge->against);
        put_sym(put_key(out, "name"), identity(world, one->grudge->against)->name);
        put_real(put_key(out, "strength"), one->strength);
        put_fixed(put_key(out, "since"), one->grudge->since);
        put_sym(put_key(out, "why"), one->grudge->why);
        put_sym(put_key(out, "about"), one->grudge->about);
        put_because(out, one->grudge->because);
        put_object_end(out);
    }
    put_array_end(out);
    vec_free(&sorted);
}

static bool takes_side(const World *world, PersonId person, Sym side)
{
    EACH (const Group *const, group, *groups_of(world, person))
        if ((*group)->def.id == side)
            return true;
    return identity(world, person)->key == side;
}

void put_feuds(const World *world, PersonId person, Writer *out)
{
    put_array(out);
    EACH (const Feud, feud, exchange_state(world)->feuds) {
        if ((person && !takes_side(world, person, feud->a) &&
             !takes_side(world, person, feud->b)) ||
            feud_strength(world, feud) <= 0)
            continue;
        put_object(out);
        put_sym(put_key(out, "a"), feud->a);
        put_sym(put_key(out, "b"), feud->b);
        put_real(put_key(out, "strength"), feud_strength(world, feud));
        put_fixed(put_key(out, "since"), feud->t);
        put_sym(put_key(out, "why"), feud->why);
        put_because(out, feud->because);
        put_object_end(out);
    }
    put_array_end(out);
}

void exchange_sheet(const World *world, PersonId person, Writer *out)
{
    put_exchange_view(exchange_with(world, person), put_key(out, "exchange"));
    put_def(put_key(out, "manner"), manner_of(world, person));
    put_grudges(world, person, put_key(out, "grudges"));
    put_feuds(world, person, put_key(out, "feuds"));
}

void put_bond_and_grudge(const World *world, PersonId holder, PersonId other, Writer *out)
{
    double feud = feud_between(world, holder, other);
    Bond bond = (world->asker ? bond_felt : bond_between)(world, holder, other);
    put_text(put_key(out, "bond"), bond_words[bond]);
    put_real(put_key(out, "grudge"), grudge_of(world, holder, other));
    if (feud > 0)
        put_real(put_key(out, "feud"), feud);
}

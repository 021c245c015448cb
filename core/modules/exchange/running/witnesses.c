#include "core/modules/exchange/running/witnesses.h"
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/running/fights.h"

/* Whoever spoke the worst turn and whoever heard it. If someone began a hostile kind or escalated,
 * the trouble is theirs. */
static Quarrel quarrel_in(const Exchange *exchange)
{
    const WorstTurn *worst = &exchange->worst;
    PersonId by = exchange->by     ? exchange->by
                  : worst->speaker ? worst->speaker
                                   : exchange->who.at[0];
    PersonId against = by == worst->speaker    ? worst->listener
                       : by == worst->listener ? worst->speaker
                                               : NOBODY;
    return (Quarrel){by, against ? against : other_than(exchange, by)};
}

bool is_in_sight(const World *world, const Exchange *exchange, Quarrel quarrel, PersonId person)
{
    const ExchangeDeclarations *declared = exchange_declarations(world);
    if (!person_can(world, person, ABLE_TO_SEE))
        return false;
    const Place *here = person_place(world, person), *there = exchange->place;
    bool by_nearness = in_game_space(world, person) || in_game_space(world, quarrel.by);
    if (declared->witnesses.within == WITHIN_REGION && here && there && !by_nearness)
        return here->region == there->region;
    if (declared->together || by_nearness)
        return are_together(world, person, quarrel.by) ||
               are_together(world, person, quarrel.against);
    /* The two may just have parted, so it is the exchange's place that counts. */
    return person_root(world, person) == (there ? there->root : NULL);
}

static bool is_onlooker(const World *world, const Exchange *exchange, Quarrel quarrel,
                        PersonId person)
{
    const WitnessRule *sight = &exchange_declarations(world)->witnesses;
    return (sight->within != WITHIN_PLACE || counts_as_at(world, person, exchange->place)) &&
           !member_of(exchange, person) && person != quarrel.by && person != quarrel.against &&
           is_in_sight(world, exchange, quarrel, person) &&
           conds_hold(sight->when, &(Ctx){world, person, quarrel.by, exchange->place});
}

static void add_those_around(const World *world, PersonId person, People *people)
{
    EACH (const PersonId, other, *people_around(world, person))
        if (are_together(world, person, *other) && !people_have(people, *other))
            vec_push(people, *other);
}

void find_onlookers(const World *world, const Exchange *exchange, Quarrel quarrel, uint32_t most,
                    People *people)
{
    const Place *place = exchange->place;
    people->count = 0;
    People gathered = {0};
    const People *near = &gathered;
    if (in_game_space(world, quarrel.by)) {
        add_those_around(world, quarrel.by, &gathered);
        add_those_around(world, quarrel.against, &gathered);
    } else if (!place) {
        return;
    } else if (exchange_declarations(world)->witnesses.within == WITHIN_REGION) {
        present_in_region(world, place->region, &gathered);
    } else {
        near = present_in_root(place);
    }
    Stream throwaway = stream_open(exchange->luck, 0);
    Shuffle shuffle = shuffle_open(&throwaway, near->count);
    for (uint32_t asked = 0; asked < near->count && asked < most; asked++) {
        uint32_t i = asked;
        if (near->count > most)
            shuffle_next(&shuffle, &i);
        if (is_onlooker(world, exchange, quarrel, near->at[i]))
            vec_push(people, near->at[i]);
    }
    vec_free(&gathered);
}

/* Records a witness. False if they have already seen the exchange in its present kind. */
static bool note_sighting(Exchange *exchange, PersonId person)
{
    int32_t bit = 1 << kind_position(exchange, exchange->kind);
    Witness *seen = put_by_person(&exchange->seen, person);
    bool fresh = !(seen->kinds & bit);
    seen->kinds |= bit;
    return fresh;
}

static void remember_sighting(World *world, const Exchange *exchange, PersonId person, Sym deed,
                              Outcome outcome)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = exchange->kind;
    Quarrel quarrel = quarrel_in(exchange);
    PersonId by = quarrel.by, against = quarrel.against;
    Because before = emit_as_cause(world, &exchange_witnessed_event,
                                   &(WitnessedEvent){person, exchange->number, by, kind, against});
    mind_believe(world, person,
                 &(News){deed, value_text(identity(world, against)->key), SOURCE_SAW,
                         .strength = settings->witness_strength, .about = exchange->matter});
    if (settings->witness_memory >= 1)
        mind_remember(world, person,
                      &(Experience){kind->sight, settings->witness_memory, by, exchange->place});
    mind_feel(world, person, settings->witness_feeling, kind->def.id, by);
    double regard = settings->witness_regard * settings->regard.of[outcome];
    if (fixed(regard))
        regard_change(world, person, by, regard, kind->sight, (Cause){0});
    because_enter(world, before);
}

static void witness_crime(World *world, Exchange *exchange, const People *people)
{
    Quarrel quarrel = quarrel_in(exchange);
    People fresh = {0};
    EACH (const PersonId, person, *people)
        if (*person != quarrel.by && note_sighting(exchange, *person))
            vec_push(&fresh, *person);
    gossip_witness(world, &(Sighting){exchange->kind->crime->def.id, quarrel.by,
                                      identity(world, quarrel.against)->key, exchange->place,
                                      &fresh, .strength = 1});
    vec_free(&fresh);
}

static void witness_quarrel(World *world, Exchange *exchange, const People *people, Outcome outcome)
{
    if (!people->count)
        return;
    Sym deed = deed_key(world, quarrel_in(exchange).by, exchange->kind->def.id);
    EACH (const PersonId, person, *people)
        if (!member_of(exchange, *person) && person_can(world, *person, ABLE_TO_SEE) &&
            note_sighting(exchange, *person))
            remember_sighting(world, exchange, *person, deed, outcome);
}

void witness(World *world, Exchange *exchange, const People *people, Outcome outcome)
{
    OuterCause was = exchange_cause_enter(world, exchange);
    if (exchange->kind->crime)
        witness_crime(world, exchange, people);
    else
        witness_quarrel(world, exchange, people, outcome);
    exchange_cause_leave(world, was);
}

void show_to_onlookers(World *world, Exchange *exchange, Outcome outcome)
{
    People about = {0};
    if (exchange->kind->seen)
        find_onlookers(world, exchange, quarrel_in(exchange), PEOPLE_LIMIT, &about);
    if (exchange->kind->crime)
        EACH (const PersonId, member, exchange->who)
            vec_push(&about, *member);
    witness(world, exchange, &about, outcome);
    vec_free(&about);
}

/* The `interactions` check: exchanges keep their invariants, and a report of how people got on. */
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/module/module.h"
#include <inttypes.h>

enum { LONGEST_HOURS = 6 };

typedef struct {
    int64_t taken; /* Begun as it, or escalated to it. */
    int64_t turns, ended[OUTCOME_COUNT];
} KindTally;

typedef struct {
    VEC(KindTally) kinds;
    int64_t begun, escalations, calms, grudges, mended;
    int64_t ended[OUTCOME_COUNT], landed[OUTCOME_COUNT], closed[CLOSE_COUNT];
} ExchangeTally;

static KindTally *tally_of(ExchangeTally *tally, const Kind *kind)
{
    while (tally->kinds.count <= kind->def.index)
        vec_add(&tally->kinds);
    return &tally->kinds.at[kind->def.index];
}

static void count_event(const World *world, void *scratch, const Event *event)
{
    (void)world;
    ExchangeTally *tally = scratch;
    const Exchange *exchange = event->data;
    const Turn *turn = event->data;
    if (event->type == &exchange_start_event) {
        tally->begun++;
        tally_of(tally, exchange->kind)->taken++;
    } else if (event->type == &exchange_turn_event) {
        tally_of(tally, turn->kind)->turns++;
        tally->landed[turn->turn_score.outcome] += turn->step <= STEP_BYE;
        tally->calms += turn->step == STEP_CALM;
    } else if (event->type == &exchange_escalated_event) {
        tally->escalations++;
        tally_of(tally, ((const Escalation *)event->data)->to)->taken++;
    } else if (event->type == &exchange_end_event) {
        tally_of(tally, exchange->kind)->ended[exchange->outcome]++;
        tally->ended[exchange->outcome]++;
        tally->closed[exchange->close]++;
    }
    tally->grudges += event->type == &grudge_event;
    tally->mended += event->type == &mended_event;
}

static const char *id_of(const World *world, PersonId person)
{
    return identity(world, person)->key->text;
}

static void sample_exchange(const World *world, const Exchange *exchange, Health *health)
{
    if (!exchange->holding && world->now - exchange->t > LONGEST_HOURS * HOUR)
        health_find(health, FINDING_FAULT,
                    "an exchange of kind \"%s\" lasted over %d hours: lower its turns or its gap",
                    exchange->kind->def.id->text, LONGEST_HOURS);
    if (exchange->who.count < 2 || exchange->who.count != exchange->members.count)
        health_find(health, FINDING_BROKEN, "x:%" PRId64 " has lost count of its members",
                    exchange->number);
    EACH (const PersonId, member, exchange->who) {
        if (!person_lives(world, *member))
            health_find(health, FINDING_BROKEN, "%s has left, but is in an exchange",
                        id_of(world, *member));
        else if (exchange_of(world, *member) != exchange->number)
            health_find(health, FINDING_BROKEN, "%s is in two exchanges at once",
                        id_of(world, *member));
    }
}

static void sample_person(const World *world, PersonId person, Health *health)
{
    const Talker *own = talker(world, person);
    const Exchange *exchange = exchange_with(world, person);
    const char *id = id_of(world, person);
    if (own->of && (!exchange || !member_of(exchange, person)))
        health_find(health, FINDING_BROKEN, "%s is kept in an exchange that is over or lacks them",
                    id);
    if (syms_have(&person_at(world, person)->holds, exchange_words(world)->fight) !=
        (exchange && exchange->fight))
        health_find(health, FINDING_BROKEN,
                    "%s is held without a fight, or fights without being held", id);
    EACH (const Grudge, grudge, own->grudges)
        if (grudge->strength < 0 || grudge->strength > FX_ONE ||
            !person_lives(world, grudge->against))
            health_find(health, FINDING_BROKEN,
                        "%s has a grudge outside 0..1, or against someone who has left", id);
    EACH (const PairHistory, pair, own->pairs.entries)
        if (!person_lives(world, pair->other))
            health_find(health, FINDING_BROKEN, "%s has a history with someone who has left", id);
}

static void sample(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    for (const Exchange *one = exchange_state(world)->underway.first; one; one = one->later)
        sample_exchange(world, one, health);
    EACH (const PersonId, person, world->living)
        sample_person(world, *person, health);
}

/* "3 warm, 12 good" */
static const char *counts_in_words(const int64_t *counts, const char *const *words, Writer *text)
{
    writer_clear(text);
    for (int i = 1; words[i]; i++)
        if (counts[i])
            put_format(text, "%s%" PRId64 " %s", text->size ? ", " : "", counts[i], words[i]);
    return text->size ? writer_text(text) : "none";
}

static void report_kinds(const World *world, ExchangeTally *tally, Health *health, Writer *text)
{
    EACH (Def *const, row, exchange_state(world)->kinds->all) {
        const KindTally *kind = tally_of(tally, (const Kind *)*row);
        if (kind->taken)
            health_find(health, FINDING_FIGURE,
                        "%s: %" PRId64 " times, %" PRId64 " turns; ended %s", (*row)->id->text,
                        kind->taken, kind->turns,
                        counts_in_words(kind->ended, outcome_words, text));
        else
            health_find(health, FINDING_NOTE, "the kind \"%s\" never happened", (*row)->id->text);
    }
}

static void report(const World *world, void *scratch, Health *health)
{
    const ExchangeState *state = exchange_state(world);
    ExchangeTally *tally = scratch;
    if (!state->kinds->all.count && !state->changes)
        return;
    Writer text = {0};
    uint32_t held = 0;
    EACH (const PersonId, person, world->living)
        held += talker(world, *person)->grudges.count;
    health_find(health, FINDING_FIGURE, "%" PRId64 " exchanges; outcomes: %s", tally->begun,
                counts_in_words(tally->ended, outcome_words, &text));
    health_find(health, FINDING_FIGURE, "turns landed: %s",
                counts_in_words(tally->landed, outcome_words, &text));
    health_find(health, FINDING_FIGURE, "how they ended: %s",
                counts_in_words(tally->closed, close_words, &text));
    health_find(health, FINDING_FIGURE,
                "%" PRId64 " escalations, %" PRId64 " calmed, %" PRId64 " walk-offs, %" PRId64
                " step-ins",
                tally->escalations, tally->calms, tally->closed[CLOSE_LEFT],
                tally->closed[CLOSE_STEPPED_IN]);
    health_find(health, FINDING_FIGURE,
                "%" PRId64 " grudges formed or deepened, %" PRId64
                " made up; at the close, %u grudges and %u feuds",
                tally->grudges, tally->mended, held, state->feuds.count);
    report_kinds(world, tally, health, &text);
    writer_free(&text);
}

static void close_tally(void *scratch)
{
    vec_free(&((ExchangeTally *)scratch)->kinds);
}

const HealthCheck exchange_health[] = {
    {"interactions",
     "Nobody is in two exchanges, none lasts over 6 hours, and grudges stay within 0 to 1. Reports "
     "exchanges and turns by kind and outcome.",
     sizeof(ExchangeTally), NULL, count_event, sample, report, close_tally},
    {0},
};

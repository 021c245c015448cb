#include "core/modules/town/module/conduct.h"
#include "core/modules/town/events.h"

/* able */

static void note_lapse(const World *world, Lapses *lapses, const Event *event, const char *field,
                       Ability ability)
{
    if (!field)
        return;
    const char *data = event->data;
    PersonId person = *(const PersonId *)(data + type_field(event->type->data, field)->offset);
    if (!person || person_can(world, person, ability))
        return;
    EACH (const Lapse, known, *lapses)
        if (known->type == event->type)
            return;
    vec_push(lapses, (Lapse){person, event->type, ability_words[ability]});
}

void note_lapses(const World *world, void *scratch, const Event *event)
{
    /* The admin's inputs may force anything. */
    if (world_current_input(world))
        return;
    note_lapse(world, scratch, event, event->type->sees, ABLE_TO_SEE);
    note_lapse(world, scratch, event, event->type->hears, ABLE_TO_HEAR);
    note_lapse(world, scratch, event, event->type->speaks, ABLE_TO_SPEAK);
    note_lapse(world, scratch, event, event->type->acts, ABLE_TO_ACT);
}

void report_lapses(const World *world, void *scratch, Health *health)
{
    EACH (const Lapse, lapse, *(const Lapses *)scratch)
        health_find(health, FINDING_BROKEN, "%s was unable to %s, and yet did so in %s.",
                    identity(world, lapse->person)->key->text, lapse->ability, lapse->type->name);
}

/* fair
 *
 * Each choice is weighed again with every target and place. Those that weigh exactly what the
 * chosen one does are its equals, and each of n equals is due 1/n of a choice. A count that is far
 * from what was due is lopsided. */

/* Luck alone gives a count that is this surprising less than once in e^28, or 10^12, tallies. */
#define SURPRISE_LIMIT 28

static Sym choice_of(const World *world, const Option *option)
{
    return option->target ? identity(world, option->target)->key : option->place->def.id;
}

static bool are_equals(const Option *a, const Option *b)
{
    return option_is_open(a) && a->rank == b->rank && a->weight == b->weight &&
           a->travel == b->travel && (!b->target || a->place == b->place);
}

/* Conditions may draw luck, and "here" moves with the chooser, so neither would weigh the same a
 * second time. */
static bool weighs_the_same_again(const Action *action)
{
    EACH (const Where, where, action->at)
        if (where->kind == WHERE_HERE && action->at.count > 1)
            return false;
    return !action->when && !action->target_if && !action->considerations && !action->slot;
}

static Tally *tally_of(Tallies *tallies, const Action *action, Sym choice)
{
    uint64_t key = luck_mix(action->def.index, choice->hash) | 1;
    if (!index_get(&tallies->numbers, key)) {
        vec_push(&tallies->all, (Tally){action, choice});
        index_put(&tallies->numbers, key, tallies->all.count);
    }
    return &tallies->all.at[index_get(&tallies->numbers, key) - 1];
}

void tally_choice(const World *world, void *scratch, const Event *event)
{
    const TownEvent *told = event->data;
    if (event->type != &started_event && event->type != &set_out_event)
        return;
    const Decision *decision = &person_at(world, told->id)->decision;
    if (decision->t != world->now || decision->layer != LAYER_NEED || !told->action ||
        told->action != decision->action || !told->place || !weighs_the_same_again(told->action))
        return;
    PersonId target = event->type == &started_event ? told->other : decision->target;
    const Weighing *weighing = weigh_unabridged(world, told->id, told->action);
    const Option *chosen = NULL;
    EACH (const Option, option, weighing->options)
        if (option->place == told->place && option->target == target)
            chosen = option;
    uint32_t equals = 0;
    EACH (const Option, option, weighing->options)
        equals += chosen && are_equals(option, chosen);
    /* At the limit, some of the equals may be missing. */
    if (equals < 2 || weighing->options.count >= EQUALS_LIMIT)
        return;
    EACH (const Option, option, weighing->options)
        if (are_equals(option, chosen))
            tally_of(scratch, told->action, choice_of(world, option))->due += 1.0 / equals;
    tally_of(scratch, told->action, choice_of(world, chosen))->chosen++;
}

/* The exponent of Chernoff's bound on the chance of a count so far from what was due. */
static double surprise(const Tally *tally)
{
    double gain = tally->chosen > 0 ? tally->chosen * num_log(tally->chosen / tally->due) : 0;
    return gain - tally->chosen + tally->due;
}

void report_lopsided(const World *world, void *scratch, Health *health)
{
    (void)world;
    const Tally *worst = NULL;
    EACH (const Tally, tally, ((const Tallies *)scratch)->all)
        if (!worst || surprise(tally) > surprise(worst))
            worst = tally;
    if (worst && surprise(worst) > SURPRISE_LIMIT)
        health_find(health, FINDING_BROKEN,
                    "The choice for \"%s\" was lopsided: %s was picked from among equals %.0f "
                    "times, where about %.0f were due.",
                    worst->action->def.id->text, worst->choice->text, worst->chosen, worst->due);
}

void close_tallies(void *scratch)
{
    vec_free(&((Tallies *)scratch)->all);
    index_free(&((Tallies *)scratch)->numbers);
}

/* late */

#define LATE_AFTER (5 * MINUTE)
enum { SHIFTS_FOR_ALWAYS = 3 };

void begin_register(const World *world, void *scratch, Health *health)
{
    (void)health;
    Register *book = scratch;
    book->since = book->watching ? book->since : world->now;
    book->watching = true;
}

void clock_in(const World *world, void *scratch, const Event *event)
{
    Register *book = scratch;
    const TownEvent *told = event->data;
    if (event->type != &started_event || told->layer != LAYER_JOB || !book->watching)
        return;
    if (in_game_space(world, told->id))
        return; /* How long the walk to work takes is up to the game. */
    Duties duties;
    find_duties(world, told->id, &duties);
    while (book->people.count <= told->id)
        vec_add(&book->people);
    Attendance *record = &book->people.at[told->id];
    const Duty *shift = &duties.job;
    if (!shift->at || shift->start <= book->since || record->shift == shift->until)
        return;
    Fixed late = world->now - shift->start;
    record->least = record->shifts && record->least < late ? record->least : late;
    record->shift = shift->until;
    record->shifts++;
}

void report_late(const World *world, void *scratch, Health *health)
{
    const Register *book = scratch;
    for (PersonId id = 0; id < book->people.count; id++) {
        const Attendance *record = &book->people.at[id];
        if (record->shifts >= SHIFTS_FOR_ALWAYS && record->least > LATE_AFTER)
            health_find(health, FINDING_FAULT,
                        "%s is always late: by %.0f minutes or more, for each of %d shifts. "
                        "Something that outranks the job keeps them from setting out.",
                        identity(world, id)->key->text, real(record->least), record->shifts);
    }
}

void close_register(void *scratch)
{
    vec_free(&((Register *)scratch)->people);
}

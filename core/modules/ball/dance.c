/* The course of a ball: dances, turns and its end. */
#include "core/modules/ball/plan.h"

#define USUAL_MINUTES 10

typedef struct {
    int32_t dance;
    Fixed ends;
    PersonId id;
    Sym with;
    const Ending *ending;
    bool won;
} BallEvent;

static const Field dance_fields[] = {
    {FIELD("dance", BallEvent, dance, KIND_INT), .doc = "Its number, from 1."},
    {FIELD("ends", BallEvent, ends, KIND_FIXED), .doc = "The earliest that the next can begin."},
};
const EventType dance_event = {"ball:dance", "A dance begins.",
                               &(const Type){TYPE(BallEvent, dance_fields)}, SEEN_BY_ALL,
                               .tell = "Dance {dance} began"};

static const Field paired_fields[] = {
    {FIELD("id", BallEvent, id, KIND_PERSON), .doc = "One of the two; each has an event."},
    {FIELD("with", BallEvent, with, KIND_TEXT), .doc = "The other, as they appear: `Mask::Pig`."},
};
const EventType ball_paired_event = {"ball:paired", "A guest takes a partner for this dance.",
                                     &(const Type){TYPE(BallEvent, paired_fields)},
                                     SEEN_BY_SUBJECT};

static const Field over_fields[] = {
    {FIELD("ending", BallEvent, ending, ENDING), .doc = "How."},
    {FIELD("won", BallEvent, won, KIND_BOOL), .doc = "Whether the players won."},
    {FIELD("dance", BallEvent, dance, KIND_INT), .doc = "In which dance."},
};
const EventType over_event = {
    "ball:over", "The ball has ended.",    &(const Type){TYPE(BallEvent, over_fields)}, SEEN_BY_ALL,
    0.8,         "The ball came to an end"};

static People guests_copy(const World *world)
{
    People guests = {0};
    EACH (const PersonId, guest, ball_of(world)->guests)
        vec_push(&guests, *guest);
    return guests;
}

void dance_when_ready(World *world)
{
    Ball *ball = ball_of(world);
    ball->seq = ball->guests.count ? world_schedule(world, ball->ends, &dance_timer, NOBODY, 0) : 0;
}

void guests_update(World *world)
{
    Ball *ball = ball_of(world);
    const People *order = &ball_declarations(world)->order;
    People before = ball->guests;
    ball->guests = (People){0};
    EACH (const PersonId, person, *order)
        if (!ball->ending && person_lives(world, *person))
            vec_push(&ball->guests, *person);
    EACH (const PersonId, person, before) {
        if (is_guest(world, *person) || !person_lives(world, *person))
            continue;
        Guest *guest = guest_at(world, *person);
        guest->playing = false;
        guest->partner = guest->invited = (SeenGuest){0};
        person_release(world, *person, ball->words.ball);
    }
    People after = guests_copy(world);
    EACH (const PersonId, person, after)
        if (!people_have(&before, *person) && person_lives(world, *person))
            person_hold(world, *person, ball->words.ball, true);
    vec_free(&before);
    vec_free(&after);
    dance_when_ready(world);
}

bool ball_concludes(World *world)
{
    Ball *ball = ball_of(world);
    const Rows *endings = rows_of(world, &ending_table);
    if (ball->ending)
        return true;
    for (uint32_t i = 0; i < endings->all.count && !ball->ending; i++) {
        const Ending *ending = def_at(endings, i);
        EACH (const PersonId, guest, ball->guests)
            if (!ball->ending && conds_hold(ending->when, &(Ctx){.world = world, .person = *guest}))
                ball->ending = ending;
    }
    if (!ball->ending)
        return false;
    emit(world, &over_event,
         &(BallEvent){.dance = ball->dance, .ending = ball->ending, .won = ball->ending->won});
    guests_update(world);
    return true;
}

/* Pairing off */

static bool are_free_to_pair(const World *world, PersonId a, PersonId b)
{
    return a != b && are_together(world, a, b) && is_guest(world, b) &&
           person_can(world, a, ABLE_TO_ACT) && person_can(world, b, ABLE_TO_ACT) &&
           !guest_at(world, a)->partner.person && !guest_at(world, b)->partner.person;
}

static void take_partner(World *world, PersonId person, PersonId other)
{
    Sym guise = guise_of(world, other).text;
    guest_at(world, person)->partner = (SeenGuest){other, guise};
    emit(world, &ball_paired_event, &(BallEvent){.id = person, .with = guise});
}

/* A non-player agreed when they were invited. Two players must each invite the other. */
static PersonId invited_partner(const World *world, PersonId player)
{
    PersonId other = guest_at(world, player)->invited.person;
    bool agreed =
        are_free_to_pair(world, player, other) &&
        (!person_at(world, other)->player || guest_at(world, other)->invited.person == player);
    return agreed ? other : NOBODY;
}

/* The best liked of those who are willing, and of equals one drawn by lot. */
static PersonId chosen_partner(const World *world, PersonId person)
{
    PersonId best = NOBODY;
    double most = 0;
    uint64_t salt = moment_salt(world, person);
    EACH (const PersonId, other, ball_of(world)->guests) {
        if (!are_free_to_pair(world, person, *other) || person_at(world, *other)->player)
            continue;
        double opinion = opinion_of(world, person, guise_of(world, *other));
        if ((!best || opinion > most ||
             (opinion == most && lot_before(world, salt, *other, best))) &&
            opinion >= ball_settings(world)->dance_regard && would_dance(world, *other, person)) {
            best = *other;
            most = opinion;
        }
    }
    return best;
}

static void pair_off(World *world, const People *guests, bool players)
{
    EACH (const PersonId, person, *guests) {
        if (!person_lives(world, *person) || person_at(world, *person)->player != players)
            continue;
        PersonId other = players ? invited_partner(world, *person) : chosen_partner(world, *person);
        if (!other)
            continue;
        take_partner(world, *person, other);
        take_partner(world, other, *person);
        partners_trade(world, *person, other);
    }
}

/* Turns */

/* False if what they believed proves not to be so. */
static bool take_step(World *world, PersonId person, PlanStep step)
{
    const Place *room = person_root(world, person), *to = def_find(world, &place_table, step.what);
    const Mask *mask = def_find(world, &mask_table, step.what);
    const Gadget *gadget = def_find(world, &gadget_table, step.what);
    if (step.kind == PLAN_MOVE && way_open(world, person, to))
        deed_move(world, person, to);
    else if (step.kind == PLAN_TAKE && holder_count(world, HELD_AT(room), step.what) > 0)
        deed_take(world, person, step.what);
    else if (step.kind == PLAN_WEAR && mask && mask_is_to_hand(world, mask, room))
        deed_wear(world, person, mask);
    else if (step.kind == PLAN_USE && gadget_stands_in(world, gadget, room) &&
             !gadget_lacks(world, gadget, person).type)
        deed_use(world, person, gadget);
    else
        return false;
    return true;
}

/* They plan afresh after each step, since each shows them something. */
static void take_turn(World *world, PersonId person)
{
    for (int32_t i = 0; i < ball_settings(world)->steps && is_guest(world, person); i++) {
        GuestPlan plan = plan_of(world, person);
        bool stepped = plan.steps.count && take_step(world, person, plan.steps.at[0]);
        vec_free(&plan.steps);
        if (!stepped || ball_concludes(world))
            return;
    }
}

static void begin_dance(World *world)
{
    Ball *ball = ball_of(world);
    double minutes = ball_declarations(world)->minutes;
    ball->dance++;
    ball->ends = minutes_on(world, minutes > 0 ? minutes : USUAL_MINUTES);
    emit(world, &dance_event, &(BallEvent){ball->dance, ball->ends});
    if (ball_concludes(world))
        return;
    People guests = guests_copy(world);
    EACH (const PersonId, person, guests) {
        guest_at(world, *person)->partner = (SeenGuest){0};
        forget_old_sights(world, *person);
        look_around(world, *person);
    }
    pair_off(world, &guests, true);
    pair_off(world, &guests, false);
    ball_concludes(world);
    EACH (const PersonId, person, guests)
        if (is_guest(world, *person) && chooses_freely(world, *person) &&
            person_can(world, *person, ABLE_TO_ACT))
            take_turn(world, *person);
    EACH (const PersonId, person, ball->guests) {
        Guest *guest = guest_at(world, *person);
        guest->playing = person_at(world, *person)->player;
        guest->invited = (SeenGuest){0};
        guest->asked = 0;
    }
    vec_free(&guests);
    dance_when_ready(world);
}

bool is_awaited(const World *world, PersonId person)
{
    return person_is_active(world, person) && guest_at(world, person)->playing &&
           person_at(world, person)->player;
}

static void next_dance(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref;
    Ball *ball = ball_of(world);
    if (seq != ball->seq || world->now >= FX_MAX || ball->dance == LAST_TIME)
        return;
    ball->seq = 0;
    EACH (const PersonId, guest, ball->guests)
        if (is_awaited(world, *guest))
            return;
    begin_dance(world);
}

const Timer dance_timer = {"ball:dance", next_dance, .who_optional = true};

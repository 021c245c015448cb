/* Wounds running their courses; going down, getting up, and dying. */
#include "core/modules/harm/internal.h"
#include "core/modules/life/life.h"

typedef struct {
    PersonId id, by;
    int64_t harm;
    Fixed hurt;
    Sym why;
} BodyEvent;

static const Field down_fields[] = {
    {FIELD("id", BodyEvent, id, KIND_PERSON), .doc = "Who."},
    {FIELD("harm", BodyEvent, harm, HARM_ID), .doc = "The harm that did it."},
    {FIELD("hurt", BodyEvent, hurt, KIND_FIXED), .doc = "How hurt they are."},
};
const EventType down_event = {"harm:down",
                              "Someone is too hurt to go on.",
                              &(const Type){TYPE(BodyEvent, down_fields)},
                              SEEN_BY_PRESENT,
                              0.9,
                              "{id} went down|{id} could not stay standing"};

static const Field up_fields[] = {
    {FIELD("id", BodyEvent, id, KIND_PERSON), .doc = "Who."},
    {FIELD("why", BodyEvent, why, KIND_TEXT), .doc = "`came round` or `helped up`."},
    {FIELD("by", BodyEvent, by, KIND_PERSON), .doc = "Who tended them."},
};
const EventType up_event = {"harm:up",
                            "Someone who was down gets up.",
                            &(const Type){TYPE(BodyEvent, up_fields)},
                            SEEN_BY_PRESENT,
                            0.4,
                            "{by} helped {id} up|{id} was able to get up again",
                            .acts = "by"};

static const Field killed_fields[] = {
    {FIELD("id", BodyEvent, id, KIND_PERSON), .doc = "Who."},
    {FIELD("by", BodyEvent, by, KIND_PERSON), .flags = SECRET, .doc = "Who did it."},
    {FIELD("harm", BodyEvent, harm, HARM_ID), .doc = "The harm that did it."},
};
const EventType killed_event = {"harm:killed",
                                "Someone dies of their hurts.",
                                &(const Type){TYPE(BodyEvent, killed_fields)},
                                SEEN_BY_PRESENT,
                                0.9,
                                "{id} was killed by {by}|{id} was killed"};

const CoursePhase *injury_phase(const Injury *injury)
{
    const Course *course = injury->course;
    return (uint32_t)injury->phase < course->phases.count ? &course->phases.at[injury->phase]
                                                          : NULL;
}

/* hurt = Σ severity × the present phase's `hurts` */
double hurt_of(const World *world, PersonId person)
{
    if (!person_lives(world, person))
        return 0;
    Fixed hurt = 0;
    EACH (const Injury, injury, body_of(world, person)->injuries) {
        const CoursePhase *phase = injury_phase(injury);
        hurt = fixed_add(hurt, fixed(phase ? real(injury->severity) * phase->hurts : 0));
    }
    return real(hurt);
}

bool person_is_down(const World *world, PersonId person)
{
    return person_lives(world, person) && body_of(world, person)->down_seq;
}

static Fixed healing_of(const World *world, PersonId person)
{
    return fixed(knob(world, person, &harm_settings(world)->healing));
}

static void time_phase(World *world, PersonId person, Injury *injury, double left)
{
    injury->since = world->now;
    injury->left = fixed(left);
    injury->pace = healing_of(world, person);
    injury->seq = 0;
    if (injury->pace)
        injury->seq = world_schedule(world, minutes_on(world, left / real(injury->pace)),
                                     &phase_timer, person, 0);
}

/* A phase lasts minutes × 2^(2 × (severity - 0.5)) / healing. */
static void begin_phase(World *world, PersonId person, Injury *injury)
{
    const CoursePhase *phase = injury_phase(injury);
    time_phase(world, person, injury,
               phase->minutes * num_pow(2, 2 * (real(injury->severity) - 0.5)));
    mind_feel(world, person, phase->feel, injury->wound->def.id, injury->by);
}

void injure(World *world, const Harm *harm)
{
    Injury *injury = put_by_def(&body_of(world, harm->to)->injuries, harm->course);
    if (!injury->wound) {
        *injury = (Injury){harm->course, harm->wound,      harm->kind,
                           harm->by,     .harm = harm->id, .severity = harm->severity};
        begin_phase(world, harm->to, injury);
    } else if (harm->course->again == AGAIN_WORSEN) {
        injury->severity = fixed(clamp01(real(injury->severity + harm->severity)));
    }
}

static void end_phase(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref;
    BodyState *body = body_of(world, person);
    EACH (Injury, injury, body->injuries) {
        if (injury->seq != seq)
            continue;
        double before = hurt_of(world, person);
        injury->phase++;
        if (!injury_phase(injury)) {
            vec_remove(&body->injuries, injury - body->injuries.at);
            return;
        }
        begin_phase(world, person, injury);
        if (hurt_of(world, person) > before)
            succumb(world, person, injury->harm, injury->by);
        return;
    }
}
const Timer phase_timer = {"harm:phase", end_phase};

static void update_healing_pace(World *world, PersonId person)
{
    EACH (Injury, injury, body_of(world, person)->injuries) {
        double healed = minutes_since(world, injury->since) * real(injury->pace);
        if (injury->pace != healing_of(world, person))
            time_phase(world, person, injury, greater(0, real(injury->left) - healed));
    }
}

void follow_healing(World *world, PersonId person)
{
    if (person)
        update_healing_pace(world, person);
    else if (harm_state(world)->dealt)
        EACH (const PersonId, each, world->living)
            update_healing_pace(world, *each);
}

static void go_down(World *world, PersonId person, int64_t harm, Stream *luck)
{
    double minutes = draw_range(luck, harm_settings(world)->down_minutes);
    world_schedule(world, world->now, &fall_timer, person, 0);
    body_of(world, person)->because = world->because.seq;
    body_of(world, person)->down_seq =
        world_schedule(world, minutes_on(world, minutes), &come_round_timer, person, 0);
    emit(world, &down_event,
         &(BodyEvent){person, .harm = harm, .hurt = fixed(hurt_of(world, person))});
    person_hold(world, person, harm_state(world)->words.down, false);
}

void succumb(World *world, PersonId person, int64_t harm, PersonId by)
{
    const HarmSettings *settings = harm_settings(world);
    BodyState *body = body_of(world, person);
    double hurt = hurt_of(world, person);
    if (hurt < lesser(settings->down_at, settings->kill_at) || body->fatal_harm)
        return;
    Stream luck = person_stream(world, person);
    double death_chance = settings->death_chance * knob(world, person, &settings->lethality);
    bool dies = hurt >= settings->kill_at && draw_chance(&luck, death_chance);
    if (!body->down_seq && (dies || hurt >= settings->down_at))
        go_down(world, person, harm, &luck);
    if (dies) {
        body->fatal_harm = harm;
        body->because = world->because.seq;
        body->killer = by;
        world_schedule(world, world->now, &death_timer, person, 0);
    }
}

static void fall(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref, (void)seq;
    harm_callbacks(world)->went_down(world, person);
    if (person_is_active(world, person))
        person_interrupt(world, person, harm_state(world)->words.down);
}
const Timer fall_timer = {"harm:fall", fall};

static void die(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref, (void)seq;
    const BodyState *body = body_of(world, person);
    because_enter(world, (Because){body->because});
    emit_as_cause(world, &killed_event, &(BodyEvent){person, body->killer, body->fatal_harm});
    life_depart(world, person, harm_state(world)->words.killed);
}
const Timer death_timer = {"harm:death", die};

static void get_up(World *world, PersonId person, Sym why, PersonId by)
{
    BodyState *body = body_of(world, person);
    if (!body->down_seq || body->fatal_harm)
        return;
    body->down_seq = 0;
    Because before = because_enter(world, (Because){body->because});
    body->because = 0;
    emit(world, &up_event, &(BodyEvent){person, by, .why = why});
    because_enter(world, before);
    person_release(world, person, harm_state(world)->words.down);
}

static void come_round(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)ref;
    if (body_of(world, person)->down_seq == seq)
        get_up(world, person, harm_state(world)->words.came_round, NOBODY);
}
const Timer come_round_timer = {"harm:up", come_round};

void tend(World *world, PersonId person, PersonId by)
{
    if (by == person)
        by = NOBODY;
    if (!by || (person_can(world, by, ABLE_TO_ACT) && are_together(world, by, person)))
        get_up(world, person, harm_state(world)->words.helped_up, by);
}

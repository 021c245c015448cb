/* Reports of crimes, and the heat that they put on an actor. */
#include "core/modules/gossip/internal.h"

enum { REPORT_RETRY_MINUTES = 60 };

static const Field report_fields[] = {
    {FIELD("t", CrimeReport, t, KIND_FIXED), .doc = "When it was made."},
    {FIELD("witness", CrimeReport, witness, KIND_PERSON), .flags = GONE_TOO | NOT_EMPTY,
     .doc = "Who made it."},
    {FIELD("actor", CrimeReport, actor, KIND_PERSON), .flags = GONE_TOO | NOT_EMPTY,
     .doc = "Whom it accuses."},
    {FIELD("kind", CrimeReport, crime, CRIME), .flags = NOT_EMPTY, .doc = "The crime."},
    {FIELD("what", CrimeReport, what, KIND_VALUE), .flags = SPARSE,
     .doc = "What the witness says of it, if more than that it happened."},
    {FIELD("to", CrimeReport, to, GROUP), .flags = SPARSE,
     .doc = "The authority, if there is one."},
    {FIELD("heat", CrimeReport, heat, KIND_FIXED), .flags = SECRET,
     .doc = "The heat that it added."},
};
const Type report_type = {TYPE_NAMED("Report", CrimeReport, report_fields)};

const EventType report_event = {
    .name = "gossip:report",
    .doc = "A crime was reported.",
    .data = &report_type,
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.7,
    .tell =
        "{witness} reported {actor} for the {kind}|{witness} informed on {actor} over the {kind}",
    .speaks = "witness",
};

static const Field accusation_fields[] = {
    {FIELD("seq", Accusation, seq, KIND_LONG), .doc = "Its item in the queue."},
    {FIELD("actor", Accusation, actor, KIND_PERSON), .flags = GONE_TOO | NOT_EMPTY,
     .doc = "Whom they saw."},
    {FIELD("kind", Accusation, crime, CRIME), .flags = NOT_EMPTY, .doc = "The crime."},
    {FIELD("severity", Accusation, severity, KIND_SMALL), .doc = "How bad it was."},
};
const Type accusation_type = {TYPE(Accusation, accusation_fields)};

const Group *crime_authority(const World *world, const Crime *crime)
{
    return crime->report_to ? crime->report_to : first_authority(world);
}

/* The trait `lawful`, else the value `law`, else 0.5. */
static double lawfulness(const World *world, PersonId witness)
{
    const Person *person = person_at(world, witness);
    const GossipState *gossip = gossip_state(world);
    return amount_or(&person->traits, gossip->words.lawful,
                     amount_or(&person->values, gossip->words.law, 0.5));
}

/* p = report × (0.5 + lawful) × (1 - fearWeight × (1 - courage)) × (1 - loyalty × max(0, regard))
 *     × reporting */
static double report_chance(const World *world, PersonId witness, const Accusation *accusation)
{
    const GossipSettings *settings = gossip_settings(world);
    const Crime *crime = accusation->crime;
    double courage = trait_of(world, witness, gossip_state(world)->words.courage);
    double regard = regard_of(world, witness, accusation->actor);
    return (crime->has_report ? crime->report : settings->report_chance) *
           (0.5 + lawfulness(world, witness)) * (1 - settings->fear_weight * (1 - courage)) *
           (1 - settings->loyalty * greater(0, regard)) *
           knob(world, witness, &settings->reporting);
}

static void put_off(World *world, PersonId witness, Accusation accusation, double minutes)
{
    accusation.seq = world_schedule(world, minutes_on(world, minutes), &report_timer, witness, 0);
    vec_push(&gossiper(world, witness)->accusations, accusation);
}

static bool reports_unasked(const World *world, PersonId witness)
{
    return chooses_freely(world, witness) && !is_child(world, witness);
}

void consider_reporting(World *world, PersonId witness, Accusation accusation, Stream *luck)
{
    if (reports_unasked(world, witness) &&
        gossiper(world, witness)->accusations.count < ACCUSATION_LIMIT &&
        draw_chance(luck, report_chance(world, witness, &accusation)))
        put_off(world, witness, accusation, draw_range(luck, gossip_settings(world)->report_delay));
}

const Belief *grounds_for(const World *world, PersonId witness, PersonId actor, const Crime *crime)
{
    EACH (const Belief, belief, *beliefs_of(world, witness))
        if (belief_deed(world, belief) == crime->def.id &&
            belief_subject(world, belief) == identity(world, actor)->key)
            return belief_denies(world, belief) ? NULL : belief;
    return NULL;
}

/* The witness can speak, and one of the authority's other members can hear, if it has any. */
static bool can_be_heard(const World *world, PersonId witness, const Accusation *accusation)
{
    if (!person_can(world, witness, ABLE_TO_SPEAK))
        return false;
    const Group *authority = crime_authority(world, accusation->crime);
    if (!authority)
        return true;
    bool staffed = false;
    EACH (const PersonId, member, *group_members(world, authority)) {
        if (*member == witness || *member == accusation->actor)
            continue;
        if (person_can(world, *member, ABLE_TO_HEAR))
            return true;
        staffed = true;
    }
    return !staffed;
}

/* The report is dropped if the witness has forgotten, been silenced or come to believe otherwise.
 * It waits while it cannot be made. */
static void report_due(World *world, PersonId witness, int64_t ref, int64_t seq)
{
    (void)ref;
    Gossiper *state = gossiper(world, witness);
    for (uint32_t i = 0; i < state->accusations.count; i++) {
        Accusation accusation = state->accusations.at[i];
        if (accusation.seq != seq)
            continue;
        vec_remove(&state->accusations, i);
        const Belief *belief = grounds_for(world, witness, accusation.actor, accusation.crime);
        if (!belief || belief->silenced || !reports_unasked(world, witness))
            return;
        if (can_be_heard(world, witness, &accusation))
            report_crime(world, witness, &accusation, belief_value(world, belief));
        else if (world->now < FX_MAX)
            put_off(world, witness, accusation, REPORT_RETRY_MINUTES);
        return;
    }
}

const Timer report_timer = {"gossip:report", report_due};

static void spread_infamy(World *world, const CrimeReport *report, double severity)
{
    const GossipSettings *settings = gossip_settings(world);
    if (report->to)
        standing_change(world, report->actor, report->to, 0, severity * settings->infamy_authority);
    EACH (const GroupRef, group, *groups_of(world, report->witness))
        standing_change(world, report->actor, *group, 0, severity * settings->infamy_groups);
}

static void tell_authority(World *world, const CrimeReport *report, Value what)
{
    News news = {.key = deed_key(world, report->actor, report->crime->def.id),
                 .value = what,
                 .source = SOURCE_TOLD,
                 .from = report->witness,
                 .hops = 1,
                 .strength = gossip_settings(world)->told_authority};
    EACH (const PersonId, member, *group_members(world, report->to))
        if (*member != report->actor && *member != report->witness &&
            person_can(world, *member, ABLE_TO_HEAR))
            mind_believe(world, *member, &news);
}

void report_crime(World *world, PersonId witness, const Accusation *accusation, Value what)
{
    if (!person_lives(world, accusation->actor))
        return;
    const Belief *grounds = grounds_for(world, witness, accusation->actor, accusation->crime);
    Because before = because_enter(world, grounds ? (Because){grounds->because} : world->because);
    const GossipSettings *settings = gossip_settings(world);
    const Crime *crime = accusation->crime;
    double severity = real(accusation->severity);
    double heat = crime->has_heat ? crime->heat : severity * settings->heat_per_severity;
    CrimeReport report = {
        .t = world->now,
        .witness = witness,
        .actor = accusation->actor,
        .crime = crime,
        .what = what.kind == VALUE_BOOL ? value_null() : what,
        .to = crime_authority(world, crime),
        .heat = fixed(heat * knob(world, accusation->actor, &settings->heat)),
    };
    heat_add(world, report.actor, real(report.heat));
    spread_infamy(world, &report, severity);

    GossipState *gossip = gossip_state(world);
    if (gossip->reports.count >= REPORTS_KEPT)
        vec_remove(&gossip->reports, 0);
    vec_push(&gossip->reports, report);
    emit_as_cause(world, &report_event, &report);
    if (report.to)
        tell_authority(world, &report, what);
    because_enter(world, before);
}

void reports_expire(World *world)
{
    GossipState *gossip = gossip_state(world);
    while (gossip->reports.count && world->now - gossip->reports.at[0].t > REPORT_DAYS * DAY)
        vec_remove(&gossip->reports, 0);
}

double heat_of(const World *world, PersonId actor)
{
    return person_lives(world, actor) ? real(gossiper(world, actor)->heat) : 0;
}

void heat_add(World *world, PersonId actor, double by)
{
    gossiper(world, actor)->heat = fixed(greater(0, heat_of(world, actor) + by));
}

void heat_cool(World *world, PersonId actor)
{
    const GossipSettings *settings = gossip_settings(world);
    Gossiper *state = gossiper(world, actor);
    if (!state->heat)
        return;
    double cooling = knob(world, actor, &settings->cooling);
    double heat = real(state->heat) * num_pow(settings->heat_decay, cooling);
    state->heat = heat < settings->heat_floor ? 0 : fixed(heat);
}

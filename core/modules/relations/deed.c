#include "core/modules/relations/internal.h"
#include "core/modules/town/ability.h"

static const Field deed_fields[] = {
    {FIELD("id", Deed, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its verb, such as `helped`."},
    {FIELD("label", Deed, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("regard", Deed, regard, KIND_REAL), .min = -2, .max = 2,
     .doc = "Added to the receiver's regard for the doer. Onlookers get `witnessRegard` of it."},
    {FIELD("hearsayRegard", Deed, hearsay_regard, KIND_REAL), GIVEN(Deed, has_hearsay_regard),
     .min = -2, .max = 2,
     .doc = "Added to the regard for the doer of one who is told of it, times the belief's "
            "strength. By default, `hearsayDeed` times `regard` if that is negative."},
    {FIELD("sentiment", Deed, sentiment, KIND_TEXT),
     .doc = "A sentiment that the receiver keeps, worth `regard`, else `deedSentiment`."},
    {FIELD("fame", Deed, fame, KIND_REAL), MINUS_ONE_TO_ONE,
     .doc = "Added to the doer's fame with each of the receiver's groups."},
    {FIELD("infamy", Deed, infamy, KIND_REAL), MINUS_ONE_TO_ONE,
     .doc = "Added to the doer's infamy with each of the receiver's groups."},
};

const Table deed_table = {
    .name = "deeds",
    .noun = "deed",
    .doc = "What one person can do for, or to, another.",
    .type = &(const Type){TYPE(Deed, deed_fields)},
    .reach = REACH_CONTENT,
};

const Hook deed_hook = {"relations:deed"};

/* An input may name a place where the actor is not. Whoever is there then sees the deed. */
static bool is_done_afar(const World *world, const Place *place, PersonId actor)
{
    return place && person_root(world, actor) != place->root &&
           !(place->in_game_space && in_game_space(world, actor));
}

static bool is_in_view(const World *world, PersonId person, const Place *place, PersonId actor)
{
    if (is_done_afar(world, place, actor))
        return place_within(person_place(world, person), place);
    return counts_as_at(world, person, place) && are_together(world, person, actor);
}

People onlookers_of(const World *world, const Place *place, const People *seen_by, PersonId actor,
                    PersonId receiver)
{
    People onlookers = {0};
    if (!seen_by && !place && !in_game_space(world, actor))
        return onlookers;
    const People *candidates = seen_by                             ? seen_by
                               : is_done_afar(world, place, actor) ? present_in_root(place)
                                                                   : people_around(world, actor);
    Index named = {0};
    EACH (const PersonId, person, *candidates) {
        if (*person == actor || *person == receiver || !person_can(world, *person, ABLE_TO_SEE) ||
            (seen_by ? index_get(&named, *person) != 0 : !is_in_view(world, *person, place, actor)))
            continue;
        vec_push(&onlookers, *person);
        if (seen_by)
            index_put(&named, *person, 1);
    }
    index_free(&named);
    return onlookers;
}

/* gain = change × 0.5^repeats, so that kindness cannot be farmed. Losses are taken in full. */
static double worn(const DeedCall *call, double change)
{
    return change > 0 && call->repeats > 0 ? change * num_pow(0.5, call->repeats) : change;
}

static void receive(World *world, const DeedCall *call)
{
    const Deed *deed = call->deed;
    regard_change(world, call->receiver, call->actor, worn(call, deed->regard), deed->def.id,
                  call->cause);
    if (deed->sentiment) {
        double worth = deed->regard != 0 ? deed->regard : relations_settings(world)->deed_sentiment;
        sentiment_give(world, call->receiver, call->actor, deed->sentiment, worth, 0, call->cause);
    }
    EACH (const GroupRef, group, *groups_of(world, call->receiver))
        standing_change(world, call->actor, *group, worn(call, deed->fame),
                        -worn(call, -deed->infamy));
}

void deed_do(World *world, const DeedCall *call)
{
    if (!person_lives(world, call->actor))
        return;
    DeedCall done = *call;
    if (!two_living(world, done.actor, done.receiver))
        done.receiver = NOBODY;
    if (!done.place)
        done.place = person_place(world, done.actor);
    done.cause = cause_or_now(world, done.cause);
    People onlookers = onlookers_of(world, done.place, done.seen_by, done.actor, done.receiver);
    done.seen_by = &onlookers;

    Cause before = cause_enter(world, done.cause);
    Sym verb = done.deed->def.id;
    int64_t seq = tell_did(world, done.actor, verb, done.receiver, done.what);
    Because earlier = because_enter(world, (Because){seq, world->because.about});
    if (done.receiver)
        receive(world, &done);
    double share = worn(&done, done.deed->regard) * relations_settings(world)->witness_regard;
    EACH (const PersonId, onlooker, onlookers)
        regard_change(world, *onlooker, done.actor, share, verb, done.cause);
    hook_run(world, &deed_hook, &done);
    because_enter(world, earlier);
    cause_enter(world, before);
    vec_free(&onlookers);
}

typedef struct {
    const Deed *deed;
} ActionDeed;

static const Field action_deed_fields[] = {
    {FIELD("deed", ActionDeed, deed, DEED),
     .doc = "A deed done on finishing it, for its target if it has one."},
};
const Type action_deed_type = {TYPE(ActionDeed, action_deed_fields)};

static const Field recent_deeds_fields[] = {
    {FIELD("for", RecentDeeds, receiver, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Who received them, if anyone did."},
    {FIELD("repeats", RecentDeeds, repeats, KIND_SMALL), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How many they counted as at `t`."},
    {FIELD("t", RecentDeeds, t, KIND_FIXED), .flags = PAST, .doc = "When the last was done."},
};
const Type recent_deeds_type = {TYPE(RecentDeeds, recent_deeds_fields)};

/* Counts a deed, and returns the repeats before it. Each counts e^(-minutes since /
 * deedRepeatMinutes). */
static double count_repeat(World *world, PersonId actor, PersonId receiver)
{
    double minutes = relations_settings(world)->deed_repeat_minutes, repeats = 0;
    if (minutes <= 0)
        return 0;
    Ties *ties = ties_of(world, actor);
    for (uint32_t i = ties->deeds.count; i-- > 0;) {
        const RecentDeeds *recent = &ties->deeds.at[i];
        double left = real(recent->repeats) * num_exp(-minutes_since(world, recent->t) / minutes);
        if (recent->receiver == receiver)
            repeats = left;
        if (recent->receiver == receiver || !small(left))
            vec_remove(&ties->deeds, i);
    }
    if (ties->deeds.count == RECENT_DEEDS_KEPT)
        vec_remove(&ties->deeds, 0);
    vec_push(&ties->deeds, (RecentDeeds){receiver, small(repeats + 1), world->now});
    return repeats;
}

void deed_of_action(World *world, void *call)
{
    const ActionCall *ended = call;
    const Deed *deed = ((const ActionDeed *)def_extension(ended->action, MODULE_RELATIONS))->deed;
    if (!ended->finished || !deed || !person_lives(world, ended->person))
        return;
    bool gains = deed->regard > 0 || deed->fame > 0 || deed->infamy < 0;
    deed_do(world,
            &(DeedCall){.deed = deed,
                        .actor = ended->person,
                        .receiver = ended->target,
                        .place = ended->place,
                        .repeats = gains ? count_repeat(world, ended->person, ended->target) : 0});
}

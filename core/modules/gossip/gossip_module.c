/* How `gossip` joins a world: its state, upkeep and listeners. */
#include "core/modules/gossip/internal.h"
#include "core/modules/town/callbacks.h"

static const Field state_fields[] = {
    {FIELD("secrets", GossipState, secrets, KIND_MAP), .cap = SECRET_LIMIT, .type = &secret_type,
     .doc = "The secrets."},
    {FIELD("reports", GossipState, reports, KIND_LIST), .cap = REPORTS_KEPT,
     .item = ITEM(CrimeReport, KIND_STRUCT, .type = &report_type), .doc = "The latest reports."},
};

static const Field gossiper_fields[] = {
    {FIELD("heat", Gossiper, heat, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "The heat on them."},
    {FIELD("favors", Gossiper, owes, KIND_MAP), .type = &favor_type, .flags = PAIRED,
     .doc = "The favors that they owe."},
    {FIELD("reporting", Gossiper, accusations, KIND_LIST), .cap = ACCUSATION_LIMIT,
     .item = ITEM(Accusation, KIND_STRUCT, .type = &accusation_type),
     .doc = "The reports that they are on their way to make."},
    {FIELD("done", Gossiper, done, KIND_MAP), .type = &own_deed_type,
     .doc = "The crimes and lies that they know themselves guilty of, by kind."},
};

static void open_module(World *world)
{
    town_callbacks(world)->is_furtive = crime_is_furtive;
    mind_callbacks(world)->is_of_tiff = is_of_tiff;
    mind_callbacks(world)->sway = hearsay_sway;
    mind_callbacks(world)->unsway = hearsay_unsway;
    GossipState *gossip = gossip_state(world);
    gossip->words.talkative = sym(world, "talkative");
    gossip->words.honesty = sym(world, "honesty");
    gossip->words.courage = sym(world, "courage");
    gossip->words.greed = sym(world, "greed");
    gossip->words.lawful = sym(world, "lawful");
    gossip->words.law = sym(world, "law");
    gossip->words.scared = sym(world, "scared");
    gossip->words.threat = sym(world, "threat");
    gossip->words.bribe = sym(world, "bribe");
}

static void rebuild(World *world)
{
    secrets_index(world);
}

static void leaving(World *world, PersonId person, Sym why)
{
    (void)why;
    secrets_leave(world, person);
}

static void daily(World *world)
{
    reports_expire(world);
    EACH (const PersonId, person, world->living) {
        heat_cool(world, *person);
        favors_prune(world, *person);
        news_prune(world, *person);
    }
}

static void on_meeting(World *world, void *call)
{
    const MeetingCall *meeting = call;
    gossip_meet(world, meeting->a, meeting->b);
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    if (!world->asker)
        put_real(put_key(out, "heat"), heat_of(world, person));
    put_favors(world, person, put_key(out, "owes"));
}

static void close_module(World *world)
{
    vec_free(&gossip_state(world)->keys);
    index_free(&gossip_state(world)->secret_by_key);
}

static const Outline sheet_shape = {
    "{'heat': 'number', 'owes': {'*': 'number'}}",
};

const Module gossip_module = {
    .name = "gossip",
    .doc = "Telling, lies, secrets, crimes, reports, heat and favors.",
    .settings = &gossip_settings_type,
    .tables = (const Table *const[]){&crime_table, &secret_table, NULL},
    .extensions = (const Extension[]){{&action_table, &action_crime_type},
                                      {&deed_table, &deed_crime_type},
                                      {0}},
    .state = &(const Type){TYPE(GossipState, state_fields)},
    .person_state = &(const Type){TYPE(Gossiper, gossiper_fields)},
    .callbacks_size = sizeof(GossipCallbacks),
    .methods = gossip_methods,
    .terms = gossip_terms,
    .effects = gossip_effects,
    .events = (const EventType *const[]){&told_event, &witnessed_event, &report_event,
                                         &silenced_event, &exposed_event, NULL},
    .timers = (const Timer *const[]){&report_timer, NULL},
    .listeners = (const Listener[]){{&meeting_hook, on_meeting},
                                    {&action_ended_hook, crime_of_action},

                                    {&deed_hook, news_of_deed},
                                    {0}},
    .health = gossip_health,
    .open = open_module,
    .validate = opening_secrets_validate,
    .declared = opening_secrets_keep,
    .validate_state = secrets_validate,
    .rebuild = rebuild,
    .leaving = leaving,
    .daily = daily,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .close = close_module,
};

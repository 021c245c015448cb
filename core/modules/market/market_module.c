#include "core/modules/market/internal.h"

static const Field settings_fields[] = {
    {FIELD("every", MarketSettings, every, KIND_FIXED), .initial = "60", .min = 1, .max = 1e6,
     .doc = "Minutes between ticks, counted from midnight of day 0."},
    {FIELD("reach", MarketSettings, reach, KIND_INT), .initial = "1", .min = 0, .max = 1024,
     .doc = "How many tiles apart two may be, across and down alike."},
    {FIELD("night", MarketSettings, night, HOURS), .initial = "[20, 5]",
     .doc = "The hours in which nobody chats. Null, or equal ends, for none."},
    {FIELD("cooldown", MarketSettings, cooldown, KIND_FIXED), .initial = "240", NOT_NEGATIVE,
     .doc = "Minutes before the same two chat again."},
    {FIELD("maxPerTick", MarketSettings, max_per_tick, KIND_INT), .initial = "3", .min = 0,
     .max = 10000, .doc = "The most chats in one region at one tick."},
    {FIELD("bubbleTicks", MarketSettings, bubble_ticks, KIND_INT), .initial = "2", .min = 0,
     .max = 100, .doc = "For how many ticks a chat stays in the scene."},
    {FIELD("familiarAfter", MarketSettings, familiar_after, KIND_INT), .initial = "5", NOT_NEGATIVE,
     .doc = "How many chats make two people `familiar`."},
    {FIELD("vary", MarketSettings, vary, KIND_BOOL), .initial = "false",
     .doc = "A pair moves on to the next line at each chat, instead of keeping its own."},
};
static const Type settings_type = {TYPE(MarketSettings, settings_fields)};

static const Field state_fields[] = {
    {FIELD("tickSeq", Market, tick_seq, KIND_LONG), .doc = "The queue's number for the next tick."},
    {FIELD("tickAt", Market, tick_at, KIND_FIXED), .doc = "When that is."},
    {FIELD("bubbles", Market, bubbles, KIND_LIST),
     .item = ITEM(Chat, KIND_STRUCT, .type = &bubble_type), .doc = "Recent chats, oldest first."},
};
static const Type state_type = {TYPE(Market, state_fields)};

typedef struct {
    Sym profession;
} MarketDef;

static const Field person_fields[] = {
    {FIELD("profession", MarketDef, profession, KIND_ID),
     .doc = "What their market chats are chosen by. Without one, their job's id."},
};
static const Type person_type = {TYPE(MarketDef, person_fields)};

static const Timer tick_timer;

/* Queues the next tick, unless it is queued already. */
static void queue_tick(World *world)
{
    Market *market = market_of(world);
    Fixed every = market_settings(world)->every;
    Fixed next = fixed_add(floor_div(world->now, every) * every, every);
    if (next == market->tick_at)
        return;
    market->tick_at = next;
    market->tick_seq = world_schedule(world, next, &tick_timer, NOBODY, 0);
}

/* Removes the bubbles that have expired, and those of the person who is `leaving`. */
static void pop_bubbles(World *world, PersonId leaving)
{
    Market *market = market_of(world);
    uint32_t kept = 0;
    EACH (const Chat, bubble, market->bubbles)
        if (bubble->until > world->now && bubble->a != leaving && bubble->b != leaving)
            market->bubbles.at[kept++] = *bubble;
    market->bubbles.count = kept;
}

static bool is_night(const World *world)
{
    Hours night = market_settings(world)->night;
    return night.from != night.to && hours_hold(night, world->now);
}

static void tick(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref;
    if (seq != market_of(world)->tick_seq)
        return;
    queue_tick(world);
    pop_bubbles(world, NOBODY);
    if (!is_night(world))
        pair_neighbours(world);
}

static const Timer tick_timer = {"market:tick", tick, .who_optional = true};

static void declared(World *world, const json_t *given)
{
    if (given || market_of(world)->tick_seq)
        queue_tick(world);
}

static void retuned(World *world, PersonId person)
{
    (void)person;
    declared(world, NULL);
}

static void admit(World *world, const Newcomer *newcomer)
{
    const MarketDef *def = newcomer->parts[MODULE_MARKET];
    if (newcomer->known ? newcomer_gives(newcomer, "profession") : def->profession != NULL)
        market_person(world, newcomer->id)->profession = def->profession;
}

static void leaving(World *world, PersonId person, Sym why)
{
    (void)why;
    forget_chats(world, person);
    pop_bubbles(world, person);
}

static void put_profession(const World *world, PersonId person, Writer *out)
{
    put_sym(put_key(out, "profession"), profession_of(world, person));
}

static const Table *const tables[] = {&template_table, NULL};
static const EventType *const events[] = {&market_chat_event, &market_phase_event, NULL};
static const Timer *const timers[] = {&tick_timer, NULL};

static const Outline sheet_shape = {
    "{'profession': 'string|null'}",
};

const Module market_module = {
    .name = "market",
    .doc = "Passing chats between neighbours, the familiarity that they build, and the phases of "
           "the day.",
    .settings = &settings_type,
    .tables = tables,
    .declarations = &market_declarations_type,
    .person_def = &person_type,
    .state = &state_type,
    .person_state = &market_person_type,
    .rare = true,
    .terms = market_terms,
    .events = events,
    .views = market_views,
    .timers = timers,
    .health = market_health,
    .expand = market_expand,
    .validate_state = validate_chat_records,
    .admit = admit,
    .declared = declared,
    .retuned = retuned,
    .leaving = leaving,
    .hourly = announce_phase,
    .sheet = put_profession,
    .sheet_shape = &sheet_shape,
};

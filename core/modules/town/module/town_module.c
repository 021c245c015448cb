#include "core/modules/town/events.h"
#include "core/modules/town/module/internal.h"
#include "core/modules/town/module/summons.h"

static const Field declaration_fields[] = {
    {FIELD("facts", TownDeclarations, facts, KIND_MAP), .type = &named_type,
     .flags = MERGED | SPARSE,
     .doc = "The opening facts: for each key, text, a number or a boolean."},
};
static const Type declarations_type = {TYPE(TownDeclarations, declaration_fields)};

static const Field kept_fields[] = {
    {FIELD("key", KeptValue, key, KIND_TEXT)},
    {FIELD("value", KeptValue, value, KIND_JSON)},
};
static const Type kept_type = {TYPE(KeptValue, kept_fields)};

static const Field inventory_fields[] = {
    {FIELD("place", PlaceInventory, place, PLACE)},
    {FIELD("inv", PlaceInventory, inv, INVENTORY)},
};
static const Type inventory_type = {TYPE(PlaceInventory, inventory_fields)};

static const Field alarm_fields[] = {
    {FIELD("seq", Alarm, seq, KIND_LONG), .doc = "Its queue item."},
    {FIELD("name", Alarm, name, KIND_TEXT), .flags = NOT_EMPTY, .doc = "Its name."},
    {FIELD("data", Alarm, data, KIND_JSON), .doc = "Its data."},
};
static const Type alarm_type = {TYPE(Alarm, alarm_fields)};

static const Field state_fields[] = {
    {FIELD("facts", Town, state.facts, KIND_LARGE_MAP), .type = &named_type,
     .doc = "The facts that are set."},
    {FIELD("game", Town, state.kept, KIND_LARGE_MAP), .type = &kept_type,
     .doc = "The kept values."},
    {FIELD("stores", Town, state.inventories, KIND_MAP), .type = &inventory_type,
     .doc = "The items at each place."},
    {FIELD("timers", Town, state.alarms, KIND_LIST),
     .item = ITEM(Alarm, KIND_STRUCT, .type = &alarm_type), .doc = "The timers that are pending."},
};
static const Type state_type = {TYPE(Town, state_fields)};

static void open_town(World *world)
{
    *kernel_callbacks(world) = (KernelCallbacks){count_population, add_onlookers, filter_audience};
    town_of(world)->caches.words = (TownWords){
        .world = sym(world, "world"),
        .money = sym(world, "money"),
        .sleep = sym(world, "sleep"),
        .social = sym(world, "social"),

        .base = sym(world, "base"),
        .habit = sym(world, "habit"),
        .instinct = sym(world, "instinct"),
        .travel = sym(world, "travel"),
        .did_it_last = sym(world, "did it last"),
        .carrying_on = sym(world, "carrying on"),

        .only = sym(world, "the clear best"),
        .drawn = sym(world, "drawn from the best"),
        .nothing = sym(world, "nothing to do"),
        .held = sym(world, "held"),
        .runaway = sym(world, "too many actions at once"),
        .failing = sym(world, "too many failures at once"),

        .outranked = sym(world, "outranked"),
        .expired = sym(world, "no longer required"),
        .directed = sym(world, "directed"),
        .sent = sym(world, "sent elsewhere"),
        .moved = sym(world, "moved"),
        .away = sym(world, "away"),
        .failed = sym(world, "failed"),
        .shut = sym(world, "the way is shut"),
    };
}

static void validate(Reader *reader)
{
    places_validate(reader);
    links_validate(reader);
}

static void rebuild(World *world)
{
    kernel_callbacks(world)->stir = town_settings(world)->wait_for_change ? end_open_wait : NULL;
    alarms_rebuild(world);
    needs_rebuild(world);
    actions_rebuild(world);
    places_rebuild(world);
    roads_rebuild(world);
    facts_rebuild(world);
    presence_rebuild(world);
    /* Needs are found by index, so everyone must have them all before any module reads one. */
    EACH (const PersonId, id, world->living) {
        person_forget(world, *id);
        needs_complete(world, *id);
        world->has_players |= person_at(world, *id)->player;
    }
}

static void declared(World *world, const json_t *given)
{
    facts_declared(world, given);
    inventories_declared(world);
    links_declared(world, given);
}

static void person_settle(World *world, const Newcomer *newcomer)
{
    world->has_players |= person_at(world, newcomer->id)->player;
    person_reconsider(world, newcomer->id);
    if (!newcomer->known)
        tell_change(world, newcomer->id, CHANGE_ARRIVED, NULL);
}

static void person_leaving(World *world, PersonId id, Sym why)
{
    (void)why;
    Person *person = person_at(world, id);
    if (person->doing.kind == DOING_ACT)
        slot_claim(person->doing.place, person->doing.slot, -1);
    person->doing = (Doing){0};
    town_of(world)->caches.away -= person->status == STATUS_AWAY;
    residents_add(world, person->home, -1);
    presence_move(world, id, NULL);
    near_clear(world, id);
}

/* Calls `visit` for one person, or with NOBODY for all. */
static void for_whom(World *world, PersonId person, void (*visit)(World *, PersonId))
{
    if (person) {
        visit(world, person);
        return;
    }
    EACH (const PersonId, id, world->living)
        visit(world, *id);
}

static void retuning(World *world, PersonId person)
{
    for_whom(world, person, needs_store);
}

static void retuned(World *world, PersonId person)
{
    for_whom(world, person, person_forget);
    for_whom(world, person, end_open_wait);
    for_whom(world, person, plan_check);
}

static void close_town(World *world)
{
    Town *town = town_of(world);
    places_close(world);
    index_free(&town->caches.alarm_numbers);
    vec_free(&town->caches.free_actions);
    vec_free(&town->scratch.weighing.options);
    vec_free(&town->scratch.weighing.factors);
    vec_free(&town->scratch.finalists);
    vec_free(&town->scratch.odds);
    vec_free(&town->scratch.cutoff.best);
    vec_free(&town->scratch.forecasts);
    vec_free(&town->scratch.reaches);
    vec_free(&town->scratch.route.nearest);
    vec_free(&town->scratch.route.frontier);
    vec_free(&town->scratch.route.uncached);
    vec_free(&town->scratch.route.unlinked);
}

const Module town_module = {
    .name = "core",
    .doc = "People with needs, in places joined by links, who choose what to do next.",
    .bare = true,
    .heavy = true,
    .settings = &town_settings_type,
    .tables = (const Table *const[]){&need_table, &place_table, &link_table, &action_table,
                                     &skill_table, &item_table, NULL},
    .declarations = &declarations_type,
    .person_def = &person_def_type,
    .state = &state_type,
    .person_state = &person_type,
    .callbacks_size = sizeof(TownCallbacks),
    .methods = town_methods,
    .terms = town_terms,
    .effects = town_effects,
    .events = town_events,
    .views = town_views,
    .timers = (const Timer *const[]){&end_timer, &think_timer, &back_timer, &alarm_timer,
                                     &shut_timer, &go_timer, &direct_timer, &away_timer,
                                     &confine_timer, &free_timer, NULL},
    .health = town_health,
    .open = open_town,
    .validate = validate,
    .validate_state = town_validate_state,
    .rebuild = rebuild,
    .admit = person_admit,
    .declared = declared,
    .settle = person_settle,
    .retuning = retuning,
    .retuned = retuned,
    .leaving = person_leaving,
    .sheet = person_sheet,
    .sheet_shape = &person_sheet_shape,
    .close = close_town,
};

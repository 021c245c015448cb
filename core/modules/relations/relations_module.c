/* How `relations` joins a world: its state, people's definitions, upkeep and listeners. */
#include "core/modules/relations/internal.h"
#include "core/modules/town/callbacks.h"
#include "core/modules/town/doing.h"

#define GROUP_LIST KIND_LIST, .item = ITEM(const Group *, GROUP)

static const Field ties_fields[] = {
    {FIELD("pairs", Ties, known.entries, KIND_MAP), .type = &relation_type, .cap = CIRCLE_LIMIT,
     .flags = PAIRED | LIVING, .doc = "What they make of each person they know."},
    {FIELD("reasons", Ties, reasons, KIND_MAP), .type = &reasons_type, .flags = PAIRED,
     .doc = "Why their regard for some is as it is."},
    {FIELD("sentiments", Ties, sentiments, KIND_MAP), .type = &sentiments_about_type,
     .flags = PAIRED, .doc = "Their sentiments about some."},
    {FIELD("partner", Ties, partner, KIND_PERSON), .flags = LIVING, .doc = "Their partner."},
    {FIELD("groups", Ties, groups, GROUP_LIST), .flags = DISTINCT,
     .doc = "Their groups, in the order joined."},
    {FIELD("standing", Ties, standing, KIND_MAP), .type = &standing_type,
     .doc = "Their fame and infamy with each group."},
    {FIELD("deeds", Ties, deeds, KIND_LIST), .flags = SPARSE, .cap = RECENT_DEEDS_KEPT,
     .item = ITEM(RecentDeeds, KIND_STRUCT, .type = &recent_deeds_type),
     .doc = "For whom their actions have lately done good deeds, oldest first."},
};

static const Field toward_fields[] = {
    {FIELD("other", Toward, other, KIND_PERSON), .doc = "Whom it is for."},
    {FIELD("amount", Toward, amount, KIND_REAL), MINUS_ONE_TO_ONE, .doc = "How much."},
};
static const Type toward_type = {TYPE(Toward, toward_fields)};

static const Field def_fields[] = {
    {FIELD("regard", RelationsDef, regard, KIND_MAP), .type = &toward_type,
     .doc = "Their opening regard for others, from -1 to 1."},
    {FIELD("attraction", RelationsDef, attraction, KIND_MAP), .type = &toward_type,
     .doc = "Their opening attraction to others, from -1 to 1."},
    {FIELD("partner", RelationsDef, partner, KIND_PERSON),
     .doc = "Their partner, who need not name them in turn."},
    {FIELD("groups", RelationsDef, groups, GROUP_LIST),
     .doc = "The groups that they are in. The first household is theirs."},
};

static uint32_t tie_count(const World *world, PersonId person)
{
    return ties_of(world, person)->known.entries.count;
}

static PersonId tie_at(const World *world, PersonId person, uint32_t index)
{
    return relations_of(world, person)->at[index].other;
}

static void open_module(World *world)
{
    town_callbacks(world)->tie_count = tie_count;
    town_callbacks(world)->tie_at = tie_at;
    RelationsState *state = relations_state(world);
    state->words.household = sym(world, "household");
    state->words.authority = sym(world, "authority");
    state->words.kind = sym(world, "kind");
    state->words.effect = sym(world, "effect");
}

/* Refuses two newcomers who name the same partner. `claims` maps each person to their claimed
 * partner. */
static void vet_partner(Reader *reader, const Newcomer *newcomer, PersonId partner, Index *claims)
{
    PersonId pair[] = {newcomer->id, partner};
    for (int i = 0; i < 2; i++) {
        PersonId claimed = (PersonId)index_get(claims, pair[i]);
        if (claimed && claimed != pair[1 - i])
            refuse(reader->errors, PATH_KEY(newcomer->at, "partner"),
                   "\"%s\" is already the partner of \"%s\"",
                   identity(reader->world, pair[i])->key->text,
                   identity(reader->world, claimed)->key->text);
        else
            index_put(claims, pair[i], pair[1 - i]);
    }
}

static void vet(Reader *reader, const Newcomer *newcomers, size_t count)
{
    Index claims = {0};
    for (const Newcomer *newcomer = newcomers; newcomer < newcomers + count; newcomer++) {
        const RelationsDef *def = newcomer->parts[MODULE_RELATIONS];
        if (find_by_person(&def->regard, newcomer->id))
            refuse(reader->errors, PATH_KEY(newcomer->at, "regard"),
                   "must name others, not the person themselves");
        if (def->partner && !newcomer->known)
            vet_partner(reader, newcomer, def->partner, &claims);
    }
    index_free(&claims);
}

static void rebuild(World *world)
{
    groups_rebuild(world);
    if (relations_state(world)->indexed)
        return;
    relations_state(world)->indexed = true;
    EACH (const PersonId, person, world->living) {
        sentiments_index(ties_of(world, *person));
        reasons_index(ties_of(world, *person));
        groups_index(world, *person);
    }
}

static void admit(World *world, const Newcomer *newcomer)
{
    const RelationsDef *def = newcomer->parts[MODULE_RELATIONS];
    if (!newcomer->known)
        EACH (const GroupRef, group, def->groups)
            group_join(world, newcomer->id, *group);
}

static void settle(World *world, const Newcomer *newcomer)
{
    const RelationsDef *def = newcomer->parts[MODULE_RELATIONS];
    if (newcomer->known)
        return;
    relations_state(world)->declaring = true;
    if (def->partner)
        partner_set(world, newcomer->id, def->partner);
    EACH (const Toward, regard, def->regard) {
        acquaint(world, newcomer->id, regard->other);
        regard_change(world, newcomer->id, regard->other, regard->amount, NULL, (Cause){0});
    }
    EACH (const Toward, attraction, def->attraction)
        attraction_change(world, newcomer->id, attraction->other, attraction->amount);
    relations_state(world)->declaring = false;
}

static void retuned(World *world, PersonId person)
{
    if (!person)
        EACH (const PersonId, holder, world->living)
            records_trim(world, *holder);
}

static void leaving(World *world, PersonId person, Sym why)
{
    Ties *ties = ties_of(world, person);
    ties->leaving = true;
    couple_bereave(world, person, why);
    records_cut(world, person);
    while (ties->groups.count)
        group_leave(world, person, ties->groups.at[0]);
}

static void sort_state(const World *world)
{
    EACH (const PersonId, person, world->living)
        circle_sort(ties_of(world, *person));
}

static void daily(World *world)
{
    EACH (const PersonId, person, world->living) {
        if (!partner_of(world, *person)) /* So any partner that is stored fails the guard. */
            couple_part(world, *person, PARTED_BARRED);
        if (!town_settings(world)->along_ties)
            records_fade(world, *person);
    }
}

static void on_meeting(World *world, void *call)
{
    const MeetingCall *meeting = call;
    relations_meet(world, meeting->a, meeting->b, meeting->overlap);
}

/* People seek out those they like: a `social` option weighs 1 + socialPull × regard for its
 * target. */
static void weigh_company(World *world, void *call)
{
    Weighing *weighing = call;
    double pull = relations_settings(world)->social_pull;
    EACH (Option, option, weighing->options) {
        if (option->blocked || !option->target || !option->action->social)
            continue;
        double factor = 1 + pull * regard_of(world, weighing->person, option->target);
        if (factor != 1)
            option_scale(weighing, option, "regard", NOBODY, greater(factor, 0));
    }
}

static void bound_company(World *world, void *call)
{
    CeilingCall *ceiling = call;
    double pull = relations_settings(world)->social_pull;
    if (ceiling->action->social)
        ceiling->most *= 1 + greater(pull, -pull);
}

static void close_person(void *state)
{
    vec_free(&((Ties *)state)->known_by);
    loose_index_free(&((Ties *)state)->known.index);
}

static void close_module(World *world)
{
    RelationsState *state = relations_state(world);
    EACH (People, members, state->members)
        vec_free(members);
    vec_free(&state->members);
    vec_free(&state->group_bits);
}

static double count_friendships(const World *world)
{
    double least = relations_settings(world)->friend_at, count = 0;
    EACH (const PersonId, person, world->living)
        EACH (const Relation, relation, ties_of(world, *person)->known.entries)
            count += relation->other > *person &&
                     relation_regard(world, *person, relation) >= least &&
                     regard_of(world, relation->other, *person) >= least;
    return count;
}

static const Gauge gauges[] = {
    {"friendships", "Pairs whose regard is `friendAt` or more both ways.", count_friendships},
    {0},
};

static const Outline sheet_shape = {
    "{'partner': 'string|null', 'household': 'string|null', 'groups': ['string'],"
    " 'standing': ['Standing'], 'circle': 'integer', 'dislikes': ['Tie'],"
    " 'likes': [{'#': 'Tie', 'id': 'string', 'name': 'string', 'regard': 'number',"
    " 'attraction': 'number', 'bond': 'string|null', 'grudge': 'number',"
    " 'feud?': 'number', 'compat?': 'number', 'kin': 'boolean', 'met': 'integer',"
    " 'last': 'number|null', 'why': [{'why': 'string', 'by': 'number',"
    " 'until?': 'number'}]}]}",
    (const Type *const[]){&standing_type, NULL},
};

const Module relations_module = {
    .name = "relations",
    .doc = "Regard, compatibility, attraction, sentiments, partners, groups, standing and deeds.",
    .settings = &relations_settings_type,
    .tables = (const Table *const[]){&group_table, &deed_table, NULL},
    .extensions = (const Extension[]){{&action_table, &action_deed_type}, {0}},
    .person_def = &(const Type){TYPE(RelationsDef, def_fields)},
    .state = &(const Type){.name = "Society", .size = sizeof(RelationsState)},
    .person_state = &(const Type){TYPE(Ties, ties_fields)},
    .callbacks_size = sizeof(RelationsCallbacks),
    .methods = relations_methods,
    .terms = relations_terms,
    .effects = relations_effects,
    .gauges = gauges,
    .events = (const EventType *const[]){&regard_event, &sentiment_event, &parted_event,
                                         &bereaved_event, NULL},
    .views = relations_views,
    .listeners = (const Listener[]){{&meeting_hook, on_meeting},
                                    {&weigh_hook, weigh_company},
                                    {&ceiling_hook, bound_company},
                                    {&action_ended_hook, deed_of_action},
                                    {0}},
    .health = relations_health,
    .open = open_module,
    .vet = vet,
    .validate_state = ties_validate,
    .rebuild = rebuild,
    .admit = admit,
    .declared = groups_declared,
    .settle = settle,
    .retuned = retuned,
    .leaving = leaving,
    .hourly = knowers_hourly,
    .daily = daily,
    .sheet = relations_sheet,
    .sheet_shape = &sheet_shape,
    .sort_state = sort_state,
    .close_person = close_person,
    .close = close_module,
};

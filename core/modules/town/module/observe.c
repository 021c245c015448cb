/* The input `observe`: the game says where people are, and who is near whom.
 *
 * An entry's `near` replaces that person's list. Nearness is mutual, so a pair is near afterwards
 * if either entry names the other, and the order of the entries does not matter. A game may send
 * everyone in every frame: the input is reduced to the entries that change something. */
#include "core/modules/town/module/methods.h"

const Hook drew_apart_hook = {"drew apart"};

typedef struct {
    PersonId id;
    const Place *place;
    People near;
    bool has_near;
} Observed;

typedef struct {
    VEC(Observed) people;
} Observation;

static const Field observed_fields[] = {
    {FIELD("id", Observed, id, KIND_PERSON), .flags = REQUIRED | GONE_TOO,
     .doc = "The person. One who has left for good is passed over, here and in `near`."},
    {FIELD("place", Observed, place, PLACE), .flags = SPARSE,
     .doc = "Where they are. If that is new, they stop and are put there. It is passed over while "
            "they walk or are away."},
    {FIELD("near", Observed, near, KIND_LIST),
     .item = ITEM(PersonId, KIND_PERSON, .flags = GONE_TOO), GIVEN(Observed, has_near),
     .flags = SPARSE,
     .doc = "Everyone within talking distance. It is mutual, and holds until it is replaced."},
};
static const Type observed_type = {TYPE(Observed, observed_fields)};

static const Field observation_fields[] = {
    {FIELD("people", Observation, people, KIND_LIST),
     .item = ITEM(Observed, KIND_STRUCT, .type = &observed_type), .flags = REQUIRED,
     .doc = "An entry for each person that the game has news of."},
};
const Type observe_args = {TYPE(Observation, observation_fields)};

/* What an observation changes */

typedef struct {
    PersonId a, b; /* The entry of `a` is the first to call for the change. */
} Pair;

typedef struct {
    Index named; /* The pairs that some entry has as near. */
    VEC(Pair) joined, parted;
} NearChanges;

static uint64_t pair_key(PersonId a, PersonId b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* False if the pair was in the set already. */
static bool add_pair(Index *pairs, PersonId a, PersonId b)
{
    if (index_get(pairs, pair_key(a, b)))
        return false;
    index_put(pairs, pair_key(a, b), 1);
    return true;
}

static People *near_of(const World *world, PersonId id)
{
    return &person_at(world, id)->near;
}

static bool sets_near(const World *world, const Observed *entry)
{
    return entry->has_near && person_lives(world, entry->id);
}

static bool sets_place(const World *world, const Observed *entry)
{
    return entry->place && person_is_active(world, entry->id) &&
           !person_is_walking(world, entry->id) && person_place(world, entry->id) != entry->place;
}

static NearChanges changes_find(const World *world, const Observation *seen)
{
    NearChanges changes = {0};
    EACH (const Observed, entry, seen->people) {
        if (!sets_near(world, entry))
            continue;
        world_spend(world, 1 + entry->near.count / ITEMS_SCANNED_A_UNIT);
        EACH (const PersonId, other, entry->near)
            if (*other != entry->id && person_lives(world, *other) &&
                add_pair(&changes.named, entry->id, *other) &&
                !people_have(near_of(world, entry->id), *other))
                vec_push(&changes.joined, (Pair){entry->id, *other});
    }
    Index parted = {0};
    EACH (const Observed, entry, seen->people) {
        if (!sets_near(world, entry))
            continue;
        EACH (const PersonId, other, *near_of(world, entry->id))
            if (!index_get(&changes.named, pair_key(entry->id, *other)) &&
                add_pair(&parted, entry->id, *other))
                vec_push(&changes.parted, (Pair){entry->id, *other});
    }
    index_free(&parted);
    return changes;
}

static void changes_free(NearChanges *changes)
{
    index_free(&changes->named);
    vec_free(&changes->joined);
    vec_free(&changes->parted);
}

/* Checking */

static bool check_each_once(const World *world, const Observation *seen, Errors *errors)
{
    Index listed = {0};
    uint32_t i = 0;
    for (; i < seen->people.count && !index_get(&listed, seen->people.at[i].id); i++)
        index_put(&listed, seen->people.at[i].id, 1);
    index_free(&listed);
    return i == seen->people.count ||
           refuse(errors, PATH_KEY(PATH_INDEX(PATH_KEY(NULL, "people"), i), "id"),
                  "\"%s\" has an entry already", identity(world, seen->people.at[i].id)->key->text);
}

/* Adds to the number who will be near someone, and returns it. `counts` holds 1 more than each. */
static uint64_t count_near(const World *world, Index *counts, PersonId id, int change)
{
    uint64_t stored = index_get(counts, id);
    stored = (stored ? stored : 1 + near_of(world, id)->count) + (uint64_t)change;
    index_put(counts, id, stored);
    return stored - 1;
}

/* Someone who would be near more than NEAR_LIMIT others, or NOBODY. */
static PersonId find_crowded(const World *world, const Observation *seen)
{
    NearChanges changes = changes_find(world, seen);
    Index counts = {0};
    PersonId crowded = NOBODY;
    EACH (const Pair, pair, changes.parted) {
        count_near(world, &counts, pair->a, -1);
        count_near(world, &counts, pair->b, -1);
    }
    EACH (const Pair, pair, changes.joined) {
        if (count_near(world, &counts, pair->a, 1) > NEAR_LIMIT)
            crowded = pair->a;
        if (count_near(world, &counts, pair->b, 1) > NEAR_LIMIT)
            crowded = pair->b;
    }
    index_free(&counts);
    changes_free(&changes);
    return crowded;
}

bool check_observe(const World *world, const void *given, Errors *errors)
{
    if (!check_each_once(world, given, errors))
        return false;
    PersonId crowded = find_crowded(world, given);
    return !crowded ||
           refuse(errors, PATH_KEY(NULL, "people"), "would put more than %d people near \"%s\"",
                  NEAR_LIMIT, identity(world, crowded)->key->text);
}

/* Reducing */

/* Rewrites an entry's list as everyone who stays near them, and then those whom it adds. So it
 * keeps the pairs that only a dropped entry named. `joined` is where its own pairs begin. */
static void spell_out_near(const World *world, const NearChanges *changes, Observed *entry,
                           uint32_t *joined)
{
    entry->near.count = 0;
    EACH (const PersonId, other, *near_of(world, entry->id))
        if (index_get(&changes->named, pair_key(entry->id, *other)))
            vec_push(&entry->near, *other);
    for (; *joined < changes->joined.count && changes->joined.at[*joined].a == entry->id; ++*joined)
        vec_push(&entry->near, changes->joined.at[*joined].b);
}

static json_t *id_json(const World *world, PersonId id)
{
    return json_string(identity(world, id)->key->text);
}

static json_t *entry_json(const World *world, const Observed *entry)
{
    json_t *near = entry->has_near ? json_array() : NULL;
    for (uint32_t i = 0; near && i < entry->near.count; i++)
        json_array_append_new(near, id_json(world, entry->near.at[i]));
    return json_pack("{s:o,s:s*,s:o*}", "id", id_json(world, entry->id), "place",
                     entry->place ? entry->place->def.id->text : NULL, "near", near);
}

bool reduce_observe(const World *world, void *given, json_t *json)
{
    Observation *seen = given;
    NearChanges changes = changes_find(world, seen);
    Index changing = {0}; /* Those whose entries are the first to call for a change. */
    EACH (const Pair, pair, changes.joined)
        index_put(&changing, pair->a, 1);
    EACH (const Pair, pair, changes.parted)
        index_put(&changing, pair->a, 1);

    json_t *logged = json_array();
    uint32_t kept = 0, joined = 0;
    EACH (Observed, entry, seen->people) {
        entry->place = sets_place(world, entry) ? entry->place : NULL;
        entry->has_near = index_get(&changing, entry->id);
        if (entry->has_near)
            spell_out_near(world, &changes, entry, &joined);
        else
            vec_free(&entry->near);
        if (entry->has_near || entry->place) {
            json_array_append_new(logged, entry_json(world, entry));
            seen->people.at[kept++] = *entry;
        }
    }
    seen->people.count = kept;
    json_object_set_new(json, "people", logged);
    index_free(&changing);
    changes_free(&changes);
    return kept > 0;
}

/* Applying */

static void near_add(World *world, PersonId id, PersonId other)
{
    People *near = near_of(world, id);
    *(PersonId *)vec_insert(near, people_position(world, near, other)) = other;
    person_stir(world, id);
}

static void near_remove(World *world, PersonId id, PersonId other)
{
    People *near = near_of(world, id);
    uint32_t i = 0;
    while (near->at[i] != other)
        i++;
    vec_remove(near, i);
    person_stir(world, id);
}

void near_clear(World *world, PersonId id)
{
    EACH (const PersonId, other, *near_of(world, id))
        near_remove(world, *other, id);
    near_of(world, id)->count = 0;
}

/* Every list is changed before any hook runs, since a hook may remove people. */
void apply_observe(World *world, void *given, Writer *result)
{
    (void)result;
    const Observation *seen = given;
    NearChanges changes = changes_find(world, seen);
    EACH (const Pair, pair, changes.parted) {
        near_remove(world, pair->a, pair->b);
        near_remove(world, pair->b, pair->a);
    }
    EACH (const Pair, pair, changes.joined) {
        near_add(world, pair->a, pair->b);
        near_add(world, pair->b, pair->a);
    }
    EACH (const Observed, entry, seen->people)
        if (sets_place(world, entry))
            person_put(world, entry->id, entry->place);
    EACH (Pair, pair, changes.parted)
        hook_run(world, &drew_apart_hook, &pair->a);
    EACH (const Pair, pair, changes.joined)
        meet_on_nearing(world, pair->a, pair->b);
    changes_free(&changes);
}

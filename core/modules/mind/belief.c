#include "core/modules/mind/internal.h"
#include "core/modules/relations/settings.h"
#include <math.h>
#include <string.h>

const char *const source_words[] = {"knew", "saw", "told", "assumed", NULL};

static const Field belief_fields[] = {
    {FIELD("key", Belief, key, KIND_TEXT), .doc = "What it is about."},
    {BITS("v", Belief, packed_value, KIND_VALUE), .doc = "What they take to be so."},
    {BITS("src", Belief, source, KIND_ENUM), .words = source_words, .doc = "How they came by it."},
    {FIELD("from", Belief, from, KIND_PERSON), .flags = SPARSE | GONE_TOO, .doc = "Who told them."},
    {BITS("t", Belief, t, KIND_FIXED), .doc = "When they last learned it."},
    {BITS("str", Belief, strength, KIND_SMALL), .flags = BOUNDED, ZERO_TO_ONE,
     .doc = "How firmly they hold it, from 0 to 1."},
    {BITS("hops", Belief, hops, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How many tellings it took to reach them, up to 65,535."},
    {BITS("silenced", Belief, silenced, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether they keep it to themselves."},
    {BITS("defended", Belief, defended, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether they have turned down hearsay against it."},
    {BITS("swayed", Belief, swayed, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether hearing it moved their regard for the doer."},
    {BITS("about", Belief, about, KIND_TEXT), .flags = SPARSE,
     .doc = "For a quarrel, what it was over."},
    BECAUSE_AS(BITS, Belief, because),
};
const Type belief_type = {TYPE(Belief, belief_fields)};

static KeyParts take_apart(const World *world, const char *key)
{
    KeyParts parts = {.private = key[0] == '@', .filled = true};
    const char *colon = strchr(key, ':');
    if (!colon)
        return parts;
    const char *subject = colon + 1;
    size_t size = strcspn(subject, ":");
    parts.subject = symbols_intern(names_of(world)->symbols, subject, size);
    if (!strncmp(key, "did:", 4) && subject[size])
        parts.deed = sym(world, subject + size + 1);
    return parts;
}

/* For the key of every belief that is made. */
static void index_key(World *world, Sym key)
{
    Minds *minds = minds_of(world);
    TextNumber number = text_number(world, key);
    while (minds->parts.count <= number)
        vec_add(&minds->parts);
    KeyParts *parts = &minds->parts.at[number];
    if (parts->filled)
        return;
    *parts = take_apart(world, key->text);
    parts->number = minds->key_count++;
}

const KeyParts *belief_parts(const World *world, const Belief *belief)
{
    return &minds_of(world)->parts.at[belief->key->number];
}

uint32_t belief_key_count(const World *world)
{
    return minds_of(world)->key_count;
}

/* From the address, since the text may be far from the processor's cache. It orders nothing. */
static uint8_t tag_of(Sym key)
{
    return (uint8_t)index_home((uintptr_t)key);
}

void beliefs_index(World *world, PersonId person)
{
    Mind *mind = mind_of(world, person);
    mind->tags.count = 0;
    EACH (const Belief, belief, mind->beliefs) {
        index_key(world, belief->key);
        vec_push(&mind->tags, tag_of(belief->key));
    }
}

static Belief belief_from(const World *world, const News *news)
{
    return (Belief){.key = news->key,
                    .packed_value = value_pack(names_of(world)->symbols, news->value),
                    .t = world->now,
                    .source = news->source,
                    .because = world->because.seq,
                    .about = text_number(world, news->about),
                    .from = news->from,
                    .hops = news->hops < MOST_HOPS ? news->hops : MOST_HOPS,
                    .strength = small(clamp01(news->strength))};
}

Belief belief_made_up(World *world, Sym key, Value value)
{
    index_key(world, key);
    return belief_from(world, &(News){key, value, .strength = 1});
}

Sym deed_key(const World *world, PersonId actor, Sym kind)
{
    Minds *minds = minds_of(world);
    if (minds->last_deed.actor != actor || minds->last_deed.kind != kind) {
        const char *id = actor ? identity(world, actor)->key->text : "someone";
        minds->last_deed.actor = actor;
        minds->last_deed.kind = kind;
        minds->last_deed.key = sym_format(world, "did:%s:%s", id, kind->text);
    }
    return minds->last_deed.key;
}

BeliefSlots *fresh_beliefs(const World *world, PersonId person)
{
    return &mind_of(world, person)->fresh;
}

static void freshen(Mind *mind, const Belief *belief)
{
    uint16_t slot = (uint16_t)(belief - mind->beliefs.at);
    EACH (const uint16_t, fresh, mind->fresh)
        if (*fresh == slot)
            return;
    vec_push(&mind->fresh, slot);
}

static void belief_insert(Mind *mind, const Belief *arriving)
{
    Belief *belief = put_by_sym(&mind->beliefs, arriving->key);
    *belief = *arriving;
    *(uint8_t *)vec_insert(&mind->tags, (uint32_t)(belief - mind->beliefs.at)) =
        tag_of(belief->key);
    EACH (uint16_t, fresh, mind->fresh)
        *fresh += *fresh >= belief - mind->beliefs.at;
    freshen(mind, belief);
}

static void sway(World *world, PersonId person, Belief *belief)
{
    belief->swayed = belief->source == SOURCE_TOLD && belief_deed(world, belief) &&
                     mind_callbacks(world)->sway(world, person, belief);
}

static void unsway(World *world, PersonId person, const Belief *belief)
{
    if (belief->swayed)
        mind_callbacks(world)->unsway(world, person, belief);
}

static void belief_remove(World *world, PersonId person, const Belief *belief)
{
    unsway(world, person, belief);
    Mind *mind = mind_of(world, person);
    uint32_t slot = (uint32_t)(belief - mind->beliefs.at), kept = 0;
    vec_remove(&mind->beliefs, slot);
    vec_remove(&mind->tags, slot);
    EACH (const uint16_t, fresh, mind->fresh)
        if (*fresh != slot)
            mind->fresh.at[kept++] = *fresh - (*fresh > slot);
    mind->fresh.count = kept;
    mind->weakest = 0;
}

const Beliefs *beliefs_of(const World *world, PersonId person)
{
    return &mind_of(world, person)->beliefs;
}

const Belief *belief_find(const World *world, PersonId person, Sym key)
{
    const Mind *mind = person_lives(world, person) ? mind_of(world, person) : NULL;
    if (!mind || !mind->tags.count)
        return NULL;
    const uint8_t *tag = mind->tags.at, *end = tag + mind->tags.count;
    for (; (tag = memchr(tag, tag_of(key), (size_t)(end - tag))); tag++)
        if (mind->beliefs.at[tag - mind->tags.at].key == key)
            return &mind->beliefs.at[tag - mind->tags.at];
    return NULL;
}

/* Call it before any change to beliefs, except to `silenced` or `defended`. It resets the cached
 * weakest. */
static Beliefs *beliefs_to_change(const World *world, PersonId person)
{
    mind_of(world, person)->weakest = 0;
    return &mind_of(world, person)->beliefs;
}

/* The older goes first. The lot between equals follows from the state, since the result is cached.
 */
static bool is_dropped_before(const World *world, PersonId person, const Belief *a, const Belief *b)
{
    if (a->t != b->t)
        return a->t < b->t;
    uint64_t salt = luck_mix(identity(world, person)->luck, (uint64_t)a->t);
    return tie_lot(salt, a->key->hash) < tie_lot(salt, b->key->hash);
}

static const Belief *weakest_belief(const World *world, PersonId person)
{
    const Beliefs *beliefs = beliefs_of(world, person);
    const Belief *weakest = beliefs->at;
    EACH (const Belief, belief, *beliefs)
        if (belief->strength <= weakest->strength &&
            (belief->strength < weakest->strength ||
             is_dropped_before(world, person, belief, weakest)))
            weakest = belief;
    return weakest;
}

void beliefs_trim(World *world, PersonId person)
{
    Beliefs *beliefs = beliefs_to_change(world, person);
    while (beliefs->count > (uint32_t)relations_settings(world)->belief_cap)
        belief_remove(world, person, weakest_belief(world, person));
}

static bool is_full(const World *world, const Beliefs *beliefs)
{
    return beliefs->count >= (uint32_t)relations_settings(world)->belief_cap;
}

Small belief_threshold(const World *world, PersonId person)
{
    Mind *mind = mind_of(world, person);
    if (!is_full(world, &mind->beliefs))
        return 0;
    if (!mind->weakest)
        mind->weakest = 1 + (uint32_t)(weakest_belief(world, person) - mind->beliefs.at);
    return mind->beliefs.at[mind->weakest - 1].strength;
}

/* A full mind takes a new belief in place of its weakest, unless the new one is weaker still. */
static bool take_up(World *world, PersonId person, Belief arriving)
{
    if (belief_threshold(world, person) > arriving.strength)
        return false;
    uint32_t weakest = mind_of(world, person)->weakest;
    Beliefs *beliefs = beliefs_to_change(world, person);
    if (is_full(world, beliefs)) {
        vec_trim(beliefs);
        belief_remove(world, person, &beliefs->at[weakest - 1]);
    }
    index_key(world, arriving.key);
    sway(world, person, &arriving);
    belief_insert(mind_of(world, person), &arriving);
    return true;
}

static void confirm(Belief *held, const Belief *arriving)
{
    if (arriving->strength > held->strength)
        held->strength = arriving->strength;
    held->t = arriving->t;
    held->because = arriving->because ? arriving->because : held->because;
    held->about = arriving->about ? arriving->about : held->about;
    if (arriving->source == SOURCE_SAW) {
        held->source = SOURCE_SAW;
        held->from = NOBODY;
        held->hops = 0;
    }
}

bool mind_would_believe(const World *world, PersonId person, const News *news)
{
    if (!person_lives(world, person))
        return false;
    const Belief *held = belief_find(world, person, news->key);
    Small strength = small(clamp01(news->strength));
    return held ? value_equal(belief_value(world, held), value_stored(news->value)) ||
                      news->source != SOURCE_TOLD || !belief_withstands(held, strength)
                : belief_threshold(world, person) <= strength;
}

bool mind_believe(World *world, PersonId person, const News *news)
{
    if (!person_lives(world, person))
        return false;
    Belief arriving = belief_from(world, news);
    Belief *held = (Belief *)belief_find(world, person, news->key);
    if (!held)
        return take_up(world, person, arriving);
    beliefs_to_change(world, person);
    freshen(mind_of(world, person), held);
    if (held->packed_value == arriving.packed_value) {
        confirm(held, &arriving);
        return true;
    }
    if (arriving.source == SOURCE_TOLD && belief_withstands(held, arriving.strength)) {
        held->defended = true;
        return false;
    }
    unsway(world, person, held);
    sway(world, person, &arriving);
    *held = arriving;
    return true;
}

void mind_forget(World *world, PersonId person, Sym key)
{
    const Belief *belief = belief_find(world, person, key);
    if (belief)
        belief_remove(world, person, belief);
}

void mind_hush(World *world, PersonId person, Sym key, bool silenced)
{
    Belief *belief = (Belief *)belief_find(world, person, key);
    if (belief)
        belief->silenced = silenced;
}

void beliefs_fade(World *world, PersonId person)
{
    Beliefs *beliefs = beliefs_to_change(world, person);
    if (!beliefs->count)
        return;
    const MindSettings *settings = mind_settings(world);
    double forgetting = knob(world, person, &settings->forgetting);
    double saw_decay = settings->has_saw_decay ? settings->saw_decay : sqrt(settings->belief_decay);
    double heard = num_pow(settings->belief_decay, forgetting),
           seen = num_pow(saw_decay, forgetting), tiff = num_pow(settings->tiff_decay, forgetting);
    for (uint32_t i = beliefs->count; i-- > 0;) {
        Belief *belief = &beliefs->at[i];
        double kept = mind_callbacks(world)->is_of_tiff(world, belief) ? tiff
                      : belief->source == SOURCE_SAW                   ? seen
                                                                       : heard;
        belief->strength = small(real(belief->strength) * kept);
        if (real(belief->strength) < settings->belief_floor)
            belief_remove(world, person, belief);
    }
}

void put_beliefs(const World *world, PersonId person, Writer *out)
{
    put_array(out);
    EACH (const Belief, belief, *beliefs_of(world, person))
        put_struct(out, &belief_type, belief);
    put_array_end(out);
}

#include "core/base/sort.h"
#include "core/modules/mind/internal.h"
#include "core/modules/town/person.h"
#include <stdlib.h>

static const Field shift_fields[] = {
    {FIELD("trait", Amount, name, KIND_ID), .doc = "The trait."},
    {FIELD("by", Amount, amount, KIND_FIXED), .doc = "What is added to it."},
};
static const Type shift_type = {TYPE(Amount, shift_fields)};

static const Field kind_fields[] = {
    {FIELD("id", MemoryKind, def.id, KIND_TEXT), .flags = REQUIRED,
     .doc = "The kind. It may hold a colon, as `saw:theft` and `chat:row` do."},
    {FIELD("label", MemoryKind, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("importance", MemoryKind, importance, KIND_REAL), .flags = SPARSE, .min = 1, .max = 10,
     .doc = "The importance of one that is given none."},
    {FIELD("shifts", MemoryKind, shifts, KIND_MAP), .type = &shift_type,
     .doc = "What is added to the person's traits when one becomes a core memory."},
};

const Table memory_kind_table = {
    .name = "memories",
    .noun = "kind of memory",
    .doc = "Kinds of memory that have more than a name. Any other kind needs no declaring.",
    .type = &(const Type){TYPE(MemoryKind, kind_fields)},
    .reach = REACH_CONTENT,
};

static const Field memory_fields[] = {
    {BITS("k", Memory, kind, KIND_TEXT), .flags = NOT_EMPTY, .doc = "Its kind."},
    {BITS("t", Memory, t, KIND_FIXED), .doc = "When it was made."},
    {BITS("imp", Memory, importance, KIND_SMALL), .flags = BOUNDED, .min = 1, .max = 10,
     .doc = "Its importance, from 1 to 10."},
    {BITS("recalls", Memory, recalls, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How often it has been recalled, up to 65,535."},
    {FIELD("about", Memory, about, KIND_PERSON), .flags = SPARSE | GONE_TOO,
     .doc = "Whom it is about."},
    {BITS("place", Memory, place, PLACE), .flags = SPARSE, .doc = "Where it happened."},
    {BITS("text", Memory, text, KIND_TEXT), .flags = SPARSE, .doc = "Words for it."},
    {BITS("core", Memory, core, KIND_BOOL), .flags = SPARSE, .doc = "Whether it lasts for good."},
    BECAUSE_AS(BITS, Memory, because),
};
const Type memory_type = {TYPE(Memory, memory_fields)};

typedef struct {
    PersonId id;
    Sym memory;
    Amounts shifts;
} PersonalityChange;

static const Field changed_fields[] = {
    {FIELD("id", PersonalityChange, id, KIND_PERSON), .doc = "Whose memory it is."},
    {FIELD("memory", PersonalityChange, memory, KIND_TEXT), .doc = "Its kind."},
    {FIELD("shifts", PersonalityChange, shifts, KIND_MAP), .type = &shift_type,
     .doc = "What that kind adds to their traits."},
};
const EventType changed_event = {
    .name = "mind:changed",
    .doc = "A memory became a core memory.",
    .data = &(const Type){TYPE(PersonalityChange, changed_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.5,
    .tell = "{id} dwelt on a memory until it was there for good|"
            "{id} went over an old memory again, and was never quite the same",
};

const Memories *memories_of(const World *world, PersonId person)
{
    return &mind_of(world, person)->memories;
}

/* strength = imp × memoryDecay^(hours × forgetting) */
double memory_strength(const World *world, PersonId person, const Memory *memory)
{
    if (memory->core)
        return real(memory->importance);
    double hours = minutes_since(world, memory->t) / 60;
    double forgetting = knob(world, person, &mind_settings(world)->forgetting);
    return real(memory->importance) *
           num_exp(minds_of(world)->log_memory_decay * hours * forgetting);
}

static uint32_t count_core(const Memories *memories)
{
    uint32_t count = 0;
    EACH (const Memory, memory, *memories)
        count += memory->core;
    return count;
}

/* A tie goes to the oldest. All fade alike, so a memory can be weaker than an older one only by
 * being less important. */
static uint32_t weakest_memory(const World *world, PersonId person)
{
    const Memories *memories = memories_of(world, person);
    uint32_t weakest = 0;
    double least = 11;
    Small least_importance = INT32_MAX;
    for (uint32_t i = 0; i < memories->count; i++) {
        const Memory *memory = &memories->at[i];
        if (memory->core || memory->importance >= least_importance)
            continue;
        least_importance = memory->importance;
        double strength = memory_strength(world, person, memory);
        if (strength < least) {
            weakest = i;
            least = strength;
        }
    }
    return weakest;
}

void memories_trim(World *world, PersonId person)
{
    Memories *memories = &mind_of(world, person)->memories;
    uint32_t most = (uint32_t)mind_settings(world)->memory_cap + count_core(memories);
    while (memories->count > most)
        vec_remove(memories, weakest_memory(world, person));
}

static double importance_of(const World *world, const Experience *experience)
{
    if (experience->importance != 0)
        return clamp(experience->importance, 1, 10);
    const MemoryKind *kind = def_find(world, &memory_kind_table, experience->kind);
    return kind && kind->importance > 0 ? kind->importance
                                        : mind_settings(world)->memory_importance;
}

void mind_remember(World *world, PersonId person, const Experience *experience)
{
    if (!person_lives(world, person))
        return;
    vec_push(&mind_of(world, person)->memories,
             (Memory){.kind = text_number(world, experience->kind),
                      .t = world->now,
                      .place = def_number(experience->place),
                      .text = text_number(world, experience->text),
                      .about = experience->about,
                      .because = world->because.seq,
                      .importance = small(importance_of(world, experience))});
    memories_trim(world, person);
}

void memories_fade(World *world, PersonId person)
{
    Memories *memories = &mind_of(world, person)->memories;
    double least = mind_settings(world)->memory_floor;
    for (uint32_t i = memories->count; i-- > 0;)
        if (!memories->at[i].core && memory_strength(world, person, &memories->at[i]) < least)
            vec_remove(memories, i);
}

static void make_core(World *world, PersonId person, Memory *memory)
{
    memory->core = true;
    const MemoryKind *kind = def_find(world, &memory_kind_table, memory_kind(world, memory));
    PersonalityChange changed = {person, memory_kind(world, memory),
                                 kind ? kind->shifts : (Amounts){0}};
    EACH (const Amount, shift, changed.shifts)
        amount_set(&person_at(world, person)->traits, shift->name,
                   clamp01(trait_of(world, person, shift->name) + real(shift->amount)));
    Because before = because_enter(world, (Because){memory->because});
    emit(world, &changed_event, &changed);
    because_enter(world, before);
}

void mind_recall(World *world, PersonId person, const Memory *memory)
{
    const MindSettings *settings = mind_settings(world);
    Memories *memories = &mind_of(world, person)->memories;
    Memory *recalled = &memories->at[memory - memories->at];
    recalled->recalls += recalled->recalls < MOST_RECALLS;
    if (recalled->core || real(recalled->importance) < settings->core_importance ||
        recalled->recalls < lesser(settings->core_recalls, MOST_RECALLS) ||
        count_core(memories) >= (uint32_t)settings->core_cap)
        return;
    Stream luck = person_stream(world, person);
    if (draw_chance(&luck, settings->core_chance))
        make_core(world, person, recalled);
}

typedef struct {
    const Memory *memory;
    double strength;
} Match;

/* In a tie, the newest comes first. */
static int stronger_first(const void *one, const void *other)
{
    const Match *a = one, *b = other;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->memory < b->memory) - (a->memory > b->memory);
}

static bool answers_cue(const World *world, const Memory *memory, const Cue *cue)
{
    return (!cue->kind || cue->kind == memory_kind(world, memory)) &&
           (!cue->about || cue->about == memory->about) &&
           (!cue->place ||
            place_within(numbered_def(world, &place_table, memory->place), cue->place));
}

static void put_match(const World *world, const Match *match, Writer *out)
{
    const MemoryKind *kind = def_find(world, &memory_kind_table, memory_kind(world, match->memory));
    put_object(out);
    put_members(out, &memory_type, match->memory);
    if (kind && kind->label)
        put_sym(put_key(out, "label"), kind->label);
    put_real(put_key(out, "strength"), match->strength);
    put_object_end(out);
}

void put_memories(const World *world, PersonId person, const Cue *cue, uint32_t most,
                  World *recalling, Writer *out)
{
    VEC(Match) matches = {0};
    EACH (const Memory, memory, *memories_of(world, person))
        if (answers_cue(world, memory, cue))
            vec_push(&matches, (Match){memory, memory_strength(world, person, memory)});
    if (matches.count)
        stable_sort(matches.at, matches.count, sizeof(Match), stronger_first);
    put_array(out);
    for (uint32_t i = 0; i < matches.count && i < most; i++) {
        if (recalling)
            mind_recall(recalling, person, matches.at[i].memory);
        put_match(world, &matches.at[i], out);
    }
    put_array_end(out);
    vec_free(&matches);
}

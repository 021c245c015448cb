/* Running stories: the beats that follow one crime, one harm or one pair. */
#include "core/base/sort.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include <stdlib.h>
#include <string.h>

/* From this weight, what passes between two people is of consequence. */
#define CONSEQUENCE 0.5

/* What a thread may follow. Those that one beat links are joined, under the earliest. */
typedef struct {
    Sym key;
    PersonId a, b;
    Sym crime;
    uint32_t parent; /* From 1; its own number for the earliest. */
    /* Of the earliest: */
    BeatList beats;
    Syms keys;
    double rank;
} Strand;

typedef struct {
    const World *world;
    VEC(Strand) strands;
    Index by_key, last_harm;
    uint32_t linked; /* A strand of the beat in hand, or 0. */
} Loom;

static uint32_t earliest(const Loom *loom, uint32_t number)
{
    while (loom->strands.at[number - 1].parent != number) {
        Strand *strand = &loom->strands.at[number - 1];
        number = strand->parent = loom->strands.at[strand->parent - 1].parent;
    }
    return number;
}

static Strand *thread_of(const Loom *loom, uint32_t number)
{
    return &loom->strands.at[earliest(loom, number) - 1];
}

static void link_strand(Loom *loom, Strand strand)
{
    uint32_t number = (uint32_t)index_get(&loom->by_key, (uintptr_t)strand.key);
    if (!number) {
        number = strand.parent = loom->strands.count + 1;
        vec_push(&loom->strands, strand);
        index_put(&loom->by_key, (uintptr_t)strand.key, number);
    }
    uint32_t own = earliest(loom, number),
             other = loom->linked ? earliest(loom, loom->linked) : own;
    loom->linked = own < other ? own : other;
    loom->strands.at[own - 1].parent = loom->strands.at[other - 1].parent = loom->linked;
}

static void link_pair(Loom *loom, PersonId a, PersonId b)
{
    if (!a || !b || a == b)
        return;
    Sym first = identity(loom->world, a)->key, second = identity(loom->world, b)->key;
    if (sym_compare(first, second) > 0)
        link_pair(loom, b, a);
    else
        link_strand(loom,
                    (Strand){sym_format(loom->world, "%s|%s", first->text, second->text), a, b});
}

static bool link_crime(Loom *loom, PersonId actor, const char *kind)
{
    Sym crime = kind ? sym(loom->world, kind) : NULL;
    if (!crime || !crime_named(loom->world, crime))
        return false;
    const char *id = actor ? identity(loom->world, actor)->key->text : "someone";
    link_strand(loom,
                (Strand){sym_format(loom->world, "did:%s:%s", id, kind), actor, .crime = crime});
    return true;
}

/* Getting up follows from the last harm. */
static void link_harm(Loom *loom, HappeningRef entry)
{
    const char *id = happening_text(entry, entry->type == &hurt_event ? "id" : "harm");
    Sym key =
        id ? sym(loom->world, id) : (Sym)(uintptr_t)index_get(&loom->last_harm, entry->subject + 1);
    if (!key)
        return;
    index_put(&loom->last_harm, entry->subject + 1, (uintptr_t)key);
    if (id)
        link_pair(loom, entry->subject, happening_person(loom->world, entry, "by"));
    link_strand(loom, (Strand){key, entry->subject});
}

/* Hearsay follows one story, and joins none to another. */
static void link_hearsay(Loom *loom, HappeningRef told)
{
    const char *key = happening_text(told, "key");
    if (loom->linked || !key || strncmp(key, "did:", 4) != 0)
        return;
    PersonId actor = doer_in_key(loom->world, key);
    if (!link_crime(loom, actor, strrchr(key, ':') + 1))
        link_pair(loom, actor, happening_person(loom->world, told, "v"));
}

static void link_entry(Loom *loom, HappeningRef entry)
{
    const World *world = loom->world;
    const EventType *type = entry->type;
    if (type == &told_event)
        link_hearsay(loom, entry);
    else if (type == &witnessed_event || type == &report_event)
        link_crime(loom, happening_person(world, entry, "actor"), happening_text(entry, "kind"));
    else if (type == &hurt_event || type == &down_event || type == &up_event ||
             type == &killed_event)
        link_harm(loom, entry);
    else if (entry->weight >= CONSEQUENCE && json_array_size(entry->who) == 2)
        link_pair(loom, entry->subject, person_named(world, json_array_get(entry->who, 1)));
}

static void put_title(Writer *out, const Tale *tale, const Strand *thread)
{
    Prose title = {tale};
    if (thread->crime) {
        prose_person(&title, thread->a);
        prose_add(&title, " and ");
        kind_words(tale->world, "the", thread->crime->text, &title.text);
    } else if (thread->b) {
        prose_people(&title, &(People){(PersonId[]){thread->a, thread->b}, 2});
    } else {
        prose_owner(&title, thread->a);
        prose_add(&title, " injury");
    }
    put_prose(out, "title", &title);
    prose_free(&title);
}

static void put_new_people(Writer *out, const People *people, Index *listed)
{
    EACH (const PersonId, person, *people) {
        if (!index_get(listed, *person))
            put_person(out, *person);
        index_put(listed, *person, 1);
    }
}

static void put_thread(Writer *out, const Tale *tale, const Strand *thread)
{
    put_object(out);
    put_sym(put_key(out, "id"), thread->key);
    put_array(put_key(out, "keys"));
    EACH (const Sym, key, thread->keys)
        put_sym(out, *key);
    put_array_end(out);
    put_title(out, tale, thread);
    Index listed = {0};
    Fixed end = thread->beats.at[0]->t;
    put_array(put_key(out, "people"));
    EACH (const BeatRef, beat, thread->beats) {
        put_new_people(out, &(*beat)->who, &listed);
        put_new_people(out, &(*beat)->with, &listed);
        end = (*beat)->end > end ? (*beat)->end : end;
    }
    put_array_end(out);
    index_free(&listed);
    put_beats(put_key(out, "beats"), tale, &thread->beats);
    put_fixed(put_key(out, "t"), thread->beats.at[0]->t);
    put_fixed(put_key(out, "end"), end);
    put_real(put_key(out, "score"), clamp01(thread->rank));
    Fixed now = tale->options.until < tale->world->now ? tale->options.until : tale->world->now;
    put_bool(put_key(out, "active"), now - end <= DAY);
    put_object_end(out);
}

static bool is_thread(const Tale *tale, const Strand *strand)
{
    return strand->beats.count >= 2 && fixed(strand->rank) >= fixed(tale->options.min);
}

static int best_first(const void *left, const void *right)
{
    const Strand *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (a->beats.count != b->beats.count)
        return a->beats.count > b->beats.count ? -1 : 1;
    return sym_compare(a->key, b->key);
}

/* Gives each earliest strand its beats and keys, and returns the beats that are in no thread. */
static BeatList weave(const Tale *tale, Loom *loom)
{
    VEC(uint32_t) strand_of = {0};
    EACH (const BeatRef, beat, tale->told) {
        loom->linked = 0;
        EACH (const HappeningRef, entry, (*beat)->entries)
            link_entry(loom, *entry);
        vec_push(&strand_of, loom->linked);
    }
    for (uint32_t i = 0; i < loom->strands.count; i++) {
        Strand *thread = thread_of(loom, i + 1);
        vec_push(&thread->keys, loom->strands.at[i].key);
    }
    for (uint32_t i = 0; i < strand_of.count; i++) {
        if (!strand_of.at[i])
            continue;
        Strand *thread = thread_of(loom, strand_of.at[i]);
        vec_push(&thread->beats, tale->told.at[i]);
        thread->rank = greater(thread->rank, tale->told.at[i]->rank);
    }
    BeatList rest = {0};
    for (uint32_t i = 0; i < strand_of.count; i++)
        if (beat_score(tale->told.at[i]) >= tale->options.min &&
            !(strand_of.at[i] && is_thread(tale, thread_of(loom, strand_of.at[i]))))
            vec_push(&rest, tale->told.at[i]);
    vec_free(&strand_of);
    return rest;
}

void put_threads(Writer *out, const Tale *tale)
{
    Loom loom = {tale->world};
    BeatList rest = weave(tale, &loom);
    if (loom.strands.count > 1)
        stable_sort(loom.strands.at, loom.strands.count, sizeof(Strand), best_first);
    int32_t written = 0;
    put_array(put_key(out, "threads"));
    EACH (Strand, strand, loom.strands) {
        if (is_thread(tale, strand) && written++ < tale->options.limit)
            put_thread(out, tale, strand);
        vec_free(&strand->beats);
        vec_free(&strand->keys);
    }
    put_array_end(out);
    keep_best_beats(&rest, (uint32_t)tale->options.limit);
    put_beats(put_key(out, "rest"), tale, &rest);
    vec_free(&rest);
    vec_free(&loom.strands);
    index_free(&loom.by_key);
    index_free(&loom.last_harm);
}

/* Running stories: the beats that follow one plot, one crime, one harm or one pair's quarrel. */
#include "core/base/sort.h"
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/plots/plots.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include <stdlib.h>
#include <string.h>

/* From this weight, what passes between two people is of consequence. */
#define CONSEQUENCE 0.5
/* In ranking, a thread counts for more if it is a plot and if it has ended, and for less for each
 * better one of its kind. Only so many of its beats count. */
#define PLOTTED 2
#define ENDED 2
#define SAME_KIND 0.5
enum { BEATS_RANKED = 6 };

/* What a thread follows. */
typedef struct {
    Sym key;
    PersonId a, b;
    Sym crime;
    HappeningRef stage; /* For a plot, the latest. */
    const char *about;  /* What a pair first fell out over. */
    unsigned grudges;   /* A bit for each of a pair who is known to hold one. */
    uint32_t repeat;    /* How many earlier threads had its key. */
    bool ended;
    BeatList beats;
    Syms keys;
    double rank, worth;
} Thread;

typedef struct {
    const Tale *tale;
    const World *world;
    VEC(Thread) threads;
    /* All give a thread's number, from 1. */
    Index by_key, last_harm, by_beat;
    Index told; /* The beats that the reading may tell. */
} Loom;

static Thread *thread_at(const Loom *loom, uintptr_t number)
{
    return number ? &loom->threads.at[number - 1] : NULL;
}

static Thread *thread_keyed(const Loom *loom, Sym key)
{
    return thread_at(loom, index_get(&loom->by_key, (uintptr_t)key));
}

static uintptr_t number_of(const Loom *loom, const Thread *thread)
{
    return (uintptr_t)(thread - loom->threads.at) + 1;
}

static void add_key(Loom *loom, Thread *thread, Sym key)
{
    vec_push(&thread->keys, key);
    index_put(&loom->by_key, (uintptr_t)key, number_of(loom, thread));
}

/* The one that has this key and has not ended, which is begun if there is none. */
static Thread *thread_under_way(Loom *loom, Thread wanted)
{
    Thread *thread = thread_keyed(loom, wanted.key);
    if (thread && !thread->ended)
        return thread;
    wanted.repeat = thread ? thread->repeat + 1 : 0;
    vec_push(&loom->threads, wanted);
    thread = thread_at(loom, loom->threads.count);
    add_key(loom, thread, wanted.key);
    return thread;
}

/* Its key is NULL unless they are two. */
static Thread pair_of(const World *world, PersonId a, PersonId b)
{
    if (!a || !b || a == b)
        return (Thread){0};
    Sym first = identity(world, a)->key, second = identity(world, b)->key;
    if (sym_compare(first, second) > 0)
        return pair_of(world, b, a);
    return (Thread){sym_format(world, "%s|%s", first->text, second->text), a, b};
}

/* Its key is NULL unless that is a crime. */
static Thread crime_of(const World *world, PersonId actor, const char *kind)
{
    Sym crime = kind ? sym(world, kind) : NULL;
    if (!crime || !crime_named(world, crime))
        return (Thread){0};
    const char *id = actor ? identity(world, actor)->key->text : "someone";
    return (Thread){sym_format(world, "did:%s:%s", id, kind), actor, .crime = crime};
}

static PersonId second_named(const World *world, HappeningRef entry)
{
    return person_named(world, json_array_get(entry->who, 1));
}

/* Finding a beat's thread */

static Thread *thread_of_stage(Loom *loom, HappeningRef stage)
{
    Sym key = sym_format(loom->world, "plot:%.0f", happening_number(stage, "id"));
    Thread *thread = thread_under_way(loom, (Thread){key});
    thread->stage = stage;
    thread->ended = json_is_true(json_object_get(stage->data, "ended"));
    return thread;
}

/* The beat of the event that brought this one about, or NULL. */
static BeatRef cause_of(const Tale *tale, BeatRef beat)
{
    EACH (const HappeningRef, entry, beat->entries) {
        HappeningRef cause = happening_at(tale, happening_because(*entry));
        if (cause && cause->beat && cause->beat != (*entry)->beat)
            return &tale->beats.at[cause->beat - 1];
    }
    return NULL;
}

static Thread *plot_behind(const Loom *loom, BeatRef beat)
{
    BeatRef cause = cause_of(loom->tale, beat);
    bool staged = cause && beat_find(cause, &plot_stage_event);
    return staged ? thread_at(loom, index_get(&loom->by_beat, (uintptr_t)cause)) : NULL;
}

/* Hearsay follows a story that is under way, and begins only that of a crime. */
static Thread *thread_of_hearsay(Loom *loom, HappeningRef told)
{
    const char *key = happening_text(told, "key");
    if (!key || strncmp(key, "did:", 4) != 0)
        return NULL;
    PersonId actor = doer_in_key(loom->world, key);
    Thread crime = crime_of(loom->world, actor, strrchr(key, ':') + 1);
    if (crime.key)
        return thread_under_way(loom, crime);
    Sym pair = pair_of(loom->world, actor, happening_person(loom->world, told, "v")).key;
    Thread *thread = pair ? thread_keyed(loom, pair) : NULL;
    return thread && !thread->ended ? thread : NULL;
}

/* Harm that one did another is part of their quarrel. Getting up follows from the last harm. */
static Thread *thread_of_harm(Loom *loom, HappeningRef entry)
{
    const World *world = loom->world;
    const char *id = happening_text(entry, entry->type == &hurt_event ? "id" : "harm");
    if (!id)
        return thread_at(loom, index_get(&loom->last_harm, entry->subject + 1));
    Sym key = sym(world, id);
    Thread *thread = thread_keyed(loom, key);
    Thread pair = pair_of(world, entry->subject, happening_person(world, entry, "by"));
    if (!thread && pair.key)
        add_key(loom, thread = thread_under_way(loom, pair), key);
    else if (!thread)
        thread = thread_under_way(loom, (Thread){key, entry->subject});
    index_put(&loom->last_harm, entry->subject + 1, number_of(loom, thread));
    return thread;
}

static Thread *thread_of_entry(Loom *loom, HappeningRef entry)
{
    const World *world = loom->world;
    const EventType *type = entry->type;
    Thread wanted = {0};
    if (type == &plot_stage_event)
        return thread_of_stage(loom, entry);
    if (type == &told_event)
        return thread_of_hearsay(loom, entry);
    if (type == &hurt_event || type == &down_event || type == &up_event || type == &killed_event)
        return thread_of_harm(loom, entry);
    if (type == &witnessed_event || type == &report_event)
        wanted =
            crime_of(world, happening_person(world, entry, "actor"), happening_text(entry, "kind"));
    else if (entry->weight >= CONSEQUENCE && json_array_size(entry->who) == 2)
        wanted = pair_of(world, entry->subject, second_named(world, entry));
    return wanted.key ? thread_under_way(loom, wanted) : NULL;
}

/* A beat is in one thread: its first entry's that has any. A fight is its pair's, not a crime's. */
static Thread *thread_of_beat(Loom *loom, BeatRef beat)
{
    Thread *thread = beat_find(beat, &plot_stage_event) ? NULL : plot_behind(loom, beat);
    EACH (const HappeningRef, entry, beat->entries) {
        bool harm = (*entry)->type == &hurt_event && thread && !thread->stage;
        bool onlooker = (*entry)->type == &witnessed_event && beat->shape == BEAT_EXCHANGE;
        if (harm)
            thread = thread_of_harm(loom, *entry);
        else if (!thread && !onlooker)
            thread = thread_of_entry(loom, *entry);
    }
    return thread;
}

/* A quarrel ends when its last grudge is made up. */
static void follow_quarrel(const Loom *loom, BeatRef beat)
{
    EACH (const HappeningRef, entry, beat->entries) {
        const EventType *type = (*entry)->type;
        if (type != &grudge_event && type != &mended_event)
            continue;
        Sym key = pair_of(loom->world, (*entry)->subject, second_named(loom->world, *entry)).key;
        Thread *thread = key ? thread_keyed(loom, key) : NULL;
        if (!thread || !thread->beats.count || thread->beats.at[thread->beats.count - 1] != beat)
            continue;
        unsigned bit = (*entry)->subject == thread->a ? 1 : 2;
        thread->grudges = type == &grudge_event ? thread->grudges | bit : thread->grudges & ~bit;
        thread->ended = !thread->grudges;
    }
}

static void add_beat(Thread *thread, BeatRef beat)
{
    for (uint32_t i = 0; thread->stage && i < thread->beats.count; i++)
        if (thread->beats.at[i] == beat)
            return;
    vec_push(&thread->beats, beat);
    thread->rank = greater(thread->rank, beat->rank);
    if (thread->beats.count <= BEATS_RANKED)
        thread->worth += beat->rank;
}

static void take_beat(Loom *loom, Thread *thread, BeatRef beat)
{
    /* A thread begins with its cause, and a plot's stage with whatever moved it on. */
    BeatRef cause = cause_of(loom->tale, beat);
    if (cause && (!thread->beats.count || beat_find(beat, &plot_stage_event)) &&
        index_find(&loom->told, cause))
        add_beat(thread, cause);
    add_beat(thread, beat);
    index_put(&loom->by_beat, (uintptr_t)beat, number_of(loom, thread));
    for (uint32_t i = 0; !thread->about && i < beat->own; i++)
        if (beat->entries.at[i]->type == &exchange_end_event)
            thread->about = happening_text(beat->entries.at[i], "about");
    if (!thread->about)
        thread->about = happening_text(beat_find(beat, &grudge_event), "about");
    if (!thread->stage) {
        thread->ended |=
            beat_find(beat, &killed_event) || (!thread->b && beat_find(beat, &up_event));
        follow_quarrel(loom, beat);
    }
}

/* Writing */

static void put_title(Writer *out, const Tale *tale, const Thread *thread)
{
    Prose title = {tale};
    if (thread->stage) {
        const char *given = happening_text(thread->stage, "title");
        const char *plot = happening_text(thread->stage, "plot");
        prose_add(&title, given ? given : plot ? id_words(plot).text : "a story");
        if (!given)
            capitalize(&title.text, 0);
    } else if (thread->crime) {
        prose_person(&title, thread->a);
        prose_add(&title, " and ");
        kind_words(tale->world, "the", thread->crime->text, &title.text);
    } else if (thread->b) {
        prose_people(&title, &(People){(PersonId[]){thread->a, thread->b}, 2});
        if (thread->about)
            put_format(&title.text, " fall out over %s", thread->about);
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

static void put_plot(Writer *out, HappeningRef stage)
{
    if (!happening_text(stage, "plot"))
        return;
    put_text(put_key(out, "plot"), happening_text(stage, "plot"));
    put_json(put_key(out, "cast"), json_object_get(stage->data, "cast"));
}

static void put_thread(Writer *out, const Tale *tale, Thread *thread)
{
    beats_sort_by_time(&thread->beats);
    put_object(out);
    put_sym(put_key(out, "id"),
            thread->repeat ? sym_format(tale->world, "%s#%u", thread->key->text, thread->repeat + 1)
                           : thread->key);
    put_array(put_key(out, "keys"));
    EACH (const Sym, key, thread->keys)
        put_sym(out, *key);
    put_array_end(out);
    put_title(out, tale, thread);
    put_plot(out, thread->stage);
    Index listed = {0};
    BeatRef first = thread->beats.at[0], last = thread->beats.at[thread->beats.count - 1];
    Fixed end = first->t;
    put_array(put_key(out, "people"));
    EACH (const BeatRef, beat, thread->beats) {
        put_new_people(out, &(*beat)->who, &listed);
        put_new_people(out, &(*beat)->with, &listed);
        end = (*beat)->end > end ? (*beat)->end : end;
    }
    put_array_end(out);
    index_free(&listed);
    put_serial(put_key(out, "beats"), tale, &thread->beats);
    put_fixed(put_key(out, "t"), first->t);
    put_fixed(put_key(out, "end"), end);
    put_real(put_key(out, "score"), clamp01(thread->rank));
    Fixed now = tale->options.until < tale->world->now ? tale->options.until : tale->world->now;
    put_bool(put_key(out, "active"), now - end <= DAY);
    put_bool(put_key(out, "ended"), thread->ended);
    put_int(put_key(out, "seq"), thread->stage ? thread->stage->seq : last->lead->seq);
    put_because(out, happening_because(first->entries.at[0]));
    put_object_end(out);
}

/* Ranking */

static bool is_thread(const Tale *tale, const Thread *thread)
{
    return thread && thread->beats.count >= (thread->stage ? 1 : 2) &&
           fixed(thread->rank) >= fixed(tale->options.min);
}

static int best_first(const void *left, const void *right)
{
    const Thread *a = left, *b = right;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    if (a->beats.count != b->beats.count)
        return a->beats.count > b->beats.count ? -1 : 1;
    return sym_compare(a->key, b->key);
}

static void rank_threads(Loom *loom)
{
    if (loom->threads.count < 2)
        return;
    EACH (Thread, thread, loom->threads)
        thread->worth *= (thread->stage ? PLOTTED : 1) * (thread->ended ? ENDED : 1);
    stable_sort(loom->threads.at, loom->threads.count, sizeof(Thread), best_first);
    Index seen = {0};
    EACH (Thread, thread, loom->threads) {
        const char *plot = happening_text(thread->stage, "plot");
        const char *kind = plot ? plot : thread->crime ? thread->crime->text : "|";
        thread->worth *= staleness(&seen, text_hash(kind, strlen(kind)) | 1, SAME_KIND);
    }
    index_free(&seen);
    stable_sort(loom->threads.at, loom->threads.count, sizeof(Thread), best_first);
}

/* Gives each thread its beats, and returns the beats that are in none. */
static BeatList weave(Loom *loom)
{
    const Tale *tale = loom->tale;
    EACH (const BeatRef, beat, tale->told)
        index_link(&loom->told, *beat, *beat);
    EACH (const BeatRef, beat, tale->told) {
        Thread *thread = thread_of_beat(loom, *beat);
        if (thread)
            take_beat(loom, thread, *beat);
    }
    BeatList rest = {0};
    EACH (const BeatRef, beat, tale->told)
        if (beat_score(*beat) >= tale->options.min &&
            !is_thread(tale, thread_at(loom, index_get(&loom->by_beat, (uintptr_t)*beat))))
            vec_push(&rest, *beat);
    return rest;
}

void put_threads(Writer *out, const Tale *tale)
{
    Loom loom = {tale, tale->world};
    BeatList rest = weave(&loom);
    rank_threads(&loom);
    int32_t written = 0;
    put_array(put_key(out, "threads"));
    EACH (Thread, thread, loom.threads) {
        if (is_thread(tale, thread) && written++ < tale->options.limit)
            put_thread(out, tale, thread);
        vec_free(&thread->beats);
        vec_free(&thread->keys);
    }
    put_array_end(out);
    keep_best_beats(&rest, (uint32_t)tale->options.limit);
    put_beats(put_key(out, "rest"), tale, &rest);
    vec_free(&rest);
    vec_free(&loom.threads);
    index_free(&loom.by_key);
    index_free(&loom.last_harm);
    index_free(&loom.by_beat);
    index_free(&loom.told);
}

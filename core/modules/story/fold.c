/* From events to scored beats. */
#include "core/base/sort.h"
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/plots/plots.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/events.h"
#include <stdlib.h>
#include <string.h>

enum { RUMOR_DAYS = 14 };

static uint64_t key_of(uint64_t a, uint64_t b)
{
    return luck_mix(a, b) | 1;
}

/* The number of the beat filed under this key, which is begun if there is none. */
static uint32_t beat_under(Tale *tale, Index *filed, uint64_t key, BeatShape shape)
{
    uint32_t number = (uint32_t)index_get(filed, key);
    if (!number) {
        vec_push(&tale->beats, (Beat){shape});
        index_put(filed, key, number = tale->beats.count);
    }
    return number;
}

static void note_present(const World *world, Index *present, HappeningRef happening, Fixed t)
{
    for (size_t i = 0; i < json_array_size(happening->who); i++)
        index_put(present,
                  key_of((uint64_t)t, person_named(world, json_array_get(happening->who, i))),
                  happening->beat);
}

/* Events that name no exchange, but belong to one that their person is in at that very moment. */
static uint32_t exchange_attended(const World *world, const Index *present, HappeningRef happening)
{
    const EventType *type = happening->type;
    PersonId person = happening->subject;
    if (type == &witnessed_event)
        person = happening_person(world, happening, "actor");
    else if (type != &felt_event && type != &did_event && type != &down_event &&
             type != &killed_event && type != &gone_event)
        return 0;
    return person ? (uint32_t)index_get(present, key_of((uint64_t)happening->t, person)) : 0;
}

static void fold_exchanges(Tale *tale)
{
    const World *world = tale->world;
    Index by_id = {0}, present = {0};
    EACH (Happening, happening, tale->happenings) {
        const char *id = happening_exchange(happening);
        if (!id)
            continue;
        happening->beat = beat_under(tale, &by_id, sym(world, id)->hash | 1, BEAT_EXCHANGE);
        note_present(world, &present, happening, happening->t);
        if (happening->type == &exchange_end_event)
            note_present(world, &present, happening, fixed(happening_number(happening, "t")));
    }
    EACH (Happening, happening, tale->happenings) {
        if (happening->beat)
            continue;
        happening->beat = exchange_attended(world, &present, happening);
        if (happening->beat && happening->type == &witnessed_event)
            note_present(world, &present, happening, happening->t);
        if (happening->beat && happening->type == &felt_event)
            happening->weight = 0;
    }
    index_free(&by_id);
    index_free(&present);
}

/* Making up counts for nothing if the same exchange leaves a new grudge. */
static void drop_spoiled_mending(Tale *tale)
{
    Index mended = {0};
    EACH (Happening, happening, tale->happenings) {
        uint64_t key = key_of(happening->beat, happening->subject);
        if (happening->beat && happening->type == &mended_event)
            index_put(&mended, key, (uintptr_t)happening);
        else if (happening->type == &grudge_event && index_get(&mended, key))
            ((Happening *)index_pointer(&mended, key))->weight = 0;
    }
    index_free(&mended);
}

/* All the tellings of one piece of news in a day are one beat; in threads, all those within
 * RUMOR_DAYS of the first. A lie is other news. */
static void fold_rumors(Tale *tale)
{
    static const char *const keys[] = {"key", "v", "about"};
    Index by_news = {0};
    Writer news = {0};
    EACH (Happening, happening, tale->happenings) {
        if (happening->type != &told_event || happening->words)
            continue;
        writer_clear(&news);
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (json_object_get(happening->data, keys[i]))
                put_json(&news, json_object_get(happening->data, keys[i]));
        bool lie = json_is_true(json_object_get(happening->data, "lie")) &&
                   (!tale->options.as || tale->options.as == happening->subject);
        put_int(&news, lie ? happening->subject : NOBODY);
        uint64_t key = text_hash(news.at, news.size) | 1;
        uintptr_t earlier = index_get(&by_news, key);
        int64_t days = tale->options.read == READ_THREADS ? RUMOR_DAYS : 1;
        if (earlier && day_of(happening->t) - day_of(tale->beats.at[earlier - 1].t) >= days)
            index_remove(&by_news, key);
        happening->beat = beat_under(tale, &by_news, key, BEAT_RUMOR);
        if (happening->beat != earlier)
            tale->beats.at[happening->beat - 1].t = happening->t;
    }
    index_free(&by_news);
    writer_free(&news);
}

/* The end of an action that began before the span is left out. */
static void fold_actions_and_minutes(Tale *tale)
{
    Index acting = {0}, minutes = {0};
    EACH (Happening, happening, tale->happenings) {
        const EventType *type = happening->type;
        uint64_t person = (uint64_t)happening->subject + 1;
        if (happening->beat)
            continue;
        if (type == &started_event) {
            index_remove(&acting, person);
            happening->beat = beat_under(tale, &acting, person, BEAT_ACTION);
        } else if ((type == &finished_event || type == &stopped_event) && !happening->words) {
            happening->beat = (uint32_t)index_get(&acting, person);
            index_remove(&acting, person);
        } else {
            uint64_t key = happening->subject && type != &plot_stage_event
                               ? key_of((uint64_t)floor_div(happening->t, MINUTE), person)
                               : key_of((uint64_t)happening->seq, 0);
            happening->beat = beat_under(tale, &minutes, key, BEAT_MINUTE);
        }
    }
    index_free(&acting);
    index_free(&minutes);
}

HappeningRef beat_find(const Beat *beat, const EventType *type)
{
    for (uint32_t i = beat->own; i-- > 0;)
        if (beat->entries.at[i]->type == type)
            return beat->entries.at[i];
    return NULL;
}

static void add_other(Beat *beat, PersonId person)
{
    if (person && !people_have(&beat->who, person) && !people_have(&beat->with, person))
        vec_push(&beat->with, person);
}

static void cast_exchange(const World *world, Beat *beat, HappeningRef head)
{
    const json_t *members = json_object_get(head->data, "who");
    for (size_t i = 0; i < json_array_size(members); i++) {
        PersonId member = person_named(world, json_array_get(members, i));
        if (!beat->who.count && member)
            vec_push(&beat->who, member);
        add_other(beat, member);
    }
    beat->t = fixed(happening_number(head, "t"));
    beat->has_end = head->type == &exchange_end_event;
    beat->end = head->t;
}

/* Works out who is in it, where and when. */
static void cast(const World *world, Beat *beat)
{
    HappeningRef first = beat->entries.at[0], last = beat->entries.at[beat->entries.count - 1];
    beat->own = beat->entries.count;
    beat->t = first->t;
    EACH (const HappeningRef, entry, beat->entries)
        if (!beat->place)
            beat->place = happening_def(world, *entry, "place", &place_table);
    HappeningRef head = beat_find(beat, &exchange_end_event);
    if (!head)
        head = beat_find(beat, &exchange_start_event);
    if (head) {
        cast_exchange(world, beat, head);
        return;
    }
    if (first->subject)
        vec_push(&beat->who, first->subject);
    EACH (const HappeningRef, entry, beat->entries)
        for (size_t i = 0; i < json_array_size((*entry)->who); i++)
            add_other(beat, person_named(world, json_array_get((*entry)->who, i)));
    beat->has_end = beat->shape == BEAT_ACTION && last != first;
    beat->end = last->t;
}

/* Of what happened and in which minute, or for a report on which day. It leaves out to whom, why,
 * and when it ended. */
static uint64_t likeness(const World *world, const Beat *beat, Writer *scratch)
{
    writer_clear(scratch);
    put_int(scratch, floor_div(beat->t, beat_find(beat, &report_event) ? DAY : MINUTE));
    for (uint32_t i = 0; i < (beat->shape == BEAT_ACTION ? 1 : beat->own); i++) {
        HappeningRef entry = beat->entries.at[i];
        const char *key;
        json_t *value;
        put_text(scratch, entry->type->name);
        json_object_foreach ((json_t *)entry->data, key, value)
            if (person_named(world, value) != entry->subject &&
                !opens_with_one_of(key, " t end layer because "))
                put_json(scratch, value);
    }
    return text_hash(scratch->at, scratch->size) | 1;
}

static void absorb(Beat *into, Beat *beat)
{
    vec_push(&into->who, beat->who.at[0]);
    EACH (const HappeningRef, entry, beat->entries)
        vec_push(&into->entries, *entry);
    into->has_end &= beat->has_end;
    into->end = beat->end > into->end ? beat->end : into->end;
    beat->entries.count = 0;
}

static void fold_alike(Tale *tale)
{
    Index first_of = {0}, joined = {0};
    Writer scratch = {0};
    EACH (Beat, beat, tale->beats) {
        if (beat->shape == BEAT_EXCHANGE || beat->shape == BEAT_RUMOR || beat->who.count != 1)
            continue;
        uint64_t key = likeness(tale->world, beat, &scratch);
        Beat *first = index_pointer(&first_of, key);
        if (!first)
            index_put(&first_of, key, (uintptr_t)beat);
        else if (!index_get(&joined, key_of(key, beat->who.at[0])))
            absorb(first, beat);
        index_put(&joined, key_of(key, beat->who.at[0]), 1);
    }
    index_free(&first_of);
    index_free(&joined);
    writer_free(&scratch);
}

/* The greatest factor among those of its people who have one. */
static double focus_on(const Tale *tale, const Beat *beat)
{
    double factor = -1;
    EACH (const Focus, focus, tale->options.focus)
        if (people_have(&beat->who, focus->person) || people_have(&beat->with, focus->person))
            factor = greater(factor, focus->factor);
    return factor < 0 ? 1 : factor;
}

/* score = weight × (1 + 1 / the beats that have its kind) × focus, for its best entry. */
static void score_beats(Tale *tale)
{
    Index beats_with = {0}, counted_in = {0};
    EACH (const Beat, beat, tale->beats) {
        EACH (const HappeningRef, entry, beat->entries) {
            uintptr_t sort = (uintptr_t)(*entry)->sort;
            if (index_get(&counted_in, sort) != (uintptr_t)beat)
                index_put(&beats_with, sort, index_get(&beats_with, sort) + 1);
            index_put(&counted_in, sort, (uintptr_t)beat);
        }
    }
    EACH (Beat, beat, tale->beats) {
        double focus = focus_on(tale, beat);
        EACH (const HappeningRef, entry, beat->entries) {
            double count = (double)index_get(&beats_with, (uintptr_t)(*entry)->sort);
            double rank = (*entry)->weight * (1 + 1 / count) * focus;
            if (rank > beat->rank) {
                beat->rank = rank;
                beat->lead = *entry;
            }
        }
    }
    index_free(&beats_with);
    index_free(&counted_in);
}

/* What someone's needs, routine or job call for, and whatever else they did more than once. */
static void drop_routine(Tale *tale)
{
    Index times = {0};
    for (int pass = 0; pass < 2; pass++) {
        EACH (Beat, beat, tale->beats) {
            HappeningRef lead = beat->lead;
            if (beat->shape != BEAT_ACTION || !lead || lead->weight > EVERYDAY_WEIGHT)
                continue;
            uint64_t key = key_of(lead->sort->hash, lead->subject);
            if (!pass)
                index_put(&times, key, index_get(&times, key) + 1);
            else if (index_get(&times, key) > 1 || happening_says(lead, "layer", "need") ||
                     happening_says(lead, "layer", "routine") ||
                     happening_says(lead, "layer", "job"))
                beat->lead = NULL;
        }
    }
    index_free(&times);
}

static bool concerns(const World *world, const Beat *beat, PersonId person, bool or_public)
{
    EACH (const HappeningRef, entry, beat->entries)
        if (happening_involves(world, *entry, person) ||
            (or_public && (*entry)->type->sight == SEEN_BY_ALL))
            return true;
    return false;
}

static bool has_words(const Tale *tale, const Beat *beat)
{
    Prose prose = {tale};
    tell_beat(&prose, beat);
    bool worded = prose.text.size > 0;
    prose_free(&prose);
    return worded;
}

static bool is_told(const Tale *tale, const Beat *beat)
{
    const StoryOptions *options = &tale->options;
    return beat->lead && (beat_score(beat) >= options->min || options->read == READ_THREADS) &&
           (!options->who || concerns(tale->world, beat, options->who, false)) &&
           (!options->as || concerns(tale->world, beat, options->as, true)) &&
           has_words(tale, beat);
}

static int oldest_first(const void *left, const void *right)
{
    BeatRef a = *(const BeatRef *)left, b = *(const BeatRef *)right;
    if (a->t != b->t)
        return a->t < b->t ? -1 : 1;
    return a->entries.at[0]->seq < b->entries.at[0]->seq ? -1 : 1;
}

void beats_sort_by_time(BeatList *beats)
{
    if (beats->count > 1)
        stable_sort((void *)beats->at, beats->count, sizeof(BeatRef), oldest_first);
}

static void leave_unfolded(Tale *tale)
{
    EACH (Happening, happening, tale->happenings) {
        const EventType *type = happening->type;
        bool action = type == &started_event || type == &finished_event || type == &stopped_event;
        bool exchange = type == &exchange_start_event || type == &exchange_end_event ||
                        type == &exchange_escalated_event;
        vec_push(&tale->beats, (Beat){action     ? BEAT_ACTION
                                      : exchange ? BEAT_EXCHANGE
                                                 : BEAT_MINUTE,
                                      .lead = happening});
        happening->beat = tale->beats.count;
    }
}

void tale_fold(Tale *tale, const json_t *events)
{
    tale_read(tale, events);
    if (tale->unfolded) {
        leave_unfolded(tale);
    } else {
        fold_exchanges(tale);
        drop_spoiled_mending(tale);
        fold_rumors(tale);
        fold_actions_and_minutes(tale);
    }
    EACH (const Happening, happening, tale->happenings)
        if (happening->beat)
            vec_push(&tale->beats.at[happening->beat - 1].entries, happening);
    EACH (Beat, beat, tale->beats)
        cast(tale->world, beat);
    if (!tale->unfolded)
        fold_alike(tale);
    score_beats(tale);
    if (tale->options.read != READ_BEATS && tale->options.read != READ_TELL)
        drop_routine(tale);
    EACH (const Beat, beat, tale->beats)
        if (is_told(tale, beat))
            vec_push(&tale->told, beat);
    if (!tale->unfolded)
        beats_sort_by_time(&tale->told);
}

void tale_free(Tale *tale)
{
    EACH (Beat, beat, tale->beats) {
        vec_free(&beat->entries);
        vec_free(&beat->who);
        vec_free(&beat->with);
    }
    vec_free(&tale->beats);
    vec_free(&tale->told);
    vec_free(&tale->happenings);
}

/* The view `chronicle`, and the module. */
#include "core/base/sort.h"
#include "core/modules/exchange/definitions/kinds.h"
#include "core/modules/plots/plots.h"
#include "core/modules/relations/deed.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/sight.h"
#include <stdlib.h>
#include <string.h>

/* In picking the best, a beat counts for this much for each better one of its kind, and for each
 * better one about the same people. */
#define SAME_KIND 0.8
#define SAME_PEOPLE 0.6

static void put_people(Writer *out, const People *people)
{
    put_array(out);
    EACH (const PersonId, person, *people)
        put_person(out, *person);
    put_array_end(out);
}

static void put_kinds(Writer *out, const Beat *beat)
{
    Index listed = {0};
    put_array(out);
    EACH (const HappeningRef, entry, beat->entries) {
        if (!index_find(&listed, (*entry)->type))
            put_text(out, (*entry)->type->name);
        index_link(&listed, (*entry)->type, *entry);
    }
    put_array_end(out);
    index_free(&listed);
}

static const char *exchange_id(const Beat *beat)
{
    const char *id = NULL;
    for (uint32_t i = 0; !id && i < beat->own; i++)
        id = happening_exchange(beat->entries.at[i]);
    return id;
}

static void put_beat(Writer *out, const Tale *tale, const Beat *beat)
{
    put_object(out);
    put_int(put_key(out, "seq"), beat->lead->seq);
    put_fixed(put_key(out, "t"), beat->t);
    if (beat->has_end)
        put_fixed(put_key(out, "end"), beat->end);
    put_people(put_key(out, "who"), &beat->who);
    put_people(put_key(out, "with"), &beat->with);
    if (beat->place)
        put_def(put_key(out, "place"), beat->place);
    if (beat->shape == BEAT_EXCHANGE)
        put_text(put_key(out, "exchange"), exchange_id(beat));
    const char *title = happening_text(beat_find(beat, &plot_stage_event), "title");
    if (title)
        put_text(put_key(out, "title"), title);
    put_kinds(put_key(out, "kinds"), beat);
    put_real(put_key(out, "score"), beat_score(beat));
    Prose prose = {tale};
    tell_beat(&prose, beat);
    put_prose(out, "text", &prose);
    prose_free(&prose);
    put_array(put_key(out, "entries"));
    EACH (const HappeningRef, entry, beat->entries)
        put_int(out, (*entry)->seq);
    put_array_end(out);
    put_object_end(out);
}

void put_beats(Writer *out, const Tale *tale, const BeatList *beats)
{
    put_array(out);
    EACH (const BeatRef, beat, *beats)
        put_beat(out, tale, *beat);
    put_array_end(out);
}

void put_serial(Writer *out, const Tale *tale, const BeatList *beats)
{
    Introduced introduced = {0};
    Tale serial = *tale;
    serial.introduced = &introduced;
    put_beats(out, &serial, beats);
    introduced_free(&introduced);
}

typedef struct {
    BeatRef beat;
    double worth;
} Candidate;

/* Of equals, the fuller and then the newer. */
static int worthiest_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    if (a->beat->own != b->beat->own)
        return a->beat->own > b->beat->own ? -1 : 1;
    return a->beat->entries.at[0]->seq > b->beat->entries.at[0]->seq ? -1 : 1;
}

double staleness(Index *seen, uint64_t key, double factor)
{
    uintptr_t before = index_get(seen, key);
    index_put(seen, key, before + 1);
    return num_pow(factor, (double)before);
}

static uint64_t cast_key(const Beat *beat)
{
    uint64_t key = 0;
    EACH (const PersonId, person, beat->who)
        key += luck_scramble(*person);
    EACH (const PersonId, person, beat->with)
        key += luck_scramble(*person);
    return key | 1;
}

/* The stages of different plots are not of a kind. */
static uint64_t kind_key(const Beat *beat)
{
    const char *plot = happening_text(beat_find(beat, &plot_stage_event), "plot");
    return (plot ? text_hash(plot, strlen(plot)) : beat->lead->sort->hash) | 1;
}

void keep_best_beats(BeatList *beats, uint32_t count)
{
    if (beats->count <= count)
        return;
    Candidate *candidates = mem_new(beats->count * sizeof *candidates);
    for (uint32_t i = 0; i < beats->count; i++)
        candidates[i] = (Candidate){beats->at[i], beats->at[i]->rank};
    stable_sort(candidates, beats->count, sizeof *candidates, worthiest_first);
    Index seen = {0};
    for (Candidate *next = candidates; next < candidates + beats->count; next++) {
        next->worth *= staleness(&seen, kind_key(next->beat), SAME_KIND);
        next->worth *= staleness(&seen, cast_key(next->beat), SAME_PEOPLE);
    }
    stable_sort(candidates, beats->count, sizeof *candidates, worthiest_first);
    beats->count = count;
    for (uint32_t i = 0; i < count; i++)
        beats->at[i] = candidates[i].beat;
    beats_sort_by_time(beats);
    index_free(&seen);
    free(candidates);
}

static void put_paragraph(Writer *out, const Tale *tale, const BeatRef *beats, uint32_t count)
{
    Prose prose = {tale};
    for (uint32_t i = 0; i < count; i++)
        tell_beat(&prose, beats[i]);
    put_prose(out, "text", &prose);
    prose_free(&prose);
}

static const struct DayPart {
    int hour;
    const char *name;
} day_parts[] = {{5, "dawn"}, {8, "morning"}, {12, "afternoon"}, {17, "evening"}, {21, "night"}};

/* Gives when it began. A night belongs to the day on which it begins. */
static Fixed day_part_of(Fixed t, const char **name)
{
    Fixed midnight = day_of(t - day_parts[0].hour * HOUR) * DAY;
    const struct DayPart *part = &day_parts[COUNT_OF(day_parts) - 1];
    while (part > day_parts && midnight + part->hour * HOUR > t)
        part--;
    *name = part->name;
    return midnight + part->hour * HOUR;
}

static void put_paragraphs(Writer *out, const Tale *tale)
{
    const BeatList *beats = &tale->told;
    put_array(put_key(out, "paragraphs"));
    for (uint32_t first = 0, next = 0; first < beats->count; first = next) {
        const char *name, *other;
        Fixed start = day_part_of(beats->at[first]->t, &name);
        while (next < beats->count && day_part_of(beats->at[next]->t, &other) == start)
            next++;
        put_object(out);
        put_fixed(put_key(out, "t"), start);
        put_int(put_key(out, "day"), day_of(start));
        put_text(put_key(out, "part"), name);
        put_paragraph(out, tale, beats->at + first, next - first);
        put_object_end(out);
    }
    put_array_end(out);
}

static void put_reading(Writer *out, Tale *tale)
{
    Read read = tale->options.read;
    if (read == READ_RECAP || read == READ_RECOUNT)
        keep_best_beats(&tale->told, (uint32_t)tale->options.limit);
    if (read == READ_TELL) {
        put_paragraphs(out, tale);
        return;
    }
    if (read != READ_BEATS)
        put_paragraph(out, tale, tale->told.at, tale->told.count);
    (read == READ_BEATS ? put_beats : put_serial)(put_key(out, "beats"), tale, &tale->told);
}

static bool render(const World *world, const void *args, const json_t *events, Writer *out,
                   Errors *errors)
{
    Tale tale = {world, story_options(world, args)};
    EventSpan span;
    story_span(world, args, &span, errors);
    tale_fold(&tale, events);
    put_object(out);
    put_fixed(put_key(out, "t"), world->now);
    put_fixed(put_key(out, "since"), tale.options.since);
    put_fixed(put_key(out, "until"), tale.options.until);
    put_page(out, &tale, events, span.most);
    if (tale.options.read == READ_THREADS)
        put_threads(out, &tale);
    else
        put_reading(out, &tale);
    put_object_end(out);
    tale_free(&tale);
    return true;
}

/* An expression could read anything. */
static bool allow_reading(const World *world, const void *args, Errors *errors)
{
    (void)world;
    return allow_without(((const StoryOptions *)args)->style.words.count, PATH_KEY(NULL, "words"),
                         errors);
}

/* A friendly exchange is seen, and so becomes news, only when it goes wrong. */
static Wording word_exchange_kind(const World *world, Sym id)
{
    const Kind *kind = def_find(world, &kind_table, id);
    if (!kind)
        return (Wording){0};
    Wording wording = {.label = kind_label(kind), .talk = kind->topics.count > 0};
    if (kind_is_hostile(kind) || def_find(world, &deed_table, id)) {
        wording.tell = kind_tell(kind)->count ? kind_tell(kind)->at[0]->text : NULL;
    } else {
        wording.tell = "fell out with {with}";
        wording.friendly = true;
    }
    return wording;
}

static void open_module(World *world)
{
    speech_callbacks(world)->wording = word_exchange_kind;
}

static const Outline chronicle_shape = {
    "{'t': 'number', 'since': 'number', 'until': 'number', 'cut': 'boolean', 'before?': 'string', "
    "'missingBefore?': "
    "'number', 'text?': 'string',"
    " 'parts?': [{'#': 'TextPart', 'text': 'string', 'person?': 'string', 'place?': 'string'}],"
    " 'beats?': [{'#': 'Beat', 'seq': 'integer', 'title?': 'string', 't': 'number', 'end?': "
    "'number', 'who': ['string'], 'with':"
    " ['string'], 'place?': 'string', 'exchange?': 'string|null', 'kinds': ['string'], 'score':"
    " 'number', 'text': 'string', 'parts': ['TextPart'], 'entries': ['integer']}],"
    " 'paragraphs?': [{'t': 'number', 'day': 'integer', 'part': 'string', 'text': 'string',"
    " 'parts': ['TextPart']}], 'threads?': [{'id': 'string', 'keys': ['string'], 'title':"
    " 'string', 'parts': ['TextPart'], 'people': ['string'], 'beats': ['Beat'], 't': 'number',"
    " 'end': 'number', 'score': 'number', 'active': 'boolean', 'ended': 'boolean', 'seq': "
    "'integer',"
    " 'because?': 'integer|null', 'plot?': 'string', 'cast?': 'object'}], 'rest?': ['Beat']}",
};

const Module story_module = {
    .name = "story",
    .doc = "Events retold as prose.",
    .settings = &story_settings_type,
    .views =
        (const View[]){
            {"chronicle", "What happened in a span of time, in plain words.", &story_options_type,
             story_span, render, .shape = &chronicle_shape,
             .access = {TO_ALL, NULL, allow_reading, "told only what they saw, without `words`"}},
            {"causes/{seq}", "An event and what led to it, oldest first.", &causes_args_type,
             causes_span, causes_render, .shape = &causes_shape,
             .access = {TO_ALL, .doc = "told only the event itself, if they saw it"}},
            {"ties", "What has lately moved two people's regard, grudges and feud.",
             &ties_args_type, ties_span, ties_render, .shape = &ties_shape, .access = {TO_VIEWERS}},
            {0}},
    .open = open_module,
};

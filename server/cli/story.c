#include "server/cli/story.h"
#include "core/base/index.h"
#include "core/base/memory.h"
#include "server/cli/results.h"
#include <stdlib.h>
#include <string.h>

/* A day tells its best beats. Everyday ones only fill a quiet day out, and each is told once. */
enum { BEATS_A_DAY = 12, BEATS_A_QUIET_DAY = 4 };
#define EVERYDAY_SCORE 0.2
/* A run ends with a few threads from its last so many person-days. */
enum { THREADS_TOLD = 3, THREAD_PERSON_DAYS = 3000, BEATS_A_THREAD = 10 };

/* One reading of the chronicle. It is asked for before its events have happened, so its reader
 * collects them as they come. */
typedef struct {
    Writer args;
    Sim *reader;
} Reading;

struct Story {
    StoryKind kind;
    Fixed end;
    Fixed until; /* The end of the part being lived: a day, or the whole run. */
    Reading best, threads;
    Index everyday_told; /* By the hash of the text. */
};

/* A part is told from the events that follow its start, and from whichever others are in memory. */
static KithCode skip_earlier(void *context, KithQuery *query)
{
    (void)context, (void)query;
    return KITH_OK;
}

void story_follow(Story *story)
{
    sim_gather(story->best.reader, skip_earlier, NULL);
    if (story->threads.reader)
        sim_gather(story->threads.reader, skip_earlier, NULL);
}

/* A `limit` of 0 is the read's own. */
static void reading_open(Reading *reading, Sim *world, const char *read, Fixed since, Fixed until,
                         int limit)
{
    Writer *args = &reading->args;
    writer_clear(args);
    put_object(args);
    put_fixed(put_key(args, "since"), since);
    put_fixed(put_key(args, "until"), until);
    put_text(put_key(args, "read"), read);
    if (limit)
        put_int(put_key(args, "limit"), limit);
    put_object_end(args);
    sim_close(reading->reader);
    reading->reader = sim_reader(world);
    sim_view(world, NULL, "chronicle", writer_text(args), reading->reader);
}

static json_t *reading_render(Reading *reading, Sim *world)
{
    sim_view(world, NULL, "chronicle", writer_text(&reading->args), reading->reader);
    return json_loads(sim_answer(world).at, 0, NULL);
}

static void reading_close(Reading *reading)
{
    sim_close(reading->reader);
    writer_free(&reading->args);
}

static void open_part(Story *story, Sim *world, Fixed since)
{
    bool whole = story->kind == STORY_WHOLE;
    Fixed midnight = (world->status.now / DAY + 1) * DAY;
    story->until = whole && midnight < story->end ? midnight : story->end;
    reading_open(&story->best, world, "recap", since, story->until, whole ? BEATS_A_DAY : 0);
    story_follow(story);
}

Story *story_begin(StoryKind kind, Sim *world, Fixed end)
{
    Story *story = mem_new(sizeof *story);
    *story = (Story){kind, end};
    Fixed now = world->status.now;
    Fixed lately = end - THREAD_PERSON_DAYS * DAY / (world->status.people + 1);
    if (kind == STORY_RECAP)
        reading_open(&story->threads, world, "threads", lately > now ? lately : now, end,
                     THREADS_TOLD);
    open_part(story, world, now);
    return story;
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void print_beat(const json_t *beat, const char *title)
{
    print_time(fixed(json_number_value(json_object_get(beat, "t"))));
    printf(title ? "  [" : "  ");
    if (title) {
        print_plainly(title);
        printf("] ");
    }
    print_plainly(text_of(beat, "text"));
    printf("\n");
}

static bool is_everyday(const json_t *beat)
{
    return json_number_value(json_object_get(beat, "score")) <= EVERYDAY_SCORE;
}

/* Notes the beat's text as told. */
static bool is_new(Story *story, const json_t *beat)
{
    uint64_t key = text_hash(text_of(beat, "text"), strlen(text_of(beat, "text"))) | 1;
    bool fresh = !index_get(&story->everyday_told, key);
    index_put(&story->everyday_told, key, 1);
    return fresh;
}

static void tell_best(Story *story, Sim *world)
{
    json_t *chronicle = reading_render(&story->best, world), *beat;
    const json_t *beats = json_object_get(chronicle, "beats");
    int room = BEATS_A_QUIET_DAY, told = 0;
    size_t i;
    json_array_foreach (beats, i, beat)
        room -= !is_everyday(beat);
    json_array_foreach (beats, i, beat) {
        if (story->kind == STORY_WHOLE && is_everyday(beat)) {
            if (room <= 0 || !is_new(story, beat))
                continue;
            room--;
        }
        print_beat(beat, text_of(beat, "title"));
        told++;
    }
    if (told)
        printf("\n");
    json_decref(chronicle);
}

/* A long one is told by its beginning and its end. */
static void print_thread(const json_t *thread)
{
    const json_t *beats = json_object_get(thread, "beats");
    size_t count = json_array_size(beats), half = BEATS_A_THREAD / 2;
    print_plainly(text_of(thread, "title"));
    printf("\n");
    for (size_t i = 0; i < count; i++) {
        if (i == half && count > BEATS_A_THREAD) {
            printf("  ...\n");
            i = count - half;
        }
        printf("  ");
        print_beat(json_array_get(beats, i), NULL);
    }
    printf("\n");
}

Fixed story_next_pause(const Story *story)
{
    return story->until < story->end ? story->until : NEVER;
}

void story_pause(Story *story, Sim *world)
{
    tell_best(story, world);
    open_part(story, world, world->status.now + 1); /* Midnight itself has been told. */
}

void story_end(Story *story, Sim *world)
{
    tell_best(story, world);
    if (!story->threads.reader)
        return;
    json_t *chronicle = reading_render(&story->threads, world), *thread;
    size_t i;
    json_array_foreach (json_object_get(chronicle, "threads"), i, thread)
        print_thread(thread);
    json_decref(chronicle);
}

void story_free(Story *story)
{
    if (!story)
        return;
    reading_close(&story->best);
    reading_close(&story->threads);
    index_free(&story->everyday_told);
    free(story);
}

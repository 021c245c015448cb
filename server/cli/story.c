#include "server/cli/story.h"
#include "core/base/memory.h"
#include "server/cli/results.h"
#include <stdlib.h>
#include <string.h>

enum { BEATS_A_DAY = 25 };

struct Story {
    StoryKind kind;
    Fixed end;
    /* For the part being lived: a day, or the whole run. */
    Fixed until;
    Writer args;
    Sim *reader;
};

/* A part is told from the events that follow its start, and from whichever others are in memory. */
static KithCode skip_earlier(void *context, KithQuery *query)
{
    (void)context, (void)query;
    return KITH_OK;
}

void story_follow(Story *story)
{
    sim_gather(story->reader, skip_earlier, NULL);
}

/* The chronicle is asked for before its events have happened, so the reader collects them as they
 * come. */
static void open_part(Story *story, Sim *world, Fixed since)
{
    Fixed midnight = (world->status.now / DAY + 1) * DAY;
    story->until = story->kind == STORY_WHOLE && midnight < story->end ? midnight : story->end;
    Writer *args = &story->args;
    writer_clear(args);
    put_object(args);
    put_fixed(put_key(args, "since"), since);
    put_fixed(put_key(args, "until"), story->until);
    put_text(put_key(args, "read"), "recap");
    if (story->kind == STORY_WHOLE)
        put_int(put_key(args, "limit"), BEATS_A_DAY);
    put_object_end(args);
    sim_close(story->reader);
    story->reader = sim_reader(world);
    sim_view(world, NULL, "chronicle", writer_text(args), story->reader);
    story_follow(story);
}

Story *story_begin(StoryKind kind, Sim *world, Fixed end)
{
    Story *story = mem_new(sizeof *story);
    *story = (Story){kind, end};
    open_part(story, world, world->status.now);
    return story;
}

static json_t *render(Story *story, Sim *world)
{
    sim_view(world, NULL, "chronicle", writer_text(&story->args), story->reader);
    return json_loads(sim_answer(world).at, 0, NULL);
}

static void tell(Story *story, Sim *world)
{
    json_t *chronicle = render(story, world);
    const json_t *beats = json_object_get(chronicle, "beats");
    for (size_t i = 0; i < json_array_size(beats); i++) {
        const json_t *beat = json_array_get(beats, i);
        print_time(fixed(json_number_value(json_object_get(beat, "t"))));
        printf("  ");
        print_plainly(json_string_value(json_object_get(beat, "text")));
        printf(i + 1 < json_array_size(beats) ? "\n" : "\n\n");
    }
    json_decref(chronicle);
}

Fixed story_next_pause(const Story *story)
{
    return story->until < story->end ? story->until : NEVER;
}

void story_pause(Story *story, Sim *world)
{
    tell(story, world);
    open_part(story, world, world->status.now + 1); /* Midnight itself has been told. */
}

void story_end(Story *story, Sim *world)
{
    tell(story, world);
}

void story_free(Story *story)
{
    if (!story)
        return;
    sim_close(story->reader);
    writer_free(&story->args);
    free(story);
}

#include "server/cli/results.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool results_open(Results *results, const Arguments *arguments)
{
    *results = (Results){.json = option_flag(arguments, "json")};
    return output_open(&results->events, arguments, "events") &&
           output_open(&results->state, arguments, "state");
}

bool results_leave_room(const Results *results)
{
    return !results->json && results->events.file != stdout && results->state.file != stdout;
}

static void take_event(void *context, const World *world, const Event *event)
{
    (void)world;
    Results *results = context;
    uintptr_t place = index_get(&results->places, (uintptr_t)event->type);
    if (!place) {
        vec_push(&results->tallies, (Tally){event->type});
        place = results->tallies.count;
        index_put(&results->places, (uintptr_t)event->type, place);
    }
    results->tallies.at[place - 1].count++;
    if (results->events.file) {
        output_write(&results->events, event->json, event->size);
        output_write(&results->events, "\n", 1);
    }
}

Sink results_sink(Results *results)
{
    return results->json || results->events.file ? (Sink){take_event, results} : (Sink){0};
}

static void write_state(Output *output, const World *world)
{
    char buffer[16 << 10];
    Writer out = {.at = buffer, .room = sizeof buffer, .drain = output_write, .context = output};
    world_write_state(world, &out);
    put_newline(&out);
    writer_flush(&out);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Tally *)a)->type->name, ((const Tally *)b)->type->name);
}

static void print_json(Results *results, const World *world)
{
    Writer out = {0};
    put_object(&out);
    put_fixed(put_key(&out, "t"), world_now(world));
    put_hex(put_key(&out, "hash"), world_hash(world).whole);
    put_int(put_key(&out, "inputs"), world_input_count(world));
    put_int(put_key(&out, "events"), world_event_count(world));
    put_int(put_key(&out, "people"), world_population(world));
    put_object(put_key(&out, "counts"));
    if (results->tallies.count)
        qsort(results->tallies.at, results->tallies.count, sizeof(Tally), by_name);
    EACH (const Tally, tally, results->tallies)
        put_int(put_key(&out, tally->type->name), tally->count);
    put_object_end(&out);
    put_object_end(&out);
    puts(writer_text(&out));
    writer_free(&out);
}

void results_write(Results *results, const World *world)
{
    if (results->state.file)
        write_state(&results->state, world);
    if (results->json)
        print_json(results, world);
}

int results_close(Results *results, int status)
{
    bool written = output_close(&results->events, status != STATUS_USAGE);
    written &= output_close(&results->state, status != STATUS_USAGE);
    vec_free(&results->tallies);
    index_free(&results->places);
    return written || status != STATUS_OK ? status : STATUS_USAGE;
}

void print_count(int64_t count, const char *one, const char *many)
{
    printf("%" PRId64 " %s", count, count == 1 ? one : many);
}

void print_time(Fixed t)
{
    printf("day %" PRId64 ", %02d:%02d", t / DAY, (int)(t % DAY / HOUR), (int)(t % HOUR / MINUTE));
}

void print_standing(const World *world)
{
    printf("t = %s (", time_text(world_now(world)).text);
    print_time(world_now(world));
    printf("): ");
    print_count(world_population(world), "person, ", "people, ");
    print_count(world_input_count(world), "input, ", "inputs, ");
    print_count(world_event_count(world), "event, ", "events, ");
    printf("hash %016" PRIx64 "\n", world_hash(world).whole);
}

void print_plainly(const char *text)
{
    for (; text && *text; text++)
        putchar((unsigned char)*text < ' ' || *text == '\x7f' ? ' ' : *text);
}

#include "server/cli/results.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool results_open(Results *results, const Arguments *arguments)
{
    *results = (Results){.json = option_flag(arguments, "json"), .counts = json_object()};
    return output_open(&results->events, arguments, "events") &&
           output_open(&results->state, arguments, "state");
}

bool results_leave_room(const Results *results)
{
    return !results->json && results->events.file != stdout && results->state.file != stdout;
}

static bool write_event(void *output, const KithEvent *event)
{
    output_write(output, event->json, event->size);
    output_write(output, "\n", 1);
    return true;
}

SimOptions results_options(Results *results)
{
    results->tap = event_tap(write_event, &results->events);
    return (SimOptions){{.monitor = results->json ? "counts" : NULL},
                        results->events.file ? &results->tap : NULL};
}

void results_add_counts(void *context, Sim *world, SimOptions *next)
{
    (void)next;
    Results *results = context;
    json_t *counts = results->json ? sim_report(world, &(Errors){0}) : NULL, *count;
    const char *type;
    json_object_foreach (counts, type, count) {
        json_int_t before = json_integer_value(json_object_get(results->counts, type));
        json_object_set_new(results->counts, type,
                            json_integer(before + json_integer_value(count)));
    }
    json_decref(counts);
}

static void write_state(Output *output, Sim *world)
{
    sim_save(world, KITH_STATE, output_write, output);
    output_write(output, "\n", 1);
}

static void print_json(Results *results, Sim *world)
{
    Writer out = {0};
    put_object(&out);
    put_fixed(put_key(&out, "t"), world->status.now);
    put_hex(put_key(&out, "hash"), sim_hash(world));
    put_int(put_key(&out, "inputs"), world->status.inputs);
    put_int(put_key(&out, "events"), world->status.events);
    put_int(put_key(&out, "people"), world->status.people);
    results_add_counts(results, world, NULL);
    put_canonical(put_key(&out, "counts"), results->counts);
    put_object_end(&out);
    puts(writer_text(&out));
    writer_free(&out);
}

void results_write(Results *results, Sim *world)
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
    json_decref(results->counts);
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

void print_standing(Sim *world)
{
    printf("t = %s (", time_text(world->status.now).text);
    print_time(world->status.now);
    printf("): ");
    print_count(world->status.people, "person, ", "people, ");
    print_count(world->status.inputs, "input, ", "inputs, ");
    print_count(world->status.events, "event, ", "events, ");
    printf("hash %016" PRIx64 "\n", sim_hash(world));
}

void print_plainly(const char *text)
{
    for (; text && *text; text++)
        putchar((unsigned char)*text < ' ' || *text == '\x7f' ? ' ' : *text);
}

#include "server/cli/command.h"
#include "server/cli/results.h"
#include "server/load/load.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const struct {
    const char *key, *claim;
} subjects[VERDICT_COUNT] = {
    [VERDICT_FOLLOWERS] = {"followers", "no follower saw a gap or a repeat"},
    [VERDICT_INPUTS] = {"inputs", "every acknowledged input is in the log"},
    [VERDICT_REPLAY] = {"replay", "the log replays to the live hash"},
};

void load_fault(LoadTest *load, Subject subject, const char *format, ...)
{
    Verdict *verdict = &load->verdicts[subject];
    verdict->checked = true;
    if (verdict->faults++)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(verdict->first, sizeof verdict->first, format, values);
    va_end(values);
    for (char *c = verdict->first; *c; c++)
        *c = (char)(*c < ' ' || *c > '~' ? '?' : *c);
}

int64_t load_error_count(const LoadTest *load)
{
    int64_t count = 0;
    for (int status = 0; status < HTTP_STATUS_LIMIT; status++)
        count += load->wire.errors[status];
    return count;
}

/* A terminal has one line, redrawn. Anything else gets a line now and then. NULL clears it. */
void report_progress(const LoadTest *load, const char *doing)
{
    static _Atomic double drawn;
    double now = seconds_now();
    drawn = greater(drawn, load->began);
    if (doing && now < drawn + 0.2)
        return;
    bool terminal = isatty(STDERR_FILENO);
    if (terminal)
        fputs("\r\033[K", stderr);
    if (!doing || (!terminal && now < drawn + 5))
        return;
    drawn = now;
    fprintf(stderr,
            "%s, %.0f s: %" PRId64 " polls, %" PRId64 " inputs, %" PRId64 " events, %" PRId64
            " errors%s",
            doing, now - load->began, load->lanes[LANE_POLLS].answered,
            load->lanes[LANE_INPUTS].answered, load->events, load_error_count(load),
            terminal ? "" : "\n");
}

static double milliseconds(const Timings *timings, double share)
{
    return round(timings_within(timings, share) * 1e6) / 1000;
}

static double per_second(const LoadTest *load, double count)
{
    return round(count / load->elapsed * 10) / 10;
}

static double speed_reached(const LoadTest *load)
{
    return per_second(load, real(load->last_time - load->first_time));
}

static const char *outcome_of(const Verdict *verdict)
{
    return verdict->faults ? "failed" : verdict->checked ? "ok" : "skipped";
}

/* For people */

static void print_row(const LoadTest *load, const char *name, int64_t count, const Timings *timings)
{
    printf("%-15s %10" PRId64 " %10.1f", name, count, per_second(load, (double)count));
    if (timings && timings->count)
        printf(" %9.2f %9.2f %9.2f", milliseconds(timings, 0.5), milliseconds(timings, 0.99),
               milliseconds(timings, 1));
    printf("\n");
}

static void print_errors(LoadTest *load)
{
    printf("\nErrors: %" PRId64, load_error_count(load));
    if (load->wire.errors[NO_ANSWER])
        printf("; %" PRId64 " with no answer", load->wire.errors[NO_ANSWER]);
    for (int status = 1; status < HTTP_STATUS_LIMIT; status++)
        if (load->wire.errors[status])
            printf("; %" PRId64 " of status %d", load->wire.errors[status], status);
    printf("\n");
    for (const Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++)
        if (lane->failed || lane->unsent)
            printf("Of the %s, %" PRId64 " were refused or given up, and %" PRId64
                   " found no client free.\n",
                   lane->name, lane->failed, lane->unsent);
    if (load->first_failure.size) {
        printf("The first to fail: ");
        print_plainly(writer_text(&load->first_failure));
        printf("\n");
    }
}

static void print_text(LoadTest *load)
{
    printf("%" PRId64 " people for %.1f s, at %.10g game minutes a second of the %.10g asked\n\n",
           load->people, load->elapsed, speed_reached(load), load->plan.speed);
    printf("%-15s %10s %10s %9s %9s %9s\n", "", "count", "a second", "p50 ms", "p99 ms", "max ms");
    for (const Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++)
        if (lane->sender_count)
            print_row(load, lane->name, lane->answered, &lane->timings);
    if (load->delays.count)
        print_row(load, "input to event", load->delays.count, &load->delays);
    if (load->plan.followers > 0)
        print_row(load, "events", load->events, NULL);
    print_errors(load);
    printf("\n");
    for (int i = 0; i < VERDICT_COUNT; i++)
        printf("%-8s %s\n", outcome_of(&load->verdicts[i]), subjects[i].claim);
}

/* For programs */

static void put_figures(Writer *out, const LoadTest *load, int64_t count, const Timings *timings)
{
    put_int(put_key(out, "count"), count);
    put_real(put_key(out, "perSecond"), per_second(load, (double)count));
    if (!timings || !timings->count)
        return;
    put_real(put_key(out, "p50"), milliseconds(timings, 0.5));
    put_real(put_key(out, "p99"), milliseconds(timings, 0.99));
    put_real(put_key(out, "max"), milliseconds(timings, 1));
}

static void put_traffic(Writer *out, const LoadTest *load)
{
    for (const Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++) {
        put_object(put_key(out, lane->name));
        put_figures(out, load, lane->answered, &lane->timings);
        put_int(put_key(out, "failed"), lane->failed);
        put_int(put_key(out, "unsent"), lane->unsent);
        if (lane == &load->lanes[LANE_POLLS])
            put_int(put_key(out, "unchanged"), lane->unchanged);
        put_object_end(out);
    }
    put_object(put_key(out, "delay"));
    put_figures(out, load, load->delays.count, &load->delays);
    put_object_end(out);
    put_object(put_key(out, "events"));
    put_figures(out, load, load->events, NULL);
    put_object_end(out);
}

static void print_json(const LoadTest *load, bool passed)
{
    Writer json = {0}, *out = &json;
    put_object(out);
    put_bool(put_key(out, "ok"), passed);
    put_int(put_key(out, "people"), load->people);
    put_real(put_key(out, "seconds"), load->elapsed);
    put_real(put_key(out, "speed"), speed_reached(load));
    put_traffic(out, load);
    put_object(put_key(out, "errors"));
    for (int status = 0; status < HTTP_STATUS_LIMIT; status++) {
        char key[16];
        snprintf(key, sizeof key, "%d", status);
        if (load->wire.errors[status])
            put_int(put_key(out, status ? key : "connection"), load->wire.errors[status]);
    }
    put_object_end(out);
    put_object(put_key(out, "verified"));
    for (int i = 0; i < VERDICT_COUNT; i++)
        put_text(put_key(out, subjects[i].key), outcome_of(&load->verdicts[i]));
    put_object_end(out);
    put_object_end(out);
    puts(writer_text(out));
    writer_free(out);
}

/* The judgement */

static bool lane_passes(const LoadTest *load, const Lane *lane)
{
    double p99 = milliseconds(&lane->timings, 0.99);
    if (lane->sent && !lane->answered)
        return !complain(STATUS_FAILED, "none of the %s succeeded", lane->name);
    if (load->plan.most_p99 > 0 && p99 > load->plan.most_p99)
        return !complain(STATUS_FAILED, "the p99 of %s is %.10g ms, over the %.10g allowed",
                         lane->name, p99, load->plan.most_p99);
    return true;
}

static bool judge(const LoadTest *load)
{
    bool passed = true;
    for (int i = 0; i < VERDICT_COUNT; i++) {
        const Verdict *verdict = &load->verdicts[i];
        if (verdict->faults)
            passed = !complain(STATUS_FAILED, "%s: %s (%" PRId64 " in all)", subjects[i].key,
                               verdict->first, verdict->faults);
    }
    for (const Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++)
        passed &= lane_passes(load, lane);
    return passed;
}

int report(LoadTest *load)
{
    report_progress(load, NULL);
    bool passed = judge(load);
    if (load->plan.json)
        print_json(load, passed);
    else
        print_text(load);
    return passed ? STATUS_OK : STATUS_FAILED;
}

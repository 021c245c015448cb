/* kith explain */
#include "server/cli/archives.h"
#include "server/cli/commands.h"
#include "server/cli/results.h"
#include "server/cli/stored.h"
#include <math.h>

static const char *text_in(const json_t *json, const char *key)
{
    return json_string_value(json_object_get(json, key));
}

static double number_in(const json_t *json, const char *key)
{
    return json_number_value(json_object_get(json, key));
}

static void print_name(const json_t *names, const json_t *holder, const char *key,
                       const char *after)
{
    print_plainly(text_in(names, text_in(holder, key)));
    fputs(after, stdout);
}

/* "Ann's regard for Bo" */
static void print_measure(const json_t *names, const json_t *measure)
{
    if (!text_in(measure, "id")) {
        fputs("Their feud", stdout);
        return;
    }
    print_name(names, measure, "id",
               *text_in(measure, "what") == 'r' ? "'s regard for " : "'s grudge against ");
    print_name(names, measure, "toward", "");
}

static void print_turn(const json_t *names, const json_t *turn)
{
    fputs("    ", stdout);
    print_name(names, turn, "who", " to ");
    print_name(names, turn, "to", " (");
    print_plainly(text_in(turn, "kind"));
    printf(", %s, landed %s)", text_in(turn, "step"), text_in(turn, "landed"));
    if (text_in(turn, "text")) {
        fputs(": ", stdout);
        print_plainly(text_in(turn, "text"));
    }
    putchar('\n');
}

static bool moves_enough(const json_t *episode, double least)
{
    size_t i;
    const json_t *move;
    json_array_foreach (json_object_get(episode, "moves"), i, move)
        if (fabs(number_in(move, "by")) >= least)
            return true;
    return false;
}

static void print_episode(const json_t *names, const json_t *episode)
{
    const json_t *input = json_object_get(episode, "input"), *item;
    const char *exchange = text_in(json_object_get(episode, "cause"), "exchange");
    size_t i;
    print_time(fixed(number_in(episode, "t")));
    if (input) {
        printf(", input %.0f: %s ", number_in(input, "seq"), text_in(input, "method"));
        print_json_line(json_object_get(input, "args"));
    } else {
        printf("%s%s\n", exchange ? ", exchange " : "", exchange ? exchange : "");
    }
    json_array_foreach (json_object_get(episode, "turns"), i, item)
        print_turn(names, item);
    json_array_foreach (json_object_get(episode, "moves"), i, item) {
        fputs("  ", stdout);
        print_measure(names, item);
        printf(" %+.3f to %.3f: ", number_in(item, "by"), number_in(item, "now"));
        print_plainly(text_in(item, "why"));
        putchar('\n');
    }
}

static bool same_measure(const json_t *a, const json_t *b)
{
    return json_equal(json_object_get(a, "what"), json_object_get(b, "what")) &&
           (!text_in(a, "id") || json_equal(json_object_get(a, "id"), json_object_get(b, "id")));
}

static void print_summary(const json_t *names, const json_t *answer)
{
    fputs(json_is_true(json_object_get(answer, "living"))
              ? "\nOn "
              : "\nWhen the first of them left, before ",
          stdout);
    print_time(fixed(number_in(answer, "t")));
    puts(":");
    size_t i, j;
    const json_t *measure, *total;
    json_array_foreach (json_object_get(answer, "standing"), i, measure) {
        print_measure(names, measure);
        printf(": %.3f\n", number_in(measure, "now"));
        json_array_foreach (json_object_get(answer, "totals"), j, total) {
            if (!same_measure(measure, total))
                continue;
            printf("  %+.3f ", number_in(total, "by"));
            print_plainly(text_in(total, "why"));
            printf(number_in(total, "times") > 1 ? " (%.0f times)\n" : "\n",
                   number_in(total, "times"));
        }
    }
}

static void print_answer(const json_t *answer, double least)
{
    const json_t *names = json_object_get(answer, "names"), *episode;
    size_t i;
    if (number_in(answer, "omitted") > 0)
        printf("%.0f earlier episodes count only in the totals; --limit lists more.\n",
               number_in(answer, "omitted"));
    json_array_foreach (json_object_get(answer, "episodes"), i, episode)
        if (moves_enough(episode, least))
            print_episode(names, episode);
    print_summary(names, answer);
}

static int explain(const Arguments *arguments, const NamedArchive *named, Question question,
                   double least)
{
    Progress progress;
    Errors errors = {0};
    Fault fault = {0};
    json_t *answer =
        history_explain(named->archive, question, progress_hook(&progress), &errors, &fault);
    progress_clear(&progress);
    int status = answer         ? STATUS_OK
                 : errors.total ? complain(STATUS_USAGE, "%s", errors.list.at->detail)
                                : complain_of_fault(named->name, &fault);
    if (answer && option_flag(arguments, "json"))
        print_json_line(answer);
    else if (answer)
        print_answer(answer, least);
    json_decref(answer);
    errors_free(&errors);
    return status;
}

static int explain_main(const Arguments *arguments)
{
    NamedArchive named = {0};
    Question question = {arguments->operands[1], arguments->operands[2]};
    double least = 0, most = 0;
    bool opened = option_until(arguments, &question.until) &&
                  option_number(arguments, "min", 0, 2, &least) &&
                  option_number(arguments, "limit", 1, 1e7, &most) &&
                  archive_open(&named, arguments, arguments->operands[0]);
    question.most = (size_t)most;
    int status = opened ? explain(arguments, &named, question, least) : STATUS_USAGE;
    archive_close(&named);
    return status;
}

static const CliOption options[] = {
    {"until", "T", NULL, "Explain how they stood at this game minute."},
    {"min", "N", NULL, "Print only the episodes that moved something by this much."},
    {"limit", "N", "10000", "List only the newest so many episodes."},
    {"json", NULL, NULL, "Print the answer as JSON."},
    DATA_OPTION,
    {0},
};

const Command explain_command = {
    .name = "explain",
    .operands = "LOG A B",
    .least = 3,
    .most = 3,
    .summary = "Tell why two people stand as they do",
    .doc = "Replays a history and lists, in order, everything that moved the regard, grudges and "
           "feud between the people A and B, "
           "with the turns or the input behind it, and then the totals by reason. LOG may also be "
           "a stored world's name.",
    .example = "kith explain week.jsonl hob osric --min 0.05",
    .options = options,
    .run = explain_main,
};

/* kith diff */
#include "core/base/memory.h"
#include "server/cli/archives.h"
#include "server/cli/commands.h"
#include "server/cli/results.h"
#include "server/cli/stored.h"

enum { ENTRIES_SHOWN = 12 };

static const char *const side_keys[] = {"a", "b"};

static Fixed time_in(const json_t *json)
{
    return fixed(json_number_value(json_object_get(json, "t")));
}

static void print_parting(const json_t *parting, const char *noun, const char *kind,
                          const char *detail, char **names)
{
    if (json_is_null(parting)) {
        printf("Their %ss are the same for as long as both last.\n", noun);
        return;
    }
    printf("The first %s that differs:\n", noun);
    for (int side = 0; side < 2; side++) {
        const json_t *one = json_object_get(parting, side_keys[side]);
        printf("  %s: ", names[side]);
        if (json_is_null(one)) {
            puts("none");
            continue;
        }
        printf("%s %lld, ", noun, json_integer_value(json_object_get(one, "seq")));
        print_time(time_in(one));
        printf(": %s ", json_string_value(json_object_get(one, kind)));
        print_json_line(json_object_get(one, detail));
    }
}

static size_t print_entries(const char *heading, const char *name, const json_t *entries, bool all)
{
    size_t count = json_array_size(entries),
           shown = all || count <= ENTRIES_SHOWN ? count : ENTRIES_SHOWN;
    if (count)
        printf("%s only in %s:\n", heading, name);
    for (size_t i = 0; i < shown; i++) {
        const json_t *names = json_object_get(json_array_get(entries, i), "names");
        for (size_t j = 0; j < json_array_size(names); j++) {
            fputs(j ? " and " : "  ", stdout);
            print_plainly(json_string_value(json_array_get(names, j)));
        }
        putchar('\n');
    }
    if (shown < count)
        printf("  and %zu more, which --all lists\n", count - shown);
    return count;
}

static void print_answer(const json_t *answer, char **names, bool all)
{
    static const char *const kinds[][2] = {
        {"alive", "Alive"}, {"married", "Married"}, {"feuding", "Feuding"}, {"friends", "Friends"}};
    if (json_is_false(json_object_get(answer, "sameDefinition")))
        puts("They begin from different definitions.");
    print_parting(json_object_get(answer, "input"), "input", "method", "args", names);
    print_parting(json_object_get(answer, "event"), "event", "type", "data", names);
    putchar('\n');
    for (int side = 0; side < 2; side++) {
        const json_t *end = json_object_get(answer, side_keys[side]);
        printf("%s ends on ", names[side]);
        print_time(time_in(end));
        printf(", with hash %s.\n", json_string_value(json_object_get(end, "hash")));
    }
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const json_t *both = json_object_get(json_object_get(answer, "only"), kinds[kind][0]);
        for (int side = 0; side < 2; side++)
            count += print_entries(kinds[kind][1], names[side],
                                   json_object_get(both, side_keys[side]), all);
    }
    if (!count)
        puts("The same people are alive, married, feuding and friends in both.");
}

static int compare(const Arguments *arguments, const NamedArchive *two, Fixed until)
{
    Progress progress;
    Fault fault = {0};
    int failed;
    json_t *answer = histories_differ((Archive[]){two[0].archive, two[1].archive}, until,
                                      progress_hook(&progress), &failed, &fault);
    progress_clear(&progress);
    if (!answer)
        return complain_of_fault(two[failed].name, &fault);
    if (option_flag(arguments, "json"))
        print_json_line(answer);
    else
        print_answer(answer, arguments->operands, option_flag(arguments, "all"));
    json_decref(answer);
    return STATUS_OK;
}

static int diff_main(const Arguments *arguments)
{
    NamedArchive two[2] = {0};
    Fixed until;
    bool opened = option_until(arguments, &until) &&
                  archive_open(&two[0], arguments, arguments->operands[0]) &&
                  archive_open(&two[1], arguments, arguments->operands[1]);
    int status = opened ? compare(arguments, two, until) : STATUS_USAGE;
    archive_close(&two[0]);
    archive_close(&two[1]);
    return status;
}

static const CliOption options[] = {
    {"until", "T", NULL, "Compare no further than this game minute."},
    {"all", NULL, NULL, "List every difference, however many."},
    {"json", NULL, NULL, "Print the answer as JSON."},
    DATA_OPTION,
    {0},
};

const Command diff_command = {
    .name = "diff",
    .operands = "A B",
    .least = 2,
    .most = 2,
    .summary = "Find where two histories part, and what came of it",
    .doc = "Gives the first input and the first event at which two histories part, and who is "
           "alive, married, feuding or friends "
           "at the end of one and not the other. A and B are each a log or, if there is no such "
           "file, a stored world's name.",
    .example = "kith diff week.jsonl town --until 10080",
    .options = options,
    .run = diff_main,
};

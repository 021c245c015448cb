/* Ninety days of a town, as a reader meets them. */
#include "tests/support/process.h"
#include <stdio.h>
#include <stdlib.h>

static void assert_no_sentence_comes_over_ten_times(const char *run)
{
    output_of("%s --story | sed -nE 's/^day [^ ]+ [^ ]+  (\\[[^]]*\\] )?//p' |"
              " sed -E 's/([.!?]) /\\1\\n/g' | sort | uniq -c | sort -rn > counts",
              run);
    ck_assert_int_gt(strtol(output_of("wc -l < counts"), NULL, 10), 500);
    const char *commonest = output_of("head -1 counts");
    ck_assert_msg(strtol(commonest, NULL, 10) <= 10, "%s", commonest);
}

/* News of an exchange that is no crime and no deed. */
static bool is_tiff(const json_t *kinds, const char *key)
{
    for (size_t i = 0; strncmp(key, "did:", 4) == 0 && i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i);
        if (strcmp(text_at(kind, "id"), strrchr(key, ':') + 1) == 0)
            return !at(kind, "crime") && !at(kind, "deed");
    }
    return false;
}

static bool is_a_real_subject(const char *about)
{
    return about && strchr(about, ' ') && !strstr(about, "chat") && !strstr(about, "argu");
}

static void assert_quarrels_are_about_something(const char *run)
{
    const json_t *kinds =
        at(file_json("core/modules/exchange/definitions/starter.json"), "bree/kinds");
    const char *line =
        output_of("%s --events - | grep -E '\"type\":\"(bree:grudge|gossip:told)\"'", run);
    int grudges = 0, subjects = 0, tellings = 0, tiffs = 0;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        json_t *event = json_loadb(line, (size_t)(end - line), 0, NULL);
        const char *key = json_string_value(at(event, "data/key"));
        grudges += !key;
        subjects += !key && is_a_real_subject(json_string_value(at(event, "data/about")));
        tellings += key != NULL;
        tiffs += key && is_tiff(kinds, key);
        json_decref(event);
    }
    printf("%s: %d of %d grudges have a subject; %d of %d tellings are of tiffs\n", run, subjects,
           grudges, tiffs, tellings);
    ck_assert(grudges > 50 && tellings > 50);
    ck_assert_int_ge(10 * subjects, 9 * grudges);
    ck_assert_int_lt(2 * tiffs, tellings);
}

TEST(the_town_reads_as_a_story)
{
    const char *run = "kith run town --seed 7301 --days 90";
    assert_no_sentence_comes_over_ten_times(run);
    assert_quarrels_are_about_something(run);
}

TEST(a_generated_town_reads_as_a_story)
{
    output_of("kith generate --people 100 --seed 7302 > town.json");
    const char *run = "kith run town.json --days 90";
    assert_no_sentence_comes_over_ten_times(run);
    assert_quarrels_are_about_something(run);
}

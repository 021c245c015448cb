/* How plots begin, move on and end. */
#include "core/modules/plots/internal.h"
#include "tests/core/modules/plots/stagehand.h"
#include "tests/support/edited.h"

static const char debt[] =
    "{'id': 'unpaid_debt', 'on': {'event': 'relations:regard', 'if': ['data.why==borrowed']},"
    " 'cast': {'debtor': 'who.0', 'lender': 'who.1',"
    "  'friend': {'knows': 'lender', 'if': ['friend,lender: regard>0.5'], 'optional': true}},"
    " 'stages': [{'id': 'owing', 'tell': '{lender} lent {debtor} money', 'next': ["
    "   {'on': {'event': 'note', 'who': ['debtor'], 'if': ['data.kind==repaid']}, 'to': 'repaid'},"
    "   {'after': 2880, 'to': 'soured'}]},"
    "  {'id': 'repaid', 'tell': '{debtor} paid {lender.short} back',"
    "   'then': ['lender,debtor: regard+=0.1']},"
    "  {'id': 'soured', 'tell': '{debtor} never paid {lender} back',"
    "   'then': ['lender,debtor: grudge+=0.4', 'friend,debtor: regard-=0.2']}]}";

static World *in_debt(void)
{
    World *world = mill_with(debt);
    advance(world, 20);
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ada', 'by': 0.05, 'why': 'borrowed'}");
    return world;
}

TEST(an_unpaid_debt_sours_after_two_days)
{
    World *world = in_debt();
    assert_json(at(last_stage(world), "cast"), "{'debtor': 'bo', 'friend': 'cy', 'lender': 'ada'}");
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Ada Reed lent Bo money");
    assert_near(number_at(last_stage(world), "because"),
                number_at(events_of(world, "relations:regard"), "-1/seq"));
    advance(world, 2879);
    ck_assert_str_eq(stages_of(world), "owing");
    double regard = eval_number(world, "cy", "bo", "regard");
    advance(world, 1);
    ck_assert_str_eq(stages_of(world), "owing soured");
    assert_near(eval_number(world, "ada", "bo", "grudge"), 0.4);
    assert_near(eval_number(world, "cy", "bo", "regard"), regard - 0.2);
    assert_near(number_at(last_stage(world), "because"),
                number_at(events_of(world, "plots:stage"), "0/seq"));
    assert_json(at(last_stage(world), "ended"), "true");
    assert_json(view(world, "plots", "{}"), "{'plots': [], 'next': null}");
}

TEST(only_the_right_event_of_the_right_person_moves_a_plot)
{
    World *world = in_debt();
    note(world, "cy", "repaid");
    note(world, "bo", "sang");
    submit(world, "relations.adjust", "{'a': 'cy', 'b': 'ada', 'by': 0.05, 'why': 'smiled'}");
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ada', 'by': 0.05, 'why': 'borrowed'}");
    ck_assert_str_eq(stages_of(world), "owing");
    note(world, "bo", "repaid");
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Bo paid Ada back");
    advance(world, 3000);
    ck_assert_str_eq(stages_of(world), "owing repaid");
}

TEST(a_restored_plot_waits_as_it_did)
{
    World *world = in_debt(), *copy = restored(world);
    note(world, "bo", "repaid");
    note(copy, "bo", "repaid");
    ck_assert_str_eq(stages_of(copy), "repaid");
    ck_assert_uint_eq(world_hash(world).whole, world_hash(copy).whole);
}

TEST(a_save_with_impossible_plots_is_refused)
{
    World *sound = in_debt();
    const char *pointer = "/state/mod/plots/running";
    assert_edit_refused(sound, plots_state(world)->runs.at->id = 2, pointer);
    assert_edit_refused(
        sound, plots_state(world)->runs.at->cast.at->person = world_person(world, "ada"), pointer);
    assert_edit_refused(sound, plots_state(world)->cues_taken = 1, "/state/mod/plots/cuesTaken");
}

TEST(a_departure_ends_a_plot_unless_the_role_is_optional_or_it_is_awaited)
{
    World *world = in_debt();
    submit(world, "remove", "{'id': 'cy'}");
    ck_assert_str_eq(stages_of(world), "owing");
    submit(world, "remove", "{'id': 'bo'}");
    ck_assert_str_eq(stages_of(world), "owing departed");

    world = mill_with("{'id': 'p', 'cast': {'a': {}, 'b': {}}, 'stages': [{'id': 'wait', 'next':"
                      " [{'on': {'event': 'gone', 'who': 'a'}, 'to': 'mourn'}]},"
                      " {'id': 'mourn', 'tell': '{b} mourned {a}', 'then': 'a: money+=1'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'ada', 'b': 'bo'}}");
    submit(world, "remove", "{'id': 'ada'}");
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Bo mourned Ada Reed");
}

#define WAITS                                                                                      \
    "'stages': [{'id': 'wait', 'next': [{'on': {'event': 'fact'}, 'to': 'end'}]}, {'id': 'end'}]"

TEST(a_plot_expires_is_stopped_or_hears_an_event_that_names_nobody)
{
    World *world = mill_with("{'id': 'p', 'expires': 100, 'cast': {'a': {}}, " WAITS "}");
    const char *begin = "{'plot': 'p', 'cast': {'a': 'ada'}}";
    submit(world, "plots.begin", "%s", begin);
    advance(world, 100);
    assert_json(submit(world, "plots.begin", "%s", begin), "{'id': 2}");
    submit(world, "plots.end", "{'id': 2}");
    assert_contains(refusal(world, "plots.end", "{'id': 2}"), "not a plot under way");
    submit(world, "plots.begin", "%s", begin);
    submit(world, "fact", "{'key': 'rain', 'value': true}");
    ck_assert_str_eq(stages_of(world), "wait expired wait stopped wait end");
}

TEST(a_person_is_in_a_bounded_number)
{
    World *world = mill_with("{'id': 'p', 'cast': {'a': {}}, " WAITS "}");
    for (int i = 0; i < 6; i++)
        submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'ada'}}");
    assert_near(eval_number(world, "ada", NULL, "plots:p"), 6);
    assert_contains(refusal(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'ada'}}"),
                    "too many plots");
    assert_contains(refusal(world, "plots.begin", "{'plot': 'p'}"), "nobody was named");
    assert_json(at(view(world, "plots", "{'who': 'ada', 'limit': 2, 'after': 1}"), "next"), "3");
}

TEST(a_replaced_plot_goes_on_from_the_stage_of_the_same_id)
{
    World *world = in_debt();
    const char *define = "{'plots': {'plots': [{'id': 'unpaid_debt', 'cast': {'debtor': {}},"
                         " 'stages': [{'id': '%s', 'next': [{'after': 10, 'to': 'new'}]},"
                         " {'id': 'new', 'next': [{'after': 99, 'to': 'end'}]}, {'id': 'end'}]}]}}";
    submit(world, "define", define, "owing");
    advance(world, 10);
    ck_assert_str_eq(stages_of(world), "owing new");
    submit(world, "define", "{'plots': {'plots': [%s]}}", debt);
    ck_assert_str_eq(stages_of(world), "owing new replaced");
}

TEST(each_day_tries_everyone_but_players_at_a_moment_of_their_own)
{
    World *world = mill_with("{'id': 'p', 'on': {'each': 'day'}, 'cast': {'a': 'who.0'},"
                             " 'if': 'day>=1', 'cooldown': 4400, 'stages': [{'id': 's'}]}");
    advance(world, 960 + 3 * 1440);
    json_t *events = events_of(world, "plots:stage");
    ck_assert_uint_eq(json_array_size(events), 3);
    ck_assert_double_ge(number_at(events, "0/t"), 1440 + 8 * 60);
    ck_assert_double_lt(number_at(events, "0/t"), number_at(events, "1/t"));
    ck_assert_double_lt(number_at(events, "2/t"), 1440 + 21 * 60);
    ck_assert_ptr_null(strstr(dumped(events), "\"pat\""));
    assert_json(look(world, "plots.whyNot", "{'plot': 'p', 'cast': {'a': 'bo'}}"),
                "'its cooldown has not run out'");
    assert_json(look(world, "plots.whyNot", "{'plot': 'p', 'cast': {'a': 'pat'}}"), "null");
}

TEST(a_daily_branch_is_tried_until_it_holds)
{
    World *world =
        mill_with("{'id': 'p', 'cast': {'a': {}}, 'stages': [{'id': 's', 'next':"
                  " [{'on': {'each': 'day'}, 'if': 'day>=3', 'to': 'e'}]}, {'id': 'e'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'bo'}}");
    advance(world, 5000);
    assert_near(number_at(events_of(world, "plots:stage"), "1/t"), 480 + 3 * 1440);
}

TEST(kept_values_reach_words_and_effects)
{
    World *world = mill_with(
        "{'id': 'p', 'on': {'event': 'note', 'if': 'data.kind==found'}, 'cast': {'a': 'data.id'},"
        " 'title': 'The {item}', 'keep': {'item': 'data.data.what', 'n': '= 2 * data.data.n',"
        " 'where': 'a: place'}, 'stages': [{'id': 's', 'next': [{'after': 1, 'to': 'e'}]},"
        " {'id': 'e', 'tell': '{a} had {n} {item} at {where}',"
        "  'then': ['a: give:{item}*(data.n)', 'a: var.seq=(data.seq)']}]}");
    submit(world, "log", "{'who': 'bo', 'kind': 'found', 'data': {'what': 'old_coins', 'n': 2}}");
    advance(world, 1);
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Bo had 4 old coins at the mill");
    ck_assert_str_eq(text_at(last_stage(world), "title"), "The old coins");
    assert_near(eval_number(world, "bo", NULL, "has:old_coins"), 4);
    assert_near(eval_number(world, "bo", NULL, "var.seq"),
                number_at(events_of(world, "plots:stage"), "1/seq"));
}

TEST(roles_and_endings_are_drawn_by_weight)
{
    World *world = mill_with(
        "{'id': 'p', 'cast': {'a': {}, 'b': {'present': 'a', 'if': '!person:pat',"
        " 'weight': '= if(person:bo, 3, 1)'}}, 'stages': [{'id': 's', 'next': ["
        " {'weight': 1, 'to': 'rare'}, {'weight': 0, 'to': 'never'}, {'weight': 4, 'to': "
        "'usual'}]},"
        " {'id': 'rare', 'then': ['b: var.n+=1', 'fact:rare+=1']}, {'id': 'never', 'then':"
        " 'fact:never'}, {'id': 'usual', 'then': 'b: var.n+=1'}]}");
    for (int i = 0; i < 400; i++) {
        submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'ada'}}");
        advance(world, 0.1);
    }
    /* Within four standard deviations of 300 and of 80. */
    ck_assert_double_eq_tol(eval_number(world, "bo", NULL, "var.n"), 300, 35);
    assert_near(eval_number(world, "bo", "cy", "= var.n + target.var.n"), 400);
    ck_assert_double_eq_tol(eval_number(world, NULL, NULL, "fact:rare"), 80, 32);
    ck_assert(!json_is_true(eval(world, NULL, NULL, "fact:never")));
}

TEST(a_branch_casts_from_its_event_and_minds_who_is_where)
{
    World *world = mill_with(
        "{'id': 'p', 'cast': {'a': {}}, 'stages': [{'id': 's', 'next': [{'on': {'event':"
        " 'relations:regard', 'is': {'a': 'data.b'}}, 'cast': {'fan': 'data.a'}, 'to': 'e'}]},"
        " {'id': 'e', 'tell': '{fan} admired {a}'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'bo'}}");
    submit(world, "relations.adjust", "{'a': 'bo', 'b': 'ada', 'by': 0.1, 'why': 'x'}");
    submit(world, "relations.adjust", "{'a': 'cy', 'b': 'bo', 'by': 0.1, 'why': 'x'}");
    ck_assert_str_eq(text_at(last_stage(world), "text"), "Cy admired Bo");
}

TEST(a_plot_happens_to_a_player_but_never_acts_for_one)
{
    World *world = mill_with(
        "{'id': 'p', 'cast': {'a': {}, 'b': {}}, 'stages': [{'id': 's', 'then': ['a: money+=9',"
        " 'a,b: pay=2', 'b,a: target.pay=3'], 'next': [{'to': 'chose'},"
        " {'on': {'event': 'note', 'who': 'a'}, 'to': 'chose'}]}, {'id': 'chose', 'by': 'a'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'pat', 'b': 'bo'}}");
    assert_near(eval_number(world, "pat", NULL, "money"), 9);
    ck_assert_str_eq(stages_of(world), "s");
    note(world, "pat", "did_it");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'cy', 'b': 'bo'}}");
    assert_near(eval_number(world, "cy", NULL, "money"), 4);
    ck_assert_str_eq(stages_of(world), "s chose s chose");
}

TEST(a_plot_does_not_begin_with_a_choice_of_a_players)
{
    World *world = mill_with("{'id': 'p', 'on': {'event': 'note'}, 'cast': {'a': 'who.0'},"
                             " 'stages': [{'id': 'stole', 'by': 'a'}]}");
    note(world, "pat", "alone");
    note(world, "bo", "alone");
    ck_assert_str_eq(stages_of(world), "stole");
    assert_json(at(last_stage(world), "cast"), "{'a': 'bo'}");
}

TEST(kin_and_groups_are_cast_and_the_dead_keep_their_kin)
{
    World *world = given(
        "{'people': [{'id': 'mum'}, {'id': 'son', 'parents': ['mum']}, {'id': 'pal'},"
        " {'id': 'judge'}, {'id': 'stranger'}], 'relations': {'groups': [{'id': 'club', 'members':"
        " ['son', 'pal']}, {'id': 'bench', 'members': ['judge']}]}, 'plots': {'plots': [{'id': 'p',"
        " 'on': {'event': 'gone'}, 'cast': {'dead': 'who.0', 'heir': {'kin': 'dead'}, 'ally':"
        " {'group': 'heir'}, 'law': {'member': 'bench'}}, 'stages': [{'id': 's'}]}]}}");
    submit(world, "remove", "{'id': 'mum'}");
    assert_json(at(last_stage(world), "cast"),
                "{'ally': 'pal', 'dead': 'mum', 'heir': 'son', 'law': 'judge'}");
}

TEST(a_player_is_shown_only_the_stages_that_they_saw)
{
    World *world = mill_with(
        "{'id': 'p', 'cast': {'a': {}, 'b': {}}, 'stages': [{'id': 's', 'tell': '{a} was robbed',"
        " 'seenBy': 'a', 'next': [{'after': 1, 'to': 'e'}]}, {'id': 'e', 'tell': '{b} got away',"
        " 'seenBy': 'b'}]}");
    submit(world, "plots.begin", "{'plot': 'p', 'cast': {'a': 'pat', 'b': 'bo'}}");
    advance(world, 1);
    PersonId pat = world_person(world, "pat");
    NamedPerson who[] = {{.person = pat}, {.person = world_person(world, "bo")}};
    PlotStaged staged = {.seen_by = {&pat, 1}};
    People audience = {0};
    event_audience(world,
                   &(Event){.type = &plot_stage_event, .who = who, .who_count = 2, .data = &staged},
                   &audience);
    ck_assert(audience.count == 1 && audience.at[0] == pat);
    vec_free(&audience);
    ck_assert(world_ask_as(world, "pat", &(Errors){0}));
    assert_json(at(view(world, "plots", "{}"), "plots"),
                "[{'id': 1, 'since': 480, 'text': 'Pat was robbed', 'ended': false}]");
    world_ask_freely(world);
}

TEST(a_plot_that_feeds_itself_is_cut)
{
    World *world = mill_with("{'id': 'p', 'on': {'event': 'note'}, 'cast': {'a': 'who.0'},"
                             " 'stages': [{'id': 's', 'then': ['log:again', 'log:again']}]}");
    forget_events(world, false);
    note(world, "bo", "once");
    ck_assert_uint_eq(count_events(world, "runaway"), 1);
}

TEST(a_plot_draws_nobodys_luck)
{
    World *plain = mill_with("");
    World *plotted = mill_with(
        "{'id': 'p', 'on': {'each': 'day'}, 'cast': {'a': 'who.0', 'b': {'present': 'a', 'if':"
        " 'chance:0.9'}}, 'stages': [{'id': 's', 'then': 'b: var.x=(random(0, 1))'}]}");
    advance(plain, 3000);
    advance(plotted, 3000);
    ck_assert_uint_gt(count_events(plotted, "plots:stage"), 0);
    assert_near(eval_number(plotted, "bo", NULL, "= random(0, 1)"),
                eval_number(plain, "bo", NULL, "= random(0, 1)"));
}

TEST(the_check_says_why_a_plot_or_a_stage_never_came)
{
    World *world = mill_with(
        "{'id': 'p', 'on': {'event': 'born'}, 'cast': {'a': 'who.0'}, 'stages': [{'id': 's'}]},"
        "{'id': 'q', 'on': {'each': 'day'}, 'cast': {'a': 'who.0'}, 'stages': [{'id': 's', 'next':"
        " [{'after': 5, 'if': 'a: money>99', 'to': 'rich'}]}, {'id': 'rich'}]}");
    const char *notes = health_over(world, 2, FINDING_NOTE);
    assert_contains(notes, "The plot p never began: on born, no such event happened");
    assert_contains(notes, "The plot q never reached the stage rich: from s after 5 minutes, the "
                           "condition \"a: money>99\" does not hold");
    assert_contains(json_string_value(look(world, "plots.dot", "{}")), "\"q/s\" -> \"q/rich\"");
}

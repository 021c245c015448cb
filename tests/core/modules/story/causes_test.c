/* `because`, the view `causes`, the subjects of grudges, and the threads of plots. */
#include "core/modules/exchange/grudges/grudges.h"
#include "tests/support/test.h"

static World *mill(void)
{
    return given(
        "{'start': 480, 'places': [{'id': 'mill'}], 'people': ["
        "  {'id': 'ann', 'name': 'Ann Roe', 'home': 'mill'}, {'id': 'bo', 'name': 'Bo', 'home': "
        "'mill'},"
        "  {'id': 'cy', 'name': 'Cy', 'home': 'mill'}],"
        " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5, 'report': 0}]},"
        " 'bree': {'kinds': [{'id': 'argue', 'label': 'an argument', 'tell': 'argued with {with}',"
        "   'weight': 0, 'base': -9, 'turns': 1, 'tags': ['hostile'], 'seen': false}]},"
        " 'plots': {'plots': [{'id': 'debt', 'title': 'What {debtor} owed', 'about': 'the loan',"
        "   'on': {'event': 'relations:regard', 'if': ['data.why==borrowed']},"
        "   'cast': {'debtor': 'who.1', 'lender': 'who.0'}, 'stages': ["
        "     {'id': 'owing', 'tell': '{lender} lent {debtor} money', 'weight': 0.4,"
        "      'next': [{'on': {'event': 'note', 'who': ['debtor']}, 'to': 'soured'}]},"
        "     {'id': 'soured', 'tell': '{debtor} never paid', 'weight': 0.45,"
        "      'then': ['lender,debtor: grudge+=0.4']}]}]},"
        " 'moduleConfig': {'gossip': {'gossipChance': 0, 'recognizeStranger': 1}}}");
}

static const char *joined(const json_t *beats, const char *path)
{
    const char *all = "";
    for (size_t i = 0; i < json_array_size(beats); i++)
        all = text_of("%s%s%s", all, i ? " " : "", text_at(json_array_get(beats, i), path));
    return all;
}

static json_t *causes_of_last(const World *world, const char *type)
{
    return at(view(world, "causes/{seq}", "{'seq': %lld, 'vary': false}", last_seq(world, type)),
              "beats");
}

static World *after_a_bad_debt(void)
{
    World *world = mill();
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 0.05, 'why': 'borrowed'}");
    advance(world, 10);
    submit(world, "log", "{'who': 'bo', 'kind': 'refusal'}");
    return world;
}

TEST(no_event_type_has_a_because_of_its_own_and_every_weighty_one_gets_it)
{
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const EventType *const *type = module_at(m)->events; type && *type; type++) {
            ck_assert_ptr_null(type_field((*type)->data, "because"));
            ck_assert_msg((*type)->weight < 0.3 || has_because(*type), "%s", (*type)->name);
        }
    }
    World *world = mill();
    submit(world, "remove", "{'id': 'cy'}");
    ck_assert(json_is_null(at(events_of(world, "gone"), "0/data/because")));
}

TEST(a_plots_ending_leads_back_to_its_beginning_though_another_event_moved_it)
{
    json_t *beats = causes_of_last(after_a_bad_debt(), "bree:grudge");
    ck_assert_str_eq(joined(beats, "kinds/0"),
                     "relations:regard plots:stage note plots:stage bree:grudge");
    assert_contains(joined(beats, "text"), "Ann Roe thought better of Bo. Ann lent Bo money.");
    assert_contains(joined(beats, "text"), "Bo never paid. Ann was angry with Bo over the loan.");
}

TEST(a_quarrel_takes_up_a_grudge_and_leads_back_to_it)
{
    World *world = after_a_bad_debt();
    json_t *held = at(look(world, "bree.grudges", "{'a': 'ann'}"), "0");
    ck_assert_str_eq(text_at(held, "about"), "the loan");
    ck_assert_int_eq(number_at(held, "because"), last_seq(world, "plots:stage"));
    world = restored(world);
    long long first = (long long)number_at(state_of(world), "mod/bree/g/ann/bo/7");
    submit(world, "bree.start", "{'kind': 'argue', 'a': 'ann', 'b': 'bo'}");
    advance(world, 30);
    ck_assert_int_eq(number_at(events_of(world, "bree:start"), "0/data/because"), first);
    json_t *grudge = at(events_of(world, "bree:grudge"), "-1/data");
    ck_assert_str_eq(text_at(grudge, "about"), "what Ann said about the loan");
    ck_assert_int_eq(number_at(grudge, "because"), last_seq(world, "bree:start"));

    PersonId ann = world_person(world, "ann"), bo = world_person(world, "bo");
    Writer said = {0};
    ck_assert(grudge_words(&(Talk){world, bo, ann}, bo, ann, &said));
    ck_assert_str_eq(writer_text(&said), "what you said about the loan");
    writer_free(&said);
}

TEST(hearsay_leads_back_to_the_sighting)
{
    World *world = mill();
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'cy', 'seenBy': ['ann']}");
    advance(world, 10);
    submit(world, "gossip.tell", "{'from': 'ann', 'to': 'bo', 'key': 'did:cy:theft'}");
    ck_assert_str_eq(joined(causes_of_last(world, "gossip:told"), "kinds/0"),
                     "gossip:witnessed gossip:told");
    ck_assert_ptr_null(view(world, "causes/{seq}", "{'seq': 1000000}"));
}

TEST(a_player_is_shown_no_cause)
{
    World *world = after_a_bad_debt();
    ck_assert(world_ask_as(world, "ann", &(Errors){0}));
    json_t *held = at(view(world, "people/{id}", "{'id': 'ann'}"), "grudges/0");
    ck_assert(at(held, "about") && !at(held, "because"));
}

TEST(a_plot_is_a_thread_with_its_cause_its_weights_and_its_end)
{
    World *world = after_a_bad_debt();
    json_t *thread =
        at(view(world, "chronicle", "{'read': 'threads', 'vary': false}"), "threads/0");
    ck_assert_str_eq(text_at(thread, "title"), "What Bo owed");
    assert_json(at(thread, "cast"), "{'debtor': 'bo', 'lender': 'ann'}");
    ck_assert_str_eq(joined(at(thread, "beats"), "kinds/0"), "plots:stage plots:stage bree:grudge");
    assert_near(number_at(thread, "beats/0/score"), 0.4 * (1 + 1 / 2.0));
    ck_assert(json_is_true(at(thread, "ended")));
    ck_assert_int_eq(number_at(thread, "because"), last_seq(world, "relations:regard"));
    ck_assert_int_eq(number_at(thread, "seq"), last_seq(world, "plots:stage"));
}

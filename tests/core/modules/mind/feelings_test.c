#include "tests/support/test.h"

#define ANN "'people': [{'id': 'ann'}]"

static void feel(World *world, const char *feeling)
{
    submit(world, "mind.feel", "{'id': 'ann', 'feeling': '%s'}", feeling);
}

static double of_ann(const World *world, const char *expr)
{
    return eval_number(world, "ann", NULL, expr);
}

TEST(mood_is_the_base_less_the_mean_urgency_of_needs)
{
    assert_near(of_ann(given("{" ANN "}"), "mood"), 0.6);
    World *world = given("{'needs': [{'id': 'food', 'rise': 0}, {'id': 'rest', 'rise': 0}],"
                         " 'people': [{'id': 'ann', 'needs': {'food': 0.64, 'rest': 0.25}}]}");
    assert_near(of_ann(world, "mood"), 0.6 - 0.5 * (0.512 + 0.125) / 2);
}

TEST(a_feeling_weighs_on_mood_until_it_passes)
{
    World *world = given("{" ANN "}");
    feel(world, "witnessed");
    assert_json(at(events_of(world, "mind:felt"), "0/data"),
                "{'id': 'ann', 'feeling': 'witnessed', 'label': 'uneasy', 'emotion': 'tense'}");
    advance(world, 719);
    assert_near(of_ann(world, "mood"), 0.54);
    assert_near(of_ann(world, "felt:witnessed"), 1);
    advance(world, 1);
    assert_near(of_ann(world, "mood"), 0.6);
    assert_near(of_ann(world, "felt:witnessed"), 0);
}

TEST(copies_weigh_less_and_at_the_limit_renew_the_oldest)
{
    World *world = given("{" ANN "}");
    feel(world, "scared");
    feel(world, "helped");
    advance(world, 100);
    feel(world, "scared");
    assert_near(of_ann(world, "mood"), 0.6 + 0.1 - 0.15 - 0.12);
    advance(world, 100);
    feel(world, "scared");
    advance(world, 1300); /* The first would have passed at 1440. */
    assert_near(of_ann(world, "mood"), 0.6 - 0.15 - 0.12);
    advance(world, 40);
    assert_near(of_ann(world, "mood"), 0.6 - 0.15);
}

TEST(every_built_in_feeling_has_its_weight_and_length)
{
    static const struct {
        const char *id;
        double weight, hours;
    } all[] = {{"grief", -0.3, 168},   {"witnessed", -0.06, 12}, {"scared", -0.15, 24},
               {"helped", 0.1, 24},    {"wronged", -0.12, 48},   {"good_talk", 0.05, 4},
               {"long_chat", 0.07, 7}, {"had_words", -0.1, 6},   {"snubbed", -0.05, 4},
               {"fought", -0.2, 24},   {"made_up", 0.1, 24},     {"saw_row", -0.04, 4},
               {"comforted", 0.08, 6}, {"in_pain", -0.1, 12},    {"shaken", -0.08, 12},
               {"furious", -0.12, 12}, {"saw_harm", -0.05, 12}};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        World *world = given("{" ANN "}");
        feel(world, all[i].id);
        json_t *cause = at(look(world, "mind.causes", "{'id': 'ann'}"), "1");
        assert_near(number_at(cause, "by"), all[i].weight);
        assert_near(number_at(cause, "until"), all[i].hours * 60);
    }
}

TEST(a_built_in_feeling_is_replaced_by_id_and_stays_replaced)
{
    World *world = given("{" ANN ", 'mind': {'feelings': [{'id': 'grief', 'weight': -0.1,"
                         " 'minutes': 5, 'stack': 2, 'stackMul': 0.5}]}}");
    submit(world, "define", "{'mind': {'feelings': [{'id': 'glee', 'weight': 1, 'minutes': 1}]}}");
    feel(world, "grief");
    feel(world, "grief");
    assert_near(of_ann(world, "mood"), 0.45);
    assert_contains(refusal(world, "mind.feel", "{'id': 'ann', 'feeling': 'greif'}"), "\"grief\"");
}

TEST(the_knobs_scale_feelings_and_stress)
{
    World *world =
        given("{'moduleConfig': {'mind': {'feelings': 0.5}},"
              " 'people': [{'id': 'ann', 'tune': {'mind': {'feelings': 3, 'stress': 0}}}]}");
    feel(world, "grief");
    assert_near(of_ann(world, "mood"), 0.15);
    assert_near(of_ann(world, "stress"), 0);
}

TEST(the_heaviest_emotion_shows_once_it_passes_the_floor)
{
    World *world = given("{" ANN "}");
    feel(world, "comforted"); /* 0.08 is not over 0.08. */
    assert_json(eval(world, "ann", NULL, "emotion"), "'fine'");
    feel(world, "wronged");
    assert_near(of_ann(world, "emotion:angry"), 1);
    feel(world, "good_talk"); /* 0.08 + 0.05 against 0.12 */
    assert_json(look(world, "mind.emotion", "{'id': 'ann'}"), "'happy'");
}

TEST(a_pressing_need_shows_as_its_emotion)
{
    World *world =
        given("{'needs': [{'id': 'food', 'rise': 0, 'emotion': 'hungry'}], 'people': ["
              "{'id': 'ann', 'needs': {'food': 0.81}}, {'id': 'bo', 'needs': {'food': 0.79}}]}");
    assert_json(eval(world, "ann", NULL, "emotion"), "'hungry'");
    assert_json(eval(world, "bo", NULL, "emotion"), "'fine'");
}

TEST(stress_has_a_short_and_a_long_half_life)
{
    World *world = given("{" ANN "}");
    feel(world, "helped");
    assert_near(of_ann(world, "stress"), 0);
    feel(world, "grief"); /* short 0.15, long 0.0225 */
    assert_near(of_ann(world, "stress"), 0.1035);
    advance(world, 720); /* 2^(-1/14) = 0.951695 */
    assert_near(of_ann(world, "stress"), 0.6 * (0.075 + 0.0225 * 0.951695));
}

TEST(stress_on_top_of_much_stress_is_a_strain_and_relief_stops_at_nothing)
{
    World *world = given("{" ANN ", 'mind': {'feelings': ["
                         "{'id': 'dread', 'weight': 0, 'minutes': 1, 'stress': 0.4},"
                         "{'id': 'peace', 'weight': 0, 'minutes': 1, 'stress': -5}]}}");
    feel(world, "dread");
    feel(world, "dread");
    assert_near(of_ann(world, "stress"), 0.6 * (0.8 + 0.12 + 0.02));
    feel(world, "peace");
    feel(world, "dread");
    assert_near(of_ann(world, "stress"), 0.6 * (0.4 + 0.06));
}

TEST(a_sheet_gives_the_causes_of_mood)
{
    World *world = given("{'needs': [{'id': 'food', 'rise': 0, 'start': 0.25}], " ANN "}");
    submit(world, "mind.feel", "{'id': 'ann', 'feeling': 'helped', 'cause': 'the harvest'}");
    json_t *sheet = view(world, "people/{id}", "{'id': 'ann'}");
    assert_near(number_at(sheet, "mood"), 0.6375);
    assert_json(
        at(sheet, "moodCauses"),
        "[{'why': 'base', 'by': 0.6}, {'why': 'grateful', 'by': 0.1, 'feeling': 'helped',"
        " 'until': 1440, 'cause': 'the harvest'}, {'why': 'food', 'by': -0.0625, 'need': 'food'}]");
}

TEST(finishing_an_action_gives_its_feelings_and_effects)
{
    World *world =
        given("{" ANN ", 'actions': [{'id': 'pray', 'minutes': 10, 'base': 1, 'feels': 'comforted',"
              " 'then': ['feel:helped', 'believe:god=kind', 'believe:omen', 'believe:doubt',"
              " 'forget:doubt', 'remember:prayer']}]}");
    assert_near(of_ann(world, "mood"), 0.6);
    advance(world, 10);
    assert_near(of_ann(world, "mood"), 0.78);
    assert_json(
        eval(world, "ann", NULL, "= believes:god == 'kind' and believes:omen and not knows:doubt"),
        "true");
    assert_near(of_ann(world, "memories:prayer"), 1);
}

TEST(a_deed_leaves_feelings_and_a_memory)
{
    World *world = given("{'relations': {'deeds': [{'id': 'cheated', 'feeling': 'wronged',"
                         " 'witnessFeeling': 'witnessed', 'memory': 6}]},"
                         " 'people': [{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}]}");
    submit(world, "relations.did",
           "{'actor': 'bo', 'verb': 'cheated', 'for': 'ann', 'seenBy': ['cy']}");
    assert_near(of_ann(world, "mood"), 0.48);
    assert_near(eval_number(world, "cy", NULL, "mood"), 0.54);
    assert_near(eval_number(world, "cy", NULL, "memories"), 0);
    assert_json(look(world, "mind.memories", "{'id': 'ann'}"),
                "[{'k': 'cheated', 't': 0, 'imp': 6, 'recalls': 0, 'about': 'bo', 'strength': 6, "
                "'because': %lld}]",
                last_seq(world, "did"));
}

/* Packed records: what they write, whom they name, and what their hash sees. */
#include "core/kernel/kernel.h"
#include "tests/support/test.h"
#include <string.h>

typedef struct {
    PersonId by;
    Fixed gain;
} Blow;

static const Field blow_fields[] = {
    {FIELD("by", Blow, by, KIND_PERSON)},
    {FIELD("gain", Blow, gain, KIND_FIXED), .flags = SECRET},
};
static const Type blow_type = {TYPE(Blow, blow_fields)};

typedef struct {
    bool loud, timed;
    PersonId who, spy;
    int32_t count;
    Fixed until;
    Sym word, speech;
    Value value;
    Range range;
    double pair[2];
    Blow first, last;
    VEC(Blow) blows;
} Scene;

static const Field scene_fields[] = {
    {FIELD("spy", Scene, spy, KIND_PERSON), .flags = PRIVATE},
    {FIELD("who", Scene, who, KIND_PERSON)},
    {FIELD("loud", Scene, loud, KIND_BOOL)},
    {FIELD("count", Scene, count, KIND_INT), .flags = SPARSE},
    {FIELD("until", Scene, until, KIND_FIXED), GIVEN(Scene, timed)},
    {FIELD("word", Scene, word, KIND_ID)},
    {FIELD("speech", Scene, speech, KIND_TEXT)},
    {FIELD("value", Scene, value, KIND_VALUE)},
    {FIELD("range", Scene, range, KIND_RANGE)},
    {FIELD("pair", Scene, pair, KIND_ARRAY), .item = ITEM(double, KIND_REAL)},
    {FIELD("first", Scene, first, KIND_STRUCT), .type = &blow_type},
    {FIELD("last", Scene, last, KIND_STRUCT), .type = &blow_type, .flags = SPARSE},
    {FIELD("blows", Scene, blows, KIND_LIST), .item = ITEM(Blow, KIND_STRUCT, .type = &blow_type),
     .flags = SECRET},
};
static const Type scene_type = {TYPE(Scene, scene_fields)};

enum { ANN = 1, BO, CY };

static World *three_people(void)
{
    return given("{'people': [{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}]}");
}

typedef struct {
    json_t *event;
    uint64_t hash;
} Packed;

static Packed packed(const World *world, const Scene *scene, unsigned withheld)
{
    Packer packer = {names_of(world)};
    PackPlan *plan = pack_plan_new(&scene_type);
    pack_struct(&packer, plan, scene);
    Writer out = {.withheld = withheld};
    put_event(&out, &(Event){1, 0, &(EventType){"scene", "", &scene_type}, packer.named.at,
                             packer.named.count, .words = packer.words});
    Packed result = {kept(json_loads(writer_text(&out), 0, NULL)), packer.hash};
    writer_free(&out);
    pack_plan_free(plan);
    packer_free(&packer);
    return result;
}

TEST(an_empty_record_writes_each_kind_as_empty)
{
    assert_json(at(packed(three_people(), &(Scene){0}, 0).event, "data"),
                "{'spy': null, 'who': null, 'loud': false, 'until': null, 'word': null,"
                " 'speech': null, 'value': null, 'range': 0, 'pair': [0, 0],"
                " 'first': {'by': null, 'gain': 0}, 'blows': []}");
}

TEST(a_record_writes_what_was_packed)
{
    World *world = three_people();
    Scene scene = {.loud = true,
                   .timed = true,
                   .who = BO,
                   .count = -3,
                   .word = sym(world, "fifteen_letters"),
                   .speech = sym(world, "Two lines,\nand more than a few words."),
                   .value = value_number(-1.5),
                   .range = {1, 2},
                   .pair = {0, 0.25},
                   .last = {ANN, FX_ONE},
                   .blows = {(Blow[]){{BO, 0}, {CY, -FX_ONE}}, 2}};
    json_t *event = packed(world, &scene, 0).event;
    assert_json(at(event, "who"), "['bo', 'ann', 'cy']");
    assert_json(at(event, "data"),
                "{'spy': null, 'who': 'bo', 'loud': true, 'count': -3, 'until': 0,"
                " 'word': 'fifteen_letters', 'speech': 'Two lines,\\nand more than a few words.',"
                " 'value': -1.5, 'range': [1, 2], 'pair': [0, 0.25],"
                " 'first': {'by': null, 'gain': 0}, 'last': {'by': 'ann', 'gain': 1},"
                " 'blows': [{'by': 'bo', 'gain': 0}, {'by': 'cy', 'gain': -1}]}");
}

TEST(withheld_fields_go_with_the_people_whom_only_they_name)
{
    World *world = three_people();
    Scene scene = {.spy = ANN, .first = {BO, FX_ONE}, .blows = {(Blow[]){{BO}, {CY}}, 2}};
    json_t *own = packed(world, &scene, SECRET).event;
    assert_json(at(own, "who"), "['ann', 'bo']");
    assert_json(at(own, "data/first"), "{'by': 'bo'}");
    ck_assert_ptr_null(at(own, "data/blows"));
    json_t *others = packed(world, &scene, SECRET | PRIVATE).event;
    assert_json(at(others, "who"), "['bo']");
    ck_assert_ptr_null(at(others, "data/spy"));
}

TEST(the_hash_sees_values_and_neither_addresses_nor_what_is_not_given)
{
    World *world = three_people(), *other = three_people();
    uint64_t hash = packed(world, &(Scene){.who = BO, .word = sym(world, "a")}, 0).hash;
    Scene same = {.who = BO, .word = sym(other, "a"), .until = 5};
    ck_assert_uint_eq(packed(other, &same, 0).hash, hash);
    ck_assert_uint_ne(packed(world, &(Scene){.spy = BO, .word = sym(world, "a")}, 0).hash, hash);
    ck_assert_uint_ne(packed(world, &(Scene){.who = BO, .word = sym(world, "b")}, 0).hash, hash);
}

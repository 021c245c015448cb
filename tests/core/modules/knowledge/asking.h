/* Short ways to teach, to ask and to draw lots. */
#pragma once
#include "core/base/luck.h"
#include "tests/support/test.h"

static inline int below(Stream *luck, int count)
{
    return (int)draw_index(luck, (uint32_t)count);
}

static inline void teach(World *world, const char *who, const char *statement)
{
    submit(world, "knowledge.learn", "{'who': '%s', 'statement': '%s'}", who, statement);
}

static inline void tell(World *world, const char *from, const char *to, const char *statement)
{
    submit(world, "knowledge.tell", "{'from': '%s', 'to': '%s', 'statement': '%s'}", from, to,
           statement);
}

static inline json_t *ask(const World *world, const char *who, const char *goal)
{
    return look(world, "knowledge.query", "{'who': '%s', 'goal': '%s'}", who, goal);
}

static inline json_t *ask_at(const World *world, const char *who, const char *goal, int time)
{
    return look(world, "knowledge.query", "{'who': '%s', 'goal': '%s', 'time': %d}", who, goal,
                time);
}

/* The facts of the answers, with "; " between. */
static inline const char *facts_of(const json_t *answers)
{
    const char *all = "";
    for (size_t i = 0; i < json_array_size(answers); i++)
        all = text_of("%s%s%s", all, i ? "; " : "", text_at(json_array_get(answers, i), "fact"));
    return all;
}

#define assert_facts(answers, expected) ck_assert_str_eq(facts_of(answers), expected)

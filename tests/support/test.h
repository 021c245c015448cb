/* What tests share. A test enters as a client does, and expects numbers worked out by hand.
 * JSON here is written with ' for ", and with ` for '. Texts are printf formats.
 *
 *     TEST(a_gift_is_counted)
 *     {
 *         World *world = given("{'people': [{'id': 'ann'}]}");
 *         submit(world, "give", "{'id': 'ann', 'item': 'egg', 'count': %d}", 2);
 *         assert_near(eval_number(world, "ann", NULL, "has:egg"), 2);
 *     }
 *
 * Each folder of tests/ is one program, each file a suite and each TEST a case, so
 * CK_RUN_SUITE and CK_RUN_CASE pick among them. Worlds from `given` and `restored`, and every
 * tree and text returned here, are freed when the test ends. */
#pragma once
#include "core/kernel/health.h"
#include "core/kernel/world.h"
#include <check.h>
#include <string.h>

void test_register(const char *file, const TTest *test);
/* For a program whose tests mostly wait. Set it before `main`. */
extern bool suites_go_side_by_side;

#define TEST(name)                                                                                 \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, name);                                                             \
    }                                                                                              \
    START_TEST(name)

#define PRINTS(n) __attribute__((format(printf, n, n + 1)))

/* Calls `release` on the thing when the test ends, and returns the thing. */
void *at_test_end(void (*release)(void *), void *thing);
/* Frees the tree when the test ends, and returns it. */
json_t *kept(json_t *json);
const char *text_of(const char *format, ...) PRINTS(1);
json_t *parsed(const char *format, ...) PRINTS(1);
const char *dumped(const json_t *json);
/* A JSON file, by its path from the project's root. */
json_t *file_json(const char *path);

/* These fail the test if the world is refused. */
World *given(const char *format, ...) PRINTS(1);
World *given_json(json_t *definition);
/* A second world, from this one's snapshot. */
World *restored(const World *world);
World *restored_from(const char *snapshot);
/* Frees one early, in a loop over many seeds. */
void discard(World *world);
/* The errors of a world that must be refused, one a line: "/people/0/home: unknown place …". */
const char *load_errors(const char *format, ...) PRINTS(1);

void advance(World *world, double minutes);
/* An input that must be accepted; gives its result. */
json_t *submit(World *world, const char *method, const char *format, ...) PRINTS(3);
/* An input or look that must be refused and leave the hash as it was; gives its errors. */
const char *refusal(World *world, const char *method, const char *format, ...) PRINTS(3);
json_t *look(const World *world, const char *method, const char *format, ...) PRINTS(3);
/* By its row's path: view(world, "people/{id}", "{'id': 'ann'}"). NULL if it is not found. */
json_t *view(const World *world, const char *path, const char *format, ...) PRINTS(3);
/* The look `eval`. `person` and `target` may be NULL. True counts as 1. */
json_t *eval(const World *world, const char *person, const char *target, const char *expr);
double eval_number(const World *world, const char *person, const char *target, const char *expr);
json_t *state_of(const World *world);

/* The world's events of this type so far, oldest first; NULL for all types. */
json_t *events_of(const World *world, const char *type);
size_t count_events(const World *world, const char *type);
/* The `seq` of the last of them, to print with "%lld". */
long long last_seq(const World *world, const char *type);
/* Forgets the events so far. With `keep` false, later ones are counted but not kept. */
void forget_events(World *world, bool keep);

/* Runs the world for so many days under every health check, and gives the findings of `kind`,
 * one a line. */
const char *health_over(World *world, double days, FindingKind kind);

/* Inside a tree: at(json, "data/who/0"). A negative index counts from the end. NULL if absent. */
json_t *at(const json_t *json, const char *path);
/* These fail the test if it is absent or of another type. */
double number_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);

/* Equal once rounded as the state is. */
#define assert_near(actual, expected) ck_assert_double_eq_tol(actual, expected, 1.5e-6)
#define assert_json(actual, ...) ck_assert_str_eq(dumped(actual), dumped(parsed(__VA_ARGS__)))
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text), *part_ = (part);                                              \
        ck_assert_msg(strstr(whole_, part_), "expected \"%s\" in: %.2000s", part_, whole_);        \
    } while (0)

/* The `main` of every test program, and what is freed when a test ends. */
#include "core/base/memory.h"
#include "tests/support/test.h"
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only there to end a test that hangs, on however slow a build. */
enum { TIMEOUT_SECONDS = 300 };

typedef struct {
    const char *file;
    const TTest *test;
} Registered;

typedef struct {
    void (*release)(void *);
    void *thing;
} Held;

bool suites_go_side_by_side;
static VEC(Registered) registered;
static VEC(Held) held;

void test_register(const char *file, const TTest *test)
{
    vec_push(&registered, (Registered){file, test});
}

void *at_test_end(void (*release)(void *), void *thing)
{
    vec_push(&held, (Held){release, thing});
    return thing;
}

static void end_test(void)
{
    while (held.count) {
        Held last = held.at[--held.count];
        last.release(last.thing);
    }
    vec_free(&held);
}

/* Those of one file or, for NULL, of all. */
static bool run_tests(const char *only)
{
    SRunner *runner = srunner_create(NULL);
    Suite *suite = NULL;
    const char *file = "";
    EACH (const Registered, one, registered) {
        if (only && strcmp(one->file, only) != 0)
            continue;
        if (strcmp(one->file, file) != 0) {
            file = one->file;
            suite = suite_create(strrchr(file, '/') + 1);
            srunner_add_suite(runner, suite);
        }
        TCase *tcase = tcase_create(one->test->name);
        tcase_add_checked_fixture(tcase, NULL, end_test);
        tcase_set_timeout(tcase, TIMEOUT_SECONDS);
        tcase_add_test(tcase, one->test);
        suite_add_tcase(suite, tcase);
    }
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    vec_free(&registered);
    return !failed && run;
}

static bool run_side_by_side(void)
{
    const char *file = "";
    bool passed = true;
    EACH (const Registered, one, registered) {
        pid_t child = strcmp(one->file, file) != 0 ? fork() : 1;
        file = one->file;
        if (child == 0)
            exit(run_tests(file) ? EXIT_SUCCESS : EXIT_FAILURE);
        passed &= child > 0;
    }
    for (int status; wait(&status) > 0;)
        passed &= status == 0;
    vec_free(&registered);
    return passed;
}

int main(void)
{
    bool picked = getenv("CK_RUN_SUITE") || getenv("CK_RUN_CASE");
    return (suites_go_side_by_side && !picked ? run_side_by_side() : run_tests(NULL))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}

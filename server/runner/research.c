/* Diffs and explanations of served worlds, from their files. */
#include "storage/research/research.h"
#include "server/runner/internal.h"
#include "server/runner/past.h"

typedef struct {
    const Demand *demand;
    Runner *a, *b;
} ProgressContext;

/* A replay also stops when its world closes, because deleting a world waits for its readers. */
static bool still_wanted(void *context, Fixed t)
{
    (void)t;
    const ProgressContext *progress = context;
    return is_wanted(progress->demand) && !runner_summary(progress->a).closed &&
           !runner_summary(progress->b).closed;
}

static json_t *or_refusal(json_t *answer, const Fault *fault, Reply *refusal)
{
    if (!answer && fault->kind)
        refuse_for_fault(refusal, fault);
    else if (!answer)
        problem(refusal, 503, "the replay was given up; ask again");
    return answer;
}

json_t *runner_diff(Runner *a, Runner *b, Fixed until, const Demand *demand, Reply *refusal)
{
    Store *first = past_open_reader(a->past, refusal),
          *second = first ? past_open_reader(b->past, refusal) : NULL;
    json_t *answer = NULL;
    if (second) {
        Fault fault = {0};
        answer = histories_differ((Archive[]){store_archive(first), store_archive(second)}, until,
                                  (ProgressHook){still_wanted, &(ProgressContext){demand, a, b}},
                                  &(int){0}, &fault);
        or_refusal(answer, &fault, refusal);
        past_close_reader(b->past, second);
    }
    if (first)
        past_close_reader(a->past, first);
    return answer;
}

json_t *runner_explain(Runner *runner, const char *a, const char *b, size_t most, Fixed until,
                       const Demand *demand, Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    if (!reader)
        return NULL;
    Errors errors = {0};
    Fault fault = {0};
    json_t *answer = history_explain(
        store_archive(reader), (Question){a, b, until, most},
        (ProgressHook){still_wanted, &(ProgressContext){demand, runner, runner}}, &errors, &fault);
    past_close_reader(runner->past, reader);
    if (!errors.total)
        return or_refusal(answer, &fault, refusal);
    problem_from_errors(refusal, &errors);
    return NULL;
}

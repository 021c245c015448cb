/* Diffs and explanations of served worlds, from their files. */
#include "storage/research/research.h"
#include "server/runner/internal.h"
#include "server/runner/past.h"

/* A history of so many events replays in about a tenth of a second. */
enum { SHORT_HISTORY_EVENTS = 50000, VISITS_LIMIT = 5 };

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

/* Explaining by replay */

static json_t *explain_whole(Runner *runner, ExplainQuery query, const Demand *demand,
                             Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    if (!reader)
        return NULL;
    Errors errors = {0};
    Fault fault = {0};
    json_t *answer = history_explain(
        store_archive(reader), (Question){query.a, query.b, query.until, query.most},
        (ProgressHook){still_wanted, &(ProgressContext){demand, runner, runner}}, &errors, &fault);
    past_close_reader(runner->past, reader);
    if (!errors.total)
        return or_refusal(answer, &fault, refusal);
    problem_from_errors(refusal, &errors);
    return NULL;
}

/* Explaining from the index, by the view "ties" */

typedef struct {
    Order order; /* Its reply is the view's. */
    Runner *runner;
    const char *b;
    Writer args;
    Sim *reader;
    bool lacks_events;
} TiesView;

static void ask_for_ties(Order *order, Sim *world)
{
    TiesView *view = HOLDER(order, TiesView, order);
    if (!view->reader)
        view->reader = sim_reader(world);
    KithCode code = sim_view(world, NULL, "ties", writer_text(&view->args), view->reader);
    view->lacks_events = code == KITH_MORE;
    reply_from(&order->reply, world, view->lacks_events ? KITH_OK : code);
}

static bool gather_ties(TiesView *view)
{
    Order *order = &view->order;
    return view->lacks_events && !is_problem(&order->reply) &&
           runner_gather_pair(view->runner, view->reader, view->b, order->demand, &order->reply);
}

static void view_past_ties(void *context, Sim *world)
{
    TiesView *view = context;
    ask_for_ties(&view->order, world);
    if (gather_ties(view))
        ask_for_ties(&view->order, world);
}

static void view_present_ties(TiesView *view)
{
    int visits = 0;
    do {
        view->order.reply.status = 0;
        runner_order_and_wait(view->runner, &view->order);
    } while (++visits < VISITS_LIMIT && gather_ties(view));
}

static json_t *with_inputs(Runner *runner, json_t *answer, Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    Fault fault = {0};
    bool added = reader && (explanation_add_inputs(reader, answer, &fault) ||
                            refuse_for_fault(refusal, &fault));
    if (reader)
        past_close_reader(runner->past, reader);
    if (added)
        return answer;
    json_decref(answer);
    return NULL;
}

/* `until` is NEVER for the present. The refusal is 404 if either of the two has left. */
static json_t *explain_since(Runner *runner, ExplainQuery query, Fixed since, const Demand *demand,
                             Reply *refusal)
{
    TiesView view = {{ORDER_READ, .read = ask_for_ties, .demand = demand}, runner, query.b};
    Writer *args = &view.args;
    put_object(args);
    put_text(put_key(args, "a"), query.a);
    put_text(put_key(args, "b"), query.b);
    put_fixed(put_key(args, "since"), since);
    put_int(put_key(args, "limit"), (int64_t)query.most);
    put_object_end(args);
    Reply *reply = &view.order.reply;
    if (query.until == NEVER)
        view_present_ties(&view);
    else
        runner_read_at(runner, query.until, demand, view_past_ties, &view, reply);
    sim_close(view.reader);
    writer_free(args);
    if (view.lacks_events && !is_problem(reply))
        problem(reply, 503, "the world is moving faster than its events can be gathered");
    if (is_problem(reply)) {
        reply_free(refusal);
        *refusal = *reply;
        return NULL;
    }
    json_t *answer = json_loadb(reply->body.at, reply->body.size, 0, NULL);
    reply_free(reply);
    json_object_del(answer, "missingBefore"); /* It is never later than `since`. */
    return with_inputs(runner, answer, refusal);
}

json_t *runner_explain(Runner *runner, ExplainQuery query, const Demand *demand, Reply *refusal)
{
    Summary summary = runner_summary(runner);
    Fixed since = summary.t - runner->indexer.window;
    since = since > summary.earliest ? since : summary.earliest;
    since = since > summary.rules_since ? since : summary.rules_since + 1;
    bool whole = query.reach == EXPLAIN_WHOLE || query.until < since || !runner->indexer.window ||
                 summary.rules < KITH_RULES ||
                 (query.reach == EXPLAIN_AS_FITS && summary.cursor <= SHORT_HISTORY_EVENTS);
    if (!whole) {
        ExplainQuery recent = query;
        recent.until = query.until < summary.t ? query.until : NEVER;
        json_t *answer = explain_since(runner, recent, since, demand, refusal);
        if (answer || refusal->status != KITH_NOT_FOUND)
            return answer;
    }
    return explain_whole(runner, query, demand, refusal);
}

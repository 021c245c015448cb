/* The core's monitor "explain" does the work. Across a change of rules, the newer engine carries on
 * from the report of the older. */
#include "storage/database/sql.h"
#include "storage/research/research.h"

typedef struct {
    Question question;
    Writer args;
} Explaining;

/* `earlier` may be NULL. */
static void set_monitor(Explaining *explaining, const json_t *earlier, SimOptions *options)
{
    Writer *out = &explaining->args;
    writer_clear(out);
    put_object(out);
    put_text(put_key(out, "a"), explaining->question.a);
    put_text(put_key(out, "b"), explaining->question.b);
    put_int(put_key(out, "most"), (int64_t)explaining->question.most);
    if (earlier)
        put_json(put_key(out, "earlier"), earlier);
    put_object_end(out);
    options->kith.monitor = "explain";
    options->kith.monitor_args = writer_text(out);
}

/* There is no report if either of the two has yet to join. */
static void carry_over(void *explaining, Sim *world, SimOptions *options)
{
    Errors errors = {0};
    json_t *earlier = sim_report(world, &errors);
    set_monitor(explaining, earlier, options);
    json_decref(earlier);
    errors_free(&errors);
}

static bool check_id(const char *id, const char *key, Errors *errors)
{
    json_t *text = json_string(id);
    json_decref(text);
    return text || refuse(errors, PATH_KEY(NULL, key), "must be UTF-8 text");
}

json_t *history_explain(Archive archive, Question question, ProgressHook hook, Errors *errors,
                        Fault *fault)
{
    Fixed end;
    if (!check_id(question.a, "a", errors) || !check_id(question.b, "b", errors) ||
        !archive_scan(archive, (Recorder){0}, &end, fault))
        return NULL;
    WorldHistory *history = archive.open(archive.context, fault);
    if (!history)
        return NULL;
    Explaining explaining = {question};
    SimOptions options = {0};
    set_monitor(&explaining, NULL, &options);
    Replayer *replayer = replayer_open(history, options);
    replayer_observe(replayer, (ReplayObserver){.leaving = carry_over, .context = &explaining});
    ReplayResult result =
        replay_to(replayer, question.until < end ? question.until : end, hook, fault);
    json_t *answer = result == REPLAY_FAILED ? NULL : sim_report(replayer_world(replayer), errors);
    replayer_close(replayer);
    writer_free(&explaining.args);
    return answer;
}

bool explanation_add_inputs(Store *store, json_t *explanation, Fault *fault)
{
    size_t i;
    json_t *episode;
    json_array_foreach (json_object_get(explanation, "episodes"), i, episode) {
        json_int_t seq =
            json_integer_value(json_object_get(json_object_get(episode, "cause"), "input"));
        sqlite3_stmt *row =
            sql_rows(store, "SELECT method, args FROM inputs WHERE seq = ?", "i", (int64_t)seq);
        if (row)
            json_object_set_new(episode, "input",
                                json_pack("{sI ss so?}", "seq", seq, "method", column_text(row, 0),
                                          "args", json_loads(column_text(row, 1), 0, NULL)));
        sql_done(row);
    }
    return sql_ok(store, fault);
}

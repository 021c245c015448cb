/* What nodes ask each other, on "kith.<kind>.<member id>". A question is text, and an answer JSON.
 */
#include "core/base/memory.h"
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include <string.h>

/* Reports. The question is a world's name, and perhaps a space and a token's id. */

static bool has_token(Cluster *cluster, const char *name, const char *path, const char *token)
{
    Awaiter open = {0};
    host_wake(cluster->host, name, &open);
    json_t *row = open.runner ? runner_token(open.runner, token) : NULL;
    json_t *stored = open.runner ? NULL : stored_tokens(path);
    bool has = row || json_object_get(stored, token);
    json_decref(row);
    json_decref(stored);
    if (open.runner)
        runner_release(open.runner);
    return has;
}

ReplicaReport cluster_own_report(Cluster *cluster, const char *name, const char *token)
{
    pthread_mutex_lock(&cluster->lock);
    const Replica *replica = cluster_find(cluster, name);
    ReplicaReport report = replica ? replica->report : (ReplicaReport){0};
    int64_t published = replica ? replica->published : 0;
    pthread_mutex_unlock(&cluster->lock);
    if (!is_world_name(name))
        return report;
    char *path = store_path_in(cluster->folder, name);
    if (!report.number) {
        bool has_pending;
        ReplicaState state = replica_peek(path, &has_pending);
        report = (ReplicaReport){state.stream, state.at.groups + has_pending};
    }
    report.groups = published > report.groups ? published : report.groups;
    report.eligible &= members_are_stable(cluster->members);
    report.has_token = token && report.number && has_token(cluster, name, path, token);
    free(path);
    return report;
}

static void report_answer(Cluster *cluster, const char *question, Writer *out)
{
    char name[WORLD_NAME_LIMIT + 1];
    const char *space = strchr(question, ' ');
    snprintf(name, sizeof name, "%.*s", (int)strcspn(question, " "), question);
    ReplicaReport report = cluster_own_report(cluster, name, space ? space + 1 : NULL);
    put_object(out);
    put_int(put_key(out, "number"), report.number);
    put_int(put_key(out, "groups"), report.groups);
    put_bool(put_key(out, "fit"), report.eligible);
    put_bool(put_key(out, "token"), report.has_token);
    put_object_end(out);
}

bool cluster_ask_report(Cluster *cluster, const ClusterMember *member, const char *name,
                        const char *token, ReplicaReport *report, Fault *fault)
{
    Writer question = {0};
    put_format(&question, "%s%s%s", name, token ? " " : "", token ? token : "");
    json_t *answer = cluster_ask(cluster, member, "report", writer_text(&question), fault);
    writer_free(&question);
    *report = (ReplicaReport){json_integer_value(json_object_get(answer, "number")),
                              json_integer_value(json_object_get(answer, "groups")),
                              json_is_true(json_object_get(answer, "fit")),
                              json_is_true(json_object_get(answer, "token"))};
    bool answered = answer;
    json_decref(answer);
    return answered;
}

/* Questions of any kind */

static const struct {
    const char *kind;
    void (*answer)(Cluster *cluster, const char *question, Writer *out);
} answerers[] = {{"report", report_answer}, {"list", listing_answer}};

static NatsSubject question_subject(const char *kind, const ClusterMember *member)
{
    NatsSubject subject;
    snprintf(subject.text, sizeof subject.text, "kith.%s.%s", kind, member->id);
    return subject;
}

json_t *cluster_ask(Cluster *cluster, const ClusterMember *member, const char *kind,
                    const char *question, Fault *fault)
{
    natsMsg *message =
        broker_request(cluster->broker, question_subject(kind, member).text, question, fault);
    if (!message)
        return NULL;
    json_t *answer =
        json_loadb(natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message), 0, NULL);
    natsMsg_Destroy(message);
    if (!answer)
        fault_set(fault, FAULT_BROKER, "the node at %s makes no sense", member->url);
    return answer;
}

typedef struct {
    Cluster *cluster;
    natsMsg *message;
} Question;

static void answer_question(void *context)
{
    Question *question = context;
    Cluster *cluster = question->cluster;
    natsMsg *message = question->message;
    Writer answer = {0};
    for (size_t i = 0; i < COUNT_OF(answerers); i++) {
        NatsSubject subject = question_subject(answerers[i].kind, members_self(cluster->members));
        if (strcmp(natsMsg_GetSubject(message), subject.text) == 0)
            answerers[i].answer(cluster, natsMsg_GetData(message), &answer);
    }
    broker_publish(cluster->broker, natsMsg_GetReply(message), writer_text(&answer));
    writer_free(&answer);
    natsMsg_Destroy(message);
    free(question);
}

/* An answer may read a file, which must not hold up the live messages. */
static void on_question(natsConnection *connection, natsSubscription *subscription,
                        natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    Cluster *cluster = context;
    pthread_mutex_lock(&cluster->lock);
    if (!cluster->left && natsMsg_GetDataLength(message) && natsMsg_GetReply(message)) {
        Question *question = mem_new(sizeof *question);
        *question = (Question){cluster, message};
        scheduler_call(cluster->answers, answer_question, question);
    } else {
        natsMsg_Destroy(message);
    }
    pthread_mutex_unlock(&cluster->lock);
}

bool reports_subscribe(Cluster *cluster, Fault *fault)
{
    for (size_t i = 0; i < COUNT_OF(answerers); i++) {
        NatsSubject subject = question_subject(answerers[i].kind, members_self(cluster->members));
        if (!broker_subscribe(cluster->broker, subject.text, on_question, cluster, fault))
            return false;
    }
    return true;
}

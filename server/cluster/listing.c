/* Listing a cluster's worlds. No node has them all, so each is asked for a page of its own copies,
 * as {"worlds": [[position, summary]], "more": bool}, and the pages are merged. */
#include "server/cluster/replica.h"
#include <stdlib.h>
#include <string.h>

/* More than one world takes in an answer. */
enum { SUMMARY_BYTES = 1024 };

void listing_answer(Cluster *cluster, const char *question, Writer *out)
{
    char *after;
    size_t most = strtoul(question, &after, 10), room = broker_message_limit(cluster->broker);
    most = most < room / 128 ? most : room / 128;
    SummaryList list = {0};
    bool more = host_summaries(cluster->host, after + (*after == ' '), most, &list);
    put_object(out);
    put_array(put_key(out, "worlds"));
    uint32_t count = 0;
    for (; count < list.count && out->size + SUMMARY_BYTES < room; count++) {
        put_array(out);
        put_int(out, list.at[count].position);
        put_summary(out, &list.at[count]);
        put_array_end(out);
    }
    put_array_end(out);
    put_bool(put_key(out, "more"), more || count < list.count);
    put_object_end(out);
    vec_free(&list);
}

typedef struct {
    SummaryList copies;
    /* Some node has left out the names after this. Empty if none has left out any. */
    char horizon[WORLD_NAME_LIMIT + 1];
} Gathering;

static void note_more(Gathering *gathering)
{
    const char *last = gathering->copies.at[gathering->copies.count - 1].name;
    if (!*gathering->horizon || strcmp(last, gathering->horizon) < 0)
        memcpy(gathering->horizon, last, sizeof gathering->horizon);
}

static bool gather_from(Cluster *cluster, const ClusterMember *member, const char *question,
                        Gathering *gathering)
{
    json_t *answer = cluster_ask(cluster, member, "list", question, &(Fault){0}), *row;
    uint32_t before = gathering->copies.count;
    size_t i;
    json_array_foreach (json_object_get(answer, "worlds"), i, row) {
        Summary summary;
        if (!read_summary(json_array_get(row, 1), &summary))
            continue;
        summary.position = json_integer_value(json_array_get(row, 0));
        vec_push(&gathering->copies, summary);
    }
    if (json_is_true(json_object_get(answer, "more")) && gathering->copies.count > before)
        note_more(gathering);
    bool answered = answer;
    json_decref(answer);
    return answered;
}

/* By name, and then the copy that has got furthest first. */
static int best_first(const void *a, const void *b)
{
    const Summary *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    order = order ? order : (*second->uid != 0) - (*first->uid != 0);
    return order ? order
                 : (first->position < second->position) - (first->position > second->position);
}

bool cluster_summaries(Cluster *cluster, const char *after, size_t most, SummaryList *list,
                       bool *partial)
{
    Gathering gathering = {0};
    if (host_summaries(cluster->host, after, most, &gathering.copies))
        note_more(&gathering);
    Writer question = {0};
    put_format(&question, "%zu %s", most, after);
    ClusterMemberList members = members_list(cluster->members);
    *partial = !members.count || !broker_is_connected(cluster->broker);
    EACH (const ClusterMember, member, members)
        if (strcmp(member->id, members_self(cluster->members)->id) != 0)
            *partial |= !gather_from(cluster, member, writer_text(&question), &gathering);
    vec_free(&members);
    writer_free(&question);

    if (gathering.copies.count)
        qsort(gathering.copies.at, gathering.copies.count, sizeof(Summary), best_first);
    bool more = *gathering.horizon;
    list->count = 0;
    EACH (const Summary, copy, gathering.copies) {
        if (list->count && strcmp(copy->name, list->at[list->count - 1].name) == 0)
            continue;
        if (list->count == most ||
            (*gathering.horizon && strcmp(copy->name, gathering.horizon) > 0)) {
            more = true;
            break;
        }
        vec_push(list, *copy);
    }
    vec_free(&gathering.copies);
    return more;
}

/* A Pair is packed, since a town has a hundred for each person. This is how one is saved. */
#include "core/modules/exchange/pairs.h"
#include "core/schema/read.h"
#include <stdlib.h>

typedef struct {
    const Def *topic;
    Fixed t;
} Talked;

typedef struct {
    int32_t n;
    Outcome outcome;
    PersonId row_by;
    bool rowed, mended;
    Fixed last, row, made_up, again;
    VEC(Talked) topics;
} History;

static const Field talked_fields[] = {
    {FIELD("topic", Talked, topic, TOPIC), .flags = REQUIRED},
    {FIELD("t", Talked, t, KIND_FIXED)},
};
static const Type talked_type = {TYPE(Talked, talked_fields), .tuple = true};

static const Field history_fields[] = {
    {FIELD("n", History, n, KIND_INT)},
    {FIELD("last", History, last, KIND_FIXED)},
    {FIELD("outcome", History, outcome, OUTCOME)},
    {FIELD("row", History, row, KIND_FIXED), GIVEN(History, rowed)},
    {FIELD("rowBy", History, row_by, KIND_PERSON)},
    {FIELD("topics", History, topics, KIND_LIST),
     .item = ITEM(Talked, KIND_STRUCT, .type = &talked_type)},
    {FIELD("madeUp", History, made_up, KIND_FIXED), GIVEN(History, mended)},
    {FIELD("again", History, again, KIND_FIXED)},
};
static const Type history_type = {TYPE(History, history_fields), .sparse = true};

static bool read_history(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    Pair *pair = value;
    History history = {0};
    bool read = read_struct(reader, &history_type, json, &history, at);
    if (read && history.topics.count > TOPIC_MEMORY_LIMIT)
        read = refuse(reader->errors, PATH_KEY(at, "topics"), "must be a list of at most %d",
                      TOPIC_MEMORY_LIMIT);
    if (read) {
        pair->n = history.n;
        pair->last = history.last;
        pair->outcome = (uint8_t)history.outcome;
        pair->row_by = history.row_by;
        pair_mark(pair, &row_mark, history.rowed ? history.row : NEVER);
        pair_mark(pair, &made_up_mark, history.mended ? history.made_up : NEVER);
        pair_mark(pair, &again_mark, history.again ? history.again : NEVER);
        EACH (const Talked, talked, history.topics)
            pair_mark(pair, talked->topic, talked->t);
    }
    vec_free(&history.topics);
    return read;
}

static void write_history(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Pair *pair = value;
    Talked topics[TOPIC_MEMORY_LIMIT];
    Fixed again = pair_when(pair, &again_mark);
    History history = {.n = pair->n,
                       .outcome = pair->outcome,
                       .row_by = pair->row_by,
                       .last = pair->last,
                       .row = pair_when(pair, &row_mark),
                       .made_up = pair_when(pair, &made_up_mark),
                       .again = again == NEVER ? 0 : again,
                       .topics.at = topics};
    history.rowed = history.row != NEVER;
    history.mended = history.made_up != NEVER;
    for (uint32_t i = 0; i < pair->mark_count; i++)
        if (pair->marks[i].what->id)
            topics[history.topics.count++] = (Talked){pair->marks[i].what, pair->marks[i].t};
    put_struct(out, &history_type, &history);
}

/* Only topics have an order. */
static uint64_t hash_history(const void *value)
{
    const Pair *pair = value;
    uint64_t hash = hash_step(hash_step((uint64_t)pair->n << 32 | pair->row_by, pair->outcome),
                              (uint64_t)pair->last);
    uint64_t unordered = 0;
    for (uint32_t i = 0; i < pair->mark_count; i++) {
        const Marked *mark = &pair->marks[i];
        if (mark->what->id)
            hash = hash_step(hash_step(hash, mark->what->id->hash), (uint64_t)mark->t);
        else
            unordered += hash_step(hash_step(0, mark->what->index), (uint64_t)mark->t);
    }
    return hash_step(hash, unordered);
}

static void own_history(void *value)
{
    Pair *pair = value, shared = *pair;
    pair->marks = NULL;
    pair->mark_count = 0;
    for (uint32_t i = 0; i < shared.mark_count; i++)
        pair_mark(pair, shared.marks[i].what, shared.marks[i].t);
}

static void free_history(void *value)
{
    free(((Pair *)value)->marks);
}

static const Codec history_codec = {.read = read_history,
                                    .write = write_history,
                                    .hash = hash_history,
                                    .own = own_history,
                                    .free = free_history,
                                    .mark = mark_nothing};

static const Field pair_fields[] = {
    {FIELD("other", Pair, other, KIND_PERSON)},
    {FIELD_NAME("history"), .size = sizeof(Pair), .kind = KIND_CUSTOM, .codec = &history_codec},
};
const Type pair_type = {TYPE(Pair, pair_fields)};

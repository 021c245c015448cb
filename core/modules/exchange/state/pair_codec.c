/* A PairHistory is packed, since a town has a hundred for each person. This is how one is saved. */
#include "core/modules/exchange/state/pairs.h"
#include "core/schema/read.h"
#include <stdlib.h>

typedef struct {
    const Def *topic;
    Fixed t;
} TopicTime;

typedef struct {
    int32_t n, repeats;
    Outcome outcome;
    PersonId row_by;
    bool rowed, mended;
    Fixed last, row, made_up, again;
    VEC(TopicTime) topics;
} SavedHistory;

static const Field talked_fields[] = {
    {FIELD("topic", TopicTime, topic, TOPIC), .flags = REQUIRED},
    {FIELD("t", TopicTime, t, KIND_FIXED)},
};
static const Type talked_type = {TYPE(TopicTime, talked_fields), .tuple = true};

static const Field history_fields[] = {
    {FIELD("n", SavedHistory, n, KIND_INT)},
    {FIELD("repeats", SavedHistory, repeats, KIND_INT), .min = 0, .max = UINT16_MAX},
    {FIELD("last", SavedHistory, last, KIND_FIXED)},
    {FIELD("outcome", SavedHistory, outcome, OUTCOME)},
    {FIELD("row", SavedHistory, row, KIND_FIXED), GIVEN(SavedHistory, rowed)},
    {FIELD("rowBy", SavedHistory, row_by, KIND_PERSON)},
    {FIELD("topics", SavedHistory, topics, KIND_LIST),
     .item = ITEM(TopicTime, KIND_STRUCT, .type = &talked_type)},
    {FIELD("madeUp", SavedHistory, made_up, KIND_FIXED), GIVEN(SavedHistory, mended)},
    {FIELD("again", SavedHistory, again, KIND_FIXED)},
};
static const Type history_type = {TYPE(SavedHistory, history_fields), .sparse = true};

static bool read_history(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    PairHistory *pair = value;
    SavedHistory history = {0};
    bool read = read_struct(reader, &history_type, json, &history, at);
    if (read && history.topics.count > TOPIC_MEMORY_LIMIT)
        read = refuse(reader->errors, PATH_KEY(at, "topics"), "must be a list of at most %d",
                      TOPIC_MEMORY_LIMIT);
    if (read) {
        pair->n = (unsigned)clamp(history.n, 0, MOST_TALKS);
        pair->repeats = (uint16_t)history.repeats;
        pair->last = history.last;
        pair->outcome = (uint8_t)history.outcome;
        pair_mark(pair, MARK_ROW_BY, history.row_by ? history.row_by : NEVER);
        pair_mark(pair, MARK_ROW, history.rowed ? history.row : NEVER);
        pair_mark(pair, MARK_MADE_UP, history.mended ? history.made_up : NEVER);
        pair_mark(pair, MARK_AGAIN, history.again ? history.again : NEVER);
        EACH (const TopicTime, talked, history.topics)
            pair_mark(pair, topic_mark(talked->topic), talked->t);
    }
    vec_free(&history.topics);
    return read;
}

static void write_history(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const PairHistory *pair = value;
    TopicTime topics[TOPIC_MEMORY_LIMIT];
    Fixed again = pair_when(pair, MARK_AGAIN), row_by = pair_when(pair, MARK_ROW_BY);
    SavedHistory history = {.n = pair->n,
                            .repeats = pair->repeats,
                            .outcome = pair->outcome,
                            .row_by = row_by == NEVER ? NOBODY : (PersonId)row_by,
                            .last = pair->last,
                            .row = pair_when(pair, MARK_ROW),
                            .made_up = pair_when(pair, MARK_MADE_UP),
                            .again = again == NEVER ? 0 : again,
                            .topics.at = topics};
    history.rowed = history.row != NEVER;
    history.mended = history.made_up != NEVER;
    const Rows *declared = exchange_state(writer_world(out))->topics;
    for (const PairMark *mark = pair_marks(pair), *end = mark + pair->mark_count; mark < end;
         mark++)
        if (mark->what >= MARK_FIRST_TOPIC)
            topics[history.topics.count++] =
                (TopicTime){def_at(declared, mark->what - MARK_FIRST_TOPIC), mark->t};
    put_struct(out, &history_type, &history);
}

/* Topics are hashed in order. The other marks are summed, since their order is not saved. */
static uint64_t hash_history(const void *value)
{
    const PairHistory *pair = value;
    uint64_t hash =
        hash_step((uint64_t)pair->n << 32 | (uint64_t)pair->repeats << 8 | pair->outcome,
                  (uint64_t)(Fixed)pair->last);
    uint64_t unordered = 0;
    for (uint32_t i = 0; i < pair->mark_count; i++) {
        PairMark mark = pair_marks(pair)[i];
        uint64_t word = (uint64_t)(Fixed)mark.t * MARK_LIMIT + mark.what;
        if (mark.what >= MARK_FIRST_TOPIC)
            hash = hash_step(hash, word);
        else
            unordered += hash_step(0, word);
    }
    return hash_step(hash, unordered);
}

static void own_history(void *value)
{
    PairHistory *pair = value, shared = *pair;

    pair->mark_count = 0;
    for (uint32_t i = 0; i < shared.mark_count; i++)
        pair_mark(pair, pair_marks(&shared)[i].what, pair_marks(&shared)[i].t);
}

static void free_history(void *value)
{
    pair_free(value);
}

static const Codec history_codec = {.read = read_history,
                                    .write = write_history,
                                    .hash = hash_history,
                                    .own = own_history,
                                    .free = free_history,
                                    .mark = mark_nothing};

static const Field pair_fields[] = {
    {FIELD("other", PairHistory, other, KIND_PERSON)},
    {FIELD_NAME("history"), .size = sizeof(PairHistory), .kind = KIND_CUSTOM,
     .codec = &history_codec},
};
const Type pair_type = {TYPE(PairHistory, pair_fields)};

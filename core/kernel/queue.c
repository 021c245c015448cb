/* Time. Nothing ticks: items run by lowest time, then in the order that they were queued.
 * The exception is Timer.by_lot. */
#include "core/base/sort.h"
#include "core/kernel/internal.h"
#include <stdlib.h>
#include <string.h>

static bool read_timer(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    EACH_MODULE (m) {
        for (const Timer *const *timer = module_at(m)->timers; timer && *timer; timer++) {
            if (json_is_string(json) && strcmp((*timer)->name, json_string_value(json)) == 0) {
                *(const Timer **)value = *timer;
                return true;
            }
        }
    }
    return refuse(reader->errors, at, "is not a kind of timer");
}

static void write_timer(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_text(out, (*(const Timer *const *)value)->name);
}

static uint64_t hash_timer(const void *value)
{
    const char *name = (*(const Timer *const *)value)->name;
    return text_hash(name, strlen(name));
}

static const Codec timer_codec = {"timer", "{\"type\": \"string\"}", read_timer, write_timer,
                                  .hash = hash_timer};

static const Field due_fields[] = {
    {FIELD("t", Due, t, KIND_FIXED)},
    {FIELD("seq", Due, seq, KIND_LONG)},
    {FIELD("k", Due, timer, KIND_CUSTOM), .codec = &timer_codec},
    {FIELD("who", Due, who, KIND_PERSON)},
    {FIELD("ref", Due, ref, KIND_LONG)},
    {FIELD("chain", Due, chain, KIND_INT)},
};

static bool check_due(Reader *reader, void *due, const Path *at)
{
    return ((Due *)due)->timer || refuse(reader->errors, PATH_KEY(at, "k"), "is required");
}

const Type due_type = {TYPE(Due, due_fields), .sparse = true, .check = check_due};

/* By time, then by `seq`. It has no branch, since the processor could not predict one. */
static inline bool sooner(const Due *a, const Due *b)
{
    return a->t < b->t + (a->seq < b->seq);
}

static inline void sift_up(Due *heap, size_t hole, const Due *due)
{
    for (; hole && sooner(due, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = *due;
}

int64_t world_schedule(World *world, Fixed t, const Timer *timer, PersonId who, int64_t ref)
{
    KernelState *state = kernel_state(world);
    t = t < world->now ? world->now : t > FX_MAX ? FX_MAX : t;
    Due due = {t, ++state->queued, timer, ref, who, chain_carried(world, t)};
    vec_push(&state->queue, due);
    sift_up(state->queue.at, state->queue.count - 1, &due);
    return due.seq;
}

/* Pops the heap's root. The gap moves down to a leaf, and the last item then rises from there,
 * which is seldom far. */
static Due take_first(KernelState *state)
{
    Due *heap = state->queue.at, first = heap[0];
    size_t count = --state->queue.count, hole = 0, child = 1;
    for (; child + 1 < count; hole = child, child = 2 * hole + 1) {
        prefetch_bytes(heap, (2 * child + 1) * sizeof *heap, 4 * sizeof *heap);
        child += sooner(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    if (child < count) {
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, &heap[count]);
    return first;
}

/* Times saturate at FX_MAX, so what is due then never runs: it could queue itself for ever. */
Fixed world_next_due(const World *world)
{
    const KernelState *state = kernel_state(world);
    return state->queue.count && state->queue.at[0].t < FX_MAX ? state->queue.at[0].t : NEVER;
}

void step_end(World *world)
{
    Kernel *kernel = world->kernel;
    while (kernel->departed.count)
        person_parts_free(world, kernel->departed.at[--kernel->departed.count]);
    kernel->input = 0;
    world->because = (Because){0};
}

static int by_lot(const void *first, const void *second)
{
    const DrawnDue *a = first, *b = second;
    if (a->lot != b->lot)
        return a->lot < b->lot ? -1 : 1;
    return (a->due.seq > b->due.seq) - (a->due.seq < b->due.seq);
}

static void draw_lots(const World *world, DrawnDues *drawn)
{
    EACH (DrawnDue, item, *drawn)
        item->lot = tie_lot((uint64_t)world->now * LUCK_STEP, identity(world, item->due.who)->luck);
    stable_sort(drawn->at, drawn->count, sizeof(DrawnDue), by_lot);
}

/* The item that will probably run next (`ahead` is 1) or after that (2), or NULL. The `count` drawn
 * items at `rest` come before the queue's. */
static inline const Due *due_ahead(const KernelState *state, const DrawnDue *rest, size_t count,
                                   size_t ahead)
{
    if (ahead <= count)
        return &rest[ahead - 1].due;
    const Due *heap = state->queue.at;
    if (state->queue.count < 3)
        return NULL;
    return ahead == count + 1 ? heap : &heap[1 + sooner(&heap[2], &heap[1])];
}

/* A person's state is fetched two items ahead, and what it points to one item ahead. */
static void prefetch_ahead(const World *world, const DrawnDue *rest, size_t count)
{
    const Due *next = due_ahead(kernel_state(world), rest, count, 1),
              *later = due_ahead(kernel_state(world), rest, count, 2);
    if (next && next->timer->prefetch && (!next->who || person_lives(world, next->who)))
        next->timer->prefetch(world, next->who, next->ref);
    if (later)
        person_prefetch(world, later->who);
}

static void run_due(World *world, const Due *due, const DrawnDue *rest, size_t count)
{
    if (outgrows_cache(world))
        prefetch_ahead(world, rest, count);
    if (due->who && !person_lives(world, due->who))
        return;
    world_spend(world, 1);
    chain_resume(world, due->chain);
    due->timer->run(world, due->who, due->ref, due->seq);
    step_end(world);
}

/* Runs the items that are queued for the present time, but not those that they queue in turn.
 * Returns how many. */
static int64_t run_round(World *world)
{
    KernelState *state = kernel_state(world);
    DrawnDues *drawn = &world->kernel->drawn;
    int64_t last = state->queued, done = 0;
    drawn->count = 0;
    for (; world_next_due(world) == world->now && state->queue.at[0].seq <= last; done++) {
        Due due = take_first(state);
        if (due.timer->by_lot)
            vec_push(drawn, (DrawnDue){due});
        else
            run_due(world, &due, NULL, 0);
    }
    if (drawn->count > 1)
        draw_lots(world, drawn);
    EACH (const DrawnDue, item, *drawn)
        run_due(world, &item->due, item + 1, (size_t)(item_end - item) - 1);
    return done;
}

bool world_advance(World *world, Fixed until, int64_t budget)
{
    until = until > FX_MAX ? FX_MAX : until;
    int64_t done = 0;
    for (Fixed next; (next = world_next_due(world)) <= until;) {
        if (budget > 0 && done >= budget && next > world->now)
            return false;
        world->now = next;
        done += run_round(world);
    }
    if (until > world->now)
        world->now = until;
    return true;
}

static const Field day_fields[] = {
    {FIELD_NAME("day"), .size = sizeof(int64_t), .kind = KIND_LONG,
     .doc = "The day that begins, from 0."},
};
static const Type day_type = {TYPE(int64_t, day_fields)};
const EventType day_event = {"day", "Midnight has passed.", &day_type, SEEN_BY_ALL};

static Fixed next_hour(const World *world)
{
    return fixed_add(floor_div(world->now, HOUR) * HOUR, HOUR);
}

void schedule_next_hour(World *world)
{
    world_schedule(world, next_hour(world), &hour_timer, NOBODY, 0);
}

static void run_hour(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref, (void)seq;
    schedule_next_hour(world);
    world->kernel->sweeping = true;
    EACH_MODULE (m)
        if (module_at(m)->hourly)
            module_at(m)->hourly(world);
    if (world->now % DAY == 0) {
        EACH_MODULE (m)
            if (module_at(m)->daily)
                module_at(m)->daily(world);
        emit(world, &day_event, &(int64_t){world->now / DAY});
    }
    world->kernel->sweeping = false;
}

const Timer hour_timer = {"hour", run_hour, .who_optional = true};

/* Validating a restored queue */

static bool refuse_due(Reader *reader, const Due *due, const char *key, const char *why)
{
    size_t index = (size_t)(due - kernel_state(reader->world)->queue.at);
    const Path *queue_at = PATH_KEY(PATH_KEY(NULL, "state"), "queue");
    return refuse(reader->errors, PATH_KEY(PATH_INDEX(queue_at, index), key), "%s", why);
}

static bool validate_due(Reader *reader, const Due *due, const Due *parent)
{
    const World *world = reader->world;
    if (due->t < world->now)
        return refuse_due(reader, due, "t", "must not be in the past");
    if (sooner(due, parent))
        return refuse_due(reader, due, "t", "is out of order: the queue must be a binary heap");
    if (due->seq < 1 || due->seq > kernel_state(world)->queued)
        return refuse_due(reader, due, "seq", "must be from 1 to `queued`");
    if (!due->who && !due->timer->who_optional)
        return refuse_due(reader, due, "who", "is required");
    if (due->timer == &hour_timer && (due->who || due->t != next_hour(world)))
        return refuse_due(reader, due, "t", "must be the next whole hour, for nobody");
    return true;
}

static int by_seq(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static bool repeats_a_seq(const KernelState *state)
{
    int64_t *seqs = mem_new(state->queue.count * sizeof *seqs);
    for (uint32_t i = 0; i < state->queue.count; i++)
        seqs[i] = state->queue.at[i].seq;
    stable_sort(seqs, state->queue.count, sizeof *seqs, by_seq);
    bool repeats = false;
    for (uint32_t i = 1; i < state->queue.count; i++)
        repeats |= seqs[i] == seqs[i - 1];
    free(seqs);
    return repeats;
}

void validate_queue(Reader *reader)
{
    const KernelState *state = kernel_state(reader->world);
    uint32_t hours = 0;
    for (uint32_t i = 0; i < state->queue.count; i++) {
        if (!validate_due(reader, &state->queue.at[i], &state->queue.at[i ? (i - 1) / 2 : 0]))
            return;
        hours += state->queue.at[i].timer == &hour_timer;
    }
    if (hours != 1)
        refuse_state(reader, MODULE_KERNEL, "queue", NOBODY, "must hold exactly one `hour`");
    else if (repeats_a_seq(state))
        refuse_state(reader, MODULE_KERNEL, "queue", NOBODY, "holds two items with one `seq`");
}

void validate_timers(Reader *reader)
{
    const World *world = reader->world;
    EACH (const Due, due, kernel_state(world)->queue)
        if (due->timer->accepts && (!due->who || person_lives(world, due->who)) &&
            !due->timer->accepts(world, due->who, due->ref, due->seq))
            refuse_due(reader, due, "ref", "does not fit the rest of the state");
}

/* Who has chatted with whom, how often and how lately. */
#include "core/modules/market/internal.h"

static const Field record_fields[] = {
    {FIELD("other", ChatRecord, other, KIND_PERSON), .doc = "With whom."},
    {FIELD("chats", ChatRecord, chats, KIND_LONG), COUNTER,
     .doc = "How many times they have chatted."},
    {FIELD("last", ChatRecord, last, KIND_FIXED), .flags = PAST, .doc = "When they last did."},
};
static const Type record_type = {TYPE(ChatRecord, record_fields)};

static const Field person_fields[] = {
    {FIELD("profession", MarketPerson, profession, KIND_ID),
     .doc = "The one that their definition gives."},
    {FIELD("pairs", MarketPerson, records, KIND_MAP), .type = &record_type,
     .flags = PAIRED | LIVING, .cap = CHAT_RECORD_LIMIT,
     .doc = "Those with whom they have chatted."},
};
const Type market_person_type = {TYPE(MarketPerson, person_fields)};

Sym profession_of(const World *world, PersonId person)
{
    Sym own = market_person(world, person)->profession;
    return own ? own : person_at(world, person)->job.id;
}

static ChatRecord *record_of(const World *world, PersonId holder, PersonId other)
{
    return find_by_person(&market_person(world, holder)->records, other);
}

int64_t familiarity_of(const World *world, PersonId a, PersonId b)
{
    const ChatRecord *record = person_lives(world, a) ? record_of(world, a, b) : NULL;
    return record ? record->chats : 0;
}

bool are_familiar(const World *world, PersonId a, PersonId b)
{
    return familiarity_of(world, a, b) >= market_settings(world)->familiar_after;
}

/* Even with no cooldown, a pair chats once in a tick. */
static bool is_cooling(const World *world, const ChatRecord *record)
{
    return record->last == world->now ||
           world->now - record->last < market_settings(world)->cooldown;
}

bool pair_is_cooling(const World *world, PersonId a, PersonId b)
{
    const ChatRecord *record = record_of(world, a, b);
    return record && is_cooling(world, record);
}

static bool matters_less(const World *world, const ChatRecord *a, const ChatRecord *b)
{
    if (a->chats != b->chats)
        return a->chats < b->chats;
    return a->last != b->last ? a->last < b->last : person_before(world, a->other, b->other);
}

/* Whose record to drop to make room: the least familiar, then the longest unmet. NOBODY if all are
 * cooling. */
static PersonId most_forgettable(const World *world, PersonId person)
{
    const ChatRecord *least = NULL;
    EACH (const ChatRecord, record, market_person(world, person)->records)
        if (!is_cooling(world, record) && (!least || matters_less(world, record, least)))
            least = record;
    return least ? least->other : NOBODY;
}

static bool is_full(const World *world, PersonId person)
{
    return market_person(world, person)->records.count >= CHAT_RECORD_LIMIT;
}

bool has_room_to_chat(const World *world, PersonId person)
{
    return !is_full(world, person) || most_forgettable(world, person);
}

static void drop_record(World *world, PersonId holder, PersonId other)
{
    MarketPerson *own = market_person(world, holder);
    vec_remove(&own->records, record_of(world, holder, other) - own->records.at);
}

static void count_side(World *world, PersonId holder, PersonId other)
{
    if (is_full(world, holder) && !record_of(world, holder, other)) {
        PersonId forgotten = most_forgettable(world, holder);
        drop_record(world, holder, forgotten);
        drop_record(world, forgotten, holder);
    }
    ChatRecord *record = put_by_person(&market_person(world, holder)->records, other);
    record->chats++;
    record->last = world->now;
}

void count_chat(World *world, PersonId a, PersonId b)
{
    count_side(world, a, b);
    count_side(world, b, a);
}

void forget_chats(World *world, PersonId person)
{
    MarketPerson *own = market_person(world, person);
    EACH (const ChatRecord, record, own->records)
        drop_record(world, record->other, person);
    own->records.count = 0;
}

/* Dropping a record also drops its twin, which must therefore exist. */
void validate_chat_records(Reader *reader)
{
    const World *world = reader->world;
    EACH (const PersonId, person, world->living) {
        EACH (const ChatRecord, record, market_person(world, *person)->records) {
            const ChatRecord *twin = record_of(world, record->other, *person);
            if (twin && twin != record && twin->chats == record->chats &&
                twin->last == record->last)
                continue;
            refuse_state(reader, MODULE_MARKET, "pairs", NOBODY,
                         "\"%s|%s\" must name two people, and equal the record the other way round",
                         identity(world, *person)->key->text,
                         identity(world, record->other)->key->text);
            return;
        }
    }
}

static Value familiarity_term(const Ctx *ctx, const Arg *arg)
{
    return value_number((double)familiarity_of(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value familiar_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_bool(other && are_familiar(ctx->world, ctx->person, other));
}

static Value profession_term(const Ctx *ctx, const Arg *arg)
{
    Sym profession = profession_of(ctx->world, ctx->person);
    return arg->text ? value_bool(profession == arg->text) : value_text(profession);
}

const Term market_terms[] = {
    {"familiarity",
     "familiarity[:<id>]",
     "How many market chats they have had with the other.",
     {ARG_PERSON, .optional = true},
     .eval = familiarity_term},
    {"familiar",
     "familiar[:<id>]",
     "Whether that is at least `familiarAfter`.",
     {ARG_PERSON, .optional = true},
     .eval = familiar_term},
    {"profession",
     "profession[:<x>]",
     "Their profession, else their job's id; with `:x`, whether it is x.",
     {ARG_TEXT, .optional = true},
     .eval = profession_term},
    {0},
};

typedef struct {
    int64_t chats;
} ChatCount;

static void tally_chat(const World *world, void *scratch, const Event *event)
{
    (void)world;
    ((ChatCount *)scratch)->chats += event->type == &market_chat_event;
}

static void sample_records(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living) {
        EACH (const ChatRecord, record, market_person(world, *person)->records)
            if (familiarity_of(world, record->other, *person) != record->chats)
                health_find(health, FINDING_BROKEN, "%s and %s count their chats differently",
                            identity(world, *person)->key->text,
                            identity(world, record->other)->key->text);
    }
}

static void report_chats(const World *world, void *scratch, Health *health)
{
    int64_t chats = ((const ChatCount *)scratch)->chats;
    if (chats)
        health_find(health, FINDING_FIGURE, "%lld market chats", (long long)chats);
    else if (market_of(world)->tick_seq)
        health_find(health, FINDING_NOTE,
                    "nobody chatted in the market: no two were awake and within `reach` at a tick");
}

const HealthCheck market_health[] = {
    {.name = "market",
     .size = sizeof(ChatCount),
     .event = tally_chat,
     .sample = sample_records,
     .report = report_chats,
     .doc = "People chat, and both of a pair agree on how often they have."},
    {0},
};

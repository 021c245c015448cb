#include "core/events/query.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", "

/* Types */

static bool pattern_names(const char *pattern, size_t size, const char *name)
{
    bool open = pattern[size - 1] == '*';
    return strncmp(name, pattern, size - open) == 0 && (open || !name[size]);
}

/* Moves to the next pattern of a list, and gives its size, or 0 at the end. */
static size_t next_pattern(const char **at, size_t size_of_last)
{
    *at += size_of_last;
    *at += strspn(*at, SEPARATORS);
    return strcspn(*at, SEPARATORS);
}

/* A view's list is long, but has no "*", so one search of it is enough. */
static bool lists_name(const char *types, const char *name)
{
    size_t size = strlen(name);
    for (const char *found = types; (found = strstr(found, name)); found++)
        if ((found == types || strchr(SEPARATORS, found[-1])) && strchr(SEPARATORS, found[size]))
            return true;
    return false;
}

bool types_include(const char *types, const char *name)
{
    size_t size = types ? next_pattern(&types, 0) : 0;
    if (!size)
        return true;
    if (!strchr(types, '*'))
        return lists_name(types, name);
    while (size && !pattern_names(types, size, name))
        size = next_pattern(&types, size);
    return size;
}

static bool check_pattern(const char *pattern, size_t size, Errors *errors)
{
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            if (pattern_names(pattern, size, (*type)->name))
                return true;
    Writer typed = {0};
    put_bytes(&typed, pattern, size);
    Nearest nearest = {.to = writer_text(&typed)};
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            nearest_offer(&nearest, (*type)->name);
    refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, "type"), "event type", &nearest);
    writer_free(&typed);
    return false;
}

bool types_check(const char *types, Errors *errors)
{
    for (size_t size = 0; types && (size = next_pattern(&types, size));)
        if (!check_pattern(types, size, errors))
            return false;
    return true;
}

/* Scanning */

enum { TYPES_REMEMBERED = 64 };

typedef struct {
    KithQuery *query;
    PersonId who, player;
    EventRing *ring;
    BlockTexts *texts; /* Of the block being scanned, once one of its events has passed. */
    Writer rendered;
    /* Matching a type's name is slow, so the verdicts are remembered. */
    uint64_t remembered, wanted;
    const EventType *types[TYPES_REMEMBERED];
} Scan;

static bool wants_type(Scan *scan, const EventType *type)
{
    uint32_t slot = index_home((uintptr_t)type) % TYPES_REMEMBERED;
    uint64_t bit = UINT64_C(1) << slot;
    if (!(scan->remembered & bit) || scan->types[slot] != type) {
        scan->types[slot] = type;
        scan->remembered |= bit;
        scan->wanted &= ~bit;
        scan->wanted |= types_include(scan->query->types, type->name) ? bit : 0;
    }
    return scan->wanted & bit;
}

static bool is_among(PersonId person, const PersonId *people, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (people[i] == person)
            return true;
    return false;
}

static bool entry_passes(Scan *scan, const EventEntry *entry)
{
    const KithQuery *query = scan->query;
    /* Whether a telling was heeded is kept from players. */
    return (!query->landmarks || entry->landmark) &&
           (!query->heeded || !entry->unheeded || query->player) &&
           (!query->types || wants_type(scan, entry->type));
}

/* The flags of the fields that are kept from the reader. */
static unsigned withheld_from(const Scan *scan, const EventRecord *record)
{
    if (!scan->query->player)
        return 0;
    return record->who_count && record_who(record)->person == scan->player ? SECRET
                                                                           : SECRET | PRIVATE;
}

/* A player must not learn who did something by asking for that person's events. */
static bool is_named(const Scan *scan, const EventRecord *record)
{
    const NamedPerson *who = record_who(record);
    for (uint32_t i = 0; i < record->who_count; i++)
        if (who[i].person == scan->who)
            return !(who[i].hidden & withheld_from(scan, record));
    return false;
}

static bool record_passes(const Scan *scan, const EventRecord *record)
{
    const KithQuery *query = scan->query;
    return record->t >= query->since && (!query->who || is_named(scan, record)) &&
           (!query->player || record->seen_by_all ||
            is_among(scan->player, record_audience(record), record->audience_count));
}

/* The ids of a large town are seldom in the processor's cache. */
static void prefetch_ids(const EventRecord *record)
{
    for (uint32_t i = 0; i < record->who_count; i++)
        __builtin_prefetch(record_who(record)[i].key);
}

static JsonText render(Scan *scan, const EventBlock *block, int64_t seq)
{
    enum { LOOKAHEAD = 2 };
    if (seq + LOOKAHEAD <= block_last(block))
        prefetch_ids(block_record(block, seq + LOOKAHEAD));
    const EventRecord *record = block_record(block, seq);
    Writer *out = &scan->rendered;
    writer_clear(out);
    out->withheld = withheld_from(scan, record);
    put_event(out, &(Event){seq, record->t, block_entry(block, seq)->type, record_who(record),
                            record->who_count, record->word_count, record->words});
    return (JsonText){out->at, out->size};
}

/* A player's text is their own, and the events of a story are too far apart, and too seldom read
 * twice, to be worth keeping by block. */
static JsonText text_of(Scan *scan, const EventBlock *block, int64_t seq)
{
    if (!scan->texts && !scan->query->player && !scan->query->landmarks && !scan->query->heeded)
        scan->texts = ring_texts(scan->ring, block);
    if (!scan->texts)
        return render(scan, block, seq);
    JsonText text = texts_find(scan->texts, seq);
    if (!text.at) {
        text = render(scan, block, seq);
        texts_add(scan->texts, seq, text);
    }
    return text;
}

/* False if the taker asked to stop. */
static bool offer(Scan *scan, const EventBlock *block, int64_t seq)
{
    const EventRecord *record = block_record(block, seq);
    if (!record_passes(scan, record))
        return true;
    JsonText text = text_of(scan, block, seq);
    KithEvent event = {seq, record->t, block_entry(block, seq)->type->name, text.at, text.size};
    return scan->query->take(scan->query->context, &event);
}

static KithCode scan_block(Scan *scan, const EventBlock *block, int64_t through)
{
    KithQuery *query = scan->query;
    int64_t last = block_last(block) < through ? block_last(block) : through;
    bool ends = false;
    for (; last > query->after && block_record(block, last)->t > query->until; last--)
        ends = true;
    for (int64_t seq = query->after + 1; seq <= last; seq++) {
        if (entry_passes(scan, block_entry(block, seq)) && !offer(scan, block, seq)) {
            query->after = seq;
            return KITH_MORE;
        }
    }
    query->after = last;
    query->ended = ends;
    return KITH_OK;
}

KithCode query_run(KithQuery *query, EventRing *ring)
{
    RingExtent extent = ring_extent_for(ring, query->player);
    if (query->after < extent.dropped && query->since > extent.before)
        query->after = extent.dropped < query->through ? extent.dropped : query->through;
    int64_t through = query->through < extent.last ? query->through : extent.last;
    Scan scan; /* Not zeroed: a server makes one for each follower whenever the world moves. */
    scan.query = query;
    scan.who = query->who ? ring_person(ring, query->who) : NOBODY;
    scan.player = query->player ? ring_person(ring, query->player) : NOBODY;
    scan.ring = ring;
    scan.rendered = (Writer){0};
    scan.remembered = scan.wanted = 0;
    query->ended = false;
    KithCode code = KITH_OK;
    while (code == KITH_OK && query->after < through && !query->ended) {
        EventBlock *block =
            query->after < extent.dropped ? NULL : ring_find(ring, query->after + 1);
        scan.texts = NULL;
        code = block ? scan_block(&scan, block, through) : KITH_GONE;
        texts_release(scan.texts);
        if (block)
            block_release(block);
    }
    writer_free(&scan.rendered);
    return code;
}

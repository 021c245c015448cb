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
    Writer redacted;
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
    return (!query->landmarks || entry->landmark) &&
           (!query->types || wants_type(scan, entry->type));
}

static bool record_passes(const Scan *scan, const EventRecord *record)
{
    const KithQuery *query = scan->query;
    return record->t >= query->since &&
           (!query->who || is_among(scan->who, record_who(record), record->who_count)) &&
           (!query->player || record->seen_by_all ||
            is_among(scan->player, record_audience(record), record->audience_count));
}

/* Writes the event's text without the members and items that are kept from the player. */
static void redact(Scan *scan, const EventRecord *record)
{
    bool own = record->who_count && record_who(record)[0] == scan->player;
    unsigned withheld = own ? SECRET : SECRET | PRIVATE;
    const char *text = record_text(record);
    Writer *out = &scan->redacted;
    writer_clear(out);
    uint32_t copied = 0;
    for (uint32_t i = 0; i < record->redaction_count; i++) {
        const Redaction *redaction = &record_redactions(record)[i];
        if (!(redaction->flags & withheld) || redaction->start < copied)
            continue;
        put_bytes(out, text + copied, redaction->start - copied);
        copied = redaction->end;
        if (out->at[out->size - 1] == ',')
            out->size--;
        else if (text[copied] == ',')
            copied++;
    }
    put_bytes(out, text + copied, record->size - copied);
}

/* A player must not learn who did something by asking for that person's events. An id holds no
 * quote, so the list's quotes tell its items apart. */
static bool still_names(const Scan *scan, const EventRecord *record)
{
    const char *text = record_text(record), *item = memchr(text, '[', record->size);
    for (uint32_t i = 0; record_who(record)[i] != scan->who; i++)
        item = strchr(item + 2, '"') + 1;
    bool own = record_who(record)[0] == scan->player;
    for (uint32_t i = 0; i < record->redaction_count; i++) {
        const Redaction *redaction = &record_redactions(record)[i];
        if (text + redaction->start == item + 1)
            return own && !(redaction->flags & SECRET);
    }
    return true;
}

/* False if the taker asked to stop. */
static bool offer(Scan *scan, const EventBlock *block, int64_t seq)
{
    const EventRecord *record = block_record(block, seq);
    if (!record_passes(scan, record))
        return true;
    KithQuery *query = scan->query;
    KithEvent event = {seq, record->t, block_entry(block, seq)->type->name, record_text(record),
                       record->size};
    if (query->player && record->redaction_count) {
        if (query->who && !still_names(scan, record))
            return true;
        redact(scan, record);
        event.json = scan->redacted.at;
        event.size = scan->redacted.size;
    }
    return query->take(query->context, &event);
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
    RingExtent extent = ring_extent(ring);
    if (query->after < extent.dropped && query->since > extent.before)
        query->after = extent.dropped < query->through ? extent.dropped : query->through;
    int64_t through = query->through < extent.last ? query->through : extent.last;
    Scan scan; /* Not zeroed: a server makes one for each follower whenever the world moves. */
    scan.query = query;
    scan.who = query->who ? ring_person(ring, query->who) : NOBODY;
    scan.player = query->player ? ring_person(ring, query->player) : NOBODY;
    scan.redacted = (Writer){0};
    scan.remembered = scan.wanted = 0;
    query->ended = false;
    KithCode code = KITH_OK;
    while (code == KITH_OK && query->after < through && !query->ended) {
        EventBlock *block = ring_find(ring, query->after + 1);
        code = block ? scan_block(&scan, block, through) : KITH_GONE;
        if (block)
            block_release(block);
    }
    writer_free(&scan.redacted);
    return code;
}

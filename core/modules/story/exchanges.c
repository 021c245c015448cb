/* A whole exchange in a few sentences: what it was, how it turned, how it ended, what it left. */
#include "core/modules/exchange/definitions/kinds.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/events.h"

typedef struct {
    Prose *prose;
    const World *world;
    const Beat *beat;
    HappeningRef head; /* Its end, else its start, else NULL. */
} Telling;

static const char *outcome_clause(const Telling *telling, const Kind *kind)
{
    HappeningRef end = telling->head;
    bool warm = happening_says(end, "outcome", "warm");
    HappeningRef mended = beat_find(telling->beat, &mended_event);
    bool broken_off =
        happening_says(end, "why", "left") || happening_says(end, "why", "stepped in");
    if (!telling->beat->has_end || (mended && mended->weight > 0 && !broken_off))
        return "";
    if (kind_is_hostile(kind))
        return warm || happening_says(end, "outcome", "good") ? ", but no harm came of it" : "";

    if (happening_says(end, "outcome", "sour"))
        return ", and it went badly|, and it left a sour taste|, and it did not go down well";
    if (happening_says(end, "outcome", "row"))
        return ", and it gave real offense|, and it could hardly have gone worse";
    if (beat_find(telling->beat, &grudge_event) || broken_off)
        return ", but something was taken amiss|, but a nerve was struck|, until the wrong thing "
               "was said";
    if (happening_says(end, "outcome", "awkward"))
        return ", but it fell flat|, a little awkwardly|, and it was all rather stiff";
    return warm ? ", and it went wonderfully|, and it could not have gone better|, and it was a joy"
                : "";
}

/* The last topic raised that had a subject, where the turns are among the events. */
static void add_topic(const Telling *telling)
{
    for (uint32_t i = telling->beat->own; i-- > 0;) {
        HappeningRef turn = telling->beat->entries.at[i];
        const char *about =
            turn->type == &exchange_turn_event ? happening_text(turn, "about") : NULL;
        const Topic *topic = happening_def(telling->world, turn, "topic", &topic_table);
        if (!about || !topic)
            continue;
        bool pastime = topic->from == FROM_LIKES || topic->from == FROM_DOING;
        if (!pastime && (!topic->label || topic->from == FROM_PLACE))
            continue;
        Blank blanks[] = {{"topic", pastime ? about : topic->label->text}, {0}};
        prose_fill(telling->prose, ", and the talk turned to {topic}|, and they got on to {topic}",
                   &(Scope){turn, NULL, blanks});
        return;
    }
}

static void tell_opening(const Telling *telling)
{
    Prose *prose = telling->prose;
    const Beat *beat = telling->beat;
    const Kind *kind = happening_def(telling->world, telling->head, "kind", &kind_table);
    Scope scope = {telling->head, NULL, (const Blank[]){{"with", .people = &beat->with}, {0}}};
    if (!kind)
        return;
    const Syms *tell = kind_tell(kind);
    const char *words =
        tell->count ? tell->at[variant_for(prose->tale, telling->head, 0, tell->count)]->text
                    : "had {kind} with {with}";
    prose_begin(prose);
    prose_doing(prose, &beat->who, words, &scope);
    prose_place(prose, beat->place, beat);
    const char *outcome = outcome_clause(telling, kind);
    if (*outcome)
        prose_fill(prose, outcome, &scope);
    else if (!kind_is_hostile(kind))
        add_topic(telling);
    prose_end(prose);
}

static void tell_escalations(const Telling *telling)
{
    Prose *prose = telling->prose;
    bool first = true;
    EACH (const HappeningRef, entry, telling->beat->entries) {
        Scope scope = {*entry};
        if ((*entry)->type != &exchange_escalated_event || tell_as_worded(prose, &scope))
            continue;
        prose_begin(prose);
        prose_fill(prose,
                   first ? "{from} between {by} and {against} turned into {to}|"
                           "what began as {from} ended in {to} between {by} and {against}|"
                           "{by} lost patience with {against}, and {from} became {to}"
                         : "then {by} turned it into {to}|"
                           "{by} would not let it go, and it came to {to}",
                   &scope);
        if (first)
            prose_place(prose, telling->beat->place, telling->beat);
        prose_end(prose);
        first = false;
    }
}

/* How often someone was hit, and their worst wound. */
static void tell_blows_on(const Telling *telling, HappeningRef first)
{
    static const char *const counts[] = {"one blow",   "two blows", "three blows",    "four blows",
                                         "five blows", "six blows", "blow after blow"};
    uint32_t more = 0;
    HappeningRef worst = NULL;
    EACH (const HappeningRef, entry, telling->beat->entries) {
        if ((*entry)->type != &hurt_event || (*entry)->subject != first->subject)
            continue;
        more += *entry != first && more + 1 < COUNT_OF(counts);
        if (happening_text(*entry, "wound") &&
            happening_number(*entry, "severity") >= happening_number(worst, "severity"))
            worst = *entry;
    }
    prose_begin(telling->prose);
    prose_fill(telling->prose, "{to} took {blows}",
               &(Scope){first, NULL, (const Blank[]){{"blows", counts[more]}, {0}}});
    if (worst) {
        prose_fill(telling->prose, " and came away with | and was left with ", &(Scope){worst});
        tell_wound(telling->prose, worst);
    }
    prose_end(telling->prose);
}

static void tell_blows(const Telling *telling)
{
    People told = {0};
    EACH (const HappeningRef, entry, telling->beat->entries) {
        if ((*entry)->type != &hurt_event || people_have(&told, (*entry)->subject) ||
            tell_as_worded(telling->prose, &(Scope){*entry}))
            continue;
        vec_push(&told, (*entry)->subject);
        tell_blows_on(telling, *entry);
    }
    vec_free(&told);
}

/* Whether the one who walked off has the only grudge, so that one sentence tells both. */
static bool left_with_grudge(const Telling *telling)
{
    const Beat *beat = telling->beat;
    PersonId left = happening_person(telling->world, telling->head, "left");
    HappeningRef grudge = beat_find(beat, &grudge_event);
    bool theirs = grudge && !grudge->words && !beat_find(beat, &feud_event);
    EACH (const HappeningRef, entry, beat->entries)
        theirs &= (*entry)->type != &grudge_event || (*entry)->subject == left;
    return theirs;
}

static void tell_ending(const Telling *telling)
{
    HappeningRef end = telling->head, last_blow = beat_find(telling->beat, &hurt_event);
    if (left_with_grudge(telling))
        prose_sentence(telling->prose,
                       "{left} walked off, and did not forget it|{left} left with a grudge|{left} "
                       "stalked away, still smarting",
                       &(Scope){end});
    else if (happening_says(end, "why", "left"))
        prose_sentence(telling->prose,
                       "{left} walked off|{left} stalked away|{left} turned and left",
                       &(Scope){end});
    else if (happening_says(end, "why", "stepped in"))
        prose_sentence(telling->prose,
                       "{mediator} stepped in|{mediator} put a stop to it|"
                       "it took {mediator} to calm things down",
                       &(Scope){end});
    else if (happening_says(end, "why", "yielded") && last_blow)
        prose_sentence(telling->prose, "{to} gave in|in the end {to} yielded", &(Scope){last_blow});
}

static bool is_party(const Beat *beat, PersonId person)
{
    return people_have(&beat->who, person) || people_have(&beat->with, person);
}

/* Whether two entries are between the same two people, but run opposite ways. */
static bool is_reverse(HappeningRef a, HappeningRef b)
{
    return json_equal(json_array_get(a->who, 0), json_array_get(b->who, 1)) &&
           json_equal(json_array_get(a->who, 1), json_array_get(b->who, 0));
}

static bool is_mutual(const Beat *beat, HappeningRef entry)
{
    EACH (const HappeningRef, other, beat->entries)
        if ((*other)->type == entry->type && (*other)->weight > 0 && is_reverse(*other, entry))
            return true;
    return false;
}

/* Whether a later entry is of the same type and about the same people. */
static bool is_superseded(const Beat *beat, HappeningRef entry)
{
    EACH (const HappeningRef, other, beat->entries)
        if (*other > entry && (*other)->type == entry->type && (*other)->weight > 0 &&
            (is_reverse(*other, entry) || json_equal((*other)->who, entry->who)))
            return true;
    return false;
}

static const char *grudge_words(const Telling *telling, HappeningRef entry)
{
    const Beat *beat = telling->beat;
    bool mutual = is_mutual(beat, entry);
    if (left_with_grudge(telling) || beat_find(beat, &feud_event))
        return "";
    if (beat->with.count > 1)
        return mutual ? "it rankled with both {id} and {against}" : NULL;
    return mutual
               ? "neither forgave the other|each held it against the other|it rankled on both sides"
               : "{id} did not forget it|it rankled with {id}|{id} came away with a grudge";
}

static const char *feud_words(const Beat *beat, HappeningRef entry)
{
    if (!entry->subject || beat->with.count > 1)
        return NULL;
    return happening_number(entry, "strength") > 0
               ? "by now it was a feud|it was more fuel for a feud|the bad blood ran deep"
               : "that was the end of the feud";
}

/* What passes between two people takes one sentence at most, whichever way it runs. NULL for an
 * entry that has its usual words. */
static const char *aftermath_words(const Telling *telling, HappeningRef entry)
{
    const Beat *beat = telling->beat;
    const EventType *type = entry->type;
    if (entry->weight <= 0 || (entry->subject && is_superseded(beat, entry)))
        return "";
    if (type == &grudge_event)
        return grudge_words(telling, entry);
    if (type == &feud_event)
        return feud_words(beat, entry);
    if (type == &mended_event && is_mutual(beat, entry))
        return beat->with.count > 1 ? "{id} and {with} made it up"
                                    : "the quarrel was made up|all was forgiven on both sides";
    if (type == &eased_event && (beat_find(beat, &mended_event) || beat_find(beat, &grudge_event)))
        return "";
    return NULL;
}

static bool is_witness(HappeningRef entry)
{
    return entry->type == &exchange_witnessed_event || entry->type == &witnessed_event;
}

static void tell_aftermath(const Telling *telling)
{
    EACH (const HappeningRef, entry, telling->beat->entries) {
        const EventType *type = (*entry)->type;
        if (type == &exchange_start_event || type == &exchange_end_event ||
            type == &exchange_escalated_event || type == &exchange_joined_event ||
            type == &hurt_event || type == &did_event || type == &felt_event || is_witness(*entry))
            continue;
        const char *words = (*entry)->words ? NULL : aftermath_words(telling, *entry);
        if (words)
            prose_sentence(telling->prose, words, &(Scope){*entry});
        else
            tell_happening(telling->prose, telling->beat, &(Scope){*entry});
    }
}

/* `words` NULL says what they saw, for a beat that has not said so. */
static void tell_witnesses(const Telling *telling, const char *words)
{
    const Beat *beat = telling->beat;
    People witnesses = {0};
    HappeningRef last = NULL;
    EACH (const HappeningRef, entry, beat->entries) {
        PersonId witness = is_witness(*entry) ? (*entry)->subject : NOBODY;
        if (witness && !(telling->head && is_party(beat, witness)) &&
            !people_have(&witnesses, witness)) {
            vec_push(&witnesses, witness);
            last = *entry;
        }
    }
    Scope scope = {last, &witnesses};
    if (last && !words)
        tell_happening(telling->prose, beat, &scope);
    else if (last && !tell_as_worded(telling->prose, &scope))
        prose_sentence(telling->prose, words, &scope);
    vec_free(&witnesses);
}

/* For a span that holds only some of what came of an exchange. */
static void tell_pieces(const Telling *telling)
{
    EACH (const HappeningRef, entry, telling->beat->entries)
        if (!is_witness(*entry) && (*entry)->type != &felt_event &&
            *entry == beat_find(telling->beat, (*entry)->type))
            tell_happening(telling->prose, telling->beat, &(Scope){*entry});
    tell_witnesses(telling, NULL);
}

void tell_exchange(Prose *prose, const Beat *beat)
{
    HappeningRef end = beat_find(beat, &exchange_end_event);
    Telling telling = {prose, prose->tale->world, beat,
                       end ? end : beat_find(beat, &exchange_start_event)};
    bool escalated = beat_find(beat, &exchange_escalated_event);
    if (!telling.head && !escalated) {
        tell_pieces(&telling);
        return;
    }
    size_t before = prose->text.size;
    Blank blanks[] = {{"starter", .people = &beat->who}, {"with", .people = &beat->with}, {0}};
    bool worded = telling.head && tell_as_worded(prose, &(Scope){telling.head, NULL, blanks});
    if (worded && prose->text.size == before)
        return;
    if (escalated)
        tell_escalations(&telling);
    else if (!worded)
        tell_opening(&telling);
    tell_witnesses(&telling, "{id} saw it|{id} looked on|{id} was there to see it");
    tell_blows(&telling);
    tell_ending(&telling);
    tell_aftermath(&telling);
}

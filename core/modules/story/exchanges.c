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

static bool is_party(const Beat *beat, PersonId person)
{
    return people_have(&beat->who, person) || people_have(&beat->with, person);
}

static bool is_witness(HappeningRef entry)
{
    return entry->type == &exchange_witnessed_event || entry->type == &witnessed_event;
}

/* Gives the last of their entries, or NULL. */
static HappeningRef find_witnesses(const Telling *telling, People *witnesses)
{
    HappeningRef last = NULL;
    EACH (const HappeningRef, entry, telling->beat->entries) {
        PersonId witness = is_witness(*entry) ? (*entry)->subject : NOBODY;
        if (witness && !(telling->head && is_party(telling->beat, witness)) &&
            !people_have(witnesses, witness)) {
            vec_push(witnesses, witness);
            last = *entry;
        }
    }
    return last;
}

/* Unless `words` tells them in a sentence of their own. */
static void add_witnesses(const Telling *telling)
{
    People witnesses = {0};
    HappeningRef last = find_witnesses(telling, &witnesses);
    if (last && !last->words)
        prose_fill(telling->prose,
                   ", in front of {id}|, with {id} looking on|, within earshot of {id}",
                   &(Scope){last, &witnesses});
    vec_free(&witnesses);
}

/* For one that is friendly, and went wrong over something. */
static const char *falling_out(const Telling *telling, const Kind *kind)
{
    HappeningRef end = telling->head;
    if (!kind->topics.count || kind->romantic || !happening_text(end, "about"))
        return NULL;
    if (happening_says(end, "outcome", "row"))
        return ", and it ended in a row over {about}|, and tempers were lost over {about}";
    if (happening_says(end, "outcome", "sour") || beat_find(telling->beat, &grudge_event))
        return ", until the talk turned to {about}|, but a remark about {about} went down badly|"
               ", and there were sharp words about {about}|, but the mention of {about} struck a "
               "nerve";
    return NULL;
}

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

    if (falling_out(telling, kind))
        return falling_out(telling, kind);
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
    if (kind_is_hostile(kind))
        prose_fill(prose, ", over {about}", &scope);
    else if (kind->mends > 0 && !kind->gift)
        prose_fill(prose, ", after their quarrel over {about}|, having fallen out over {about}",
                   &scope);
    add_witnesses(telling);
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
                         : "then {by} turned it into {to} with {against}|"
                           "{by} would not let {against} have the last word, and it came to {to}",
                   &scope);
        if (first) {
            prose_place(prose, telling->beat->place, telling->beat);
            prose_fill(prose, ", over {about}", &scope);
            add_witnesses(telling);
        }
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

/* Each sentence names both sides, so that it reads alone. */
static void tell_ending(const Telling *telling)
{
    const Beat *beat = telling->beat;
    HappeningRef end = telling->head, last_blow = beat_find(beat, &hurt_event);
    PersonId left = happening_person(telling->world, end, "left");
    PersonId mediator = happening_person(telling->world, end, "mediator");
    People others = {0};
    for (uint32_t i = 0; i < beat->who.count + beat->with.count; i++) {
        PersonId person =
            i < beat->who.count ? beat->who.at[i] : beat->with.at[i - beat->who.count];
        if (person != left && person != mediator)
            vec_push(&others, person);
    }
    Scope scope = {end, NULL, (const Blank[]){{"others", .people = &others}, {0}}};
    if (left_with_grudge(telling))
        prose_sentence(telling->prose,
                       "{left} walked off, and did not forgive {others}|"
                       "{left} left with a grudge against {others}|"
                       "{left} stalked away from {others}, still smarting|"
                       "{left} went off in a fury with {others}|{left} would hear no more from "
                       "{others}, and stayed angry|"
                       "{left} turned away, and held it against {others}",
                       &scope);
    else if (happening_says(end, "why", "left") && !beat_find(beat, &grudge_event))
        prose_sentence(telling->prose,
                       "{left} walked away from {others}|{left} left {others} standing there|"
                       "{left} had heard enough from {others}, and left|{left} did not stay to "
                       "hear {others} out|"
                       "{left} went off without another word to {others}",
                       &scope);
    else if (happening_says(end, "why", "stepped in"))
        prose_sentence(telling->prose,
                       "{mediator} stepped in between {others}|{mediator} smoothed things over "
                       "between {others}|"
                       "it took {mediator} to calm {others} down",
                       &scope);
    else if (happening_says(end, "why", "yielded") && last_blow)
        prose_sentence(telling->prose, "{to} gave in to {by}|in the end {to} yielded to {by}",
                       &(Scope){last_blow});
    vec_free(&others);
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

/* Where the exchange has said what it was over, the grudge need not. */
static const char *resentment_words(const Telling *telling, HappeningRef entry)
{
    const Beat *beat = telling->beat;
    if (left_with_grudge(telling) || beat_find(beat, &feud_event))
        return "";
    if (is_mutual(beat, entry))
        return "neither {id} nor {against} forgave the other|"
               "{id} and {against} each held it against the other|"
               "it rankled with both {id} and {against}|{id} and {against} parted on bad terms|"
               "{id} and {against} both came away sore|there was no love lost between {id} and "
               "{against}|"
               "it left {id} and {against} at odds";
    if (!happening_text(telling->head, "about") || happening_number(entry, "was") > 0)
        return NULL;
    return "{id} did not forgive {against}|{id} held it against {against}|"
           "{id} came away with a grudge against {against}|{id} stayed angry with {against}";
}

static const char *feud_words(HappeningRef entry)
{
    if (!entry->subject || happening_number(entry, "strength") <= 0)
        return NULL;
    return "by now {a} and {b} had a feud|the bad blood between {a} and {b} ran deep|"
           "from then on it was a feud between {a} and {b}";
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
        return resentment_words(telling, entry);
    if (type == &feud_event)
        return feud_words(entry);
    if (type == &mended_event && is_mutual(beat, entry))
        return "{id} and {with} made it up|{id} and {with} forgave each other|"
               "all was well again between {id} and {with}";
    if (type == &mended_event && happening_text(telling->head, "about"))
        return "{id} forgave {with}|{id} made it up with {with}|{id} bore {with} no more ill will|"
               "that was the end of {id}'s grudge against {with}";
    if (type == &eased_event && (beat_find(beat, &mended_event) || beat_find(beat, &grudge_event)))
        return "";
    return NULL;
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

/* For witnesses whom add_witnesses has not named. */
static void tell_witnesses(const Telling *telling, bool named)
{
    People witnesses = {0};
    HappeningRef last = find_witnesses(telling, &witnesses);
    if (last && (!named || last->words))
        tell_happening(telling->prose, telling->beat, &(Scope){last, &witnesses});
    vec_free(&witnesses);
}

/* For a span that holds only some of what came of an exchange. */
static void tell_pieces(const Telling *telling)
{
    EACH (const HappeningRef, entry, telling->beat->entries)
        if (!is_witness(*entry) && (*entry)->type != &felt_event &&
            *entry == beat_find(telling->beat, (*entry)->type))
            tell_happening(telling->prose, telling->beat, &(Scope){*entry});
    tell_witnesses(telling, false);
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
    tell_witnesses(&telling, escalated || !worded);
    tell_blows(&telling);
    tell_ending(&telling);
    tell_aftermath(&telling);
}

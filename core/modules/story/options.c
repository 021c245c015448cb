/* The arguments of a reading, and the events that it needs. */
#include "core/modules/gossip/gossip.h"
#include "core/modules/story/internal.h"

enum { EVENTS_AT_MOST = 50000, EVENTS_AT_LEAST = 4000, EVENTS_A_BEAT = 20, EVENTS_A_RECAP = 20000 };
/* Past so many person-days a recap leaves out the everyday, and then all but landmarks. */
enum { SHORT_RECAP = 30, LONG_RECAP = 500 };

static const Field weight_fields[] = {
    {FIELD("kind", KindWeight, kind, KIND_TEXT), .doc = "The kind of entry."},
    {FIELD("weight", KindWeight, weight, KIND_REAL), ZERO_TO_ONE, .doc = "What it weighs."},
};
static const Type weight_type = {TYPE(KindWeight, weight_fields)};

static const Field words_fields[] = {
    {FIELD("kind", KindWords, kind, KIND_TEXT), .doc = "The kind of entry."},
    {FIELD("words", KindWords, words, EXPR), .doc = "Its wording."},
};
static const Type words_type = {TYPE(KindWords, words_fields)};

#define WEIGHTS_DOC                                                                                \
    "Weights from 0 to 1, by kind of entry: an event's type, with or without its module; "         \
    "`action[:<id>]`; `exchange[:<kind>]`; or `harm`."
#define WORDS_DOC                                                                                  \
    "Wording by kind of entry: a template such as \"{id} set sail\", or an expression that gives " \
    "one. An empty one leaves the entry untold."

static bool check_style(Reader *reader, void *value, const Path *at)
{
    const Style *style = value;
    bool sound = true;
    EACH (const KindWeight, entry, style->weights)
        sound &= kind_name_check(reader, entry->kind,
                                 PATH_KEY(PATH_KEY(at, "weights"), entry->kind->text));
    EACH (const KindWords, entry, style->words)
        sound &= kind_name_check(reader, entry->kind,
                                 PATH_KEY(PATH_KEY(at, "words"), entry->kind->text));
    return sound;
}

static const Field settings_fields[] = {
    {FIELD("weights", Style, weights, KIND_MAP), .type = &weight_type, .doc = WEIGHTS_DOC},
    {FIELD("words", Style, words, KIND_MAP), .type = &words_type, .doc = WORDS_DOC},
};
const Type story_settings_type = {TYPE(Style, settings_fields), .check = check_style};

static const Field focus_fields[] = {
    {FIELD("id", Focus, person, KIND_PERSON), .flags = GONE_TOO, .doc = "Who."},
    {FIELD("factor", Focus, factor, KIND_REAL), NOT_NEGATIVE, .doc = "Multiplies their beats."},
};
static const Type focus_type = {TYPE(Focus, focus_fields)};

static const char *const reads[] = {"beats", "tell", "day", "recap", "recount", "threads", NULL};

static const Field options_fields[] = {
    {FIELD("read", StoryOptions, read, KIND_ENUM), .words = reads, .initial = "\"beats\"",
     .doc = "`beats`: each in turn. `tell`: a paragraph for each part of the day. `day`: one "
            "person's, as a paragraph. `recap`: the best. `recount`: the best that someone knows "
            "of, in their own words. `threads`: beats gathered into running stories."},
    {FIELD("since", StoryOptions, since, KIND_FIXED), GIVEN(StoryOptions, has_since),
     .doc = "The span's start; by default, a day before its end, or for `day` the last midnight."},
    {FIELD("until", StoryOptions, until, KIND_FIXED), GIVEN(StoryOptions, has_until),
     .doc = "Its end; by default now, or for `day` a day after its start."},
    {FIELD("who", StoryOptions, who, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Only beats that involve this person. `day` and `recount` need one."},
    {FIELD("min", StoryOptions, min, KIND_REAL), GIVEN(StoryOptions, has_min), ZERO_TO_ONE,
     .doc = "The least score: by default 0.3 for `day`, 0.4 for `recount` and `threads`, else 0."},
    {FIELD("limit", StoryOptions, limit, KIND_INT), GIVEN(StoryOptions, has_limit), .min = 1,
     .max = 100000,
     .doc = "The most to tell: by default the best 5 for `recap`, 3 for `recount` and 20 for "
            "`threads`, else the newest 200."},
    {FIELD("before", StoryOptions, before, KIND_TEXT),
     .doc = "The `before` of the last answer, for the page of earlier beats."},
    {FIELD("as", StoryOptions, as, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Only what this person did, underwent, saw or was told."},
    {FIELD("voice", StoryOptions, voice, KIND_ENUM),
     .words = (const char *const[]){"third", "first", NULL}, .initial = "\"third\"",
     .doc = "With `first`, the person of `as`, or else of `who`, is \"I\"."},
    {FIELD("vary", StoryOptions, vary, KIND_BOOL), .initial = "true",
     .doc = "False always takes the first variant of a wording."},
    {FIELD("focus", StoryOptions, focus, KIND_MAP), .type = &focus_type,
     .doc = "By person, a factor on the score of the beats that they are in."},
    {FIELD("weights", StoryOptions, style.weights, KIND_MAP), .type = &weight_type,
     .doc = WEIGHTS_DOC},
    {FIELD("words", StoryOptions, style.words, KIND_MAP), .type = &words_type, .doc = WORDS_DOC},
};

static bool check_options(Reader *reader, void *value, const Path *at)
{
    StoryOptions *options = value;
    bool personal = options->read == READ_DAY || options->read == READ_RECOUNT;
    if ((personal || options->voice == VOICE_FIRST) && !options->who && !options->as)
        return refuse(reader->errors, PATH_KEY(at, "who"), "is needed for %s",
                      personal ? "this read" : "the first person");
    if (options->has_since && options->has_until && options->until < options->since)
        return refuse(reader->errors, PATH_KEY(at, "until"), "must not be before `since`");
    if (options->before && !page_end_read(options->before->text, &(PageEnd){0}))
        return refuse(reader->errors, PATH_KEY(at, "before"),
                      "must be the `before` of an earlier answer");
    return check_style(reader, &options->style, at);
}

const Type story_options_type = {TYPE(StoryOptions, options_fields), .check = check_options};

StoryOptions story_options(const World *world, const StoryOptions *given)
{
    static const struct {
        double min;
        int32_t limit;
    } defaults[] = {[READ_BEATS] = {0, 200}, [READ_TELL] = {0, 200},    [READ_DAY] = {0.3, 200},
                    [READ_RECAP] = {0, 5},   [READ_RECOUNT] = {0.4, 3}, [READ_THREADS] = {0.4, 20}};
    StoryOptions options = *given;
    if (!options.has_min)
        options.min = defaults[options.read].min;
    if (!options.has_limit)
        options.limit = defaults[options.read].limit;
    if (options.before)
        page_end_read(options.before->text, &options.page);
    bool day = options.read == READ_DAY;
    Fixed end = options.has_until ? options.until : world->now;
    if (!options.has_since)
        options.since = day ? day_of(end) * DAY : fixed_add(end, -DAY);
    if (!options.has_until)
        options.until = day ? fixed_add(options.since, DAY - 1) : end;
    if (options.read == READ_RECOUNT) {
        options.voice = VOICE_FIRST;
        options.as = given->as ? given->as : given->who;
        options.who = given->as ? given->who : NOBODY;
    }
    return options;
}

static bool weighs_over_everyday(const EventType *type)
{
    return weight_at_most(type) > EVERYDAY_WEIGHT;
}

/* A thread begins with its cause. */
static bool may_be_in_a_thread(const EventType *type)
{
    return weighs_over_everyday(type) || type->caused;
}

static bool weighs_over_hearsay(const EventType *type)
{
    return weight_at_most(type) > 0.3;
}

static bool is_landmark(const EventType *type)
{
    return weight_at_most(type) >= LANDMARK_WEIGHT;
}

/* Whether `weights` gives anything at least this much. */
static bool is_given_weight(const World *world, const Style *reading, double least)
{
    const Style *styles[] = {reading, module_settings(world, MODULE_STORY)};
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        EACH (const KindWeight, entry, styles[i]->weights)
            if (entry->weight > 0 && entry->weight >= least)
                return true;
    return false;
}

static bool words_tell_the_untold(const World *world, const Style *reading)
{
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const EventType *const *type = module_at(m)->events; type && *type; type++) {
            KindNames names = kind_names(*type, NULL);
            if (!is_tellable(*type) && words_for(world, reading, &names))
                return true;
        }
    }
    return false;
}

/* The least weight that rarity and focus could raise to `min`. */
static double least_weight(const StoryOptions *options)
{
    double focus = 1;
    EACH (const Focus, entry, options->focus)
        focus = greater(focus, entry->factor);
    return options->min / (2 * focus);
}

static double person_days_of(const World *world, const StoryOptions *options)
{
    double people = options->who ? 1 : world->living.count;
    return people * greater(1, real(options->until - options->since) / 1440);
}

typedef bool (*Wants)(const EventType *type);

static Wants events_wanted(const World *world, const StoryOptions *options)
{
    double least = least_weight(options);
    if (words_tell_the_untold(world, &options->style))
        return NULL;
    if (is_given_weight(world, &options->style, least))
        return is_tellable;
    double person_days = person_days_of(world, options);
    bool skims = options->read == READ_RECAP && !options->has_min && !options->focus.count;
    if (skims && person_days > SHORT_RECAP)
        return person_days > LONG_RECAP ? is_landmark : weighs_over_everyday;
    if (options->read == READ_THREADS)
        return least > EVERYDAY_WEIGHT ? may_be_in_a_thread : is_tellable;
    if (least > 0.3)
        return weighs_over_hearsay;
    return least > EVERYDAY_WEIGHT ? weighs_over_everyday : is_tellable;
}

/* A life, or a long span, at a `min` that only rarity could lift a lesser event to. */
static bool asks_for_landmarks(const World *world, const StoryOptions *options)
{
    bool whole = options->who || person_days_of(world, options) > LONG_RECAP;
    return whole && options->min >= LANDMARK_WEIGHT && options->read != READ_THREADS &&
           !options->style.weights.count && least_weight(options) >= LANDMARK_WEIGHT / 2;
}

bool story_span(const World *world, const void *args, EventSpan *span, Errors *errors)
{
    (void)errors;
    StoryOptions options = story_options(world, args);
    bool newest = options.read == READ_BEATS || options.read == READ_TELL;
    double most =
        newest && !options.as && options.min <= 0 ? options.limit * EVENTS_A_BEAT : EVENTS_AT_MOST;
    if (options.read == READ_RECAP)
        most = EVENTS_A_RECAP;
    *span = (EventSpan){options.since, options.until, options.who, events_wanted(world, &options),
                        (uint32_t)clamp(most, EVENTS_AT_LEAST, EVENTS_AT_MOST)};
    KindNames telling = kind_names(&told_event, NULL);
    span->heeded =
        span->wants && span->wants != is_tellable && !words_for(world, &options.style, &telling);
    span->through = options.page.through;
    span->landmarks =
        !options.as && (span->wants == is_landmark || asks_for_landmarks(world, &options));
    return true;
}

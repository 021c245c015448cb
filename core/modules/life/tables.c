/* The shapes of the settings, declarations and state of `cradle`. */
#include "core/modules/life/cradle.h"
#include <string.h>

enum { STAGE_LIMIT = 64 };

/* Settings */

static const Field stage_fields[] = {
    {FIELD("name", LifeStage, name, KIND_ID), .flags = REQUIRED, .doc = "What it is called."},
    {FIELD("from", LifeStage, from, KIND_REAL), .flags = REQUIRED, NOT_NEGATIVE,
     .doc = "The age at which it starts."},
};
static const Type stage_type = {TYPE_NAMED("Stage", LifeStage, stage_fields), .tuple = true};

static const Field threshold_fields[] = {
    {FIELD("regard", Thresholds, regard, KIND_REAL), ZERO_TO_ONE,
     .doc = "The least regard, each way."},
    {FIELD("attraction", Thresholds, attraction, KIND_REAL), ZERO_TO_ONE,
     .doc = "The least attraction, each way."},
};
static const Type thresholds_type = {TYPE(Thresholds, threshold_fields)};

#define NUMBER(name, member, initial_)                                                             \
    FIELD(name, LifeSettings, member, KIND_REAL), .initial = #initial_

static const Field settings_fields[] = {
    {NUMBER("courtship", courtship, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Divides the thresholds of `autoPair`. At 0 they never pair by themselves."},
    {NUMBER("births", births, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the chance of a child."},
    {NUMBER("deaths", deaths, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the chance of dying of old age."},

    {NUMBER("year", year, 525600), .min = 1, .max = 1e9, .doc = "Minutes in a year."},
    {NUMBER("ageUnknown", age_unknown, 30), NOT_NEGATIVE,
     .doc = "The age of anyone without a `born`."},
    {FIELD("stages", LifeSettings, stages, KIND_LIST),
     .item = ITEM(LifeStage, KIND_STRUCT, .type = &stage_type),
     .initial = "[[\"baby\",0],[\"child\",3],[\"teen\",13],[\"adult\",18],[\"elder\",65]]",
     .doc = "Each stage of life and the age that it starts at, youngest first."},
    {FIELD("homeStages", LifeSettings, home_stages, ID_LIST), .initial = "[\"baby\"]",
     .doc = "Stages in which people stay at home, unless directed."},
    {NUMBER("care", care, 0.5), ZERO_TO_ONE,
     .doc = "Each hour, the needs of those in `homeStages` are brought down to this. At 1 nobody "
            "looks after them."},
    {NUMBER("infancy", infancy, 3), NOT_NEGATIVE,
     .doc = "The age under which someone with a `born` cannot talk, follow talk, witness or take "
            "part."},
    {NUMBER("childhood", childhood, 13), NOT_NEGATIVE,
     .doc = "The age under which nobody reports a crime unasked, or pins one on someone else."},

    {FIELD("autoPair", LifeSettings, auto_pair, KIND_STRUCT), GIVEN(LifeSettings, pairs_by_itself),
     .type = &thresholds_type, .initial = "{\"regard\":0.6,\"attraction\":0.5}",
     .doc = "What two people must feel to pair at midnight. Null leaves pairing to `cradle.pair`."},
    {FIELD("pairStages", LifeSettings, pair_stages, ID_LIST), .initial = "[\"adult\",\"elder\"]",
     .doc = "Stages in which adults pair by themselves."},
    {NUMBER("partnerSentiment", partner_sentiment, 0.3), .min = -1, .max = 1,
     .doc = "What \"my partner\" adds to regard."},

    {NUMBER("fertility", fertility, 0.25), NOT_NEGATIVE,
     .doc = "Children a year, for a fertile couple."},
    {FIELD("fertile", LifeSettings, fertile, KIND_RANGE), .initial = "[20,42]", NOT_NEGATIVE,
     .doc = "The ages between which both partners must be."},
    {NUMBER("traitSpread", trait_spread, 0.12), ZERO_TO_ONE,
     .doc = "The most that a child's trait strays from its parents' mean."},
    {NUMBER("childSentiment", child_sentiment, 0.5), .min = -1, .max = 1,
     .doc = "What \"my child\" and \"my ward\" add to regard."},
    {NUMBER("parentSentiment", parent_sentiment, 0.5), .min = -1, .max = 1,
     .doc = "What \"my parent\" and \"my guardian\" add to regard."},
    {NUMBER("siblingSentiment", sibling_sentiment, 0.3), .min = -1, .max = 1,
     .doc = "What \"my sibling\" adds to regard."},

    {FIELD("lifespan", LifeSettings, lifespan, KIND_RANGE), .initial = "[72,96]", NOT_NEGATIVE,
     .doc = "The age from which people may die, and that which few outlive."},
    {NUMBER("pastLifespan", past_lifespan, 0.2), ZERO_TO_ONE,
     .doc = "The added daily chance of dying, past the end of `lifespan`."},
    {NUMBER("griefAt", grief_at, 0.35), POSITIVE,
     .doc = "The least regard that makes someone grieve who is not close family."},
    {NUMBER("mourning", mourning, 1), .min = 0, .max = 1000,
     .doc = "The years for which someone who has lost a partner takes no other."},
};

static bool has_stage(const LifeSettings *settings, uint32_t count, Sym name)
{
    for (uint32_t i = 0; i < count; i++)
        if (settings->stages.at[i].name == name)
            return true;
    return false;
}

static bool check_stage_name(const LifeSettings *settings, Sym name, const Path *at, Errors *errors)
{
    if (has_stage(settings, settings->stages.count, name))
        return true;
    Nearest nearest = {.to = name->text};
    EACH (const LifeStage, stage, settings->stages)
        nearest_offer(&nearest, stage->name->text);
    return refuse_unknown(errors, ERROR_INVALID, at, "stage", &nearest);
}

bool check_stage_word(const LifeSettings *settings, Sym name, const Path *at, Errors *errors)
{
    static const char *const usual[] = {"baby", "child", "teen", "adult", "elder"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcmp(name->text, usual[i]) == 0)
            return true;
    return check_stage_name(settings, name, at, errors);
}

static bool check_stage_names(const LifeSettings *settings, const Syms *names, const Path *at,
                              Errors *errors)
{
    bool fine = true;
    for (uint32_t i = 0; i < names->count; i++)
        fine &= check_stage_word(settings, names->at[i], PATH_INDEX(at, i), errors);
    return fine;
}

static bool check_settings(Reader *reader, void *value, const Path *at)
{
    const LifeSettings *settings = value;
    const Path *stages = PATH_KEY(at, "stages");
    if (!settings->stages.count || settings->stages.count > STAGE_LIMIT)
        return refuse(reader->errors, stages, "must list from 1 to %d stages", STAGE_LIMIT);
    for (uint32_t i = 1; i < settings->stages.count; i++) {
        const LifeStage *stage = &settings->stages.at[i];
        if (stage->from <= stage[-1].from)
            return refuse(reader->errors, PATH_INDEX(stages, i),
                          "must start later than the stage before it");
        if (has_stage(settings, i, stage->name))
            return refuse(reader->errors, PATH_INDEX(stages, i), "\"%s\" is listed twice",
                          stage->name->text);
    }
    bool fine = check_stage_names(settings, &settings->home_stages, PATH_KEY(at, "homeStages"),
                                  reader->errors);
    return check_stage_names(settings, &settings->pair_stages, PATH_KEY(at, "pairStages"),
                             reader->errors) &&
           fine;
}

const Type life_settings_type = {TYPE(LifeSettings, settings_fields), .check = check_settings};

/* Declarations */

static const Field namer_fields[] = {
    {FIELD("given", Namer, given, KIND_LIST), .item = ITEM(Sym, KIND_TEXT),
     .doc = "First names to draw from."},
    {FIELD("family", Namer, family, KIND_BOOL),
     .doc = "Adds the last word of the first parent's name."},
};
static const Type namer_type = {TYPE(Namer, namer_fields)};

/* The first rows are in the order of StageChangePart. */
static const Field stage_change_fields[] = {
    {FIELD("home", StageChange, takes[TAKE_HOME], PATTERN(const Place *, PLACE)),
     .doc = "Their new home."},
    {FIELD("job", StageChange, takes[TAKE_JOB], PATTERN(Job, JOB)),
     .doc = "Their new job; null for none."},
    {FIELD("routine", StageChange, takes[TAKE_ROUTINE], PATTERN(Routine, ROUTINE)),
     .doc = "Their new routine; null for none."},
    {FIELD("groups", StageChange, takes[TAKE_GROUPS],
           PATTERN(GroupList, KIND_LIST, .item = ITEM(const Group *, GROUP))),
     .doc = "Groups that they join."},
    {FIELD("tags", StageChange, takes[TAKE_TAGS], PATTERN(Syms, ID_LIST)),
     .doc = "Tags that they gain."},
    {FIELD("untag", StageChange, takes[TAKE_UNTAG], PATTERN(Syms, ID_LIST)),
     .doc = "Tags that they lose."},
    {FIELD("if", StageChange, when, CONDS), .doc = "Whom it is for."},
    {FIELD("then", StageChange, then, EFFECTS),
     .doc = "Effects on them, once they have taken on the rest."},
};
const Type stage_change_type = {TYPE_NAMED("Rite", StageChange, stage_change_fields),
                                .sparse = true};

static const Field stage_changes_fields[] = {
    {FIELD("stage", StageChanges, stage, KIND_ID), .doc = "The stage."},
    {FIELD("rites", StageChanges, changes, KIND_LIST),
     .item = ITEM(StageChange, KIND_STRUCT, .type = &stage_change_type), .flags = ONE_OR_MANY,
     .doc = "What they take on. Of a list, the first whose `if` holds."},
};
static const Type stage_changes_type = {TYPE(StageChanges, stage_changes_fields)};

static const Field declarations_fields[] = {
    {FIELD("namer", LifeDeclarations, namer, KIND_STRUCT), .type = &namer_type,
     .doc = "How children are named. Without it, a child's name is its id."},
    {FIELD("template", LifeDeclarations, template, TEMPLATE),
     .doc = "What each child is born with. Expressions read the first parent, with the second as "
            "target."},
    {FIELD("onStage", LifeDeclarations, on_stage, KIND_MAP), .type = &stage_changes_type,
     .flags = MERGED, .doc = "By stage, what someone takes on when they reach it."},
    {FIELD("birthIf", LifeDeclarations, birth_if, CONDS),
     .doc = "Must hold for each partner, with the other as target, for a birth by chance."},
    {FIELD("pairIf", LifeDeclarations, pair_if, CONDS), .flags = SPARSE,
     .doc = "Must hold for each, with the other as target, for two to pair by themselves, accept a "
            "proposal or be `eligible`."},
};
const Type life_declarations_type = {TYPE(LifeDeclarations, declarations_fields)};

void validate_stages(Reader *reader)
{
    const Path *at = PATH_KEY(PATH_KEY(NULL, "cradle"), "onStage");
    EACH (const StageChanges, entry, life_declarations(reader->world)->on_stage)
        if (entry->changes.count)
            check_stage_name(life_settings(reader->world), entry->stage,
                             PATH_KEY(at, entry->stage->text), reader->errors);
}

static const Field life_def_fields[] = {
    {FIELD("parents", LifeDef, parents, PERSON_LIST), .flags = GONE_TOO,
     .doc = "One or two, who may have left."},
};
const Type life_def_type = {TYPE(LifeDef, life_def_fields)};

/* State */

static const Field minority_fields[] = {
    {FIELD("until", Minority, until, KIND_FIXED), .doc = "When they come of age."},
    {FIELD("year", Minority, year, KIND_FIXED), .doc = "The length of year that this assumes."},
};
static const Type minority_type = {TYPE(Minority, minority_fields)};

static const Field stay_fields[] = {
    {FIELD("home", Stay, home, PLACE), .flags = SPARSE, .doc = "The home, if it was in one."},
    {FIELD("household", Stay, household, GROUP), .flags = SPARSE,
     .doc = "The household, if it was in one. A stay with neither counts as one everywhere."},
    {FIELD("from", Stay, from, KIND_FIXED), .doc = "When it began."},
    {FIELD("until", Stay, until, KIND_FIXED), GIVEN(Stay, ended), .flags = SPARSE,
     .doc = "When it ended, if it has."},
    {FIELD("minor", Stay, minor, KIND_BOOL), .flags = SPARSE, .doc = "They were not yet an adult."},
};
static const Type stay_type = {TYPE(Stay, stay_fields)};

static const Field legacy_fields[] = {
    {FIELD("from", Legacy, from, KIND_PERSON), .flags = GONE_TOO, .doc = "Who left it."},
    {FIELD("amount", Legacy, amount, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How much."},
};
static const Type legacy_type = {TYPE(Legacy, legacy_fields)};

static const Field life_fields[] = {
    {FIELD("stage", Life, stage, KIND_ID), .doc = "Each person's stage, as last seen."},
    {FIELD("minors", Life, minority, KIND_STRUCT), .type = &minority_type,
     .doc = "Those who are under 18."},
    {FIELD("stays", Life, stays, KIND_LIST), .item = ITEM(Stay, KIND_STRUCT, .type = &stay_type),
     .doc = "Where they have lived, and when."},
    {FIELD("partners", Life, partners, PERSON_LIST), .flags = GONE_TOO | DISTINCT,
     .cap = PARTNER_LIMIT, .doc = "Their partners, past and present."},
    {FIELD("countlessPartners", Life, countless_partners, KIND_BOOL),
     .doc = "They have had more partners than can be listed."},
    {FIELD("guardian", Life, guardian, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Who last took them in."},
    {FIELD("mournsUntil", Life, mourns_until, KIND_FIXED),
     .doc = "When they may take another partner."},
    {FIELD("legacies", Life, legacies, KIND_MAP), .type = &legacy_type, .cap = LEGACY_LIMIT,
     .doc = "What they last inherited, and from whom."},
    {FIELD("inheritedAt", Life, inherited_at, KIND_FIXED), .doc = "When that was."},
    {FIELD("proposedTo", Life, proposed_to, KIND_PERSON), .flags = GONE_TOO,
     .doc = "The player whose answer to a proposal they await."},
    {FIELD("wouldMove", Life, would_move, KIND_BOOL), .doc = "They offered to move in with them."},
    {FIELD("wantsChild", Life, wants_child, KIND_BOOL),
     .doc = "A player hopes for a child with their partner."},
    {FIELD("departing", Life, departing, KIND_TEXT), .flags = SPARSE,
     .doc = "Why they are about to leave."},
};
const Type life_type = {TYPE(Life, life_fields)};

static const Field parentage_fields[] = {
    {FIELD("child", Parentage, child, KIND_PERSON), .doc = "The child."},
    {FIELD("parents", Parentage, parents, PERSON_LIST), .flags = NOT_EMPTY | DISTINCT, .cap = 2,
     .doc = "Their parents."},
};
static const Type parentage_type = {TYPE(Parentage, parentage_fields)};

static const Field departed_fields[] = {
    {FIELD("id", Departed, person, KIND_PERSON), .doc = "Who."},
    {FIELD("name", Departed, name, KIND_TEXT), .flags = NOT_EMPTY, .doc = "Their name."},
    {FIELD("born", Departed, born, KIND_FIXED), GIVEN(Departed, has_born), .flags = SPARSE,
     .doc = "When they were born, if that was known."},
    {FIELD("left", Departed, left, KIND_FIXED), .doc = "When they left."},
    {FIELD("why", Departed, why, KIND_TEXT), .doc = "Why."},
    {FIELD("partner", Departed, partner, KIND_PERSON), .flags = SPARSE,
     .doc = "Their partner at the time."},
    {FIELD("minor", Departed, minor, KIND_BOOL), .flags = SPARSE,
     .doc = "They were not yet an adult."},
};
static const Type departed_type = {TYPE(Departed, departed_fields)};

static const Field cradle_fields[] = {
    {FIELD("parents", Cradle, parents, KIND_MAP), .type = &parentage_type,
     .doc = "Each child's parents, kept after either has left."},
    {FIELD("departed", Cradle, departed, KIND_MAP), .type = &departed_type,
     .doc = "All who have left."},
    {FIELD("next", Cradle, next, KIND_LONG), COUNTER,
     .doc = "The number in the last id that a birth made up."},
    {FIELD("unhoused", Cradle, unhoused, PERSON_LIST), .flags = SPARSE,
     .doc = "One of each couple whose household is about to be founded."},
};
const Type cradle_type = {TYPE(Cradle, cradle_fields)};

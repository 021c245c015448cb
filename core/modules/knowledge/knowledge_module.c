/* How `knowledge` joins a world: its settings, declarations and state. */
#include "core/modules/knowledge/internal.h"
#include "core/modules/town/doing.h"

enum { CONFLICT_LIMIT = 256, WITHHOLD_LIMIT = 64 };

#define STATEMENTS KIND_LIST, .item = ITEM(const Statement *, STATEMENT)
#define SETTING(name, member, kind, value)                                                         \
    FIELD(name, KnowledgeSettings, member, kind), .initial = #value

static const Field settings_fields[] = {
    {SETTING("liarRegard", liar_regard, KIND_REAL, 0.2), .min = 0, .max = 2,
     .doc = "The regard that a source loses when its statement loses a conflict."},
    {SETTING("shareRegard", share_regard, KIND_REAL, 0.2), .min = -1, .max = 2,
     .doc = "The least regard for a hearer at which someone shares what they know."},
    {SETTING("shareCount", share_count, KIND_INT, 3), .min = 0, .max = 16,
     .doc = "The most statements that someone shares at one meeting."},
    {SETTING("effort", effort, KIND_INT, 50000000), .min = 1000, .max = 200000000,
     .doc = "The most steps of reasoning for one query, or one settling of conflicts."},
};

static const Field goal_fields[] = {
    {FIELD("id", NamedGoal, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the goal."},
    {FIELD("goal", NamedGoal, goal, PERSONAL_GOAL), .flags = REQUIRED,
     .doc = "The goal, in which `Self` is the person and `Target` the target."},
};
const Table goal_table = {"goals", "goal", "Named goals, for the term `proves`.",
                          &(const Type){TYPE(NamedGoal, goal_fields)}, .keyed = true};

static const Field statement_fields[] = {
    {FIELD("id", NamedStatement, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names it."},
    {FIELD("statement", NamedStatement, statement, PERSONAL_STATEMENT), .flags = REQUIRED,
     .doc = "The statement, in which `Self` is the person and `Target` the target."},
};
const Table statement_table = {
    "statements", "statement", "Named statements, for the effects `learn` and `tell`.",
    &(const Type){TYPE(NamedStatement, statement_fields)}, .keyed = true};

static const Field mask_fields[] = {
    {FIELD("id", Mask, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the mask."},
    {FIELD("label", Mask, label, KIND_TEXT), .flags = SPARSE, .doc = "Words for it."},
    {FIELD("place", Mask, place, PLACE), .flags = SPARSE,
     .doc = "Where it lies at first. With none, and until it is worn, it is to hand anywhere."},
};
const Table mask_table = {"masks", "mask", "Masks, each of which one person can wear at a time.",
                          &(const Type){TYPE(Mask, mask_fields)}};

static bool check_at_most(Reader *reader, uint32_t count, int limit, const Path *at)
{
    return count <= (uint32_t)limit || refuse(reader->errors, at, "must have at most %d", limit);
}

static bool check_declarations(Reader *reader, void *value, const Path *at)
{
    const KnowledgeDeclarations *declared = value;
    const Path *conflicts = PATH_KEY(at, "conflicts");
    bool sound =
        check_at_most(reader, declared->common.count, STATEMENT_LIMIT, PATH_KEY(at, "common"));
    for (uint32_t i = 0; i < declared->conflicts.count; i++) {
        const Clause *goal = declared->conflicts.at[i];
        bool about_facts = false;
        for (uint32_t j = 0; j < goal->atom_count; j++)
            about_facts |=
                goal->patterns[goal->atoms[j]].name != vocabulary(reader->world)->time_is;
        if (!about_facts)
            sound = refuse(reader->errors, PATH_INDEX(conflicts, i),
                           "must have an atom other than time-is");
    }
    return check_at_most(reader, declared->conflicts.count, CONFLICT_LIMIT, conflicts) && sound;
}

static const Field declaration_fields[] = {
    {FIELD("common", KnowledgeDeclarations, common, STATEMENTS),
     .doc = "The statements that everybody knows."},
    {FIELD("conflicts", KnowledgeDeclarations, conflicts, KIND_LIST),
     .item = ITEM(const Clause *, GOAL), .doc = "Goals that nobody's knowledge may prove."},
};

static const Field held_fields[] = {
    {FIELD("statement", HeldStatement, statement, STATEMENT), .flags = REQUIRED | NOT_EMPTY,
     .doc = "The statement."},
    {FIELD("heard", HeldStatement, heard, KIND_INT), .flags = BOUNDED, .min = 0, .max = LAST_TIME,
     .doc = "The dance in which it was learned."},
};
static const Type held_type = {TYPE_NAMED("Held", HeldStatement, held_fields), .tuple = true};

static const Field desire_fields[] = {
    {FIELD("goal", Desire, goal, PERSONAL_GOAL), .flags = REQUIRED | NOT_EMPTY,
     .doc = "What they want to be true. `Self` stands for them."},
    {FIELD("weight", Desire, weight, KIND_FIXED), .initial = "1", POSITIVE,
     .doc = "How much they want it."},
};
static const Type desire_type = {TYPE(Desire, desire_fields)};

static const Field opinion_fields[] = {
    {FIELD("mask", MaskOpinion, mask, MASK), .doc = "The mask."},
    {FIELD("opinion", MaskOpinion, opinion, KIND_SMALL), .min = -1, .max = 1,
     .doc = "What they make of it."},
};
static const Type opinion_type = {TYPE(MaskOpinion, opinion_fields)};

/* Fields that a person's definition and their state share. */
/* clang-format off */
#define ATTITUDE_FIELDS(T, in)                                                                      \
    {FIELD("desires", T, in desires, KIND_LIST), .cap = DESIRE_LIMIT,                              \
     .item = ITEM(Desire, KIND_STRUCT, .type = &desire_type),                                      \
     .doc = "Weighted goals, which they plan toward at a ball."},                                  \
    {FIELD("withholds", T, in withholds, KIND_LIST), .item = ITEM(const Clause *, GOAL),           \
     .cap = WITHHOLD_LIMIT, .doc = "Atoms that they never share of their own accord."},            \
    {FIELD("trust", T, in trust, EXPR),                                                            \
     .doc = "How far they trust a character or a mask, in place of `x`, their regard for it."},    \
    {FIELD("maskRegard", T, in mask_regard, KIND_MAP), .type = &opinion_type,                      \
     .doc = "Their opinion of each mask, for when they cannot tell who is behind it."}
/* clang-format on */

static const Field knower_fields[] = {
    {FIELD("knows", Knower, held, KIND_LIST), .cap = STATEMENT_LIMIT,
     .item = ITEM(HeldStatement, KIND_STRUCT, .type = &held_type),
     .doc = "Their statements, oldest first."},
    ATTITUDE_FIELDS(Knower, ),
    {FIELD("doubted", Knower, doubted, STATEMENTS), .cap = DOUBTS_KEPT,
     .doc = "The latest statements that they gave up, which nobody shares with them again."},
    {FIELD("disowned", Knower, disowned, STATEMENTS),
     .doc = "The common statements that they gave up."},
    {FIELD("restsUntil", Knower, rests_until, KIND_FIXED),
     .doc = "If their rules took too much effort: when their conflicts are next settled."},
    {FIELD("weighed", Knower, weighed, KIND_BOOL), .flags = SPARSE,
     .doc = "They know much, and all of it has been weighed for the present conflicts."},
};
static const Type knower_type = {TYPE(Knower, knower_fields)};

typedef struct {
    Statements knows;
    Knower attitudes;
} KnowerDef;

static const Field def_fields[] = {
    {FIELD("knows", KnowerDef, knows, STATEMENTS), .doc = "The statements that they start with."},
    ATTITUDE_FIELDS(KnowerDef, attitudes.),
};

static bool check_def(Reader *reader, void *value, const Path *at)
{
    const KnowerDef *def = value;
    const Desires *desires = &def->attitudes.desires;
    for (uint32_t i = 0; i < desires->count; i++)
        if (desires->at[i].goal->names_target)
            return refuse(reader->errors, PATH_KEY(PATH_INDEX(PATH_KEY(at, "desires"), i), "goal"),
                          "a desire has no Target");
    return check_at_most(reader, def->knows.count, STATEMENT_LIMIT, PATH_KEY(at, "knows")) &&
           check_at_most(reader, desires->count, DESIRE_LIMIT, PATH_KEY(at, "desires")) &&
           check_at_most(reader, def->attitudes.withholds.count, WITHHOLD_LIMIT,
                         PATH_KEY(at, "withholds"));
}

const Vocabulary *vocabulary(const World *world)
{
    return &knowledge_state(world)->words;
}

static void open_module(World *world)
{
    knowledge_state(world)->words = (Vocabulary){
        .character = sym(world, "Character"),
        .mask = sym(world, "Mask"),
        .item = sym(world, "Item"),
        .location = sym(world, "Location"),
        .time = sym(world, "Time"),
        .time_is = sym(world, "time-is"),
        .self = sym(world, "Self"),
        .target = sym(world, "Target"),
        .wears_mask = sym(world, "wears-mask"),
        .liar = sym(world, "liar"),
    };
}

static bool holds_any_twice(const Knower *self)
{
    Index hashes = {0};
    EACH (const HeldStatement, held, self->held)
        index_put(&hashes, held->statement->hash, 1);
    bool twice = hashes.count < self->held.count;
    index_free(&hashes);
    return twice;
}

static void validate_knowers(Reader *reader)
{
    EACH (const PersonId, person, reader->world->living)
        if (holds_any_twice(knower(reader->world, *person)))
            refuse_state(reader, MODULE_KNOWLEDGE, "knows", *person,
                         "must not hold a statement twice");
}

static void rebuild(World *world)
{
    knowledge_state(world)->edition++;
    screen_forget(world, NOBODY);
    catalogs_forget(world);
}

static void admit(World *world, const Newcomer *newcomer)
{
    const char *def = newcomer->parts[MODULE_KNOWLEDGE];
    if (!newcomer->known && struct_is_empty(knowledge_module.person_def, def))
        return;
    Knower *self = knower(world, newcomer->id);
    for (size_t i = 1; i < COUNT_OF(def_fields); i++) {
        const Field *from = &def_fields[i];
        /* For a new person, an empty value changes nothing. */
        if ((!newcomer->known && member_is_empty(from, def)) ||
            !newcomer_gives(newcomer, from->name))
            continue;
        const Field *to = type_field(&knower_type, from->name);
        field_free(to, (char *)self + to->offset);
        field_copy(to, (char *)self + to->offset, def + from->offset);
    }
    EACH (Desire, desire, self->desires) {
        const Clause *filled = clause_about(world, desire->goal, newcomer->id, NOBODY);
        if (filled) {
            clause_drop(desire->goal);
            desire->goal = filled;
        }
    }
}

/* New conflicts or common statements may clash with anything that someone knows. */
static void declared(World *world, const json_t *given)
{
    if (json_object_get(given, "common") || json_object_get(given, "conflicts"))
        EACH (const PersonId, person, world->living)
            knower(world, *person)->weighed = false;
}

/* Opening statements are added here, not in `admit`, because settling conflicts needs regard. */
static void settle(World *world, const Newcomer *newcomer)
{
    const KnowerDef *def = newcomer->parts[MODULE_KNOWLEDGE];
    EACH (const Statement *const, statement, def->knows)
        knowledge_add(world, newcomer->id, *statement);
    if (has_rare_state(world, newcomer->id))
        knowledge_settle(world, newcomer->id);
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    enum { SHOWN = 20 };
    const Knower *self = knower(world, person);
    if (!self->held.count)
        return;
    put_array(put_key(out, "statements"));
    for (uint32_t i = self->held.count; i-- && self->held.count - i <= SHOWN;)
        put_text(out, self->held.at[i].statement->text);
    put_array_end(out);
}

static void drop_models(World *world)
{
    for (size_t i = 0; i < MODELS_KEPT; i++)
        kept_model_free(&knowledge_state(world)->models[i]);
    screen_forget(world, NOBODY);
    catalogs_forget(world);
}

static const Outline sheet_shape = {
    "{'statements': ['string']}",
};

const Module knowledge_module = {
    .name = "knowledge",
    .doc = "Facts and rules with provenance: deriving, weighing and sharing them.",
    .heavy = true,
    .settings = &(const Type){TYPE(KnowledgeSettings, settings_fields)},
    .tables = (const Table *const[]){&goal_table, &statement_table, NULL},
    .declarations =
        &(const Type){TYPE(KnowledgeDeclarations, declaration_fields), .check = check_declarations},
    .person_def = &(const Type){TYPE(KnowerDef, def_fields), .check = check_def},
    .state = &(const Type){.name = "Lore", .size = sizeof(KnowledgeState)},
    .person_state = &knower_type,
    .rare = true,
    .callbacks_size = sizeof(KnowledgeCallbacks),
    .methods = knowledge_methods,
    .terms = knowledge_terms,
    .effects = knowledge_effects,
    .events = (const EventType *const[]){&learned_event, &conflict_event, &overwhelmed_event, NULL},
    .listeners = (const Listener[]){{&meeting_hook, share_at_meeting}, {0}},
    .health = knowledge_health,
    .open = open_module,
    .validate_state = validate_knowers,
    .rebuild = rebuild,
    .admit = admit,
    .declared = declared,
    .settle = settle,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .close_person = knower_cache_free,
    .forget_text = drop_models,
    .close = drop_models,
};

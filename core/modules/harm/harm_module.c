/* The module's state, inputs, terms and effects. */
#include "core/kernel/health.h"
#include "core/modules/harm/internal.h"
#include "core/modules/life/life.h"
#include "core/modules/town/callbacks.h"

static const Field injury_fields[] = {
    {FIELD("course", Injury, course, KIND_DEF), .table = &course_table, .doc = "The course."},
    {FIELD("wound", Injury, wound, KIND_DEF), .flags = REQUIRED, .table = &wound_table,
     .doc = "The wound."},
    {FIELD("kind", Injury, kind, KIND_ID), .flags = SPARSE, .doc = "The kind of harm."},
    {FIELD("by", Injury, by, KIND_PERSON), .flags = SPARSE | GONE_TOO, .doc = "Who did it."},
    {FIELD("harm", Injury, harm, HARM_ID), .doc = "The harm that began it."},
    {FIELD("severity", Injury, severity, KIND_FIXED), .flags = BOUNDED, ZERO_TO_ONE,
     .doc = "How bad it is."},
    {FIELD("phase", Injury, phase, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "Which phase it is in, from 0."},
    {FIELD("since", Injury, since, KIND_FIXED), .doc = "When `left` was worked out."},
    {FIELD("left", Injury, left, KIND_FIXED), .doc = "Minutes of the phase left, at `healing` 1."},
    {FIELD("pace", Injury, pace, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "Their `healing` since then."},
    {FIELD("seq", Injury, seq, KIND_LONG), .doc = "The timer that ends the phase."},
};
static const Type injury_type = {TYPE(Injury, injury_fields)};

static const Field body_fields[] = {
    {FIELD("wounds", BodyState, injuries, KIND_MAP), .type = &injury_type,
     .doc = "The courses that they are running."},
    {FIELD("down", BodyState, down_seq, KIND_LONG), .doc = "The timer that brings them round."},
    BECAUSE_FIELD(BodyState, because),
    {FIELD("dying", BodyState, fatal_harm, HARM_ID),
     .doc = "The harm that they are about to die of."},
    {FIELD("killer", BodyState, killer, KIND_PERSON), .flags = GONE_TOO, .doc = "Who dealt it."},
};

static const Field state_fields[] = {
    {FIELD("n", HarmState, dealt, KIND_LONG), .min = 0, .max = 0x1p53, .flags = SPARSE | BOUNDED,
     .doc = "Harms dealt."},
};

static bool is_dying(const World *world, PersonId person)
{
    return body_of(world, person)->fatal_harm != 0;
}

static void open_harm(World *world)
{
    life_callbacks(world)->is_dying = is_dying;
    town_callbacks(world)->is_down = person_is_down;
    harm_state(world)->words = (HarmWords){
        .harm = sym(world, "harm"),
        .harmed = sym(world, "harmed"),
        .saw_harm_memory = sym(world, "saw:harm"),
        .blow = sym(world, "blow"),
        .down = sym(world, "down"),
        .killed = sym(world, "killed"),
        .came_round = sym(world, "came round"),
        .helped_up = sym(world, "helped up"),
        .temper = sym(world, "temper"),
        .courage = sym(world, "courage"),
        .in_pain = sym(world, "in_pain"),
        .shaken = sym(world, "shaken"),
        .furious = sym(world, "furious"),
        .scared = sym(world, "scared"),
        .saw_harm = sym(world, "saw_harm"),
        .weapon_uses = {sym(world, "strike"), sym(world, "throw"), sym(world, "shoot"),
                        sym(world, "cast")},
    };
}

static bool deal_check(const World *world, const void *args, Errors *errors)
{
    (void)world;
    const Harm *harm = args;
    return harm->by != harm->to ||
           refuse(errors, PATH_KEY(NULL, "by"),
                  "must be someone other than `to`; leave it out for a harm with no doer");
}

static void deal_apply(World *world, void *args, Writer *result)
{
    if (harm_deal(world, args))
        put_struct(result, &harm_view_type, args);
}

typedef struct {
    PersonId id, by;
} TendArgs;

static const Field tending_fields[] = {
    {FIELD("id", TendArgs, id, KIND_PERSON), .flags = REQUIRED, .doc = "Who is tended."},
    {FIELD("by", TendArgs, by, KIND_PERSON), .doc = "Who tends them."},
};
static const Type tending_type = {TYPE(TendArgs, tending_fields)};

static bool allow_tending(const World *world, const void *args, Errors *errors)
{
    return allow_in_reach(world, ((const TendArgs *)args)->id, "id", errors);
}

static void tend_apply(World *world, void *args, Writer *result)
{
    (void)result;
    const TendArgs *tending = args;
    tend(world, tending->id, tending->by);
}

static const Method methods[] = {
    {"harm.deal", "Harms someone, with all that follows for them and for the onlookers.",
     &harm_params_type, "The harm, or null if the victim is away.",
     .shape = SHAPE("Harm|null", &harm_view_type), .check = deal_check, .apply = deal_apply},
    {"harm.tend", "Helps someone up, if they are down.", &tending_type, .apply = tend_apply,
     .access = {TO_PLAYERS, "by", allow_tending, "for someone in reach"}},
    {0},
};

static Value hurt_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(hurt_of(ctx->world, ctx->person));
}

static Value wounded_term(const Ctx *ctx, const Arg *arg)
{
    EACH (const Injury, injury, body_of(ctx->world, ctx->person)->injuries)
        if (!arg->text || arg->text == injury->kind || arg->text == injury->wound->def.id)
            return value_bool(true);
    return value_bool(false);
}

static Value armed_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_bool(best_means(ctx->world, ctx->person) != NULL);
}

static Value odds_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return other ? value_number(odds_of(ctx->world, ctx->person, other, ctx->stream))
                 : value_null();
}

static Value down_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_bool(person_is_down(ctx->world, ctx->person));
}

static const Term terms[] = {
    {"hurt", "hurt", "The sum of the person's wounds, each as much as it now hurts.",
     .eval = hurt_term},
    {"wounded",
     "wounded[:<kind>]",
     "Whether they have a wound; or one of that kind of harm, or id.",
     {ARG_TEXT, true},
     .eval = wounded_term},
    {"armed", "armed", "Whether they hold a means that is used in a fight.", .eval = armed_term},
    {"odds",
     "odds[:<id>]",
     "Their chance of landing the next blow on the other.",
     {ARG_PERSON, true},
     .eval = odds_term},
    {"down", "down", "Whether they are down.", .eval = down_term},
    {0},
};

static void harm_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    if (fixed(as_number(value)) <= 0)
        return;
    harm_deal(world, &(Harm){.to = ctx->person,
                             .by = ctx->target,
                             .kind = arg->text,
                             .via = harm_state(world)->words.blow,
                             .severity = fixed(clamp01(as_number(value)))});
}

static void tend_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg, (void)assign, (void)value;
    if (person_is_down(world, ctx->target))
        tend(world, ctx->target, ctx->person);
    else
        tend(world, ctx->person, ctx->target);
}

static bool bind_kind(Reader *reader, Arg *arg, const Path *at)
{
    return is_id(arg->text->text, arg->text->size) ||
           refuse(reader->errors, at, "\"%s\" is not a well-formed kind of harm", arg->text->text);
}

static const Effect effects[] = {
    {"harm",
     "harm:<kind>=<severity>",
     "Harms the person, if the severity is above 0. The target, if there is one, did it and meant "
     "it.",
     {ARG_TEXT, .bind = bind_kind},
     ASSIGN_SET,
     .apply = harm_effect},
    {"tend", "tend", "Helps the target up if they are down, and otherwise the person.",
     .apply = tend_effect},
    {0},
};

static void put_body(const World *world, PersonId person, Writer *out)
{
    if (!rows_of(world, &wound_table)->all.count)
        return;
    put_real(put_key(out, "hurt"), hurt_of(world, person));
    put_bool(put_key(out, "down"), person_is_down(world, person));
    put_array(put_key(out, "wounds"));
    EACH (const Injury, injury, body_of(world, person)->injuries) {
        const CoursePhase *phase = injury_phase(injury);
        put_object(out);
        put_def(put_key(out, "wound"), injury->wound);
        put_sym(put_key(out, "phase"), phase ? phase->id : NULL);
        put_fixed(put_key(out, "severity"), injury->severity);
        put_person(put_key(out, "by"), injury->by);
        put_object_end(out);
    }
    put_array_end(out);
}

static void sample_bodies(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living) {
        const BodyState *body = body_of(world, *person);
        const char *id = identity(world, *person)->key->text;
        bool held = syms_have(&person_at(world, *person)->holds, harm_state(world)->words.down);
        if (body->down_seq && !held)
            health_find(health, FINDING_FAULT, "%s is down, but something has let them go", id);
        EACH (const Injury, injury, body->injuries)
            if (injury->severity < 0 || injury->severity > FX_ONE || !injury->seq != !injury->pace)
                health_find(health, FINDING_BROKEN, "%s has a wound out of range or out of time",
                            id);
    }
}

static const Outline sheet_shape = {
    "{'hurt': 'number', 'down': 'boolean', 'wounds': [{'wound': 'string', 'phase':"
    " 'string|null', 'severity': 'number', 'by': 'string|null'}]}",
};

const Module harm_module = {
    .name = "harm",
    .doc = "Wounds, and fights blow by blow.",
    .settings = &harm_settings_type,
    .tables = (const Table *const[]){&means_table, &wound_table, &course_table, NULL},
    .state = &(const Type){TYPE(HarmState, state_fields)},
    .person_state = &(const Type){TYPE(BodyState, body_fields)},
    .rare = true,
    .callbacks_size = sizeof(HarmCallbacks),
    .methods = methods,
    .terms = terms,
    .effects = effects,
    .events = (const EventType *const[]){&hurt_event, &down_event, &up_event, &killed_event, NULL},
    .timers =
        (const Timer *const[]){&phase_timer, &come_round_timer, &fall_timer, &death_timer, NULL},
    .health = (const HealthCheck[]){{"wounds", "Every wound is in range and on its way to healing.",
                                     .sample = sample_bodies},
                                    {0}},
    .open = open_harm,
    .retuned = follow_healing,
    .sheet = put_body,
    .sheet_shape = &sheet_shape,
};

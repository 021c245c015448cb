/* How `ball` joins a world: its state, terms, listeners and health. */
#include "core/modules/ball/ball.h"
#include <string.h>

static const Field spot_fields[] = {
    {FIELD("mask", MaskSpot, mask, MASK), .flags = REQUIRED, .doc = "The mask."},
    {FIELD("wearer", MaskSpot, wearer, KIND_PERSON), .flags = LIVING,
     .doc = "Who wears it, if anyone."},
    {FIELD("place", MaskSpot, place, PLACE), .doc = "Else where it was left."},
};
static const Type spot_type = {TYPE(MaskSpot, spot_fields)};

static const Field uses_fields[] = {
    {FIELD("gadget", Uses, gadget, GADGET), .doc = "The gadget."},
    {FIELD("count", Uses, count, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How often it has been used."},
};
static const Type uses_type = {TYPE(Uses, uses_fields)};

static const Field ball_fields[] = {
    {FIELD("dance", Ball, dance, KIND_INT), .flags = BOUNDED, .min = 0, .max = LAST_TIME,
     .doc = "The present dance, from 1."},
    {FIELD("ends", Ball, ends, KIND_FIXED), .doc = "When it ends."},
    {FIELD("seq", Ball, seq, KIND_LONG), .doc = "The timer for the next."},
    {FIELD("guests", Ball, guests, PERSON_LIST), .doc = "The living of the order, while it lasts."},
    {FIELD("masks", Ball, masks, KIND_MAP), .type = &spot_type, .doc = "The masks ever worn."},
    {FIELD("uses", Ball, uses, KIND_MAP), .type = &uses_type, .doc = "The gadgets ever used."},
    {FIELD("ending", Ball, ending, ENDING), .doc = "How it ended, if it has."},
};

static const Field seen_guest_fields[] = {
    {FIELD("id", SeenGuest, person, KIND_PERSON), .doc = "Who it is."},
    {FIELD("as", SeenGuest, guise, KIND_TEXT), .doc = "How they appeared."},
};
static const Type seen_guest_type = {TYPE(SeenGuest, seen_guest_fields)};

/* The first is also the key of a person's definition. */
static const Field guest_fields[] = {
    {FIELD("mask", Guest, mask, MASK), .doc = "The mask that they wear."},
    {FIELD("partner", Guest, partner, KIND_STRUCT), .type = &seen_guest_type,
     .doc = "Their partner in this dance."},
    {FIELD("invited", Guest, invited, KIND_STRUCT), .type = &seen_guest_type,
     .doc = "Whom a player has asked for the next."},
    {FIELD("playing", Guest, playing, KIND_BOOL), .doc = "Whether a player's turn is still open."},
    {FIELD("asked", Guest, asked, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "A player's questions in this dance."},
    {FIELD("notes", Guest, notes, KIND_LIST), .cap = NOTES_KEPT,
     .item = ITEM(Note, KIND_STRUCT, .type = &note_type),
     .doc = "The latest deeds that a player saw."},
};

static int32_t dance_number(const World *world)
{
    return ball_of(world)->dance;
}

static const Mask *mask_worn(const World *world, PersonId person)
{
    return guest_at(world, person)->mask;
}

/* Other modules use true names, so what they show to others must leave out whoever is masked. */
static void hide_events_of_the_masked(const World *world, const Event *event, People *audience)
{
    for (uint32_t i = 0; ball_of(world)->masks.count && i < event->who_count; i++)
        if (person_lives(world, event->who[i].person) && mask_worn(world, event->who[i].person))
            audience_narrow(audience, event->who[i].person);
}

static void open_module(World *world)
{
    *knowledge_callbacks(world) = (KnowledgeCallbacks){dance_number, mask_worn};
    town_callbacks(world)->hide_disguised = hide_events_of_the_masked;

    static const char goal[] = "lies-in(_, _), missing-from(_, _), flag-set(_), flag-unset(_)";
    Ball *ball = ball_of(world);
    ball->words = (BallWords){
        .ball = sym(world, "ball"),
        .flag = sym(world, "Flag"),
        .gadget = sym(world, "Gadget"),
        .is_in = sym(world, "is-in"),
        .lies_in = sym(world, "lies-in"),
        .missing_from = sym(world, "missing-from"),
        .has_item = sym(world, "has-item"),
        .has_flag = sym(world, "has-flag"),
        .flag_set = sym(world, "flag-set"),
        .flag_unset = sym(world, "flag-unset"),
        .used = sym(world, "used"),
        .took_off = sym(world, "took-off"),
        .danced = sym(world, "dance"),
        .gift = sym(world, "gift"),
    };
    ball->whereabouts = goal_parse(&(Reader){.world = world}, goal, strlen(goal), false, NULL);
}

static void close_module(World *world)
{
    clause_drop(ball_of(world)->whereabouts);
}

static void vet(Reader *reader, const Newcomer *newcomers, size_t count)
{
    Index claimed = {0};
    for (const Newcomer *newcomer = newcomers; newcomer < newcomers + count; newcomer++) {
        const Mask *mask = ((const Guest *)newcomer->parts[MODULE_BALL])->mask;
        if (!mask)
            continue;
        const MaskSpot *spot = find_by_def(&ball_of(reader->world)->masks, mask);
        if (index_find(&claimed, mask) || (spot && spot->wearer && spot->wearer != newcomer->id))
            refuse(reader->errors, PATH_KEY(newcomer->at, "mask"), "\"%s\" is worn by another",
                   mask->def.id->text);
        index_link(&claimed, mask, mask);
    }
    index_free(&claimed);
}

static void admit(World *world, const Newcomer *newcomer)
{
    const Guest *def = newcomer->parts[MODULE_BALL];
    if (newcomer->known ? newcomer_gives(newcomer, "mask") : def->mask != NULL)
        mask_change(world, newcomer->id, def->mask);
}

static void declared(World *world, const json_t *given)
{
    (void)given;
    guests_update(world);
}

static void leaving(World *world, PersonId person, Sym why)
{
    (void)why;
    People *guests = &ball_of(world)->guests;
    mask_change(world, person, NULL);
    for (uint32_t i = 0; i < guests->count; i++) {
        if (guests->at[i] != person)
            continue;
        vec_remove(guests, i);
        dance_when_ready(world);
    }
}

static void on_change(World *world, void *call)
{
    const ChangeCall *change = call;
    if (change->change == CHANGE_WENT_AWAY && is_guest(world, change->person))
        dance_when_ready(world);
}

static void hide_the_masked(World *world, void *call)
{
    SightCall *sight = call;
    sight->seen &= !guest_at(world, sight->other)->mask;
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    if (guest_at(world, person)->mask)
        put_def(put_key(out, "mask"), guest_at(world, person)->mask);
}

static Value dance_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(ball_of(ctx->world)->dance);
}

static Value mask_term(const Ctx *ctx, const Arg *arg)
{
    const Mask *mask = guest_at(ctx->world, ctx->person)->mask;
    return arg->text ? value_bool(mask == arg->def) : value_text(mask ? mask->def.id : NULL);
}

static Value used_term(const Ctx *ctx, const Arg *arg)
{
    const Uses *uses = find_by_def(&ball_of(ctx->world)->uses, arg->def);
    return value_number(uses ? uses->count : 0);
}

static const Term terms[] = {
    {"dance", "dance", "The number of the present dance; 0 before the first.", .impersonal = true,
     .eval = dance_term},
    {"mask",
     "mask[:<id>]",
     "The mask that they wear, or whether it is that one.",
     {ARG_DEF, true, &mask_table},
     .eval = mask_term},
    {"used",
     "used:<gadget>",
     "How often that gadget has been used, by anyone.",
     {ARG_DEF, .table = &gadget_table},
     true,
     used_term},
    {0},
};

static void inspect(const World *world, Health *health)
{
    EACH (const PersonId, guest, ball_of(world)->guests)
        if (!person_whereabouts(world, *guest))
            health_find(health, FINDING_NOTE, "%s is in the ball's order, and has no place",
                        identity(world, *guest)->key->text);
}

static void sample(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    const Ball *ball = ball_of(world);
    bool waiting = false;
    EACH (const MaskSpot, spot, ball->masks)
        if (spot->wearer && (!person_lives(world, spot->wearer) ||
                             guest_at(world, spot->wearer)->mask != spot->mask))
            health_find(health, FINDING_BROKEN, "the mask %s is not on its wearer",
                        spot->mask->def.id->text);
    EACH (const PersonId, guest, ball->guests) {
        waiting |= is_awaited(world, *guest);
        if (!person_lives(world, *guest) || !person_is_held(world, *guest))
            health_find(health, FINDING_BROKEN, "%s is a guest, and has left or is free to choose",
                        identity(world, *guest)->key->text);
    }
    if (ball->guests.count && !ball->seq && !waiting)
        health_find(health, FINDING_BROKEN, "the ball has stopped, and waits for nobody");
}

static const HealthCheck health[] = {
    {"ball", "Each mask has one wearer, and dances go on unless a player is awaited.",
     .inspect = inspect, .sample = sample},
    {0},
};

static const Outline sheet_shape = {
    "{'mask': 'string'}",
};

const Module ball_module = {
    .name = "ball",
    .doc = "A masked ball: dances, masks, gadgets, and guests who plan from what they believe.",
    .settings = &ball_settings_type,
    .tables = (const Table *const[]){&mask_table, &gadget_table, &ending_table, NULL},
    .declarations = &ball_declarations_type,
    .person_def = &(const Type){"GuestDef", sizeof(Guest), 1, guest_fields},
    .state = &(const Type){TYPE(Ball, ball_fields)},
    .person_state = &(const Type){TYPE(Guest, guest_fields)},
    .rare = true,
    .methods = ball_methods,
    .terms = terms,
    .events = (const EventType *const[]){&dance_event, &ball_paired_event, &ball_did_event,
                                         &ball_saw_event, &over_event, NULL},
    .timers = (const Timer *const[]){&dance_timer, NULL},
    .listeners =
        (const Listener[]){{&sight_hook, hide_the_masked}, {&doing_changed_hook, on_change}, {0}},
    .health = health,
    .open = open_module,
    .vet = vet,
    .validate_state = validate_ball,
    .admit = admit,
    .declared = declared,
    .leaving = leaving,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .close = close_module,
};

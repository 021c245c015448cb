#include "core/modules/story/inquiry.h"
#include "core/modules/exchange/exchange.h"
#include "core/modules/relations/relations.h"
#include <stdlib.h>
#include <string.h>

/* The first of each two is what `a` holds. */
enum { REGARD, GRUDGE = 2, FEUD = 4, MEASURES };

struct Inquiry {
    char *ids[2];
    PersonId people[2];
    size_t most, omitted;
    bool carried_on;         /* From an inquiry under earlier rules. */
    Fixed opened;            /* When both had joined. */
    Fixed told[MEASURES];    /* What the moves so far add up to. */
    Fixed sampled[MEASURES]; /* Just before the event in hand, as nearly as is known. */
    json_t *episodes, *input;
    json_t *turns;  /* Of each exchange under way that either is in. */
    json_t *open;   /* Those exchanges' episodes. */
    json_t *totals; /* By measure and reason. */

    /* Only for one that reads recorded events */
    bool partial[MEASURES]; /* What came before those events is still to be accounted for. */
    json_t *sentiments;     /* The data of the latest event of each holder's and label's. */
};

/* {what, id?, toward?} */
static json_t *describe(const Inquiry *inquiry, int which)
{
    if (which == FEUD)
        return json_pack("{ss}", "what", "feud");
    return json_pack("{ss ss ss}", "what", which < GRUDGE ? "regard" : "grudge", "id",
                     inquiry->ids[which % 2], "toward", inquiry->ids[!(which % 2)]);
}

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* The reverse of `describe`. */
static int measure_of(const Inquiry *inquiry, const json_t *entry)
{
    if (strcmp(text_in(entry, "what"), "feud") == 0)
        return FEUD;
    return (strcmp(text_in(entry, "what"), "grudge") == 0 ? GRUDGE : REGARD) +
           (strcmp(text_in(entry, "id"), inquiry->ids[0]) != 0);
}

static json_t *total_key(int which, const char *why)
{
    return json_sprintf("%d %s", which, why);
}

static void carry_on(Inquiry *inquiry, const json_t *earlier)
{
    size_t i;
    json_t *entry;
    inquiry->carried_on = true;
    inquiry->omitted = (size_t)json_integer_value(json_object_get(earlier, "omitted"));
    json_array_extend(inquiry->episodes, json_object_get(earlier, "episodes"));
    json_array_foreach (json_object_get(earlier, "standing"), i, entry)
        inquiry->told[measure_of(inquiry, entry)] =
            fixed(json_number_value(json_object_get(entry, "now")));
    memcpy(inquiry->sampled, inquiry->told, sizeof inquiry->told);
    json_array_foreach (json_object_get(earlier, "totals"), i, entry) {
        json_t *key = total_key(measure_of(inquiry, entry), text_in(entry, "why"));
        json_object_set(inquiry->totals, json_string_value(key), entry);
        json_decref(key);
    }
}

Inquiry *inquiry_new(json_t *args)
{
    Inquiry *inquiry = mem_new(sizeof *inquiry);
    *inquiry = (Inquiry){.ids = {mem_text(text_in(args, "a")), mem_text(text_in(args, "b"))},
                         .most = (size_t)json_integer_value(json_object_get(args, "most")),
                         .episodes = json_array(),
                         .turns = json_object(),
                         .open = json_object(),
                         .totals = json_object(),
                         .sentiments = json_object()};
    if (json_object_get(args, "earlier"))
        carry_on(inquiry, json_object_get(args, "earlier"));
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    free(inquiry->ids[0]);
    free(inquiry->ids[1]);
    json_decref(inquiry->episodes);
    json_decref(inquiry->input);
    json_decref(inquiry->turns);
    json_decref(inquiry->open);
    json_decref(inquiry->totals);
    json_decref(inquiry->sentiments);
    free(inquiry);
}

void inquiry_input(Inquiry *inquiry, int64_t seq, const char *method, json_t *args)
{
    json_decref(inquiry->input);
    inquiry->input =
        json_pack("{sI ss sO}", "seq", (json_int_t)seq, "method", method, "args", args);
}

static void measure(const Inquiry *inquiry, const World *world, Fixed *values)
{
    const PersonId *two = inquiry->people;
    for (int side = 0; side < 2; side++) {
        values[REGARD + side] = fixed(regard_of(world, two[side], two[!side]));
        values[GRUDGE + side] = fixed(grudge_of(world, two[side], two[!side]));
    }
    values[FEUD] = fixed(feud_between(world, two[0], two[1]));
}

static json_t *add_episode(Inquiry *inquiry, Fixed t, json_t *cause)
{
    json_t *episode = json_pack("{sf sO? s[]}", "t", real(t), "cause", cause, "moves");
    json_array_append_new(inquiry->episodes, episode);
    if (json_array_size(inquiry->episodes) > inquiry->most) {
        json_array_remove(inquiry->episodes, 0);
        inquiry->omitted++;
    }
    return episode;
}

static void add_move(Inquiry *inquiry, json_t *episode, int which, Fixed to, const char *why)
{
    Fixed by = to - inquiry->told[which];
    inquiry->told[which] = to;
    json_t *move = describe(inquiry, which), *key = total_key(which, why);
    json_object_set_new(move, "why", json_string(why));
    json_t *total = json_object_get(inquiry->totals, json_string_value(key));
    if (!total)
        json_object_set_new(inquiry->totals, json_string_value(key), total = json_copy(move));
    json_object_set_new(
        total, "by", json_real(real(fixed(json_number_value(json_object_get(total, "by"))) + by)));
    json_object_set_new(total, "times",
                        json_integer(json_integer_value(json_object_get(total, "times")) + 1));
    json_object_set_new(move, "by", json_real(real(by)));
    json_object_set_new(move, "now", json_real(real(to)));
    json_array_append_new(json_object_get(episode, "moves"), move);
    json_decref(key);
}

static const char *drift_reason(const Inquiry *inquiry, Fixed t, int which)
{
    if (inquiry->partial[which])
        return "what came before";
    if (t == inquiry->opened)
        return inquiry->carried_on ? "a change of rules" : "how they began";
    if (which < GRUDGE)
        return "time together and apart";
    bool rose = which == FEUD && inquiry->sampled[which] > inquiry->told[which];
    return rose ? "their grudges or their groups" : "fading";
}

/* Accounts for all that has moved without an event, up to `sampled`. */
static void add_drift(Inquiry *inquiry, Fixed t, json_t *episode)
{
    for (int which = 0; which < MEASURES; which++) {
        if (inquiry->sampled[which] == inquiry->told[which])
            continue;
        episode = episode ? episode : add_episode(inquiry, t, NULL);
        add_move(inquiry, episode, which, inquiry->sampled[which], drift_reason(inquiry, t, which));
    }
}

/* The episode that an event with this cause belongs to. */
static json_t *episode_for(Inquiry *inquiry, Fixed t, json_t *cause)
{
    const char *exchange = json_string_value(json_object_get(cause, "exchange"));
    json_t *episode = json_object_get(inquiry->open, exchange);
    json_t *last = json_array_get(inquiry->episodes, json_array_size(inquiry->episodes) - 1);
    if (!episode && json_object_get(cause, "input") &&
        json_equal(json_object_get(last, "cause"), cause))
        episode = last;
    add_drift(inquiry, t, episode);
    if (episode)
        return episode;
    episode = add_episode(inquiry, t, cause);
    if (json_object_get(cause, "input") && inquiry->input)
        json_object_set(episode, "input", inquiry->input);
    if (json_object_get(inquiry->turns, exchange))
        json_object_set(episode, "turns", json_object_get(inquiry->turns, exchange));
    if (exchange)
        json_object_set(inquiry->open, exchange, episode);
    return episode;
}

static bool moves_regard(const EventType *type)
{
    return type == &regard_event || type == &sentiment_event;
}

bool inquiry_wants(const EventType *type)
{
    return moves_regard(type) || type == &grudge_event || type == &eased_event ||
           type == &mended_event || type == &feud_event;
}

/* `side` is 1 if the event names `b` first. */
static int measure_moved(const EventType *type, int side)
{
    return type == &feud_event ? FEUD : (moves_regard(type) ? REGARD : GRUDGE) + side;
}

static Fixed number_in(const json_t *object, const char *key)
{
    return fixed(json_number_value(json_object_get(object, key)));
}

/* Adds an event's move, from what was sampled before it. */
static void add_event_move(Inquiry *inquiry, Fixed t, const json_t *data, int which, Fixed to)
{
    const json_t *label = json_object_get(data, "label");
    const char *why = json_string_value(label ? label : json_object_get(data, "why"));
    json_t *episode = episode_for(inquiry, t, json_object_get(data, "cause"));
    add_move(inquiry, episode, which, to, why ? why : "no reason given");
}

static void take_move(Inquiry *inquiry, const Event *event, const json_t *data, const Fixed *now)
{
    int which =
        measure_moved(event->type, event->who_count && event->who[0].person == inquiry->people[1]);
    /* A meeting may have come since the last sample, and this event knows its own share. */
    if (event->type == &regard_event)
        inquiry->sampled[which] = now[which] - number_in(data, "by");
    if (now[which] != inquiry->sampled[which])
        add_event_move(inquiry, event->t, data, which, now[which]);
}

static void take_turn(Inquiry *inquiry, const Event *event, json_t *data)
{
    const char *id = json_string_value(json_object_get(data, "id"));
    if (event->type == &exchange_end_event) {
        json_object_del(inquiry->turns, id);
        json_object_del(inquiry->open, id);
        return;
    }
    if (!json_object_get(inquiry->turns, id))
        json_object_set_new(inquiry->turns, id, json_array());
    json_object_set_new(data, "t", json_real(real(event->t)));
    json_array_append(json_object_get(inquiry->turns, id), data);
}

/* How many of the two the event names. */
static int count_named(Inquiry *inquiry, const World *world, const Event *event)
{
    int named = 0;
    for (uint32_t i = 0; i < event->who_count; i++) {
        for (int side = 0; side < 2; side++) {
            if (!inquiry->people[side] &&
                strcmp(identity(world, event->who[i].person)->key->text, inquiry->ids[side]) == 0) {
                inquiry->people[side] = event->who[i].person;
                inquiry->opened = event->t;
            }
            named += inquiry->people[side] == event->who[i].person;
        }
    }
    return named;
}

static bool both_live(const Inquiry *inquiry, const World *world)
{
    return person_lives(world, inquiry->people[0]) && person_lives(world, inquiry->people[1]);
}

void inquiry_event(Inquiry *inquiry, const World *world, const Event *event)
{
    const EventType *type = event->type;
    int named = count_named(inquiry, world, event);
    /* A feud between groups names nobody, and the exchange that one has left ends without them. */
    bool talk = (named && type == &exchange_turn_event) ||
                (type == &exchange_end_event &&
                 (json_object_size(inquiry->turns) || json_object_size(inquiry->open)));
    bool move = type == &feud_event || (named == 2 && inquiry_wants(type));
    if (!both_live(inquiry, world) || (!named && !talk && !move))
        return;
    Fixed now[MEASURES];
    measure(inquiry, world, now);
    json_t *parsed = talk || move ? event_tree(event) : NULL;
    if (talk)
        take_turn(inquiry, event, json_object_get(parsed, "data"));
    if (move)
        take_move(inquiry, event, json_object_get(parsed, "data"), now);
    json_decref(parsed);
    memcpy(inquiry->sampled, now, sizeof now);
    if (event->t == inquiry->opened)
        add_drift(inquiry, event->t, NULL);
}

void inquiry_begin(Inquiry *inquiry, const World *world)
{
    /* A world from a saved game has people who never joined. */
    for (int side = 0; side < 2; side++)
        inquiry->people[side] = person_find(world, sym(world, inquiry->ids[side]));
    if (!both_live(inquiry, world))
        return;
    inquiry->opened = world_now(world);
    measure(inquiry, world, inquiry->sampled);
    add_drift(inquiry, inquiry->opened, NULL);
}

/* Recorded events */

/* What a sentiment's event changed: it replaces any of the same label that was still held. */
static Fixed sentiment_change(Inquiry *inquiry, Fixed t, json_t *data, int which)
{
    json_t *key = total_key(which, text_in(data, "label"));
    const json_t *last = json_object_get(inquiry->sentiments, json_string_value(key));
    bool held = !json_object_get(last, "until") || number_in(last, "until") > t;
    Fixed change = number_in(data, "by") - (held ? number_in(last, "by") : 0);
    json_object_set(inquiry->sentiments, json_string_value(key), data);
    json_decref(key);
    return change;
}

static const EventType *type_moving(const char *name)
{
    static const EventType *const moving[] = {&regard_event, &sentiment_event, &grudge_event,
                                              &eased_event,  &mended_event,    &feud_event};
    for (size_t i = 0; i < COUNT_OF(moving); i++)
        if (strcmp(moving[i]->name, name) == 0)
            return moving[i];
    return NULL;
}

/* 0 if the event names `a` and then `b`, 1 if the reverse, and otherwise -1. */
static int side_named(const Inquiry *inquiry, const json_t *who)
{
    const char *first = json_string_value(json_array_get(who, 0)),
               *second = json_string_value(json_array_get(who, 1));
    for (int side = 0; first && second && side < 2; side++)
        if (!strcmp(first, inquiry->ids[side]) && !strcmp(second, inquiry->ids[!side]))
            return side;
    return -1;
}

static void take_recorded(Inquiry *inquiry, const json_t *event)
{
    const EventType *type = type_moving(text_in(event, "type"));
    int side = side_named(inquiry, json_object_get(event, "who"));
    if (!type || side < 0)
        return;
    json_t *data = json_object_get(event, "data");
    int which = measure_moved(type, side);
    Fixed t = number_in(event, "t");
    Fixed to = number_in(data, moves_regard(type) ? "regard" : "strength");
    Fixed from = type == &regard_event      ? to - number_in(data, "by")
                 : type == &sentiment_event ? to - sentiment_change(inquiry, t, data, which)
                 : type == &feud_event      ? inquiry->told[which]
                                            : number_in(data, "was");
    if (from == to)
        return;
    inquiry->sampled[which] = from;
    add_event_move(inquiry, t, data, which, to);
    inquiry->sampled[which] = to;
    inquiry->partial[which] = false;
}

void inquiry_read(Inquiry *inquiry, const json_t *events)
{
    inquiry->opened = NEVER;
    for (int which = 0; which < MEASURES; which++)
        inquiry->partial[which] = true;
    for (size_t i = 0; i < json_array_size(events); i++)
        take_recorded(inquiry, json_array_get(events, i));
}

/* The result */

static void add_name(json_t *names, const World *world, const json_t *id)
{
    PersonId person =
        json_is_string(id) ? person_find(world, sym(world, json_string_value(id))) : NOBODY;
    if (person)
        json_object_set_new(names, json_string_value(id),
                            json_string(identity(world, person)->name->text));
}

/* Of the two, and of whoever speaks or is spoken to. */
static json_t *names_in(const Inquiry *inquiry, const World *world)
{
    json_t *names = json_object(), *episode, *turn;
    size_t i, j;
    for (int side = 0; side < 2; side++)
        json_object_set_new(names, inquiry->ids[side],
                            json_string(identity(world, inquiry->people[side])->name->text));
    json_array_foreach (inquiry->episodes, i, episode) {
        json_array_foreach (json_object_get(episode, "turns"), j, turn) {
            add_name(names, world, json_object_get(turn, "who"));
            add_name(names, world, json_object_get(turn, "to"));
        }
    }
    return names;
}

json_t *inquiry_result(Inquiry *inquiry, const World *world, Errors *errors)
{
    Reader reader = {.world = world, .errors = errors};
    for (int side = 0; side < 2; side++)
        inquiry->people[side] = resolve_person(&reader, sym(world, inquiry->ids[side]), true,
                                               PATH_KEY(NULL, side ? "b" : "a"));
    if (inquiry->people[0] && inquiry->people[0] == inquiry->people[1])
        refuse(errors, PATH_KEY(NULL, "b"), "must be someone other than the first");
    if (errors->total)
        return NULL;
    if (both_live(inquiry, world))
        measure(inquiry, world, inquiry->sampled);
    add_drift(inquiry, world_now(world), NULL);

    json_t *standing = json_array(), *totals = json_array();
    for (int which = 0; which < MEASURES; which++) {
        json_t *one = describe(inquiry, which);
        json_object_set_new(one, "now", json_real(real(inquiry->told[which])));
        json_array_append_new(standing, one);
    }
    JsonMembers members = json_members_sorted(inquiry->totals);
    EACH (const JsonMember, member, members)
        json_array_append(totals, member->value);
    vec_free(&members);
    return json_pack("{sf sb so so so sI sO}", "t", real(world_now(world)), "living",
                     both_live(inquiry, world), "names", names_in(inquiry, world), "standing",
                     standing, "totals", totals, "omitted", (json_int_t)inquiry->omitted,
                     "episodes", inquiry->episodes);
}

/* One chat: its event, its bubble, and what it does for the two. */
#include "core/modules/gossip/gossip.h"
#include "core/modules/market/internal.h"
#include "core/modules/relations/relations.h"

enum { MEETING_MINUTES = 5 };

static const Field bubble_fields[] = {
    {FIELD("a", Chat, a, KIND_PERSON), .flags = NOT_EMPTY | LIVING, .doc = "One of the two."},
    {FIELD("b", Chat, b, KIND_PERSON), .flags = NOT_EMPTY | LIVING, .doc = "The other."},
    {FIELD("line", Chat, line, KIND_TEXT), .flags = NOT_EMPTY,
     .doc = "The line, before names are filled in."},
    {FIELD("place", Chat, place, PLACE), .doc = "Where one of them was."},
    {FIELD("region", Chat, region, KIND_ID), .flags = NOT_EMPTY, .doc = "Their region."},
    {FIELD("x", Chat, x, KIND_FIXED), GIVEN(Chat, on_tiles), .doc = "Midway between them."},
    {FIELD("y", Chat, y, KIND_FIXED), GIVEN(Chat, on_tiles), .doc = "Midway between them."},
    {FIELD("t", Chat, t, KIND_FIXED), .doc = "When."},
    {FIELD("until", Chat, until, KIND_FIXED), .doc = "When the bubble goes."},
};
const Type bubble_type = {TYPE(Chat, bubble_fields)};

/* Names are filled in only as it is written, so that no message is ever interned. */
typedef struct {
    Chat chat;
    const Chat *message;
} ChatEvent;

static void write_message(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_message(out, *(const Chat *const *)value);
}

static const Codec message_codec = {"text", "{\"type\": \"string\"}", .write = write_message};

static const Field event_fields[] = {
    {FIELD("a", ChatEvent, chat.a, KIND_PERSON), .doc = "The line's `{a}`."},
    {FIELD("b", ChatEvent, chat.b, KIND_PERSON), .doc = "The line's `{b}`."},
    {FIELD("x", ChatEvent, chat.x, KIND_FIXED), GIVEN(ChatEvent, chat.on_tiles),
     .doc = "Midway between them; null off the tiles."},
    {FIELD("y", ChatEvent, chat.y, KIND_FIXED), GIVEN(ChatEvent, chat.on_tiles),
     .doc = "Likewise."},
    {FIELD("message", ChatEvent, message, KIND_CUSTOM), .codec = &message_codec,
     .doc = "The line, with their names in it."},
    {FIELD("region", ChatEvent, chat.region, KIND_ID), .doc = "Their region."},
    {FIELD("place", ChatEvent, chat.place, PLACE),
     .doc = "Where one of them is; null if both are walking."},
};
static const Type event_type = {TYPE(ChatEvent, event_fields)};

const EventType market_chat_event = {
    "market:chat", "Two neighbours chatted.", &event_type,  SEEN_BY_PRESENT,
    .weight = 0.1, .tell = "{message}",       .hears = "b", .speaks = "a"};

void put_chat(Writer *out, const Chat *chat)
{
    put_members(out, &event_type, &(ChatEvent){*chat, chat});
}

void chat(World *world, const Bystander *a, const Bystander *b)
{
    const MarketSettings *settings = market_settings(world);
    Chat held = {
        .a = a->person,
        .b = b->person,
        .region = a->region,
        .x = fixed((a->tile.x + b->tile.x) / 2.0),
        .y = fixed((a->tile.y + b->tile.y) / 2.0),
        .on_tiles = a->tile.region != NULL,
        .t = world->now,
        .until = fixed_add(world->now, settings->bubble_ticks * settings->every),
    };
    choose_line(world, &held);
    held.place =
        person_place(world, held.a) ? person_place(world, held.a) : person_place(world, held.b);

    count_chat(world, held.a, held.b);
    if (held.until > world->now)
        vec_push(&market_of(world)->bubbles, held);
    emit(world, &market_chat_event, &(ChatEvent){held, &held});
    relations_meet(world, a->person, b->person, MEETING_MINUTES);
    gossip_meet(world, a->person, b->person);
}

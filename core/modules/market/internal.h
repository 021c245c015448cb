/* What the market's files share. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/map/map.h"
#include "core/modules/market/market.h"

typedef struct {
    Fixed every, cooldown;
    int32_t reach, max_per_tick, bubble_ticks, familiar_after;
    Hours night;
    bool vary;
} MarketSettings;

typedef struct {
    Syms generic, warm;
    const Conds *who;
    bool starter;
} MarketDeclarations;

/* A chat, as long as its bubble lasts. */
typedef struct {
    PersonId a, b;
    Sym line; /* With the names not yet filled in. */
    const Place *place;
    Sym region;
    Fixed x, y;
    bool on_tiles;
    Fixed t, until;
} Chat;

typedef struct {
    int64_t tick_seq; /* 0 while the market is off. */
    Fixed tick_at;
    VEC(Chat) bubbles;
} Market;

typedef struct {
    PersonId other;
    int64_t chats;
    Fixed last;
} ChatRecord;

/* A person's state. */
typedef struct {
    Sym profession;
    VEC(ChatRecord) records; /* Both people of a pair keep the same record. */
} MarketPerson;

static inline const MarketSettings *market_settings(const World *world)
{
    return module_settings(world, MODULE_MARKET);
}

static inline const MarketDeclarations *market_declarations(const World *world)
{
    return module_declarations(world, MODULE_MARKET);
}

static inline Market *market_of(const World *world)
{
    return module_state(world, MODULE_MARKET);
}

static inline MarketPerson *market_person(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_MARKET);
}

/* familiarity.c */

enum { CHAT_RECORD_LIMIT = 64 };

extern const Type market_person_type;
extern const Term market_terms[];
extern const HealthCheck market_health[];

bool are_familiar(const World *world, PersonId a, PersonId b);
/* Whether they chatted too lately to chat again. */
bool pair_is_cooling(const World *world, PersonId a, PersonId b);
/* False if the person's records are full and each is still needed for its cooldown. */
bool has_room_to_chat(const World *world, PersonId person);
/* Both must have room. */
void count_chat(World *world, PersonId a, PersonId b);
void forget_chats(World *world, PersonId person);
void validate_chat_records(Reader *reader);

/* lines.c */

extern const Table template_table;
extern const Type market_declarations_type;

void market_expand(json_t *given, const json_t *current, Errors *errors);
/* Sets the chat's `line`, and orders `a` and `b` as the line needs them. */
void choose_line(const World *world, Chat *chat);
/* Writes its line, filled in, as a string. */
void put_message(Writer *out, const Chat *chat);

/* neighbours.c: picks the pairs of this tick, and calls `chat` for each. */
void pair_neighbours(World *world);

/* chat.c */

/* Someone who could chat, and where. */
typedef struct {
    PersonId person;
    Sym region;
    Tile tile;
} Bystander;

extern const Type bubble_type;

void chat(World *world, const Bystander *a, const Bystander *b);
/* Writes the members of the chat's event into an open object. */
void put_chat(Writer *out, const Chat *chat);

/* phase.c */

const char *phase_at(Fixed t);
void announce_phase(World *world);

/* scene.c */
extern const View market_views[];

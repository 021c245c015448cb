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
} Acquaintance;

/* A person's state. */
typedef struct {
    Sym profession;
    VEC(Acquaintance) acquaintances; /* The other has the same record of them. */
} Chatter;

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

static inline Chatter *chatter_of(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_MARKET);
}

/* familiarity.c */

enum { ACQUAINTANCE_LIMIT = 64 };

extern const Type chatter_type;
extern const Term market_terms[];
extern const HealthCheck market_health[];

bool are_familiar(const World *world, PersonId a, PersonId b);
/* Whether they chatted too lately to chat again. */
bool pair_is_cooling(const World *world, PersonId a, PersonId b);
/* False while every record that they can keep is still needed for its cooldown. */
bool has_room_to_chat(const World *world, PersonId person);
/* Both must have room. */
void count_chat(World *world, PersonId a, PersonId b);
void forget_chatter(World *world, PersonId person);

/* lines.c */

extern const Table template_table;
extern const Type market_declarations_type;

void market_expand(json_t *given, const json_t *current, Errors *errors);
/* Sets its `line`, and puts `a` and `b` in the order that the line has them. */
void choose_line(const World *world, Chat *chat);
/* Writes its line, filled in, as a string. */
void put_message(Writer *out, const Chat *chat);

/* neighbours.c: picks the pairs of this tick, and has each `chat`. */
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
/* The members of its event, into an object that is open. */
void put_chat(Writer *out, const Chat *chat);

/* phase.c */

const char *phase_at(Fixed t);
void announce_phase(World *world);

/* scene.c */
extern const View market_views[];

/* Items, and those who hold them. An item is known by its id, and need not be declared. */
#pragma once
#include "core/lang/lang.h"

typedef struct Item {
    Def def;
    Sym name, label, pose, kind;
    double price;
    bool has_price;
    Syms tags;
    json_t *data;
} Item;

extern const Table item_table;

typedef struct {
    Sym item;
    Fixed count;
    /* When it expires; 0 for never. Code that sets this must later call inventory_sweep. */
    Fixed expires;
} Stack;

/* By item, then the soonest to expire first. No stack is empty. */
typedef VEC(Stack) Inventory;

extern const Codec inventory_codec;
#define INVENTORY KIND_CUSTOM, .codec = &inventory_codec

/* These work on an inventory alone, and notify nobody. inventory_count accepts NULL. */
double inventory_count(const Inventory *inventory, Sym item, Fixed now);
void inventory_add(Inventory *inventory, Sym item, double count, Fixed expires);
/* Removes up to `count`, soonest to expire first, and adds them to `to` unless it is NULL. Returns
 * how many. */
double inventory_move(Inventory *from, Inventory *to, Sym item, double count, Fixed now);
/* Moves what has expired into `expired`, if that is not NULL. True if anything had. */
bool inventory_sweep(Inventory *inventory, Inventory *expired, Fixed now);

/* A person, or else a place. */
typedef struct {
    PersonId person;
    const struct Place *place;
} Holder;

#define HELD_BY(person_) ((Holder){.person = (person_)})
#define HELD_AT(place_) ((Holder){.place = (place_)})

/* NULL if it has never held anything. */
const Inventory *place_inventory(const World *world, const struct Place *place);
/* For changing an inventory directly; call inventory_changed afterwards. Asking for a place's
 * inventory invalidates pointers to those of other places. */
Inventory *holder_inventory(World *world, Holder holder);
void inventory_changed(World *world, Holder holder, Sym item);

double holder_count(const World *world, Holder holder, Sym item);
void holder_give(World *world, Holder holder, Sym item, double count, Fixed expires);
/* Each returns how many it took. */
double holder_take(World *world, Holder holder, Sym item, double count);
double holder_transfer(World *world, Holder from, Holder to, Sym item, double count);

/* These use what a person carries first, and then their pantry: the inventory of their home. */
double item_count(const World *world, PersonId person, Sym item);
double item_take(World *world, PersonId person, Sym item, double count);
void item_give(World *world, PersonId person, Sym item, double count);
/* Unlike taking and then giving, this keeps the time at which they expire. */
void item_pass(World *world, PersonId from, PersonId to, Sym item, double count);

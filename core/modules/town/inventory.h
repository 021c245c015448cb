/* Items, and those who hold them. An item is known by its id, and need not be declared. */
#pragma once
#include "core/lang/lang.h"
#include "core/schema/large_map.h"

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

/* The stacks of one item, the soonest to expire first. There is at least one, and none is empty. */
typedef struct {
    Sym item;
    VEC(Stack) stacks;
} Holding;

typedef struct {
    LARGE_MAP(Holding) items;
} Inventory;

/* Like EACH, by item and then by expiry, except that `break` does not leave it. */
#define EACH_STACK(stack, inventory)                                                               \
    EACH_ENTRY (const Holding, stack##_holding, (inventory).items)                                 \
        EACH (const Stack, stack, stack##_holding->stacks)

extern const Codec inventory_codec;
#define INVENTORY KIND_CUSTOM, .codec = &inventory_codec

/* These work on an inventory alone, and notify nobody. inventory_count accepts NULL. */
double inventory_count(const Inventory *inventory, Sym item, Fixed now);
/* How many different items it has. */
uint32_t inventory_kinds(const Inventory *inventory);
/* The item at this index in their order; NULL past the last, or for a NULL inventory. */
Sym inventory_item(const Inventory *inventory, uint32_t index);
/* Takes out all of an item, expired or not, and returns how many that was. */
Fixed inventory_drop(Inventory *inventory, Sym item);
/* Gives a time to those of an item that would never expire. */
void inventory_date(Inventory *inventory, Sym item, Fixed expires);
/* Leaves it empty. */
void inventory_free(Inventory *inventory);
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

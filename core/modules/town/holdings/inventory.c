#include "core/base/json.h"
#include "core/modules/town/holdings/internal.h"
#include <string.h>

static const Field item_fields[] = {
    {FIELD("id", Item, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the item."},
    {FIELD("kind", Item, kind, KIND_TEXT), .flags = SPARSE, .doc = "What sort of thing it is."},
    {FIELD("price", Item, price, KIND_REAL), GIVEN(Item, has_price), NOT_NEGATIVE, .flags = SPARSE,
     .doc = "What one costs."},
    {FIELD("tags", Item, tags, ID_LIST), .flags = SPARSE, .doc = "Labels."},
    PASSED_BACK(Item),
};
static const Type item_type = {TYPE(Item, item_fields)};
const Table item_table = {"items", "item",
                          "Things that people and places hold. Declaring one is optional.",
                          &item_type, .reach = REACH_ROWS};

static Fixed expiry(const Stack *stack)
{
    return stack->expires ? stack->expires : NEVER;
}

static void add_stack(Inventory *inventory, Stack stack)
{
    if (stack.count <= 0)
        return;
    Holding *holding = large_put(&inventory->items, stack.item);
    uint32_t i = holding->stacks.count;
    while (i && expiry(&holding->stacks.at[i - 1]) > expiry(&stack))
        i--;
    Stack *before = i ? &holding->stacks.at[i - 1] : NULL;
    if (before && before->expires == stack.expires)
        before->count = fixed_add(before->count, stack.count);
    else
        *(Stack *)vec_insert(&holding->stacks, i) = stack;
}

static Fixed count_after(const Holding *holding, Fixed t)
{
    Fixed count = 0;
    EACH (const Stack, stack, holding->stacks)
        if (expiry(stack) > t)
            count = fixed_add(count, stack->count);
    return count;
}

double inventory_count(const Inventory *inventory, Sym item, Fixed now)
{
    const Holding *holding = inventory ? large_find(&inventory->items, item) : NULL;
    return holding ? real(count_after(holding, now)) : 0;
}

uint32_t inventory_kinds(const Inventory *inventory)
{
    uint32_t count = 0;
    for (uint32_t page = 0; page < inventory->items.count; page++)
        count += inventory->items.at[page].count;
    return count;
}

Sym inventory_item(const Inventory *inventory, uint32_t index)
{
    for (uint32_t page = 0; inventory && page < inventory->items.count; page++) {
        if (index < inventory->items.at[page].count)
            return inventory->items.at[page].at[index].item;
        index -= inventory->items.at[page].count;
    }
    return NULL;
}

Fixed inventory_drop(Inventory *inventory, Sym item)
{
    Holding *holding = large_find(&inventory->items, item);
    if (!holding)
        return 0;
    Fixed count = count_after(holding, INT64_MIN);
    vec_free(&holding->stacks);
    large_remove(&inventory->items, item);
    return count;
}

void inventory_date(Inventory *inventory, Sym item, Fixed expires)
{
    Holding *holding = large_find(&inventory->items, item);
    if (holding && !holding->stacks.at[holding->stacks.count - 1].expires)
        add_stack(inventory,
                  (Stack){item, holding->stacks.at[--holding->stacks.count].count, expires});
}

void inventory_add(Inventory *inventory, Sym item, double count, Fixed expires)
{
    add_stack(inventory, (Stack){item, fixed(count), expires});
}

/* Removes the stacks that have been emptied, and the item if that leaves none. */
static void drop_emptied(Inventory *inventory, Holding *holding)
{
    uint32_t kept = 0;
    EACH (const Stack, stack, holding->stacks)
        if (stack->count)
            holding->stacks.at[kept++] = *stack;
    holding->stacks.count = kept;
    if (!kept)
        inventory_drop(inventory, holding->item);
}

double inventory_move(Inventory *from, Inventory *to, Sym item, double count, Fixed now)
{
    Holding *holding = large_find(&from->items, item);
    if (from == to || !holding)
        return clamp(count, 0, inventory_count(from, item, now));
    Fixed wanted = fixed(count), moved = 0;
    EACH (Stack, stack, holding->stacks) {
        if (moved >= wanted || expiry(stack) <= now)
            continue;
        Fixed taken = stack->count < wanted - moved ? stack->count : wanted - moved;
        if (to)
            add_stack(to, (Stack){item, taken, stack->expires});
        moved += taken;
        stack->count -= taken;
    }
    drop_emptied(from, holding);
    return real(moved);
}

bool inventory_sweep(Inventory *inventory, Inventory *expired, Fixed now)
{
    Syms touched = {0};
    EACH_ENTRY (Holding, holding, inventory->items) {
        if (expiry(holding->stacks.at) <= now)
            vec_push(&touched, holding->item);
        EACH (Stack, stack, holding->stacks) {
            if (expiry(stack) > now)
                break;
            if (expired)
                add_stack(expired, *stack);
            stack->count = 0;
        }
    }
    EACH (const Sym, item, touched)
        drop_emptied(inventory, large_find(&inventory->items, *item));
    bool any = touched.count > 0;
    vec_free(&touched);
    return any;
}

void inventory_free(Inventory *inventory)
{
    EACH_ENTRY (Holding, holding, inventory->items)
        vec_free(&holding->stacks);
    for (uint32_t page = 0; page < inventory->items.count; page++)
        vec_free(&inventory->items.at[page]);
    vec_free(&inventory->items);
}

/* Holders */

const Inventory *place_inventory(const World *world, const Place *place)
{
    const PlaceInventory *stock = find_by_def(&town_of(world)->state.inventories, place);
    return stock ? &stock->inv : NULL;
}

Inventory *holder_inventory(World *world, Holder holder)
{
    if (holder.person)
        return &person_at(world, holder.person)->inv;
    return &((PlaceInventory *)put_by_def(&town_of(world)->state.inventories, holder.place))->inv;
}

static const Inventory *inventory_of(const World *world, Holder holder)
{
    return holder.person ? &person_at(world, holder.person)->inv
                         : place_inventory(world, holder.place);
}

void inventory_changed(World *world, Holder holder, Sym item)
{
    if (holder.person && index_find(&town_of(world)->caches.roads.key_bits, item) &&
        person_lives(world, holder.person))
        check_walks(world, holder.person, item);
    town_callbacks(world)->inventory_changed(world, holder, item);
}

double holder_count(const World *world, Holder holder, Sym item)
{
    return inventory_count(inventory_of(world, holder), item, world->now);
}

void holder_give(World *world, Holder holder, Sym item, double count, Fixed expires)
{
    if (fixed(count) <= 0)
        return;
    inventory_add(holder_inventory(world, holder), item, count, expires);
    inventory_changed(world, holder, item);
}

double holder_take(World *world, Holder holder, Sym item, double count)
{
    if (fixed(count) <= 0 || holder_count(world, holder, item) <= 0)
        return 0;
    double taken = inventory_move(holder_inventory(world, holder), NULL, item, count, world->now);
    inventory_changed(world, holder, item);
    return taken;
}

double holder_transfer(World *world, Holder from, Holder to, Sym item, double count)
{
    if (fixed(count) <= 0 || holder_count(world, from, item) <= 0)
        return 0;
    /* Asking for the receiver's inventory may add one and move the others, so it comes first. */
    Inventory *receiver = holder_inventory(world, to);
    double moved = inventory_move(holder_inventory(world, from), receiver, item, count, world->now);
    inventory_changed(world, from, item);
    if (!to.person || person_lives(world, to.person))
        inventory_changed(world, to, item);
    return moved;
}

double item_count(const World *world, PersonId person, Sym item)
{
    const Place *home = person_at(world, person)->home;
    return holder_count(world, HELD_BY(person), item) +
           (home ? holder_count(world, HELD_AT(home), item) : 0);
}

double item_take(World *world, PersonId person, Sym item, double count)
{
    const Place *home = person_at(world, person)->home;
    double taken = holder_take(world, HELD_BY(person), item, count);
    return home ? taken + holder_take(world, HELD_AT(home), item, count - taken) : taken;
}

void item_give(World *world, PersonId person, Sym item, double count)
{
    holder_give(world, HELD_BY(person), item, count, 0);
}

void item_pass(World *world, PersonId from, PersonId to, Sym item, double count)
{
    const Place *home = person_at(world, from)->home;
    double passed = holder_transfer(world, HELD_BY(from), HELD_BY(to), item, count);
    if (home)
        holder_transfer(world, HELD_AT(home), HELD_BY(to), item, count - passed);
}

void inventories_declared(World *world)
{
    EACH (Def *const, def, rows_of(world, &place_table)->fresh) {
        const Place *place = (const Place *)*def;
        if (place->def.added)
            EACH_STACK (stack, place->inv)
                add_stack(holder_inventory(world, HELD_AT(place)), *stack);
    }
}

/* As JSON: {"bread": 2}, or with expiry times {"bread": [{"count": 2, "expires": 600}]}. */

static const Field stack_fields[] = {
    {FIELD("count", Stack, count, KIND_FIXED), NOT_NEGATIVE, .flags = REQUIRED},
    {FIELD("expires", Stack, expires, KIND_FIXED), .flags = SPARSE},
};
static const Type stack_type = {TYPE(Stack, stack_fields)};
static const Field stacks_field = {
    .size = sizeof(Vec), .kind = KIND_LIST, .item = ITEM(Stack, KIND_STRUCT, .type = &stack_type)};

static bool read_stacks(Reader *reader, Sym item, json_t *json, Inventory *inventory,
                        const Path *at)
{
    Stack stack = {.item = item};
    if (!json_is_array(json) || !reader->state) {
        bool read = read_member(reader, &stack_fields[0], json, &stack, at);
        add_stack(inventory, stack);
        return read;
    }
    VEC(Stack) stacks = {0};
    bool read = read_field(reader, &stacks_field, json, &stacks, at);
    EACH (const Stack, each, stacks)
        add_stack(inventory, (Stack){item, each->count, each->expires});
    vec_free(&stacks);
    return read;
}

static bool read_inventory(Reader *reader, const Field *field, json_t *json, void *value,
                           const Path *at)
{
    (void)field;
    if (!json_is_object(json))
        return json_is_null(json) || refuse_type(reader, json, "an object of counts", at);
    bool read = true;
    JsonMembers members = json_members_sorted(json);
    EACH (const JsonMember, member, members) {
        const Path *here = PATH_KEY(at, member->key);
        if (is_id(member->key, strlen(member->key)))
            read &=
                read_stacks(reader, sym(reader->world, member->key), member->value, value, here);
        else
            read = refuse(reader->errors, here, "an item's name must be an id");
    }
    vec_free(&members);
    return read;
}

static void write_inventory(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Inventory *inventory = value;
    put_object(out);
    EACH_ENTRY (const Holding, holding, inventory->items) {
        put_sym_key(out, holding->item);
        if (!holding->stacks.at->expires) {
            put_fixed(out, holding->stacks.at->count);
            continue;
        }
        put_array(out);
        EACH (const Stack, stack, holding->stacks)
            put_struct(out, &stack_type, stack);
        put_array_end(out);
    }
    put_object_end(out);
}

static void own_inventory(void *value)
{
    Inventory shared = *(Inventory *)value, *own = value;
    *own = (Inventory){0};
    EACH_STACK (stack, shared)
        add_stack(own, *stack);
}

static void free_inventory(void *value)
{
    inventory_free(value);
}

static void mark_inventory(const Marker *marker, const void *value)
{
    EACH_ENTRY (const Holding, holding, ((const Inventory *)value)->items)
        vec_mark(marker, &holding->stacks);
}

const Codec inventory_codec = {
    .name = "item counts",
    .schema = "{\"type\":\"object\",\"additionalProperties\":{\"type\":\"number\",\"minimum\":0}}",
    .stored = "{\"type\":\"object\",\"additionalProperties\":{\"type\":[\"number\",\"array\"],"
              "\"items\":{\"type\":\"object\",\"properties\":"
              "{\"count\":{\"type\":\"number\"},\"expires\":{\"type\":\"number\"}}}}}",
    .read = read_inventory,
    .write = write_inventory,
    .is_empty = vec_is_empty,
    .own = own_inventory,
    .free = free_inventory,
    .mark = mark_inventory,
};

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
const Table item_table = {
    "items", "item", "Things that people and places hold. Declaring one is optional.", &item_type};

static Fixed expiry(const Stack *stack)
{
    return stack->expires ? stack->expires : NEVER;
}

/* The index of the first stack of this item, or where it would go. */
static uint32_t first_of(const Inventory *inventory, Sym item)
{
    uint32_t low = 0, high = inventory->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (sym_compare(inventory->at[middle].item, item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds_at(const Inventory *inventory, uint32_t index, Sym item)
{
    return index < inventory->count && inventory->at[index].item == item;
}

static void add_stack(Inventory *inventory, Stack stack)
{
    if (stack.count <= 0)
        return;
    uint32_t i = first_of(inventory, stack.item);
    while (holds_at(inventory, i, stack.item) && expiry(&inventory->at[i]) < expiry(&stack))
        i++;
    if (holds_at(inventory, i, stack.item) && inventory->at[i].expires == stack.expires)
        inventory->at[i].count = fixed_add(inventory->at[i].count, stack.count);
    else
        *(Stack *)vec_insert(inventory, i) = stack;
}

double inventory_count(const Inventory *inventory, Sym item, Fixed now)
{
    if (!inventory)
        return 0;
    Fixed count = 0;
    for (uint32_t i = first_of(inventory, item); holds_at(inventory, i, item); i++)
        if (expiry(&inventory->at[i]) > now)
            count = fixed_add(count, inventory->at[i].count);
    return real(count);
}

void inventory_add(Inventory *inventory, Sym item, double count, Fixed expires)
{
    add_stack(inventory, (Stack){item, fixed(count), expires});
}

double inventory_move(Inventory *from, Inventory *to, Sym item, double count, Fixed now)
{
    if (from == to)
        return clamp(count, 0, inventory_count(from, item, now));
    Fixed wanted = fixed(count), moved = 0;
    for (uint32_t i = first_of(from, item); moved < wanted && holds_at(from, i, item);) {
        Stack *stack = &from->at[i];
        Fixed taken = stack->count < wanted - moved ? stack->count : wanted - moved;
        if (expiry(stack) <= now)
            taken = 0;
        if (to)
            add_stack(to, (Stack){item, taken, stack->expires});
        moved += taken;
        stack->count -= taken;
        if (stack->count)
            i++;
        else
            vec_remove(from, i);
    }
    return real(moved);
}

bool inventory_sweep(Inventory *inventory, Inventory *expired, Fixed now)
{
    uint32_t before = inventory->count, kept = 0;
    EACH (const Stack, stack, *inventory)
        if (expiry(stack) > now)
            inventory->at[kept++] = *stack;
        else if (expired)
            add_stack(expired, *stack);
    inventory->count = kept;
    return kept < before;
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
    const Inventory *inventory = inventory_of(world, holder);
    world_spend(world, inventory ? inventory->count / ENTRIES_MOVED_A_UNIT : 0);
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
    EACH (Def *const, def, rows_of(world, &place_table)->all) {
        const Place *place = (const Place *)*def;
        for (uint32_t i = 0; place->def.added && i < place->inv.count; i++) {
            Stack stack = place->inv.at[i];
            add_stack(holder_inventory(world, HELD_AT(place)), stack);
        }
    }
}

/* As JSON: {"bread": 2}, or with expiry times {"bread": [{"count": 2, "expires": 600}]}. */

static const Field stack_fields[] = {
    {FIELD("count", Stack, count, KIND_FIXED), NOT_NEGATIVE, .flags = REQUIRED},
    {FIELD("expires", Stack, expires, KIND_FIXED), .flags = SPARSE},
};
static const Type stack_type = {TYPE(Stack, stack_fields)};
static const Field stacks_field = {.size = sizeof(Inventory),
                                   .kind = KIND_LIST,
                                   .item = ITEM(Stack, KIND_STRUCT, .type = &stack_type)};

static bool read_stacks(Reader *reader, Sym item, json_t *json, Inventory *inventory,
                        const Path *at)
{
    Stack stack = {.item = item};
    if (!json_is_array(json) || !reader->state) {
        bool read = read_member(reader, &stack_fields[0], json, &stack, at);
        add_stack(inventory, stack);
        return read;
    }
    Inventory stacks = {0};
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
    for (uint32_t i = 0; i < inventory->count;) {
        Sym item = inventory->at[i].item;
        put_sym_key(out, item);
        if (!inventory->at[i].expires) {
            put_fixed(out, inventory->at[i++].count);
            continue;
        }
        put_array(out);
        for (; holds_at(inventory, i, item); i++)
            put_struct(out, &stack_type, &inventory->at[i]);
        put_array_end(out);
    }
    put_object_end(out);
}

static void own_inventory(void *value)
{
    Inventory shared = *(Inventory *)value;
    field_copy(&stacks_field, value, &shared);
}

static void mark_inventory(const Marker *marker, const void *value)
{
    vec_mark(marker, (const Inventory *)value);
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
    .free = vec_free,
    .mark = mark_inventory,
};

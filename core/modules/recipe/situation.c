/* Situations: how they are stored and shown, and how they open and end. */
#include "core/modules/recipe/internal.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A situation's id is "s:<n>", which can never be a person's. */

enum { DIGITS_LIMIT = 15 };

static bool read_id(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    const char *text = json_string_value(json);
    if (json_is_null(json))
        return true;
    size_t digits = text && !strncmp(text, "s:", 2) ? strspn(text + 2, "0123456789") : 0;
    if (!digits || digits > DIGITS_LIMIT || text[2 + digits])
        return refuse(reader->errors, at, "must be a situation's id, such as \"s:1\"");
    *(int64_t *)value = strtoll(text + 2, NULL, 10);
    return true;
}

static void write_id(Writer *out, const Field *field, const void *value)
{
    (void)field;
    char text[32];
    snprintf(text, sizeof text, "s:%" PRId64, *(const int64_t *)value);
    put_text(out, text);
}

const Codec situation_id_codec = {
    "situation id", "{\"type\":\"string\",\"pattern\":\"^s:[0-9]+$\"}", read_id, write_id};

static const Field open_slot_fields[] = {
    {FIELD("rule", OpenSlot, rule, KIND_STRUCT), .type = &slot_rule_type},
    {FIELD("holds", OpenSlot, holds, COUNTS)},
};
static const Type open_slot_type = {TYPE(OpenSlot, open_slot_fields), .sparse = true};

static const Field situation_fields[] = {
    {FIELD("id", Situation, number, SITUATION_ID), .flags = REQUIRED | NOT_EMPTY},
    {FIELD("who", Situation, who, KIND_PERSON), .flags = REQUIRED},
    {FIELD("target", Situation, target, KIND_PERSON), .flags = GONE_TOO},
    {FIELD("recipe", Situation, recipe, KIND_DEF), .table = &recipe_table, .flags = REQUIRED},
    {FIELD("step", Situation, step, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {FIELD("elements", Situation, piles[PILE_KEPT], INVENTORY)},
    {FIELD("doomed", Situation, piles[PILE_DOOMED], INVENTORY)},
    {FIELD("lent", Situation, lent, KIND_ID)},
    {FIELD("unaided", Situation, unaided, KIND_BOOL)},
    {FIELD("slots", Situation, slots, KIND_LIST), .cap = SLOT_LIMIT,
     .item = ITEM(OpenSlot, KIND_STRUCT, .type = &open_slot_type)},
    {FIELD("since", Situation, since, KIND_FIXED)},
    {FIELD("until", Situation, until, KIND_FIXED)},
    {FIELD("seq", Situation, seq, KIND_LONG), .flags = NOT_EMPTY},
    {FIELD("said", Situation, said, KIND_LIST), .cap = SAID_KEPT, .item = ITEM(Sym, KIND_TEXT)},
};
const Type situation_type = {TYPE(Situation, situation_fields), .sparse = true};

Situation *situation_find(const World *world, int64_t number)
{
    PersonId who = (PersonId)index_get(&recipe_state(world)->owners, (uint64_t)number);
    if (who)
        EACH (Situation, situation, recipes_of(world, who)->situations)
            if (situation->number == number)
                return situation;
    return NULL;
}

Amounts situation_elements(const World *world, const Situation *situation)
{
    Amounts counts = {0};
    for (Pile pile = 0; pile < PILE_COUNT; pile++)
        counts_add_pile(world, &counts, &situation->piles[pile]);
    if (situation->lent)
        amount_add(&counts, situation->lent, FX_ONE);
    return counts;
}

/* Opening and ending */

bool has_room_for_situation(const World *world, PersonId who)
{
    return recipes_of(world, who)->situations.count < SITUATION_LIMIT;
}

Situation *situation_open(World *world, Situation draft, const Amounts *from_table, int64_t parent)
{
    PersonRecipes *owner = recipes_of(world, draft.who);
    draft.number = ++recipe_state(world)->begun;
    owner->begun++;
    EACH (const Amount, card, *from_table)
        inventory_move(table_of(world, draft.who), &draft.piles[PILE_KEPT], card->name,
                       real(card->amount), world->now);
    vec_push(&owner->situations, draft);
    index_put(&recipe_state(world)->owners, (uint64_t)draft.number, draft.who);

    Amounts elements = situation_elements(world, &draft);
    situation_tell(world, &draft, &recipe_start_event,
                   (RecipeEvent){.elements = elements, .parent = parent});
    vec_free(&elements);
    EACH (const Amount, card, *from_table)
        inventory_changed(world, HELD_BY(draft.who), card->name);
    return situation_find(world, draft.number);
}

void situation_complete_recipe(World *world, Situation *situation)
{
    Completions *done =
        put_by_def(&recipes_of(world, situation->who)->completed, situation->recipe);
    done->count += done->count < INT32_MAX;
    inventory_free(&situation->piles[PILE_DOOMED]);
}

void situation_end(World *world, Situation *situation, Closing why)
{
    RecipeState *state = recipe_state(world);
    if (why == CLOSE_DONE)
        situation_complete_recipe(world, situation);
    while (situation->slots.count)
        slot_close(world, situation, situation->slots.at[0].rule.id);
    situation->lent = NULL;
    situation->seq = 0;
    if (state->awaited == situation->number)
        put_situation(world, situation, state->answer);

    Situation ended = *situation;
    PersonRecipes *owner = recipes_of(world, ended.who);
    vec_remove(&owner->situations, situation - owner->situations.at);
    index_remove(&state->owners, (uint64_t)ended.number);
    Amounts elements = situation_elements(world, &ended);
    situation_tell(world, &ended, &recipe_end_event,
                   (RecipeEvent){.elements = elements, .why = why});
    vec_free(&elements);
    for (Pile pile = 0; pile < PILE_COUNT; pile++)
        cards_return(world, ended.who, &ended.piles[pile]);
    struct_free(&situation_type, &ended);
}

/* Showing */

void put_counts(Writer *out, const Amounts *counts)
{
    put_field(out, ITEM(Amounts, COUNTS), counts);
}

static void put_slot(const World *world, const OpenSlot *slot, const Amounts *loose, Writer *out)
{
    put_object(out);
    put_members(out, &slot_rule_type, &slot->rule);
    put_counts(put_key(out, "holds"), &slot->holds);
    put_array(put_key(out, "fits"));
    EACH (const Amount, card, *loose)
        if (slot_room(slot) > 0 && slot_admits(world, &slot->rule, card->name))
            put_sym(out, card->name);
    put_array_end(out);
    put_object_end(out);
}

static void put_stored(const Situation *situation, const char *name, Writer *out)
{
    put_member(put_key(out, name), type_field(&situation_type, name), situation);
}

void put_situation(const World *world, const Situation *situation, Writer *out)
{
    Amounts elements = situation_elements(world, situation), loose = {0};
    counts_add_pile(world, &loose, table_of(world, situation->who));
    put_object(out);
    put_stored(situation, "id", out);
    put_stored(situation, "who", out);
    put_stored(situation, "recipe", out);
    put_sym(put_key(out, "label"), situation->recipe->preview.label);
    put_counts(put_key(out, "elements"), &elements);
    put_array(put_key(out, "slots"));
    EACH (const OpenSlot, slot, situation->slots)
        put_slot(world, slot, &loose, out);
    put_array_end(out);
    if (situation->seq) {
        put_stored(situation, "since", out);
        put_stored(situation, "until", out);
    } else {
        put_null(put_key(out, "since"));
        put_null(put_key(out, "until"));
    }
    put_stored(situation, "said", out);
    put_object_end(out);
    vec_free(&elements);
    vec_free(&loose);
}

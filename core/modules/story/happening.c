/* Events, as a story reads them. */
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/plots/plots.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/events.h"
#include <string.h>

static const json_t *member_of(HappeningRef happening, const char *key)
{
    return happening ? json_object_get(happening->data, key) : NULL;
}

const char *happening_text(HappeningRef happening, const char *key)
{
    return json_string_value(member_of(happening, key));
}

bool happening_says(HappeningRef happening, const char *key, const char *text)
{
    const char *found = happening_text(happening, key);
    return found && strcmp(found, text) == 0;
}

double happening_number(HappeningRef happening, const char *key)
{
    return json_number_value(member_of(happening, key));
}

PersonId person_named(const World *world, const json_t *id)
{
    return json_is_string(id) ? person_find(world, sym(world, json_string_value(id))) : NOBODY;
}

PersonId happening_person(const World *world, HappeningRef happening, const char *key)
{
    return person_named(world, member_of(happening, key));
}

const void *happening_def(const World *world, HappeningRef happening, const char *key,
                          const Table *table)
{
    const char *id = happening_text(happening, key);
    return id ? def_find(world, table, sym(world, id)) : NULL;
}

PersonId doer_in_key(const World *world, const char *key)
{
    if (strncmp(key, "did:", 4) != 0)
        return NOBODY;
    return person_find(world, sym_format(world, "%.*s", (int)strcspn(key + 4, ":"), key + 4));
}

bool happening_involves(const World *world, HappeningRef happening, PersonId person)
{
    for (size_t i = 0; i < json_array_size(happening->who); i++)
        if (person_named(world, json_array_get(happening->who, i)) == person)
            return true;
    return false;
}

int64_t happening_because(HappeningRef happening)
{
    return json_integer_value(member_of(happening, "because"));
}

HappeningRef happening_at(const Tale *tale, int64_t seq)
{
    uint32_t low = 0, high = tale->happenings.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tale->happenings.at[middle].seq < seq)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < tale->happenings.count && tale->happenings.at[low].seq == seq;
    return found ? &tale->happenings.at[low] : NULL;
}

const char *happening_exchange(HappeningRef happening)
{
    const EventType *type = happening->type;
    if (type == &exchange_witnessed_event)
        return happening_text(happening, "exchange");
    if (type == &exchange_start_event || type == &exchange_turn_event ||
        type == &exchange_joined_event || type == &exchange_escalated_event ||
        type == &exchange_end_event)
        return happening_text(happening, "id");
    return json_string_value(json_object_get(member_of(happening, "cause"), "exchange"));
}

static bool is_troubled(const World *world, HappeningRef happening)
{
    if (happening->type != &exchange_end_event)
        return false;
    const Kind *kind = happening_def(world, happening, "kind", &kind_table);
    return (kind && kind_is_hostile(kind)) || happening_says(happening, "outcome", "sour") ||
           happening_says(happening, "outcome", "row");
}

/* A player is not shown a stage's weight. A plot that is cut off has none, and only peters out. */
static double own_weight(const World *world, HappeningRef happening)
{
    if (happening->type != &plot_stage_event || !member_of(happening, "weight"))
        return is_troubled(world, happening) ? TROUBLED_WEIGHT : usual_weight(happening->type);
    return happening_text(happening, "stage") ? happening_number(happening, "weight")
                                              : EVERYDAY_WEIGHT;
}

/* False if there is no telling it. */
static bool weigh(const Tale *tale, Happening *happening)
{
    const World *world = tale->world;
    const EventType *type = happening->type;
    KindNames names =
        kind_names(type, happening_text(happening, type == &started_event ? "action" : "kind"));
    happening->words = words_for(world, &tale->options.style, &names);
    bool unheeded = type == &told_event && json_is_false(member_of(happening, "accepted"));
    if (!happening->words && !tale->unfolded && (unheeded || !is_tellable(type)))
        return false;
    happening->sort = sym(world, *names.own ? names.own : names.type);
    happening->weight =
        kind_weight(world, &tale->options.style, &names, own_weight(world, happening));
    return true;
}

static Index event_types(const World *world)
{
    Index types = {0};
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const EventType *const *type = module_at(m)->events; type && *type; type++)
            index_link(&types, sym(world, (*type)->name), *type);
    return types;
}

void tale_read(Tale *tale, const json_t *events)
{
    const World *world = tale->world;
    Index types = event_types(world);
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *type = json_string_value(json_object_get(event, "type"));
        Happening happening = {
            .type = type ? index_find(&types, sym(world, type)) : NULL,
            .data = json_object_get(event, "data"),
            .who = json_object_get(event, "who"),
            .seq = json_integer_value(json_object_get(event, "seq")),
            .t = fixed(json_number_value(json_object_get(event, "t"))),
        };
        happening.subject = person_named(world, json_array_get(happening.who, 0));
        if (!happening.type || !weigh(tale, &happening))
            continue;
        PersonId as = tale->options.as;
        if (!as || happening.type->sight != SEEN_BY_SUBJECT || happening.subject == as)
            vec_push(&tale->happenings, happening);
    }
    index_free(&types);
}

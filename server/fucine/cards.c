/* Elements, verbs, decks and the opening hand. */
#include "core/modules/recipe/limits.h"
#include "server/fucine/internal.h"
#include <string.h>

void mention_element(const Entity *entity, const char *key, const char *element)
{
    if (!element || json_object_get(entity->fucine->mentions, element))
        return;
    const char *path =
        pooled_text(entity->fucine, "%s%s", entity->within ? entity->within : "", key);
    json_object_set_new(
        entity->fucine->mentions, element,
        json_pack("[oss]", json_string_nocheck(entity_file(entity, key)), entity->id, path));
}

void mention_each(const Entity *entity, const char *key, json_t *amounts)
{
    const char *id;
    json_t *amount;
    json_object_foreach (amounts, id, amount)
        mention_element(entity, key, id);
}

static json_t *add_item(Fucine *fucine, const char *id)
{
    json_t *item = json_pack("{ss}", "id", id);
    json_object_set_new(fucine->items, id, item);
    return item;
}

void copy_wording(Entity *entity, json_t *into)
{
    set_text(into, "label", entity_text(entity, "label"));
    set_text(into, "description", entity_text(entity, "description"));
}

/* Elements */

/* What one entry of an xtrigger turns the card into, if it does so for certain. */
static const char *certain_result(const Entity *xtriggers, const char *catalyst,
                                  const json_t *entry)
{
    Fucine *fucine = xtriggers->fucine;
    if (!json_is_object(entry))
        return loose_id(fucine, entry);
    Entity morph = entity_inside(xtriggers, catalyst, entry);
    const char *result = entity_id(&morph, "id"), *effect = entity_id(&morph, "morpheffect");
    if ((effect && strcmp(effect, "transform") != 0) ||
        entity_number(&morph, "chance", 100, 1e9) < 100)
        return NULL;
    double level;
    if (loose_amount(json_object_get(morph.keys, "level"), &level) && level == 1)
        entity_take(&morph, "level");
    entity_close(&morph);
    return result;
}

static void convert_xtriggers(Entity *element, json_t *item)
{
    Fucine *fucine = element->fucine;
    json_t *given = entity_take(element, "xtriggers"), *kept = pooled(fucine, json_object()),
           *value, *entry;
    if (!given)
        return;
    Entity xtriggers = entity_inside(element, "xtriggers", given);
    const char *catalyst;
    size_t i;
    json_object_foreach (xtriggers.keys, catalyst, value) {
        const json_t *entries = loose_list(fucine, value);
        json_array_foreach (entries, i, entry) {
            bool vacant = is_id(catalyst, strlen(catalyst)) && !json_object_get(kept, catalyst);
            const char *result = vacant ? certain_result(&xtriggers, catalyst, entry) : NULL;
            set_text(kept, catalyst, result);
            mention_element(element, "xtriggers", result);
            if (!result)
                report_loss(&xtriggers, catalyst,
                            "only one certain transform is carried over, not %s",
                            excerpt_of(fucine, entry));
        }
    }
    mention_each(element, "xtriggers", kept);
    set_unless_empty(item, "xtriggers", kept);
}

static void convert_element(Entity *element)
{
    json_t *item = add_item(element->fucine, element->id);
    copy_wording(element, item);
    json_t *aspects = entity_amounts(element, "aspects", NULL);
    mention_each(element, "aspects", aspects);
    set_unless_empty(item, "aspects", aspects);
    double lifetime = entity_number(element, "lifetime", 0, 1e9);
    if (lifetime > 0)
        json_object_set_new(item, "lifetime", number_json(lifetime));
    const char *decay_to = entity_id(element, "decayto");
    mention_element(element, "decayto", decay_to);
    set_text(item, "decayTo", decay_to);
    if (entity_flag(element, "unique"))
        json_object_set_new(item, "unique", json_true());
    if (entity_flag(element, "isaspect"))
        json_object_set_new(item, "data", json_pack("{sb}", "isAspect", true));
    convert_xtriggers(element, item);
    entity_close(element);
}

/* Verbs */

/* Verbs and elements share one set of ids here, and "start" has a meaning of its own. */
static const char *verb_id(Fucine *fucine, const char *verb)
{
    const char *id = verb;
    for (int n = 1; entity_exists(fucine, ELEMENTS, id) || strcmp(id, "start") == 0 ||
                    (id != verb && entity_exists(fucine, VERBS, id));
         n++)
        id = n == 1 && strlen(verb) + 5 <= ID_LIMIT
                 ? pooled_text(fucine, "verb.%s", verb)
                 : pooled_text(fucine, "verb.%016llx.%d",
                               (unsigned long long)text_hash(verb, strlen(verb)), n);
    return id;
}

const char *verb_item(const Entity *entity, const char *key, const char *verb)
{
    Fucine *fucine = entity->fucine;
    const char *id = verb_id(fucine, verb);
    if (json_object_get(fucine->items, id))
        return id;
    json_object_set_new(add_item(fucine, id), "verb", json_true());
    if (id != verb)
        report_loss(entity, key, "the verb's id is taken, so it becomes %s", id);
    if (!entity_exists(fucine, VERBS, verb)) {
        report_entry(fucine, entity_file(entity, key), entity->id, key,
                     pooled_text(fucine, "the verb %s is not defined, and becomes a stub", verb));
        fucine->stubs++;
    }
    return id;
}

static void convert_verb(Entity *verb)
{
    const char *id = verb_item(verb, "id", verb->id);
    copy_wording(verb, json_object_get(verb->fucine->items, id));
    json_object_set_new(verb->fucine->held, id, json_integer(1));
    entity_close(verb);
}

/* Decks */

void convert_deck(Entity *deck, const char *id)
{
    Fucine *fucine = deck->fucine;
    json_t *row = json_pack("{ss s[]}", "id", id, "cards"), *cards = json_object_get(row, "cards");
    json_t *spec = loose_list(fucine, entity_take(deck, "spec")),
           *wording = pooled(fucine, json_object()), *entry;
    size_t i;
    json_array_foreach (spec, i, entry) {
        const char *card = loose_id(fucine, entry);
        if (!card || json_array_size(cards) == DECK_LIMIT) {
            report_loss(deck, "spec", card ? "the deck has no room for %s" : "%s is not a plain id",
                        excerpt_of(fucine, entry));
            continue;
        }
        mention_element(deck, "spec", card);
        json_array_append_new(cards, json_string(card));
    }
    if (entity_flag(deck, "resetonexhaustion"))
        json_object_set_new(row, "refill", json_true());
    const char *fallback = entity_id(deck, "defaultcard");
    mention_element(deck, "defaultcard", fallback);
    set_text(row, "default", fallback);
    copy_wording(deck, wording);
    set_unless_empty(row, "data", wording);
    json_object_set_new(fucine->decks, id, row);
    entity_close(deck);
}

void convert_cards(Fucine *fucine)
{
    const char *id;
    json_t *layers;
    json_object_foreach (fucine->entities[VERBS], id, layers) {
        Entity verb = entity_open(fucine, VERBS, id);
        convert_verb(&verb);
    }
    json_object_foreach (fucine->entities[ELEMENTS], id, layers) {
        Entity element = entity_open(fucine, ELEMENTS, id);
        convert_element(&element);
    }
    json_object_foreach (fucine->entities[DECKS], id, layers) {
        Entity deck = entity_open(fucine, DECKS, id);
        convert_deck(&deck, id);
    }
}

/* The opening hand */

static void deal_legacy(Entity *legacy)
{
    json_t *cards = entity_amounts(legacy, "effects", NULL), *count;
    const char *id;
    json_object_foreach (cards, id, count) {
        if (json_number_value(count) < 0)
            report_loss(legacy, "effects", "there is no %s to take at the opening", id);
        if (json_number_value(count) <= 0)
            continue;
        mention_element(legacy, "effects", id);
        json_object_set(legacy->fucine->held, id, count);
    }
    entity_close(legacy);
}

bool convert_legacy(Fucine *fucine, const char *legacy, Errors *errors)
{
    json_t *legacies = fucine->entities[LEGACIES], *layers;
    const char *id, *chosen = legacy ? lower_case(fucine, legacy)
                                     : json_object_iter_key(json_object_iter(legacies));
    Nearest nearest = {.to = legacy ? chosen : ""};
    json_object_foreach (legacies, id, layers) {
        Entity entity = entity_open(fucine, LEGACIES, id);
        nearest_offer(&nearest, id);
        if (strcmp(id, chosen) == 0)
            deal_legacy(&entity);
        else
            report_loss(&entity, "legacies", "the opening cards are those of %s", chosen);
    }
    return !legacy || entity_exists(fucine, LEGACIES, chosen) ||
           refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, "legacy"), "legacy", &nearest);
}

void add_stubs(Fucine *fucine)
{
    const char *id, *file, *user, *key;
    json_t *use;
    json_object_foreach (fucine->mentions, id, use) {
        if (json_object_get(fucine->items, id))
            continue;
        add_item(fucine, id);
        json_unpack(use, "[sss]", &file, &user, &key);
        report_entry(fucine, file, user, key,
                     pooled_text(fucine, "the element %s is not defined, and becomes a stub", id));
        fucine->stubs++;
    }
}

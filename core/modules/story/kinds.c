/* Kinds of entry: their names, and what each weighs. */
#include "core/modules/exchange/exchange.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/plots/plots.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/events.h"
#include <stdio.h>
#include <string.h>

static bool heads_exchange(const EventType *type)
{
    return type == &exchange_start_event || type == &exchange_end_event;
}

/* It adds detail to a beat that another event stands for. */
static bool is_detail(const EventType *type)
{
    return type == &finished_event || type == &stopped_event || type == &exchange_turn_event ||
           type == &exchange_joined_event;
}

KindNames kind_names(const EventType *type, const char *id)
{
    const char *colon = strchr(type->name, ':');
    KindNames names = {.type = type->name, .brief = colon ? colon + 1 : type->name};
    if (type == &hurt_event)
        names.brief = "harm";
    if (type != &started_event && !heads_exchange(type))
        return names;
    names.brief = type == &started_event ? "action" : "exchange";
    if (id)
        snprintf(names.own, sizeof names.own, "%s:%s", names.brief, id);
    return names;
}

bool kind_name_check(Reader *reader, Sym name, const Path *at)
{
    if (strncmp(name->text, "action:", 7) == 0)
        return resolve_def(reader, &action_table, sym(reader->world, name->text + 7), at) != NULL;
    if (strncmp(name->text, "exchange:", 9) == 0)
        return resolve_def(reader, &kind_table, sym(reader->world, name->text + 9), at) != NULL;
    Nearest nearest = {.to = name->text};
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const EventType *const *type = module_at(m)->events; type && *type; type++) {
            KindNames names = kind_names(*type, NULL);
            if (strcmp(name->text, names.type) == 0 || strcmp(name->text, names.brief) == 0)
                return true;
            nearest_offer(&nearest, names.type);
            nearest_offer(&nearest, names.brief);
        }
    }
    return refuse_unknown(reader->errors, ERROR_INVALID, at, "kind of event", &nearest);
}

bool is_tellable(const EventType *type)
{
    return type->tell || type == &started_event || type == &did_event || heads_exchange(type) ||
           is_detail(type);
}

double usual_weight(const EventType *type)
{
    if (is_detail(type))
        return 0;
    return type->weight > 0 ? type->weight : EVERYDAY_WEIGHT;
}

double weight_at_most(const EventType *type)
{
    if (type == &plot_stage_event)
        return 1;
    return type == &exchange_end_event ? TROUBLED_WEIGHT
           : is_tellable(type)         ? usual_weight(type)
                                       : 0;
}

/* In a map whose entries start with their key. It interns nothing, since a sink may call it. */
static const void *entry_for(const void *entries, uint32_t count, size_t size,
                             const KindNames *names)
{
    const char *const wanted[] = {names->own, names->type, names->brief};
    for (size_t name = 0; name < COUNT_OF(wanted); name++) {
        for (uint32_t i = 0; i < count; i++) {
            const Sym *key = (const Sym *)((const char *)entries + i * size);
            if (strcmp((*key)->text, wanted[name]) == 0)
                return (const void *)key;
        }
    }
    return NULL;
}
#define ENTRY_FOR(map, names) entry_for((map).at, (map).count, sizeof *(map).at, (names))

double kind_weight(const World *world, const Style *reading, const KindNames *names, double own)
{
    const Style *settings = module_settings(world, MODULE_STORY);
    const KindWeight *given = reading ? ENTRY_FOR(reading->weights, names) : NULL;
    if (!given)
        given = ENTRY_FOR(settings->weights, names);
    return given ? given->weight : own;
}

const Expr *words_for(const World *world, const Style *reading, const KindNames *names)
{
    const Style *settings = module_settings(world, MODULE_STORY);
    const KindWords *given = reading ? ENTRY_FOR(reading->words, names) : NULL;
    if (!given)
        given = ENTRY_FOR(settings->words, names);
    return given ? given->words : NULL;
}

/* The member of an event's data that its table calls `name`. */
static const void *member_named(const Event *event, const char *name)
{
    return (const char *)event->data + type_field(event->type->data, name)->offset;
}

double story_weight(const World *world, const Event *event)
{
    const EventType *type = event->type;
    const Style *settings = module_settings(world, MODULE_STORY);
    bool troubled = type == &exchange_end_event &&
                    (kind_is_hostile(*(const Kind *const *)member_named(event, "kind")) ||
                     *(const Outcome *)member_named(event, "outcome") >= OUTCOME_SOUR);
    double own = type == &plot_stage_event ? real(((const PlotStaged *)event->data)->weight)
                 : troubled                ? TROUBLED_WEIGHT
                                           : usual_weight(type);
    if (!settings->weights.count && !settings->words.count)
        return is_tellable(type) ? own : 0;
    const char *key = type == &started_event ? "action" : heads_exchange(type) ? "kind" : NULL;
    const Def *def = key ? *(const Def *const *)member_named(event, key) : NULL;
    KindNames names = kind_names(type, def ? def->id->text : NULL);
    bool told = is_tellable(type) || words_for(world, NULL, &names);
    return told ? kind_weight(world, NULL, &names, own) : 0;
}

bool event_is_landmark(const World *world, const Event *event)
{
    const Style *settings = module_settings(world, MODULE_STORY);
    bool may_be = event->type->weight >= LANDMARK_WEIGHT || event->type == &plot_stage_event;
    for (uint32_t i = 0; !may_be && i < settings->weights.count; i++)
        may_be = settings->weights.at[i].weight >= LANDMARK_WEIGHT;
    return may_be && story_weight(world, event) >= LANDMARK_WEIGHT;
}

bool event_is_unheeded(const Event *event)
{
    return event->type->uneventful && event->type->uneventful(event->data);
}

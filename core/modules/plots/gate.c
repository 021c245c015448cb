/* Whether a plot begins, or takes a branch. The cheap tests come first: the roles that the event
 * names, then the conditions on those, and only then the roles that must be drawn. */
#include "core/modules/plots/internal.h"

static PersonId person_mentioned(const PlotScene *scene, const Mention *mention)
{
    const Cue *cue = scene->cue;
    if (!cue || !mention->text)
        return NOBODY;
    if (!mention->key)
        return mention->index < cue->who.count ? cue->who.at[mention->index] : NOBODY;
    const Named *named = find_by_sym(&cue->data, mention->key);
    return named && named->value.kind == VALUE_TEXT ? person_find(scene->world, named->value.text)
                                                    : NOBODY;
}

static Miss cast_named(PlotScene *scene, const PlotRole *role, bool beginning)
{
    const World *world = scene->world;
    PersonId held = cast_as(&scene->cast, role->name);
    PersonId person = held ? held : person_mentioned(scene, &role->rule.from);
    if (!person)
        return (Miss){role_is_drawn(role) ? MISS_NONE : MISS_UNNAMED, role->name};
    if (!held && cast_has(&scene->cast, person))
        return (Miss){MISS_TWICE, role->name};
    if ((!held || beginning) && person_lives(world, person) &&
        person_is_booked(world, scene->plot, person))
        return (Miss){MISS_BUSY, role->name};
    ((Casting *)put_by_sym(&scene->cast, role->name))->person = person;
    return (Miss){0};
}

/* Tests the conditions of a role that was not drawn here. An optional one that fails is emptied. */
static Miss vet_named(PlotScene *scene, const PlotRole *role)
{
    const Casting *part = find_by_sym(&scene->cast, role->name);
    const Clause *objection = part ? role_objection(scene, role, part->person) : NULL;
    if (objection && !role->rule.optional)
        return (Miss){MISS_CONDITION, objection->text};
    if (objection)
        vec_remove(&scene->cast, part - scene->cast.at);
    return (Miss){0};
}

/* Whether the plot is under way with the people who have been cast so far in the same roles. */
static bool is_under_way(const PlotScene *scene, PersonId lead)
{
    EACH (const int64_t, id, plot_person(scene->world, lead)->runs) {
        const Run *run = run_find(scene->world, *id);
        bool same = run->plot == scene->plot;
        for (uint32_t i = 0; same && i < scene->cast.count; i++)
            same = cast_as(&run->cast, scene->cast.at[i].role) == scene->cast.at[i].person;
        if (same)
            return true;
    }
    return false;
}

static Miss check_repeat(const PlotScene *scene, PersonId lead)
{
    const PlotCooldown *cooldown =
        find_by_def(&plot_person(scene->world, lead)->cooldowns, scene->plot);
    if (is_under_way(scene, lead))
        return (Miss){MISS_UNDER_WAY};
    return (Miss){cooldown && cooldown->until > scene->world->now ? MISS_COOLDOWN : MISS_NONE};
}

static Miss check_conditions(PlotScene *scene, const Gate *gate, bool late)
{
    const Clauses *const lists[] = {&gate->on.when, &gate->when};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (const Clause, clause, *lists[i])
            if (clause->late == late && !scene_holds(scene, clause))
                return (Miss){late ? MISS_LATE_CONDITION : MISS_CONDITION, clause->text};
    return (Miss){0};
}

/* A clause that names no role is about the event's first two people, or else the lead. */
static void focus(PlotScene *scene)
{
    const People *who = scene->cue ? &scene->cue->who : NULL;
    scene->person = who && who->count ? who->at[0] : scene_lead(scene);
    scene->target = who && who->count > 1 ? who->at[1] : NOBODY;
}

static Miss cast_and_test(PlotScene *scene, const Gate *gate, bool forced)
{
    bool beginning = gate == &scene->plot->gate;
    Miss miss = {0};
    for (uint32_t i = 0; i < gate->cast.count; i++) {
        const PlotRole *role = &gate->cast.at[gate->order[i]];
        miss = cast_named(scene, role, beginning);
        if (miss.kind && (!role->rule.optional || cast_as(&scene->cast, role->name)))
            return miss;
    }
    focus(scene);
    PersonId lead = scene_lead(scene);
    if (!forced) {
        if (beginning && lead && (miss = check_repeat(scene, lead)).kind)
            return miss;
        EACH (const PlotRole, role, gate->cast)
            if ((miss = vet_named(scene, role)).kind)
                return miss;
        if ((miss = check_conditions(scene, gate, false)).kind)
            return miss;
    }
    for (uint32_t i = 0; i < gate->cast.count; i++) {
        const PlotRole *role = &gate->cast.at[gate->order[i]];
        if (role_is_drawn(role) && !cast_as(&scene->cast, role->name) && !role_draw(scene, role) &&
            !role->rule.optional)
            return (Miss){MISS_UNCAST, role->name};
    }
    focus(scene);
    if (beginning && !scene_lead(scene))
        return (Miss){MISS_UNCAST, gate->cast.at[gate->order[0]].name};
    if (forced)
        return (Miss){0};
    if (beginning && !lead && (miss = check_repeat(scene, scene_lead(scene))).kind)
        return miss;
    return check_conditions(scene, gate, true);
}

bool gate_is_lucky(const Gate *gate, double pace, Stream *luck)
{
    if (!gate->chance.is_number || draw_chance(luck, pace * gate->chance.number))
        return true;
    gate_note_miss(gate, (Miss){MISS_CHANCE});
    return false;
}

Miss gate_try(PlotScene *scene, const Gate *gate, bool forced)
{
    Miss miss = cast_and_test(scene, gate, forced);
    if (miss.kind)
        return miss;
    if (!forced && gate->chance.text) {
        double chance = scene_factor(scene, &gate->chance);
        if (!draw_chance(&scene->luck, chance))
            return (Miss){MISS_CHANCE};
    }
    EACH (const Keep, keep, gate->keep) {
        Value value;
        bool given = forced && find_by_sym(&scene->kept, keep->name);
        if (!given && scene_value(scene, &keep->value, &value))
            ((Named *)put_by_sym(&scene->kept, keep->name))->value = value_stored(value);
    }
    return miss;
}

void gate_note_miss(const Gate *gate, Miss miss)
{
    if (miss.kind >= gate->nearest.kind)
        ((Gate *)gate)->nearest = miss;
}

void put_miss(Writer *out, Miss miss)
{
    static const char *const words[][2] = {
        [MISS_NONE] = {""},
        [MISS_UNNAMED] = {"nobody was named for the role ", ""},
        [MISS_TWICE] = {"the one named for the role ", " has another role"},
        [MISS_BUSY] = {"the one named for the role ", " is in too many plots"},
        [MISS_UNDER_WAY] = {"it is under way with the same people"},
        [MISS_COOLDOWN] = {"its cooldown has not run out"},
        [MISS_PLAYER] = {"the role ", " is a player's, who must act for themselves"},
        [MISS_CHANCE] = {"its chance did not come up"},
        [MISS_CONDITION] = {"the condition ", " does not hold"},
        [MISS_UNCAST] = {"nobody fits the role ", ""},
        [MISS_LATE_CONDITION] = {"the condition ", " does not hold"},
        [MISS_OUTWEIGHED] = {"another branch was drawn, or its weight was 0"},
    };
    put_format(out, "%s", words[miss.kind][0]);
    if (words[miss.kind][1])
        put_format(out, "\"%s\"%s", miss.what ? miss.what->text : "", words[miss.kind][1]);
}

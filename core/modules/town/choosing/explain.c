/* Why someone chose what they did, and why not something else. */
#include "core/modules/town/choosing/internal.h"

enum { CANDIDATES_SHOWN = 16 };

static const char *name_of(const World *world, PersonId id)
{
    const Identity *person = identity(world, id);
    return (person->name ? person->name : person->key)->text;
}

static Sym part_name(const World *world, const Part *part)
{
    if (!part->about || !part->name)
        return part->name;
    return sym_format(world, "%s %s", part->name->text, name_of(world, part->about));
}

static void put_option(const World *world, const Option *option, const Parts *parts, Writer *out)
{
    put_object(out);
    put_text(put_key(out, "id"), option->action ? option->action->def.id->text : "wait");
    put_text(put_key(out, "kind"), option->action ? "act" : "wait");
    put_def(put_key(out, "place"), option->place);
    if (option->target)
        put_person(put_key(out, "target"), option->target);
    put_real(put_key(out, "rank"), option->rank);
    put_real(put_key(out, "weight"), option->weight);
    put_text(put_key(out, "layer"), layer_words[option->layer]);
    put_array(put_key(out, "parts"));
    EACH (const Part, part, *parts) {
        put_array(out);
        put_sym(out, part_name(world, part));
        put_fixed(out, part->value);
        put_array_end(out);
    }
    put_array_end(out);
    if (option->blocked)
        put_sym(put_key(out, "blocked"), option_block_text(world, option));
    if (option->action && option->action->slot)
        put_sym(put_key(out, "slot"), option->action->slot);
    if (option->has_until)
        put_fixed(put_key(out, "until"), option->until);
    put_object_end(out);
}

void put_picked(const World *world, const Decision *decision, Writer *out)
{
    Option option = {.action = decision->action,
                     .place = decision->place,
                     .target = decision->target,
                     .layer = decision->layer,
                     .rank = real(decision->rank),
                     .weight = real(decision->weight),
                     .until = decision->until,
                     .has_until = decision->has_until};
    put_option(world, &option, &decision->parts, out);
}

static bool was_picked(const Decision *decision, const Option *option)
{
    return option->action == decision->action && option->place == decision->place &&
           option->target == decision->target && option->layer == decision->layer;
}

/* The best few and all that are required, in order. */
static Finalists candidates_of(const World *world, const Weighing *weighing)
{
    Finalists shown = {0};
    EACH (const Option, option, weighing->options) {
        uint32_t i = shown.count;
        while (i && option_before(world, option, shown.at[i - 1]))
            i--;
        *(const Option **)vec_insert(&shown, i) = option;
        for (uint32_t last = shown.count; last-- > CANDIDATES_SHOWN;)
            if (shown.at[last]->layer == LAYER_NEED)
                vec_remove(&shown, last);
    }
    return shown;
}

/* Lists the options as they weigh now, except that the picked one keeps its weight from the
 * decision. */
static void put_candidates(const World *world, PersonId id, Writer *out)
{
    const Decision *decision = &person_at(world, id)->decision;
    Weighing *weighing = weigh_as_decided(world, id);
    EACH (Option, option, weighing->options) {
        if (was_picked(decision, option)) {
            option->rank = real(decision->rank);
            option->weight = real(decision->weight);
        }
    }
    Finalists shown = candidates_of(world, weighing);
    Parts parts = {0};
    EACH (const Option *const, option, shown) {
        option_parts(world, weighing, *option, &parts);
        if (was_picked(decision, *option))
            put_picked(world, decision, out);
        else
            put_option(world, *option, &parts, out);
    }
    vec_free(&parts);
    vec_free(&shown);
}

void explain_decision(const World *world, PersonId id, Writer *out)
{
    const Decision *decision = &person_at(world, id)->decision;
    if (!decision->reason) {
        put_null(out);
        return;
    }
    put_object(out);
    put_fixed(put_key(out, "t"), decision->t);
    put_person(put_key(out, "who"), id);
    put_picked(world, decision, put_key(out, "picked"));
    put_array(put_key(out, "candidates"));
    if (person_is_active(world, id))
        put_candidates(world, id, out);
    put_array_end(out);
    put_sym(put_key(out, "reason"), decision->reason);
    put_object_end(out);
}

const Outline decision_shape = {
    "{'|': 'null', 't': 'number', 'who': 'string', 'reason': 'string',"
    " 'candidates': ['Option'], 'picked': {'#': 'Option', 'id': 'string',"
    " 'kind': 'string', 'place': 'string|null', 'target?': 'string',"
    " 'rank': 'number', 'weight': 'number', 'layer': 'string',"
    " 'parts': [['string|number']], 'blocked?': 'string', 'slot?': 'string',"
    " 'until?': 'number'}}",
};

/* whyNot */

static void say_option(const World *world, const Option *option, Writer *text)
{
    put_format(text, "%s", option->action->def.id->text);
    if (option->place)
        put_format(text, " at %s", option->place->def.id->text);
    if (option->target)
        put_format(text, " with %s", name_of(world, option->target));
}

static void say_weight(const World *world, const Option *option, const Parts *parts, Writer *text)
{
    say_option(world, option, text);
    put_format(text, " weighs %.3g", option->weight);
    for (uint32_t i = 0; i < parts->count; i++)
        put_format(text, "%s%s %.3g", i ? ", " : " (", part_name(world, &parts->at[i])->text,
                   real(parts->at[i].value));
    put_format(text, "%s", parts->count ? ")" : "");
}

static void say_blocks(const World *world, const Weighing *weighing, Writer *text)
{
    Parts parts = {0};
    EACH (const Option, option, weighing->options) {
        put_format(text, "%s", option == weighing->options.at ? "" : "; ");
        option_parts(world, weighing, option, &parts);
        if (!option->blocked) {
            say_weight(world, option, &parts, text);
            continue;
        }
        say_option(world, option, text);
        put_format(text, ": %s", option_block_text(world, option)->text);
    }
    vec_free(&parts);
}

/* Compares an open option with the best one that the person has. */
static void say_comparison(const World *world, PersonId id, const Option *option,
                           const Parts *parts, Writer *text)
{
    const Weighing *weighing = weigh_options(world, id, ANY_RANK, KEEP_ALL);
    const Option *best = best_option(world, weighing);
    if (best && best->action != option->action && best->rank > option->rank) {
        put_format(text, "%s (rank %g) is outranked by ", option->action->def.id->text,
                   option->rank);
        say_option(world, best, text);
        put_format(text, " (%s, rank %g)", layer_words[best->layer], best->rank);
        return;
    }
    say_weight(world, option, parts, text);
    if (!best || best->action == option->action) {
        put_format(text, ", and is their best option when they next decide");
        return;
    }
    Parts rival = {0};
    option_parts(world, weighing, best, &rival);
    put_format(text, ", while ");
    say_weight(world, best, &rival, text);
    vec_free(&rival);
}

static void say_as_free_choice(const World *world, PersonId id, const Action *action, Writer *text)
{
    const Weighing *weighing = weigh_action(world, id, action);
    const Option *best = best_option(world, weighing);
    if (!best) {
        say_blocks(world, weighing, text);
    } else if (action->rank < 0) {
        put_format(text, "%s has a negative rank, so it is done only when required",
                   action->def.id->text);
    } else {
        Option option = *best;
        Parts parts = {0};
        option_parts(world, weighing, best, &parts);
        say_comparison(world, id, &option, &parts, text);
        vec_free(&parts);
    }
}

void explain_omission(const World *world, PersonId id, Sym action, Writer *out)
{
    const Person *person = person_at(world, id);
    const Action *def = def_find(world, &action_table, action);
    const char *name = name_of(world, id);
    Writer text = {0};
    if (!def)
        put_format(&text, "%s is not a declared action", action->text);
    else if (person->status == STATUS_AWAY)
        put_format(&text, "%s is away", name);
    else if (person->doing.action == def)
        put_format(&text, "%s is already %s %s", name,
                   person->doing.kind == DOING_ACT ? "doing" : "on the way to", action->text);
    else if (person->holds.count)
        put_format(&text, "%s is held: %s", name, person->holds.at[0]->text);
    else if (person->player)
        put_format(&text, "%s is a player, and does only what they are directed to", name);
    else
        say_as_free_choice(world, id, def, &text);
    put_text(out, writer_text(&text));
    writer_free(&text);
}

/* What the restored state of `bree` must be like, beyond what its tables say. */
#include "core/schema/validate.h"
#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/running/holds.h"
#include <inttypes.h>
#include <stdio.h>

/* The next turn is worked out from the last step, and its speaker and listener must be members. */
static bool validate_thread(Reader *reader, const Exchange *exchange, const Path *at)
{
    Errors *errors = reader->errors;
    const ExchangeMember *opener = member_of(exchange, exchange->opener);
    if (exchange->theme.subject && !exchange->theme.topic)
        return refuse(errors, PATH_KEY(at, "topic"), "has a subject, so it needs an id");
    if (exchange->step == STEP_NONE)
        return true;
    if (exchange->step > STEP_BACK)
        return refuse(errors, PATH_KEY(at, "step"), "must be open, reply, more or back");
    if (!opener)
        return refuse(errors, PATH_KEY(at, "opener"), "must be a member");
    if (exchange->step != STEP_BACK && (opener->waiting || !member_after(exchange, opener->person)))
        return refuse(errors, PATH_KEY(at, "members"), "the opener and one other must not wait");
    if (exchange->step == STEP_MORE && !member_of(exchange, exchange->listener))
        return refuse(errors, PATH_KEY(at, "listener"), "must be a member");
    return true;
}

static bool validate_reaction(Reader *reader, const Exchange *exchange, const Path *at)
{
    const Reaction *reaction = &exchange->reaction;
    if (reaction->step == STEP_NONE)
        return true;
    if (reaction->step <= STEP_BYE)
        return refuse(reader->errors, PATH_KEY(at, "step"), "is not a reaction");
    if (!member_of(exchange, reaction->to))
        return refuse(reader->errors, PATH_KEY(at, "to"), "must be a member");
    if (reaction->step == STEP_STEP_IN && !member_of(exchange, reaction->against))
        return refuse(reader->errors, PATH_KEY(at, "against"), "must be a member");
    return true;
}

static bool validate_holds(Reader *reader, const Exchange *exchange, const Path *at)
{
    if (exchange->holding != (first_member(exchange, true) != NOBODY))
        return refuse(reader->errors, PATH_KEY(at, "holding"), "must say whether a member is held");
    if (exchange->awaited &&
        (!is_held(exchange, exchange->awaited) || member_of(exchange, exchange->awaited)->waiting ||
         !member_after(exchange, exchange->awaited)))
        return refuse(reader->errors, PATH_KEY(at, "waiting"),
                      "must be a held member who has someone to speak to");
    if (exchange->resting && (!exchange->holding || exchange->fight))
        return refuse(reader->errors, PATH_KEY(at, "resting"),
                      "is only for an exchange that is held and is no fight");
    return true;
}

static bool validate_underway(Reader *reader, const Exchange *exchange, const Path *all_at)
{
    char id[32];
    snprintf(id, sizeof id, "x:%" PRId64, exchange->number);
    const Path *at = PATH_KEY(all_at, id);
    if (!validate_struct(reader, &underway_type, exchange, at))
        return false;
    if (exchange->number > exchange_state(reader->world)->ids)
        return refuse(reader->errors, PATH_KEY(at, "id"), "is higher than `ids`");
    EACH (const PersonId, person, exchange->who)
        if (talker(reader->world, *person)->of != exchange->number)
            return refuse_state(reader, MODULE_EXCHANGE, "of", *person, "must be %s", id);
    return validate_thread(reader, exchange, at) && validate_holds(reader, exchange, at) &&
           validate_reaction(reader, exchange, PATH_KEY(at, "reaction"));
}

/* The index by side finds a feud by this key. */
static bool validate_feud(Reader *reader, const Feud *feud, const Path *at)
{
    if (sym_compare(feud->a, feud->b) < 0 &&
        feud->key == sym_format(reader->world, "%s|%s", feud->a->text, feud->b->text))
        return true;
    return refuse(reader->errors, PATH_KEY(at, feud->key->text),
                  "must have `a|b` as its key, with the lesser id first");
}

static bool validate_talker(Reader *reader, PersonId person)
{
    const World *world = reader->world;
    const Talker *own = talker(world, person);
    const Exchange *exchange = exchange_with(world, person);
    Sym id = identity(world, person)->key;
    if (own->of && !(exchange && member_of(exchange, person)))
        return refuse_state(reader, MODULE_EXCHANGE, "of", person,
                            "must be an exchange under way that has them as a member");
    if (find_by_person(&own->grudges, person))
        return refuse_state(reader, MODULE_EXCHANGE, "g", person,
                            "nobody holds a grudge against themselves");
    EACH (const PairHistory, pair, own->pairs.entries)
        if (sym_compare(id, identity(world, pair->other)->key) >= 0)
            return refuse_state(reader, MODULE_EXCHANGE, "pairs", NOBODY,
                                "\"%s|%s\" must have the lesser id first", id->text,
                                identity(world, pair->other)->key->text);
    return true;
}

void exchanges_validate(Reader *reader)
{
    const ExchangeState *state = exchange_state(reader->world);
    const Path *at = PATH_KEY(PATH_KEY(PATH_KEY(NULL, "state"), "mod"), exchange_module.name);
    for (const Exchange *one = state->underway.first; one; one = one->later)
        if (!validate_underway(reader, one, PATH_KEY(at, "ex")))
            return;
    for (uint32_t i = 0; i < state->recent.count; i++)
        if (!validate_struct(reader, &recent_type, state->recent.at[i],
                             PATH_INDEX(PATH_KEY(at, "recent"), i)))
            return;
    EACH (const Feud, feud, state->feuds)
        if (!validate_feud(reader, feud, PATH_KEY(at, "feuds")))
            return;
    EACH (const PersonId, person, reader->world->living)
        if (!validate_talker(reader, *person))
            return;
}

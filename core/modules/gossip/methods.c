/* The inputs and looks of `gossip`. */
#include "core/modules/gossip/internal.h"

/* Every method's arguments are some of these. */
typedef struct {
    PersonId a, b;
    PersonId blame;
    const Crime *crime;
    Sighting sighting;
    People seen_by;
    bool has_seen_by;
    Sym id;
    Secret secret;
    Silencing how;
    double amount;
    int32_t count;
} Args;

#define PERSON(name, member, doc_)                                                                 \
    FIELD(name, Args, member, KIND_PERSON), .flags = REQUIRED, .doc = doc_
#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(Args, fields)                                                                         \
    }

static bool differ(const Args *args, const char *key, const char *other, Errors *errors)
{
    return args->a != args->b ||
           refuse(errors, PATH_KEY(NULL, key), "must be someone other than the %s", other);
}

static const Field sense_fields[] = {
    {FIELD("kind", Args, sighting.kind, KIND_ID), .flags = REQUIRED,
     .doc = "What was done: a crime, or any other word."},
    {PERSON("actor", sighting.actor, "Who did it.")},
    {FIELD("what", Args, sighting.what, KIND_TEXT),
     .doc = "The value of the witnesses' belief; true if absent."},
    {FIELD("place", Args, sighting.place, PLACE), .doc = "Where; by default, where the actor is."},
    {FIELD("seenBy", Args, seen_by, PERSON_LIST), GIVEN(Args, has_seen_by),
     .doc = "The witnesses; by default, whoever can see it at the place."},
    {FIELD("strength", Args, sighting.strength, KIND_REAL), .initial = "1", ZERO_TO_ONE,
     .doc = "How plain it was to see."},
    {FIELD("disguise", Args, sighting.disguise, KIND_REAL), ZERO_TO_ONE,
     .doc = "How well the actor was disguised."},
};

static void sense(World *world, void *params, Writer *result)
{
    (void)result;
    Args *args = params;
    args->sighting.seen_by = args->has_seen_by ? &args->seen_by : NULL;
    gossip_witness(world, &args->sighting);
}

static const Field secret_fields[] = {
    {FIELD("id", Args, id, KIND_ID), .flags = REQUIRED,
     .doc = "A name for the secret. It replaces one of the same name."},
    {FIELD("secret", Args, secret, KIND_STRUCT), .type = &given_secret_type, .flags = REQUIRED,
     .doc = "What it is, and who knows it."},
};

static bool check_secret(const World *world, const void *params, Errors *errors)
{
    const Args *args = params;
    const GossipState *gossip = gossip_state(world);
    const Secret *same_key = index_find(&gossip->secret_by_key, args->secret.key);
    if (same_key && same_key->id != args->id)
        return refuse(errors, PATH_KEY(PATH_KEY(NULL, "secret"), "key"),
                      "is already the key of the secret \"%s\"", same_key->id->text);
    return gossip->secrets.count < SECRET_LIMIT || find_by_sym(&gossip->secrets, args->id) ||
           refuse(errors, PATH_KEY(NULL, "id"), "a world keeps at most %d secrets", SECRET_LIMIT);
}

static void secret(World *world, void *params, Writer *result)
{
    (void)result;
    Args *args = params;
    args->secret.id = args->id;
    secret_keep(world, &args->secret);
}

static const Field silence_fields[] = {
    {PERSON("witness", a, "Who is to keep quiet.")},
    {PERSON("actor", b, "Whose deeds they are to keep quiet about.")},
    {FIELD("how", Args, how, KIND_ENUM), .words = silencing_words, .flags = REQUIRED,
     .doc = "By a bribe, or by a threat."},
    {FIELD("amount", Args, amount, KIND_REAL), NOT_NEGATIVE,
     .doc = "The bribe, which is paid only if it works."},
};

static bool check_silence(const World *world, const void *params, Errors *errors)
{
    (void)world;
    return differ(params, "actor", "witness", errors);
}

static bool allow_silence(const World *world, const void *params, Errors *errors)
{
    const Args *args = params;
    if (!allow_speaking_to(world, args->a, "witness", errors))
        return false;
    if (is_child(world, args->b))
        return refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "actor"), "is too young for this");
    return args->how != SILENCE_PAY || fixed(args->amount) <= person_at(world, args->b)->money ||
           refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "amount"),
                     "is more than the player has");
}

static void silence(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    silence_witness(world, args->a, args->b, args->how, args->amount);
}

static const Field tell_fields[] = {
    {PERSON("from", a, "The teller.")},
    {PERSON("to", b, "The listener.")},
    {FIELD("key", Args, id, KIND_TEXT), .flags = REQUIRED, .doc = "One of the teller's beliefs."},
    {FIELD("blame", Args, blame, KIND_PERSON),
     .doc = "For a lie: whom to pin the deed on instead."},
};

static bool check_tell(const World *world, const void *params, Errors *errors)
{
    const Args *args = params;
    const Belief *belief = belief_find(world, args->a, args->id);
    if (!belief || belief_parts(world, belief)->private)
        return refuse(errors, PATH_KEY(NULL, "key"),
                      "must be a belief that the teller holds, and not start with @");
    if (args->blame && !belief_deed(world, belief))
        return refuse(errors, PATH_KEY(NULL, "blame"), "is only for a key that starts with did:");
    return differ(args, "to", "teller", errors);
}

static bool allow_tell(const World *world, const void *params, Errors *errors)
{
    return allow_speaking_to(world, ((const Args *)params)->b, "to", errors);
}

static void tell(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    tell_belief(world, args->a, args->b, belief_find(world, args->a, args->id), args->blame);
}

static const Field report_fields[] = {
    {PERSON("witness", a, "Who reports it.")},
    {PERSON("actor", b, "Whom they believe to have done it.")},
    {FIELD("kind", Args, crime, CRIME), .flags = REQUIRED, .doc = "The crime."},
};

static bool check_report(const World *world, const void *params, Errors *errors)
{
    const Args *args = params;
    if (!person_can(world, args->a, ABLE_TO_SPEAK))
        return refuse(errors, PATH_KEY(NULL, "witness"), "cannot speak now");
    if (!grounds_for(world, args->a, args->b, args->crime))
        return refuse(errors, PATH_KEY(NULL, "kind"),
                      "must be a crime that the witness believes the actor did");
    EACH (const CrimeReport, made, gossip_state(world)->reports)
        if (made->witness == args->a && made->actor == args->b && made->crime == args->crime &&
            made->t >= grounds_for(world, args->a, args->b, args->crime)->t)
            return refuse(errors, PATH_KEY(NULL, "kind"), "they have reported this already");
    return true;
}

static void report(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    Accusation accusation = {
        .actor = args->b, .crime = args->crime, .severity = small(args->crime->severity)};
    report_crime(world, args->a, &accusation,
                 belief_value(world, grounds_for(world, args->a, args->b, args->crime)));
}

static const Field add_heat_fields[] = {
    {PERSON("actor", a, "Whose heat it is.")},
    {FIELD("by", Args, amount, KIND_REAL), .flags = REQUIRED,
     .doc = "How much to add. Heat never falls below 0."},
};

static void add_heat(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    heat_add(world, args->a, args->amount);
}

static const Field owe_fields[] = {
    {PERSON("debtor", a, "Who owes.")},
    {PERSON("creditor", b, "Who is owed.")},
    {FIELD("n", Args, count, KIND_INT), .initial = "1",
     .doc = "How many more; a negative number pays some back."},
};

static bool check_owe(const World *world, const void *params, Errors *errors)
{
    (void)world;
    return differ(params, "creditor", "debtor", errors);
}

static void owe(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    favor_owe(world, args->a, args->b, args->count);
}

static const Field heat_fields[] = {{PERSON("actor", a, "Whose heat it is.")}};

static void look_heat(const World *world, const void *params, Writer *out)
{
    put_real(out, heat_of(world, ((const Args *)params)->a));
}

static const Field reports_fields[] = {
    {FIELD("actor", Args, a, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Only those that accuse them."},
};

static void look_reports(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_array(out);
    EACH (const CrimeReport, made, gossip_state(world)->reports)
        if (!args->a || args->a == made->actor)
            put_struct(out, &report_type, made);
    put_array_end(out);
}

static const Field secrets_fields[] = {
    {FIELD("about", Args, a, KIND_PERSON), .doc = "Only this person's."},
};

static void look_secrets(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_array(out);
    EACH (const Secret, kept, gossip_state(world)->secrets)
        if (!args->a || args->a == kept->about)
            put_struct(out, &secret_type, kept);
    put_array_end(out);
}

static const Field favors_fields[] = {{PERSON("debtor", a, "Who owes.")}};

static void look_favors(const World *world, const void *params, Writer *out)
{
    put_favors(world, ((const Args *)params)->a, out);
}

static const Field pick_fields[] = {
    {PERSON("from", a, "The teller.")},
    {PERSON("to", b, "The listener.")},
};

static void look_pick(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    const Belief *belief = gossip_pick(world, args->a, args->b);
    put_sym(out, belief ? belief->key : NULL);
}

const Method gossip_methods[] = {
    {"gossip.sense", "Has people witness something, which they may report if it is a crime.",
     PARAMS(sense_fields), .apply = sense},
    {"gossip.secret", "Makes a secret, which those who know it tell only out of spite.",
     PARAMS(secret_fields), .check = check_secret, .apply = secret},
    {"gossip.silence", "Tries to bribe or frighten a witness into keeping quiet about an actor.",
     PARAMS(silence_fields), .check = check_silence, .apply = silence,
     .access = {TO_PLAYERS, "actor", allow_silence,
                "with someone in reach, and money that they have"}},
    {"gossip.tell", "Has someone tell another what they believe, or pin a deed on someone else.",
     PARAMS(tell_fields), .check = check_tell, .apply = tell,
     .access = {TO_PLAYERS, "from", allow_tell, "to someone in reach"}},
    {"gossip.report", "Has someone report a crime that they believe in.", PARAMS(report_fields),
     .check = check_report, .apply = report,
     .access = {TO_PLAYERS, "witness", allow_if_able, "while they are able"}},
    {"gossip.addHeat", "Adds to the heat on someone.", PARAMS(add_heat_fields), .apply = add_heat},
    {"gossip.owe", "Has one person owe another favors.", PARAMS(owe_fields), .check = check_owe,
     .apply = owe},

    {"gossip.heat", "The heat on someone.", PARAMS(heat_fields), .returns = "A number, 0 or more.",
     .shape = SHAPE("number"), .query = look_heat, .access = {TO_VIEWERS}},
    {"gossip.reports", "The last 200 reports of the last 14 days.", PARAMS(reports_fields),
     .returns = "A list of {t, witness, actor, kind, what?, to?, heat}, oldest first.",
     .shape = SHAPE("['Report']", &report_type), .query = look_reports, .access = {TO_VIEWERS}},
    {"gossip.secrets", "The secrets, and who knows them.", PARAMS(secrets_fields),
     .returns = "A list of {id, exposed, about, key, value, knownBy}.",
     .shape = SHAPE("['Secret']", &secret_type), .query = look_secrets, .access = {TO_VIEWERS}},
    {"gossip.favors", "The favors that someone owes.", PARAMS(favors_fields),
     .returns = "A count for each creditor.", .shape = SHAPE("{'*': 'integer'}"),
     .query = look_favors, .access = {TO_ALL, "debtor"}},
    {"gossip.pick", "What one person would most like to tell another.", PARAMS(pick_fields),
     .returns = "A belief's key, or null.", .shape = SHAPE("string|null"), .query = look_pick,
     .access = {TO_VIEWERS}},
    {0},
};

#include "core/modules/money/money.h"
#include "core/kernel/health.h"
#include "core/modules/relations/relations.h"
#include "core/modules/town/town.h"
#include "core/schema/large_map.h"

enum { LEDGER_LIMIT = 200 };

typedef struct {
    Fixed t;
    Sym from, to;
    Fixed amount;
    Sym why;
} Payment;

typedef struct {
    LARGE_MAP(Amount) purses;
    VEC(Payment) ledger;

    Sym world, target, paid, inheritance; /* Words. */
} Money;

static Money *money_state(const World *world)
{
    return module_state(world, MODULE_MONEY);
}

/* Accounts */

/* The household whose purse they use, or NULL. */
static const Group *purse_keeper(const World *world, PersonId person)
{
    const Group *household = household_of(world, person);
    return household && household->purse ? household : NULL;
}

static double purse_holds(const World *world, Sym purse)
{
    const Amount *found = large_find(&money_state(world)->purses, purse);
    return found ? real(found->amount) : 0;
}

double money_spendable(const World *world, PersonId person)
{
    const Group *keeper = purse_keeper(world, person);
    return keeper ? purse_holds(world, keeper->def.id) : real(person_at(world, person)->money);
}

/* An empty purse is not kept. */
static void add_to_purse(World *world, Sym id, Fixed amount)
{
    Money *money = money_state(world);
    Amount *purse = large_put(&money->purses, id);
    purse->amount = fixed_add(purse->amount, amount);
    if (!purse->amount)
        large_remove(&money->purses, id);
}

static void add_to_own(World *world, PersonId person, Fixed amount)
{
    Person *self = person_at(world, person);
    self->money = fixed_add(self->money, amount);
}

/* One side of a payment: a living person, a purse, or the world if both are empty. */
typedef struct {
    PersonId person;
    Sym purse;
} Party;

static Party party_named(const World *world, Sym id)
{
    PersonId person = person_find(world, id);
    return (Party){person, person || id == money_state(world)->world ? NULL : id};
}

static Sym party_id(const World *world, Party party)
{
    if (party.person)
        return identity(world, party.person)->key;
    return party.purse ? party.purse : money_state(world)->world;
}

static void add_to(World *world, Party party, Fixed amount)
{
    const Group *keeper = party.person ? purse_keeper(world, party.person) : NULL;
    if (keeper)
        add_to_purse(world, keeper->def.id, amount);
    else if (party.person)
        add_to_own(world, party.person, amount);
    else if (party.purse)
        add_to_purse(world, party.purse, amount);
}

/* Payments */

static void record(World *world, Party from, Party to, Fixed amount, Sym why)
{
    Money *money = money_state(world);
    if (money->ledger.count >= LEDGER_LIMIT)
        vec_remove(&money->ledger, 0);
    vec_push(&money->ledger,
             (Payment){world->now, party_id(world, from), party_id(world, to), amount, why});
}

static void pay(World *world, Party from, Party to, Fixed amount, Sym why)
{
    if (!amount)
        return;
    add_to(world, from, -amount);
    add_to(world, to, amount);
    record(world, from, to, amount, why ? why : money_state(world)->paid);
}

void money_pay(World *world, PersonId from, PersonId to, double amount, Sym why)
{
    pay(world, (Party){from}, (Party){to}, fixed(amount), why);
}

void money_bequeath(World *world, PersonId from, Fixed estate, const People *heirs)
{
    Sym why = money_state(world)->inheritance;
    if (estate <= 0)
        return;
    add_to_own(world, from, -estate);
    for (uint32_t i = 0; i < heirs->count; i++) {
        Fixed share = estate / heirs->count + (i < estate % heirs->count);
        add_to_own(world, heirs->at[i], share);
        record(world, (Party){from}, (Party){heirs->at[i]}, share, why);
    }
    if (heirs->count)
        return;
    const Group *household = household_of(world, from);
    Party to = {.purse = household ? household->def.id : NULL};
    add_to(world, to, estate);
    record(world, (Party){from}, to, estate, why);
}

/* Tables */

static const Field payment_fields[] = {
    {FIELD("from", Payment, from, KIND_ID), .flags = REQUIRED | NOT_EMPTY,
     .doc = "Who pays: a person, `world`, or the id of a purse."},
    {FIELD("to", Payment, to, KIND_ID), .flags = REQUIRED | NOT_EMPTY,
     .doc = "Who is paid, likewise."},
    {FIELD("amount", Payment, amount, KIND_FIXED), .flags = REQUIRED, NOT_NEGATIVE,
     .doc = "How much."},
    {FIELD("why", Payment, why, KIND_TEXT), .initial = "\"paid\"",
     .doc = "What the ledger says it was for."},
    {FIELD("t", Payment, t, KIND_FIXED), .doc = "When."},
};
static const Type payment_type = {TYPE(Payment, payment_fields)};
static const Type pay_type = {.name = "Pay",
                              .size = sizeof(Payment),
                              .count = COUNT_OF(payment_fields) - 1,
                              .fields = payment_fields};

static const Field money_fields[] = {
    {FIELD("purses", Money, purses, KIND_LARGE_MAP), .type = &amount_type,
     .doc = "What each purse holds."},
    {FIELD("ledger", Money, ledger, KIND_LIST), .cap = LEDGER_LIMIT,
     .item = ITEM(Payment, KIND_STRUCT, .type = &payment_type),
     .doc = "The last 200 payments, oldest first."},
};
static const Type money_type = {TYPE(Money, money_fields)};

static bool check_party(const World *world, Sym id, const char *key, Errors *errors)
{
    PersonId person = person_find(world, id);
    if (person && !person_lives(world, person))
        return refuse(errors, PATH_KEY(NULL, key), "\"%s\" is gone for good", id->text);
    return true;
}

static bool check_pay(const World *world, const void *args, Errors *errors)
{
    const Payment *payment = args;
    bool from = check_party(world, payment->from, "from", errors);
    return check_party(world, payment->to, "to", errors) && from;
}

static bool allow_pay(const World *world, const void *args, Errors *errors)
{
    const Payment *payment = args;
    return allow_in_reach(world, person_find(world, payment->to), "to", errors) &&
           (payment->amount <= fixed(money_spendable(world, world->asker)) ||
            refuse(errors, PATH_KEY(NULL, "amount"), "is more than they have"));
}

static void apply_pay(World *world, void *args, Writer *result)
{
    (void)result;
    const Payment *payment = args;
    pay(world, party_named(world, payment->from), party_named(world, payment->to), payment->amount,
        payment->why);
}

typedef struct {
    Sym id;
} Account;

static const Field account_fields[] = {
    {FIELD("id", Account, id, KIND_ID), .flags = REQUIRED,
     .doc = "A person, or the id of a purse."},
};
static const Type account_type = {TYPE(Account, account_fields)};

static bool check_account(const World *world, const void *args, Errors *errors)
{
    return check_party(world, ((const Account *)args)->id, "id", errors);
}

static void query_purse(const World *world, const void *args, Writer *result)
{
    Sym id = ((const Account *)args)->id;
    PersonId person = person_find(world, id);
    put_real(result, person ? money_spendable(world, person) : purse_holds(world, id));
}

static const Field ledger_fields[] = {
    {FIELD("id", Account, id, KIND_ID), .doc = "Only payments from or to this person or purse."},
};
static const Type ledger_type = {
    .name = "LedgerFilter", .size = sizeof(Account), .count = 1, .fields = ledger_fields};

static void query_ledger(const World *world, const void *args, Writer *result)
{
    Sym id = ((const Account *)args)->id;
    put_array(result);
    EACH (const Payment, payment, money_state(world)->ledger)
        if (!id || payment->from == id || payment->to == id)
            put_struct(result, &payment_type, payment);
    put_array_end(result);
}

static const Method methods[] = {
    {.name = "money.pay",
     .doc = "Moves money. The payer may go below zero.",
     .params = &pay_type,
     .check = check_pay,
     .apply = apply_pay,
     .access = {TO_PLAYERS, "from", allow_pay, "to someone in reach, out of what they have"}},
    {.name = "money.purse",
     .doc = "What a person can spend, or what a purse holds.",
     .params = &account_type,
     .returns = "A number.",
     .shape = SHAPE("number"),
     .check = check_account,
     .query = query_purse,
     .access = {TO_ALL, "id"}},
    {.name = "money.ledger",
     .doc = "The last 200 payments.",
     .params = &ledger_type,
     .returns = "A list of `{from, to, amount, why, t}`, oldest first.",
     .shape = SHAPE("['Payment']", &payment_type),
     .query = query_ledger,
     .access = {TO_ALL, "id"}},
    {0},
};

static Value purse_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(money_spendable(ctx->world, ctx->person));
}

static Value afford_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(fixed(money_spendable(ctx->world, ctx->person)) >= fixed(arg->number));
}

static const Term terms[] = {
    {.name = "purse",
     .usage = "purse",
     .doc = "What they can spend: their household's purse if it keeps one, else their own money.",
     .eval = purse_term},
    {.name = "afford",
     .usage = "afford:<n>",
     .doc = "Whether they can spend that much.",
     .arg = {.kind = ARG_NUMBER},
     .eval = afford_term},
    {0},
};

static void pay_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    bool to_target = arg->text == money_state(world)->target;
    Party payer = {ctx->person}, payee = to_target   ? (Party){ctx->target}
                                         : arg->text ? party_named(world, arg->text)
                                                     : (Party){0};
    if ((to_target || payee.person) && !person_lives(world, payee.person))
        return;
    Fixed amount = fixed(as_number(value));
    Sym why = ctx->action ? ctx->action->def.id : NULL;
    if (amount < 0)
        pay(world, payee, payer, -amount, why);
    else
        pay(world, payer, payee, amount, why);
}

static bool bind_payee(Reader *reader, Arg *arg, const Path *at)
{
    return is_id(arg->text->text, arg->text->size) ||
           refuse(reader->errors, at, "\"%s\" is not an id to pay", arg->text->text);
}

static const Effect effects[] = {
    {.name = "pay",
     .usage = "pay[:<to>]=n",
     .doc = "Pays a person, a purse, the `target` or else the world. Below zero, they are paid "
            "instead.",
     .arg = {.kind = ARG_TEXT, .optional = true, .bind = bind_payee},
     .assigns = ASSIGN_SET,
     .apply = pay_effect},
    {0},
};

static void open_money(World *world)
{
    Money *money = money_state(world);
    money->world = sym(world, "world");
    money->target = sym(world, "target");
    money->paid = sym(world, "paid");
    money->inheritance = sym(world, "inheritance");
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    put_real(put_key(out, "purse"), money_spendable(world, person));
}

static void sample_money(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    const Money *money = money_state(world);
    if (money->ledger.count > LEDGER_LIMIT)
        health_find(health, FINDING_BROKEN, "the ledger holds more than %d payments", LEDGER_LIMIT);
    EACH_ENTRY (const Amount, purse, money->purses)
        if (!purse->amount)
            health_find(health, FINDING_BROKEN, "the empty purse %s is still kept",
                        purse->name->text);
}

static void report_debts(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    uint32_t debtors = 0;
    EACH (const PersonId, person, world->living)
        debtors += money_spendable(world, *person) < 0;
    if (debtors)
        health_find(health, FINDING_NOTE,
                    "people who ended in debt: %u. The condition afford:<n> stops a purchase that "
                    "would overdraw",
                    debtors);
}

static const HealthCheck health[] = {
    {.name = "money",
     .doc = "The ledger and the purses stay bounded, and debts are noted.",
     .sample = sample_money,
     .report = report_debts},
    {0},
};

static const Outline sheet_shape = {
    "{'purse': 'number'}",
};

const Module money_module = {
    .name = "money",
    .doc = "Payments among people, purses and the world, and their ledger.",
    .state = &money_type,
    .methods = methods,
    .terms = terms,
    .effects = effects,
    .health = health,
    .open = open_money,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
};

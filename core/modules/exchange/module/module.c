#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/definitions/starter.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/state/pairs.h"

static void intern_all(const World *world, const char *const *words, Sym *syms)
{
    for (size_t i = 0; words[i]; i++)
        syms[i] = *words[i] ? sym(world, words[i]) : NULL;
}

static bool is_tiff(const World *world, Sym id)
{
    const Kind *kind = def_find(world, &kind_table, id);
    return kind && !kind->crime && !kind->deed && id != exchange_words(world)->fight;
}

static void open_module(World *world)
{
    RelationsCallbacks *relations = relations_callbacks(world);
    relations->grudge = grudge_of;
    relations->put_tie = put_bond_and_grudge;
    relations->forgot = pair_fade;
    *harm_callbacks(world) = (HarmCallbacks){resent_harm, remove_downed_member};
    gossip_callbacks(world)->is_tiff = is_tiff;
    gossip_callbacks(world)->learned = act_on_news;
    town_callbacks(world)->together = together_by_rule;

    ExchangeState *state = exchange_state(world);
    state->kinds = rows_of(world, &kind_table);
    state->topics = rows_of(world, &topic_table);
    state->manners = rows_of(world, &manner_table);
    state->words = (ExchangeWords){
        .kind = sym(world, "kind"),
        .step = sym(world, "step"),
        .topic = sym(world, "topic"),
        .subject = sym(world, "subject"),
        .exchange = sym(world, "exchange"),
        .first = sym(world, "first"),
        .who = sym(world, "who"),
        .turns = sym(world, "turns"),
        .outcome = sym(world, "outcome"),
        .left = sym(world, "left"),
        .worth = sym(world, "worth"),
        .fight = sym(world, "fight"),
        .grudge = sym(world, "grudge"),
        .made_up = sym(world, "made_up"),
        .stepped_in = sym(world, "stepped in"),
        .walked_off = sym(world, "walked off"),
        .faded = sym(world, "faded"),
        .talking = sym(world, "talking"),
        .lied_to = sym(world, "lied_to"),
    };
    intern_all(world, step_words, state->words.steps);
    intern_all(world, outcome_words, state->words.outcomes);
    intern_all(world, bond_words, state->words.bonds);
}

/* The indexes follow every change of the state, so they are built only once. */
static void rebuild(World *world)
{
    ExchangeState *state = exchange_state(world);
    kinds_rebuild(world);
    natures_rebuild(world);
    if (state->indexed)
        return;
    state->indexed = true;
    feuds_index(world);
    EACH (const PersonId, person, world->living) {
        EACH (const Grudge, grudge, talker(world, *person)->grudges)
            named_by_add(world, *person, grudge->against);
        EACH (PairHistory, pair, talker(world, *person)->pairs.entries)
            pair_index(world, *person, pair);
    }
}

static void retuned(World *world, PersonId person)
{
    (void)person;
    exchanges_trim(world);
}

static void part_for_good(World *world, PersonId a, PersonId b)
{
    grudge_forget(world, a, b);
    grudge_forget(world, b, a);
    pair_forget(world, a, b);
}

static void leaving(World *world, PersonId person, Sym why)
{
    Talker *own = talker(world, person);
    Exchange *exchange = exchange_with(world, person);
    own->leaving = true;
    if (exchange)
        exchange_leave(world, exchange, person, CLOSE_GONE);
    feuds_end(world, person, why);
    while (own->named_by.count)
        part_for_good(world, person, own->named_by.at[0]);
    while (own->grudges.count)
        part_for_good(world, person, own->grudges.at[0].against);
    EACH (const PersonId, knower, *known_by(world, person))
        pair_forget(world, person, *knower);
    EACH (const Relation, relation, *relations_of(world, person))
        pair_forget(world, person, relation->other);
    while (own->pairs.entries.count)
        pair_forget(world, person, own->pairs.entries.at[0].other);
}

static void daily(World *world)
{
    if (!exchange_state(world)->underway.made)
        return;
    EACH (const PersonId, person, world->living)
        grudges_age(world, *person);
    pairs_age(world);
    feuds_age(world);
}

static void sort_state(const World *world)
{
    EACH (const PersonId, person, world->living)
        loose_sort(&talker(world, *person)->pairs);
}

static void close_person(void *own)
{
    loose_index_free(&((Talker *)own)->pairs.index);
    vec_free(&((Talker *)own)->named_by);
    vec_free(&((Talker *)own)->leanings);
}

static void close_module(World *world)
{
    ExchangeState *state = exchange_state(world);
    kinds_close(world);
    feuds_close(world);
    exchanges_close(world);
    vec_free(&state->weights);
    vec_free(&state->candidates);
    writer_free(&state->text);
    writer_free(&state->subject);
}

static const Listener listeners[] = {
    {&meeting_hook, strike_on_meeting},
    {&action_started_hook, open_for_action},
    {&doing_changed_hook, part_on_change},
    {&drew_apart_hook, part_on_drawing_apart},
    {&weigh_hook, avoid_enemies},
    {&ceiling_hook, bound_quarrels},
    {0},
};

static double count_grudges(const World *world)
{
    double count = 0;
    EACH (const PersonId, person, world->living)
        EACH (const Grudge, grudge, talker(world, *person)->grudges)
            count += grudge_strength(world, *person, grudge) > 0;
    return count;
}

static double count_feuds(const World *world)
{
    double count = 0;
    EACH (const Feud, feud, exchange_state(world)->feuds)
        count += feud_strength(world, feud) > 0;
    return count;
}

static const Gauge gauges[] = {
    {"grudges", "How many grudges are held. Two who resent each other hold two.", count_grudges},
    {"feuds", "How many feuds stand.", count_feuds},
    {0},
};

static const Outline sheet_shape = {
    "{'exchange': 'ExchangeView|null', 'manner': 'string|null',"
    " 'grudges': [{'#': 'HeldGrudge', 'against': 'string', 'name': 'string',"
    " 'strength': 'number', 'since': 'number', 'why': 'string|null',"
    " 'about': 'string|null', 'because?': 'integer|null'}],"
    " 'feuds': [{'#': 'OpenFeud', 'a': 'string', 'b': 'string',"
    " 'strength': 'number', 'since': 'number', 'why': 'string|null',"
    " 'because?': 'integer|null'}]}",
    (const Type *const[]){&exchange_view_type, NULL},
};

const Module exchange_module = {
    .name = "bree",
    .doc = "Exchanges between people, from a greeting to a fight, and the grudges and feuds that "
           "they leave.",
    .settings = &exchange_settings_type,
    .tables = (const Table *const[]){&kind_table, &topic_table, &manner_table, &move_table, NULL},
    .declarations = &exchange_declarations_type,
    .extensions = (const Extension[]){{&action_table, &interaction_type}, {0}},
    .person_def = &talker_def_type,
    .state = &exchange_state_type,
    .person_state = &talker_type,
    .callbacks_size = sizeof(ExchangeCallbacks),
    .methods = exchange_methods,
    .terms = exchange_terms,
    .effects = exchange_effects,
    .gauges = gauges,
    .events = exchange_events,
    .views = exchange_views,
    .timers = (const Timer *const[]){&turn_timer, &again_timer, &open_timer, &seek_timer,
                                     &silence_timer, &doubt_timer, NULL},
    .listeners = listeners,
    .health = exchange_health,
    .open = open_module,
    .expand = starter_expand,
    .vet = opening_grudges_vet,
    .validate_state = exchanges_validate,
    .rebuild = rebuild,
    .settle = opening_grudges_settle,
    .retuned = retuned,
    .leaving = leaving,
    .hourly = exchanges_recycle,
    .daily = daily,
    .sheet = exchange_sheet,
    .sheet_shape = &sheet_shape,
    .sort_state = sort_state,
    .close_person = close_person,
    .close = close_module,
};

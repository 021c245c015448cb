/* The promise: a world is its definition plus its inputs. Each bundled world lives a life of random
 * inputs, refusals, looks, views, cuts in time and restores; then one straight run of the accepted
 * inputs must give the same hashes and events. Some calls are made as a player: the straight run
 * does not know which, and their answers may hold no SECRET field. What is accepted, answered and
 * emitted must fit the OpenAPI document. KITH_SEEDS=first,count runs other lives. */
#include "api/openapi/openapi.h"
#include "core/base/memory.h"
#include "tests/core/determinism/improvise.h"
#include "tests/core/determinism/secrets.h"
#include "tests/support/described.h"
#include "tests/support/test.h"
#include <glob.h>
#include <stdlib.h>

/* A wild `tune` can make a world very busy, so a life is bounded in events too. */
enum { SEEDS = 4, STEPS = 500, EVENT_LIMIT = 40000 };

typedef struct {
    Fixed t;
    const Method *input;
    json_t *args;
    Hashes after;
} Accepted;

/* What all the lives share, and what they have covered between them. */
typedef struct {
    const json_t *api;
    Types secret_types;
    Index accepted;           /* Every method that was accepted. */
    Index accepted_of_player; /* Every method and view that was accepted from a player. */
    int secrets_seen;         /* Answers to an admin that held a SECRET field. */
} Campaign;

typedef struct {
    const char *name;
    World *world;
    Improviser improviser;
    Health *health;
    Writer events;
    size_t learnt; /* How much of `events` the improviser has been shown. */
    VEC(Accepted) log;
    Campaign *campaign;
} Life;

static void record_event(void *events, const World *world, const Event *event)
{
    (void)world;
    put_event(events, event);
    put_newline(events);
}

static void live_event(void *context, const World *world, const Event *event)
{
    Life *life = context;
    People audience = {0};
    event_audience(world, event, &audience);
    vec_free(&audience);
    health_event(life->health, world, event);
    record_event(&life->events, world, event);
}

static void fail_with(const Life *life, const char *what, const Errors *errors)
{
    Writer text = {0};
    errors_describe(errors, NULL, &text);
    for (uint32_t i = life->log.count > 4 ? life->log.count - 4 : 0; i < life->log.count; i++)
        put_format(&text, "after %s %.400s\n", life->log.at[i].input->name,
                   dumped(life->log.at[i].args));
    ck_abort_msg("%s: %.1500s\n%.2000s", life->name, what, writer_text(&text));
}

static void assert_fits(const Life *life, const char *what, json_t *schema, json_t *json)
{
    const char *why = misfit(life->campaign->api, schema, json);
    if (why)
        fail_with(life, text_of("OpenAPI is wrong about %s%s", what, why), &(Errors){0});
}

static void check_secrets(Life *life, const char *what, const json_t *answer)
{
    const Field *secret = secret_in(&life->campaign->secret_types, answer);
    if (secret && world_asker(life->world))
        fail_with(life, text_of("%s shows a player \"%s\": %s", what, secret->name, dumped(answer)),
                  &(Errors){0});
    life->campaign->secrets_seen += secret != NULL;
}

/* Checks an answer, or with no `schema` an event, and shows it to the improviser. */
static void learn(Life *life, const char *what, json_t *schema, const char *text, size_t size)
{
    json_t *json = json_loadb(text, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
    if (!json)
        fail_with(life, text_of("not JSON: %.*s", (int)size, text), &(Errors){0});
    if (schema) {
        assert_fits(life, what, schema, json);
        check_secrets(life, what, json);
    } else {
        assert_fits(life, text_at(json, "type"),
                    event_schema(life->campaign->api, text_at(json, "type")), at(json, "data"));
    }
    if (size < 3000)
        improvise_from(&life->improviser, json);
    json_decref(json);
}

static void learn_latest_events(Life *life)
{
    const char *all = writer_text(&life->events), *line = all + life->learnt;
    if (life->events.size - life->learnt > 4000)
        line = strchr(all + life->events.size - 4000, '\n') + 1;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        learn(life, NULL, NULL, line, (size_t)(end - line));
    life->learnt = life->events.size;
}

static const Method *some_method(Life *life, bool input)
{
    Stream *luck = &life->improviser.luck;
    if (input && draw_chance(luck, 0.2))
        return input_named(draw_chance(luck, 0.7) ? "define" : "tune", NULL);
    const Method *chosen = NULL;
    uint32_t count = 0;
    bool playing = improvise_player(&life->improviser) && draw_chance(luck, 0.6);
    for (int m = playing ? MODULE_BALL : 0; m < (playing ? MODULE_BALL + 1 : MODULE_COUNT); m++)
        for (const Method *method = module_at(m)->methods; method && method->name; method++)
            if ((method->apply != NULL) == input && draw_index(luck, ++count) == 0)
                chosen = method;
    return chosen;
}

/* Whom to ask as: mostly the person that the arguments name, or whose situation they name.
 * Otherwise anyone who has ever been in the world. */
static const char *some_player(Life *life, const Access *access, const json_t *args)
{
    const World *world = life->world;
    Stream *luck = &life->improviser.luck;
    const char *named =
        json_string_value(json_object_get(args, access->self ? access->self : "from"));
    PersonId person = named ? world_person(world, named) : improvise_owner(&life->improviser, args);
    if (!person || draw_chance(luck, 0.1))
        person = 1 + draw_index(luck, names_of(world)->roster.count - 1);
    return identity(world, person)->key->text;
}

/* Makes the coming call a player's. Half the time, the world is left to fill in who they are. */
static void ask_as_player(Life *life, const Access *access, json_t *args)
{
    ck_assert(world_ask_as(life->world, some_player(life, access, args), &(Errors){0}));
    if (access->self && draw_chance(&life->improviser.luck, 0.5))
        json_object_del(args, access->self);
}

static bool draw_as_player(Life *life, const Access *access)
{
    return draw_chance(&life->improviser.luck, access->open & TO_PLAYERS ? 0.4 : 0.03);
}

static void note_player_call(Life *life, const char *name, const Access *access)
{
    if (!world_asker(life->world))
        return;
    if (!(access->open & TO_PLAYERS))
        fail_with(life, text_of("%s was accepted from a player", name), &(Errors){0});
    index_link(&life->campaign->accepted_of_player, access, access);
}

/* Most made-up arguments are wrong, so it takes a few tries. */
static void try_method(Life *life, const Method *method, bool as_player)
{
    bool input = method->apply;
    for (int tries = 0, done = false; !done && tries < 6; tries++) {
        json_t *args = kept(improvise_args(&life->improviser, method->name, method->params));
        Errors errors = {0};
        Writer result = {0};
        if (as_player)
            ask_as_player(life, &method->access, args);
        done = input ? world_input(life->world, method, args, &result, &errors)
                     : world_look(life->world, method, args, &result, &errors);
        if (done == (errors.total > 0))
            fail_with(life, text_of("%s and its errors disagree on %s", method->name, dumped(args)),
                      &errors);
        if (done && input) {
            vec_push(&life->log,
                     (Accepted){world_now(life->world), method, args, world_hash(life->world)});
            improvise_from(&life->improviser, args);
            assert_fits(life, method->name, arguments_schema(life->campaign->api, method), args);
        }
        if (done) {
            index_link(&life->campaign->accepted, method, method);
            note_player_call(life, method->name, &method->access);
            learn(life, method->name, result_schema(life->campaign->api, method), result.at,
                  result.size);
        }
        world_ask_freely(life->world);
        errors_free(&errors);
        writer_free(&result);
    }
}

static void try_view(Life *life, const View *row, bool as_player)
{
    json_t *args = kept(improvise_args(&life->improviser, row->path, row->params));
    Errors errors = {0};
    Writer out = {0};
    EventSpan span;
    if (as_player)
        ask_as_player(life, &row->access, args);
    if ((!row->span || world_view_span(life->world, row, args, &span, &errors)) &&
        world_view(life->world, row, args, row->span ? parsed("[]") : NULL, &out, &errors)) {
        note_player_call(life, row->path, &row->access);
        learn(life, row->path, answer_schema(life->campaign->api, "get", row->path), out.at,
              out.size);
    }
    world_ask_freely(life->world);
    errors_free(&errors);
    writer_free(&out);
}

static void try_some_method(Life *life, bool input)
{
    const Method *method = some_method(life, input);
    try_method(life, method, draw_as_player(life, &method->access));
}

static bool awaits_player(const Campaign *campaign, const Access *access)
{
    return access->open & TO_PLAYERS && !index_find(&campaign->accepted_of_player, access);
}

/* Some calls succeed only at rare moments, so each is tried at every step until it has. */
static void try_the_unmet(Life *life)
{
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const Method *method = module_at(m)->methods; method && method->name; method++)
            if (awaits_player(life->campaign, &method->access))
                try_method(life, method, true);
            else if (method->apply && !index_find(&life->campaign->accepted, method))
                try_method(life, method, false);
        for (const View *row = module_at(m)->views; row && row->path; row++)
            if (awaits_player(life->campaign, &row->access))
                try_view(life, row, true);
    }
}

static void try_views(Life *life)
{
    const Module *module = module_at((int)draw_index(&life->improviser.luck, MODULE_COUNT));
    for (const View *row = module->views; row && row->path; row++)
        try_view(life, row, draw_as_player(life, &row->access));
}

static void pass_time(Life *life)
{
    Stream *luck = &life->improviser.luck;
    double most = draw_chance(luck, 0.2) ? 300 : 10;
    Fixed until = world_now(life->world) + fixed(most * draw_unit(luck));
    while (!world_advance(life->world, until, 1 + draw_index(luck, 200)))
        if (world_event_count(life->world) > EVENT_LIMIT)
            break;
    health_sample(life->health, life->world);
    learn_latest_events(life);
}

static void restore(Life *life)
{
    Errors errors = {0};
    Writer snapshot = {0};
    world_write_snapshot(life->world, &snapshot);
    world_free(life->world);
    life->world = world_restore(snapshot.at, snapshot.size, (Sink){live_event, life}, &errors);
    if (!life->world)
        fail_with(life, "a snapshot was refused", &errors);
    life->improviser.world = life->world;
    writer_free(&snapshot);
}

static void live(Life *life)
{
    for (int step = 0; step < STEPS && world_event_count(life->world) < EVENT_LIMIT; step++) {
        try_the_unmet(life);
        double roll = draw_unit(&life->improviser.luck);
        if (roll < 0.7)
            try_some_method(life, roll < 0.5);
        else if (roll < 0.82)
            try_views(life);
        else if (roll < 0.98)
            pass_time(life);
        else
            restore(life);
        EACH (const Finding, finding, *health_findings(life->health))
            if (finding->kind == FINDING_BROKEN)
                fail_with(life, finding->text, &(Errors){0});
    }
}

static void assert_same(Life *life, Hashes lived, const World *straight, Writer *events,
                        uint32_t inputs)
{
    Hashes hashes = world_hash(straight);
    if (hashes.whole == lived.whole)
        return;
    const char *differing = "", *ours = writer_text(&life->events), *theirs = writer_text(events);
    for (int m = 0; m < MODULE_COUNT; m++)
        if (hashes.parts[m] != lived.parts[m])
            differing = text_of("%s %s", differing, module_at(m)->name);
    size_t line = 0;
    for (size_t i = 0; ours[i] && ours[i] == theirs[i]; i++)
        line = ours[i] == '\n' ? i + 1 : line;
    life->log.count = inputs;
    fail_with(life,
              text_of("the straight run differs in%s\nlived:    %.*s\nstraight: %.*s", differing,
                      (int)strcspn(ours + line, "\n"), ours + line,
                      (int)strcspn(theirs + line, "\n"), theirs + line),
              &(Errors){0});
}

/* Through text, as a log would carry it. */
static json_t *as_logged(const json_t *json)
{
    return kept(json_loads(dumped(json), 0, NULL));
}

static void run_straight(Life *life, const json_t *definition)
{
    Errors errors = {0};
    Writer events = {0}, results = {0};
    World *world = world_create(as_logged(definition), (Sink){record_event, &events}, &errors);
    if (!world)
        fail_with(life, "the resolved definition was refused", &errors);
    for (uint32_t i = 0; i < life->log.count; i++) {
        const Accepted *one = &life->log.at[i];
        world_advance(world, one->t, 0);
        world_input(world, one->input, as_logged(one->args), &results, &errors);
        assert_same(life, one->after, world, &events, i + 1);
    }
    world_advance(world, world_now(life->world), 0);
    assert_same(life, world_hash(life->world), world, &events, life->log.count);
    ck_assert(strcmp(writer_text(&events), writer_text(&life->events)) == 0);
    world_free(world);
    writer_free(&events);
    writer_free(&results);
}

static void live_twice(const char *path, int seed, Campaign *campaign)
{
    Errors errors = {0};
    json_t *definition = file_json(path);
    Life life = {text_of("%s, seed %d", path, seed), .health = health_new(), .campaign = campaign};
    life.world = world_create(definition, (Sink){live_event, &life}, &errors);
    if (!life.world)
        fail_with(&life, "it was refused", &errors);
    life.improviser = (Improviser){stream_open(text_hash(path, strlen(path)), (uint64_t)seed),
                                   life.world, definition, kept(json_object())};
    improvise_from(&life.improviser, definition);
    live(&life);
    health_report(life.health, life.world);
    EACH (const Finding, finding, *health_findings(life.health))
        if (finding->kind == FINDING_BROKEN || strcmp(finding->check->name, "late") == 0)
            fail_with(&life, finding->text, &errors);
    run_straight(&life, definition);
    world_free(life.world);
    health_free(life.health);
    writer_free(&life.events);
    vec_free(&life.log);
}

static const char *never_accepted(const Campaign *campaign)
{
    const char *never = "";
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const Method *method = module_at(m)->methods; method && method->name; method++)
            if (!index_find(&campaign->accepted, method))
                never = text_of("%s %s", never, method->name);
            else if (awaits_player(campaign, &method->access))
                never = text_of("%s %s (from a player)", never, method->name);
        for (const View *row = module_at(m)->views; row && row->path; row++)
            if (awaits_player(campaign, &row->access))
                never = text_of("%s %s (from a player)", never, row->path);
    }
    return never;
}

TEST(a_wild_life_replays_to_the_same_hashes_and_events)
{
    char *rest = getenv("KITH_SEEDS");
    int first = rest ? (int)strtol(rest, &rest, 10) : 1;
    int count = rest && *rest ? (int)strtol(rest + 1, NULL, 10) : SEEDS;
    glob_t worlds;
    ck_assert_int_eq(glob("server/worlds/*.json", 0, NULL, &worlds), 0);
    Campaign campaign = {kept(openapi_document()), types_with_secrets()};
    for (int seed = first; seed < first + count; seed++)
        for (size_t i = 0; i < worlds.gl_pathc; i++)
            live_twice(worlds.gl_pathv[i], seed, &campaign);
    globfree(&worlds);

    const char *never = never_accepted(&campaign);
    index_free(&campaign.accepted);
    index_free(&campaign.accepted_of_player);
    vec_free(&campaign.secret_types);
    ck_assert_msg(rest || campaign.secrets_seen, "no secret was found even in an admin's answers");
    ck_assert_msg(rest || !*never, "no life got these accepted:%s", never);
}

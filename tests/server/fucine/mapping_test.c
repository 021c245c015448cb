/* What Fucine becomes, and what is reported. */
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "tests/server/fucine/imports.h"

TEST(a_recipe_becomes_steps_in_the_order_of_play)
{
    Imported mod = import(
        "{Recipes: [{ID: 'Brew', actionId: 'Work', craftable: 'true', label: 'Tea', warmup: '30',"
        " startdescription: 'Wait.', description: 'Done.', maxexecutions: 2,"
        " requirements: {Leaf: 2, mud: '-1', salt: -3, sky: 0}, tablereqs: {cup: 1},"
        " extantreqs: {tea: -1}, aspects: {heat: 1}, effects: {tea: 1, leaf: -2, ash: 1},"
        " slots: {id: 'Milk', label: 'Milk?', required: {milk: 1}, forbidden: {sour: 1},"
        "         consumes: true, greedy: 'True'},"
        " alternativerecipes: [{id: 'cat', additional: true, chance: 10}, {id: 'spill', chance: "
        "25}],"
        " deckeffects: {omens: 2}, internaldeck: {spec: ['ash', 'Ash'], resetonexhaustion: true},"
        " linked: [{id: 'spill', chance: 50}, {id: 'cat', additional: true}, {id: 'brew'}]},"
        " {id: 'spill', startdescription: 'Oh.', description: '.'}, {id: 'cat', actionid: "
        "'purr'}]}",
        "{decks: {id: 'omens', spec: 'ash', defaultcard: 'mud'}}");
    assert_json(
        at(mod.file, "recipes/recipes/0"),
        "{'id': 'brew', 'req': {'leaf': 2, 'mud': 0, 'salt': {'max': 2}, 'start': 1, 'work': 1},"
        " 'tableReq': {'cup': 1}, 'extantReq': {'tea': 0}, 'maxCompletions': 2,"
        " 'preview': {'label': 'Tea', 'text': 'Wait.'}, 'effects': [{'say': 'Wait.'},"
        "  {'slot': {'id': 'milk', 'max': 1, 'label': 'Milk?', 'allowed': {'milk': 1}, "
        "'forbidden': {'sour': "
        "1},"
        "            'consumes': true, 'greedy': true}}, {'wait': 30}, {'finishslot': 'milk'},"
        "  {'seek': [{'id': 'spill', 'chance': 0.25, 'afterWait': true}]},"
        "  {'spawn': {'recipe': 'cat', 'chance': 0.1, 'verb': 'purr'}}, {'say': 'Done.'},"
        "  {'trigger': {'heat': 1}}, {'draw': {'omens': 2}}, {'draw': {'deck.brew': 1}},"
        "  {'give': {'tea': 1}}, {'take': {'leaf': 2}}, {'give': {'ash': 1}},"
        "  {'seek': [{'id': 'spill', 'chance': 0.5}]}, {'spawn': {'recipe': 'cat', 'verb': "
        "'purr'}},"
        "  {'seek': ['brew']}]}");
    assert_json(at(mod.file, "recipes/recipes/1/effects"),
                "[{'say': 'Oh.'}, {'wait': 0}, {'trigger': {}}]");
    assert_json(at(mod.file, "recipes/decks"),
                "[{'id': 'omens', 'cards': ['ash'], 'default': 'mud'},"
                " {'id': 'deck.brew', 'cards': ['ash', 'ash'], 'refill': true}]");
    assert_contains(mod.report, "0.json: brew: requirements: the element leaf is not defined");
    assert_contains(mod.report, "0.json: brew: actionid: the verb work is not defined");
    assert_contains(mod.report, "Not carried over: 0.");
}

TEST(the_player_holds_the_verbs_and_the_first_legacy)
{
    Imported mod =
        import("{verbs: [{id: 'dream', label: 'Dream'}, {id: 'milk'}]}",
               "{elements: [{id: 'milk', label: 'Milk', aspects: {Wet: '2'}, lifetime: 60, "
               "decayTo: 'Curds',"
               "  unique: 'true', xtriggers: {heat: 'skin', acid: [{id: 'curds', morpheffect: "
               "'Transform'}]}}]}",
               "{legacies: [{id: 'maid', effects: {milk: 1}}, {id: 'lord', effects: {gold: 9}}]}");
    assert_json(
        at(mod.file, "people"),
        "[{'id': 'player', 'player': true, 'inv': {'dream': 1, 'verb.milk': 1, 'milk': 1}}]");
    assert_json(
        at(mod.file, "items/2"),
        "{'id': 'milk', 'label': 'Milk', 'aspects': {'wet': 2}, 'lifetime': 60,"
        " 'decayTo': 'curds', 'unique': true, 'xtriggers': {'heat': 'skin', 'acid': 'curds'}}");
    assert_contains(mod.report, "2.json: lord: legacies: ");
}

TEST(repeated_ids_bases_and_edits_are_resolved)
{
    Imported mod = import(
        "{decks: [{id: 'child', extends: ['base'], spec$append: 'c'}, {id: 'base', spec: ['a', "
        "'b'],"
        " defaultcard: 'z'}], recipes: [{id: 'r', label: 'Old', warmup: 5, requirements: {a: 1, b: "
        "1},"
        " linked: [{id: 'r'}, {id: 'inline', chance: 5, label: 'Inline'}]}, {id: 'second'}]}",
        "{recipes: [{id: 'R', extends: ['r'], label: 'New', requirements$add: {c: 2},"
        " requirements$remove: ['A'], linked$remove: 'r', linked$prepend: {id: 'second'}}]}");
    assert_json(at(mod.file, "recipes"),
                "{'decks': [{'id': 'child', 'cards': ['a', 'b', 'c'], 'default': 'z'},"
                "           {'id': 'base', 'cards': ['a', 'b'], 'default': 'z'}],"
                " 'recipes': [{'id': 'r', 'req': {'b': 1, 'c': 2}, 'preview': {'label': 'New'},"
                "   'effects': [{'wait': 5}, {'trigger': {}},"
                "               {'seek': ['second', {'id': 'inline', 'chance': 0.05}]}]},"
                "  {'id': 'inline', 'preview': {'label': 'Inline'}, 'effects': [{'trigger': {}}]},"
                "  {'id': 'second', 'effects': [{'trigger': {}}]}]}");
    assert_contains(mod.report, "Not carried over: 0.");
}

TEST(whatever_is_not_carried_over_is_listed_by_file_id_and_key)
{
    Imported mod = import(
        "{recipes: [{id: 'r', icon: 'x', signalEndingFlavour: 'y', mutations: [{}], rootAdd: {},"
        " effects: {gold: 'silver', tin: 1}, deckeffects: {nodeck: 1}, ending: 'nowhere',"
        " slots: [{id: 's', cosumes: true, essential: {a: 1}}],"
        " alt: [{id: 'ghost'}, {id: 'all*'}, {chance: 5}, {id: 'r', challenges: {edge: 'base'}}]},"
        " {id: 'loop', extends: 'loop2'}, {id: 'loop2', extends: 'loop'}, {label: 'Nameless'}]}",
        "{recipes: [{id: 'r', purge: {a: 1}, $derives: 'q'}, {id: 'patch', linked$append: 'r'}]}",
        "{elements: [{id: 'e', slots: [], xtriggers: {a: [{id: 'b', chance: 50}],"
        " c: {id: 'd', morpheffect: 'spawn'}}}], portals: [{id: 'door'}], endings: [{id: "
        "'unused'}]}");
    static const char *const lines[] = {
        "0.json: r: mutations: ",
        "0.json: r: rootAdd: ",
        "0.json: r: effects.gold: ",
        "0.json: r: deckeffects: draws from the deck nodeck",
        "0.json: r: ending: ",
        "0.json: r: slots.cosumes: ",
        "0.json: r: slots.essential: ",
        "0.json: r: alt: links to the recipe ghost",
        "alt: the link to \"all*\"",
        "0.json: r: alt: a link has no id",
        "0.json: r: alt.challenges: ",
        "0.json: loop2: extends: ",
        "Nameless\"}: id: ",
        "1.json: r: purge: ",
        "1.json: r: $derives: ",
        "1.json: patch: linked$append: patches a base that is missing",
        "2.json: e: slots: ",
        "2.json: e: xtriggers.a: ",
        "2.json: e: xtriggers.c: ",
        "2.json: door: portals: ",
        "2.json: unused: endings: ",
        "Not carried over: 21. Presentation keys dropped: 2.",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(mod.report, lines[i]);
    assert_contains(dumped(mod.file), "{\"give\":{\"tin\":1}}");
}

TEST(a_recipe_that_loses_a_requirement_is_kept_but_never_eligible)
{
    Imported mod =
        import("{recipes: [{id: 'r', craftable: true, requirements: {edge: 'winter'}}]}");
    assert_contains(mod.report,
                    "0.json: r: requirements.edge: \"winter\" is not a plain number, so");
    assert_contains(refusal(mod.world, "recipes.start", "{'who': 'player', 'recipe': 'r'}"),
                    "disabled");
}

/* Nonsense under every key that the importer knows */

static const char *any_of(Stream *luck, const char *const *words, size_t count)
{
    return words[draw_index(luck, (uint32_t)count)];
}

static const char *nonsense(Stream *luck, int depth);

static const char *nonsense_object(Stream *luck, int depth, const char *first)
{
    static const char *const keys[] = {"id",
                                       "a",
                                       "b",
                                       "start",
                                       "'deck.a'",
                                       "'no id'",
                                       "extends",
                                       "actionid",
                                       "craftable",
                                       "label",
                                       "description",
                                       "requirements",
                                       "requirements$add",
                                       "tablereqs",
                                       "effects",
                                       "effects$remove",
                                       "aspects",
                                       "slots",
                                       "required",
                                       "warmup",
                                       "alt",
                                       "alt$append",
                                       "linked",
                                       "chance",
                                       "additional",
                                       "maxexecutions",
                                       "deckeffects",
                                       "internaldeck",
                                       "draws",
                                       "spec",
                                       "defaultcard",
                                       "ending",
                                       "lifetime",
                                       "decayto",
                                       "unique",
                                       "xtriggers",
                                       "comment"};
    const char *text = first;
    for (uint32_t i = draw_index(luck, 7); i > 0; i--) {
        const char *key = any_of(luck, keys, COUNT_OF(keys));
        text = text_of("%s%s: %s,", text, key, nonsense(luck, depth + 1));
    }
    return text_of("{%s}", text);
}

static const char *nonsense(Stream *luck, int depth)
{
    static const char *const scalars[] = {"'a'",   "'B'",  "'start'", "''",   "'a b'", "1",
                                          "-1",    "-2.5", "0",       "1e-9", "5e8",   "1e300",
                                          "'nan'", "true", "null",    "[]"};
    uint32_t shape = depth > 2 ? 0 : draw_index(luck, 5);
    if (shape < 3)
        return any_of(luck, scalars, COUNT_OF(scalars));
    return shape == 3 ? nonsense_object(luck, depth, "")
                      : text_of("[%s, {id: 'a'}]", nonsense(luck, depth + 1));
}

TEST(whatever_goes_in_a_valid_world_comes_out)
{
    static const char *const kinds[] = {"recipes", "recipes", "recipes",  "elements",
                                        "verbs",   "decks",   "legacies", "endings"};
    static const char *const ids[] = {"id: 'a',", "id: 'b',", "id: 'start',", "id: 'deck.a',"};
    for (uint64_t seed = 0; seed < 250; seed++) {
        Stream luck = stream_open(seed, 0);
        const char *files[13] = {0};
        for (int i = 0; i < 12; i++) {
            const char *kind = any_of(&luck, kinds, COUNT_OF(kinds));
            const char *id = any_of(&luck, ids, COUNT_OF(ids));
            files[i] = text_of("{%s: %s}", kind, nonsense_object(&luck, 0, id));
        }
        discard(import_texts(files).world);
    }
}

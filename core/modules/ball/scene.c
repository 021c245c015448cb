/* The look `ball.scene`. It reads the definitions, the player's own state and their room, and lists
 * people by how they appear, so that not even an order tells who is who. */
#include "core/base/sort.h"
#include "core/modules/ball/ball.h"
#include <stdlib.h>

/* `knows` and `concludes` each stop at SHOWN items, or once they have taken SHOWN_BYTES. */
enum { SHOWN = 300, SHOWN_BYTES = 256 << 10, NAMES_SHOWN = 500 };

static void put_thing(Writer *out, Thing thing)
{
    Writer text = {0};
    if (thing.type)
        spell_term(&text, thing.type, thing.name, 0);
    put_text(out, thing.type ? writer_text(&text) : NULL);
    writer_free(&text);
}

static void put_items(const World *world, Holder holder, const Inventory *held, Writer *out)
{
    put_array(put_key(out, "items"));
    if (held)
        EACH_ENTRY (const Holding, holding, held->items)
            if (holder_count(world, holder, holding->item) > 0)
                put_sym(out, holding->item);
    put_array_end(out);
}

static void put_you(const World *world, PersonId person, Writer *out)
{
    put_object(put_key(out, "you"));
    put_person(put_key(out, "id"), person);
    put_def(put_key(out, "mask"), guest_at(world, person)->mask);
    put_items(world, HELD_BY(person), &person_at(world, person)->inv, out);
    put_object_end(out);
}

static int by_guise(const void *a, const void *b)
{
    return sym_compare(((const Authority *)a)->text, ((const Authority *)b)->text);
}

static void put_guests(const World *world, PersonId person, const Place *room, Writer *out)
{
    Authority guises[GUEST_LIMIT];
    size_t count = 0;
    EACH (const PersonId, other, ball_declarations(world)->order)
        if (*other != person && person_root(world, *other) == room)
            guises[count++] = guise_of(world, *other);
    stable_sort(guises, count, sizeof *guises, by_guise);
    put_array(put_key(out, "guests"));
    for (const Authority *guise = guises; guise < guises + count; guise++) {
        put_object(out);
        put_sym(put_key(out, "as"), guise->text);
        if (guise->kind == BY_MASK)
            put_person(put_key(out, "believed"),
                       believed_wearer(world, person, guise->id, ball_of(world)->dance));
        put_real(put_key(out, "opinion"), opinion_of(world, person, *guise));
        put_object_end(out);
    }
    put_array_end(out);
}

static void put_doors(const World *world, PersonId person, const Place *room, Writer *out)
{
    put_array(put_key(out, "doors"));
    EACH (const Way, way, *links_from(room)) {
        const Link *door = way->door;
        put_object(out);
        put_def(put_key(out, "to"), way->to);
        put_bool(put_key(out, "passes"), !door || link_passes(world, door, person));
        put_sym(put_key(out, "locked"), door ? door->locked : NULL);
        put_bool(put_key(out, "closed"),
                 door && door->closed && !as_truth(fact_value(world, door->closed)));
        put_object_end(out);
    }
    put_array_end(out);
}

static void put_room(const World *world, PersonId person, const Place *room, Writer *out)
{
    put_object(out);
    put_def(put_key(out, "id"), room);
    put_sym(put_key(out, "label"), room->label);
    put_guests(world, person, room, out);
    put_items(world, HELD_AT(room), place_inventory(world, room), out);
    put_array(put_key(out, "masks"));
    EACH (Def *const, def, rows_of(world, &mask_table)->all)
        if (mask_is_to_hand(world, (const Mask *)*def, room))
            put_def(out, *def);
    put_array_end(out);
    put_array(put_key(out, "gadgets"));
    EACH (Def *const, def, rows_of(world, &gadget_table)->all) {
        const Gadget *gadget = (const Gadget *)*def;
        if (!gadget_stands_in(world, gadget, room))
            continue;
        put_object(out);
        put_def(put_key(out, "id"), gadget);
        put_sym(put_key(out, "label"), gadget->label);
        put_thing(put_key(out, "lacks"), gadget_lacks(world, gadget, person));
        if (gadget->warning)
            put_sym(put_key(out, "warning"), gadget->warning);
        put_object_end(out);
    }
    put_array_end(out);
    put_doors(world, person, room, out);
    put_object_end(out);
}

/* What they know */

static void put_statement(const Statement *statement, Writer *out)
{
    const Clause *clause = statement->clause;
    Writer text = {0};
    put_object(out);
    put_text(put_key(out, "statement"), statement->text);
    if (clause_is_fact(clause)) {
        spell_pattern(&text, clause->head);
        put_text(put_key(out, "fact"), writer_text(&text));
    }
    if (clause->date != UNDATED)
        put_int(put_key(out, "time"), clause->date);
    put_array(put_key(out, "provenance"));
    for (uint32_t i = 0; i < statement->source_count; i++)
        put_sym(out, statement->sources[i].text);
    put_array_end(out);
    put_object_end(out);
    writer_free(&text);
}

/* Newest first. Of those that differ only in their date, the latest learned. */
static void put_known(const World *world, PersonId person, Writer *out)
{
    int64_t effort = THINKING_EFFORT;
    Premises premises = {0};
    Index shown = {0};
    premises_gather(world, person, NULL, ANY_TIME, &premises, &effort);
    put_array(put_key(out, "knows"));
    size_t full = out->size + SHOWN_BYTES;
    for (uint32_t i = premises.count; i-- && shown.count < SHOWN && out->size < full;) {
        const Statement *statement = premises.at[i].statement;
        uint64_t key = clause_is_fact(statement->clause) ? statement->clause->head_hash
                                                         : statement->clause->hash;
        for (uint32_t j = 0; j < statement->source_count; j++)
            key = hash_step(key, statement->sources[j].text->hash) | 1;
        if (!index_get(&shown, key))
            put_statement(statement, out);
        index_put(&shown, key, 1);
    }
    put_array_end(out);
    index_free(&shown);
    vec_free(&premises);
}

static void put_conclusion(Model *model, uint32_t number, Writer *out)
{
    Writer text = {0};
    Syms sources = {0};
    spell_ground(&text, model, fact_atom(model, &model->facts.at[number]));
    model_provenance(model, &number, 1, &sources);
    put_object(out);
    put_text(put_key(out, "fact"), writer_text(&text));
    put_array(put_key(out, "provenance"));
    EACH (const Sym, source, sources)
        put_sym(out, *source);
    put_array_end(out);
    put_object_end(out);
    vec_free(&sources);
    writer_free(&text);
}

static void put_conclusions(const World *world, PersonId person, Writer *out)
{
    int64_t effort = THINKING_EFFORT;
    Premises premises = {0};
    Model model;
    premises_gather(world, person, NULL, ball_of(world)->dance, &premises, &effort);
    premises_rank(world, person, &premises, &effort);
    premises_model(world, &premises, ball_of(world)->dance, effort, &model);
    put_array(put_key(out, "concludes"));
    size_t full = out->size + SHOWN_BYTES;
    for (uint32_t i = 0, shown = 0; i < model.facts.count && shown < SHOWN && out->size < full;
         i++) {
        const Statement *by = model.facts.at[i].by;
        if (!by || clause_is_fact(by->clause))
            continue;
        put_conclusion(&model, i, out);
        shown++;
    }
    put_array_end(out);
    model_close(&model);
    vec_free(&premises);
}

/* What every guest knows */

static void put_house(const World *world, Writer *out)
{
    const Rows *links = rows_of(world, &link_table);
    put_array(put_key(out, "house"));
    for (uint32_t i = 0; i < links->all.count && i < NAMES_SHOWN; i++) {
        put_object(out);
        put_members(out, link_table.type, def_at(links, i));
        put_object_end(out);
    }
    put_array_end(out);
}

static int by_id(const void *a, const void *b, void *world)
{
    return sym_compare(identity(world, *(const PersonId *)a)->key,
                       identity(world, *(const PersonId *)b)->key);
}

static Sym words_for(const Table *table, const Def *def)
{
    const Item *item = (const Item *)def;
    Sym words = table == &place_table    ? place_name((const Place *)def)
                : table == &mask_table   ? ((const Mask *)def)->label
                : table == &gadget_table ? ((const Gadget *)def)->label
                : item->name             ? item->name
                                         : item->label;
    return words ? words : def->id;
}

static void put_table_names(const World *world, const char *type, const Table *table, Writer *out)
{
    const Rows *rows = rows_of(world, table);
    put_object(put_key(out, type));
    for (uint32_t i = 0; i < rows->all.count && i < NAMES_SHOWN; i++)
        put_sym(put_sym_key(out, rows->all.at[i]->id), words_for(table, rows->all.at[i]));
    put_object_end(out);
}

static void put_names(const World *world, Writer *out)
{
    PersonId cast[GUEST_LIMIT];
    size_t count = 0;
    EACH (const PersonId, person, ball_declarations(world)->order)
        cast[count++] = *person;
    stable_sort_with(cast, count, sizeof *cast, by_id, (void *)world);
    put_object(put_key(out, "names"));
    put_object(put_key(out, "Character"));
    for (size_t i = 0; i < count; i++)
        put_sym(put_person_key(out, cast[i]), identity(world, cast[i])->name);
    put_object_end(out);
    put_table_names(world, "Mask", &mask_table, out);
    put_table_names(world, "Item", &item_table, out);
    put_table_names(world, "Location", &place_table, out);
    put_table_names(world, "Gadget", &gadget_table, out);
    put_object_end(out);
}

static void put_course(const World *world, PersonId person, Writer *out)
{
    const Ball *ball = ball_of(world);
    const Guest *guest = guest_at(world, person);
    put_int(put_key(out, "dance"), ball->dance);
    put_fixed(put_key(out, "ends"), ball->ends);
    put_bool(put_key(out, "turn"), is_awaited(world, person));
    put_sym(put_key(out, "partner"), guest->partner.guise);
    put_sym(put_key(out, "invited"), guest->invited.guise);
    put_real(put_key(out, "questions"), greater(0, ball_settings(world)->questions - guest->asked));
    if (!ball->ending) {
        put_null(put_key(out, "ending"));
        return;
    }
    put_object(put_key(out, "ending"));
    put_def(put_key(out, "id"), ball->ending);
    put_bool(put_key(out, "won"), ball->ending->won);
    put_sym(put_key(out, "text"), ball->ending->text);
    put_object_end(out);
}

void put_scene(const World *world, PersonId person, Writer *out)
{
    const BallDeclarations *declared = ball_declarations(world);
    const Place *room = person_root(world, person);
    put_object(out);
    put_course(world, person, out);
    put_you(world, person, out);
    if (room)
        put_room(world, person, room, put_key(out, "room"));
    else
        put_null(put_key(out, "room"));
    put_array(put_key(out, "notes"));
    EACH (const Note, note, guest_at(world, person)->notes)
        put_struct(out, &note_type, note);
    put_array_end(out);
    put_known(world, person, out);
    put_conclusions(world, person, out);
    put_array(put_key(out, "doubts"));
    EACH (const Statement *const, statement, knower(world, person)->doubted)
        put_statement(*statement, out);
    put_array_end(out);
    put_house(world, out);
    put_names(world, out);
    put_object(put_key(out, "phrases"));
    EACH (const PredicateWording, phrase, declared->phrases)
        put_sym(put_sym_key(out, phrase->predicate), phrase->words);
    put_object_end(out);
    put_sym(put_key(out, "intro"), declared->intro);
    put_object_end(out);
}

const Outline ball_scene_shape = {
    "{'dance': 'integer', 'ends': 'number', 'turn': 'boolean',"
    " 'partner': 'string|null', 'invited': 'string|null', 'questions': 'number',"
    " 'ending': {'|': 'null', 'id': 'string', 'won': 'boolean',"
    " 'text': 'string|null'}, 'you': {'id': 'string', 'mask': 'string|null',"
    " 'items': ['string']}, 'room': {'|': 'null', 'id': 'string',"
    " 'label': 'string|null', 'guests': [{'as': 'string',"
    " 'believed?': 'string|null', 'opinion': 'number'}], 'items': ['string'],"
    " 'masks': ['string'], 'gadgets': [{'id': 'string', 'label': 'string|null',"
    " 'lacks': 'string|null', 'warning?': 'string'}],"
    " 'doors': [{'to': 'string', 'passes': 'boolean',"
    " 'locked': 'string|null', 'closed': 'boolean'}]}, 'notes': ['Note'],"
    " 'knows': [{'#': 'KnownStatement', 'statement': 'string', 'fact?': 'string',"
    " 'time?': 'integer', 'provenance': ['string']}],"
    " 'concludes': [{'fact': 'string', 'provenance': ['string']}],"
    " 'doubts': ['KnownStatement'], 'house': ['Link'],"
    " 'names': {'*': {'*': 'string|null'}}, 'phrases': {'*': 'string'},"
    " 'intro': 'string|null'}",
    (const Type *const[]){&note_type, &link_type, NULL},
};

/* What quarrels and grudges are over, in words. They are in the third person, with short names for
 * the two concerned. They draw on no stream that a rule uses, so they change nothing. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/town/person.h"
#include <string.h>

static const char *short_name(const World *world, PersonId person)
{
    return person_short_name(world, person)->text;
}

static Sym words_written(World *world, Writer *words)
{
    Sym text = words->size ? sym(world, writer_text(words)) : NULL;
    writer_free(words);
    return text;
}

/* For talk with no subject of its own: something of the listener's that a remark could touch. */
static void put_sore_spot(const World *world, const Exchange *exchange, PersonId listener,
                          Writer *out)
{
    const char *spots[8] = {"manners", "looks", "friends", "habits"};
    uint32_t count = 4;
    const Group *household = household_of(world, listener);
    if (household && group_members(world, household)->count > 1)
        spots[count++] = "family";
    if (!is_child(world, listener)) {
        spots[count++] = "work";
        spots[count++] = "spending";
        spots[count++] = "past";
    }
    Stream throwaway = stream_open(exchange->luck, identity(world, listener)->luck);
    put_format(out, "%s's %s", short_name(world, listener), spots[draw_index(&throwaway, count)]);
}

/* Whom a piece of news or a memory is about, or NOBODY. */
static PersonId person_in_theme(const World *world, const Theme *theme, PersonId speaker)
{
    if (theme->topic->from != FROM_BELIEFS)
        return theme->about;
    const Belief *belief = belief_find(world, speaker, theme->subject);
    return belief ? person_find(world, belief_subject(world, belief)) : NOBODY;
}

/* Adds nothing if the theme has no subject that a noun can name. */
static void put_theme(const World *world, const Exchange *exchange, Writer *out)
{
    const Theme *theme = &exchange->theme;
    if (!theme->topic || !theme->subject)
        return;
    TopicSource from = theme->topic->from;
    const Action *action = from == FROM_LIKES || from == FROM_DOING
                               ? def_find(world, &action_table, theme->subject)
                               : NULL;

    PersonId person = person_in_theme(world, theme, exchange->opener);
    if (action && action->label && from == FROM_LIKES)
        put_format(out, "%s's fondness for %s", short_name(world, exchange->opener),
                   action->label->text);
    else if (action && action->label && !opens_with_one_of(action->label->text, " a an "))
        put_words(out, action->label->text);
    else if (person && !member_of(exchange, person))
        put_words(out, identity(world, person)->name->text);
}

/* "Osric's joke" */
static void put_act(const World *world, const Exchange *exchange, Writer *out)
{
    const Kind *kind = exchange->kind;
    Sym owner = sym_format(world, "%s's", short_name(world, exchange->who.at[0]));
    if (kind->owes)
        put_format(out, "%s request", owner->text);
    else
        kind_words(world, owner->text, kind->def.id->text, out);
}

Sym matter_of_remark(World *world, const Exchange *exchange, PersonId listener)
{
    Writer words = {0};
    put_theme(world, exchange, &words);
    const Kind *kind = exchange->kind;
    if (!words.size && (kind->hostile || (kind->topics.count && !kind->romantic)))
        put_sore_spot(world, exchange, listener, &words);
    else if (!words.size)
        put_act(world, exchange, &words);
    return words_written(world, &words);
}

Offence offence_in(World *world, const Exchange *exchange, PersonId holder, PersonId other)
{
    const Kind *kind = exchange->kind;
    const char *name = short_name(world, other);
    Sym matter = exchange->matter ? exchange->matter : matter_of_remark(world, exchange, holder);
    Writer act = {0};
    put_act(world, exchange, &act);
    Sym about;
    if (words_written(world, &act) == matter)
        about = other == exchange->who.at[0]
                    ? matter
                    : sym_format(world, "the way %s took %s", name, matter->text);
    else if (kind->crime || exchange->fight)
        about = sym_format(world, "the fight over %s", matter->text);
    else if (opens_with_one_of(matter->text, " what how why who "))
        about = matter;
    else if (strncmp(matter->text, name, strlen(name)) == 0 && matter->text[strlen(name)] == '\'')
        about = sym_format(world, "the way %s took a remark on %s", name, matter->text);
    else
        about = sym_format(world, "what %s said about %s", name, matter->text);
    return (Offence){kind->def.id, about, matter};
}

static Sym reason_in_words(World *world, PersonId other, Sym why)
{
    Writer words = {0};
    if (strcmp(why->text, "harm") == 0)
        put_format(&words, "the harm %s did", short_name(world, other));
    else if (is_past(why->text) && strchr(why->text, ' '))
        put_format(&words, "the time %s %s", short_name(world, other), why->text);
    else if (is_past(why->text))
        put_format(&words, "being %s by %s", id_words(why->text).text, short_name(world, other));
    else if (is_id(why->text, why->size))
        kind_words(world, "the", why->text, &words);
    else
        put_noun(&words, "the", why->text);
    return words_written(world, &words);
}

Offence offence_worded(World *world, PersonId other, Offence offence)
{
    if (!offence.about)
        offence.about = offence.why && offence.why->size
                            ? reason_in_words(world, other, offence.why)
                            : world->because.about;
    offence.matter = offence.matter ? offence.matter : offence.about;
    return offence;
}

bool grudge_words(const Talk *talk, PersonId holder, PersonId other, Writer *out)
{
    Sym about = grudge_about(talk->world, holder, other);
    if (about)
        phrase_words(talk, about->text, out);
    return about != NULL;
}

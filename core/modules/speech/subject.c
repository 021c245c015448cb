#include "core/modules/speech/subject.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/relations/relations.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/town/action.h"
#include "core/modules/town/person.h"
#include <string.h>

typedef enum { AS_SUBJECT, AS_OBJECT, AS_OWNER } GrammarCase;

static void put_someone(const Talk *talk, PersonId person, GrammarCase grammar_case, Writer *out)
{
    static const char *const speaker[] = {"I", "me", "my"}, *const listener[] = {"you", "you",
                                                                                 "your"};
    if (person && (person == talk->speaker || person == talk->listener)) {
        put_words(out, (person == talk->speaker ? speaker : listener)[grammar_case]);
        return;
    }
    if (!person)
        put_words(out, "someone");
    else if (talk->listener && relation_find(talk->world, talk->speaker, person))
        put_words(out, person_short_name(talk->world, person)->text);
    else
        put_words(out, identity(talk->world, person)->name->text);
    put_words(out, grammar_case == AS_OWNER ? "'s" : "");
}

static Sym id_in(const World *world, const char *text, size_t size)
{
    return symbols_intern(names_of(world)->symbols, text, size);
}

static Wording wording_of(const World *world, Sym id)
{
    Wording wording = speech_callbacks(world)->wording(world, id);
    const Crime *crime = wording.label ? NULL : crime_named(world, id);
    if (crime)
        wording.label = crime->label;
    const Deed *deed = wording.label ? NULL : def_find(world, &deed_table, id);
    if (deed)
        wording.label = deed->label;
    return wording;
}

void kind_words(const World *world, const char *determiner, const char *kind, Writer *out)
{
    Sym label = wording_of(world, id_in(world, kind, strlen(kind))).label;
    put_noun(out, determiner, label ? label->text : id_words(kind).text);
}

static void put_thing(const Talk *talk, Value value, Writer *out)
{
    PersonId person = value.kind == VALUE_TEXT ? person_find(talk->world, value.text) : NOBODY;
    if (person) {
        put_someone(talk, person, AS_OBJECT, out);
    } else if (value.kind == VALUE_TEXT) {
        put_words(out, is_id(value.text->text, value.text->size) && strchr(value.text->text, '_')
                           ? id_words(value.text->text).text
                           : value.text->text);
    } else {
        out->comma = false;
        put_value(out, value);
    }
}

/* "argued with {with}" */
static void put_told_deed(const Talk *talk, const char *tell, Value other, Writer *out)
{
    for (const char *slot; (slot = strstr(tell, "{with}")); tell = slot + strlen("{with}")) {
        put_bytes(out, tell, (size_t)(slot - tell));
        if (other.kind != VALUE_TEXT) {
            put_words(out, "someone");
        } else if (strncmp(slot, "{with}'s", 8) == 0 && person_find(talk->world, other.text)) {
            put_someone(talk, person_find(talk->world, other.text), AS_OWNER, out);
            slot += strlen("'s");
        } else {
            put_thing(talk, other, out);
        }
    }
    put_words(out, tell);
}

static void put_deed(const Talk *talk, PersonId actor, const char *kind, Value value, Writer *out)
{
    const World *world = talk->world;
    Sym id = id_in(world, kind, strlen(kind));
    Wording wording = wording_of(world, id);
    bool has_object = value.kind == VALUE_TEXT, crime = crime_named(world, id);
    put_someone(talk, actor, AS_SUBJECT, out);
    put_words(out, " ");
    if (value.kind == VALUE_BOOL && !as_truth(value)) {
        put_words(out, "had nothing to do with ");
        kind_words(world, "that", kind, out);
    } else if (wording.tell || strcmp(kind, "harm") == 0) {
        put_told_deed(talk, wording.tell ? wording.tell : "hurt {with}", value, out);
        if (talk->quarrel) {
            put_words(out, " over ");
            phrase_words(talk, talk->quarrel->text, out);
        } else if (wording.friendly && !wording.talk && wording.label) {
            put_format(out, " over %s", wording.label->text);
        }
    } else if ((!crime || has_object) && is_past(id_words(kind).text)) {
        put_words(out, id_words(kind).text);
        put_told_deed(talk, has_object ? " {with}" : "", value, out);
    } else {
        put_words(out, "had a hand in ");
        kind_words(world, "the", kind, out);
        if (has_object)
            put_told_deed(talk, person_find(world, value.text) ? " involving {with}" : " of {with}",
                          value, out);
    }
}

/* `lover:ann` is "Ann's lover", and `price:bread` "the bread price". */
static void put_key_words(const Talk *talk, const char *key, Writer *out)
{
    const char *colon = strchr(key, ':');
    IdWords head = id_words(key);
    if (!colon || colon == key || colon - key > ID_LIMIT) {
        put_noun(out, "the", head.text);
        return;
    }
    head.text[colon - key] = '\0';
    PersonId owner = person_find(talk->world, id_in(talk->world, colon + 1, strlen(colon + 1)));
    if (owner)
        put_someone(talk, owner, AS_OWNER, out);
    else
        put_noun(out, "the", id_words(colon + 1).text);
    put_words(out, " ");
    put_words(out, head.text);
}

static bool is_clause(const char *words)
{
    const char *space = strchr(words, ' ');
    while (space && !opens_with_one_of(space + 1, " is are was were has have will "))
        space = strchr(space + 1, ' ');
    return space != NULL;
}

/* Wording for the beliefs `<prefix><id>:<id>` that life gives, as the text after each name. */
static const struct {
    const char *prefix, *between, *after;
    GrammarCase second_case;
} family_news[] = {
    {"couple:", " and ", " are a couple", AS_SUBJECT},
    {"parted:", " and ", " have parted", AS_SUBJECT},
    {"born:", " had a baby called ", "", AS_OBJECT},
};

static bool put_family_news(const Talk *talk, const char *key, Writer *out)
{
    const World *world = talk->world;
    for (size_t i = 0; i < COUNT_OF(family_news); i++) {
        if (strncmp(key, family_news[i].prefix, strlen(family_news[i].prefix)) != 0)
            continue;
        const char *ids = key + strlen(family_news[i].prefix), *colon = strchr(ids, ':');
        if (!colon)
            return false;
        PersonId first = person_find(world, id_in(world, ids, (size_t)(colon - ids)));
        PersonId second = person_find(world, id_in(world, colon + 1, strlen(colon + 1)));
        bool swap = first && first == talk->speaker && family_news[i].second_case == AS_SUBJECT;
        put_someone(talk, swap ? second : first, AS_SUBJECT, out);
        put_words(out, family_news[i].between);
        put_someone(talk, swap ? first : second, family_news[i].second_case, out);
        put_words(out, family_news[i].after);
        return true;
    }
    return false;
}

void belief_words(const Talk *talk, Sym key, Value value, Writer *out)
{
    if (value.kind == VALUE_BOOL && as_truth(value) && put_family_news(talk, key->text, out))
        return;
    const char *actor = strncmp(key->text, "did:", 4) == 0 ? key->text + 4 : NULL;
    const char *colon = actor ? strchr(actor, ':') : NULL;
    if (colon) {
        Sym id = id_in(talk->world, actor, (size_t)(colon - actor));
        put_deed(talk, person_find(talk->world, id), colon + 1, value, out);
    } else if (value.kind == VALUE_TEXT || value.kind == VALUE_NUMBER) {
        put_key_words(talk, key->text, out);
        put_words(out, " is ");
        put_thing(talk, value, out);
    } else if (is_clause(id_words(key->text).text)) {
        put_words(out, as_truth(value) ? "" : "it's not true that ");
        put_noun(out, "the", id_words(key->text).text);
    } else {
        put_words(out, as_truth(value) ? "it's true about " : "it's not true about ");
        put_key_words(talk, key->text, out);
    }
}

/* Wording for the memories that other modules create, as the text before and after a name. */
static const struct {
    const char *kind, *before, *after, *alone;
    GrammarCase grammar_case;
} memories[] = {
    {"harmed", "the time ", " hurt me", "the time I got hurt", AS_SUBJECT},
    {"saw:harm", "the blow ", " struck", "that accident", AS_SUBJECT},
    {"loss", "losing ", "", "the one we lost", AS_OBJECT},
    {"old_times", "the old days with ", "", "the old days", AS_OBJECT},
    {"made_up", "making it up with ", "", "patching things up", AS_OBJECT},
};

static bool put_common_memory(const Talk *talk, Sym kind, PersonId about, Writer *out)
{
    for (size_t i = 0; i < COUNT_OF(memories); i++) {
        if (strcmp(kind->text, memories[i].kind) != 0)
            continue;
        put_words(out, about ? memories[i].before : memories[i].alone);
        if (about) {
            put_someone(talk, about, memories[i].grammar_case, out);
            put_words(out, memories[i].after);
        }
        return true;
    }
    return false;
}

void memory_words(const Talk *talk, Sym kind, PersonId about, Writer *out)
{
    const MemoryKind *declared = def_find(talk->world, &memory_kind_table, kind);
    if (declared && declared->label) {
        put_noun(out, "the", declared->label->text);
        return;
    }
    if (put_common_memory(talk, kind, about, out))
        return;
    bool seen = strncmp(kind->text, "saw:", 4) == 0;
    IdWords head = {0};
    const char *start = kind->text + (seen ? 4 : 0);
    size_t size = strcspn(start, ":");
    memcpy(head.text, start, size <= ID_LIMIT ? size : 0);
    if (is_past(id_words(head.text).text)) {
        put_words(out, "the time ");
        put_someone(talk, about, AS_SUBJECT, out);
        put_format(out, " %s %s", id_words(head.text).text, seen ? "someone" : "me");
        return;
    }
    bool soured = seen || strcmp(start + size, ":sour") == 0 || strcmp(start + size, ":row") == 0;
    bool of_another = about && about != talk->listener && about != talk->speaker;
    Writer owner = {0};
    if (seen && of_another)
        put_someone(talk, about, AS_OWNER, &owner);
    const char *determiner = owner.size ? writer_text(&owner) : "that";
    if (soured && wording_of(talk->world, sym(talk->world, head.text)).friendly)
        put_noun(out, determiner, "falling-out");
    else
        kind_words(talk->world, determiner, *head.text ? head.text : "day", out);
    writer_free(&owner);
    if (of_another && !seen) {
        put_words(out, " with ");
        put_someone(talk, about, AS_OBJECT, out);
    }
}

void grievance_words(const Talk *talk, Sym why, Writer *out)
{
    if (!why || !why->size) {
        put_words(out, "what you did");
    } else if (strcmp(why->text, "harm") == 0) {
        put_words(out, "the way you hurt me");
    } else if (wording_of(talk->world, why).talk && wording_of(talk->world, why).friendly) {
        put_words(out, "what you said");
    } else if (is_past(why->text)) {
        put_format(out, "the time you %s%s", why->text, strchr(why->text, ' ') ? "" : " me");
    } else if (is_id(why->text, why->size)) {
        kind_words(talk->world, "that", why->text, out);
    } else {
        put_noun(out, "the", why->text);
    }
}

static bool is_in_word(char c)
{
    return (unsigned char)c >= 0x80 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The size of the person's name, full or short, if `text` opens with it; else 0. A short name that
 * a capital follows is the start of someone else's. */
static size_t name_at(const World *world, const char *text, PersonId person)
{
    if (!person)
        return 0;
    Sym names[] = {identity(world, person)->name, person_short_name(world, person)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncmp(text, names[i]->text, names[i]->size) != 0)
            continue;
        const char *rest = text + names[i]->size;
        if (!is_in_word(*rest) && !(*rest == ' ' && rest[1] >= 'A' && rest[1] <= 'Z'))
            return names[i]->size;
    }
    return 0;
}

/* If `rest` opens with a verb that would not agree with "I" or "you", adds the form that does.
 * Returns how much of `rest` that replaces. */
static size_t put_agreeing_verb(const char *rest, bool first_person, Writer *out)
{
    static const char *const verbs[][3] = {
        {" is ", " are ", " am "}, {" was ", " were ", " was "}, {" has ", " have ", " have "}};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strncmp(rest, verbs[i][0], strlen(verbs[i][0])) == 0) {
            put_words(out, verbs[i][1 + first_person]);
            return strlen(verbs[i][0]);
        }
    }
    return 0;
}

void phrase_words(const Talk *talk, const char *phrase, Writer *out)
{
    const char *last_word = "";
    for (const char *at = phrase; *at;) {
        PersonId person = name_at(talk->world, at, talk->speaker) ? talk->speaker : talk->listener;
        size_t size = name_at(talk->world, at, person);
        if (size && strncmp(at + size, "'s", 2) == 0) {
            put_someone(talk, person, AS_OWNER, out);
            size += strlen("'s");
        } else if (size) {
            bool subject = opens_with_one_of(last_word, " what how why time way harm that ");
            put_someone(talk, person, subject ? AS_SUBJECT : AS_OBJECT, out);
            if (subject)
                size += put_agreeing_verb(at + size, person == talk->speaker, out);
        } else {
            size = strcspn(at, " ");
            size += at[size] == ' ';
            put_bytes(out, at, size);
            last_word = at;
        }
        at += size;
    }
}

void action_words(const Action *action, Writer *out)
{
    if (action->label || action->name)
        put_words(out, action_label(action)->text);
    else
        put_format(out, "\"%s\"", id_words(action->def.id->text).text);
}

void place_words(const Place *place, Writer *out)
{
    if (!place)
        put_words(out, "this place");
    else if (place->name || place->label)
        put_words(out, place_name(place)->text);
    else
        put_noun(out, "the", id_words(place->def.id->text).text);
}

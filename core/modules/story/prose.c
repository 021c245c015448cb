/* Sentences, with the people and places in them tagged. */
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/subject.h"
#include "core/modules/story/internal.h"
#include "core/modules/town/person.h"
#include <string.h>

enum { NAMES_IN_A_LIST = 4 };

void prose_add(Prose *prose, const char *words)
{
    put_words(&prose->text, words);
}

void prose_begin(Prose *prose)
{
    if (prose->text.size)
        prose_add(prose, " ");
    prose->sentence = prose->text.size;
}

static const Mention *last_mention(const Prose *prose)
{
    return prose->mentions.count ? &prose->mentions.at[prose->mentions.count - 1] : NULL;
}

/* Names keep their own case. */
static bool starts_with_name(const Prose *prose)
{
    for (uint32_t i = prose->mentions.count; i-- > 0;)
        if (prose->mentions.at[i].start <= prose->sentence)
            return prose->mentions.at[i].start == prose->sentence && prose->mentions.at[i].person;
    return false;
}

void prose_end(Prose *prose)
{
    Writer *text = &prose->text;
    if (text->size == prose->sentence) {
        text->size -= text->size > 0;
        return;
    }
    if (!starts_with_name(prose))
        capitalize(text, prose->sentence);
    /* Quoted words may bring their own full stop. */
    bool quoted = text->size > 1 && text->at[text->size - 1] == '"';
    if (!strchr(".!?", text->at[text->size - 1 - quoted]))
        prose_add(prose, ".");
}

bool prose_ends_with(const Prose *prose, const char *words)
{
    size_t size = strlen(words);
    const Mention *last = last_mention(prose);
    size_t from = last && last->end > prose->sentence ? last->end : prose->sentence;
    return prose->text.size >= from + size &&
           memcmp(prose->text.at + prose->text.size - size, words, size) == 0;
}

/* Whether a person named next would be a subject. In a list, they are what the last one was. */
static bool is_subject_next(const Prose *prose)
{
    static const char *const openers[] = {"Then ",   "then ", " that ",  " when ", "what ",
                                          " until ", " but ", "either ", " nor ",  " now ",
                                          ", and ",  "; ",    "the end "};
    const Mention *last = last_mention(prose);
    size_t gap = last && last->person ? prose->text.size - last->end : 0;
    if ((gap == 5 && prose_ends_with(prose, " and ")) || (gap == 2 && prose_ends_with(prose, ", ")))
        return prose->subject;
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if (prose_ends_with(prose, openers[i]))
            return true;
    return prose->text.size == prose->sentence;
}

PersonId tale_narrator(const Tale *tale)
{
    const StoryOptions *options = &tale->options;
    return options->voice != VOICE_FIRST ? NOBODY : options->as ? options->as : options->who;
}

void introduced_free(Introduced *introduced)
{
    index_free(&introduced->people);
    index_free(&introduced->short_names);
}

/* Returns the name to call them by. */
static Sym introduce(Prose *prose, PersonId person)
{
    Introduced *named = prose->tale->introduced ? prose->tale->introduced : &prose->introduced;
    Sym brief = person_short_name(prose->tale->world, person);
    uintptr_t bearers = index_get(&named->short_names, (uintptr_t)brief);
    if (index_get(&named->people, person))
        return bearers == 1 ? brief : identity(prose->tale->world, person)->name;
    index_put(&named->people, person, 1);
    index_put(&named->short_names, (uintptr_t)brief, bearers + 1);
    return identity(prose->tale->world, person)->name;
}

static void mention(Prose *prose, PersonId person, const char *words)
{
    size_t start = prose->text.size;
    prose_add(prose, words);
    vec_push(&prose->mentions, (Mention){start, prose->text.size, person});
}

void prose_person(Prose *prose, PersonId person)
{
    prose->subject = is_subject_next(prose);
    if (!person)
        prose_add(prose, "someone");
    else if (person == tale_narrator(prose->tale))
        mention(prose, person, prose->subject ? "I" : "me");
    else
        mention(prose, person, introduce(prose, person)->text);
}

void prose_owner(Prose *prose, PersonId person)
{
    if (person && person == tale_narrator(prose->tale)) {
        mention(prose, person, prose->text.size == prose->sentence ? "My" : "my");
    } else {
        prose_person(prose, person);
        prose_add(prose, "'s");
    }
}

/* The narrator comes last. */
void prose_people(Prose *prose, const People *people)
{
    PersonId narrator = tale_narrator(prose->tale);
    bool with_narrator = narrator && people_have(people, narrator);
    uint32_t others = people->count - with_narrator;
    uint32_t named = others > NAMES_IN_A_LIST ? NAMES_IN_A_LIST - 1 : others;
    uint32_t items = named + (named < others) + with_narrator;
    bool subject = prose->subject = is_subject_next(prose);
    const PersonId *next = people->at;
    for (uint32_t i = 0; i < items; i++) {
        prose_add(prose, i == 0 ? "" : i + 1 < items ? ", " : " and ");
        if (i < named) {
            next += with_narrator && *next == narrator;
            prose_person(prose, *next++);
        } else if (with_narrator && i + 1 == items) {
            mention(prose, narrator, subject ? "I" : "me");
        } else {
            put_format(&prose->text, "%u others", others - named);
        }
    }
}

/* The first of its people whose home this is, and whether it is that of all. */
static PersonId host_of(const World *world, const Beat *beat, const Place *place, bool *all)
{
    PersonId host = NOBODY;
    *all = true;
    for (uint32_t i = 0; i < beat->who.count + beat->with.count; i++) {
        PersonId person =
            i < beat->who.count ? beat->who.at[i] : beat->with.at[i - beat->who.count];
        bool theirs = person_lives(world, person) && person_at(world, person)->home == place;
        *all &= theirs;
        host = host || !theirs ? host : person;
    }
    return host;
}

static const char *preposition_for(const char *noun)
{
    static const char inside[] = " cellar field fields forest garden hall kitchen park room square"
                                 " street woods yard ";
    static const char upon[] = " bridge common green hill lane road ";
    return opens_with_one_of(noun, inside) ? " in "
           : opens_with_one_of(noun, upon) ? " on "
                                           : " at ";
}

static void mention_place(Prose *prose, const Place *place, const char *words)
{
    size_t start = prose->text.size;
    put_noun(&prose->text, "the", words);
    vec_push(&prose->mentions, (Mention){start, prose->text.size, .place = place});
}

void prose_place_name(Prose *prose, const Place *place)
{
    Writer name = {0};
    place_words(place, &name);
    mention_place(prose, place, writer_text(&name));
    writer_free(&name);
}

/* A home without a name of its own goes by whose it is. One that keeps hours is not just a home. */
void prose_place(Prose *prose, const Place *place, const Beat *beat)
{
    if (!place)
        return;
    bool all_live_there;
    PersonId host = host_of(prose->tale->world, beat, place, &all_live_there);
    bool keeps_hours = place->hours.from != place->hours.to;
    bool at_home = host && all_live_there && !keeps_hours;
    Writer name = {0};
    place_words(place, &name);
    const char *said = writer_text(&prose->text) + prose->sentence;
    const char *words = writer_text(&name), *last_word = strrchr(words, ' ');
    if (at_home && !strstr(said, " home")) {
        prose_add(prose, " at ");
        mention_place(prose, place, "home");
    } else if (!at_home && host && !keeps_hours && !place->name && !place->label) {
        prose_add(prose, " at ");
        prose_owner(prose, host);
        prose_add(prose, " ");
        mention_place(prose, place, "home");
    } else if (!at_home && !strstr(said, last_word ? last_word : words)) {
        bool numbered = *words >= '0' && *words <= '9';
        prose_add(prose, numbered ? " at " : preposition_for(last_word ? last_word + 1 : words));
        mention_place(prose, place, words);
    }
    writer_free(&name);
}

void prose_notice(Prose *prose, size_t from, PersonId person)
{
    const Mention *last = last_mention(prose);
    if (last && last->end > from)
        from = last->end;
    Sym name = person ? identity(prose->tale->world, person)->name : NULL;
    const char *text = writer_text(&prose->text);
    const char *found = name && *name->text ? strstr(text + from, name->text) : NULL;
    if (!found)
        return;
    size_t start = (size_t)(found - text);
    Sym called = introduce(prose, person), rest = sym(prose->tale->world, found + name->size);
    prose->text.size = start;
    mention(prose, person, called->text);
    prose_add(prose, rest->text);
}

void prose_notice_all(Prose *prose, HappeningRef happening)
{
    const World *world = prose->tale->world;
    for (size_t from = prose->sentence;; from = last_mention(prose)->end) {
        const char *text = writer_text(&prose->text), *earliest = NULL;
        PersonId first = NOBODY;
        for (size_t i = 0; i < json_array_size(happening->who); i++) {
            PersonId person = person_named(world, json_array_get(happening->who, i));
            Sym name = person ? identity(world, person)->name : NULL;
            const char *found = name && name->size ? strstr(text + from, name->text) : NULL;
            if (found && (!earliest || found < earliest)) {
                earliest = found;
                first = person;
            }
        }
        if (!first)
            return;
        prose_notice(prose, from, first);
    }
}

static void put_part(Writer *out, const char *text, Mention part)
{
    if (part.end <= part.start)
        return;
    put_object(out);
    put_textn(put_key(out, "text"), text + part.start, part.end - part.start);
    if (part.person)
        put_person(put_key(out, "person"), part.person);
    if (part.place)
        put_def(put_key(out, "place"), part.place);
    put_object_end(out);
}

void put_prose(Writer *out, const char *key, Prose *prose)
{
    const char *text = writer_text(&prose->text);
    size_t done = 0;
    put_textn(put_key(out, key), text, prose->text.size);
    put_array(put_key(out, "parts"));
    EACH (const Mention, named, prose->mentions) {
        if (named->start == named->end)
            continue;
        put_part(out, text, (Mention){done, named->start});
        put_part(out, text, *named);
        done = named->end;
    }
    put_part(out, text, (Mention){done, prose->text.size});
    put_array_end(out);
}

void prose_free(Prose *prose)
{
    writer_free(&prose->text);
    vec_free(&prose->mentions);
    introduced_free(&prose->introduced);
}

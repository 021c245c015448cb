#include "core/modules/speech/grammar.h"
#include "core/base/memory.h"
#include <string.h>

/* Word lists have a space before and after each word. */
static const char determiners[] =
    " the this that these those my your his her its our their home what how who ";
static const char articles[] = " a an some ";

static const char regular_verbs[] =
    " amble argue ask attack bake barter bathe betray borrow brawl brew bribe browse call carry"
    " carve chant chase cheat check cheer clean climb collect comfort cook count craft cry dance"
    " dawdle deliver dine doze dream dress drill duel exercise explore farm fetch fiddle fish"
    " fix flirt follow forage forge frolic gamble garden gather gaze gossip graze greet guard"
    " hammer harvest haul heal help hike hunt idle inspect insult jeer juggle kick knead laugh"
    " learn linger listen load loiter look lounge march meditate mend milk mine mingle mock"
    " mourn natter nurse paddle paint peddle perch perform pick pilfer plant play plough plow"
    " poach polish potter practice practise praise pray preach prowl prune punch rake ramble"
    " recite rehearse relax repair rescue rest roam row sail save search serve sew sketch smoke"
    " smuggle snack socialise socialize sow spy stock stroll study sulk supervise talk taunt"
    " tease tend thank threaten tidy tinker toil trade train travel visit wait walk wander warn"
    " wash watch water weed whittle work worship wrestle ";
/* Verbs whose last letter doubles before an ending. */
static const char doubling_verbs[] =
    " beg chat chop drop hug jog knit mop nap patrol plan rob scrub shop sip slap spar stop ";

static const struct Irregular {
    const char *verb, *past, *gerund;
} irregular_verbs[] = {
    {"break", "broke", "breaking"},   {"bring", "brought", "bringing"},
    {"build", "built", "building"},   {"buy", "bought", "buying"},
    {"catch", "caught", "catching"},  {"cut", "cut", "cutting"},
    {"dig", "dug", "digging"},        {"do", "did", "doing"},
    {"draw", "drew", "drawing"},      {"drink", "drank", "drinking"},
    {"drive", "drove", "driving"},    {"eat", "ate", "eating"},
    {"feed", "fed", "feeding"},       {"fight", "fought", "fighting"},
    {"find", "found", "finding"},     {"get", "got", "getting"},
    {"give", "gave", "giving"},       {"go", "went", "going"},
    {"hang", "hung", "hanging"},      {"have", "had", "having"},
    {"hide", "hid", "hiding"},        {"hit", "hit", "hitting"},
    {"keep", "kept", "keeping"},      {"leave", "left", "leaving"},
    {"lend", "lent", "lending"},      {"make", "made", "making"},
    {"meet", "met", "meeting"},       {"pay", "paid", "paying"},
    {"read", "read", "reading"},      {"ride", "rode", "riding"},
    {"run", "ran", "running"},        {"sell", "sold", "selling"},
    {"sing", "sang", "singing"},      {"sit", "sat", "sitting"},
    {"sleep", "slept", "sleeping"},   {"speak", "spoke", "speaking"},
    {"spin", "spun", "spinning"},     {"stand", "stood", "standing"},
    {"steal", "stole", "stealing"},   {"sweep", "swept", "sweeping"},
    {"swim", "swam", "swimming"},     {"take", "took", "taking"},
    {"teach", "taught", "teaching"},  {"tell", "told", "telling"},
    {"think", "thought", "thinking"}, {"throw", "threw", "throwing"},
    {"weave", "wove", "weaving"},     {"write", "wrote", "writing"},
};

enum { LONGEST_WORD = 15 };

/* The first word, in lower case and with a space on each side. Empty if it is too long to be in
 * any list. */
typedef struct {
    char spaced[LONGEST_WORD + 3];
    size_t size;
    const char *rest;
} FirstWord;

static FirstWord first_word(const char *words)
{
    size_t size = strcspn(words, " ");
    FirstWord word = {.rest = words + size};
    if (!size || size > LONGEST_WORD)
        return word;
    word.size = size;
    word.spaced[0] = word.spaced[size + 1] = ' ';
    memcpy(word.spaced + 1, words, size);
    if (*words >= 'A' && *words <= 'Z')
        word.spaced[1] += 'a' - 'A';
    return word;
}

static bool is_among(const FirstWord *word, const char *list)
{
    return word->size && strstr(list, word->spaced);
}

bool opens_with_one_of(const char *words, const char *list)
{
    FirstWord word = first_word(words);
    return is_among(&word, list);
}

static bool is_word(const FirstWord *word, const char *text)
{
    return word->spaced[1] == *text && strlen(text) == word->size &&
           memcmp(word->spaced + 1, text, word->size) == 0;
}

/* With at least two letters before it, so that "red" and "king" are not verbs. */
static bool has_ending(const FirstWord *word, const char *ending)
{
    size_t size = strlen(ending);
    return word->size >= size + 2 &&
           memcmp(word->spaced + 1 + word->size - size, ending, size) == 0;
}

static const struct Irregular *irregular_of(const FirstWord *word)
{
    for (size_t i = 0; i < COUNT_OF(irregular_verbs); i++)
        if (is_word(word, irregular_verbs[i].verb))
            return &irregular_verbs[i];
    return NULL;
}

IdWords id_words(const char *id)
{
    IdWords phrase = {0};
    size_t whole = strlen(id) < ID_LIMIT ? strlen(id) : ID_LIMIT;
    while (((unsigned char)id[whole] & 0xc0) == 0x80)
        whole--;
    size_t size = whole;
    while (size && strchr("0123456789_-", id[size - 1]))
        size--;
    if (size < 2)
        size = whole;
    for (size_t i = 0; i < size; i++)
        phrase.text[i] = (char)(strchr("_-.:", id[i]) ? ' ' : id[i]);
    return phrase;
}

void put_words(Writer *out, const char *words)
{
    put_bytes(out, words, strlen(words));
}

void put_noun(Writer *out, const char *determiner, const char *words)
{
    FirstWord word = first_word(words);
    bool named = *words < 'a' || *words > 'z' || strstr(words, "'s ");
    if (!named && is_among(&word, articles) && *word.rest)
        words = word.rest + 1;
    else if (named || is_among(&word, determiners))
        determiner = NULL;
    if (determiner) {
        put_words(out, determiner);
        put_words(out, " ");
    }
    put_words(out, words);
}

void put_indefinite(Writer *out, const char *noun)
{
    put_words(out, *noun && strchr("aeiou", *noun) ? "an " : "a ");
    put_words(out, noun);
}

static bool put_inflected(Writer *out, const FirstWord *word, bool past)
{
    const char *stem = word->spaced + 1;
    const struct Irregular *irregular = irregular_of(word);
    bool doubles = is_among(word, doubling_verbs);
    if (irregular) {
        put_words(out, past ? irregular->past : irregular->gerund);
    } else if (doubles || is_among(word, regular_verbs)) {
        char last = stem[word->size - 1];
        bool y_turns = past && last == 'y' && !strchr("aeiou", stem[word->size - 2]);
        put_bytes(out, stem, word->size - (last == 'e' || y_turns));
        put_bytes(out, &last, doubles);
        put_words(out, y_turns ? "ied" : past ? "ed" : "ing");
    } else {
        return false;
    }
    put_words(out, word->rest);
    return true;
}

static bool put_as_it_is(Writer *out, const FirstWord *word)
{
    put_bytes(out, word->spaced + 1, word->size);
    put_words(out, word->rest);
    return true;
}

bool is_past(const char *words)
{
    FirstWord word = first_word(words);
    for (size_t i = 0; i < COUNT_OF(irregular_verbs); i++)
        if (is_word(&word, irregular_verbs[i].past))
            return true;
    return has_ending(&word, "ed") && !has_ending(&word, "eed");
}

bool put_past(Writer *out, const char *words)
{
    FirstWord word = first_word(words);
    return put_inflected(out, &word, true) || (is_past(words) && put_as_it_is(out, &word));
}

bool put_gerund(Writer *out, const char *words)
{
    FirstWord word = first_word(words);
    return put_inflected(out, &word, false) ||
           (has_ending(&word, "ing") && put_as_it_is(out, &word));
}

void capitalize(Writer *out, size_t offset)
{
    if (offset < out->size && out->at[offset] >= 'a' && out->at[offset] <= 'z')
        out->at[offset] += 'A' - 'a';
}

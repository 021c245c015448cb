#include "core/modules/speech/grammar.h"
#include "core/base/memory.h"
#include <string.h>

/* Word lists have a space before and after each word. */
static const char determiners[] =
    " the this that these those my your his her its our their home what how who being ";
static const char articles[] = " a an some ";

static const char irregular_pasts[] =
    " ate bought broke brought built caught cut did drank drew drove dug fed fought found gave got"
    " had hid hit hung kept left lent made met paid ran read rode sang sat slept sold spoke spun"
    " stole stood swam swept taught thought threw told took went wove wrote ";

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

/* With at least two letters before it, so that "red" is not a verb. */
static bool has_ending(const FirstWord *word, const char *ending)
{
    size_t size = strlen(ending);
    return word->size >= size + 2 &&
           memcmp(word->spaced + 1 + word->size - size, ending, size) == 0;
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

bool is_past(const char *words)
{
    FirstWord word = first_word(words);
    return is_among(&word, irregular_pasts) ||
           (has_ending(&word, "ed") && !has_ending(&word, "eed"));
}

void capitalize(Writer *out, size_t offset)
{
    if (offset < out->size && out->at[offset] >= 'a' && out->at[offset] <= 'z')
        out->at[offset] += 'A' - 'a';
}

/* Just enough English to set a world's ids and labels in a sentence. Their words are never
 * inflected: where a sentence needs a form that the world did not give, use one that needs none. */
#pragma once
#include "core/base/writer.h"

typedef struct {
    char text[ID_LIMIT + 1];
} IdWords;

/* An id as words: "old_mill2" is "old mill". */
IdWords id_words(const char *id);

/* Adds bare text. */
void put_words(Writer *out, const char *words);

/* With `determiner` in place of its "a", or before it if it has none and is not a name:
 * "an argument" and "argument" both give "that argument", but "Mill Lane" stays. */
void put_noun(Writer *out, const char *determiner, const char *words);

/* After "a" or "an". */
void put_indefinite(Writer *out, const char *noun);

/* `list` is in lower case, with a space before and after each word. */
bool opens_with_one_of(const char *words, const char *list);
/* Whether the first word is in the past tense. */
bool is_past(const char *words);

/* Makes a capital of the letter at `offset`, if there is one from a to z. */
void capitalize(Writer *out, size_t offset);

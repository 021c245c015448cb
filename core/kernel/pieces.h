/* The members of a JSON object, with their values left as text. A saved game is read this way, a
 * piece at a time, because a tree of the whole would take ten times the room of its text. The
 * punctuation between pieces is checked here, and each piece when it is parsed. */
#pragma once
#include "core/base/json.h"

/* For a whole document, before it is cut up: refuses bytes that JSON allows nowhere. */
bool pieces_check_bytes(JsonText document, Errors *errors);

/* Visits each member in turn, until `visit` fails. Refuses text that is not one complete object.
 * It is for `visit` to refuse a repeated key. */
typedef bool (*VisitPiece)(void *context, const char *key, JsonText value, const Path *at);
bool pieces_visit(JsonText object, VisitPiece visit, void *context, const Path *at, Errors *errors);

/* NULL, with an error at `at`, if the piece is absent or malformed. */
json_t *piece_parse(JsonText text, const Path *at, Errors *errors);

/* An object's members, to be taken by name. */
typedef struct {
    json_t *positions; /* The key of each member not yet taken -> its index in `values`. */
    VEC(JsonText) values;
} Pieces;

/* Refuses a repeated key too. `pieces` needs pieces_free whether or not this succeeds. */
bool pieces_open(Pieces *pieces, JsonText object, const Path *at, Errors *errors);
/* Its `at` is NULL if there is no such member. */
JsonText pieces_take(Pieces *pieces, const char *key);
/* Refuses any member that was not taken. */
bool pieces_refuse_rest(const Pieces *pieces, const Path *at, Errors *errors);
/* Accepts the members that were not taken, if they are well-formed. */
bool pieces_skip_rest(const Pieces *pieces, const Path *at, Errors *errors);
void pieces_free(Pieces *pieces);

/* From JSON to described structs. Reading goes on after a mistake, so that all are reported. */
#pragma once
#include "core/schema/names.h"

typedef struct {
    const Codec *codec;
    json_t *json;
    void *value;
} SharedValue;

struct Reader {
    const World *world;
    Errors *errors;
    bool resolve;  /* Write defaults into the JSON, and take comments out of it. JSON that is
                      resolved already must not be written to, since threads may share it. */
    bool stored;   /* The JSON is kith's own, so it may name people who have left. */
    bool state;    /* The JSON is saved state: an absent member is empty, not its default, and only
                      validate.h applies bounds. */
    Fixed now;     /* With `state`: the time at which it was saved. */
    int32_t rules; /* With `state`: the rules under which it was saved. */
    /* Defaults, parsed once. */
    Index initials;
    VEC(json_t *) parsed;
    /* With `shares`, equal JSON is read only once by a `shareable` codec. The world's definitions
     * must keep their ids until reader_free. */
    bool shares;
    VEC(SharedValue) shared;
    Index shared_by_hash; /* Its place, plus 1. */
};

void reader_free(Reader *reader);

/* `value` starts zeroed, and needs struct_free or field_free whether or not these succeed. */
bool read_struct(Reader *reader, const Type *type, json_t *json, void *value, const Path *at);
bool read_field(Reader *reader, const Field *field, json_t *json, void *value, const Path *at);

/* One field of the struct at `base`; in a map, the value of the entry there. */
bool read_member(Reader *reader, const Field *field, json_t *json, void *base, const Path *at);
bool read_entry_value(Reader *reader, const Type *entry, json_t *json, void *base, const Path *at);

/* One object whose keys are shared among several structs. */
typedef struct {
    const Type *type;
    void *value;
} Share;
bool read_shared(Reader *reader, const Share *shares, size_t count, json_t *json, const Path *at);

/* These give NOBODY or NULL after reporting an unknown id with the nearest known one. */
PersonId resolve_person(Reader *reader, Sym id, bool gone_too, const Path *at);
void *resolve_def(Reader *reader, const Table *table, Sym id, const Path *at);
/* Gives -1 after reporting an unknown word with the nearest known one. */
int resolve_word(Reader *reader, const char *const *words, const char *word, const Path *at);

/* must be <wanted>, not a string */
bool refuse_type(Reader *reader, const json_t *json, const char *wanted, const Path *at);

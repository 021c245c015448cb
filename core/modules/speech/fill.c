/* Filling a line in: its slots, such as {place}, and its alternatives, such as {Well|Now}. */
#include "core/modules/relations/relations.h"
#include "core/modules/speech/grammar.h"
#include "core/modules/speech/internal.h"
#include "core/modules/town/person.h"
#include <string.h>

typedef struct {
    const Ctx *ctx;
    const char *subject;
    Stream stream;
    Writer *out;
} Filling;

static bool take(const char **text, const char *slot)
{
    bool found = (*text)[1] == slot[1] && strncmp(*text, slot, strlen(slot)) == 0;
    *text += found ? strlen(slot) : 0;
    return found;
}

static bool starts_sentence(const Writer *out)
{
    return !out->size || (out->size > 1 && out->at[out->size - 1] == ' ' &&
                          strchr(".?!", out->at[out->size - 2]));
}

static const char *name_of(const World *world, PersonId person)
{
    return person ? identity(world, person)->name->text : "someone";
}

static const char *short_name_of(const World *world, PersonId person)
{
    return person ? person_short_name(world, person)->text : "someone";
}

/* What the speaker calls the listener. NULL for someone whom they do not know, and for a grown
 * relative, who may be a parent. */
static const char *form_of_address(Filling *filling)
{
    static const char *const endearments[] = {"love", "dear"};
    const World *world = filling->ctx->world;
    PersonId speaker = filling->ctx->person, listener = filling->ctx->target;
    if (!relation_find(world, speaker, listener))
        return NULL;
    if (are_partners(world, speaker, listener))
        return endearments[draw_index(&filling->stream, COUNT_OF(endearments))];
    bool family = is_child(world, speaker) ? are_kin(world, speaker, listener)
                                           : blood_kin(world, speaker, listener);
    return family && !is_child(world, listener) ? NULL : short_name_of(world, listener);
}

static void put_address(Filling *filling)
{
    const char *address = draw_index(&filling->stream, 3) ? NULL : form_of_address(filling);
    if (address) {
        put_words(filling->out, ", ");
        put_words(filling->out, address);
    }
}

/* Writes what the slot at `text` stands for, and returns what follows it. NULL if it is no slot. */
static const char *fill_slot(Filling *filling, const char *text)
{
    const Ctx *ctx = filling->ctx;
    Writer *out = filling->out;
    if (take(&text, "{address}")) {
        put_address(filling);
    } else if (take(&text, "{subject}")) {
        size_t start = out->size;
        bool capital = starts_sentence(out);
        put_words(out, filling->subject ? filling->subject : "that");
        if (capital)
            capitalize(out, start);
    } else if (take(&text, "{name}")) {
        put_words(out, name_of(ctx->world, ctx->person));
    } else if (take(&text, "{target}")) {
        put_words(out, name_of(ctx->world, ctx->target));
    } else if (take(&text, "{name.short}")) {
        put_words(out, short_name_of(ctx->world, ctx->person));
    } else if (take(&text, "{target.short}")) {
        put_words(out, short_name_of(ctx->world, ctx->target));
    } else if (take(&text, "{place}")) {
        place_words(ctx->place ? ctx->place : person_place(ctx->world, ctx->person), out);
    } else {
        return NULL;
    }
    return text;
}

/* The "|" or "}" that ends the alternative at `text`. NULL if none does, or if it holds braces that
 * could not be a slot. */
static const char *alternative_end(const char *text)
{
    for (;; text++) {
        text = strpbrk(text, "{|}");
        if (!text || *text != '{')
            return text;
        text = strpbrk(text + 1, "{|}");
        if (!text || *text != '}')
            return NULL;
    }
}

static void fill_span(Filling *filling, const char *text, const char *end);

/* Writes one of the alternatives at `text`, and returns what follows them. NULL if there are none.
 * Alternatives do not nest, so this recurs only once. */
static const char *fill_alternatives(Filling *filling, const char *text)
{
    uint32_t count = 0;
    const char *close = text;
    for (; close && *close != '}'; count++)
        close = alternative_end(close + 1);
    if (!close || count < 2)
        return NULL;
    for (uint32_t skips = draw_index(&filling->stream, count); skips; skips--)
        text = alternative_end(text + 1);
    fill_span(filling, text + 1, alternative_end(text + 1));
    return close + 1;
}

static void fill_span(Filling *filling, const char *text, const char *end)
{
    for (const char *brace; (brace = memchr(text, '{', (size_t)(end - text)));) {
        put_bytes(filling->out, text, (size_t)(brace - text));
        text = fill_slot(filling, brace);
        if (!text)
            text = fill_alternatives(filling, brace);
        if (!text) {
            put_bytes(filling->out, brace, 1);
            text = brace + 1;
        }
    }
    put_bytes(filling->out, text, (size_t)(end - text));
}

const char *speech_fill(const Ctx *ctx, Sym text, const char *subject, Writer *out)
{
    if (!text)
        return NULL;
    writer_clear(out);
    Stream throwaway = keyed_stream(ctx->world, moment_salt(ctx->world, ctx->person), text->hash);
    fill_span(&(Filling){ctx, subject, throwaway, out}, text->text, text->text + text->size);
    return writer_text(out);
}

static bool read_words(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    if (json_is_string(json))
        *(const char **)value = sym(reader->world, json_string_value(json))->text;
    return json_is_string(json) || json_is_null(json) || refuse_type(reader, json, "text", at);
}

static void write_words(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_text(out, *(const char *const *)value);
}

static void pack_words(Packer *packer, const void *value)
{
    pack_text(packer, *(const char *const *)value);
}

static void unpack_words(Writer *out, const uint64_t **words)
{
    put_text(out, unpack_text(words));
}

const Codec words_codec = {.name = "text",
                           .schema = "{\"type\": [\"string\", \"null\"]}",
                           .read = read_words,
                           .write = write_words,
                           .pack = pack_words,
                           .unpack = unpack_words};

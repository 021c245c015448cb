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

static void put_subject(Filling *filling)
{
    size_t start = filling->out->size;
    bool capital = starts_sentence(filling->out);
    put_words(filling->out, filling->subject ? filling->subject : "that");
    if (capital)
        capitalize(filling->out, start);
}

static void put_piece(Filling *filling, const Piece *piece)
{
    const Ctx *ctx = filling->ctx;
    Writer *out = filling->out;
    switch (piece->kind) {
    case PIECE_ADDRESS:
        put_address(filling);
        break;
    case PIECE_SUBJECT:
        put_subject(filling);
        break;
    case PIECE_NAME:
    case PIECE_TARGET:
        put_words(out, name_of(ctx->world, piece->kind == PIECE_NAME ? ctx->person : ctx->target));
        break;
    case PIECE_SHORT_NAME:
        put_words(out, short_name_of(ctx->world, ctx->person));
        break;
    case PIECE_SHORT_TARGET:
        put_words(out, short_name_of(ctx->world, ctx->target));
        break;
    case PIECE_PLACE:
        place_words(ctx->place ? ctx->place : person_place(ctx->world, ctx->person), out);
        break;
    default:
        put_bytes(out, piece->text, piece->size);
    }
}

bool speech_names_subject(const World *world, Sym text)
{
    const Piece *piece = pieces_of(world, text);
    while (piece->kind != PIECE_END && piece->kind != PIECE_SUBJECT)
        piece++;
    return piece->kind == PIECE_SUBJECT;
}

const char *speech_fill(const Ctx *ctx, Sym text, const char *subject, Writer *out)
{
    return speech_fill_by(ctx, text, subject, moment_salt(ctx->world, ctx->person), out);
}

const char *speech_fill_by(const Ctx *ctx, Sym text, const char *subject, uint64_t salt,
                           Writer *out)
{
    if (!text)
        return NULL;
    writer_clear(out);
    Stream throwaway = keyed_stream(ctx->world, salt, text->hash);
    Filling filling = {ctx, subject, throwaway, out};
    uint32_t drawn = 0;
    for (const Piece *piece = pieces_of(ctx->world, text); piece->kind != PIECE_END; piece++) {
        if (piece->kind == PIECE_DRAW)
            drawn = 1 + draw_index(&filling.stream, piece->size);
        else if (!piece->alternative || piece->alternative == drawn)
            put_piece(&filling, piece);
    }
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

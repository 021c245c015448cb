/* The secrets that a world file declares. Each is made when it is declared, as by the input. */
#include "core/modules/gossip/internal.h"

typedef struct {
    Def def;
    Secret secret;
} OpeningSecret;

/* A definition outlasts the people that it names. */
static const Field content_fields[] = {
    {FIELD("about", Secret, about, KIND_PERSON), .flags = REQUIRED | GONE_TOO,
     .doc = "Whose secret it is."},
    {FIELD("key", Secret, key, KIND_TEXT), .flags = REQUIRED | NOT_EMPTY,
     .doc = "The key of the belief."},
    {FIELD("value", Secret, value, KIND_VALUE), .initial = "true", .doc = "Its value."},
    {FIELD("knownBy", Secret, known_by, KIND_LIST),
     .item = ITEM(PersonId, KIND_PERSON, .flags = REQUIRED | GONE_TOO), .doc = "Who knows it."},
};
static const Type content_type = {TYPE_NAMED("DeclaredSecret", Secret, content_fields)};

static const Field opening_fields[] = {
    {FIELD("id", OpeningSecret, def.id, KIND_ID), .flags = REQUIRED, .doc = "A name for it."},
    {FIELD("secret", OpeningSecret, secret, KIND_STRUCT), .type = &content_type, .flags = REQUIRED,
     .doc = "What it is, and who knows it."},
};

const Table secret_table = {
    .name = "secrets",
    .noun = "secret",
    .doc = "The secrets that the world begins with, as the input `gossip.secret` takes them.",
    .type = &(const Type){TYPE(OpeningSecret, opening_fields)},
};

void opening_secrets_validate(Reader *reader)
{
    const GossipState *gossip = gossip_state(reader->world);
    Index by_key = {0};
    uint32_t count = gossip->secrets.count;
    EACH (Def *const, def, rows_of(reader->world, &secret_table)->all) {
        if (!(*def)->fresh || reader->stored)
            continue;
        Sym key = ((const OpeningSecret *)*def)->secret.key;
        const Secret *kept = index_find(&gossip->secret_by_key, key);
        const Def *declared = index_find(&by_key, key);
        Sym holder = declared ? declared->id : kept ? kept->id : (*def)->id;
        count += !find_by_sym(&gossip->secrets, (*def)->id);
        if (holder != (*def)->id)
            refuse_def(reader, *def, "secret", "has the same key as the secret \"%s\"",
                       holder->text);
        else if (count > SECRET_LIMIT)
            refuse_def(reader, *def, "id", "a world keeps at most %d secrets", SECRET_LIMIT);
        index_link(&by_key, key, *def);
    }
    index_free(&by_key);
}

void opening_secrets_keep(World *world, const json_t *given)
{
    if (!given)
        return;
    EACH (Def *const, def, rows_of(world, &secret_table)->all) {
        const Secret *declared = &((const OpeningSecret *)*def)->secret;
        if (!(*def)->fresh || !person_lives(world, declared->about))
            continue;
        Secret secret = {(*def)->id, declared->about, declared->key, declared->value};
        EACH (const PersonId, knower, declared->known_by)
            if (person_lives(world, *knower))
                vec_push(&secret.known_by, *knower);
        secret_keep(world, &secret);
        vec_free(&secret.known_by);
    }
}

/* A secret is a belief that is told only out of spite, with a list of who knows it. */
#include "core/modules/gossip/internal.h"

static const Field secret_fields[] = {
    {FIELD("id", Secret, id, KIND_ID), .doc = "Its id."},
    {FIELD("exposed", Secret, exposed, KIND_BOOL), .doc = "Whether it has been exposed."},
    {FIELD("about", Secret, about, KIND_PERSON), .flags = REQUIRED | NOT_EMPTY | LIVING,
     .doc = "Whose secret it is."},
    {FIELD("key", Secret, key, KIND_TEXT), .flags = REQUIRED | NOT_EMPTY,
     .doc = "The key of the belief."},
    {FIELD("value", Secret, value, KIND_VALUE), .initial = "true", .doc = "Its value."},
    {FIELD("knownBy", Secret, known_by, PERSON_LIST), .flags = LIVING, .doc = "Who knows it."},
};
const Type secret_type = {TYPE(Secret, secret_fields)};

/* As an input gives it: without the first two fields. */
const Type given_secret_type = {.name = "GivenSecret",
                                .size = sizeof(Secret),
                                .count = COUNT_OF(secret_fields) - 2,
                                .fields = secret_fields + 2};

static const Field exposed_fields[] = {
    {FIELD("about", Secret, about, KIND_PERSON), .doc = "Whose secret it was."},
    {FIELD("key", Secret, key, KIND_TEXT), .doc = "The key of the belief."},
};
const EventType exposed_event = {
    .name = "gossip:exposed",
    .doc = "A secret came to be known by `exposedAt` people.",
    .data = &(const Type){TYPE(Secret, exposed_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.7,
    .tell = "{about}'s secret got out|what {about} had kept hidden was hidden no longer",
};

void secrets_index(World *world)
{
    GossipState *gossip = gossip_state(world);
    gossip->revision++;
    gossip->keys.count = 0;
    index_free(&gossip->secret_by_key);
    EACH (Secret, secret, gossip->secrets)
        index_link(&gossip->secret_by_key, secret->key, secret);
}

/* `known_by` is searched as a map, so it must be in order. */
void secrets_validate(Reader *reader)
{
    EACH (const Secret, secret, gossip_state(reader->world)->secrets) {
        for (uint32_t i = 1; i < secret->known_by.count; i++) {
            if (secret->known_by.at[i - 1] < secret->known_by.at[i])
                continue;
            refuse_state(reader, MODULE_GOSSIP, "secrets", NOBODY,
                         "`knownBy` of \"%s\" must follow the roster's order, with nobody twice",
                         secret->id->text);
            return;
        }
    }
}

PersonId secret_known_to(const World *world, PersonId person, Sym key)
{
    const Secret *secret = index_find(&gossip_state(world)->secret_by_key, key);
    return secret && find_by_person(&secret->known_by, person) ? secret->about : NOBODY;
}

void secret_heard(World *world, Secret *secret, PersonId hearer)
{
    put_by_person(&secret->known_by, hearer);
    if (secret->exposed || secret->known_by.count < (uint32_t)gossip_settings(world)->exposed_at)
        return;
    secret->exposed = true;
    emit(world, &exposed_event, secret);
}

void secret_keep(World *world, const Secret *secret)
{
    Secret *kept = put_by_sym(&gossip_state(world)->secrets, secret->id);
    vec_free(&kept->known_by);
    *kept = (Secret){secret->id, secret->about, secret->key, value_stored(secret->value)};
    secrets_index(world);
    EACH (const PersonId, knower, secret->known_by) {
        mind_believe(world, *knower,
                     &(News){.key = kept->key, .value = kept->value, .strength = 1});
        secret_heard(world, kept, *knower);
    }
}

/* A secret ends with its subject, and what others believe of it is ordinary news from then on. */
void secrets_leave(World *world, PersonId person)
{
    GossipState *gossip = gossip_state(world);
    uint32_t before = gossip->secrets.count;
    for (uint32_t i = before; i-- > 0;) {
        Secret *secret = &gossip->secrets.at[i];
        const PersonId *knower = find_by_person(&secret->known_by, person);
        if (knower)
            vec_remove(&secret->known_by, knower - secret->known_by.at);
        if (secret->about == person) {
            vec_free(&secret->known_by);
            vec_remove(&gossip->secrets, i);
        }
    }
    if (gossip->secrets.count != before)
        secrets_index(world);
}

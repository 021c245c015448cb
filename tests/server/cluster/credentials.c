/* A key's text is base 32 of a prefix, its bytes and a CRC-16. A JWT is signed with Ed25519. */
#include "tests/server/cluster/credentials.h"
#include "tests/support/process.h"
#include <nettle/base64.h>
#include <nettle/eddsa.h>
#include <stdlib.h>

typedef struct {
    uint8_t secret[ED25519_KEY_SIZE], public[ED25519_KEY_SIZE];
    const char *name, *seed;
} Key;

static const char *key_text(const uint8_t *prefix, size_t prefix_size, const uint8_t *key)
{
    uint8_t bytes[ED25519_KEY_SIZE + 5] = {0};
    size_t size = prefix_size + ED25519_KEY_SIZE;
    memcpy(bytes, prefix, prefix_size);
    memcpy(bytes + prefix_size, key, ED25519_KEY_SIZE);
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum ^= (unsigned)bytes[i] << 8;
        for (int bit = 0; bit < 8; bit++)
            sum = (sum << 1 ^ (sum & 0x8000 ? 0x1021 : 0)) & 0xffff;
    }
    bytes[size++] = (uint8_t)sum;
    bytes[size++] = (uint8_t)(sum >> 8);
    char text[64] = "";
    for (size_t bit = 0; bit < 8 * size; bit += 5)
        text[bit / 5] =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[(bytes[bit / 8] << 8 | bytes[bit / 8 + 1]) >>
                                                   (11 - bit % 8) &
                                               31];
    return text_of("%s", text);
}

/* `kind` is the letter that its name starts with. */
static Key key_new(char kind)
{
    Key key;
    arc4random_buf(key.secret, sizeof key.secret);
    ed25519_sha512_public_key(key.public, key.secret);
    int letter = kind - 'A';
    key.name = key_text((uint8_t[]){(uint8_t)(letter << 3)}, 1, key.public);
    key.seed =
        key_text((uint8_t[]){(uint8_t)(('S' - 'A') << 3 | letter >> 2), (uint8_t)(letter << 6)}, 2,
                 key.secret);
    return key;
}

static const char *base64url(const void *bytes, size_t size)
{
    char text[2048];
    struct base64_encode_ctx encoder;
    base64url_encode_init(&encoder);
    size_t length = base64_encode_update(&encoder, text, size, bytes);
    text[length + base64_encode_final(&encoder, text + length)] = '\0';
    return text_of("%.*s", (int)strcspn(text, "="), text);
}

static const char *jwt(const Key *issuer, const Key *subject, const char *claims)
{
    const char *head = dumped(parsed("{'typ': 'JWT', 'alg': 'ed25519-nkey'}"));
    const char *body = dumped(parsed("{'iss': '%s', 'sub': '%s', 'nats': {'version': 2, %s}}",
                                     issuer->name, subject->name, claims));
    const char *text =
        text_of("%s.%s", base64url(head, strlen(head)), base64url(body, strlen(body)));
    uint8_t signature[ED25519_SIGNATURE_SIZE];
    ed25519_sha512_sign(issuer->public, issuer->secret, strlen(text), (const uint8_t *)text,
                        signature);
    return text_of("%s.%s", text, base64url(signature, sizeof signature));
}

static void write_creds(const char *name, const char *token, const Key *key)
{
    write_file(name,
               "-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n"
               "-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n",
               token, key->seed);
}

#define UNLIMITED "'subs': -1, 'data': -1, 'payload': -1"

void write_credentials(void)
{
    Key top = key_new('O'), system = key_new('A'), account = key_new('A');
    Key user = key_new('U'), stranger = key_new('U');
    write_file("operator.conf",
               "operator: '%s'\nsystem_account: %s\nresolver: MEMORY\n"
               "resolver_preload: {\n%s: '%s'\n%s: '%s'\n}\n",
               jwt(&top, &top, "'type': 'operator'"), system.name, system.name,
               jwt(&top, &system, "'type': 'account'"), account.name,
               jwt(&top, &account,
                   "'type': 'account', 'limits': {" UNLIMITED ", 'conn': -1, 'disk_storage': -1,"
                   " 'streams': -1, 'consumer': -1}"));
    const char *token = jwt(&account, &user, "'type': 'user', " UNLIMITED);
    write_creds("user.creds", token, &user);
    write_creds("stranger.creds", token, &stranger);
}

#include "api/access/secret.h"
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "kith."

enum { SECRET_BYTES = 32 };

bool token_mint(const char *world, TokenText *token)
{
    uint8_t random[TOKEN_ID_SIZE / 2 + SECRET_BYTES];
    char digits[2 * sizeof random + 1] = {0};
    if (getentropy(random, sizeof random) != 0)
        return false;
    base16_encode_update(digits, sizeof random, random);
    snprintf(token->text, sizeof token->text, PREFIX "%s.%.*s.%s", world, TOKEN_ID_SIZE, digits,
             digits + TOKEN_ID_SIZE);
    return true;
}

bool token_is_claimed(const char *text)
{
    return strncmp(text, PREFIX, strlen(PREFIX)) == 0;
}

bool token_key(const char *text, TokenKey *key)
{
    *key = (TokenKey){0};
    if (sscanf(text, PREFIX "%64[^.].%16[^.]", key->world, key->id) != 2)
        return false;
    struct sha256_ctx hasher;
    uint8_t hash[SHA256_DIGEST_SIZE];
    sha256_init(&hasher);
    sha256_update(&hasher, strlen(text), (const uint8_t *)text);
    sha256_digest(&hasher, sizeof hash, hash);
    base16_encode_update(key->hash, sizeof hash, hash);
    return true;
}

bool token_has_hash(const TokenKey *key, const char *hash)
{
    return hash && strlen(hash) == sizeof key->hash - 1 &&
           memeql_sec(key->hash, hash, sizeof key->hash);
}

/* A world's token as text: "kith.<world>.<id>.<secret>". The world and the id find its row, which
 * holds only the SHA-256 of the whole. The secret is 256 random bits, so the hash need not be slow.
 */
#pragma once
#include <stdbool.h>

enum { TOKEN_ID_SIZE = 16 };

typedef struct {
    char world[65], id[TOKEN_ID_SIZE + 1];
    char hash[65];
} TokenKey;

typedef struct {
    char text[160];
} TokenText;

/* False if the system has no randomness to give. */
bool token_mint(const char *world, TokenText *token);
/* Whether the text begins like a world's token. It may still be malformed. */
bool token_is_claimed(const char *text);
/* False if it is malformed. */
bool token_key(const char *text, TokenKey *key);
/* In constant time. `hash` may be NULL. */
bool token_has_hash(const TokenKey *key, const char *hash);

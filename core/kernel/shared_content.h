/* What worlds with like definitions would otherwise each parse and keep: interned text, and the
 * rows of their tables as JSON. It is taken from one world and never changes, so worlds on any
 * thread may use it. It changes no result. */
#pragma once
#include "core/kernel/world.h"

/* Text that leaves out the rows that shared content has. */
typedef struct {
    Writer own;
    VEC(struct BorrowedText {
        size_t before; /* It belongs before this byte of `own`. */
        JsonText text;
    })
    borrowed;
} SharingText;

/* Frees the world. */
SharedContent *content_of(World *world);
/* After every world that uses it. NULL is allowed. */
void content_free(SharedContent *content);
const Symbols *content_symbols(const SharedContent *content);

/* Parses stored definitions. The rows that `content` has are its own, and must not be changed.
 * NULL if they are not sound JSON. */
json_t *content_parse(const SharedContent *content, JsonText definitions);

/* Drops from `text`, which borrows nothing yet, the rows that `content` has. */
void sharing_text_borrow(SharingText *text, const SharedContent *content);
/* Appends all of it. It allocates nothing if `out` drains. */
void put_sharing_text(Writer *out, const SharingText *text);
void sharing_text_free(SharingText *text);

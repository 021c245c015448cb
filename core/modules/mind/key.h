/* The key of a belief, as a term or an effect gives it. `{person}` and `{target}` in it stand for
 * their ids. As the key's subject they need no braces: `did:target:theft`. */
#pragma once
#include "core/lang/term.h"

bool belief_key_bind(Reader *reader, Arg *arg, const Path *at);
#define BELIEF_KEY .arg = {.kind = ARG_TEXT, .bind = belief_key_bind}

/* NULL if it names a target, and there is none. */
Sym belief_key(const Ctx *ctx, const Arg *arg);

/* A key with placeholders is kept in Arg.first, with each of them in braces. */
#include "core/modules/mind/key.h"
#include <string.h>

static const char *const placeholders[] = {"{person}", "{target}"};
enum { PLACEHOLDER_SIZE = sizeof "{person}" - 1, WORD_SIZE = PLACEHOLDER_SIZE - 2 };

/* Which placeholder the text starts with, or -1. */
static int placeholder_at(const char *text)
{
    for (int i = 0; i < (int)COUNT_OF(placeholders); i++)
        if (strncmp(text, placeholders[i], PLACEHOLDER_SIZE) == 0)
            return i;
    return -1;
}

static Sym with_subject_in_braces(const World *world, Sym key)
{
    const char *colon = strchr(key->text, ':');
    if (!colon || strcspn(colon + 1, ":") != WORD_SIZE)
        return key;
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        if (strncmp(colon + 1, placeholders[i] + 1, WORD_SIZE) == 0)
            return sym_format(world, "%.*s:%s%s", (int)(colon - key->text), key->text,
                              placeholders[i], colon + 1 + WORD_SIZE);
    return key;
}

bool belief_key_bind(Reader *reader, Arg *arg, const Path *at)
{
    Sym key = with_subject_in_braces(reader->world, arg->text);
    for (const char *brace = key->text; (brace = strchr(brace, '{')); brace++) {
        if (placeholder_at(brace) >= 0)
            arg->first = key;
        else if (!reader->stored)
            return refuse(reader->errors, at,
                          "\"%s\" may hold only the placeholders {person} and {target}",
                          arg->text->text);
    }
    return true;
}

Sym belief_key(const Ctx *ctx, const Arg *arg)
{
    if (!arg->first)
        return arg->text;
    Writer out = {0};
    bool whole = true;
    for (const char *rest = arg->first->text; *rest && whole;) {
        int which = placeholder_at(rest);
        PersonId person = which ? ctx->target : ctx->person;
        if (which < 0)
            put_bytes(&out, rest, 1);
        else if (person)
            put_format(&out, "%s", identity(ctx->world, person)->key->text);
        else
            whole = false;
        rest += which < 0 ? 1 : PLACEHOLDER_SIZE;
    }
    Sym key = whole ? sym(ctx->world, writer_text(&out)) : NULL;
    writer_free(&out);
    return key;
}

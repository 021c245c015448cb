/* The one list of modules. Hooks and upkeep run in this order. */
#pragma once

/* clang-format off */
#define MODULES(X)             \
    X(KERNEL, kernel)          \
    X(LANG, lang)              \
    X(TOWN, town)              \
    X(RELATIONS, relations)    \
    X(MIND, mind)              \
    X(MONEY, money)            \
    X(GOSSIP, gossip)          \
    X(SPEECH, speech)          \
    X(GENES, genes)            \
    X(LIFE, life)              \
    X(HARM, harm)              \
    X(EXCHANGE, exchange)      \
    X(MAP, map)                \
    X(MARKET, market)          \
    X(RECIPE, recipe)          \
    X(KNOWLEDGE, knowledge)    \
    X(BALL, ball)              \
    X(PLOTS, plots)            \
    X(STORY, story)            \
    X(BRIEF, brief)
/* clang-format on */

#define MODULE_NUMBER(NAME, name) MODULE_##NAME,
enum { MODULES(MODULE_NUMBER) MODULE_COUNT };
#undef MODULE_NUMBER

/* The module with this number. */
const struct Module *module_at(int number);

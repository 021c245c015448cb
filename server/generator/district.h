/* What the generator's files share. */
#pragma once
#include "core/base/luck.h"
#include "core/base/writer.h"
#include <jansson.h>

typedef struct {
    const char *id, *action;
    const char *workplace;
    double shifts[2][2];
    double weight; /* How many follow it, beside the others. */
    bool every_day;
} Trade;

enum { TRADES_LIMIT = 16, LANES = 4 };

typedef struct {
    const json_t *given_names;
    json_t *taken; /* How often each id has been asked for. */
    Stream luck;

    char id[48];
    const char *lanes[LANES]; /* Names. */
    const Trade *trades[TRADES_LIMIT];
    double weights[TRADES_LIMIT];
    uint32_t trade_count, workers;
    json_t *places, *links, *groups, *people;
} District;

#define DRAW_FROM(luck, array) ((array)[draw_index(luck, sizeof(array) / sizeof *(array))])

/* The text in lower case with _ for a space, and a number after it if it is taken. */
json_t *fresh_id(District *district, const char *text);
/* "<district>_<part>" */
json_t *place_id(const District *district, const char *part);
/* Takes the ids. */
void add_link(District *district, json_t *from, json_t *to, uint32_t least, uint32_t most);

/* Adds households of so many people in all, with their houses, and the ties among them. */
void populate(District *district, size_t people);

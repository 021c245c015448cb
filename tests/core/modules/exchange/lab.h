/* A world in which nothing happens by chance: ann, bo, cy and dee stand idle at the inn at 8:00.
 * Turns are 2 minutes apart and have no luck, the score has no compat, mood, stress or room, and
 * nobody joins, escalates, calms, steps in or walks off until a test says so. */
#pragma once
#include "tests/support/test.h"

/* The lab with more of a world file merged over it, given without its outer braces. Someone with
 * no `home` lives at the inn. */
World *lab(const char *format, ...) PRINTS(1);

#define KINDS(rows) "'bree': {'kinds': [" rows "]}"
#define CONFIG(values) "'moduleConfig': {'bree': {" values "}}"
#define PEOPLE(rows) "'people': [" rows "]"
/* Two to four such members, with commas between. */
#define JOIN(...) FIFTH(__VA_ARGS__, JOIN_4, JOIN_3, JOIN_2, )(__VA_ARGS__)
#define FIFTH(a, b, c, d, e, ...) e
#define JOIN_2(a, b) a "," b
#define JOIN_3(a, b, c) a "," b "," c
#define JOIN_4(a, b, c, d) a "," b "," c "," d

/* ann starts one with bo. */
json_t *start(World *world, const char *kind);
/* The same, seen through to its end; gives the data of `bree:end`. */
json_t *play(World *world, const char *kind);
/* The data of the last event of a type. */
json_t *last(const World *world, const char *type);
/* One field of every `bree:turn` so far, with spaces between; "-" for null or absent. */
const char *turns_by(const World *world, const char *field);

double term(const World *world, const char *person, const char *target, const char *expr);
double regard(const World *world, const char *holder, const char *other);
double grudge(const World *world, const char *holder, const char *other);
void give_grudge(World *world, const char *holder, const char *other, double by);
void direct(World *world, const char *person, const char *action);
void tune(World *world, const char *person, const char *values);
/* A named part of a list of [name, value]; 0 if it has none. */
double part(const json_t *parts, const char *name);

/* The share of `runs` seeds in which `happens` does, in the lab with this over it. */
double frequency(const char *world, int runs, bool (*happens)(World *world));

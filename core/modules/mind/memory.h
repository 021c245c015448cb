/* Memories fade, and the weakest go. One that matters and is often recalled may become a core
 * memory, which lasts and can change who the person is. */
#pragma once
#include "core/modules/town/place.h"
#include "core/schema/bits.h"

/* A kind need not be declared. */
typedef struct {
    Def def;
    Sym label;
    double importance; /* 0 if it gives none. */
    Amounts shifts;
} MemoryKind;

extern const Table memory_kind_table;

enum { RECALLS_BITS = 16, MOST_RECALLS = (1 << RECALLS_BITS) - 1 };

typedef struct PACKED(8) {
    PersonId about;
    TextNumber kind : TEXT_BITS;
    bool core : 1;
    unsigned place : 24; /* A def_number. */
    unsigned recalls : RECALLS_BITS;
    unsigned importance : 24;
    Fixed t : TIME_BITS;
    TextNumber text : TEXT_BITS;
    uint64_t because : SEQ_BITS;
} Memory;

static inline Sym memory_kind(const World *world, const Memory *memory)
{
    return numbered_text(world, memory->kind);
}

/* NULL if it has no words of its own. */
static inline Sym memory_text(const World *world, const Memory *memory)
{
    return numbered_text(world, memory->text);
}

typedef VEC(Memory) Memories;

/* All but `kind` is optional. */
typedef struct {
    Sym kind;
    double importance; /* Held to 1..10. 0 stands for the kind's, else `memoryImportance`. */
    PersonId about;
    const Place *place;
    Sym text;
} Experience;

/* Of a living person, oldest first. Pointers into it last until they next remember something. */
const Memories *memories_of(const World *world, PersonId person);
double memory_strength(const World *world, PersonId person, const Memory *memory);

/* Does nothing for someone who has left. */
void mind_remember(World *world, PersonId person, const Experience *experience);
/* Brings one of their memories to mind, which may make it core. It moves none. */
void mind_recall(World *world, PersonId person, const Memory *memory);

/* Reading rows into a world's tables in a way that can be undone. For load.c. */
#pragma once
#include "core/kernel/internal.h"

/* A row that is being added or replaced. */
typedef struct {
    ModuleRows *table;
    Def *def;    /* NULL for a row that has no key. */
    Def *before; /* What it held; NULL if it is new. */
    json_t *json;
    size_t position; /* Of a row that has no key. */
} RowChange;
typedef VEC(RowChange) RowChanges;

/* Gives every row that `file` declares its id, and nothing else yet. */
void rows_name(World *world, json_t *file, RowChanges *changes, Reader *reader);
void rows_read(const RowChanges *changes, Reader *reader);
/* Keeps the changes or undoes them, and frees the list. */
void rows_close(RowChanges *changes, bool undo);

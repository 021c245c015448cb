/* How `ball` joins a world. */
#include "core/knowledge/statement.h"

const Module ball_module = {
    .name = "ball",
    .doc = "Masks.",
    .tables = (const Table *const[]){&mask_table, NULL},
};

#include "storage/index/types.h"
#include "core/kernel/module.h"
#include <pthread.h>
#include <string.h>

static IndexedTypes types;

static void list_types(void)
{
    for (int number = 0; number < MODULE_COUNT; number++) {
        for (const EventType *const *type = module_at(number)->events; type && *type; type++) {
            if (is_indexed(*type) && types.count < INDEXED_TYPES_LIMIT) {
                types.names[types.count++] = (*type)->name;
                put_format(&types.list, "%s,", (*type)->name);
            }
        }
    }
    types.digest = text_hash(writer_text(&types.list), types.list.size);
}

const IndexedTypes *indexed_types(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_types);
    return &types;
}

uint32_t indexed_type_number(const char *name, size_t size)
{
    const IndexedTypes *all = indexed_types();
    uint32_t number = 0;
    while (number < all->count &&
           (strncmp(all->names[number], name, size) != 0 || all->names[number][size]))
        number++;
    return number;
}

TypeSet types_listed(const char *list)
{
    TypeSet set = {0};
    for (size_t size; (size = strcspn(list, ",")); list += size + (list[size] == ','))
        set.has[indexed_type_number(list, size)] = true;
    return set;
}

TypeSet types_of_guests(void)
{
    TypeSet set = {0};
    memset(set.has + GUEST_TYPES, true, indexed_types()->count);
    return set;
}

bool index_serves(const KithQuery *query)
{
    return !query->player && query->heeded && query->types &&
           !types_listed(query->types).has[indexed_types()->count];
}

#include "core/schema/names.h"
#include "core/base/sort.h"
#include <stdlib.h>
#include <string.h>

enum { SHORT_LIST = 16 };

Sym sym(const World *world, const char *text)
{
    return symbols_intern(names_of(world)->symbols, text, strlen(text));
}

Sym sym_format(const World *world, const char *format, ...)
{
    Writer text = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&text, format, args);
    va_end(args);
    Sym interned = sym(world, writer_text(&text));
    writer_free(&text);
    return interned;
}

uint32_t people_position(const World *world, const People *people, PersonId person)
{
    uint32_t low = 0, high = people->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (person_before(world, people->at[middle], person))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int by_luck(const void *a, const void *b, void *world)
{
    PersonId first = *(const PersonId *)a, second = *(const PersonId *)b;
    return first == second ? 0 : person_before(world, first, second) ? -1 : 1;
}

void people_sort_by_luck(const World *world, PersonId *people, uint32_t count)
{
    if (count > SHORT_LIST) {
        stable_sort_with(people, count, sizeof *people, by_luck, (void *)world);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        PersonId moving = people[i];
        uint32_t j = i;
        for (; j > 0 && person_before(world, moving, people[j - 1]); j--)
            people[j] = people[j - 1];
        people[j] = moving;
    }
}

void put_person(Writer *out, PersonId person)
{
    put_sym(out, person_written(out, person));
}

Writer *put_person_key(Writer *out, PersonId person)
{
    return put_sym_key(out, person_written(out, person));
}

void put_def(Writer *out, const void *def)
{
    put_sym(out, def ? ((const Def *)def)->id : NULL);
}

#include "api/allowance.h"
#include "core/base/memory.h"
#include "core/base/number.h"
#include "core/base/symbol.h"
#include <stdlib.h>
#include <string.h>

Allowance *allowance_find(Allowances *allowances, const char *id)
{
    uint64_t key = text_hash(id, strlen(id)) | 1;
    Allowance *allowance = (Allowance *)index_get(&allowances->by_key, key);
    if (allowance)
        return allowance;
    allowance = mem_new(sizeof *allowance);
    allowance->key = key;
    vec_push(&allowances->all, allowance);
    index_put(&allowances->by_key, key, (uintptr_t)allowance);
    return allowance;
}

bool allowance_spend(Allowance *allowance, int rate, double now)
{
    if (allowance->booked_until - now > 1 - 0.999 / rate)
        return false;
    allowance_charge(allowance, 1.0 / rate, now);
    return true;
}

void allowance_charge(Allowance *allowance, double seconds, double now)
{
    allowance->booked_until = greater(allowance->booked_until, now) + seconds;
}

void allowances_tidy(Allowances *allowances, double now)
{
    uint32_t kept = 0;
    EACH (Allowance *, allowance, allowances->all) {
        if ((*allowance)->seats || (*allowance)->booked_until > now) {
            allowances->all.at[kept++] = *allowance;
        } else {
            index_remove(&allowances->by_key, (*allowance)->key);
            free(*allowance);
        }
    }
    allowances->all.count = kept;
}

void allowances_free(Allowances *allowances)
{
    EACH (Allowance *, allowance, allowances->all)
        free(*allowance);
    vec_free(&allowances->all);
    index_free(&allowances->by_key);
}

#include "storage/database/divergence.h"
#include "storage/base/files.h"
#include "storage/database/sql.h"
#include <stdlib.h>

/* In these queries, `x` and `y` are the names of two attached files. */

// clang-format off
/* Each of y's groups that x lacks is the first of a term, and so changed nothing. */
#define IS_IDLE(x, y) \
    "(NOT EXISTS (SELECT 1 FROM " y ".terms b JOIN " x ".terms a USING (term)" \
    "    WHERE b.groups > a.groups)" \
    " AND (SELECT max(groups) FROM " y ".terms)" \
    "  - (SELECT max(b.groups) FROM " y ".terms b JOIN " x ".terms a USING (term))" \
    "  = (SELECT count() FROM " y ".terms WHERE term NOT IN (SELECT term FROM " x ".terms)))"

#define HAS_ALL(x, y, columns, table) \
    "NOT EXISTS (SELECT " columns " FROM " y "." table \
    "    EXCEPT SELECT " columns " FROM " x "." table ")"

/* x has the same speed and tokens as y, and all of y's idempotency keys. Each node expires keys by
 * its own clock, so those that are nearly a day old are left out. */
#define HAS_SETTINGS(x, y) \
    "(" HAS_ALL(x, y, "speed", "clock") \
    " AND " HAS_ALL(x, y, "id", "tokens") " AND " HAS_ALL(y, x, "id", "tokens") \
    " AND NOT EXISTS (SELECT key FROM " y ".answers WHERE stored > unixepoch() - 23 * 3600" \
    "    EXCEPT SELECT key FROM " x ".answers))"

#define EPOCHS(x) "SELECT t, inputs, rules FROM " x ".snapshots WHERE epoch"

/* x changed its rules wherever y did, and nowhere else before y's end. */
#define HAS_EPOCHS(x, y) \
    "NOT EXISTS (" EPOCHS(y) " EXCEPT " EPOCHS(x) ")" \
    " AND NOT EXISTS (SELECT 1 FROM (" EPOCHS(x) " EXCEPT " EPOCHS(y) ") e, " y ".clock b" \
    "    WHERE e.t < b.t OR e.inputs < b.inputs)"

/* All that y has shown is true of x: x has y's inputs, and got as far as y before it took more. */
#define CONTINUES(x, y) \
    "SELECT " HAS_ALL(x, y, "uid", "world") \
    " AND " HAS_EPOCHS(x, y) \
    " AND " HAS_ALL(x, y, "seq, t, method, args", "inputs") \
    " AND (SELECT a.t >= b.t AND NOT EXISTS" \
    "    (SELECT 1 FROM " x ".inputs i WHERE i.seq > b.inputs AND i.t < b.t)" \
    "    FROM " x ".clock a, " y ".clock b)" \
    " AND (" HAS_SETTINGS(x, y) " OR " IS_IDLE(x, y) ")"
// clang-format on

/* Owns the diverged file, as "main", with the current one attached as "live". */
static Store *open_both(const char *diverged, const char *current, Fault *fault)
{
    Store *store = store_open(diverged, STORE_OWNER, fault);
    char *absolute = path_absolute(current);
    if (store)
        sql_run(store, "ATTACH ? AS live", "t", absolute);
    free(absolute);
    return store;
}

bool store_compare_diverged(const char *diverged, const char *current, Divergence *divergence,
                            Fault *fault)
{
    Store *store = open_both(diverged, current, fault);
    if (!store)
        return false;
    *divergence = sql_number(store, CONTINUES("live", "main"))   ? DIVERGED_IS_REDUNDANT
                  : sql_number(store, CONTINUES("main", "live")) ? DIVERGED_CONTINUES
                                                                 : DIVERGED_HAS_PARTED;
    bool compared = sql_ok(store, fault);
    store_close(store);
    return compared;
}

/* Commits the caller's transaction with the file in a new term, and closes the store. */
static bool commit_in_term(Store *store, int64_t term, Fault *fault)
{
    sql_run(store,
            "INSERT INTO main.terms SELECT ?, max(groups) + 1, stream, 0, native FROM main.terms",
            "i", term);
    sql_run(store, "DELETE FROM main.pending WHERE true", "");
    bool committed = sql_commit(store, fault);
    store_close(store);
    return committed;
}

bool store_supersede(const char *diverged, const char *current, int64_t term, Fault *fault)
{
    Store *store = open_both(diverged, current, fault);
    if (!store)
        return false;
    sql_begin(store);
    sql_run(store,
            "INSERT INTO main.terms SELECT * FROM live.terms WHERE true"
            " ON CONFLICT (term) DO UPDATE SET groups = max(groups, excluded.groups)",
            "");
    return commit_in_term(store, term, fault);
}

bool store_mark_parted(const char *current, int64_t term, Fault *fault)
{
    Store *store = store_open(current, STORE_OWNER, fault);
    if (!store)
        return false;
    sql_begin(store);
    sql_run(store, "UPDATE world SET uid = lower(hex(randomblob(16)))", "");
    return commit_in_term(store, term, fault);
}

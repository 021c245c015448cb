#include "api/access/guard.h"
#include "api/http/gzip.h"
#include "tests/support/test.h"

/* 0 if admitted. */
static int verdict(const char *token, Caller caller)
{
    Reply refusal = {0};
    guard_admits(&(Guard){token}, &caller, true, &refusal);
    int status = refusal.status;
    reply_free(&refusal);
    return status;
}

TEST(only_loopback_names_pass_without_a_token)
{
    const char *near[] = {"localhost", "LocalHost:80", "kith.localhost:8080", "127.0.0.1:1",
                          "127.9.9.9", "[::1]",        "[::1]:8080",          NULL};
    const char *far[] = {"example.org",
                         "localhost.example.org",
                         "127.0.0.1.example.org",
                         "notlocalhost",
                         "localhost:80@example.org",
                         "[::1",
                         "[::1]x",
                         "",
                         NULL};
    for (const char **host = near; *host; host++)
        ck_assert_msg(verdict(NULL, (Caller){*host}) == 0, "%s", *host);
    for (const char **host = far; *host; host++)
        ck_assert_msg(verdict(NULL, (Caller){*host}) == 403, "%s", *host);
}
END_TEST

TEST(an_origin_is_the_servers_own_only_with_its_port)
{
    ck_assert_int_eq(verdict(NULL, (Caller){"localhost:8080", "http://localhost:8080"}), 0);
    ck_assert_int_eq(verdict(NULL, (Caller){"localhost:8080", "http://localhost:3000"}), 403);
    ck_assert_int_eq(verdict(NULL, (Caller){"localhost:8080", "null"}), 403);
}
END_TEST

TEST(a_token_must_match_whole)
{
    ck_assert_int_eq(verdict("ab", (Caller){.authorization = "bearer ab"}), 0);
    const char *wrong[] = {"Bearer ",  "Bearer a", "Bearer abab", "Bearer aB",
                           "Basic ab", "ab",       NULL};
    for (const char **header = wrong; *header; header++)
        ck_assert_int_eq(verdict("ab", (Caller){.authorization = *header}), 401);
}
END_TEST

TEST(gzip_is_used_only_where_it_is_accepted)
{
    ck_assert(accepts_gzip("gzip") && accepts_gzip("br;q=1, GZIP; q=0.5") &&
              accepts_gzip("gzip, br;q=0"));
    ck_assert(!accepts_gzip(NULL) && !accepts_gzip("gzip;q=0") && !accepts_gzip("gzipped, br,"));
}
END_TEST

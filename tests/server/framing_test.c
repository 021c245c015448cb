/* Where an answer begins and ends, and requests with large heads. */
#include "core/base/memory.h"
#include "tests/server/fixtures.h"

static void assert_closes_after_its_head(const Served *server, const char *request, int status)
{
    Client *client = client_open(server);
    client_send(client, request, NULL);
    Response head = client_receive_head(client);
    ck_assert_int_eq(head.status, status);
    ck_assert_ptr_null(header_of(&head, "Content-Length"));
    ck_assert_ptr_null(header_of(&head, "Transfer-Encoding"));
    /* A stray last chunk would be taken for a head here. */
    ck_assert_str_eq(client_receive_head(client).head, "");
}

TEST(a_head_or_a_304_for_a_streamed_answer_has_no_body)
{
    Served *server = serve_inn();
    assert_closes_after_its_head(server, "HEAD " W "/save", 200);
    assert_closes_after_its_head(server, "HEAD " W "/events\nAccept: text/event-stream", 200);
    Response save = http(server, "GET " W "/save", NULL);
    assert_closes_after_its_head(
        server, text_of("GET " W "/save\nIf-None-Match: %s", header_of(&save, "ETag")), 304);
}
END_TEST

TEST(a_304_states_the_length_of_the_200_and_keeps_the_connection)
{
    Client *client = client_open(serve_town(20));
    for (int gzip = 0; gzip < 2; gzip++) {
        const char *request = text_of("GET " W "/people%s", gzip ? "\nAccept-Encoding: gzip" : "");
        client_send(client, text_of("%s\nIf-None-Match: *", request), NULL);
        Response unchanged = client_receive(client);
        client_send(client, request, NULL);
        Response whole = client_receive(client);
        ck_assert_int_eq(unchanged.status, 304);
        ck_assert_int_eq(whole.status, 200);
        ck_assert_str_eq(header_of(&unchanged, "Content-Length"), text_of("%zu", whole.size));
    }
}
END_TEST

static const char *repeated(const char *piece, size_t count)
{
    Writer text = {0};
    while (count--)
        put_bytes(&text, piece, strlen(piece));
    writer_text(&text);
    return at_test_end(free, text.at);
}

static const struct {
    const char *start, *piece;
    size_t step, most;
} growing_heads[] = {
    {"GET /\nCookie: a=", "x", 47, 16000}, {"GET /\nX-Note: ", "x", 47, 16000},
    {"GET /?a=", "x", 47, 16000},          {"GET /?", "a=1&", 3, 600},
    {"GET /", "\nX: 1", 1, 300},           {"GET /\nCookie: ", "a=1; ", 1, 300},
};

TEST(a_head_of_any_size_is_served_or_refused_with_an_answer)
{
    Served *server = serve_inn();
    expect(200, server, text_of("GET " W "\nCookie: a=%s", repeated("x", 6000)), NULL);
    for (size_t i = 0; i < COUNT_OF(growing_heads); i++) {
        const char *start = growing_heads[i].start, *piece = growing_heads[i].piece;
        int status = 0;
        for (size_t count = 1; count < growing_heads[i].most; count += growing_heads[i].step) {
            status = http(server, text_of("%s%s", start, repeated(piece, count)), NULL).status;
            ck_assert_msg(status == 200 || status == 414 || status == 431,
                          "%s and %zu of %s gave %d", start, count, piece, status);
        }
        ck_assert_int_ne(status, 200);
    }
}
END_TEST

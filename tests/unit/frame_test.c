#include "rpc/frame.h"
#include "table.h"

#define NEXT "Content-Length: 7\r\n\r\n{\"n\":1}"
#define READ_NEXT "<{\"n\":1}>"

/* Each message is written in angle brackets, and each broken frame as "!". */
static void feed(FrameReader *reader, Str bytes, Buf *read, Error *err) {
    frame_feed(reader, bytes);
    Str message;
    for (FrameStatus status; (status = frame_next(reader, &message, err)) != FRAME_NONE;) {
        if (status == FRAME_WHOLE)
            buf_addf(read, "<%.*s>", STR_ARG(message));
        else
            buf_add_char(read, '!');
    }
}

/* The first `cut` bytes come together, and the rest in pieces of `size`. */
static void check_pieces(Framing framing, Str input, size_t cut, size_t size, const char *wanted,
                         const char *problem) {
    FrameReader reader = {.framing = framing};
    Buf read = {0};
    Error err = {0};
    feed(&reader, str_slice(input, 0, cut), &read, &err);
    for (size_t at = cut; at < input.len; at += size)
        feed(&reader, str_slice(input, at, at + size), &read, &err);
    assert_string_equal(buf_text(&read), wanted);
    if (!strstr(err.text, problem)) assert_string_equal(err.text, problem);
    buf_clear(&read);
    frame_reader_clear(&reader);
}

static void check(Framing framing, const char *input, const char *wanted, const char *problem) {
    Str bytes = str_of(input);
    check_pieces(framing, bytes, 0, 1, wanted, problem);
    for (size_t cut = 0; cut < bytes.len; cut++)
        check_pieces(framing, bytes, cut, bytes.len, wanted, problem);
}

static void frames_are_read_wherever_the_stream_is_cut(void **state) {
    (void)state;
    static const struct {
        Framing framing;
        const char *input, *read;
    } rows[] = {
        {FRAMING_HEADERS, NEXT NEXT, READ_NEXT READ_NEXT},
        {FRAMING_HEADERS, "Content-Type: a/b; charset=utf-8\r\n" NEXT, READ_NEXT},
        {FRAMING_HEADERS, "content-length:2\nX: y\n\n{}\r\n" NEXT, "<{}>" READ_NEXT},
        {FRAMING_HEADERS, "Content-Length: 0\r\n\r\n" NEXT, "<>" READ_NEXT},
        {FRAMING_HEADERS, "Content-Length: 6\r\n\r\n\"🌳\"", "<\"🌳\">"},
        {FRAMING_HEADERS, "Content-Length: 23\r\n\r\n\"Content-Length: 1\\r\\n\"",
         "<\"Content-Length: 1\\r\\n\">"},
        {FRAMING_HEADERS, "Content-Length: 3\r\n\r\n{}", ""},
        {FRAMING_LINES, "{}\n\n[1]\r\n{", "<{}><[1]>"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check(rows[i].framing, rows[i].input, rows[i].read, "");
}

static void a_broken_frame_is_reported_once_and_the_next_is_read(void **state) {
    (void)state;
    static const struct {
        const char *input, *problem;
    } rows[] = {
        {"hello\r\n" NEXT, "not a header"},
        {"{\"bare\":1}" NEXT, "not a header"},
        {"X: y\r\n\r\n{}" NEXT, "length is missing"},
        {"Content-Length:\r\n\r\n{}" NEXT, "not a number"},
        {"Content-Length: -2\r\n\r\n{}" NEXT, "not a number"},
        {"X: y\r\nContent-Length: 2x\r\n\r\n{}" NEXT, "not a number"},
        {"X: y\r\nContent-Length: 999999999\r\n\r\n{}" NEXT, "over the limit"},
        {"Content-Length: 18446744073709551618\r\n\r\n{}" NEXT, "the length is"},
        {"Content-Length: 500\r\n\r\n" NEXT, "shorter than its length"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check(FRAMING_HEADERS, rows[i].input, "!" READ_NEXT, rows[i].problem);
}

static void a_length_that_overshoots_by_any_amount_spares_the_next_frame(void **state) {
    (void)state;
    for (size_t length = 3; length < 40; length++) {
        char *input = text_format("Content-Length: %zu\r\n\r\n{}" NEXT, length);
        check(FRAMING_HEADERS, input, "!" READ_NEXT, "shorter than its length");
        free(input);
    }
}

static void a_header_cannot_grow_without_limit(void **state) {
    (void)state;
    char *input = text_format("X: %5000s" NEXT, "y");
    check_pieces(FRAMING_HEADERS, str_of(input), 0, 1, "!" READ_NEXT, "does not end");
    free(input);
}

static void what_is_written_is_read_back(void **state) {
    (void)state;
    for (Framing framing = FRAMING_HEADERS; framing <= FRAMING_LINES; framing++) {
        Buf out = {0};
        frame_add(&out, framing, STR("[\"é\"]"));
        frame_add(&out, framing, STR("{}"));
        check(framing, buf_text(&out), "<[\"é\"]><{}>", "");
        buf_clear(&out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_read_wherever_the_stream_is_cut),
        cmocka_unit_test(a_broken_frame_is_reported_once_and_the_next_is_read),
        cmocka_unit_test(a_length_that_overshoots_by_any_amount_spares_the_next_frame),
        cmocka_unit_test(a_header_cannot_grow_without_limit),
        cmocka_unit_test(what_is_written_is_read_back),
    };
    return cmocka_run_group_tests_name("frame", tests, NULL, NULL);
}

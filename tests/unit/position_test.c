#include "table.h"
#include "text/position.h"

typedef struct {
    const char *text;
    LineBreaks breaks;
    Position position;
    size_t offset;
} Row;

static void positions_and_offsets_convert_both_ways(void **state) {
    (void)state;
    static const Row rows[] = {
        {"", BREAK_AT_CR, {0, 0}, 0},
        {"ab\ncd", BREAK_AT_CR, {0, 2}, 2},
        {"ab\ncd", BREAK_AT_CR, {1, 2}, 5},
        {"ab\n", BREAK_AT_CR, {1, 0}, 3},
        {"s=\"é🌳\"; k=1", BREAK_AT_CR, {0, 9}, 12},
        {"日本\n語x", BREAK_AT_CR, {1, 1}, 10},
        {"a\xFF\xF0z", BREAK_AT_CR, {0, 3}, 3},
        {"a\r\nb", BREAK_AT_CR, {1, 0}, 3},
        {"a\r\nb", BREAK_AT_LF_ONLY, {1, 0}, 3},
        {"a\rb", BREAK_AT_CR, {1, 1}, 3},
        {"a\rb", BREAK_AT_LF_ONLY, {0, 3}, 3},
        {"a\r", BREAK_AT_CR, {1, 0}, 2},
        {"\r\r\n\n", BREAK_AT_CR, {3, 0}, 4},
        {"\r\r\n\n", BREAK_AT_LF_ONLY, {2, 0}, 4},
    };
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Str text = str_of(row->text);
        assert_int_equal(position_to_offset(text, row->position, row->breaks), row->offset);
        Position position = position_from_offset(text, row->offset, row->breaks);
        assert_int_equal(position.line, row->position.line);
        assert_int_equal(position.character, row->position.character);
    }
}

static void a_position_that_is_not_in_the_text_is_clamped(void **state) {
    (void)state;
    static const Row rows[] = {
        {"", BREAK_AT_CR, {5, 5}, 0},         {"ab\ncd", BREAK_AT_CR, {0, 99}, 2},
        {"ab\r\ncd", BREAK_AT_CR, {0, 3}, 2}, {"ab\r\ncd", BREAK_AT_LF_ONLY, {0, 3}, 2},
        {"ab\ncd", BREAK_AT_CR, {2, 0}, 5},   {"ab\ncd", BREAK_AT_CR, {SIZE_MAX, SIZE_MAX}, 5},
        {"a🌳b", BREAK_AT_CR, {0, 2}, 1},      {"ab\r\nc\n", BREAK_AT_LF_ONLY, {0, 3}, 3},
    };
    for (const Row *row = rows; row < rows + COUNT(rows); row++)
        assert_int_equal(position_to_offset(str_of(row->text), row->position, row->breaks),
                         row->offset);
}

static void an_offset_past_the_end_is_the_end(void **state) {
    (void)state;
    Position position = position_from_offset(STR("a\n\0b"), SIZE_MAX, BREAK_AT_CR);
    assert_int_equal(position.line, 1);
    assert_int_equal(position.character, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_offsets_convert_both_ways),
        cmocka_unit_test(a_position_that_is_not_in_the_text_is_clamped),
        cmocka_unit_test(an_offset_past_the_end_is_the_end),
    };
    return cmocka_run_group_tests_name("position", tests, NULL, NULL);
}

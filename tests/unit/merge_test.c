#include "text/merge.h"

#include "draft/hunk.h"
#include "table.h"

enum { SEEDS = 2000 };

TEST(changes_are_merged_or_conflict) {
    static const struct {
        const char *base, *changed, *present, *merged;
    } rows[] = {
        {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
        {"a\nb\n", "a\nx\nb\n", "a\nB\n", "a\nx\nB\n"},
        {"a\nb\n", "a\nx\nb\n", "a\nx\nb\nc\n", "a\nx\nb\nc\n"},
        {"a\nb\n", "a\nx\nb\n", "a\ny\nb\n", NULL},
        {"a\nb\n", "a\nx\nb\n", "a\nx\nB\n", NULL},
        {"a\nb\n", "b\n", "A\nb\n", NULL},
        {"a\nb\nc\n", "c\n", "a\nx\nb\nc\n", NULL},
        {"a\nb\n", "a\nb\nc\n", "a\nb", NULL},
        {"a\nb\n", "a\nB", "a\nb\nc\n", NULL},
        {"a\nb\n", "a\nB\n", "a\r\nb\r\n", "a\r\nB\r\n"},
        {"\xE9\n\nb\n", "\xE9\n\nc\n", "é\n\nb\n", "é\n\nc\n"},
        {"\xE9\n\nb\n", "\xE9\n\n\xEA\n", "é\n\nb\n", NULL},
    };
    ROWS(row, rows) {
        Buf merged = {0};
        size_t line;
        bool clean = merge_texts(str_of(row->base), str_of(row->changed), str_of(row->present),
                                 &merged, &line);
        check_number(row->present, clean, row->merged != NULL);
        if (clean) check_text(row->present, buf_str(&merged), row->merged);
        buf_clear(&merged);
    }
}

static size_t below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}

/* Changes a few runs of lines, drawing the new ones from `letters`. */
static Buf mutated(uint64_t *seed, Str text, const char *letters) {
    Buf out = buf_of(text);
    for (size_t runs = 1 + below(seed, 3); runs > 0; runs--) {
        Buf added = {0};
        for (size_t count = below(seed, 4); count > 0; count--)
            buf_addf(&added, "%c\n", letters[below(seed, strlen(letters))]);
        size_t start = 2 * below(seed, out.len / 2 + 1), end = start + 2 * below(seed, 3);
        buf_splice(&out, (Span){start, MIN(end, out.len)}, buf_str(&added));
        buf_clear(&added);
    }
    return out;
}

#define START STR("a\n}\n}\nb\n}\na\n}\n}\nc\n}\na\nb\n")

TEST(a_merge_keeps_each_line_that_only_one_side_wrote) {
    for (uint64_t round = 0; round < SEEDS; round++) {
        uint64_t seed = round;
        Buf changed = mutated(&seed, START, "}aX"), present = mutated(&seed, START, "}aU"),
            merged = {0};
        size_t line;
        if (merge_texts(START, buf_str(&changed), buf_str(&present), &merged, &line)) {
            check_number(buf_text(&present), str_count(buf_str(&merged), 'U'),
                         str_count(buf_str(&present), 'U'));
            check_number(buf_text(&changed), str_count(buf_str(&merged), 'X'),
                         str_count(buf_str(&changed), 'X'));
        }
        buf_clear(&changed);
        buf_clear(&present);
        buf_clear(&merged);
    }
}

TEST(hunks_add_up_to_the_proposal_whichever_are_accepted) {
    for (uint64_t round = 0; round < SEEDS; round++) {
        uint64_t seed = round;
        DraftFile file = {.present = file_of(S_IFREG, START)};
        File wanted = file_copy(&file.present);
        for (int step = 0; step < 6; step++) {
            Buf next = mutated(&seed, buf_str(&wanted.bytes), "}}abX");
            buf_clear(&wanted.bytes);
            wanted.bytes = next;
            draft_file_propose(&file, &wanted);
            EACH (hunk, &file.hunks) hunk->chosen = below(&seed, 4) == 0;
            draft_file_absorb_chosen(&file);
            check_buf("the view", draft_file_result(&file, false).bytes, buf_text(&wanted.bytes));
        }
        file_clear(&wanted);
        draft_file_clear(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_are_merged_or_conflict),
        cmocka_unit_test(a_merge_keeps_each_line_that_only_one_side_wrote),
        cmocka_unit_test(hunks_add_up_to_the_proposal_whichever_are_accepted),
    };
    return cmocka_run_group_tests_name("merge", tests, NULL, NULL);
}

#include "explore/sketch.h"
#include "table.h"
#include "text/vocabulary.h"
#include "text/words.h"

static Hash whole_stem(const char *word) {
    Stems stems = word_stems(str_of(word));
    return stems.len ? stems.items[stems.len - 1] : 0;
}

TEST(the_forms_of_a_word_have_one_stem) {
    static const struct {
        const char *a, *b;
        bool same;
    } rows[] = {
        {"retry", "retries", true},
        {"retry", "Retried", true},
        {"parse", "parsing", true},
        {"log", "logging", true},
        {"class", "classes", true},
        {"queryset", "QuerySets", true},
        {"parse_header", "parseHeaders", true},
        {"__init__", "init", true},
        {"print", "printer", false},
        {"red", "ring", false},
        {"utf8", "utf16", false},
    };
    ROWS(row, rows) check_number(row->b, whole_stem(row->a) == whole_stem(row->b), row->same);
}

TEST(a_word_is_cut_where_its_case_changes) {
    static const struct {
        const char *word, *parts;
    } rows[] = {
        {"XMLHttpRequest2", "XML Http Request 2 "},
        {"_MAX__len_", "MAX len "},
        {"aB", "a B "},
        {"___", ""},
    };
    ROWS(row, rows) {
        Buf parts = {0};
        for (Str word = str_of(row->word), part; word_take_part(&word, &part);)
            buf_addf(&parts, "%.*s ", STR_ARG(part));
        check_buf(row->word, parts, row->parts);
    }
}

static void check_vocabulary(Str text) {
    Vocabulary vocabulary = vocabulary_of(text);
    for (Word word; word_take(&text, &word);) {
        size_t found = 0;
        EACH (usage, &vocabulary)
            if (str_eq(usage->word, word.text)) found += usage->count-- > 0;
        assert_int_equal(found, 1);
    }
    EACH (usage, &vocabulary) assert_int_equal(usage->count, 0);
    array_clear(&vocabulary);
}

TEST(a_vocabulary_has_the_words_wherever_its_blocks_end) {
    uint64_t seed = 1;
    for (size_t len = 1; len < 300; len++)
        for (uint64_t spacing = 2; spacing < 200; spacing *= 3) {
            char *text = mem_new(len);
            for (size_t i = 0; i < len; i++) {
                seed = seed * HASH_MIXER + 1;
                text[i] = ((seed >> 32) % spacing ? "a_" : " \xE9")[seed >> 63];
            }
            check_vocabulary((Str){text, len});
            free(text);
        }
}

TEST(a_sketch_finds_definitions_by_their_indentation) {
    static const struct {
        const char *text, *definitions;
    } rows[] = {
        {"class A(B):\n  def f(x):\n    def g():\n      y\n\n# c\nz\n", "A 1-4,A.f 2-4,"},
        {"def f():\n  \"\"\"\ng(x):\n  y\n\"\"\"\n  z\n", "f 1-6,"},
        {"static struct s *\nf(int a)\n{\n\tg();\nout:\n\th();\n}\n", "f 2-7,"},
        {"struct s *f(void) {\n  g();\n}\nstruct s {\n  int a;\n};\n", "f 1-3,s 4-6,"},
        {"void A::f() {\n  g();\n}\n", "A.f 1-3,"},
        {"func (c *C) F(a int) error {\n\tg()\n}\nvar (\n\ta = 1\n)\n", "C.F 1-3,"},
        {"impl<T> X for A<T> {\n  pub(crate) fn f<U>()\n  where\n    U: X,\n  {\n  }\n}\n",
         "A 1-7,A.f 2-6,"},
        {"class A\n  def f\n    g\n  end\nend\n", "A 1-5,A.f 2-4,"},
        {"export const f = async (a) => {\n  g()\n}\n", "f 1-3,"},
        {"if (a) {\n  g()\n}\n", ""},
        {"", ""},
    };
    ROWS(row, rows) {
        Lines lines = lines_of(str_of(row->text));
        Symbols sketch = sketch_of(&lines);
        Buf found = {0};
        EACH (definition, &sketch.definitions) {
            symbols_add_name(&found, &sketch, definition);
            buf_addf(&found, " %zu-%zu,", definition->lines.start + 1, definition->lines.end);
        }
        check_buf(row->text, found, row->definitions);
        symbols_clear(&sketch);
        lines_clear(&lines);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forms_of_a_word_have_one_stem),
        cmocka_unit_test(a_word_is_cut_where_its_case_changes),
        cmocka_unit_test(a_vocabulary_has_the_words_wherever_its_blocks_end),
        cmocka_unit_test(a_sketch_finds_definitions_by_their_indentation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

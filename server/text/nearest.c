#include "text/nearest.h"

enum { SKETCH_WORDS = 4, COMPARED_LINES = 40 };
static const double least_similarity = 0.35;

/* The pairs of adjacent bytes in a line, as a set of hashed bits. */
typedef struct {
    uint64_t bits[SKETCH_WORDS];
} Sketch;

static Sketch *sketch_lines(const Lines *lines, size_t count) {
    Sketch *sketches = mem_new(count * sizeof *sketches);
    for (size_t i = 0; i < count; i++) {
        Str line = str_trim(lines_at(lines, i));
        for (size_t at = 0; at < line.len; at++) {
            uint64_t bit = str_hash(str_slice(line, at, at + 2)) % (sizeof(Sketch) * 8);
            sketches[i].bits[bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
    return sketches;
}

static double similarity(const Sketch *a, const Sketch *b, size_t count) {
    int shared = 0, all = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < SKETCH_WORDS; word++) {
            shared += __builtin_popcountll(a[i].bits[word] & b[i].bits[word]);
            all += __builtin_popcountll(a[i].bits[word] | b[i].bits[word]);
        }
    }
    return all ? (double)shared / all : 0;
}

bool nearest_lines(const Lines *file, const Lines *wanted, size_t *first) {
    size_t count = MIN(MIN(wanted->count, file->count), COMPARED_LINES);
    Sketch *have = sketch_lines(file, file->count), *want = sketch_lines(wanted, count);
    double best = least_similarity;
    for (size_t line = 0; line + count <= file->count; line++) {
        double score = similarity(have + line, want, count);
        if (score <= best) continue;
        best = score;
        *first = line;
    }
    free(have);
    free(want);
    return best > least_similarity;
}

#include "explore/signals.h"

const SignalRow signal_table[SIGNAL_COUNT] = {
    [SIGNAL_TEXT] = {"text", {4, 0.2}, .relative = true},
    [SIGNAL_TITLE] = {"title", {3, 2.6}, .relative = true},
    [SIGNAL_PATH] = {"path", {1, 0.1}, .relative = true},
    [SIGNAL_PATH_TITLE] = {"path_title", {1, 1.2}, .relative = true},
    [SIGNAL_NAMED] = {"named", {2, 1.3}, .relative = false},
    [SIGNAL_FRAME] = {"frame", {1, 1.4}, .relative = false},
    [SIGNAL_SIZE] = {"size", {1, -2}, .relative = false},
    [SIGNAL_TEST] = {"test", {-3, -4}, .relative = false},
    [SIGNAL_ASIDE] = {"aside", {-2, -3.3}, .relative = false},
    [SIGNAL_PROSE] = {"prose", {-3, -2.6}, .relative = false},
    [SIGNAL_PASSAGE] = {"passage", {3, 2.9}, .relative = true},
    [SIGNAL_PASSAGE_NAME] = {"passage_name", {2, 1.1}, .relative = true},
    [SIGNAL_NAMES] = {"names", {1, 0.7}, .relative = true},
    [SIGNAL_SPELT] = {"spelt", {2, 3.8}, .relative = false},
    [SIGNAL_IDENTIFIERS] = {"identifiers", {2, 1.4}, .relative = true},
    [SIGNAL_PHRASES] = {"phrases", {1, 1}, .relative = false},
    [SIGNAL_BRANCHES] = {"branches", {0, 2.3}, .relative = false},
    [SIGNAL_USED] = {"used", {0, 1.2}, .relative = true},
    [SIGNAL_IMPORTED] = {"imported", {0, 0.5}, .relative = true},
};

double signals_score(const double signals[SIGNAL_COUNT], ScoreKind kind) {
    double score = 0;
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        score += signal_table[signal].weights[kind] * signals[signal];
    return score;
}

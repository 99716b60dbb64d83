#include "explore/signals.h"

const SignalRow signal_table[SIGNAL_COUNT] = {
    [SIGNAL_TEXT] = {"text", {4, 0}, true},
    [SIGNAL_TITLE] = {"title", {3.5, 1.9}, true},
    [SIGNAL_PATH] = {"path", {1.5, 0}, true},
    [SIGNAL_PATH_TITLE] = {"path_title", {1, 1.1}, true},
    [SIGNAL_NAMED] = {"named", {2, 1.2}, false},
    [SIGNAL_FRAME] = {"frame", {1, 1.3}, false},
    [SIGNAL_TEST] = {"test", {-3, -3.4}, false},
    [SIGNAL_ASIDE] = {"aside", {-2, -2.4}, false},
    [SIGNAL_PROSE] = {"prose", {-3, -2.2}, false},
    [SIGNAL_DEPTH] = {"depth", {0, 0}, false},
    [SIGNAL_SIZE] = {"size", {1, -2}, false},
    [SIGNAL_FULL_TITLE] = {"full_title", {0, 0}, true},
    [SIGNAL_PASSAGE] = {"passage", {0, 2.7}, true},
    [SIGNAL_PASSAGE_TITLE] = {"passage_title", {0, 0.5}, true},
    [SIGNAL_PASSAGE_NAME] = {"passage_name", {0, 1.5}, true},
    [SIGNAL_PASSAGE_EXACT] = {"passage_exact", {0, 0}, true},
    [SIGNAL_NAMES] = {"names", {0, 0}, true},
    [SIGNAL_NAMES_TITLE] = {"names_title", {0, 0.8}, true},
    [SIGNAL_IDENTIFIERS] = {"identifiers", {0, 1.5}, true},
    [SIGNAL_DEFINES] = {"defines", {0, 0}, true},
    [SIGNAL_PHRASES] = {"phrases", {0, 0.9}, false},
    [SIGNAL_USED] = {"used", {0, 1.1}, true},
    [SIGNAL_BRANCHES] = {"branches", {0, 1.7}, false},
};

double signals_score(const double signals[SIGNAL_COUNT], Stage stage) {
    double score = 0;
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        score += signal_table[signal].weights[stage] * signals[signal];
    return score;
}

#include "explore/candidate.h"

void candidates_clear(Candidates *candidates) {
    EACH (candidate, candidates) {
        reading_clear(&candidate->reading);
        symbols_clear(&candidate->sketch);
        lines_clear(&candidate->lines);
        buf_clear(&candidate->text);
    }
    array_clear(candidates);
}

Json *candidate_to_json(const Candidate *candidate) {
    Json *signals = json_object();
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        json_set(signals, signal_table[signal].name, json_real(candidate->signals[signal]));
    return JSON({"path", json_str(candidate->path)}, {"score", json_real(candidate->score)},
                {"signals", signals});
}

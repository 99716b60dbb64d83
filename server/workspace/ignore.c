#include "workspace/ignore.h"

#include "text/glob.h"

void ignore_add(IgnoreRules *rules, const char *folder, Str text) {
    for (Str line; str_take_line(&text, &line);) {
        line = str_chomp(line);
        while (str_ends(line, " ") && !str_ends(line, "\\ ")) line.len--;
        if (str_starts(line, "#")) continue;
        IgnoreRule rule = {.base_len = folder[0] ? strlen(folder) + 1 : 0};
        rule.negated = str_skip(&line, "!");
        rule.folders_only = str_ends(line, "/");
        line.len -= rule.folders_only;
        if (line.len == 0) continue;
        rule.pattern = str_dup(line);
        array_push(rules, rule);
    }
}

void ignore_truncate(IgnoreRules *rules, size_t len) {
    while (rules->len > len) free(rules->items[--rules->len].pattern);
    if (len == 0) array_clear(rules);
}

bool ignore_matches(const IgnoreRules *rules, const char *path, bool is_folder) {
    Str whole = str_of(path);
    for (size_t i = rules->len; i > 0; i--) {
        const IgnoreRule *rule = &rules->items[i - 1];
        if ((is_folder || !rule->folders_only) &&
            glob_match_file(str_of(rule->pattern), str_from(whole, rule->base_len)))
            return !rule->negated;
    }
    return false;
}

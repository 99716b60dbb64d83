#include "policy/policy.h"

#include "io/path.h"
#include "policy/command.h"
#include "text/glob.h"

typedef struct {
    const char *tool, *path, *command;
    bool uncertain;
} Subject;

/* Nothing tells which commands use the network, so a rule against that leaves it to the user. */
static Verdict verdict_of(const Json *rule) {
    Str action = json_get_str(rule, "action");
    if (str_is(action, "allow")) return VERDICT_ALLOW;
    return str_is(action, "ask") || json_get_bool(rule, "network") ? VERDICT_ASK : VERDICT_DENY;
}

/* `wc *` also stands for a bare `wc`. */
static bool command_matches(Str pattern, Str command) {
    return glob_match_text(pattern, command) ||
           (str_ends(pattern, " *") &&
            glob_match_text(str_slice(pattern, 0, pattern.len - 2), command));
}

/* A pattern that matches a folder covers what is in it. */
static bool path_matches(Str pattern, Str path) {
    while (str_ends(pattern, "/")) pattern.len--;
    for (size_t end = 1; end <= path.len; end++)
        if ((end == path.len || path.ptr[end] == '/') &&
            glob_match_file(pattern, str_slice(path, 0, end)))
            return true;
    return pattern.len == 0;
}

/* Paths come with their links resolved, so an absolute pattern needs the same. */
static bool covers_absolute(const char *pattern, const char *root, const char *path) {
    char *expanded = path_expand_home(pattern), *resolved = path_resolve(expanded, &(Error){0});
    char *absolute = path_join(root, path);
    bool covered = path_matches(str_of(resolved ? resolved : expanded), str_of(absolute + 1));
    free(expanded);
    free(resolved);
    free(absolute);
    return covered;
}

/* A relative pattern may forbid a file anywhere, but allows only those in the project. */
static bool covers(const char *pattern, const char *root, const char *path, bool allows) {
    if (pattern[0] == '/' || path_within("~", pattern)) return covers_absolute(pattern, root, path);
    bool outside = path[0] == '/', anchored = str_starts(str_of(pattern), "./");
    return !(outside && allows) && path_matches(str_of(pattern + anchored), str_of(path + outside));
}

static bool rule_matches(const Json *rule, Subject subject, Policy policy) {
    const char *tool = json_get_text(rule, "tool"), *path = json_get_text(rule, "path"),
               *command = json_get_text(rule, "command"), *scope = json_get_text(rule, "scope");
    bool allows = verdict_of(rule) == VERDICT_ALLOW;
    if (scope && !text_eq(scope, policy.scope)) return false;
    if (tool && !glob_match_text(str_of(tool), str_of(subject.tool))) return false;
    if (path && !(subject.path && covers(path, policy.root, subject.path, allows))) return false;
    if (json_get_bool(rule, "network") && (!subject.command || (allows && !command))) return false;
    if (!command) return true;
    if (!subject.command || (subject.uncertain && allows && !text_eq(command, "*"))) return false;
    return command_matches(str_of(command), str_of(subject.command));
}

static Verdict judge(Policy policy, Subject subject, Verdict fallback) {
    bool matched = false;
    Verdict verdict = VERDICT_ALLOW;
    JSON_EACH (rule, policy.rules) {
        if (!rule_matches(rule, subject, policy)) continue;
        matched = true;
        verdict = MAX(verdict, verdict_of(rule));
    }
    return matched ? verdict : fallback;
}

Verdict policy_for_path(Policy policy, const char *tool, const char *path) {
    Verdict own =
        judge(policy, (Subject){tool, .path = path}, path[0] == '/' ? VERDICT_ASK : VERDICT_ALLOW);
    Verdict reading = judge(policy, (Subject){"read", .path = path}, VERDICT_ALLOW);
    bool edits = text_eq(tool, "rewrite") || text_eq(tool, "replace");
    if (edits) own = MAX(own, judge(policy, (Subject){"edit", .path = path}, VERDICT_ALLOW));
    return MAX(own, reading);
}

bool policy_minds_paths(Policy policy) {
    JSON_EACH (rule, policy.rules)
        if (json_get(rule, "path")) return true;
    return false;
}

Verdict policy_for_command(Policy policy, const char *tool, Str command) {
    Texts parts = {0};
    bool certain = command_split(command, &parts);
    if (parts.len == 0) array_push(&parts, mem_strdup(""));
    Verdict verdict = VERDICT_ALLOW;
    EACH (part, &parts) {
        Verdict own = judge(policy, (Subject){tool, NULL, *part, !certain}, VERDICT_ASK);
        verdict = MAX(verdict, own);
    }
    texts_clear(&parts);
    return verdict;
}

#include "peers/lsp_uses.h"

enum { MAX_CHECKED = 200 };

/* The requests about one mention. The last three are for targets alone. */
typedef struct {
    LspMention *mention;
    RpcReply definition, declaration, references, hierarchy, calls;
} Probe;

typedef Array(Probe) Probes;

typedef struct {
    LspVisit visit;
    enum { JUDGE_LOAD, JUDGE_TARGETS, JUDGE_CALLS, JUDGE_REST, JUDGE_END } state;
    LspUses *uses;
    Probes targets, checks;
    LspPlaces same; /* Every place that is known to be of the symbol. */
} Judging;

static void probes_clear(Probes *probes) {
    EACH (probe, probes) {
        RpcReply *replies[] = {&probe->definition, &probe->declaration, &probe->references,
                               &probe->hierarchy, &probe->calls};
        for (size_t i = 0; i < COUNT(replies); i++) rpc_reply_clear(replies[i]);
    }
    array_clear(probes);
}

static Json *params_of(const Judging *judging, const Probe *probe) {
    return lsp_place_params(judging->visit.server->root, &probe->mention->place);
}

static bool is_open(const Judging *judging, const LspMention *mention) {
    const LspFile *file = lsp_files_find(&judging->visit.server->files, mention->place.path);
    return file && !file->stale;
}

/* An answer about a file shows that the server has read it, so that the references will cover it.
 * This gets half of the time, since what it misses can still be checked afterwards. */
static void load_files(Judging *judging) {
    LspVisit *visit = &judging->visit;
    const char *previous = NULL;
    EACH (mention, &judging->uses->mentions) {
        if (!text_eq(previous, mention->place.path) && is_open(judging, mention))
            array_push(&judging->checks, (Probe){.mention = mention});
        previous = mention->place.path;
    }
    EACH (probe, &judging->checks)
        peer_request(&visit->op, &visit->server->peer, "textDocument/definition",
                     params_of(judging, probe), lsp_visit_time_left(visit) / 2 + 1,
                     &probe->definition);
}

/* In C, a declaration and its definition each lead only to the other. */
static void ask_origins(Judging *judging, Probe *probe) {
    LspVisit *visit = &judging->visit;
    lsp_visit_request(visit, "textDocument/definition", params_of(judging, probe),
                      &probe->definition);
    if (lsp_server_can(visit->server, "declarationProvider"))
        lsp_visit_request(visit, "textDocument/declaration", params_of(judging, probe),
                          &probe->declaration);
}

static void add_origins(const Judging *judging, const Probe *probe, LspPlaces *places) {
    lsp_places_add_result(places, judging->visit.server->root, probe->definition.result);
    lsp_places_add_result(places, judging->visit.server->root, probe->declaration.result);
}

static void ask_about_target(Judging *judging, Probe *target) {
    LspVisit *visit = &judging->visit;
    UsesKind kind = judging->uses->kind;
    ask_origins(judging, target);
    if (kind == USES_DEFINITIONS) return;
    Json *params = params_of(judging, target);
    json_set(params, "context", JSON({"includeDeclaration", json_bool(true)}));
    lsp_visit_request(visit, "textDocument/references", params, &target->references);
    if (kind == USES_CALLS && lsp_server_can(visit->server, "callHierarchyProvider"))
        lsp_visit_request(visit, "textDocument/prepareCallHierarchy", params_of(judging, target),
                          &target->hierarchy);
}

static void ask_calls(Judging *judging, Probe *target) {
    const Json *item = json_item(target->hierarchy.result, 0);
    if (item)
        lsp_visit_request(&judging->visit, "callHierarchy/incomingCalls",
                          JSON({"item", json_copy(item)}), &target->calls);
}

/* Some servers read all files but the one asked about from disk, whatever they were shown. A place
 * in a drafted file is therefore believed only if the name is there. */
static bool is_drafted(const Judging *judging, const LspPlace *place) {
    return overlay_find(&judging->visit.query->view->overlay, place->path);
}

static bool is_further(const Judging *judging, const LspPlace *place) {
    const LspUses *uses = judging->uses;
    const LspMention *mention = array_search(&uses->mentions, place, lsp_place_compare_lines);
    if (!mention) return !is_drafted(judging, place);
    while (mention > uses->mentions.items && lsp_place_compare_lines(mention - 1, place) == 0)
        mention--;
    for (; mention <= array_last(&uses->mentions) && !lsp_place_compare_lines(mention, place);
         mention++)
        if (mention->judged) return false;
    return true;
}

static bool has_place_in(const LspPlaces *places, const char *path) {
    EACH (place, places)
        if (text_eq(place->path, path)) return true;
    return false;
}

/* Of two callers with one name, such as `main`, clangd may give the calls of one with the file of
 * the other. So a call is believed only in a file that has a reference. */
static void take_target(Judging *judging, const Probe *target) {
    const char *root = judging->visit.server->root;
    LspUses *uses = judging->uses;
    LspPlaces found = {0}, *same = &judging->same;
    add_origins(judging, target, uses->kind == USES_DEFINITIONS ? &found : same);
    lsp_places_add_result(uses->kind == USES_REFERENCES ? &found : same, root,
                          target->references.result);
    JSON_EACH (call, target->calls.result)
        JSON_EACH (range, json_get(call, "fromRanges"))
            lsp_places_add_range(&found, root, json_get(call, "from.uri"), range);
    EACH (place, &found) {
        if (uses->kind == USES_CALLS && !has_place_in(same, place->path)) continue;
        lsp_places_add(same, place);
        if (is_further(judging, place)) lsp_places_add(&uses->further, place);
    }
    lsp_places_clear(&found);
}

static bool take_targets(Judging *judging) {
    LspVisit *visit = &judging->visit;
    EACH (target, &judging->targets)
        if (!lsp_visit_answered(visit, &target->definition) ||
            !lsp_visit_answered(visit, &target->references))
            return false;
    EACH (target, &judging->targets) take_target(judging, target);
    return true;
}

static void check_the_rest(Judging *judging) {
    probes_clear(&judging->checks);
    EACH (target, &judging->targets) lsp_places_add(&judging->same, &target->mention->place);
    EACH (mention, &judging->uses->mentions) {
        if (lsp_places_have(&judging->same, &mention->place))
            mention->verdict = MENTION_SAME;
        else if (mention->judged && judging->checks.len < MAX_CHECKED && is_open(judging, mention))
            array_push(&judging->checks, (Probe){.mention = mention});
    }
    EACH (probe, &judging->checks) ask_origins(judging, probe);
}

static bool proves_another(const Judging *judging, const LspPlace *origin) {
    const LspMention *mention = array_search(&judging->uses->mentions, origin, lsp_place_compare);
    return mention ? !mention->imported : !is_drafted(judging, origin);
}

static MentionVerdict verdict_of(const Judging *judging, const Probe *probe) {
    LspPlaces origins = {0};
    add_origins(judging, probe, &origins);
    bool same = false;
    bool other = origins.len && !probe->definition.err.code && !probe->declaration.err.code;
    EACH (origin, &origins) {
        same = same || lsp_places_have(&judging->same, origin);
        other = other && proves_another(judging, origin);
    }
    lsp_places_clear(&origins);
    return same ? MENTION_SAME : other ? MENTION_OTHER : MENTION_UNKNOWN;
}

static Step ask(LspVisit *visit) {
    Judging *judging = (Judging *)visit;
    switch (judging->state++) {
    case JUDGE_LOAD:
        if (!lsp_visit_can(visit, "definitionProvider", "definitions") ||
            (judging->uses->kind != USES_DEFINITIONS &&
             !lsp_visit_can(visit, "referencesProvider", "references")))
            return OP_DONE;
        load_files(judging);
        return OP_WAIT;
    case JUDGE_TARGETS:
        EACH (target, &judging->targets) ask_about_target(judging, target);
        return OP_WAIT;
    case JUDGE_CALLS:
        EACH (target, &judging->targets) ask_calls(judging, target);
        return OP_WAIT;
    case JUDGE_REST:
        if (!take_targets(judging)) return OP_DONE;
        if (judging->same.len == 0) return lsp_visit_unknown(visit);
        check_the_rest(judging);
        return OP_WAIT;
    case JUDGE_END:
        EACH (probe, &judging->checks) probe->mention->verdict = verdict_of(judging, probe);
        return OP_DONE;
    }
    BUG("uses state %d", judging->state);
}

static void judging_clear(Op *op) {
    Judging *judging = (Judging *)op;
    probes_clear(&judging->targets);
    probes_clear(&judging->checks);
    lsp_places_clear(&judging->same);
    lsp_visit_clear(op);
}

void lsp_judge_uses(Op *parent, LspQuery *query, LspUses *uses) {
    static const OpType type = {"uses", lsp_visit_step, .clear = judging_clear};
    const LspMention *first = uses->mentions.items;
    while (!first->target) first++;
    Judging *judging = lsp_visit_new(parent, &type, sizeof *judging, query, first->place.path, ask);
    if (!judging) return;
    judging->uses = uses;
    EACH (mention, &uses->mentions)
        if (mention->target && lsp_visit_want(&judging->visit, mention->place.path))
            array_push(&judging->targets, (Probe){.mention = mention});
    EACH (mention, &uses->mentions)
        if (mention->judged) lsp_visit_want(&judging->visit, mention->place.path);
}

void lsp_uses_clear(LspUses *uses) {
    array_clear(&uses->mentions);
    lsp_places_clear(&uses->further);
}

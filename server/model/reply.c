#include "model/reply.h"

void reply_clear(Reply *reply) {
    EACH (call, &reply->calls) {
        free(call->id);
        free(call->name);
        buf_clear(&call->arguments);
    }
    array_clear(&reply->calls);
    buf_clear(&reply->text);
    buf_clear(&reply->reasoning);
    *reply = (Reply){0};
}

Json *reply_to_json(const Reply *reply) {
    Json *calls = json_list();
    EACH (call, &reply->calls)
        json_push(calls, JSON({"id", json_str(call->id)}, {"name", json_str(call->name)},
                              {"arguments", json_bytes(buf_str(&call->arguments))}));
    return JSON({"text", json_bytes(buf_str(&reply->text))},
                {"reasoning", reply->reasoning.len ? json_bytes(buf_str(&reply->reasoning)) : NULL},
                {"reasoning_field", json_str(reply->reasoning_field)}, {"calls", calls},
                {"usage", reply->has_usage ? usage_to_json(reply->usage) : NULL});
}

Json *call_arguments_parse(Str arguments, Error *err) {
    Json *json = str_trim(arguments).len ? json_parse(arguments, err) : json_object();
    if (!json || json_type(json) == JSON_OBJECT) return json;
    error_set(err, ERR_FAILED, "they are %s, not an object", json_type_name(json_type(json)));
    json_free(json);
    return NULL;
}

void usage_add(Usage *sum, Usage usage) {
    sum->input += usage.input;
    sum->output += usage.output;
    sum->cache_read += usage.cache_read;
    sum->cache_write += usage.cache_write;
    sum->usd += usage.usd;
}

Json *usage_to_json(Usage usage) {
    return JSON({"input", json_int(usage.input)}, {"output", json_int(usage.output)},
                {"cache_read", json_int(usage.cache_read)},
                {"cache_write", json_int(usage.cache_write)}, {"usd", json_real(usage.usd)});
}

void usage_describe(Buf *out, const Json *usage) {
    buf_addf(out, "%zu tokens in", json_get_size(usage, "input"));
    if (json_get_size(usage, "cache_read"))
        buf_addf(out, " (%zu cached)", json_get_size(usage, "cache_read"));
    buf_addf(out, ", %zu out", json_get_size(usage, "output"));
    if (json_get_real(usage, "usd", 0) > 0)
        buf_addf(out, ", $%.4f", json_get_real(usage, "usd", 0));
}

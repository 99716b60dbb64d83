/* Server-sent events and the openai-chat decoder, with the stream cut at every byte. */
#include <glob.h>

#include "io/file.h"
#include "model/dialect.h"
#include "model/sse.h"
#include "table.h"

typedef struct {
    SseReader reader;
    Reply reply;
    Error err;
} Decoder;

static Json *parse(Str text) {
    Json *json = json_parse(text, &(Error){0});
    assert_non_null(json);
    return json;
}

static void feed(Decoder *decoder, Str bytes) {
    for (Str event; !decoder->err.code && sse_next(&decoder->reader, &bytes, &event);)
        dialect_openai_chat.decode(&decoder->reply, event, &decoder->err);
}

/* In the form of the recordings' expected results. Clears the decoder. */
static Json *outcome(Decoder *decoder) {
    Reply *reply = &decoder->reply;
    assert_true(reply->ended || decoder->err.code);
    Json *calls = json_list(), *usage = usage_to_json(reply->usage);
    EACH (call, &reply->calls) {
        Json *arguments = call_arguments_parse(buf_str(&call->arguments), &(Error){0});
        json_push(calls, JSON({"name", json_str(call->name)},
                              {"arguments", arguments ? arguments : json_null()}));
    }
    json_set(usage, "cache_write", NULL);
    json_set(usage, "usd", NULL);
    Json *result = JSON({"text", json_bytes(buf_str(&reply->text))},
                        {"reasoning", json_bytes(buf_str(&reply->reasoning))},
                        {"tool_calls", calls}, {"usage", usage},
                        {"error", decoder->err.code ? json_str(decoder->err.text) : json_null()});
    if (!reply->has_usage) json_set(result, "usage", json_null());
    reply_clear(reply);
    sse_clear(&decoder->reader);
    return result;
}

/* Checks the members that `expected` has, with the stream in pieces of every small size and whole.
 * Pieces of one byte cut it at every byte. */
static void check_stream(const char *name, Str stream, const Json *expected) {
    static const size_t sizes[] = {1, 2, 3, 5, 7, 64, 1000, FILE_MAX_BYTES};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        Decoder decoder = {0};
        for (size_t at = 0; at < stream.len; at += sizes[i])
            feed(&decoder, str_slice(stream, at, at + sizes[i]));
        Json *result = outcome(&decoder);
        Buf printed = {0};
        json_print(&printed, result);
        JSON_EACH (member, expected) {
            const Json *wanted = json_member(expected, json_key(member)),
                       *got = json_member(result, json_key(member));
            if (wanted == got || (wanted && got && json_equal(wanted, got))) continue;
            print_error("%s: wrong %s in %s\n", name, json_key(member), buf_text(&printed));
            assert_true(false);
        }
        buf_clear(&printed);
        json_free(result);
    }
}

static void recorded_streams_decode_to_their_expected_results(void **state) {
    (void)state;
    if (!getenv("COPPICE_DATA")) {
        print_message("COPPICE_DATA is not set, so there are no recorded streams\n");
        skip();
    }
    char *pattern = text_format("%s/streams/openai-c*/*.sse", getenv("COPPICE_DATA"));
    glob_t found = {0};
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char *result_path = text_format("%.*sjson", (int)(strlen(path) - strlen("sse")), path);
        File stream, result;
        assert_true(file_read(path, &stream, &(Error){0}));
        assert_true(file_read(result_path, &result, &(Error){0}));
        Json *expected = parse(buf_str(&result.bytes));
        check_stream(path, buf_str(&stream.bytes), expected);
        json_free(expected);
        file_clear(&stream);
        file_clear(&result);
        free(result_path);
    }
    globfree(&found);
    free(pattern);
}

/* In this table ' stands for ", and ` for \". */
#define EVENT(json) "data: " json "\n\n"
#define DELTA(members) EVENT("{'choices':[{'delta':{" members "}}]}")
#define PIECE(members, function) DELTA("'tool_calls':[{" members "'function':{" function "}}]")
#define OPEN(members, arguments) PIECE(members, "'name':'f','arguments':" arguments)
#define MORE(members, arguments) PIECE(members, "'arguments':" arguments)
#define ONE_CALL "{'tool_calls':[{'name':'f','arguments':{'a':1}}]}"
#define TWO_CALLS                                                                                  \
    "{'tool_calls':[{'name':'f','arguments':{'a':1}},{'name':'f','arguments':{'b':2}}]}"
#define USAGE                                                                                      \
    EVENT("{'usage':{'prompt_tokens':9,'completion_tokens':2,'prompt_cache_hit_tokens':4}}")

static const struct {
    const char *name, *stream, *expected;
} deviations[] = {
    {"interleaved calls",
     OPEN("'index':0,'id':'x',", "'{`a`'") OPEN("'index':1,'id':'y',", "'{`b`'")
         MORE("'index':0,", "':1}'") MORE("'index':1,", "':2}'"),
     TWO_CALLS},
    {"no index", OPEN("'id':'x',", "'{`a`'") MORE("", "':1}'") OPEN("'id':'y',", "'{`b`:2}'"),
     TWO_CALLS},
    {"index always 0",
     OPEN("'index':0,'id':'x',", "'{`a`:1}'") OPEN("'index':0,'id':'y',", "'{`b`'")
         MORE("'index':0,", "':2}'"),
     TWO_CALLS},
    {"no id or index", OPEN("", "'{`a`:1}'") OPEN("'id':'',", "'{`b`:2}'"), TWO_CALLS},
    {"no id, and objects as arguments", OPEN("", "{'a':1}") OPEN("", "{'b':2}"), TWO_CALLS},
    {"no id or arguments", PIECE("", "'name':'f'") PIECE("", "'name':'g'"),
     "{'tool_calls':[{'name':'f','arguments':{}},{'name':'g','arguments':{}}]}"},
    {"id and name on every piece", OPEN("'id':'x',", "'{`a`'") OPEN("'id':'x',", "':1}'"),
     ONE_CALL},
    {"an empty object first", OPEN("'id':'x',", "{}") MORE("'id':null,", "'{`a`:1}'"), ONE_CALL},
    {"two objects as arguments", OPEN("'id':'x',", "'{}{}'"),
     "{'tool_calls':[{'name':'f','arguments':null}]}"},
    {"reasoning in both fields",
     DELTA("'reasoning':'a','reasoning_content':'a'") DELTA("'reasoning':'b'"),
     "{'reasoning':'ab','text':''}"},
    {"content in parts",
     DELTA("'content':[{'thinking':[{'text':'a'}]},{'type':'text','text':'b'}]"),
     "{'reasoning':'a','text':'b'}"},
    {"NUL and a lone surrogate", DELTA("'content':'a\\u0000b\\ud83cc'"),
     "{'text':'a\\u0000b\\ufffdc'}"},
    {"nulls, empties and unknown fields",
     DELTA("'content':null,'tool_calls':null,'mood':1") EVENT("{'error':{},'choices':[]}")
         EVENT("{'error':''}") EVENT("") DELTA("'content':'a'"),
     "{'text':'a','tool_calls':[],'error':null}"},
    {"empty usage after the real one", USAGE EVENT("{'usage':{}}") EVENT("{'usage':null}"),
     "{'usage':{'input':9,'output':2,'cache_read':4}}"},
    {"an error after the finish reason",
     EVENT("{'choices':[{'finish_reason':'stop'}]}") EVENT("{'error':{'code':5,'message':'no'}}"),
     "{'error':'no'}"},
    {"an error with no wrapper", "event: error\n" EVENT("{'code':null,'message':'no'}"),
     "{'error':'no'}"},
};

static Buf requote(const char *text) {
    Buf quoted = buf_of(str_of(text));
    buf_replace_all(&quoted, STR("'"), STR("\""));
    buf_replace_all(&quoted, STR("`"), STR("\\\""));
    return quoted;
}

static void the_deviations_of_compatible_servers_are_understood(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(deviations); i++) {
        Buf stream = requote(deviations[i].stream), text = requote(deviations[i].expected);
        buf_add_text(&stream, EVENT("[DONE]"));
        Json *expected = parse(buf_str(&text));
        check_stream(deviations[i].name, buf_str(&stream), expected);
        json_free(expected);
        buf_clear(&text);
        buf_clear(&stream);
    }
}

static void events_are_the_same_wherever_the_stream_is_cut(void **state) {
    (void)state;
    static const struct {
        const char *stream, *events;
    } cases[] = {
        {"data: a\n\ndata: b\n\n", "a|b|"},
        {"data: a\r\n\r\ndata: b\r\ndata: c\r\n\r\n", "a|b\nc|"},
        {"data: a\r\rdata: b\r\r", "a|b|"},
        {"data:a\n\ndata:  b\n\n", "a| b|"},
        {": waiting\n\n\n\nevent: x\nid: 1\ndata: a\n: more\nretry: 5\n\n", "a|"},
        {"\357\273\277data: é🌳\n\n", "é🌳|"},
        {"data: a\n\ndata: unfinished\n", "a|"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Str stream = str_of(cases[i].stream);
        for (size_t cut = 0; cut <= stream.len; cut++) {
            SseReader reader = {0};
            Buf events = {0};
            Str halves[] = {str_slice(stream, 0, cut), str_from(stream, cut)}, event;
            for (size_t half = 0; half < COUNT(halves); half++)
                while (sse_next(&reader, &halves[half], &event))
                    buf_addf(&events, "%.*s|", STR_ARG(event));
            assert_string_equal(buf_text(&events), cases[i].events);
            buf_clear(&events);
            sse_clear(&reader);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_the_same_wherever_the_stream_is_cut),
        cmocka_unit_test(the_deviations_of_compatible_servers_are_understood),
        cmocka_unit_test(recorded_streams_decode_to_their_expected_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

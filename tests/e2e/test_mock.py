"""The mock model refuses what real servers refuse; every other test relies on that."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from harness import Cut, Hold, HttpError, MockModel, Raw, call

USER = {"role": "user", "content": "Hello"}


def asks(*ids, arguments="{}"):
    function = {"name": "read", "arguments": arguments}
    calls = [{"id": id, "type": "function", "function": function} for id in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def answers(id):
    return {"role": "tool", "tool_call_id": id, "content": "ok"}


def tool(parameters, name="read"):
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def body(*messages, **fields):
    fields |= {"model": "m", "stream": True, "stream_options": {"include_usage": True}}
    return json.dumps({"messages": messages or [USER], **fields}).encode()


def connect(model, content, key=None):
    key = model.key if key is None else key
    headers = {"Content-Type": "application/json", "Authorization": key and f"Bearer {key}"}
    connection = http.client.HTTPConnection(urlsplit(model.url).netloc, timeout=10)
    connection.request("POST", "/v1/chat/completions", content, headers)
    return closing(connection)


def post(model, content, key=None):
    with connect(model, content, key) as connection:
        response = connection.getresponse()
        return response.status, response.read()


def test_a_reply_streams_in_pieces_with_usage(model):
    model.script(["Let me look, café.", call("read", path="a.py")])

    status, stream = post(model, body(USER, asks("a", "b"), answers("b"), answers("a")))

    *events, end = [event.removeprefix(b"data: ") for event in stream.split(b"\n\n")[:-1]]
    *chunks, last = map(json.loads, events)
    deltas = [chunk["choices"][0]["delta"] for chunk in chunks]
    text = [delta["content"] for delta in deltas if delta.get("content")]
    calls = [delta["tool_calls"][0]["function"] for delta in deltas if "tool_calls" in delta]
    assert (status, end) == (200, b"[DONE]")
    assert len(text) > 1 and "".join(text) == "Let me look, café."
    assert json.loads("".join(piece["arguments"] for piece in calls)) == {"path": "a.py"}
    assert last["usage"]["prompt_tokens"] > 0
    assert model.requests[0].results == ["ok", "ok"]


REFUSED = [
    ("unanswered tool calls at the end", body(USER, asks("a", "b"), answers("a"))),
    ("unanswered tool calls before", body(USER, asks("a"), USER, answers("a"))),
    ("unknown tool call id", body(USER, answers("a"))),
    ("already answered", body(USER, asks("a"), answers("a"), USER, answers("a"))),
    ("repeated tool call id", body(USER, asks("a"), answers("a"), asks("a"), answers("a"))),
    ("bad tool call arguments", body(USER, asks("a", arguments='{"pa'), answers("a"))),
    ("arguments must be a string", body(USER, asks("a", arguments={}), answers("a"))),
    ("empty assistant message", body(USER, {"role": "assistant", "content": ""}, USER)),
    ("the last message", body(USER, {"role": "assistant", "content": "Hi"})),
    ("missing required parameter", body({"role": "user"})),
    ("invalid UTF-8", body().replace(b"Hello", b"for\xeat")),
    ("lone surrogate", body().replace(b"Hello", rb"\ud83c")),
    ("not valid JSON", body() + b"{}"),
    (
        "invalid schema",
        body(tools=[tool({"type": "object", "properties": {"n": {"type": "int"}}})]),
    ),
    ("plain object", body(tools=[tool({"type": "string"})])),
    ("invalid function name", body(tools=[tool({"type": "object"}, "a.b")])),
    ("non-empty array", body(tools=[])),
]


@pytest.mark.parametrize(("reason", "content"), REFUSED, ids=[reason for reason, _ in REFUSED])
def test_a_bad_request_is_refused(model, reason, content):
    model.expect_rejection(reason)
    assert post(model, content)[0] == 400


@pytest.mark.parametrize("key", ["", "wrong"])
def test_the_key_must_be_right(model, key):
    model.expect_rejection("API key")
    assert post(model, body(), key)[0] == 401


def test_an_oversized_prompt_gets_the_real_error(model):
    model.max_bytes = 50
    model.expect_rejection("maximum context length")
    status, answer = post(model, body())
    assert (status, json.loads(answer)["error"]["code"]) == (400, "context_length_exceeded")


def test_an_unexpected_rejection_fails_the_test():
    with pytest.raises(AssertionError, match="no step left"), MockModel() as model:
        post(model, body())


def test_a_failing_step_fails_the_test():
    with pytest.raises(AssertionError, match="IndexError"), MockModel() as model:
        model.script(lambda request: request.results[0])
        with pytest.raises(ConnectionError):
            post(model, body())


def test_faults_are_played_as_scripted(model):
    model.script(HttpError(503, body=b"<html>"), Raw(b": hi\n\n", 1), Cut("Hello", clean=True))
    model.script(Cut("Hello"))
    assert post(model, body()) == (503, b"<html>")
    assert post(model, body()) == (200, b": hi\n\n")
    assert b"[DONE]" not in post(model, body())[1]
    with pytest.raises(http.client.IncompleteRead):
        post(model, body())


def test_a_held_step_waits_for_its_release(model):
    model.script(hold := Hold(after=2))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(post, model, body())
        hold.wait()
        assert not answer.done()
        hold.release()
        assert answer.result()[1].endswith(b"[DONE]\n\n")


def test_a_held_step_notices_a_hang_up(model):
    model.script(hold := Hold())
    with connect(model, body()):
        hold.wait()
    hold.wait_abandoned()

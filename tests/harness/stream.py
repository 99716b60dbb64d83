"""Turns a step into the server-sent events of the openai-chat dialect."""

import itertools
import json

from .steps import Call, Raw, Reply

call_numbers = itertools.count(1)


def encode(step, request):
    """The body that answers `request` with `step`, as a list of pieces to send."""
    if isinstance(step, Raw):
        return [step.data[at : at + step.piece] for at in range(0, len(step.data), step.piece)]
    reply = as_reply(step)
    finish = reply.finish or ("tool_calls" if reply.calls else "stop")
    chunks = [choice(delta) for delta in deltas(reply)] + [choice({}, finish)]
    if request.body.get("stream_options", {}).get("include_usage"):
        chunks.append({"choices": [], "usage": reply.usage or usage(request, len(chunks))})
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": request.body["model"]}
    events = [json.dumps(head | chunk, ensure_ascii=False) for chunk in chunks] + ["[DONE]"]
    return [f"data: {event}\n\n".encode(errors="backslashreplace") for event in events]


def as_reply(step):
    if isinstance(step, Reply):
        return step
    parts = step if isinstance(step, list) else [step]
    assert all(isinstance(part, str | Call) for part in parts), f"not a step: {step!r}"
    text = "".join(part for part in parts if isinstance(part, str))
    return Reply(text, [part for part in parts if isinstance(part, Call)])


def deltas(reply):
    yield {"role": "assistant", "content": ""}
    yield from ({"reasoning_content": piece} for piece in pieces(reply.reasoning))
    yield from ({"content": piece} for piece in pieces(reply.text))
    for index, call in enumerate(reply.calls):
        id = f"call_{next(call_numbers)}" if call.id is None else call.id
        function = {"name": call.name, "arguments": ""}
        yield {"tool_calls": [{"index": index, "id": id, "type": "function", "function": function}]}
        written = isinstance(call.arguments, str)
        for piece in pieces(call.arguments if written else json.dumps(call.arguments)):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def pieces(text):
    """About a token each, but never so many that a long text makes a test slow."""
    size = max(5, len(text) // 100)
    return [text[at : at + size] for at in range(0, len(text), size)]


def choice(delta, finish=None):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def usage(request, output):
    prompt = len(request.raw) // 4
    return {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output}

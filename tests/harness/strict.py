"""What real openai-chat servers refuse. The rules are the strictest of several servers'."""

import functools
import json
import re

from jsonschema import Draft202012Validator, SchemaError

from .steps import HttpError

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Rejected(Exception):
    """Carries the `error` that a real server would answer with."""

    def __init__(self, message, status=400, code=None):
        super().__init__(message)
        self.error = HttpError(status, message, code)


def demand(condition, message, status=400, code=None):
    if not condition:
        raise Rejected(message, status, code)


def check_key(authorization, key):
    if key is not None:
        demand(authorization, "You didn't provide an API key.", 401)
        right = authorization == f"Bearer {key}"
        demand(right, "Incorrect API key provided.", 401, "invalid_api_key")


def check_size(raw, max_bytes):
    message = (
        f"This model's maximum context length is {max_bytes // 4} tokens. However, your messages"
        f" resulted in {len(raw) // 4} tokens. Please reduce the length of the messages."
    )
    demand(len(raw) <= max_bytes, message, code="context_length_exceeded")


def parse(raw):
    """Returns the value of a JSON text, refusing what Python alone would let through."""

    def refuse(constant):
        raise ValueError(f"{constant} is not a number")

    try:
        value = json.loads(raw.decode(), parse_constant=refuse)
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeDecodeError as error:
        raise Rejected(f"invalid UTF-8 at byte {error.start}") from None
    except UnicodeEncodeError:
        raise Rejected("lone surrogate in a string") from None
    except ValueError as error:
        raise Rejected(f"not valid JSON: {error}") from None
    return value


def check_body(body):
    try:
        demand(is_text(body["model"]), "you must provide a model parameter")
        demand(body.get("stream") is True, "this server only streams")
        check_messages(body["messages"])
        if "tools" in body:
            check_tools(body["tools"])
        demand("tools" in body or "tool_choice" not in body, "'tool_choice' needs 'tools'")
    except KeyError as error:
        raise Rejected(f"missing required parameter: {error}") from None
    except (AttributeError, TypeError) as error:
        raise Rejected(f"invalid type: {error}") from None


def is_text(value):
    return isinstance(value, str) and value != ""


def check_messages(messages):
    demand(isinstance(messages, list) and messages, "'messages' must be a non-empty array")
    seen, waiting = set(), set()
    for index, message in enumerate(messages):
        where, role = f"messages[{index}]", message["role"]
        demand(role in ("system", "user", "assistant", "tool"), f"{where}: unknown role {role!r}")
        demand(role != "system" or index == 0, f"{where}: a system message must come first")
        if role == "tool":
            id = message["tool_call_id"]
            demand(id in seen, f"{where}: unknown tool call id {id!r}")
            demand(id in waiting, f"{where}: tool call {id!r} was already answered")
            waiting.remove(id)
        else:
            demand(not waiting, f"{where}: unanswered tool calls before it: {sorted(waiting)}")
        if role == "assistant":
            for id in check_assistant(message, where):
                demand(id not in seen, f"{where}: repeated tool call id {id!r}")
                seen.add(id)
                waiting.add(id)
        else:
            demand(isinstance(message["content"], str | list), f"{where}: 'content' must be text")
    demand(not waiting, f"unanswered tool calls at the end: {sorted(waiting)}")
    demand(role in ("user", "tool"), "the last message must be from the user or a tool")


def check_assistant(message, where):
    """Returns the ids of its calls."""
    content, calls = message.get("content"), message.get("tool_calls")
    demand(isinstance(content, str | None), f"{where}: assistant content must be a string")
    demand(calls != [], f"{where}: 'tool_calls' must not be an empty array")
    demand(calls or (content or "").strip(), f"{where}: empty assistant message")
    for call in calls or []:
        demand(is_text(call["id"]), f"{where}: a tool call needs an id")
        check_function(call, where)
        arguments = call["function"]["arguments"]
        demand(isinstance(arguments, str), f"{where}: tool call arguments must be a string")
        try:
            demand(isinstance(parse(arguments.encode()), dict), "not an object")
        except Rejected as error:
            raise Rejected(f"{where}: bad tool call arguments: {error}") from None
    return [call["id"] for call in calls or []]


def check_function(item, where):
    demand(item["type"] == "function", f"{where}: 'type' must be 'function'")
    name = item["function"]["name"]
    demand(NAME.fullmatch(name), f"{where}: invalid function name {name!r}")


def check_tools(tools):
    demand(isinstance(tools, list) and tools, "'tools' must be a non-empty array")
    for index, tool in enumerate(tools):
        check_function(tool, f"tools[{index}]")
        fault = schema_fault(json.dumps(tool["function"]["parameters"]))
        demand(not fault, f"tools[{index}]: invalid schema: {fault}")
    names = {tool["function"]["name"] for tool in tools}
    demand(len(names) == len(tools), "tool names must be unique")


@functools.cache  # Checking is slow, and every request repeats the same schemas.
def schema_fault(text):
    schema = json.loads(text)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return error.message
    if schema.get("type") != "object" or schema.keys() & {"oneOf", "anyOf", "allOf"}:
        return "the root must be a plain object"
    if undefined := set(schema.get("required", [])) - set(schema.get("properties", {})):
        return f"{sorted(undefined)} are required but not defined"
    return None

"""Turns against a real server. The model is too small to be judged on its answers."""

import json

import pytest


@pytest.fixture
def project(project, llama):
    project.write("cart.py", "def total(prices):\n    return sum(prices) - 1\n")
    name = project.add_model("llama", llama)
    project.configure(roles={"main": name}, limits={"steps": 5})
    print(f"\nmodel: {llama.weights.resolve().name}")
    return project


def run(project, prompt):
    turn = project.run(prompt, timeout=600)
    print("asked:", prompt)
    print("thought:", "".join(event["text"] for event in turn.of("reasoning")))
    print(f"said, in {len(turn.of('text'))} pieces:", turn.text)
    for event in turn.of("tool_call", "tool_result", "notice", "done"):
        print(json.dumps(event))
    assert turn.status != "error", turn.error
    assert turn.usage["input"] > 0 and turn.usage["output"] > 0
    assert prompt in project.cli("log", turn.thread).stdout
    return turn


def test_an_answer_streams(project):
    turn = run(project, "In one sentence, and without tools: what is a linked list?")

    assert len(turn.of("text", "reasoning")) > 2


def test_a_call_is_run(project):
    turn = run(project, "Read cart.py with the read tool.")

    assert any("sum(prices) - 1" in result["text"] for result in turn.results)

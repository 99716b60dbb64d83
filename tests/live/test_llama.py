"""One turn against a real server. The model is too small to be judged on its answer."""

import json


def test_a_turn_streams_and_is_recorded(project, llama):
    project.write("cart.py", "def total(prices):\n    return sum(prices) - 1\n")
    name = project.add_model("llama", llama)
    project.configure(
        roles={"main": name}, models={name: {"window": llama.window}}, limits={"steps": 4}
    )
    prompt = "Read cart.py with the read tool."

    turn = project.run(prompt, timeout=600)

    print(f"\nmodel: {llama.weights.resolve()}\nasked: {prompt}")
    print("thought:", "".join(event["text"] for event in turn.of("reasoning")))
    print("said:", turn.text)
    for event in turn.of("tool_call", "tool_result", "notice", "done"):
        print(json.dumps(event))
    assert turn.status != "error", turn.error
    assert len(turn.of("text", "reasoning")) > 2 or turn.calls
    assert turn.usage["input"] > 0 and turn.usage["output"] > 0
    assert turn.thread in project.cli("threads").stdout
    assert prompt in project.cli("log").stdout

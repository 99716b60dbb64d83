"""Cancels one whole turn before each of its steps in turn, with tests/rig/faults.c."""

import itertools

from harness import call, coppice_faults, wait_for

BEFORE, AFTER = "def f():\n    return 1\n", "def f():\n    return 2\n"
WORK = [
    "Looking.",
    call("read", path="a.py"),
    call("search", pattern="return"),
    call("edit", path="a.py", old_string="1", new_string="2"),
    call("shell", command="sleep 300 & cp a.py b.py"),
]


def reply(request):
    return "Done." if request.results or request.text.endswith("Go on") else WORK


def test_cancelling_at_any_step_leaves_nothing_behind(project, model):
    project.command = [coppice_faults()]
    project.allow()
    project.configure(apply="auto")
    project.git_init()
    model.always(reply)
    reached = set()

    for step in itertools.count(1):
        project.write("a.py", BEFORE)
        project.path("b.py").unlink(missing_ok=True)
        project.env["COPPICE_CANCEL_AT"] = str(step)
        turn = project.run("Go")
        del project.env["COPPICE_CANCEL_AT"]
        if "fault: cancelled" not in turn.stderr:
            break
        reached.add(turn.stderr.split()[-1])

        assert turn.status == "stopped" or turn.text.endswith("Done."), f"step {step}: {turn}"
        assert project.text("a.py") in (BEFORE, AFTER), f"step {step}"
        wait_for(lambda: not project.processes(), f"the processes of step {step} to end")
        assert project.run("Go on", "--thread", turn.thread).status == "ok", f"step {step}"

    print(f"cancelled at {step - 1} steps, of {sorted(reached)}")
    assert reached >= {"turn", "http", "call", "job", "process", "reviewing"}
    assert turn.status == "ok" and project.text("b.py") == AFTER

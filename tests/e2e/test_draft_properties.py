"""Seeded mixes of user edits, agent edits, accept, reject and undo. COPPICE_SEEDS=N runs more."""

import itertools
import os
import random

import pytest

from harness.desk import read, write

pytest_plugins = ["harness.desk"]

SEEDS = range(int(os.environ.get("COPPICE_SEEDS", "3")))
COMMON = ["}", "}", "", "return"]


class Writer:
    """Edits at random. Half of the lines are common ones, so that diffs are ambiguous."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = itertools.count()

    def lines(self, author, count):
        return [
            self.random.choice(COMMON) if self.random.random() < 0.5 else f"{author}{serial}"
            for serial in itertools.islice(self.serial, count)
        ]

    def change(self, author, lines):
        lines = list(lines)
        for _ in range(self.random.randint(1, 3)):
            at = self.random.randint(0, len(lines))
            lines[at : at + self.random.randint(0, 2)] = self.lines(
                author, self.random.randint(0, 3)
            )
        return lines


def joined(lines):
    return "".join(f"{line}\n" for line in lines)


def users(text):
    return {line for line in text.splitlines() if line.startswith("user")}


def agent_rewrites(desk, writer):
    """The model reads its view and changes it. Returns what it wrote."""
    written = []

    def rewrite(request):
        shown = [line.partition("\t") for line in request.results[-1].splitlines()]
        view = [text for number, _, text in shown if number.isdigit()]
        written.append(joined(writer.change("agent", view)))
        return write("f", written[0])

    desk.model.script(read("f"), rewrite, "Done.")
    turn = desk.turn()
    assert [result["ok"] for result in turn.results] == [True, True], turn
    return written[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_text_of_the_users_is_lost(desk, seed):
    """A line may go only by a hunk that shows it going, made when the agent could see the line."""
    writer = Writer(seed)
    desk.give("f", joined(writer.lines("user", 16)))
    agent_rewrites(desk, writer)
    seen, visible, restored = users(desk.text("f")), {}, []
    for action in writer.random.choices(
        ["user", "agent", "accept", "reject", "undo"], [3, 2, 4, 1, 2], k=25
    ):
        hunks, before, may_go = desk.hunks(), desk.text("f"), set()
        for hunk in hunks:
            visible.setdefault(hunk.number, seen)
        if action == "user":
            desk.type("f", joined(writer.change("user", before.splitlines())))
            continue
        if action == "agent":
            agent_rewrites(desk, writer)
            seen = seen | users(before)
        elif action == "undo":
            if desk.try_review("undo")[0]:
                may_go = restored.pop()
                seen = seen | may_go
                assert users(desk.text("f")) >= users(before) - may_go
                continue
        elif hunks:
            hunk = writer.random.choice(hunks)
            accepted = action == "accept" and not hunk.conflict
            desk.review(action, [hunk.number], ok=accepted or action == "reject")
            if accepted:
                after = desk.text("f")
                assert users(before) - users(after) <= set(hunk.removed) & visible[hunk.number]
                assert sorted(before.splitlines() + hunk.added) == sorted(
                    after.splitlines() + hunk.removed
                )
                restored.append(users(joined(hunk.added)))
                continue
        assert desk.text("f") == before


@pytest.mark.parametrize("seed", SEEDS)
def test_accepting_in_any_order_gives_the_agents_text(desk, seed):
    writer = Writer(seed)
    desk.give("f", joined(writer.lines("user", 16)))
    wanted, history = agent_rewrites(desk, writer), []

    def accept_one(numbers):
        history.append(desk.text("f"))
        desk.accept(writer.random.choice(numbers))

    for action in writer.random.choices(["agent", "accept", "undo"], [2, 3, 2], k=14):
        if action == "agent":
            wanted = agent_rewrites(desk, writer)
        elif action == "undo" and history:
            desk.undo()
            assert desk.text("f") == history.pop()
        elif numbers := desk.numbers():
            accept_one(numbers)
    while numbers := desk.numbers():
        accept_one(numbers)
    assert desk.text("f") == wanted

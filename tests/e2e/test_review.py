"""Accepting and rejecting hunks, while the user goes on changing the same files."""

import pytest

from harness import HttpError
from harness.desk import Buffers, edit, numbered, read, tree, write

pytest_plugins = ["harness.desk"]


def test_hunks_are_reviewed_by_number_file_folder_and_all(desk):
    others = ["src/b", "src/deep/c", "src2/d", "docs/e", "g", "h"]
    desk.give("a", numbered(9))
    for path in others:
        desk.give(path, "old\n")
    desk.agent(
        write("a", numbered(9, line1="x\ny\n", line5="", line9="z\n")),
        *(write(path, "new\n") for path in others),
    )
    assert desk.numbers() == [1, 2, 3, 7, 8, 9, 4, 5, 6]
    desk.accept(1)
    desk.reject(2)
    desk.accept("src")
    desk.reject("docs")
    desk.accept("g")
    desk.reject("h")
    assert desk.numbers() == [3, 6]
    for name in [1, 2, 99, "src", "sr"]:
        assert "no pending hunk" in desk.accept(name, ok=False)
    desk.accept(3)
    desk.reject()
    assert "Nothing to review" in desk.accept()
    assert desk.text("a") == numbered(9, line1="x\ny\n", line9="z\n")
    assert [path for path in others if desk.text(path) == "new\n"] == ["src/b", "src/deep/c", "g"]


def test_paths_are_taken_from_the_working_folder(project, terminal):
    project.write("sub/kept", "")
    project.git_init()
    terminal.agent(*(write(path, "x\n") for path in ["sub/a", "1", "b", "c"]))
    project.cli("accept", "", exit_code=2)
    project.cli("accept", "..", exit_code=1)
    project.cli("accept", "-C", "sub", ".", "../b")
    project.cli("accept", "1", exit_code=1)
    project.cli("accept", "./1")
    assert tree(project.root).keys() == {"sub/kept", "sub/a", "1", "b"}


def test_a_hunk_keeps_its_number_until_its_content_changes(desk):
    desk.give("f", numbered(9))
    desk.agent(edit("f", "line8", "eight"), edit("f", "line5", "five"))
    desk.type("f", "top\n" + numbered(9))
    desk.agent(edit("f", "line2\n", "two\nlines\n"))
    assert desk.numbers() == [3, 2, 1]
    desk.agent(edit("f", "five", "FIVE"))
    assert desk.numbers() == [3, 4, 1]
    desk.agent(edit("f", "FIVE", "line5"))
    assert desk.numbers() == [3, 1]


MERGES = {
    "above": {"line1": "mine\nand more\n"},
    "below": {"line9": ""},
    "the line before": {"line3": "mine\n"},
    "the line after": {"line6": "mine\n"},
    "inserted on both sides": {"line3": "line3\nmine\n", "line6": "mine\nline6\n"},
}


@pytest.mark.parametrize("mine", MERGES.values(), ids=MERGES)
def test_accepting_keeps_what_the_user_wrote_meanwhile(desk, mine):
    desk.give("f", numbered(9))
    desk.agent(edit("f", "line4\nline5\n", "new\n"))
    desk.type("f", numbered(9, **mine))
    desk.accept()
    assert desk.text("f") == numbered(9, line4="new\n", line5="", **mine)


CONFLICTS = {
    "changed": {"line4": "mine\n"},
    "deleted": {"line5": ""},
    "split": {"line4": "line4\nmine\n"},
    "straddled": {"line3": "mine\n", "line4": ""},
}


@pytest.mark.parametrize("mine", CONFLICTS.values(), ids=CONFLICTS)
def test_a_conflict_stops_everything_and_heals(desk, mine):
    desk.give("a", "old\n")
    desk.give("f", numbered(9))
    desk.agent(write("a", "new\n"), edit("f", "line4\nline5\n", "new\n"), edit("f", "9", "!"))
    desk.type("f", numbered(9, **mine))
    assert [hunk.conflict for hunk in desk.hunks()] == [False, True, False]
    assert "hunk 2 conflicts" in desk.accept(ok=False)
    assert (desk.text("a"), desk.text("f")) == ("old\n", numbered(9, **mine))
    assert "new" not in desk.agent(read("f"))

    desk.accept(3)
    desk.type("f", numbered(9, line9="line!\n"))
    desk.accept(2)
    assert desk.text("f") == numbered(9, line4="new\n", line5="", line9="line!\n")


def test_a_conflict_can_be_redone(desk):
    desk.give("f", "a\nb\nc\n")
    desk.agent(edit("f", "b", "B"))
    desk.type("f", "a\nb mine\nc\n")
    desk.agent(edit("f", "b mine", "B mine"))
    desk.accept()
    assert desk.text("f") == "a\nB mine\nc\n"


def test_hunks_that_the_user_brought_together_survive_an_edit_to_one(desk):
    desk.give("f", "a\nb\nc\n")
    desk.agent(edit("f", "a", "A"), edit("f", "c", "C\nD\nE"))
    desk.type("f", "a\nc\n")
    desk.agent(edit("f", "E", "F"))
    desk.accept()
    assert desk.text("f") == "A\nC\nD\nF\n"


def test_a_hunk_that_the_user_typed_is_not_made_twice(desk):
    desk.give("f", numbered(5))
    desk.agent(edit("f", "line1\n", "line1\nnew\n"), edit("f", "line5", "five"))
    desk.type("f", numbered(5, line1="line1\nnew\n"))
    assert desk.numbers() == [2]


def test_hunks_follow_a_change_of_line_endings(desk):
    desk.give("f", "a\nb\nc\n")
    desk.agent(edit("f", "b", "x\ny"))
    desk.type("f", "a\r\nb\r\nc\r\n")
    desk.accept()
    assert desk.text("f") == "a\r\nx\r\ny\r\nc\r\n"


def test_a_change_of_encoding_never_mixes_two(terminal):
    terminal.give("f", "forêt\n\none\n".encode("latin-1"))
    terminal.agent(edit("f", "one", "é"))
    terminal.type("f", "forêt\n\none\n")
    assert "conflicts" in terminal.accept(ok=False)
    assert terminal.text("f") == "forêt\n\none\n"


def test_a_buffer_that_outgrows_its_encoding_is_not_garbled(buffers):
    buffers.give("f", "forêt\n\none\n".encode("latin-1"))
    buffers.agent(edit("f", "one", "é"))
    buffer = buffers.editor.open("f")
    buffer.prepend("€\n")
    assert "conflicts" in buffers.accept(ok=False)
    assert buffer.text == "€\nforêt\n\none\n"


def test_a_draft_and_its_undo_survive_a_crash(project, model, start_editor, buffers):
    project.write("f", numbered(9))
    buffers.agent(write("f", numbered(9, line1="x\n", line5="y\n", line9="z\n")))
    buffers.accept(2)
    buffers.editor.kill()
    again = Buffers(project, model, start_editor)
    assert [hunk["id"] for hunk in again.editor.wait_for_hunks(2)] == [1, 3]
    again.undo()
    again.accept(3)
    assert project.text("f") == numbered(9, line9="z\n")


def test_automatic_hunks_land_at_once_and_are_undone_as_a_turn(project, model, start_editor):
    project.configure(apply="auto")
    desk = Buffers(project, model, start_editor)
    desk.give("open", "1\n")
    project.write("closed", "1\n")
    between = []

    def second_step(_):
        between.append(desk.text("open"))
        return [edit("open", "2", "3"), edit("closed", "1", "2"), write("dir/new", "1\n")]

    model.script(edit("open", "1", "2"), second_step, "Done.")
    assert desk.turn().pending == 0
    assert between == ["2\n"]
    assert [desk.text(path) for path in ["open", "closed", "dir/new"]] == ["3\n", "2\n", "1\n"]
    desk.undo()
    assert [desk.text(path) for path in ["open", "closed"]] == ["1\n", "1\n"]
    assert not project.path("dir").exists()
    assert desk.hunks() == []


@pytest.mark.parametrize(("ending", "text"), [("Done.", "2\n"), (HttpError(400), "1\n")])
def test_apply_accepts_only_after_a_turn_that_succeeded(project, model, ending, text):
    project.write("f", "1\n")
    model.script(edit("f", "1", "2"), ending)
    turn = project.run("Go on", "--apply")
    assert (project.text("f"), turn.pending) == (text, int(text == "1\n"))


@pytest.mark.parametrize("quirk", ["refuse_edits", "skip_edits"])
def test_an_edit_that_the_editor_does_not_make_stays_pending(buffers, quirk):
    buffers.give("f", "1\n")
    buffers.agent(edit("f", "1", "2"))
    setattr(buffers.editor.quirks, quirk, True)
    assert "the editor" in buffers.accept(ok=False)
    assert (buffers.numbers(), buffers.project.text("f")) == ([1], "1\n")
    assert "nothing to undo" in buffers.undo(ok=False)
    setattr(buffers.editor.quirks, quirk, False)
    buffers.accept()
    assert buffers.text("f") == "2\n"


@pytest.mark.parametrize("quirk", [None, "skip_stale_edits", "late_changes"])
@pytest.mark.parametrize(
    ("typed", "result"), [("top\na\nb\n", "top\na\nnew\nB\n"), ("a\nmine\n", None)]
)
def test_typing_during_an_accept_is_kept(buffers, quirk, typed, result):
    editor = buffers.editor
    buffers.give("f", "a\nb\n")
    buffers.agent(edit("f", "b", "new\nB"))
    if quirk:
        setattr(editor.quirks, quirk, True)
    apply = editor.handlers["workspace/applyEdit"]

    def type_first(params):
        editor.handlers["workspace/applyEdit"] = apply
        buffers.type("f", typed)
        return apply(params)

    editor.handlers["workspace/applyEdit"] = type_first
    buffers.accept(ok=result is not None)
    assert buffers.text("f") == (result or typed)
    if result:
        buffers.undo()
    assert (buffers.text("f"), buffers.numbers()) == (typed, [1])

"""Undo takes back the agent's changes, and nothing of the user's."""

from harness.desk import edit, numbered, shell, tree, write

pytest_plugins = ["harness.desk"]


def test_the_users_later_changes_stay(desk):
    desk.give("a", numbered(30))
    desk.give("b", "old\n")
    desk.agent(edit("a", "line1\n", "one\n"))
    desk.accept()
    desk.type("a", numbered(30, line1="top\none\n", line30="mine\n"))
    desk.type("b", "mine\n")
    desk.undo()
    assert desk.text("a") == numbered(30, line1="top\nline1\n", line30="mine\n")
    assert desk.text("b") == "mine\n"
    assert desk.numbers() == [1]


def test_a_conflict_stops_the_whole_undo_until_it_is_taken_back(desk):
    for path in "abc":
        desk.give(path, "top\nold\n")
    desk.agent(*(edit(path, "old", "new") for path in "abc"))
    desk.accept()
    desk.type("b", "top\nnewer\n")
    assert "b:2" in desk.undo(ok=False)
    assert [desk.text(path) for path in "abc"] == ["top\nnew\n", "top\nnewer\n", "top\nnew\n"]
    desk.type("b", "top\nnew\n")
    desk.undo()
    assert [desk.text(path) for path in "abc"] == ["top\nold\n"] * 3


def test_accepts_are_undone_latest_first(desk):
    desk.give("f", numbered(9))
    desk.agent(write("f", numbered(9, line1="x\ny\n", line9="z\n")))
    desk.accept(2)
    desk.accept(1)
    desk.undo()
    assert desk.text("f") == numbered(9, line9="z\n")
    desk.undo()
    assert (desk.text("f"), desk.numbers()) == (numbered(9), [1, 2])
    assert "nothing to undo" in desk.undo(ok=False)


def test_hunks_built_on_an_undone_change_can_still_be_accepted(desk):
    desk.give("f", "a\none\nb\n")
    desk.agent(edit("f", "one", "two"), write("new", "one\n"))
    desk.accept()
    desk.agent(edit("f", "two", "three"), edit("new", "one", "two"))
    desk.undo()
    assert desk.text("f") == "a\none\nb\n"
    desk.accept()
    assert (desk.text("f"), desk.text("new")) == ("a\nthree\nb\n", "two\n")


def test_a_change_that_was_lost_from_a_buffer_comes_back_as_a_hunk(buffers):
    buffers.give("f", "1\n")
    buffers.agent(edit("f", "1", "2"))
    buffers.accept()
    buffers.editor.open("f").close()
    assert "already undone" in buffers.undo()
    assert buffers.numbers() == [1]


def test_a_new_file_that_the_user_has_changed_is_not_deleted(desk):
    desk.agent(write("f", "new\n"))
    desk.accept()
    desk.type("f", "new\nmine\n")
    assert "conflicts" in desk.undo(ok=False)
    assert desk.text("f") == "new\nmine\n"


def test_mode_and_content_are_undone_apart(project, terminal):
    project.write("binary", b"\0old", 0o644)
    project.write("text", "old\n", 0o644)
    terminal.agent(shell("chmod 755 binary"), write("text", "new\n"))
    terminal.accept()
    project.write("binary", b"\0mine")
    project.path("text").chmod(0o600)
    terminal.undo()
    assert tree(project.root) == {"binary": (0o644, b"\0mine"), "text": (0o600, b"old\n")}


def test_git_is_left_as_the_user_had_it(desk):
    project = desk.project
    for path in "abc":
        desk.give(path, "old\n")
    project.git_init()
    before = tree(project.path(".git"))
    desk.agent(edit("a", "old", "new"))
    desk.accept()
    desk.save()
    assert tree(project.path(".git")) == before

    project.write("b", "committed\n")
    project.git("commit", "--message", "Mine", "b")
    project.write("c", "stashed\n")
    project.git("stash", "push", "c")
    project.write("c", "staged\n")
    project.git("add", "c")
    before = tree(project.path(".git"))
    desk.undo()
    assert tree(project.path(".git")) == before
    assert desk.text("a") == "old\n"
    assert (project.text("b"), project.text("c")) == ("committed\n", "staged\n")

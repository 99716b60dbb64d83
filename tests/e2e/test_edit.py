"""`edit` and `write` change what the model meant, and no other byte."""

import codecs
import os

import pytest

from harness.desk import edit, read, tree, write

pytest_plugins = ["harness.desk"]

BOM = codecs.BOM_UTF8
MAKEFILE = b"all:\n\tcc a.c\n\tstrip a.out\n"

CHANGES = {
    "mixed endings": (
        b"ash\r\nelm\r\noak\nyew\r\n",
        edit("f", "ash\nelm", "ash\nfir\nelm"),
        b"ash\r\nfir\r\nelm\r\noak\nyew\r\n",
    ),
    "CRLF from the model": (b"a\nb\n", edit("f", "a\r\nb", "a\r\nc\r\nb"), b"a\nc\nb\n"),
    "CRLF rewritten": (b"a\r\nb\r\n", write("f", "a\nc\nd\n"), b"a\r\nc\r\nd\r\n"),
    "CRLF with no last ending": (b"a\r\nb", edit("f", "b", "b\nc"), b"a\r\nb\r\nc"),
    "BOM": (BOM + b"size=1\n", edit("f", "size=1", "size=2"), BOM + b"size=2\n"),
    "BOM rewritten": (BOM + b"size=1\n", write("f", "size=3\n"), BOM + b"size=3\n"),
    "BOM from the model": (BOM + b"a\n", write("f", "\ufeffb\n"), BOM + b"b\n"),
    "BOM and a new first line": (BOM + b"a\n", edit("f", "a", "top\na"), BOM + b"top\na\n"),
    "Latin-1": (b"# for\xeat\nrows=4\n", edit("f", "rows=4", "rows=5"), b"# for\xeat\nrows=5\n"),
    "Latin-1 letters": (b"for\xeat\n", edit("f", "forêt", "hêtre é"), b"h\xeatre \xe9\n"),
    "spaces for tabs": (
        MAKEFILE,
        edit("f", "    cc a.c\n    strip a.out", "    cc b.c\n    strip a.out\n    ls"),
        b"all:\n\tcc b.c\n\tstrip a.out\n\tls\n",
    ),
    "too little indentation": (
        b"class A:\n    def f():\n        go()\n",
        edit("f", "def f():\n    go()", "def f():\n    if a:\n        go()"),
        b"class A:\n    def f():\n        if a:\n            go()\n",
    ),
    "trailing space": (b"a  \nb\t\nc\n", edit("f", "a\nb\nc", "a\nb\nd"), b"a  \nb\t\nd\n"),
    "no final newline": (b"top=1\nend=9", edit("f", "top=1", "top=2"), b"top=2\nend=9"),
    "an unended last line": (b"top=1\nend=9", edit("f", "end=9\n", "end=8\n"), b"top=1\nend=8"),
    "a final newline added": (b"end=9", write("f", "end=9\n"), b"end=9\n"),
    "every match": (b"x\ny\nx x\n", edit("f", "x", "z", replace_all=True), b"z\ny\nz z\n"),
    "wide characters": ("é🌳 k\n".encode(), edit("f", "🌳 k", "🌲 j"), "é🌲 j\n".encode()),
    "emptied": (b"a\n", write("f", ""), b""),
}


@pytest.mark.parametrize(("before", "change", "after"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_exact_and_can_be_undone(desk, before, change, after):
    desk.give("f", before)
    desk.agent(change)
    assert desk.content("f") == before
    desk.accept()
    assert desk.content("f") == after
    desk.undo()
    assert desk.content("f") == before


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("change", [edit("f", "1", "2"), write("f", "\ufeff🌳=2\n")])
def test_utf16_stays_utf16(terminal, encoding, change):
    terminal.give("f", "\ufeff🌳=1\r\n".encode(encoding))
    terminal.agent(change)
    terminal.accept()
    assert terminal.content("f") == "\ufeff🌳=2\r\n".encode(encoding)


def test_a_utf16_buffer_is_edited_as_text(project, buffers):
    project.write("f", "a=1\n".encode("utf-16"))
    buffer = buffers.editor.open("f", "a=1\nunsaved\n")
    buffers.agent(edit("f", "1", "2"))
    buffers.accept()
    assert buffer.text == "a=2\nunsaved\n"


def test_a_change_that_cannot_be_made_is_explained_and_leaves_nothing(desk):
    desk.give("latin", b"# for\xeat\nrows=4\n")
    desk.give("two.c", "int a() {\n  return 0;\n}\nint b() {\n  return 0;\n}\n")
    desk.give("a.py", "import os\n\ndef total(items):\n    return sum(items)\n")
    desk.give("aaa", "aaa\n")
    desk.project.write("image", b"a\0b")
    desk.project.write("src/b.py", "")
    os.mkfifo(desk.project.path("pipe"))
    cases = [
        (edit("latin", "4", "€"), "cannot store U+20AC"),
        (write("latin", "🌳\n"), "cannot store U+1F333"),
        (edit("two.c", "return 0;", "return 1;"), "2 matches"),
        (edit("two.c", "\treturn 0;", "\treturn 1;"), "2\t  return 0;\n5\t  return 0;"),
        (edit("aaa", "aa", "b"), "2 matches"),
        (edit("a.py", "def totals(item):", "x"), "nearest text is:\n3\tdef total(items):"),
        (edit("a.py", "QQQ ZZZ", "x"), "Nothing is close"),
        (edit("a.py", "def total(items):\nreturn sum(items)", "a\nb"), "4\t    return sum"),
        (edit("a.py", "os", "os"), "changes nothing"),
        (edit("a.py", "", "x"), "is empty"),
        (edit("a.py", "os", "o\0s"), "NUL"),
        (write("new", "a\0b"), "NUL"),
        (edit("missing", "a", "b"), "does not exist"),
        (edit("image", "a", "b"), "binary"),
        (write("src", "x"), "is a folder"),
        (write("pipe", "x"), "pipe"),
        (write("a.py/deep/b", "x"), "a.py is a file"),
    ]
    results = desk.attempt(*(change for change, _ in cases))
    for (change, words), result in zip(cases, results, strict=True):
        assert not result["ok"] and words in result["text"], change
    assert desk.hunks() == []


def test_nothing_is_written_outside_the_project_or_to_git(project, terminal):
    outside = project.write(project.scratch / "outside/kept", "a\n").parent
    project.git_init()
    project.path("out").symlink_to(outside)
    project.path("hooks").symlink_to(".git/hooks")
    project.configure(apply="auto")
    before = tree(project.path(".git")), tree(outside)
    away = ["../outside/new", f"{outside}/kept", "out/kept", "a/../../outside/new"]
    git = [".git/config", ".GIT/config", "sub/.git/HEAD", "sub/.git", "hooks/pre-commit"]
    results = terminal.attempt(*(write(path, "x\n") for path in away + git))
    reasons = ["outside the project"] * len(away) + ["belongs to git"] * len(git)
    for reason, result in zip(reasons, results, strict=True):
        assert not result["ok"] and reason in result["text"]
    assert (tree(project.path(".git")), tree(outside)) == before
    assert terminal.hunks() == []


def test_a_stale_write_is_refused_until_the_file_is_read_again(desk):
    desk.give("f", "a=1\n")
    desk.agent(read("f"))
    status = desk.project.path("f").stat()
    desk.type("f", "a=1\nb=2\n")
    os.utime(desk.project.path("f"), ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "has changed since" in desk.refused(write("f", "a=5\n"))
    desk.agent(edit("f", "a=1", "a=4"))
    assert "has changed since" in desk.refused(write("f", "a=6\n"))
    desk.agent(read("f"), write("f", "a=5\nb=2\n"), write("f", "a=7\nb=2\n"))
    desk.accept()
    assert desk.text("f") == "a=7\nb=2\n"


@pytest.mark.parametrize("disk", ["n=1\n", None], ids=["changed", "never saved"])
def test_an_unsaved_buffer_is_what_is_read_and_edited(project, buffers, disk):
    if disk:
        project.write("f", disk)
    before = tree(project.root)
    buffers.type("f", "n=1\ndraft=7\n")
    assert "draft=7" in buffers.agent(read("f"))
    buffers.agent(edit("f", "n=1", "n=2"))
    buffers.accept()
    assert buffers.text("f") == "n=2\ndraft=7\n"
    assert tree(project.root) == before


@pytest.mark.parametrize("path", ["app.cfg", "twice.cfg", "linked/base.cfg"])
def test_an_edit_through_a_link_changes_its_target(desk, path):
    project = desk.project
    project.write("conf/base.cfg", "a=1\n")
    links = {"app.cfg": "conf/base.cfg", "twice.cfg": "app.cfg", "linked": "conf"}
    for name, target in links.items():
        project.path(name).symlink_to(target)
    desk.give(path, "a=1\n")
    desk.agent(edit(path, "1", "2"))
    desk.accept(path)
    desk.save()
    assert project.text("conf/base.cfg") == "a=2\n"
    assert links.items() <= tree(project.root).items()


@pytest.mark.parametrize("after", ["a\n", "a much longer text\n"])
def test_hard_links_stay_linked(project, terminal, after):
    project.path("twin").hardlink_to(project.write("f", "before\n"))
    terminal.agent(write("f", after))
    terminal.accept()
    assert project.text("twin") == after
    terminal.undo()
    assert project.text("twin") == "before\n"
    assert project.path("twin").samefile(project.path("f"))


def test_modes_are_kept(desk):
    modes = {"go.sh": 0o750, "local.ini": 0o600, "shared": 0o666}
    for name, mode in modes.items():
        desk.give(name, "a\n", mode)
    desk.agent(edit("go.sh", "a", "b"), write("local.ini", "b\n"), write("shared", "b\n"))
    for step, content in [(desk.accept, b"b\n"), (desk.undo, b"a\n")]:
        step()
        desk.save()
        assert tree(desk.project.root) == {name: (mode, content) for name, mode in modes.items()}


def test_extended_attributes_are_kept(project, terminal):
    file = project.write("f", "a\n")
    try:
        os.setxattr(file, "user.origin", b"elm")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    terminal.agent(edit("f", "a", "b"))

    terminal.accept()

    assert (project.read("f"), os.getxattr(file, "user.origin")) == (b"b\n", b"elm")


SOURCES = {
    "a.c": ("int f(void) {\n  return 1;\n}\n", "return (1;", "int g(void) { int = ; }\n"),
    "a.py": ("def f():\n    return 1;\n", "return 1 +* ]", "x = = 3\n"),
    "a.ts": ("function f(): number {\n  return 1;\n}\n", "return (1;", "let y = * 2;\n"),
    "a.tsx": ("function f() {\n  return 1;\n}\n", "return <b>{1 +}</b>;", "let y = * 2;\n"),
}


@pytest.mark.parametrize("path", SOURCES)
def test_only_new_syntax_errors_are_reported(terminal, path):
    good, broken, old_error = SOURCES[path]
    terminal.give(path, good + old_error)
    moved, broke, mended, created = terminal.attempt(
        edit(path, "return 1;", "\n\n    return 1;"),
        edit(path, "return 1;", broken),
        edit(path, broken, "return 2;"),
        write(f"new/{path}", old_error),
    )
    assert moved["ok"] and "syntax" not in moved["text"]
    assert broke["ok"] and "syntax error" in broke["text"] and "line 4: " in broke["text"]
    assert old_error.strip() not in broke["text"]
    assert mended["ok"] and "syntax" not in mended["text"]
    assert "syntax error" in created["text"]

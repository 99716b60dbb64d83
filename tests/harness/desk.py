"""One way to work on a draft, on disk through the command line or in buffers over LSP.

A test file gets the fixtures with `pytest_plugins = ["harness.desk"]`.
"""

import re
import stat
from dataclasses import dataclass

import pytest

from .edits import path_of
from .project import to_bytes, to_text
from .steps import call

HEADER = re.compile(r"@@ -\d+,\d+ \+\d+,\d+ @@ hunk (\d+)(.*)")


def edit(path, old, new, **more):
    return call("edit", path=path, old_string=old, new_string=new, **more)


def write(path, content):
    return call("write", path=path, content=content)


def read(path):
    return call("read", path=path)


def shell(command):
    return call("shell", command=command)


def numbered(count, **changed):
    """The lines `line1` and so on; `line3="x\\n"` puts other text in place of one."""
    return "".join(changed.get(f"line{n}", f"line{n}\n") for n in range(1, count + 1))


def tree(root):
    """Each file's mode and bytes, or each link's target, by path. `.git` is left out."""
    found = {}
    for path in root.rglob("*"):
        name = path.relative_to(root)
        if path.is_symlink():
            found[str(name)] = str(path.readlink())
        elif path.is_file() and name.parts[0] != ".git":
            found[str(name)] = (stat.S_IMODE(path.stat().st_mode), path.read_bytes())
    return found


@dataclass
class Hunk:
    """A hunk as the review shows it."""

    number: int
    path: str
    conflict: bool
    removed: list[str]
    added: list[str]


def parse_review(text):
    hunks = []
    for section in text.split("\n\n")[1:]:
        old_name, _, *lines = section.splitlines()
        for line in lines:
            if header := HEADER.fullmatch(line):
                conflict = header[2].endswith(", conflict")
                hunks.append(Hunk(int(header[1]), old_name[len("--- a/") :], conflict, [], []))
            elif line[0] in "-+":
                (hunks[-1].added if line[0] == "+" else hunks[-1].removed).append(line[1:])
    return hunks


class Desk:
    """What the two ways share. `review` returns its message, and must succeed unless `ok=False`."""

    def __init__(self, project, model):
        self.project, self.model = project, model
        project.allow()

    def attempt(self, *calls):
        """Runs a turn in which the model makes these calls, and returns their results."""
        self.model.script(list(calls), "Done.")
        turn = self.turn()
        assert turn.status == "ok", turn
        return turn.results

    def agent(self, *calls):
        """The same, for calls that must succeed. Returns the last one's text."""
        results = self.attempt(*calls)
        assert all(result["ok"] for result in results), results
        return results[-1]["text"]

    def refused(self, one_call):
        """Runs a call that must fail, and returns why."""
        [result] = self.attempt(one_call)
        assert not result["ok"], result
        return result["text"]

    def review(self, action, names, ok):
        succeeded, message = self.try_review(action, *map(str, names))
        assert succeeded == ok, message
        return message

    def accept(self, *names, ok=True):
        return self.review("accept", names, ok)

    def reject(self, *names, ok=True):
        return self.review("reject", names, ok)

    def undo(self, ok=True):
        return self.review("undo", (), ok)

    def hunks(self):
        return parse_review(self.listing())

    def numbers(self):
        return [hunk.number for hunk in self.hunks()]

    def text(self, path):
        return to_text(self.content(path))


class Terminal(Desk):
    """The user changes files on disk. Each turn continues the same thread."""

    def __init__(self, project, model):
        super().__init__(project, model)
        self.flags = []

    def give(self, path, content, mode=None):
        """Makes a file for the user to work on."""
        self.project.write(path, content, mode)

    def type(self, path, content):
        """The user changes the file to `content`."""
        self.project.write(path, content)

    def content(self, path):
        """The bytes of the file as the user has it."""
        return self.project.read(path)

    def save(self):
        pass

    def turn(self):
        turn = self.project.run("Go on", *self.flags)
        self.flags = ["--thread", turn.thread]
        return turn

    def try_review(self, action, *names):
        ran = self.project.cli(action, *names, exit_code=None)
        assert ran.returncode in (0, 1), ran
        return ran.returncode == 0, ran.stdout + ran.stderr

    def listing(self):
        return self.project.cli("diff", "--hunks").stdout


class Buffers(Desk):
    """The same in an editor, where the files that are given stay open, and unsaved until `save`."""

    def __init__(self, project, model, start_editor, **options):
        super().__init__(project, model)
        self.editor = start_editor(**options)

    def give(self, path, content, mode=None):
        self.project.write(path, content, mode)
        self.editor.open(path)

    def type(self, path, content):
        buffer = self.editor.open(path)
        buffer.splice(0, len(buffer.text), to_bytes(content).decode(buffer.encoding))

    def content(self, path):
        buffer = self.editor.buffers.get(self.project.path(path))
        return buffer.text.encode(buffer.encoding) if buffer else self.project.read(path)

    def save(self):
        for buffer in list(self.editor.buffers.values()):
            if buffer.path.is_relative_to(self.project.root):
                buffer.save()

    def turn(self):
        return self.editor.ask("Go on")

    def try_review(self, action, *names):
        seen = len(self.editor.events)
        self.editor.command(action if names or action == "undo" else f"{action}All", *names)
        notice = self.editor.wait_for(
            lambda: next((e for e in self.editor.events[seen:] if e["type"] == "notice"), None),
            f"the end of {action}",
        )
        return notice["level"] == "info", notice["text"]

    def listing(self):
        return path_of(self.editor.command("review", {"show": False})["uri"]).read_text()


@pytest.fixture
def terminal(project, model):
    return Terminal(project, model)


@pytest.fixture
def buffers(project, model, start_editor):
    return Buffers(project, model, start_editor)


@pytest.fixture(params=["terminal", "buffers"])
def desk(request):
    """Runs the test both ways."""
    return request.getfixturevalue(request.param)

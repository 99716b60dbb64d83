"""The resident index: always true to the disk, cheap when nothing changes, and hard to break."""

import ctypes
import json
import os
import random
import shutil
import struct

import pytest

from harness import RpcError, call, coppice_faults, require, wait_for


def hits(editor, pattern="needle", **arguments):
    found = editor.lookup("search", pattern=pattern, limit=0, **arguments)
    return [hit["path"] for hit in found["hits"]]


def cli_hits(project, *options, pattern="needle"):
    found = json.loads(project.cli(*options, "search", "--json", pattern).stdout)
    return [hit["path"] for hit in found["hits"]]


def shards(project):
    return sorted(project.home.glob(".cache/coppice/projects/*/index/*"))


def fill(project, count=100):
    for number in range(count):
        project.write(f"hay/{number // 500}/stack{number}.c", f"int straw_{number};\n")


class Opened:
    """Which files and folders anything opens in some folders, by inotify."""

    def __init__(self, folders):
        self.libc = ctypes.CDLL(None)
        self.fd = self.libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self.folders = {self.libc.inotify_add_watch(self.fd, bytes(f), 0x20): f for f in folders}

    def take(self):
        found = set()
        try:
            while data := os.read(self.fd, 1 << 16):
                while data:
                    watch, _, _, length = struct.unpack_from("iIII", data)
                    name = data[16 : 16 + length].rstrip(b"\0").decode()
                    found.add(self.folders[watch] / name if watch >= 0 else "too many")
                    data = data[16 + length :]
        except BlockingIOError:
            return found


@pytest.fixture(params=["watched", "unwatched", "out of watches"])
def indexed(request, project, start_editor):
    """An editor on a repository that is wholly indexed."""
    fill(project)
    project.write("src/a.txt", "needle\n")
    project.write("src/b.txt", "thread\n")
    project.git_init()
    if request.param == "unwatched":
        project.configure(index={"watch": False})
    if request.param == "out of watches":
        project.command = [coppice_faults()]
        project.env["COPPICE_MAX_WATCHES"] = "2"
    editor = start_editor()
    assert editor.lookup("index")["watching"] == (request.param == "watched")
    assert shards(project) and hits(editor) == ["src/a.txt"]
    return editor


def test_each_change_is_seen_by_the_next_question(project, indexed):
    path = project.path
    times = os.stat(path("src/b.txt"))

    project.write("src/b.txt", "needle\n")
    os.utime(path("src/b.txt"), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert hits(indexed) == ["src/a.txt", "src/b.txt"], "the same size and time"
    path("src/a.txt").unlink()
    project.write("new/deep/c.txt", "needle\n")
    assert hits(indexed) == ["new/deep/c.txt", "src/b.txt"]
    path("new").rename(path("moved"))
    assert hits(indexed) == ["moved/deep/c.txt", "src/b.txt"]
    project.write("moved/deep/d.txt", "needle\n")
    project.write("moved/.gitignore", "c.txt\n")
    assert hits(indexed) == ["moved/deep/d.txt", "src/b.txt"]
    shutil.rmtree(path("moved"))
    project.write("moved", "needle\n")
    assert hits(indexed) == ["moved", "src/b.txt"]
    project.write(".git/info/exclude", "moved\n")
    assert hits(indexed) == cli_hits(project) == cli_hits(project) == ["src/b.txt"]
    project.git("add", "--force", "moved")
    assert hits(indexed) == cli_hits(project) == ["moved", "src/b.txt"]


def test_a_switch_of_branch_is_seen(project, indexed):
    project.git("switch", "--create", "other")
    project.git("mv", "src", "lib")
    project.write("hay/0/stack7.c", "int needle;\n")
    project.git("commit", "--all", "--message", "Move")
    assert hits(indexed) == ["hay/0/stack7.c", "lib/a.txt"]

    project.git("switch", "main")
    assert hits(indexed) == ["src/a.txt"]


def test_buffers_and_the_draft_hide_what_is_indexed(project, model, indexed):
    indexed.open("src/a.txt").replace("needle", "pin")
    indexed.open("src/b.txt").replace("thread", "needle")
    model.script(call("write", path="src/aa.txt", content="needle\n"), "Done.")
    indexed.ask("Add one")

    assert hits(indexed) == ["src/b.txt"]
    asked = {"tool": "search", "arguments": {"pattern": "needle"}, "draft": True}
    found = indexed.request("coppice/lookup", asked)["hits"]
    assert [hit["path"] for hit in found] == ["src/aa.txt", "src/b.txt"]


def test_more_changes_than_the_kernel_can_queue_are_all_seen(project, start_editor):
    project.write("a.txt", "")
    project.write("b.txt", "")
    editor = start_editor()
    assert hits(editor) == []
    limit = int(project.text("/proc/sys/fs/inotify/max_queued_events"))
    for _ in range(min(limit, 100_000) // 2 + 1):
        os.utime(project.path("a.txt"))
        os.utime(project.path("b.txt"))
    project.write("last.txt", "needle\n")

    assert hits(editor) == ["last.txt"]


def test_the_files_are_those_that_git_would_list(project):
    project.write(project.home / "ignored-everywhere", "*.mine\n")
    project.git("config", "--global", "core.excludesFile", "~/ignored-everywhere")
    project.write(".gitignore", "*.log\n/app/built/\n*.Case\n")
    project.git("config", "--global", "core.ignoreCase", "true")
    project.write("app/a.cASE", "needle\n")
    project.write("app/.coppice/keep", "")
    project.write("app/logs/.gitignore", "!keep.log\n")
    for name in [
        "a.c",
        "a.mine",
        "a.log",
        "logs/keep.log",
        "built/forced.c",
        "built/other.c",
        "a.local",
    ]:
        project.write(f"app/{name}", "needle\n")
    project.git_init()
    project.git("add", "--force", "app/built/forced.c")
    project.git("commit", "--message", "Force")
    project.git("worktree", "add", "../linked")
    project.write(".git/info/exclude", "*.local\n")
    for name in ["new.c", "new.local", "new.log"]:
        project.write(f"../linked/app/{name}", "needle\n")

    for folder in (".", "app", "../linked"):
        listed = project.git("-C", folder, "grep", "--untracked", "-l", "needle").split()
        tracked = project.git("-C", folder, "grep", "-l", "needle").split()
        assert cli_hits(project, "-C", folder) == sorted({*listed, *tracked}), folder
    assert "app/built/forced.c" in cli_hits(project)


def test_an_ignored_folder_is_searched_whole_when_it_is_named(project):
    project.write(".gitignore", "build/\n")
    project.write("build/deep/out.c", "needle\n")
    project.write("build/deep/.gitkeep", "")
    project.git_init()
    project.git("add", "--force", "build/deep/.gitkeep")

    assert cli_hits(project) == []
    for folder in ("build", "build/deep"):
        assert "build/deep/out.c:1" in project.cli("search", "needle", folder).stdout


def test_rules_hold_in_a_tree_that_is_walked_on_all_cores(project):
    project.write(".gitignore", "*.log\n/wide/*7/\n")
    project.write("wide/.gitignore", "!keep.log\n")
    for number in range(200):
        for name in ("a.c", "a.log", "deep/keep.log", "deep/own.c"):
            project.write(f"wide/{number}/{name}", "needle\n")
        project.write(f"wide/{number}/.gitignore", "own.c\n" * (number % 2))
    project.git_init()
    project.git("add", "--force", "wide/17/deep/own.c")

    assert cli_hits(project) == sorted(project.git("grep", "-l", "needle").split())


def test_a_nested_repository_has_its_own_rules(project):
    project.write(".gitignore", "*.gen\n")
    project.git_init()
    project.git("init", "inner")
    project.write("inner/.git/info/exclude", "*.local\n")
    for name in ("a.gen", "a.local", "inner/b.gen", "inner/b.local"):
        project.write(name, "needle\n")

    assert cli_hits(project) == ["a.local", "inner/b.gen"]


def test_a_project_that_the_repository_around_it_ignores_is_still_searched(project):
    project.write(".gitignore", "*\n")
    project.git_init()
    project.write("app/.coppice/notes", "needle\n")

    assert cli_hits(project, "-C", "app") == [".coppice/notes"]


@pytest.mark.parametrize("scope", ["--local", "--worktree"])
@pytest.mark.parametrize("setting", ["core.fsmonitor", "filter.own.clean", "remote.far.uploadpack"])
def test_no_program_that_the_repository_names_is_run(project, scope, setting):
    project.write("a.txt", "needle\n")
    project.write(".gitattributes", "* filter=own\n")
    project.git_init()
    tree = project.git("rev-parse", "HEAD^{tree}").strip()
    project.path(f".git/objects/{tree[:2]}/{tree[2:]}").unlink()  # So that git would fetch it.
    project.git("config", "remote.far.url", str(project.home))
    project.git("config", "remote.far.promisor", "true")
    project.git("config", "extensions.worktreeConfig", "true")
    project.git("config", scope, setting, f"touch {project.scratch}/ran; cat")
    project.write("a.txt", "NEEDLE\n")

    assert project.cli("files", "txt").stdout == "a.txt\n"
    assert not project.path(project.scratch / "ran").exists()


def flip_bits(data):
    return bytes(byte ^ 0x55 for byte in data)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1],
        lambda data: random.Random(1).randbytes(len(data)),
        lambda data: data[:-400] + bytes(400),
        lambda data: data[:-3000] + flip_bits(data[-3000:-1000]) + data[-1000:],
    ],
    ids=["empty", "half", "short", "random", "filters", "postings"],
)
def test_a_damaged_cache_gives_the_same_answers_and_is_rebuilt(project, start_editor, damage):
    fill(project)
    project.write("cart.py", "def total():\n    return needle + straw\n")
    project.cli("index")
    questions = [("search", "needle"), ("search", "straw_99"), ("explore", "straw total needle")]
    answers = [project.cli(*question).stdout for question in questions]
    sound = [shard.read_bytes() for shard in shards(project)]
    for file in project.home.glob(".cache/coppice/projects/*/*/*"):
        file.write_bytes(damage(file.read_bytes()))

    assert [project.cli(*question).stdout for question in questions] == answers
    project.cli("index")
    assert [shard.read_bytes() for shard in shards(project)] == sound


def test_a_cache_that_goes_away_or_cannot_be_written_changes_no_answer(project, start_editor):
    fill(project)
    project.write("a.txt", "needle\n")
    editor = start_editor()
    editor.lookup("index")
    shutil.rmtree(project.home / ".cache")
    project.write(project.home / ".cache", "in the way")

    assert hits(editor) == ["a.txt"]
    assert editor.lookup("explore", question="needle")["citations"][0]["path"] == "a.txt"
    assert "in memory only" in editor.lookup("index")["text"]
    assert hits(editor) == ["a.txt"]


def test_searching_from_the_command_line_builds_the_index_too(project):
    fill(project)

    wait_for(lambda: cli_hits(project, pattern="straw_99") and shards(project), "a shard")


def fill_several_shards(project):
    rng = random.Random(1)
    text = " ".join(f"w{rng.getrandbits(12):x}" for _ in range(20_000))
    for number in range(200):
        project.write(f"hay/{number}.txt", text)


def test_questions_during_a_build_lose_no_shard(project, start_editor):
    fill_several_shards(project)
    editor = start_editor()
    hits(editor)
    building = editor.start_request("coppice/lookup", {"tool": "index"})
    seen = set()

    def meddle():
        project.write("note.txt", str(random.random()))
        editor.lookup("files", query="note")
        seen.update(
            shard
            for shard in shards(project)
            if shard.name[0] != "." and shard.stat().st_size > 40_000
        )
        return len(seen) >= 4

    wait_for(meddle, "four shards")
    editor.result(building)
    assert seen <= set(shards(project))


def test_a_folder_that_is_swapped_during_a_build_leaves_nothing_stale(project):
    fill_several_shards(project)
    project.write("last/a.txt", "needle\n")
    here, away = project.path("last"), project.scratch / "away"
    building = project.spawn("index")
    wait_for(lambda: shards(project), "a shard")

    here.rename(away)
    project.write("last/a.txt", "something else\n")
    assert building.wait() == 0
    shutil.rmtree(here)
    away.rename(here)

    assert cli_hits(project) == ["last/a.txt"]


def test_parsing_goes_on_when_the_program_is_replaced(project, start_editor):
    project.write("a.py", "def f():\n    pass\n")
    project.command = [shutil.copy(project.command[0], project.scratch / "copy")]
    editor = start_editor()
    os.unlink(project.command[0])

    assert editor.lookup("outline", path="a.py")["text"] == "1-2 def f()\n"


def test_outdated_shards_do_not_pile_up(project):
    for _ in range(4):
        fill(project)
        project.cli("index")
    assert len(shards(project)) == 1
    for number in range(12):
        project.write(f"more{number}.txt", "more\n")
        project.cli("index")
    assert len(shards(project)) <= 9


def test_a_home_directory_is_searched_but_never_indexed(project, start_editor):
    project.write(project.home / "notes/a.txt", "needle\n")
    for number in range(100):
        project.write(project.home / f"notes/{number}.txt", "hay\n")
    editor = start_editor(folders=[str(project.home)])

    assert hits(editor, path="notes") == ["notes/a.txt"]
    with pytest.raises(RpcError, match="does not index"):
        editor.lookup("explore", question="needle")
    for folder in (project.home, "/"):
        assert "does not index" in project.cli("-C", str(folder), "index", exit_code=1).stderr
    assert shards(project) == []


def test_hostile_files_neither_stop_nor_stall_the_server(project, start_editor):
    project.env["ASAN_OPTIONS"] += ":handle_abort=0"  # The Ruby scanner's abort is the point.
    name = "A" * 256
    project.write("bundle.min.js", "function needle(a){return[a,{b:a}]};" * 170_000)
    project.write("random.c", random.Random(1).randbytes(1 << 20))
    project.write("noise.py", b"needle " + random.Random(2).randbytes(100_000).replace(b"\0", b""))
    project.write("heredoc.rb", f"needle = <<{name}\nbody\n{name}\n")
    project.write("quotes.md", ">" * 300 + " needle\n")
    project.write("maps.yaml", "".join(" " * n + "needle:\n" for n in range(300)))
    project.write("brackets.ts", "needle" + "({[" * 100_000)
    project.write("good.py", "def needle():\n    return 1\n")
    os.mkfifo(project.path("pipe.py"))
    os.mkfifo(project.path(".gitignore"))
    project.path("loop").symlink_to("loop")
    project.path("up").symlink_to(".")
    editor = start_editor()

    assert editor.lookup("index")["files"] == 10
    assert set(hits(editor)) == {
        *("bundle.min.js", "noise.py", "heredoc.rb", "quotes.md", "maps.yaml", "brackets.ts"),
        "good.py",
    }
    assert "good.py:1-2" in editor.lookup("symbol", name="needle")["text"]
    assert "good.py" in editor.lookup("explore", question="needle")["text"]
    assert "def needle()" in editor.lookup("map")["text"]


def test_a_huge_repository_is_scanned_once_and_holds_up_no_request(project, model, start_editor):
    fill(project, 500)
    for number in range(500, 80_000):  # Links are much quicker to make and remove than files.
        path = f"{project.root}/hay/{number // 500}/stack{number}.c"
        if number in (12_345, 79_999):
            project.write(path, f"int straw_{number};\n")
        else:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.link(f"{project.root}/hay/0/stack{number % 500}.c", path)
    project.git("init")
    gate = project.scratch / "gate"
    os.mkfifo(gate)
    held = f'case "$*" in *ls-files*) [ ! -p {gate} ] || cat {gate};; esac'
    project.write(
        project.scratch / "bin/git", f'#!/bin/sh\n{held}\nexec {require("git")} "$@"\n', 0o755
    )
    editor = start_editor()

    def let_the_scan_go_on(_):
        with gate.open("w"):
            gate.unlink()
        return call("search", pattern="straw_79999")

    model.script(let_the_scan_go_on, "Found.", call("search", pattern="straw_12345"), "Found.")
    assert "hay/159/stack79999.c:1" in editor.ask("Where is the last?").results[0]["text"]
    assert editor.lookup("index")["files"] == 80_000
    folders = [project.path("hay"), *project.path("hay").iterdir()]
    opened = Opened(folders)

    assert "hay/24/stack12345.c:1" in editor.ask("And another?").results[0]["text"]
    read = opened.take()
    assert project.path("hay/24/stack12345.c") in read
    assert len(read) < 800 and not read & {*folders, "too many"}


def test_an_editor_gets_its_repository_indexed_unasked(project, start_editor):
    fill(project)
    project.git_init()
    start_editor()

    wait_for(lambda: shards(project), "a shard")
    wait_for(lambda: len([*project.home.glob(".cache/**/symbols/[!.]*")]) == 100, "the symbols")
    assert project.git("status", "--porcelain", "--ignored") == ""

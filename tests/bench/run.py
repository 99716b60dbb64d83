"""Measures start-up time and memory, and fails if a figure misses its target. Linux only."""

import os
import platform
import re
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import (  # type: ignore[import-not-found]
    REPOSITORY,
    Editor,
    MockModel,
    Project,
    call,
    frame,
)

LAUNCHES = 100
TARGET_MS, TARGET_MB = 30, 25


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    target: int | None

    @property
    def met(self) -> bool:
        return self.target is None or self.value <= self.target

    def __str__(self) -> str:
        verdict = "ok" if self.met else "MISSED"
        target = f"   target {self.target} {self.unit}   {verdict}" if self.target else ""
        return f"{self.name:<42}{self.value:7.1f} {self.unit}{target}"


def launch_ms(project: Project) -> float:
    """From before the process is made until the last byte of its answer to `initialize`."""
    params = {"rootUri": project.uri(), "capabilities": {}}
    request = frame({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    start = time.perf_counter()
    with project.spawn("lsp") as server:
        server.stdin.write(request)
        server.stdin.flush()
        header = server.stdout.readline() + server.stdout.readline()
        answer = server.stdout.read(int(header.split(b":")[1]))
        elapsed = time.perf_counter() - start
    assert b'"capabilities"' in answer, answer
    return elapsed * 1000


def measure_launches(project: Project) -> list[Figure]:
    times = [launch_ms(project) for _ in range(LAUNCHES)]
    return [
        Figure(f"launch to initialize: {name} of {LAUNCHES}", value, "ms", TARGET_MS)
        for name, value in (("median", statistics.median(times)), ("worst", max(times)))
    ]


def megabytes(pid: int, field: str) -> float:
    """Millions of bytes; 0 for a process that has just ended."""
    try:
        found = re.search(
            rf"(?m)^{field}: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text()
        )
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(found[1]) * 1024 / 1e6 if found else 0


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in lists for child in file.read_text().split()]


def sample_memory(server: int, when: str, target: int | None) -> list[Figure]:
    """Summed RSS counts each shared library once for each process; PSS shares it out."""
    family = [server, *children(server)]
    who = f"{when}, {len(family)} process{'es' if len(family) > 1 else ''}"
    return [
        Figure(f"{who}: {name}", sum(megabytes(pid, field) for pid in family), "MB", target)
        for name, field in (("RSS", "Rss"), ("PSS", "Pss"))
    ]


def measure_memory(project: Project, model: MockModel) -> list[Figure]:
    figures: list[Figure] = []

    def conclude(_: object) -> str:
        figures.extend(sample_memory(editor.process.pid, "during the turn", None))
        return "Ten plants now get the discount."

    model.script(
        call("read", path="cart.py"),
        call("search", pattern="BULK_QUANTITY"),
        call("edit", path="cart.py", old_string="> BULK", new_string=">= BULK"),
        call("shell", command="grep -c '>= BULK' cart.py"),
        conclude,
    )
    with Editor(project) as editor:
        editor.open("cart.py")
        editor.chat()
        turn = editor.ask("Make the tests pass")
        figures += sample_memory(editor.process.pid, "after the turn", TARGET_MB)
    assert turn.pending == 1 and [result["ok"] for result in turn.results] == [True] * 4, turn
    return figures


def hardware() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    return (
        f"{found[1] if found else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, "
        f"Linux {platform.release()}, load {os.getloadavg()[0]:.1f}"
    )


def main() -> int:
    if sys.platform != "linux":
        sys.exit("bench: memory is read from /proc, so this needs Linux")
    print(hardware())
    with (
        tempfile.TemporaryDirectory() as scratch,
        MockModel() as model,
        Project(scratch) as project,
    ):
        shutil.copytree(REPOSITORY / "scripts/sample", project.root, dirs_exist_ok=True)
        project.git_init()
        project.configure(roles={"main": project.add_model("mock", model)})
        project.allow()
        figures = measure_launches(project) + measure_memory(project, model)
    print(*figures, sep="\n")
    return 0 if all(figure.met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The memory and processor time of processes, from /proc."""

import os
import re
from pathlib import Path

from figure import Figure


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


def cpu_seconds(pid: int) -> float:
    """User and system time, with that of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

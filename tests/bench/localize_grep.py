"""A script that finds an issue's files as an agent does without explore: it greps, then reads.

It is luckier than an agent: it stops once the right files have been shown, and opens no other.
"""

import re
import subprocess
from pathlib import Path

import trees

MAX_SEARCHES = 10
MAX_HITS, HIT_BYTES = 100, 200  # Shown of one search, and of one hit.
LINES_AROUND = 50


def read(path: Path, first: int, last: int) -> bytes:
    return b"\n".join(path.read_bytes().split(b"\n")[max(first - 1, 0) : last])


def patterns(question: str) -> list[str]:
    """The title's identifiers, a few from the rest, then the title's words, longest first."""
    title = question.partition("\n")[0]
    identifiers = re.findall(r"\b\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z])\w*", question, re.ASCII)
    in_title = [word for word in identifiers if word in title]
    words = sorted(re.findall(r"\w{4,}", title, re.ASCII), key=len, reverse=True)
    return list(dict.fromkeys(in_title + identifiers[: MAX_SEARCHES // 2] + words))


def grep(root: Path, pattern: str) -> list[tuple[str, int, bytes]]:
    command = ["grep", "-rnIFZ", "-e", pattern]
    output = subprocess.run(command, cwd=root, env={"LC_ALL": "C"}, capture_output=True).stdout
    hits = re.findall(rb"(?m)^(.*)\0(\d+):(.*)", output)
    return sorted((path.decode(), int(line), text) for path, line, text in hits)[:MAX_HITS]


def cost(issue: trees.Instance, root: Path) -> tuple[int, int] | None:
    """The bytes that searching returns, and reading; None if a file is never shown."""
    searched = 0
    first_hits: dict[str, int] = {}
    for pattern in patterns(issue.query)[:MAX_SEARCHES]:
        for path, line, text in grep(root, pattern):
            searched += len(f"{path}:{line}:\n") + len(text.strip()[:HIT_BYTES])
            if path in issue.files:
                first_hits.setdefault(path, line)
        if len(first_hits) == len(issue.files):
            return searched, sum(
                len(read(root / path, line - LINES_AROUND, line + LINES_AROUND))
                for path, line in first_hits.items()
            )
    return None

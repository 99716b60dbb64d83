"""Measures how well `coppice explore` finds the code that real issues were fixed in.

It prints the tables of docs/explore.md, and the weights that fit the binary's own signals best.
"""

import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fit
import localize_grep
import trees
from figure import Figure, SkippedError

TARGETS = {1: 54, 5: 84}  # Percent of issues within so many files, cross-validated.
BYTES_PER_TOKEN = 4
AVERAGES: list[Callable[[Sequence[int]], float]] = [statistics.median, statistics.fmean]
SUBSETS: dict[str, Callable[[trees.Instance], bool]] = {
    "All": lambda issue: True,
    "Python": lambda issue: issue.language == "python",
    "SWE-bench Lite": lambda issue: "lite" in issue.sets,
    "Other languages": lambda issue: issue.language != "python",
}


def explore(root: Path, home: str, question: str, *flags: str) -> bytes:
    program = os.environ.get("COPPICE", str(trees.BUILD / "coppice"))
    command = [program, "explore", "-C", str(root), *flags, "-"]
    environment = {"HOME": home, "PATH": os.environ["PATH"]}
    return subprocess.check_output(command, input=question.encode(), env=environment)


@dataclass(frozen=True)
class Answer:
    issue: trees.Instance
    root: Path
    citations: list[dict[str, Any]]
    candidates: list[dict[str, Any]]
    printed: int  # Bytes.

    @staticmethod
    def to(question: str, issue: trees.Instance, root: Path, home: str) -> "Answer":
        data = json.loads(explore(root, home, question, "--json", "--explain"))
        printed = len(explore(root, home, question))
        return Answer(issue, root, data["citations"], data["candidates"], printed)

    def split(self, take: Callable[[dict[str, Any]], Any]) -> tuple[list[Any], list[Any]]:
        """Something of each right candidate, and of each wrong one."""
        right = [take(each) for each in self.candidates if each["path"] in self.issue.files]
        return right, [
            take(each) for each in self.candidates if each["path"] not in self.issue.files
        ]

    def right_citations(self) -> list[dict[str, Any]]:
        return [each for each in self.citations if each["path"] in self.issue.files]

    def place(self) -> float:
        if {each["path"] for each in self.right_citations()} != set(self.issue.files):
            return math.inf
        return fit.place(*self.split(lambda each: each["score"]))

    def shortlist(self) -> fit.Shortlist:
        right, wrong = self.split(lambda each: list(each["signals"].values()))
        return fit.Shortlist(right, wrong, len(right) == len(self.issue.files))

    def cited_bytes(self) -> int:
        """Of the ranges that it cites in the right files."""
        return sum(
            len(localize_grep.read(self.root / each["path"], each["start"], each["end"]))
            for each in self.right_citations()
        )


def percent(shares: Sequence[float]) -> float:
    return 100 * statistics.fmean(shares) if shares else math.nan


def accuracy(places: Sequence[float], within: int) -> float:
    return percent([place <= within for place in places])


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_files(issues: list[trees.Instance], columns: dict[str, list[float]]) -> None:
    print_row("File Acc@1 / 5 / 10", "Issues", *columns)
    for name, has in SUBSETS.items():
        own = [i for i, issue in enumerate(issues) if has(issue)]
        cells = (
            " / ".join(f"{accuracy([places[i] for i in own], k):.1f}" for k in (1, 5, 10))
            for places in columns.values()
        )
        print_row(name, len(own), *cells)


def print_definitions(answers: list[Answer]) -> None:
    def recall(answer: Answer, first: int | None) -> float:
        right = [each for each in answer.citations[:first] if each["path"] in answer.issue.files]
        wanted = set(answer.issue.symbols)
        return len(wanted & {each["symbol"] for each in right}) / len(wanted)

    print_row("Definition recall", "Issues", "First citation", "First 5", "All")
    for name, has in SUBSETS.items():
        own = [answer for answer in answers if answer.issue.symbols and has(answer.issue)]
        cells = (percent([recall(answer, first) for answer in own]) for first in (1, 5, None))
        print_row(name, len(own), *(f"{cell:.1f}" for cell in cells))


def print_tokens(answers: list[Answer]) -> None:
    costs = [(answer, localize_grep.cost(answer.issue, answer.root)) for answer in answers]
    both = [(answer, cost) for answer, cost in costs if cost and answer.place() < math.inf]
    rows = {
        "explore": [(answer.printed, answer.cited_bytes()) for answer, _ in both],
        "grep and read": [cost for _, cost in both],
    }
    print(f"grep reaches the files of {sum(cost is not None for _, cost in costs)} issues.")
    print_row(f"Tokens for {len(both)} issues: median, mean", "Finding", "Reading", "Both")
    for name, pairs in rows.items():
        columns = [*zip(*pairs, strict=True), list(map(sum, pairs))]
        cells = (
            ", ".join(f"{average(column) / BYTES_PER_TOKEN:.0f}" for average in AVERAGES)
            for column in columns
        )
        print_row(name, *cells)


def ask_all(issues: list[trees.Instance]) -> tuple[list[Answer], list[Answer]]:
    """The answers to the issues, and to their titles alone."""
    whole, titles = [], []
    with tempfile.TemporaryDirectory() as home:
        for issue in issues:
            try:
                root = trees.tree(issue.source)
            except trees.UnavailableError as error:
                print(f"skipped {issue.id}: {error}")
                continue
            whole.append(Answer.to(issue.query, issue, root, home))
            titles.append(Answer.to(issue.query.partition("\n")[0], issue, root, home))
    return whole, titles


def measure() -> list[Figure]:
    """Only the whole set is held to the targets."""
    every = trees.instances()
    answers, titles = ask_all(every)
    issues = [answer.issue for answer in answers]
    if len({issue.project for issue in issues}) < fit.FOLDS:
        raise SkippedError("it needs $COPPICE_DATA/localize/dev.jsonl, and the issues' trees")
    shortlists = [answer.shortlist() for answer in answers]
    validated = fit.cross_validate(shortlists, [issue.id for issue in issues])
    columns = {
        "Cross-validated": validated,
        "By repository": fit.cross_validate(shortlists, [issue.project for issue in issues]),
        "Shipped weights": [answer.place() for answer in answers],
        "Title alone": [answer.place() for answer in titles],
    }
    print_files(issues, columns)
    print(f"The shortlist has every file for {percent([s.complete for s in shortlists]):.1f}%.")
    print_definitions(answers)
    print_tokens(answers)
    weights = zip(answers[0].candidates[0]["signals"], fit.fit(shortlists), strict=True)
    print("Fitted weights:", ", ".join(f"{name} {weight:.1f}" for name, weight in weights))
    targets = TARGETS if len(issues) == len(every) else dict.fromkeys(TARGETS)
    return [
        Figure(f"file Acc@{k}, cross-validated", accuracy(validated, k), "%", target, at_least=True)
        for k, target in targets.items()
    ]

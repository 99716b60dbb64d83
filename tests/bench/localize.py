"""Measures how well `coppice explore` finds the code that real issues were fixed in.

It prints the tables of docs/explore.md, and the weights that fit the binary's own signals best.
"""

import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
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
WHOLE, TITLE, NAME = "Whole issue", "Title alone", "Where is NAME defined?"
SUBSETS: dict[str, Callable[["Answer"], bool]] = {
    "All issues": lambda answer: answer.form == WHOLE,
    "Python": lambda answer: answer.form == WHOLE and answer.issue.language == "python",
    "SWE-bench Lite": lambda answer: answer.form == WHOLE and "lite" in answer.issue.sets,
    "Other languages": lambda answer: answer.form == WHOLE and answer.issue.language != "python",
    TITLE: lambda answer: answer.form == TITLE,
    NAME: lambda answer: answer.form == NAME,
}


def questions(issue: trees.Instance) -> dict[str, str]:
    """The weights must serve short questions too."""
    forms = {WHOLE: issue.query, TITLE: issue.query.partition("\n")[0]}
    if issue.symbols and len(issue.files) == 1:
        forms[NAME] = NAME.replace("NAME", issue.symbols[0])
    return forms


def explore(root: Path, home: str, question: str, *flags: str) -> bytes:
    program = os.environ.get("COPPICE", str(trees.BUILD / "coppice"))
    command = [program, "explore", "-C", str(root), *flags, "-"]
    environment = {"HOME": home, "PATH": os.environ["PATH"]}
    return subprocess.check_output(command, input=question.encode(), env=environment)


@dataclass(frozen=True)
class Answer:
    issue: trees.Instance
    form: str
    root: Path
    citations: list[dict[str, Any]]
    candidates: list[dict[str, Any]]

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


def subset(name: str, answers: list[Answer], values: Sequence[float]) -> list[float]:
    return [value for answer, value in zip(answers, values, strict=True) if SUBSETS[name](answer)]


def print_files(answers: list[Answer], columns: dict[str, list[float]]) -> None:
    listed = [answer.shortlist().complete for answer in answers]
    print_row("File Acc@1 / 5 / 10", "Questions", *columns, "In the shortlist")
    for name in SUBSETS:
        cells = (
            " / ".join(f"{accuracy(subset(name, answers, places), k):.1f}" for k in (1, 5, 10))
            for places in columns.values()
        )
        own = subset(name, answers, listed)
        print_row(name, len(own), *cells, f"{percent(own):.1f}")


def print_definitions(answers: list[Answer]) -> None:
    def recall(answer: Answer, first: int | None) -> float:
        right = [each for each in answer.citations[:first] if each["path"] in answer.issue.files]
        wanted = set(answer.issue.symbols[: 1 if answer.form == NAME else None])
        return len(wanted & {each["symbol"] for each in right}) / len(wanted)

    print_row("Definition recall", "Questions", "First citation", "First 5", "All")
    for name, has in SUBSETS.items():
        own = [answer for answer in answers if answer.issue.symbols and has(answer)]
        cells = (percent([recall(answer, first) for answer in own]) for first in (1, 5, None))
        print_row(name, len(own), *(f"{cell:.1f}" for cell in cells))


def print_tokens(answers: list[Answer], home: str) -> None:
    costs = [(answer, localize_grep.cost(answer.issue, answer.root)) for answer in answers]
    both = [(answer, cost) for answer, cost in costs if cost and answer.place() < math.inf]
    rows = {
        "explore": [
            (len(explore(answer.root, home, answer.issue.query)), answer.cited_bytes())
            for answer, _ in both
        ],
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


def ask(issue: trees.Instance, home: str) -> Iterator[Answer]:
    try:
        root = trees.tree(issue.source)
    except trees.UnavailableError as error:
        print(f"skipped {issue.id}: {error}")
        return
    for form, question in questions(issue).items():
        data = json.loads(explore(root, home, question, "--json", "--explain"))
        yield Answer(issue, form, root, data["citations"], data["candidates"])


def measure() -> list[Figure]:
    """Only the whole set is held to the targets."""
    issues = trees.instances()
    with tempfile.TemporaryDirectory() as home:
        answers = [answer for issue in issues for answer in ask(issue, home)]
        whole = [answer for answer in answers if answer.form == WHOLE]
        if len({answer.issue.project for answer in whole}) < fit.FOLDS:
            raise SkippedError("it needs $COPPICE_DATA/localize/dev.jsonl, and the issues' trees")
        print_tokens(whole, home)
    print_definitions(answers)

    shortlists = [answer.shortlist() for answer in answers]
    weights = fit.fit(shortlists)
    by_issue = fit.cross_validate(shortlists, [each.issue.id for each in answers], weights)
    by_project = fit.cross_validate(shortlists, [each.issue.project for each in answers], weights)
    shipped = [answer.place() for answer in answers]
    print_files(answers, {"By issue": by_issue, "By project": by_project, "Shipped": shipped})
    named = zip(whole[0].candidates[0]["signals"], weights, strict=True)
    print("Fitted weights:", ", ".join(f"{name} {weight:.1f}" for name, weight in named))

    places = subset("All issues", answers, by_issue)
    targets = TARGETS if len(whole) == len(issues) else dict.fromkeys(TARGETS)
    return [
        Figure(f"file Acc@{k}, cross-validated", accuracy(places, k), "%", target, at_least=True)
        for k, target in targets.items()
    ]

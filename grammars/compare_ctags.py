#!/usr/bin/env python3
"""Compares the definitions that coppice finds with those of Universal Ctags.

    grammars/compare_ctags.py [--verbose] LANGUAGE FOLDER...

LANGUAGE is a folder of grammars/. COPPICE names the binary. See docs/languages.md for the method.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

GRAMMARS = Path(__file__).resolve().parent
MAX_FILES = 400
MAX_BYTES = 2_000_000

# Ctags' name for each language, and its kinds that are functions, methods or types.
CTAGS = {
    "bash": ("Sh", "function"),
    "c": ("C", "function struct union enum typedef"),
    "c_sharp": ("C#", "method class struct interface enum"),
    "cpp": ("C++", "function class struct union enum typedef"),
    "go": ("Go", "func methodSpec struct interface type talias"),
    "java": ("Java", "method class interface enum annotation"),
    "javascript": ("JavaScript", "function method generator getter setter class"),
    "kotlin": ("Kotlin", "method class interface object typealias"),
    "lua": ("Lua", "function"),
    "php": ("PHP", "function class interface trait"),
    "python": ("Python", "function member class"),
    "ruby": ("Ruby", "method singletonMethod class module"),
    "rust": ("Rust", "function method struct enum interface typedef"),
    "typescript": ("TypeScript", "function method generator class interface enum alias"),
}
ANONYMOUS = re.compile(r"__anon|[Aa]nonymous(Function|Class|Object)|<lambda>")


def sample(language: str, folders: list[Path]) -> list[Path]:
    """At most MAX_FILES of the language's files, evenly spaced in the order of their paths."""
    patterns = (GRAMMARS / language / "files.txt").read_text().split()
    found = {path for folder in folders for glob in patterns for path in folder.rglob(glob)}
    paths = sorted(
        path
        for path in found
        if path.is_file() and path.stat().st_size < MAX_BYTES and "testdata" not in path.parts
    )
    count = min(len(paths), MAX_FILES)
    return [paths[n * len(paths) // count] for n in range(count)]


def last_word(name: str) -> str:
    """The two tools qualify names and quote them differently, and space operators differently."""
    if re.search(r"\boperator\b(?!\.)", name):
        return "operator"
    key = re.search(r"""\[["'](.*)["']\]$""", name)
    return re.split(r"[.:#]", key[1] if key else name.removesuffix("]"))[-1].strip()


def tags(language: str, path: Path) -> list[tuple[str, int]]:
    if language not in CTAGS:
        return []
    name, kinds = CTAGS[language]
    command = ["ctags", "--options=NONE", f"--language-force={name}", "-x"]
    command += ["--_xformat=%K %n %N", path]
    listing = subprocess.run(command, capture_output=True, check=True).stdout
    rows = (row.split(" ", 2) for row in listing.decode(errors="replace").splitlines())
    return [
        (name, int(line))
        for kind, line, name in rows
        if kind in kinds.split() and not ANONYMOUS.search(name)
    ]


def analyse(worker: subprocess.Popen, path: Path) -> dict:
    params = {"path": path.name, "text": path.read_text("utf-8-sig", "replace")}
    request = {"id": 1, "method": "analyse", "params": params}
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())["result"]


def compare(worker: subprocess.Popen, language: str, paths: list[Path], report: Callable) -> str:
    wanted = found = definitions = with_errors = 0
    for path in paths:
        result = analyse(worker, path)
        ours = [(last_word(d["name"]), d["start"], d["end"]) for d in result["definitions"]]
        definitions += len(ours)
        for error in result["errors"][:1]:
            with_errors += 1
            report(f"error {path}:{error['line'] + 1}: {error['message']}: {error['source']}")
        for name, line in tags(language, path):
            wanted += 1
            word = last_word(name)
            if any(word == own and start < line <= end for own, start, end in ours):
                found += 1
            else:
                report(f"missed {path}:{line}: {name}")
    share = f"{found} of ctags' {wanted} ({found / wanted:.1%})" if wanted else "no tags"
    return f"{len(paths)} files, {definitions} definitions, {share}, {with_errors} with errors"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--verbose", action="store_true", help="list misses and syntax errors")
    parser.add_argument("language")
    parser.add_argument("folders", nargs="+", type=Path)
    options = parser.parse_args()
    paths = sample(options.language, options.folders)
    command = [os.environ.get("COPPICE", GRAMMARS.parent / "build/coppice"), "parser-worker"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env={"HOME": home}, **pipes) as worker,
    ):
        report = print if options.verbose else lambda _: None
        print(f"{options.language}: {compare(worker, options.language, paths, report)}")


if __name__ == "__main__":
    main()

"""Compares the definitions that coppice finds with those of Universal Ctags, on real code.

Run as `definitions.py LANGUAGE`, it lists the misses. docs/languages.md has the method.
"""

import json
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import trees
from figure import Figure, SkippedError

from harness import REPOSITORY, Project  # type: ignore[import-not-found]

MAX_FILES = 400
MAX_BYTES = 2_000_000
ANONYMOUS = re.compile(r"__anon|[Aa]nonymous(Function|Class|Object)|<lambda>")

# Ctags' name for each language, its kinds that are functions, methods or types, and the code.
# In JavaScript, it calls every object literal a class.
LANGUAGES = {
    "bash": ("Sh", "function", "deb:bats"),
    "c": ("C", "function struct union enum typedef", "build/vendor/runtime"),
    "c_sharp": ("C#", "method class struct interface enum", "npm:edge-js@23.1.5"),
    "cpp": ("C++", "function class struct union enum typedef", "deb:googletest"),
    "go": ("Go", "func methodSpec struct interface type talias", "deb:golang-google-grpc-dev"),
    "java": ("Java", "method class interface enum annotation", "npm:react-native@0.76.0"),
    "javascript": ("JavaScript", "function method generator getter setter", "npm:eslint@8.57.0"),
    "kotlin": ("Kotlin", "method class interface object typealias", "npm:react-native@0.76.0"),
    "lua": ("Lua", "function", "deb:lua-penlight"),
    "php": ("PHP", "function class interface trait", "deb:php-twig"),
    "python": ("Python", "function member class", "deb:python3-django"),
    "ruby": ("Ruby", "method singletonMethod class module", "deb:ruby-rack"),
    "rust": (
        "Rust",
        "function method struct enum interface typedef",
        "deb:librust-regex-syntax-dev",
    ),
    "typescript": (
        "TypeScript",
        "function method generator class interface enum alias",
        "npm:rxjs@7.8.1/src",
    ),
}


@dataclass
class Comparison:
    files: int
    tags: int = 0
    misses: list[str] = field(default_factory=list)


def code_of(source: str) -> Path:
    registry, _, rest = source.partition(":")
    name, _, folder = rest.partition("/")
    return trees.package(registry, name) / folder if rest else Path(REPOSITORY, source)


def sample(language: str, folder: Path) -> list[Path]:
    """At most MAX_FILES of the language's files, evenly spaced in the order of their paths."""
    globs = (REPOSITORY / "grammars" / language / "files.txt").read_text().split()
    paths = sorted(
        path
        for path in {path for glob in globs for path in folder.rglob(glob)}
        if path.is_file() and not path.is_symlink() and path.stat().st_size < MAX_BYTES
    )
    count = min(len(paths), MAX_FILES)
    return [paths[n * len(paths) // count] for n in range(count)]


def last_word(name: str) -> str:
    """The two tools qualify names and quote them differently, and space operators differently."""
    if re.search(r"\boperator\b(?!\.)", name):
        return "operator"
    key = re.search(r"""\[["'](.*)["']\]$""", name)
    return re.split(r"[.:#]", key[1] if key else name.removesuffix("]"))[-1].strip()


def tags(project: Project, language: str) -> list[tuple[str, int, str]]:
    """The path, line and name of each."""
    name, kinds, _ = LANGUAGES[language]
    command = ["ctags", "--options=NONE", f"--language-force={name}", "-R", "-x"]
    listing = project.execute([*command, "--_xformat=%K %F %n %N"]).stdout
    rows = (row.split(" ", 3) for row in listing.splitlines())
    return [
        (path, int(line), name)
        for kind, path, line, name in rows
        if kind in kinds.split() and not ANONYMOUS.search(name)
    ]


def compare(language: str) -> Comparison:
    paths = sample(language, code_of(LANGUAGES[language][2]))
    result = Comparison(len(paths))
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        for number, path in enumerate(paths):
            shutil.copy(path, project.path(f"{number}-{path.name}"))
        outline = json.loads(project.cli("outline", "--json", ".", timeout=600).stdout)
        ours = {file["path"]: file["definitions"] for file in outline["files"]}
        for copy, line, name in tags(project, language):
            result.tags += 1
            around = (each for each in ours.get(copy, []) if each["start"] <= line <= each["end"])
            if last_word(name) not in (last_word(each["name"]) for each in around):
                result.misses.append(f"{paths[int(copy.partition('-')[0])]}:{line}: {name}")
    return result


def measure() -> list[Figure]:
    if not shutil.which("ctags"):
        raise SkippedError("Universal Ctags is not installed")
    figures = []
    for language in LANGUAGES:
        try:
            result = compare(language)
        except trees.UnavailableError as reason:
            print(f"skipped {language}: {reason}")
            continue
        found = result.tags - len(result.misses)
        name = f"{language}: {found} of ctags' {result.tags} tags in {result.files} files"
        figures.append(Figure(name, 100 * found / max(result.tags, 1), "%"))
    return figures


if __name__ == "__main__":
    print(*compare(sys.argv[1]).misses, sep="\n")

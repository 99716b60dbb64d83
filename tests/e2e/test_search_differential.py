"""`search` against ripgrep, on seeded trees that keep changing under a running server."""

import json
import random
import re
import shutil

import pytest

from harness import require

# ruff: noqa: SIM905 (these read best as words in a row)
WORDS = """mutex_lock MUTEX_LOCK mutexLock unlock spin_lock read write readline Reader
    a+b (x) [0] {1,2} a.b a|b $HOME ^top back\\slash 1234 0x1f -- # // 'q'
    été ÉTÉ straße 日本語のコード ΣΊΣΥΦΟΣ σίσυφος \u212aelvin kelvin \u017fpin_lock""".split()
NAMES = "a.c,b.py,c.txt,d.log,e.tmp,.hidden,Makefile,keep.log,sp ace.md,é.js,[x].ts".split(",")
FOLDERS = ["", "src", "src/deep", "src/deep/er", "build", "docs", "docs/build", ".config", "a.log"]
RULES = r"""*.log !keep.log build/ /build !build/ *.tmp deep/ /src/*.c **/er/** docs/**/*.txt
    !*.c [a-c].* ?.py .* !.gitignore \[x\].ts src/deep #a.c a.log/ /*.txt *.[ch]""".split()
ITEMS = [*r"\w+ \s+ \s* \d+ . .* .+? [a-z]+ [^_\s]+ [A-Z_]{4,} \b _? (?:_|-)? \W".split(), " "]


def some_text(rng):
    ending = rng.choice(["\n", "\n", "\n", "\r\n"])
    lines = [" ".join(rng.choices(WORDS, k=rng.randint(0, 3))) for _ in range(rng.randint(0, 6))]
    binary = "\0" if rng.random() < 0.03 else ""
    return binary + ending.join(lines) + rng.choice(["", ending])


def some_literal(rng):
    text = " ".join(rng.choices(WORDS, k=rng.choice([1, 1, 1, 2])))
    return text[rng.choice([0, 0, 1, 2]) : len(text) - rng.choice([0, 0, 1, 2])] or text


def some_regex(rng, depth=0):
    def item():
        word = re.sub(r"[][(){}.*+?|^$\\]", r"\\\g<0>", some_literal(rng))
        if depth < 2 and rng.random() < 0.25:
            group = "|".join(some_regex(rng, depth + 1) for _ in range(rng.randint(1, 3)))
            return rng.choice(["(", "(?:", "(?i:"]) + group + ")" + rng.choice(["", "", "?", "+"])
        return (
            rng.choice(ITEMS)
            if rng.random() < 0.3
            else word + rng.choice([*"   ?*+", "{0,2}"]).strip()
        )

    body = "".join(item() for _ in range(rng.choice([1, 1, 2, 3])))
    return body if depth else rng.choice(["", "", "", "^", "(?i)"]) + body


def change_something(project, rng):
    folder = rng.choice(FOLDERS)
    path = project.path(folder) / f"{rng.choice(['', '', 'x', 'y'])}{rng.choice(NAMES)}"
    dice = rng.random()
    if dice < 0.08:
        rules = "\n".join(rng.sample(RULES, rng.randint(0, 3)))
        project.write(path.with_name(rng.choice([".gitignore"] * 3 + [".ignore"])), rules)
    elif dice < 0.09 and folder:
        shutil.rmtree(project.path(folder), ignore_errors=True)
    elif dice < 0.2 and path.exists():
        path.rename(path.with_name(f"z{rng.choice(NAMES)}"))
    elif dice < 0.25:
        path.unlink(missing_ok=True)
    else:
        project.write(path, some_text(rng))


def ripgrep(project, pattern, regex, ignore_case):
    options = ["--json", "--hidden", "--crlf", "--glob", "!.git"]
    options += ["--fixed-strings"] * (not regex) + ["--ignore-case"] * ignore_case
    ran = project.execute([require("rg"), *options, "--regexp", pattern, "."], exit_code=None)
    assert ran.returncode < 2, ran.stderr
    found = [json.loads(line) for line in ran.stdout.split("\n") if line]
    return sorted(
        (hit["data"]["path"]["text"].removeprefix("./"), hit["data"]["line_number"])
        for hit in found
        if hit["type"] == "match"
    )


@pytest.mark.parametrize("seed", range(4))
def test_search_finds_just_what_ripgrep_does(project, start_editor, seed):
    rng = random.Random(seed)
    project.git("init")
    project.configure(index={"watch": seed % 4 != 3})
    for _ in range(400):
        change_something(project, rng)
    editor = start_editor()
    fruitful = 0

    for step in range(150):
        if step % 30 == 5:
            editor.lookup("index")
        regex, ignore_case = rng.random() < 0.6, rng.random() < 0.3
        query = {
            "pattern": some_regex(rng) if regex else some_literal(rng),
            "regex": regex,
            "ignore_case": ignore_case,
        }
        for _ in range(rng.choice([0, 1, 3])):
            change_something(project, rng)
        found = editor.lookup("search", limit=0, **query)

        ours = sorted((hit["path"], hit["line"]) for hit in found["hits"])
        assert ours == ripgrep(project, **query), f"step {step}: {query}"
        assert found["total"] == len(ours) and found["skipped"] == []
        fruitful += bool(ours)

    assert fruitful > 60

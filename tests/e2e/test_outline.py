"""Drilling down with `outline`."""

import json
import random

import pytest

from harness import call

CART = '''import os.path
from . import tax

class Cart:
    """Holds lines, e.g. plants. It is not safe
    for threads."""

    def total(self):
        def rounded(n): ...
        # Of total.
    # How many
    # there are
    def size(self): ...

def main(): ...
'''


@pytest.mark.parametrize(
    "options, shown",
    [
        (["--depth", "1"], ["4-13 class Cart", "15-15 def main(): ..."]),
        (["--name", "total"], ["8-10 def total(self)", "  9-9 def rounded(n): ..."]),
        (
            ["--name", "Cart", "--depth", "1", "--detail"],
            [
                "4-13 class Cart — Holds lines, e.g. plants.",
                "  8-10 def total(self)",
                "  13-13 def size(self): ... — How many there are",
            ],
        ),
    ],
)
def test_a_file_is_opened_by_level_or_by_name(project, options, shown):
    project.write("cart.py", CART)

    assert project.cli("outline", "cart.py", *options).stdout.splitlines() == shown


def test_a_folder_or_a_glob_gives_the_top_level_of_each_file(project):
    project.write("shop/cart.py", CART)
    project.write(
        "shop/deep/tax.go", 'package tax\nimport "math"\n// Rate is flat.\nfunc Rate() {}\n'
    )
    project.write("shop/notes.txt", "def no(): ...\n")

    assert project.cli("outline", "shop").stdout == (
        "shop/cart.py\n  4-13 class Cart\n  15-15 def main(): ...\n"
        "shop/deep/tax.go\n  4-4 func Rate() {}\n"
    )
    assert project.cli("outline", "*.go", "--detail").stdout == (
        "shop/deep/tax.go\n  imports: math\n  4-4 func Rate() {} — Rate is flat.\n"
    )
    assert project.cli("outline", ".", "--name", "Cart.size").stdout == (
        "shop/cart.py\n  13-13 def size(self): ...\n"
    )
    assert "defines `no`" in project.cli("outline", "shop", "--name", "no", exit_code=1).stderr


def test_json_has_everything_with_lines_from_1(project):
    project.write(
        "a.go", 'package a\nimport "fmt"\n// Go on. Then stop.\nfunc (s S) Run() {\n\tf()\n}\n'
    )

    assert json.loads(project.cli("outline", "--json", "a.go").stdout)["files"] == [
        {
            "path": "a.go",
            "definitions": [
                {"kind": "method", "name": "Run", "qualified": "S.Run", "line": 4, "start": 4}
                | {"end": 6, "depth": 0, "signature": "func (s S) Run()", "doc": "Go on."}
            ],
            "calls": [{"name": "f", "line": 5}],
            "imports": [{"name": "fmt", "line": 2}],
        }
    ]


def test_the_model_gets_a_bounded_answer_and_the_user_all(project, model):
    methods = "".join(f"    def method_{n}(self): ...\n" for n in range(30))
    project.write("big.py", "".join(f"class C{n}:\n{methods}" for n in range(50)))
    for number in range(400):
        project.write(f"many/file_{number:03}.py", "def one_of_very_many(): ...\n")
    model.script(
        *(call("call", name="outline", arguments={"path": path}) for path in ("big.py", "many")),
        "Done.",
    )

    big, many = (result["text"] for result in project.run("Look").results)

    assert big.count("class") == 50 and big.endswith("[1500 more definitions not shown]")
    assert len(many) < 12_500 and many.endswith("narrow the path]")
    assert project.cli("outline", "big.py").stdout.count("\n") == 1550
    assert project.cli("outline", "many").stdout.count("\n") == 800


def test_hostile_files_stall_no_outline(project):
    project.env["ASAN_OPTIONS"] += ":handle_abort=0"  # Ruby's scanner aborts on the heredoc.
    name = "A" * 256
    project.write("abort.rb", f"text = <<{name}\nbody\n{name}\n")
    project.write("bundle.js", "class A{" + "/**/f(){}" * 30_000 + "}")
    project.write("comments.c", "// Long.\n" * 50_000 + "int f() {}\n")
    project.write("nested.js", "function f(){" * 10_000 + "}" * 10_000)
    project.write("noise.c", bytes(random.Random(1).choices(range(1, 256), k=100_000)))

    shown = project.cli("outline", "--json", ".").stdout
    files = {file["path"]: file for file in json.loads(shown)["files"]}

    assert "the parser gave up" in files["abort.rb"]["problem"]
    assert len(files["bundle.js"]["definitions"]) == 30_001
    assert files["comments.c"]["definitions"][0]["doc"] == "Long."
    assert files["nested.js"]["definitions"][-1]["depth"] == 9999

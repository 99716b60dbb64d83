"""The built-in grammars: what each one outlines, takes for a call and reports as an error."""

import json
from typing import NamedTuple

import pytest

from harness import REPOSITORY, call


class Sample(NamedTuple):
    path: str
    source: str
    definitions: list[str]  # "first-last kind name", indented by depth
    calls: str
    mistake: tuple[str, str]  # A replacement that breaks the syntax.


TYPESCRIPT = """class A {
  m(): void {
    this.a.b(new ns.C<T>(), f!(), g<T>(1))
  }
}
"""

SAMPLES = {
    "bash": Sample(
        "a.sh",
        """export LIMIT=3
greet() {
    local who=$(whoami)
    echo "$who" | tr a b
}
function main { greet; }
""",
        ["1-1 variable LIMIT", "2-5 function greet", "6-6 function main"],
        "whoami echo tr greet",
        ("$(whoami)", "$(whoami"),
    ),
    "c": Sample(
        "a.c",
        "int f(T *t) {\n    return g(t->a.b(1), (*t->c)(), MAX(1, 2));\n}\n",
        ["1-3 function f"],
        "g b c MAX",
        ("2))", "2)"),
    ),
    "c_sharp": Sample(
        "a.cs",
        """namespace Shop {
    [Serializable]
    public class Cart {
        public int Size { get; set; }
        public Cart() { items = new System.List<int>(); }
        T Total<T>() {
            int Twice(int n) => n * 2;
            return a.b.Sum<T>(Twice(1), log?.Count());
        }
        public static Cart operator +(Cart a, Cart b) => a;
    }
    record Line(int N);
    enum Kind { A }
}
""",
        [
            "1-14 namespace Shop",
            " 2-11 class Cart",
            "  4-4 property Size",
            "  5-5 constructor Cart",
            "  6-9 method Total",
            "   7-7 function Twice",
            "  10-10 method +",
            " 12-12 class Line",
            " 13-13 enum Kind",
        ],
        "List Sum Twice Count",
        ("n * 2;", "n * ;"),
    ),
    "cpp": Sample(
        "a.cpp",
        """namespace shop {
template <class T>
class Cart {
    ~Cart() { items.clear(); }
    operator bool() const { return a::b::empty<T>(); }
};
template <>
struct Hash<int> {};
template <class T>
template <class U>
T &Cart<T>::at(U u) {
    Guard guard(*this, 1);
    return p->template get<U>(new ns::Item(u), Point{1}, CHECK(u));
}
using Id = int;
}
""",
        [
            "1-16 namespace shop",
            " 2-6 class Cart",
            "  4-4 function ~Cart",
            "  5-5 function operator",
            " 7-8 struct Hash",
            " 9-14 function Cart<T>::at",
            " 15-15 type Id",
        ],
        "clear empty Guard get Item Point CHECK",
        ("clear();", "clear(;"),
    ),
    "go": Sample(
        "a.go",
        """package shop
const (
	A, B = 1, 2
)
var limit = 3
type Sized interface {
	Size() int
}
type Cart struct{ n int }
func (c *Cart) Size() int {
	return c.items.Len() + sum[int](c) + first(&pkg.Item{})
}
func New() {}
""",
        [
            "3-3 variable A",
            "3-3 variable B",
            "5-5 variable limit",
            "6-8 type Sized",
            " 7-7 method Size",
            "9-9 type Cart",
            "10-12 method Size",
            "13-13 function New",
        ],
        "Len sum first Item",
        ("New()", "New("),
    ),
    "java": Sample(
        "A.java",
        """class Cart {
    static final int LIMIT = 3;
    Cart() { items = new java.util.ArrayList<>(); }
    @Override
    int total() {
        return a.b.map(Item::price, Line::new).sum(size());
    }
    enum Kind { A }
}
record Line(int n) {}
interface Sized { int size(); }
""",
        [
            "1-9 class Cart",
            " 2-2 variable LIMIT",
            " 3-3 constructor Cart",
            " 4-7 method total",
            " 8-8 enum Kind",
            "10-10 class Line",
            "11-11 interface Sized",
            " 11-11 method size",
        ],
        "ArrayList map price Line sum size",
        ("= 3;", "= 3"),
    ),
    "javascript": Sample(
        "a.jsx",
        """export const View = () => <ui.Box><Row n={count()} /></ui.Box>
var limit = 3
export default class Cart {
  #total() { return a.b.sum(new Line()) }
  onClick = () => {}
}
Cart.prototype.size = function () {}
module.exports = function parse() {}
const hooks = {
  start: () => {},
}
""",
        [
            "1-1 function View",
            "2-2 variable limit",
            "3-6 class Cart",
            " 4-4 method #total",
            " 5-5 method onClick",
            "7-7 method size",
            "8-8 function parse",
            "9-11 variable hooks",
            " 10-10 method start",
        ],
        "Box Row count sum Line",
        ("= 3", "= (3"),
    ),
    "kotlin": Sample(
        "a.kt",
        """val limit = 3
typealias Id = Int
interface Sized {
    fun size(): Int
}
class Cart(n: Int) : shop.Base<Int>(n) {
    val items = listOf<Int>()
    constructor() : this(1)
    fun Int.total(): Int {
        if (!isEmpty()) items.forEach { log(it to limit) }
        return a.b?.sum(Line(1)) + 2 * half(n) + -last()
    }
}
object Shop
""",
        [
            "1-1 variable limit",
            "2-2 type Id",
            "3-5 interface Sized",
            " 4-4 function size",
            "6-13 class Cart",
            " 7-7 property items",
            " 8-8 constructor constructor",
            " 9-12 function total",
            "14-14 object Shop",
        ],
        "Base listOf isEmpty forEach log to sum Line half last",
        ("size()", "size("),
    ),
    "lua": Sample(
        "a.lua",
        """local M = require("base")
local function helper() end
local twice = function(n) return n * 2 end
function M.cart.new()
  return a.b.make(helper()):init()
end
function M:total() end
M.hooks = {
  start = function() end, [Event.QUIT] = function() end,
}
M["on/stop"] = function() end
""",
        [
            "1-1 variable M",
            "2-2 function helper",
            "3-3 function twice",
            "4-6 function new",
            "7-7 method total",
            "9-9 function start",
            "9-9 function QUIT",
            "11-11 function on/stop",
        ],
        "require make helper init",
        ("n * 2", "n *"),
    ),
    "php": Sample(
        "a.php",
        """<p>Text</p><?php
namespace Shop;
const LIMIT = OTHER;
#[Entity]
class Cart {
    public function total() {
        return $this->a->sum(new \\Shop\\Line(), Tax::rate(), $b?->size());
    }
}
trait Sized {}
function main() { \\Shop\\run(count($a)); }
""",
        [
            "3-3 variable LIMIT",
            "4-9 class Cart",
            " 6-8 method total",
            "10-10 trait Sized",
            "11-11 function main",
        ],
        "sum Line rate size run count",
        ("OTHER;", "OTHER"),
    ),
    "python": Sample(
        "a.py",
        "@tools.cached\ndef f():\n    return a.b.c(Line(), d)\n",
        ["1-3 function f"],
        "cached c Line",
        ("d)", "d"),
    ),
    "ruby": Sample(
        "a.rb",
        """module Shop
  LIMIT = 3
  class Base::Cart
    def self.build(n)
      prepare
      Line.new(a.b.sum(n))
    end
    def empty? = true
    alias none? empty?
  end
end
""",
        [
            "1-11 module Shop",
            " 2-2 variable LIMIT",
            " 3-10 class Cart",
            "  4-7 method build",
            "  8-8 method empty?",
            "  9-9 method none?",
        ],
        "prepare Line new b sum",
        ("sum(n))", "sum(n)"),
    ),
    "rust": Sample(
        "a.rs",
        """const LIMIT: u8 = 3;
struct Cart<T>(T);
trait Sized {
    fn size(&self) -> u8;
}
impl<T> Sized for Cart<T> {
    fn size(&self) -> u8 {
        assert!(ready([self]), LIMIT[0]);
        self.a.sum::<u8>(Vec::new(), Line { n: one() })
    }
}
mod tests {
    macro_rules! check { () => {} }
}
""",
        [
            "1-1 variable LIMIT",
            "2-2 struct Cart",
            "3-5 trait Sized",
            " 4-4 function size",
            "6-11 impl Cart",
            " 7-10 function size",
            "12-14 module tests",
            " 13-13 macro check",
        ],
        "assert ready sum new Line one",
        ("= 3;", "= ;"),
    ),
    "tsx": Sample(
        "a.tsx",
        TYPESCRIPT + "const View = () => <Row />\n",
        ["1-5 class A", " 2-4 method m", "6-6 function View"],
        "b C f g Row",
        ("(1))", "(1)"),
    ),
    "typescript": Sample(
        "a.ts",
        TYPESCRIPT + "const n = await load<T>(1, 2)\n",
        ["1-5 class A", " 2-4 method m", "6-6 variable n"],
        "b C f g load",
        ("(1))", "(1)"),
    ),
    "zig": Sample(
        "a.zig",
        """const std = @import("std");
pub const Cart = struct {
    const limit = other;
    n: u8,
    pub fn total(self: Cart) !u8 {
        const line = Line{ .n = 1 };
        if (!ready()) return try self.a.sum(line);
        return 1 + half(2);
    }
};
const Kind = enum { a };
test "a total" {}
""",
        [
            "1-1 variable std",
            "2-10 struct Cart",
            " 3-3 variable limit",
            " 5-9 function total",
            "11-11 enum Kind",
            "12-12 test a total",
        ],
        "@import Line ready sum half",
        ("half(2)", "half(2"),
    ),
}


# The file, its text, its imports, and the doc comment of each definition by its full name.
PREAMBLES = {
    "bash": (
        "a.sh",
        '#!/bin/sh\ng() { :; }\n. ./lib.sh\nsource "$dir/b.sh" x\necho no\n# Doc.\nf() { :; }\n',
        "./lib.sh $dir/b.sh",
        {"g": "", "f": "Doc."},
    ),
    "c": (
        "a.c",
        '#include <linux/mm.h>\n#include "a.h"\nint x; /* Of x. */\nint g() {}\n/* Apart. */\n\n'
        "int h() {}\n/*\n * Doc\n * goes on. More.\n */\ntypedef struct {} A;\n",
        "linux/mm.h a.h",
        {"g": "", "h": "", "A": "Doc goes on."},
    ),
    "c_sharp": (
        "a.cs",
        "using System.IO;\nusing A = B.C;\nusing static X.Y;\n"
        "/// <summary>\n/// Doc.\n/// </summary>\n[Sealed]\nclass B { void F() {} }\n",
        "System.IO B.C X.Y",
        {"B": "Doc.", "B.F": ""},
    ),
    "cpp": (
        "a.cpp",
        "#include <vector>\n//! Doc.\ntemplate <class T>\nvoid f() {}\n",
        "vector",
        {"f": "Doc."},
    ),
    "go": (
        "a.go",
        'package a\nimport (\n\t"fmt"\n\tx "a/b"\n)\n// Doc.\ntype A int\n'
        "// Starts.\n//go:noinline\nfunc (s *Server[T]) Start() {}\n",
        "fmt a/b",
        {"A": "Doc.", "Server.Start": "Starts."},
    ),
    "java": (
        "A.java",
        "import a.b.C;\nimport static a.d.*;\n/**\n * Doc\n * @since 1\n */\n@Final\nclass A {}\n",
        "a.b.C a.d",
        {"A": "Doc"},
    ),
    "javascript": (
        "a.js",
        "import a from './a'\nexport * from 'b'\nrequire('c'); import('d'); load('no')\n"
        "/** Doc. */\nexport async function f() {}\n// Old.\nA.prototype.g = function () {}\n",
        "./a b c d",
        {"f": "Doc.", "A.g": "Old."},
    ),
    "kotlin": (
        "a.kt",
        "import a.b.C as D\nimport e.*\n\n/** Doc. */\n@Test\nfun f() {}\n",
        "a.b.C e",
        {"f": "Doc."},
    ),
    "lua": (
        "a.lua",
        'require "a.b"\nrequire("c")\nprint("no")\n--- Doc.\nlocal f = function() end\n'
        "--[[ Long. ]]\nfunction M.cart:total() end\n",
        "a.b c",
        {"f": "Doc.", "M.cart.total": "Long."},
    ),
    "php": (
        "a.php",
        "<?php\nuse A\\B as C, D;\nuse E\\{F, G};\nrequire_once __DIR__ . '/a.php';\n"
        'include("b.php");\n/** Doc. */\n#[Pure]\nfunction f() {}\n',
        "A\\B D E /a.php b.php",
        {"f": "Doc."},
    ),
    "python": (
        "a.py",
        "import os.path, a as b\nfrom ..x import y\n# Above.\nA = 1\n# No.\n@cached\n"
        'def f():\n    r"""\n    Doc.\n    """\nclass B:\n    def g():\n        "Inner."\n',
        "os.path a ..x",
        {"A": "Above.", "f": "Doc.", "B": "", "B.g": "Inner."},
    ),
    "ruby": (
        "a.rb",
        'require "a/b"\nautoload :C, "c"\nputs "no"\n# Doc.\nclass A\n  # Inner.\n'
        "  private def f; end\nend\n",
        "a/b c",
        {"A": "Doc.", "A.f": "Inner."},
    ),
    "rust": (
        "a.rs",
        "//! Of the file.\nfn z() {}\nuse a::b;\nuse c::{d, e};\nuse f::*;\nmod g;\n"
        "impl Show for Cart {\n    /// Doc.\n    #[inline]\n    #[cold]\n    pub fn f() {}\n}\n",
        "a::b c f g",
        {"z": "", "Cart": "", "Cart.f": "Doc."},
    ),
    "tsx": (
        "a.tsx",
        "import a from 'a'\n/** Doc. */\nexport const View = () => <p />\n",
        "a",
        {"View": "Doc."},
    ),
    "typescript": (
        "a.ts",
        "import a = require('a')\nimport type { B } from 'b'\n/** Outer. */\n@Component({})\n"
        "export class A {\n  /** Doc. */\n  @Input()\n  f() {}\n}\n",
        "a b",
        {"A": "Outer.", "A.f": "Doc."},
    ),
    "zig": (
        "a.zig",
        'const std = @import("std");\n/// Doc.\npub fn f() void {}\n',
        "std",
        {"std": "", "f": "Doc."},
    ),
}


def outline(project, path, text):
    project.write(path, text)
    return json.loads(project.cli("outline", "--json", path).stdout)["files"][0]


def syntax_errors(project, path, text):
    request = json.dumps({"id": 1, "method": "errors", "params": {"path": path, "text": text}})
    return json.loads(project.cli("parser-worker", input=request + "\n").stdout)["result"]["answer"]


def test_every_grammar_has_a_sample():
    folders = {lock.parent.name for lock in REPOSITORY.glob("grammars/*/source.lock")}

    assert set(SAMPLES) == set(PREAMBLES) == folders


@pytest.mark.parametrize("language", SAMPLES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_definitions_and_calls(project, language, ending):
    sample = SAMPLES[language]

    text = sample.source.replace("\n", ending)
    file = outline(project, sample.path, text)

    assert syntax_errors(project, sample.path, text) == []
    assert [
        " " * each["depth"] + "{start}-{end} {kind} {name}".format(**each)
        for each in file["definitions"]
    ] == sample.definitions
    assert [each["name"] for each in file["calls"]] == sample.calls.split()


@pytest.mark.parametrize("language", PREAMBLES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_imports_doc_comments_and_owners(project, language, ending):
    path, source, imports, docs = PREAMBLES[language]

    file = outline(project, path, source.replace("\n", ending))

    assert [each["name"] for each in file["imports"]] == imports.split()
    assert {each["qualified"]: each["doc"] for each in file["definitions"]} == docs


@pytest.mark.parametrize("language", SAMPLES)
def test_an_edit_that_adds_a_syntax_error_is_told_so(project, model, language):
    sample = SAMPLES[language]
    old, new = sample.mistake
    project.write(sample.path, sample.source)
    model.script(call("edit", path=sample.path, old_string=old, new_string=new), "Done.")

    assert "syntax error" in project.run("Change it").results[0]["text"]


def test_a_heredoc_that_aborts_the_ruby_scanner_spoils_neither_the_turn_nor_the_next_parse(
    project, model
):
    project.env["ASAN_OPTIONS"] += ":handle_abort=0"  # This abort is the point.
    name = "A" * 256
    source = f"text = <<{name}\nbody\n{name}\n"
    project.write("abort.rb", source)
    model.script(
        call("edit", path="abort.rb", old_string="body", new_string="more"),
        call("write", path="next.rb", content="def f(\n"),
        "Done.",
    )

    turn = project.run("Change it")

    assert turn.status == "ok" and turn.results[0]["ok"]
    assert "syntax error" in turn.results[1]["text"]
    assert "the parser gave up" in project.cli("outline", "abort.rb", exit_code=1).stderr

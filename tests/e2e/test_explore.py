"""explore with no model: what each signal is for, and what the citations hold."""

import json
import random
import shutil

import pytest

from harness import call, django_source


def explore(project, question, *flags):
    return json.loads(project.cli("explore", "--json", *flags, "-", input=question).stdout)


def files(project, question, *flags):
    citations = explore(project, question, *flags)["citations"]
    return list(dict.fromkeys(citation["path"] for citation in citations))


def first(project, question):
    citation = explore(project, question)["citations"][0]
    return f"{citation['path']}:{citation['start']}-{citation['end']}", citation["symbol"]


def function(name, *lines):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines) + "\n\n"


def write(project, texts):
    for path, text in texts.items():
        project.write(path, text)


SAME = function("run", "retry(upload)")
FRAMES = 'Crash\n  File "/srv/app/a.py", line 1, in run\n  File "/srv/app/z.py", line 1, in run\n'

# The signal, a question, the file that should win, the one that it should beat, and bystanders.
# A tie goes to the first path, so each winner's path comes after its rival's.
CONTESTS = [
    ("title", "upload\nretry", {"z.py": "upload\n", "a.py": "retry\n"}),
    ("path_title", "retry an upload", {"upload/x.py": SAME, "cache/x.py": SAME}),
    ("named", "Crash\nsee C:\\lib\\net\\z.py", {"net/z.py": SAME, "db/z.py": SAME}),
    ("named", "Crash\napp.z.run() fails", {"app/z/__init__.py": SAME, "a/z/app.py": SAME}),
    ("named", "Crash\nin app::z::run", {"app/z/mod.rs": SAME, "a/z/app.rs": SAME}),
    ("frame", FRAMES, {"app/z.py": SAME, "app/a.py": SAME}),
    ("frame", "Crash\nat run(z.js:1:5)\nat run(a.js:1:5)", {"z.js": SAME, "a.js": SAME}),
    ("test", "retry", {"z.py": SAME, "tests/a.py": SAME}),
    ("test", "retry", {"z.go": SAME, "a_test.go": SAME}),
    ("test", "retry", {"z/Net.java": SAME, "a/NetTest.java": SAME}),
    ("aside", "retry", {"z/a.py": SAME, "vendor/a.py": SAME}),
    ("prose", "retry", {"z.swift": SAME, "a.md": SAME}),
    (
        "passage",
        "Crash\nretry upload",
        {
            "z.py": function("f", "retry, upload") + function("g", "other, words"),
            "a.py": function("f", "retry, other") + function("g", "upload, words"),
        },
    ),
    (
        "passage_name",
        "Crash\nretry",
        {"z.py": function("retry", "other"), "a.py": function("other", "retry")},
    ),
    (
        "names",
        "retry an upload",
        {
            "z.py": function("retry", "other") + function("upload", "other"),
            "a.py": function("retry", "other") + function("other", "upload"),
        },
    ),
    (
        "spelt",
        "retry an upload",
        {"z.py": function("retry_upload", "b"), "a.py": function("retry_upload_later", "b")},
    ),
    ("identifiers", "maxRetries", {"z.js": "maxRetries\n", "a.js": "max_retries\n"}),
    (
        "phrases",
        "Crash\nIt says: the disk is full",
        {"z.py": "'the disk is full'\n", "a.py": "'full is the disk'\n"},
    ),
    ("branches", "retry", {"z.py": "if retry: go\n", "a.py": "to retry: go\n"}),
    ("size", "Crash\nretry", {"z.py": "retry\n", "a.py": "retry\n" + "other\n" * 500}),
    (
        "used",
        "retry an upload",
        {
            "z.py": function("wait", "retry"),
            "b.py": function("rest", "retry"),
            "a.py": function("retry_upload", "wait()"),
        },
    ),
    (
        "imported",
        "retry an upload",
        {"zeta.py": "retry\n", "beta.py": "retry\n", "a.py": "import zeta\nretry(upload)\n"},
    ),
]


@pytest.mark.parametrize(
    ("signal", "question", "texts"), CONTESTS, ids=[row[0] for row in CONTESTS]
)
def test_a_signal_decides_between_files_that_are_otherwise_alike(project, signal, question, texts):
    write(project, texts)
    winner, rival, *_ = texts
    candidates = explore(project, question + "\nrun", "--explain")["candidates"]
    signals = {candidate["path"]: candidate["signals"][signal] for candidate in candidates}
    assert [path for path in signals if path in (winner, rival)] == [winner, rival]
    assert signals[winner] != signals[rival]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("where are retries handled?", "retry"),
        ("how are headers parsed?", "parseHeader"),
        ("what is logging", "LOG_LEVEL"),
        ("queryset", "QuerySet"),
        ("the HTTP server", "HTTPServer"),
        ("line numbers", "linenumber"),
    ],
)
def test_a_word_is_found_in_any_of_its_forms(project, question, text):
    write(project, {"z.py": f"{text}\n", "a.py": "where, are, how, what, the, handle\n"})
    assert files(project, question)[0] == "z.py"


def test_the_form_that_a_report_is_filed_on_counts_for_little(project):
    write(project, {"z.py": "upload\n", "a.py": "platform\n", "b.py": "checklist\n"})
    report = "Crash\n<!-- Read the\nchecklist -->\n### Platform\nAn upload\n"
    assert files(project, report) == ["z.py", "a.py"]


def test_a_short_question_can_ask_for_tests_or_documents(project):
    write(project, {"net.py": SAME, "tests/test_net.py": SAME, "docs/net.md": SAME})
    assert files(project, "where is retry?")[0] == "net.py"
    assert files(project, "which tests cover retry?")[0] == "tests/test_net.py"
    assert files(project, "what do the docs say of retry?")[0] == "docs/net.md"


def test_the_one_use_of_a_name_in_a_long_file_is_found(project):
    others = "".join(f"v{i}_x = v{i}_x\n" for i in range(5000))
    project.write("big.py", others + function("rare_name", "pass"))
    assert first(project, "rare_name") == ("big.py:5001-5002", "rare_name")


# Citations


CART = """\
class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        amount = sum(self.items)
        if len(self.items) > 10:
            amount -= bulk_discount(amount)
        return amount
"""


def test_a_citation_is_a_definition_with_its_key_lines(project):
    project.write("cart.py", CART)
    assert project.cli("explore", "where is the discount given?").stdout == (
        "cart.py:5-9 Cart.total\n5\tdef total(self):\n8\tamount -= bulk_discount(amount)\n"
    )
    assert explore(project, "discount") == {
        "citations": [{"path": "cart.py", "start": 5, "end": 9, "symbol": "Cart.total"}]
    }


def test_a_comment_speaks_for_the_definition_under_it(project):
    project.write("a.go", "package a\n\nfunc A() {\n}\n\n// B backs off.\nfunc (c *C) B() {\n}\n")
    assert first(project, "backing off") == ("a.go:7-8", "C.B")


def test_a_line_that_the_question_gives_picks_the_definition(project):
    project.write("cart.py", CART)
    assert first(project, "cart.py:3")[1] == "Cart.add"
    assert first(project, "cart.py:9")[1] == "Cart.total"


def test_of_a_long_definition_only_the_best_part_is_cited(project):
    project.write("a.py", function("main", *["step()"] * 500, "retry()", *["step()"] * 500))
    assert first(project, "retry") == ("a.py:462-541", "main")


def test_code_without_a_grammar_is_cited_by_its_indentation(project):
    code = "class Net {\n  func open() {\n    a()\n  }\n\n  func send() {\n    retry()\n  }\n}\n"
    project.write("Net.swift", code)
    assert first(project, "retry") == ("Net.swift:6-8", "Net.send")


def test_other_text_is_cited_by_the_stretch(project):
    project.write("notes.txt", "other\n" * 100 + "retry\n" + "other\n" * 100)
    assert first(project, "retry") == ("notes.txt:81-120", None)


def test_among_very_many_files_a_long_one_is_cited_without_being_parsed(project):
    project.write("a.py", "@cache\n" + function("retry", "pass") + "other = 1\n" * 20_000)
    assert first(project, "retry") == ("a.py:1-3", "retry")
    for i in range(10_000):
        project.write(f"empty/{i}", "")
    assert first(project, "retry") == ("a.py:2-3", "retry")


@pytest.fixture
def many(project):
    for i in range(60):
        project.write(f"m{i:02}.py", function("f", "retry(a)", "retry(b)") + function("g", "retry"))


def test_the_limit_counts_files(project, many):
    assert len(files(project, "retry")) == 10
    assert files(project, "retry", "--limit", "2") == ["m00.py", "m01.py"]
    assert len(files(project, "retry", "--limit", "1000")) == 60


@pytest.mark.parametrize("tokens", [5, 20, 40, 100, 250])
def test_the_answer_fits_its_budget_and_files_come_before_detail(project, many, tokens):
    assert len(project.cli("explore", "--tokens", str(tokens), "retry").stdout) <= tokens * 4
    fitting = min(10, tokens * 4 // len("m00.py:1-3 f\n"))
    assert len(files(project, "retry", "--tokens", str(tokens))) == fitting


def test_no_budget_is_too_small_for_one_citation(project, many):
    assert project.cli("explore", "--tokens", "1", "retry").stdout == "m00.py:1-3 f\n"


def test_the_model_gets_citations_from_its_draft(project, model):
    project.write("cart.py", CART)
    model.script(
        call("write", path="tax.py", content=function("add_levy", "pass")),
        call("explore", question="where is the levy added?"),
        "Done.",
    )
    assert project.run("Go").status == "ok"
    assert "tax.py:1-2 add_levy" in model.requests[-1].results[-1]


# Hard input


@pytest.mark.parametrize("question", ["zebra", "where is it?", "???", "где", "```\n```"])
def test_a_question_that_matches_nothing_says_so(project, question):
    project.write("cart.py", CART)
    assert explore(project, question) == {"citations": []}
    assert "No file has" in project.cli("explore", question).stdout


def test_an_empty_question_is_refused(project):
    assert "the question is empty" in project.cli("explore", " \n", exit_code=2).stderr


def test_a_huge_question_is_read_by_its_start(project):
    project.write("cart.py", CART)
    noise = "".join(f"at word{i}.x(cart.py:{i})\n" for i in range(200_000))
    assert files(project, f"discount\n{noise}") == ["cart.py"]
    assert files(project, "discount " + "cart.py/" * 500_000) == ["cart.py"]


def test_random_text_gives_only_lines_that_exist(project):
    chance = random.Random(1)
    pieces = [
        *"(){}<>:=`./\\\t\r_é\n\n\n",
        "  ",
        '"""',
        "def ",
        "class ",
        "retry",
        "aB",
        "9",
        "a.py",
    ]

    def noise():
        return "".join(chance.choices(pieces, k=chance.randrange(1, 3000)))

    for name in ("a.py", "b.c", "c.swift", "d.md", "e", ".f", "g/index.js", "index.js"):
        project.write(name, noise())
    project.write("long.js", "retry();" * 100_000)
    project.write("retry.bin", b"retry\0")
    project.write("retry.py", "")
    for _ in range(10):
        for citation in explore(project, f"retry {noise()}")["citations"]:
            lines = project.read(citation["path"]).removesuffix(b"\n").count(b"\n") + 1
            assert 1 <= citation["start"] <= citation["end"] <= lines
            assert not citation["path"].startswith("retry")


def test_a_real_project_is_ranked_the_same_with_and_without_its_cache(project):
    shutil.copytree(django_source() / "middleware", project.path("django/middleware"))
    shutil.copytree(django_source() / "utils", project.path("django/utils"))
    question = "where is the CSRF token compared with the cookie?"
    cold = explore(project, question, "--explain")
    assert cold["citations"][0]["path"] == "django/middleware/csrf.py"
    project.cli("index")
    assert explore(project, question, "--explain") == cold

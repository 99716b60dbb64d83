"""The lookups that need no model, and the ways from their results to the code."""

import pytest

from harness import call, require
from harness.buffer import offset_at, position_at
from harness.rpc import RpcError

CART, TILL = "src/cart.py", "my shop/café till.py"
FILES = {
    CART: """\
class Cart:
    def total(self):
        amount = discount(self.sum)
        return amount


def discount(price):
    return price - 1
""",
    TILL: """\
def ring_up(cart):
    print("🌱🌱🌱", cart.total(), discount(3))
""",
    "broken.py": "x = 1\ny = = 2\n",
    "notes.txt": "Seedlings need watering.\n",
}


@pytest.fixture(autouse=True)
def files(project):
    project.configure(roles=None)
    for path, text in FILES.items():
        project.write(path, text)


def result(editor):
    """The title and lines of the next lookup to end."""
    event = editor.wait_for_event("locations")
    editor.events.remove(event)
    return event["title"], event["lines"]


def places(lines):
    return [(line["path"], line["start"]) for line in lines if "uri" in line]


def cursor(buffer, text, within=0):
    position = position_at(buffer.text, buffer.text.index(text) + within)
    return {"start": position, "end": position}


def follow(editor, buffer, text, within=0):
    """Where go-to-definition leads from some text, as (URI, line from 1)."""
    position = cursor(buffer, text, within)["start"]
    params = {"textDocument": {"uri": buffer.uri}, "position": position}
    found = editor.request("textDocument/definition", params)
    return found and [(each["uri"], each["range"]["start"]["line"] + 1) for each in found]


def links(editor, buffer):
    """Each document link's text and target."""
    found = editor.request("textDocument/documentLink", {"textDocument": {"uri": buffer.uri}})

    def text(span):
        return buffer.text[
            offset_at(buffer.text, span["start"]) : offset_at(buffer.text, span["end"])
        ]

    return found and [(text(link["range"]), link["target"]) for link in found]


@pytest.mark.parametrize(
    ("path", "at", "name", "expected"),
    [
        (TILL, "discount", "discount", [(TILL, 2), (CART, 3)]),
        (TILL, "otal()", "total", [(TILL, 2)]),
        (CART, "discount(price", "discount", [(TILL, 2), (CART, 3)]),
        (CART, "self.sum", "total", [(TILL, 2)]),
        (CART, "return amount", "total", [(TILL, 2)]),
        (TILL, "🌱", "ring_up", []),
    ],
)
def test_callers_are_of_the_call_or_else_the_definition(editor, path, at, name, expected):
    buffer = editor.open(path)
    editor.act("Callers", buffer, cursor(buffer, at))
    title, lines = result(editor)
    assert title == f"Callers of `{name}`" and places(lines) == expected


def test_a_language_server_tells_which_of_two_names_is_meant(project, start_editor):
    require("clangd")
    project.configure(servers={"clangd": {"timeout": 25}})
    project.cli("trust")
    for path in ("one.c", "two.c"):
        project.write(path, "static int add(void) { return 1; }\nint main() { return add(); }\n")
    editor = start_editor()
    buffer = editor.open("two.c")
    editor.act("Callers", buffer, cursor(buffer, "add();"))
    lines = result(editor)[1]
    assert places(lines) == [("two.c", 2)], [line["text"] for line in lines]


def test_locations_are_in_the_unsaved_text(project, editor):
    buffer = editor.open(CART)
    buffer.prepend("def added():\n    discount(0)\n")
    editor.act("Outline", buffer, cursor(buffer, "Cart"))
    place = {"path": CART, "uri": project.uri(CART)}
    assert result(editor)[1][:3] == [
        place | {"text": "def added()", "start": 1, "end": 2},
        place | {"text": "class Cart", "start": 3, "end": 6},
        place | {"text": "  def total(self)", "start": 4, "end": 6},
    ]
    editor.act("Callers", buffer, cursor(buffer, "discount"))
    assert places(result(editor)[1]) == [(TILL, 2), (CART, 2), (CART, 5)]


def test_the_outline_of_a_long_file_is_whole(editor):
    buffer = editor.open("long.py", "".join(f"def step_{n}(): pass\n" for n in range(2000)))
    editor.act("Outline", buffer, cursor(buffer, "def"))
    assert places(result(editor)[1]) == [("long.py", n + 1) for n in range(2000)]


def test_explore_asks_about_the_selection_the_diagnostic_or_the_line(editor):
    buffer = editor.open("new.py", "def ring_up():\n    zzz = 1\n# seedlings\n")
    line = cursor(buffer, "zzz")

    def cited(span, diagnostics=()):
        editor.act("Explore from here", buffer, span, diagnostics)
        return {path for path, _ in places(result(editor)[1])} - {"new.py"}

    assert cited(buffer.range("seedlings")) == {"notes.txt"}
    assert cited(line) == {TILL}
    assert cited(line, [{"range": line, "message": "watering"}]) == {TILL, "notes.txt"}


def test_with_nothing_at_the_cursor_it_says_so(editor):
    buffer = editor.open(CART)
    blank = cursor(buffer, "\n\n\n", within=1)
    editor.act("Callers", buffer, blank)
    editor.wait_for_message("on a call or in a definition")
    editor.act("Explore from here", buffer, blank)
    editor.wait_for_message("on some code")


@pytest.mark.parametrize(
    ("typed", "title", "first"),
    [
        ("/explore who waters seedlings", "Code related to `who waters seedlings`", "notes.txt:1"),
        ("/search price - 1", "Search for `price - 1`", f"{CART}:8"),
        ("/search --regex --ignore-case ^SEED", "Search for `^SEED`", "notes.txt:1"),
        ("/search -i SEEDLINGS", "Search for `SEEDLINGS`", "notes.txt:1"),
        ('/search --path "my shop" discount', "Search for `discount`", f"{TILL}:2"),
        ("/search --path=src -- --regex", "Search for `--regex`", None),
        ("/symbol Cart.total", "Lookup of `Cart.total`", f"{CART}:2"),
        ("/symbol --show references ring_up", "Lookup of `ring_up`", f"{TILL}:1"),
        ("/callers total", "Callers of `total`", f"{TILL}:2"),
        (f"/callers {CART}:4", "Callers of `total`", f"{TILL}:2"),
        (f'/outline @"{TILL}"', f"Outline of `{TILL}`", f"{TILL}:1"),
        ("/outline --depth 1 my shop", "Outline of `my shop`", f"{TILL}:1"),
        ("/match discount($X.sum)", "Matches of `discount($X.sum)`", f"{CART}:3"),
        ("/files cftill", "Files like `cftill`", f"{TILL}:1"),
        ("/map --path src", "Map for `src`", f"{CART}:1"),
        ("/diagnostics broken.py", "Diagnostics of `broken.py`", "broken.py:2"),
        ("/index", "Index", None),
    ],
)
def test_a_typed_lookup_is_in_the_chat_with_its_locations(editor, typed, title, first):
    chat = editor.chat()
    chat.prepend(typed)
    editor.command("send")
    shown, lines = result(editor)
    assert shown == title
    assert next((f"{path}:{line}" for path, line in places(lines)), None) == first
    chat.wait_to_contain(f"{title}:\n\n```\n")


def test_a_wrong_lookup_says_why(editor):
    with pytest.raises(RpcError, match="what to look for"):
        editor.command("search")
    for words, cause in [
        ("--regex (", "missing closing parenthesis"),
        ("--limit many x", "`limit` must be"),
        ("--regex", "`pattern` is missing"),
    ]:
        editor.command("search", words)
        editor.wait_for_message(cause)


def test_a_plain_client_jumps_from_the_chat(project, start_editor):
    editor = start_editor(capabilities={"experimental": None})
    assert {"definitionProvider", "documentLinkProvider"} <= editor.server["capabilities"].keys()
    cart, till = project.uri(CART), project.uri(TILL)
    buffer = editor.open(CART)
    editor.act("Outline", buffer, cursor(buffer, "Cart"))
    chat = editor.open(editor.received("window/showDocument")[0]["uri"])
    chat.wait_to_contain("Outline of")
    editor.act("Callers", buffer, cursor(buffer, "discount"))
    chat.wait_to_contain("Callers of")
    assert len(editor.received("window/showDocument")) == 2

    assert follow(editor, chat, "till.py") == follow(editor, chat, "🌱") == [(till, 2)]
    assert follow(editor, chat, "def discount") == [(cart, 7)]
    every_caller = [(till, 2), (cart, 3)]
    assert follow(editor, chat, "Callers of") == follow(editor, chat, "\n") == every_caller
    assert links(editor, chat)[:2] == [(f"{TILL}:2", f"{till}#L2"), (f"{CART}:3", f"{cart}#L3")]

    buffer.append(f"# {CART}:3\n")
    assert follow(editor, buffer, CART) is None and links(editor, buffer) is None


def test_the_citations_in_an_answer_are_links(project, model, editor):
    project.configure(roles={"main": project.add_model("mock", model)})
    project.write("till.py", "")
    model.script(
        call("call", name="outline", arguments={"path": CART}),
        f"🌱 See {TILL}:2, (./{CART}:7-8) and `notes.txt`.\n"
        "Not gone.py:3, src:1, till.py:0, notes.txt or 12:30.",
    )
    chat = editor.chat()
    editor.ask("Where?")
    chat.wait_to_contain("12:30")
    assert f"- ✓ outline `{CART}`\n" in chat.text
    cart = project.uri(CART)
    assert links(editor, chat) == [
        (CART, f"{cart}#L1"),
        (f"{TILL}:2", f"{project.uri(TILL)}#L2"),
        (f"./{CART}:7-8", f"{cart}#L7"),
        ("notes.txt", f"{project.uri('notes.txt')}#L1"),
    ]
    assert follow(editor, chat, ":7-8") == [(cart, 7)]
    assert len(follow(editor, chat, "12:30")) == 4


def test_the_search_for_links_gives_up_in_a_pasted_bundle(editor):
    chat = editor.chat()
    chat.prepend(f"{CART}:2\n" + '{"a b c d e f g h i j k l":1,`x`' * 10_000 + f" {CART}:3")
    assert [text for text, _ in links(editor, chat)] == [f"{CART}:2"]

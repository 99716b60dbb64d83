"""The repository map."""

import json
import shutil

import pytest

from harness import call, django_source


@pytest.fixture
def shop(project):
    project.write(
        "money.py", "def round_price(x):\n    return x\n\n\ndef unused_one():\n    pass\n"
    )
    project.write("mail/smtp.py", "class Relay:\n    def send_letter(self, to):\n        pass\n")
    project.write("mail/notify.py", "def notify_buyer(relay):\n    relay.send_letter('buyer')\n")
    for name in ("cart", "invoice", "refund", "tax"):
        project.write(f"{name}.py", f"def {name}_sum(x):\n    return round_price(x)\n")


def test_the_most_used_definition_comes_first(project, shop):
    assert project.cli("map").stdout.startswith("money.py\n 1-2 def round_price(x)\n")
    assert project.cli("map", "--tokens", "10").stdout == "money.py\n 1-2 def round_price(x)\n"


def test_a_question_brings_its_code_and_what_that_calls(project, shop):
    assert project.cli("map", "--tokens", "32", "how is the buyer notified?").stdout == (
        "mail/notify.py\n 1-2 def notify_buyer(relay)\n"
        "mail/smtp.py\n 1-3 class Relay\n   2-3 def send_letter(self, to)\n"
    )


def test_it_says_when_it_has_little_to_say(project, shop):
    assert "this is the whole map" in project.cli("map", "zzzz").stdout
    assert "not one definition fits" in project.cli("map", "--tokens", "1").stdout
    assert (
        "--tokens needs a whole number" in project.cli("map", "--tokens", "x", exit_code=2).stderr
    )


def test_the_model_reaches_it_through_call_and_sees_only_what_it_may(project, model, shop):
    project.configure(permissions=[{"action": "deny", "tool": "read", "path": "money.py"}])
    model.script(call("tools", query="overview"), call("call", name="map", arguments={}), "Done.")

    schema, drawn = project.run("Look around").results

    assert json.loads(schema["text"])["name"] == "map"
    assert "cart_sum" in drawn["text"] and "money.py" not in drawn["text"]
    assert (
        "map" not in model.requests[0].tools and model.requests[0].tools == model.requests[2].tools
    )


def test_a_real_project_fills_the_budget_and_no_more(project):
    shutil.copytree(django_source() / "db", project.path("db"))
    for tokens in (300, 2000):
        text = project.cli("map", "--tokens", str(tokens), "migration graph").stdout
        assert tokens * 3.5 < len(text.encode()) <= tokens * 4
        assert "class MigrationGraph" in text

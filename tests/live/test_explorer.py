"""The real model in the `explore` role, on a sample of the localization set, beside the ranker."""

import json
import time
from statistics import median

from bench import trees
from harness.programs import unavailable

SAMPLE = 6  # Only titles are asked, since two slow cores take a minute to read a whole issue.


def ask(project, instance, *options):
    folder = str(trees.tree(instance.source))
    command = ["-C", folder, "explore", "--json", *options, "-"]
    start = time.perf_counter()
    ran = project.cli(*command, input=instance.query.splitlines()[0], timeout=600)
    found = json.loads(ran.stdout)
    files = list(dict.fromkeys(citation["path"] for citation in found["citations"]))
    return found | {"files": files, "seconds": time.perf_counter() - start, "warning": ran.stderr}


def test_it_refines_or_leaves_the_rankers_answer(project, llama):
    issues = [one for one in trees.instances() if "pypi" in one.source]
    if not issues:
        unavailable("COPPICE_DATA does not name a folder that holds localize/dev.jsonl")
    sample = issues[:: len(issues) // SAMPLE][:SAMPLE]
    role = project.add_model("llama", llama)
    project.configure(roles={"explore": role}, limits={"explore_seconds": 120})
    answers = {"ranker": [], "model": []}

    for instance in sample:
        project.cli("-C", str(trees.tree(instance.source)), "index", timeout=600)
        ranked, refined = ask(project, instance, "--no-model"), ask(project, instance)
        print(instance.id, f"{refined['seconds']:.0f} s", refined["warning"].strip() or "refined")
        assert refined["refined"] or refined["citations"] == ranked["citations"]
        answers["ranker"].append(ranked)
        answers["model"].append(refined)

    print(f"{llama.weights.resolve().name}, {len(sample)} issues")
    for name, found in answers.items():
        pairs = list(zip(sample, found, strict=True))
        right = [sum({*one.files} <= {*it["files"][:k]} for one, it in pairs) for k in (1, 5)]
        seconds = median(it["seconds"] for it in found)
        print(f"{name}: Acc@1 {right[0]}, Acc@5 {right[1]}, median {seconds:.2f} s")
    print("refined:", sum(it["refined"] for it in answers["model"]))
    assert any(it["usage"]["output"] for it in answers["model"])

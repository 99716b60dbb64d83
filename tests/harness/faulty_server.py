"""A language server that goes wrong on purpose: `faulty_server.py FAULT LOG`.

It appends its environment and each message that it receives to LOG, as lines of JSON. Without a
fault it publishes one error for each line that holds BAD, and knows no name.
"""

import json
import os
import signal
import sys
import time

FAULT, LOG = sys.argv[1:]
CAPABILITIES = {"definitionProvider": True, "referencesProvider": True, "hoverProvider": True}
QUESTIONS = {
    "workspace/configuration": {"items": [{"section": "own.depth"}, {"section": "other"}]},
    "workspace/applyEdit": {"edit": {}},
    "window/showMessageRequest": {"type": 1, "message": "Install?", "actions": [{"title": "Yes"}]},
    "own/unheard": {},
}


def log(entry):
    with open(LOG, "a") as file:
        print(json.dumps(entry), file=file)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    os.write(1, b"Content-Length: %d\r\n\r\n%s" % (len(body), body))


def messages():
    while header := sys.stdin.buffer.readline():
        sys.stdin.buffer.readline()
        yield json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))


def progress(kind):
    send(method="$/progress", params={"token": 1, "value": {"kind": kind}})


def publish(uri, text):
    found = [
        {
            "range": {"start": {"line": number, "character": 0}},
            "message": f"{line} could not be resolved" if FAULT == "unresolving" else "bad",
        }
        for number, line in enumerate(text.splitlines())
        if "BAD" in line
    ]
    send(method="textDocument/publishDiagnostics", params={"uri": uri, "diagnostics": found})


def serve(method, params, id):
    document = params.get("textDocument", {})
    if method == "initialize":
        if FAULT == "cold":
            while not os.path.exists(LOG + ".warm"):
                time.sleep(0.01)
        if FAULT == "loading":
            progress("begin")
        send(id=id, result={"capabilities": CAPABILITIES})
    elif method == "initialized":
        for name, question in QUESTIONS.items():
            send(id=name, method=name, params=question)
    elif FAULT == "crash":
        os._exit(3)
    elif FAULT == "silent":
        pass
    elif FAULT == "garbage":
        os.write(1, b"\xff\x00 no frame\nContent-Length: 3\r\n\r\n{]}")
        send(method="textDocument/publishDiagnostics", params={"uri": 1, "diagnostics": "none"})
        send(id=id, result=[7, None, {"uri": "no:where", "range": []}, {"targetUri": {}}])
    elif FAULT == "refusing" and id:
        send(id=id, error={"code": -32603, "message": "no compiler\nat frame 1"})
    elif FAULT.startswith("pointing:") and id:
        uri = f"file://{os.getcwd()}/{FAULT.split(':')[1]}"
        place = {"uri": uri, "range": {"start": {"line": 0, "character": 0}}}
        send(id=id, result=place | {"contents": "Hunter1"})
    elif method in ("textDocument/didOpen", "textDocument/didClose"):
        if FAULT == "hasty":
            publish(document["uri"], "")
            time.sleep(0.6)
        publish(document["uri"], document.get("text", ""))
    elif id:
        send(id=id, result=None)


log({"environment": dict(os.environ)})
if FAULT == "broken":
    sys.exit("error: the component is not installed\nat frame 1")
if FAULT == "silent":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
for message in messages():
    log(message)
    if "method" in message:
        serve(message["method"], message.get("params") or {}, message.get("id"))
if FAULT == "silent":
    signal.pause()

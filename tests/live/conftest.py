"""A real model behind a real llama-server. `scripts/setup live` installs both."""

import http.client
import os
import socket
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest

from harness import REPOSITORY, require, wait_for
from harness.programs import unavailable

WINDOW = 8192
# Without a cap, a very small model can repeat itself until the window is full.
REPLY_TOKENS = 400


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_healthy(port):
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except OSError:
        return False


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    """The server's `url`, `window` and `weights`: $COPPICE_LIVE_MODEL, or the model set up."""
    program = require("llama-server")
    weights = REPOSITORY / os.environ.get("COPPICE_LIVE_MODEL", "build/models/live.gguf")
    if not weights.exists():
        unavailable(f"there is no {weights}; run `scripts/setup live`")
    home, port = tmp_path_factory.mktemp("llama"), free_port()
    command = [program, "--model", weights, "--host", "127.0.0.1", "--port", str(port), "--jinja"]
    command += ["--ctx-size", str(WINDOW), "--n-predict", str(REPLY_TOKENS)]
    command += ["--parallel", "1", "--temp", "0"]
    # conda-forge's build converts half floats in software, which is slow on a long prompt.
    command += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    log = home / "log"
    with log.open("wb") as output:
        server = subprocess.Popen(command, env={"HOME": str(home)}, stdout=output, stderr=output)
    try:
        wait_for(lambda: server.poll() is not None or is_healthy(port), log.read_text, 120)
        assert server.returncode is None, log.read_text()
        url = f"http://127.0.0.1:{port}/v1"
        yield SimpleNamespace(url=url, key=None, window=WINDOW, weights=weights)
    finally:
        server.kill()
        server.wait()

"""Waiting for a condition, so that no test sleeps for a fixed time."""

import time

# Generous, because only a failing test waits this long.
TIMEOUT = 30


def wait_for(condition, what="the condition", timeout=TIMEOUT):
    """Returns the first true value of `condition()`, or fails at the deadline.

    `what` names the condition in the failure; if it is a function, it is called then.
    """
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(0.005)
    return value

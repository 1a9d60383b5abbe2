import time


def wait_for(condition, what="the condition", timeout_s=240):
    """Return the first truthy result of `condition`."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result

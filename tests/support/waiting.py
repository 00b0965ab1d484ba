from time import monotonic, sleep


def wait_for(condition, patience_s=120):
    give_up = monotonic() + patience_s
    while not (found := condition()):
        assert monotonic() < give_up, "It did not happen in time"
        sleep(0.05)
    return found

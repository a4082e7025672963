"""Waits for the engine's thread. Waiting here, and not in C++, is what lets Python see Ctrl-C."""

from collections.abc import Callable

from oddsworth import _native

TICK = 0.05
"""Seconds between looks for a reason to stop."""

Order = tuple[int, bytes, list[bytes]]
"""Its number, the brief that its tasks share, and the tasks."""


def see_through(
    work: _native.Work,
    carry: Callable[[_native.Work, Order], None] | None = None,
    check: Callable[[], None] = lambda: None,
) -> None:
    """`carry` takes the work's tasks to a cluster. Any exception, as from `check`, cancels the work."""
    try:
        while not work.is_over():
            check()
            if (order := work.await_order(TICK)) and carry:
                carry(work, order)
    except BaseException:
        work.stop()
        raise
    work.finish()

"""`oddsworth-cluster ADDRESS WORD...`, to which the native program hands over when it is given `--cluster`.

The program's own code does everything but carry the tasks, so it behaves as it does without a cluster.
"""

import contextlib
import functools
import logging
import os
import sys
from collections.abc import Callable

from oddsworth import _native
from oddsworth._errors import ClusterError
from oddsworth._work import Order, see_through

FAULT = 2
INTERRUPTED = 130


def _reporting(carry: Callable[[_native.Work, Order], None], work: _native.Work, order: Order) -> None:
    try:
        carry(work, order)
    except ClusterError as error:
        work.fail(error.message, error.hint or "")


def main() -> int:
    if len(sys.argv) < 3 or not sys.argv[1].strip():
        print(
            "error: this is part of `oddsworth`\n  hint: run `oddsworth sweep RULES --cluster ADDRESS`",
            file=sys.stderr,
        )
        return FAULT
    # Dask logs a traceback for each failure that is about to be put plainly.
    logging.disable()
    with contextlib.ExitStack() as stack:
        try:
            from oddsworth._cluster import reach

            courier = stack.enter_context(reach(sys.argv[1]))
            work, carry = courier.new_work(), functools.partial(_reporting, courier.carry)
        except ClusterError as error:
            work, carry = _native.Work(1, 0), None
            work.fail(error.message, error.hint or "")
        except KeyboardInterrupt:
            return INTERRUPTED
        work.obey([os.fsencode(word) for word in sys.argv[2:]])
        see_through(work, carry)
    return work.status()

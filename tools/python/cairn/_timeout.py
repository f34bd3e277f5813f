"""A time limit for queries."""

import contextlib
import contextvars
import numbers
import time
from typing import Iterator, Optional

from ._errors import InvalidInputError, InvalidTypeError

# On the clock of time.monotonic. The native module reads it at the start of each call.
deadline: contextvars.ContextVar[Optional[float]] = contextvars.ContextVar("deadline", default=None)


@contextlib.contextmanager
def timeout(seconds: float) -> Iterator[None]:
    """Queries and long jobs in the block raise CancelledError once the seconds have passed.

    It holds for this thread or asyncio task, and follows asyncio.to_thread. Writes always finish.
    """
    if not isinstance(seconds, numbers.Real):
        raise InvalidTypeError("a timeout must be a number of seconds")
    if not float(seconds) >= 0:
        raise InvalidInputError("a timeout must be zero or more seconds")
    end = time.monotonic() + float(seconds)
    outer = deadline.get()
    token = deadline.set(end if outer is None else min(end, outer))
    try:
        yield
    finally:
        deadline.reset(token)

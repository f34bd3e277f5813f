"""What Cairn raises. An unknown user or item is a result, never an error."""

__all__ = [
    "CancelledError", "ClosedError", "DamagedError", "Error", "InUseError", "InvalidInputError",
    "InvalidTypeError", "IoError", "NewerFormatError", "NoStoreError", "ReadOnlyError",
]


class Error(Exception):
    """The base of Cairn's errors. The message names the cause."""


class InvalidInputError(Error, ValueError):
    """A value, id, row or option was refused. Nothing changed."""


class InvalidTypeError(InvalidInputError, TypeError):
    """It was refused for its type, as a float is for an id."""


class ClosedError(Error, ValueError):
    """The store was closed, or belongs to the process that this one forked from."""


class NoStoreError(Error, FileNotFoundError):
    """The path holds no Cairn store."""


class NewerFormatError(Error, OSError):
    """A later version of Cairn wrote the store."""


class InUseError(Error, OSError):
    """Another writer has the store open."""


class ReadOnlyError(Error, PermissionError):
    """A write was asked of a store opened for reading."""


class DamagedError(Error, OSError):
    """The store's files are missing, cut short or corrupt."""


class IoError(Error, OSError):
    """The operating system refused a read or a write."""


class CancelledError(Error, TimeoutError):
    """A query or a long job ran past its timeout. Nothing changed."""

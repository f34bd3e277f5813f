"""Writes measured figures for people."""


def short(number: float) -> str:
    """About three significant digits, and never an exponent."""
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{short(seconds * 1e6)} µs"
    return f"{short(seconds * 1e3)} ms" if seconds < 1 else f"{short(seconds)} s"


def megabytes(size: float) -> str:
    return f"{size / 2**20:,.0f} MB"

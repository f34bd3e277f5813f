"""Cairn, an embedded recommendation store. Begin with cairn.open."""

from ._errors import *  # noqa: F401, F403
from ._native import (  # noqa: F401
    Batch as Batch,
    Evaluation as Evaluation,
    Scale as Scale,
    Store as Store,
    Tuning as Tuning,
    __version__ as __version__,
    backup as backup,
    exists as exists,
    html_report as html_report,
    import_files as import_files,
    open as open,
    ranks_by_estimate as ranks_by_estimate,
    read_catalog as read_catalog,
    read_ratings as read_ratings,
    repair as repair,
    restore as restore,
    verify as verify,
)
from ._options import *  # noqa: F401, F403
from ._records import *  # noqa: F401, F403
from ._timeout import timeout as timeout  # noqa: F401

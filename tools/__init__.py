"""The tools' throwaway projects must leave no backups in the user's data folder."""

import os
from tempfile import TemporaryDirectory

if "EVERAFTER_DATA" not in os.environ:
    _data = TemporaryDirectory(prefix="everafter-", ignore_cleanup_errors=True)
    os.environ["EVERAFTER_DATA"] = _data.name

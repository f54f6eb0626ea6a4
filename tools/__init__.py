"""The tools' throwaway projects must leave no backups in the user's data folder."""

import atexit
import os
from tempfile import TemporaryDirectory

if "EVERAFTER_DATA" not in os.environ:
    _data = TemporaryDirectory(prefix="everafter-", ignore_cleanup_errors=True)
    atexit.register(_data.cleanup)
    os.environ["EVERAFTER_DATA"] = _data.name

"""The bundle's program. It has no Python beside it, so worker processes are this program too."""

import os
import runpy
import sys

from main import main

_WORKER_CODE = ("from loky.", "from multiprocessing.")

# loky then starts its workers as it does anywhere, with `-m` or `-c`.
del sys.frozen  # type: ignore[attr-defined]
if sys.platform == "linux":
    # A file manager or browser that the window opens must not get the bundle's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that each worker finds them for itself

arguments = sys.argv[1:]
code = arguments[arguments.index("-c") + 1] if "-c" in arguments[:-1] else ""
if arguments[:2] == ["-m", "loky.backend.popen_loky_posix"]:
    sys.argv = arguments[1:]
    runpy.run_module(arguments[1], run_name="__main__")
elif code.startswith(_WORKER_CODE):
    sys.argv = ["-c", *arguments[arguments.index("-c") + 2 :]]
    exec(code)
    os._exit(0)  # PyInstaller would flush the output that these processes have closed
else:
    main()

"""The bundle's program. It has no Python beside it, so worker processes are this program too."""

import runpy
import sys

from main import main

_WORKER_CODE = ("from loky.", "from multiprocessing.")

# loky then starts its workers as it does anywhere, with `-m` or `-c`.
del sys.frozen  # type: ignore[attr-defined]
arguments = sys.argv[1:]
code = arguments[arguments.index("-c") + 1] if "-c" in arguments[:-1] else ""
if arguments[:1] == ["-m"] and arguments[1].startswith("loky."):
    sys.argv = arguments[1:]
    runpy.run_module(arguments[1], run_name="__main__")
elif code.startswith(_WORKER_CODE):
    sys.argv = ["-c", *arguments[arguments.index("-c") + 2 :]]
    exec(code)
else:
    main()

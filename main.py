"""Chooses between the window and a command. Imports nothing heavy, so that both start quickly."""

import os
import signal
import sys


def main() -> None:
    from engine.cli import COMMANDS, cli

    arguments = sys.argv[1:]
    first = arguments[0] if arguments else ""
    # Several names are a mistyped command, unless they are files that were dropped on the program.
    is_mistyped = len(arguments) > 1 and not all(map(os.path.exists, arguments))
    if first in COMMANDS or first.startswith("-") or is_mistyped:
        # Leaving by an exception removes what is half written.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        cli(arguments, prog_name="everafter")
    else:
        from gui.launch import launch

        sys.exit(launch(*arguments))


if __name__ == "__main__":
    main()

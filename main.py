"""Chooses between the window and a command. Imports nothing heavy, so that both start quickly."""

import signal
import sys


def main() -> None:
    from engine.cli import COMMANDS, cli

    arguments = sys.argv[1:]
    if len(arguments) > 1 or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-"))):
        # Leaving by an exception removes what is half written.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        cli(arguments, prog_name="everafter")
    else:
        from gui.launch import launch

        sys.exit(launch(arguments[0] if arguments else None))


if __name__ == "__main__":
    main()

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
NAME = "Everafter"
# On Windows, a program either has a terminal or has none.
COMMAND = "everafter-command.exe" if sys.platform == "win32" else NAME

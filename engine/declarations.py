"""Importing this declares every kind of decision. Each part of the engine has its own in `kinds.py`."""

import engine.characters.kinds
import engine.codebook.kinds
import engine.endings.kinds
import engine.library.kinds
import engine.passages.kinds
import engine.reading.kinds
import engine.team.kinds  # noqa: F401

"""The readers of tables, for a codebook that has the first question alone."""

from functools import partial

from engine.codebook.questions import FIRST_QUESTION
from engine.readers import novel_tables
from engine.readers.label_columns import Scheme

_ENDING = Scheme(True, "ending", {"ending"}, set(), FIRST_QUESTION.find, FIRST_QUESTION.choices())
read_labels = partial(novel_tables.read_labels, scheme=_ENDING)
read_metadata = partial(novel_tables.read_metadata, ending=_ENDING)

import os

# PySide6 would build each class at its first use, and crashes if a page that loads in the background and the
# window do so at once.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"

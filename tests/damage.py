"""Ways in which a project file gets damaged."""

import os
import sqlite3
from contextlib import closing


def flip_bit(path, place=-40, table="bodies", column="body", row=1):
    with closing(sqlite3.connect(path)) as connection, connection:
        where = f"WHERE rowid = {row}"
        [[value]] = connection.execute(f"SELECT {column} FROM {table} {where}")
        value = bytearray(value)
        value[place] ^= 1
        connection.execute(f"UPDATE {table} SET {column} = ? {where}", [value])


def lose_the_end(path):
    os.truncate(path, path.stat().st_size - 4096)


def lose_a_page(path, table="decisions"):
    with closing(sqlite3.connect(path)) as connection:
        [[page]] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def lose_the_header(path):
    with path.open("r+b") as file:
        file.write(bytes(4096))


def lose_everything(path):
    os.truncate(path, 0)

import json

import pytest

from engine.commands.export import export
from engine.exports.formats import FORMATS
from tests.engine.exports.worked import marked_tale, read_lines


def test_a_selection_is_exported_and_another_project_adds_it(everafter, labelled, tmp_path):
    result = everafter("export", labelled.path, tmp_path / "some.JSONL", "--author", "writerb", "--json")
    assert json.loads(result.stdout) == {"format": "jsonl", "novels": 3, "notes": [], "without_gold": []}
    assert "Added 3 novels" in everafter("add", tmp_path / "new.everafter", tmp_path / "some.JSONL").stdout
    everafter(
        "export",
        tmp_path / "new.everafter",
        tmp_path / "two.jsonl",
        "--novel",
        "novel03",
        "--novel",
        "Novel 04",
    )
    assert [line["label"] for line in read_lines(tmp_path / "two.jsonl")] == ["not happy", "happy"]


def test_what_is_left_out_goes_to_standard_error(everafter, stocked, tmp_path):
    marked_tale(stocked)
    result = everafter("export", stocked.path, tmp_path / "names.conll")
    assert (
        result.stdout == "Exported 1 novel.\n" and "24 novels with no chapter marked as done" in result.stderr
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out.pdf"], "does not tell the format"),
        (["out.csv", "--format", "parquet"], "no format “parquet”"),
        (["out.csv", "--format", "xlsx"], "End it in .xlsx"),
        (["missing/out.csv"], "could not be written"),
        (["out.csv", "--novel", "Ulysses"], "no novel “Ulysses”"),
        (["out.csv", "--language", "de"], "fits that choice"),
        (["out.csv", "--separate"], "no file for each novel"),
        (["out", "--format", "dataset", "--shares", "0", "1", "1"], "three shares"),
        (["out.conll"], "marked as done"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(everafter, stocked, tmp_path, arguments, cause):
    result = everafter("export", stocked.path, tmp_path / arguments[0], *arguments[1:])
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == [stocked.path]


def test_the_help_names_every_format():
    [option] = [option for option in export.params if option.name == "format"]
    assert set(FORMATS) <= set(option.help.replace(",", " ").replace(".", " ").split())

import pytest

from engine.audio.class_list import parse_names, read_names
from engine.errors import EngineError

NAMES = ["Ada King", "Zoë O'Neil", "李明"]


@pytest.mark.parametrize(
    "text",
    [
        "Ada King\nZoë O'Neil\n李明",
        "\ufeff  Ada \u00a0King \r\n\r\nZoë O'Neil\r李明\r\nAda King\r\n",
        "1. Ada King\n2) Zoë O'Neil\n- 李明",
        "Ada King, Zoë O'Neil, 李明",
        "Ada King; Zoë O'Neil; 李明;",
        "Ada King,,\n,,\nZoë O'Neil,,\n李明,,",
        "1\tAda\tKing\tada@example.org\n2\tZoë\tO'Neil\t\n3\t李明\t\t",
        'Group 7\n\nID,Name,Course\n1,"Ada King",Physics\n2,Zoë O\'Neil,Law\n3,李明,Art',
        "Name,Note\nAda King,late;\tagain\nZoë O'Neil,\n李明,",
        "Surname;First name;Mark\nKing;Ada;1,5\nO'Neil;Zoë;2\n李明;;3",
    ],
)
def test_lists_as_people_keep_them(text):
    assert parse_names(text) == NAMES


def test_an_empty_list():
    assert parse_names(" \n,,\n") == []


def test_a_stray_quote_is_reported_and_swallows_nobody():
    with pytest.raises(EngineError, match="[Ll]ine 2"):
        parse_names('Ada\n"Ben\nCleo\nDev')


def test_a_file_is_utf8_or_the_cause_is_named(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("\n".join(NAMES), "utf-8-sig")
    assert read_names(path) == NAMES
    path.write_text("Zoë", "cp1252")
    with pytest.raises(EngineError, match="not UTF-8"):
        read_names(path)


def test_too_many_names():
    with pytest.raises(EngineError, match="at most 1000"):
        parse_names("\n".join(f"Pupil {number}" for number in range(1001)))


def test_a_cell_of_a_spreadsheet_may_hold_line_breaks():
    assert parse_names('Name,Notes\r\nAda,"Late on Mondays.\r\nSits at the front"\r\nBen,\r\n') == ["Ada", "Ben"]

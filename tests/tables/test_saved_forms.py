"""One table, saved in the ways that people and spreadsheets save it, must read the same."""

import csv
import io
import unicodedata
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from linreg.tables import TableError, read_table

NAMES = ["sold", "town", "area", "price", "rate", "pool", "veneer", "change"]
ROWS = [
    [datetime(2008, 5, 21), "Orléans", 836, 59222, 0.125, True, "None", -3.5],
    [datetime(2008, 1, 2), "Saint Denis", 1167, 68212, 0.07, False, "Stone", 2.25],
    [datetime(2009, 11, 30), "Orléans", 796, 68880, 0.055, False, "None", -12.75],
    [datetime(2010, 3, 4), "Nîmes", 852, 169307, 0.1, True, "Brick", 0.5],
    [datetime(2010, 12, 13), "Saint Denis", 1797, 81900, 0.0625, False, "Stone", 1.5],
    [datetime(2011, 7, 8), "Nîmes", 1122, 1089921, 0.08, True, "Stone", -1200.5],
]
TOTALS = ["Total", "", 6570, 1537442, "", "", "", ""]
UNITS = ["", "", "sq ft", "$", "", "", "", "%"]
EXPECTED = pd.DataFrame(ROWS, columns=NAMES).astype(
    {"sold": "datetime64[us]", "area": float, "price": float, "pool": "boolean"}
    | {"town": "category", "veneer": "category"}
)


def saved(separator=",", header=(NAMES,), footer=(), quoting=csv.QUOTE_MINIMAL, **spell):
    """The table as text, with the columns named in ``spell`` written by those functions."""
    spell = {"sold": "{:%Y-%m-%d}".format} | spell
    body = [[spell.get(n, str)(cell) for n, cell in zip(NAMES, row, strict=True)] for row in ROWS]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([*header, *body, *footer])
    return text.getvalue()


def continental(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def comma(number):
    return str(number).replace(".", ",")


def second_stone(spelling):
    return saved().replace("False,Stone,1.5", f"False,{spelling},1.5")


DATE_FORMATS = [
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"),
    *("%m/%d/%y", "%Y-%m-%dT00:00:00Z", "%a %b %d 00:00:00 EDT %Y", "%m/%d/%Y 12:00 AM"),
]
FORMS = {
    "clean": saved(),
    "tabs": saved("\t"),
    "bars": saved("|"),
    "semicolons": saved(";"),
    "decimal commas": saved(";", rate=comma, change=comma),
    "quoted decimal commas": saved(rate=comma, change=comma),
    "thousands points": saved(
        ";", **dict.fromkeys(["area", "price", "rate", "change"], continental)
    ),
    "thousands commas": saved(area="{:,}".format, price="{:,}".format),
    "thousands spaces": saved(price=lambda x: f"{x:,}".replace(",", "\u202f")),
    "thousands apostrophes": saved(price=lambda x: f"{x:,}".replace(",", "’")),
    "dollars": saved(price="${:,.2f}".format),
    "euros": saved(";", price=lambda x: f"{continental(x)} €", rate=comma, change=comma),
    "percentages": saved(rate=lambda x: f"{100 * x:g}%"),
    "units in cells": saved(area="{} sq ft".format),
    "exponents": saved(rate="{:E}".format),
    "brackets": saved(change=lambda x: f"({-x:,})" if x < 0 else x),
    "trailing minus": saved(change=lambda x: f"{-x}-" if x < 0 else x),
    "typographic minus": saved(change=lambda x: str(x).replace("-", "−")),
    "yes and no": saved(pool=lambda x: "Yes" if x else "no"),
    "Y and N": saved(pool=lambda x: "Y" if x else "N"),
    **{f"dates {f}": saved(sold=lambda date, f=f: date.strftime(f)) for f in DATE_FORMATS},
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "spaces after commas": saved().replace(",", ", "),
    "trailing separator": saved().replace("\n", ",\n"),
    "trailing separator below the header": saved().replace("5\n", "5,\n"),
    "CRLF": saved().replace("\n", "\r\n"),
    "CR": saved().replace("\n", "\r"),
    "no last line end": saved().rstrip(),
    "blank lines": saved().replace("\n", "\n\n"),
    "rows of separators": saved(footer=[[""] * 8, [" "]]),
    "title": saved(header=[["Sales, 2008 to 2011"], [], NAMES]),
    "padded title": saved(";", header=[["Sales, by town", *[""] * 7], NAMES], rate=comma),
    "export details": saved(header=[["Exported:", "2012-01-31"], ["Rows:", 6], NAMES]),
    "sep line": "sep=;\n" + saved(";"),
    "comments": "# a, b\n" + saved().replace("2009-", "# checked\n2009-"),
    "code fence": f"```csv\n{saved()}```\n",
    "group names": saved(header=[["Sale", "", "House", "", "", "", "", ""], NAMES]),
    "repeated group names": saved(header=[["Sale"] * 4 + ["House"] * 4, NAMES]),
    "units row": saved(header=[NAMES, UNITS]),
    "totals row": saved(footer=[TOTALS]),
    "unlabelled totals": saved(footer=[["", *TOTALS[1:]]]),
    "totals and footnotes": saved(footer=[TOTALS, [], ["Source: the registry", " 2012"]]),
    "header again": saved().replace("2009-", ",".join(NAMES) + "\n2009-"),
    "loose names": saved(header=[[f" {name.upper()} " for name in NAMES]]),
    "separate accents": unicodedata.normalize("NFD", saved()),
    **{f"category {s!r}": second_stone(s) for s in ["STONE", " stone ", "Stone.", "Ｓｔｏｎｅ"]},
}


def assert_is_the_table(table):
    found = table.select(NAMES).set_axis(NAMES, axis="columns").reset_index(drop=True)
    pd.testing.assert_frame_equal(found, EXPECTED, check_exact=True)
    assert len(table.names) == len(NAMES)


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(form, tmp_path):
    path = tmp_path / "sales.csv"
    path.write_bytes(FORMS[form].encode())
    assert_is_the_table(read_table(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    path = tmp_path / "sales.txt"
    path.write_bytes(saved("\t").encode(encoding))
    assert_is_the_table(read_table(str(path)))


def test_dataframes_are_read_alike_and_left_unchanged():
    text = pd.read_csv(io.StringIO(FORMS["dollars"]), dtype=str, keep_default_na=False)
    for frame in (text, EXPECTED, EXPECTED.astype(object), EXPECTED.convert_dtypes()):
        before = frame.copy()
        assert_is_the_table(read_table(frame))
        pd.testing.assert_frame_equal(frame, before)


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    if merge:
        sheet.merge_cells(merge)
    book.save(path)
    return path


SHEETS = {
    "plain": [NAMES, *ROWS],
    "offset": [[], *([None, *row] for row in [NAMES, *ROWS])],
    "dressed": [["Sales"], [], NAMES, UNITS, *ROWS[:2], [], *ROWS[2:], TOTALS],
    "all text": list(csv.reader(io.StringIO(FORMS["dollars"]))),
}


@pytest.mark.parametrize("form", SHEETS)
def test_workbook_forms(form, tmp_path):
    path = workbook(tmp_path / "sales.XLSX", Notes=[["About"], ["Prices"]], Data=SHEETS[form])
    table = read_table(path)
    assert_is_the_table(table)
    assert 'largest sheet, "Data", and not "Notes"' in repr(table)


def test_a_workbook_keeps_its_row_numbers_merged_cells_and_errors(tmp_path):
    rows = [["Sales"], ["town", "price"], ["Nîmes", 1], [None, "#DIV/0!"], ["Lyon", 3]]
    path = workbook(tmp_path / "sales.xlsx", "A3:A4", Big=SHEETS["plain"], Small=rows)
    table = read_table(path, sheet="small")
    assert table.data["town"].to_dict() == {3: "Nîmes", 4: "Nîmes", 5: "Lyon"}
    assert '"price": Read "#DIV/0!" as missing.' in table.notes_on()
    with pytest.raises(TableError, match='no sheet "Other", only "Big" and "Small"'):
        read_table(path, sheet="Other")
    with pytest.raises(TableError, match="empty"):
        read_table(workbook(path, Empty=[]))


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(x / 2)}</table:table-row>" for x in (3, 4))
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert read_table(tmp_path / "a.ods").data.to_numpy().tolist() == [[3, 1.5], [4, 2]]


def test_a_table_and_its_source_do_not_see_each_others_edits():
    frame = EXPECTED.astype({"price": "Float64"}).set_axis([0, 0, 1, 1, 2, 2])
    before = frame.copy()
    first, second = read_table(frame), read_table(frame)
    for j in range(len(NAMES)):
        first.data.iloc[0, j] = first.data.iloc[1, j]
    pd.testing.assert_frame_equal(frame, before)
    for j in range(len(NAMES)):
        frame.iloc[0, j] = frame.iloc[1, j]
    assert_is_the_table(second)


def test_ames_agrees_with_pandas_and_keeps_the_category_none(reference_data):
    path = reference_data / "tables" / "AmesHousing.txt"
    table = read_table(path)
    numbers = pd.read_csv(path, sep="\t").select_dtypes("number").astype(float)
    assert table.select(numbers.columns).reset_index(drop=True).equals(numbers)
    assert (table.data["Mas Vnr Type"] == "None").sum() == 1752
    assert not table.problems

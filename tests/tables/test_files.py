"""Headers, rows, line numbers, names and limits."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from linreg.tables import TableError, delimited, limits, read_table


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, **options)

    return read


def test_lines_count_titles_blanks_and_breaks_within_cells(read):
    table = read('Sales\n\nx,y,z\n1,2,"a\nb"\n\n3,ask,c\n5,6,d\n')
    assert table.data.index.tolist() == [4, 7, 8]
    assert table.place([4, 7]) == "lines 4 and 7"
    assert table.notes_on(["y"]) == [
        'Skipped line 1: above the table ("Sales").',
        "A quoted cell runs over several lines from line 4.",
        "Skipped line 6: empty.",
        '"y": Not a number, so read as missing: "ask" on line 7.',
    ]


def test_an_ambiguous_number_names_its_line_and_the_option(read):
    text = "area;price\n80;950\n95;68.212\n"
    message = r'"68.212" on line 3 could be 68.212 or 68212. Pass decimal="\."'
    with pytest.raises(TableError, match=message):
        read(text).select(["price"])
    assert read(text, decimal=",").data["price"][3] == 68212
    assert read(text, decimal=".").data["price"][3] == 68.212
    assert read(text.replace("80;", "80,5;")).data["price"][3] == 68212


@pytest.mark.parametrize(("first", "last"), [("1,5", 1200), ("1.5", 1.2), ("1", None)])
def test_what_comes_after_the_sample_is_read_with_the_same_care(read, monkeypatch, first, last):
    monkeypatch.setattr(delimited, "CHUNK_CELLS", 1)
    table = read("a;b;c\n" + f"{first};950;7\n" * 2500 + "2;1.200;ask\n")
    assert table.data["c"].sum() == 7 * 2500
    assert '"ask" on line 2502' in repr(table)
    if last is None:
        assert '"1.200" on line 2502 could be' in table.problems["b"]
    else:
        assert table.data["b"][2502] == last


def test_doubles_are_read_exactly(read):
    numbers = np.random.default_rng(0).normal(size=(300, 3)) * [1e-200, 1, 1e200]
    text = pd.DataFrame(numbers, columns=list("abc")).to_csv(index=False)
    np.testing.assert_array_equal(read(text).data, numbers)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("area\n1,200\n1,5\n", {"area": [1.2, 1.5]}),
        ("floor area\n5\n6\n", {"floor area": [5, 6]}),
        ("  x    y\n  1  2.5\n 10  3.5\n", {"x": [1, 10], "y": [2.5, 3.5]}),
        (",y\n0,5\n1,6\n", {"column 1": [0, 1], "y": [5, 6]}),
        ("4,5\n6,7\n", {"column 1": [4, 6], "column 2": [5, 7]}),
        ("k,2019,2020\na,1,2\n", {"k": ["a"], "2019": [1], "2020": [2]}),
        ("0,1\n5,6\n", {"0": [5], "1": [6]}),
        ("a,a,a (2)\n1,2,3\n", {"a": [1], "a (3)": [2], "a (2)": [3]}),
        ("x,tags\n1,a|b|c\n2,d|e|f\n", {"x": [1, 2], "tags": ["a|b|c", "d|e|f"]}),
        ('x,size\n1,"a;b"\n2,5" wide\n', {"x": [1, 2], "size": ["a;b", '5" wide']}),
        ("By,Ann\n\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Rows,2\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Sales, 2008\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x,y\nm,kg\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x,y\n1,2\n3,4\nTotal,6\n", {"x": [1, 3], "y": [2, 4]}),
        ("x,y\n1.234,2\n", {"x": [1.234], "y": [2]}),
    ],
)
def test_layouts(read, text, expected):
    assert read(text).data.to_dict("list") == expected


def test_options_overrule_what_would_be_found(read):
    assert read("1,5\n2,3\n", header_line=1).names == ("1", "5")
    assert read("a,b\nc,d\n", header_line=0).data.shape == (2, 2)
    assert read("a:b\n1:2\n", separator=":").names == ("a", "b")
    assert read("title\n" * 300 + "a;b\n1;2\n", header_line=301).data.index.tolist() == [302]
    assert read("Łódź,b\n1,2\n".encode("cp1250"), encoding="cp1250").names[0] == "Łódź"


@pytest.mark.parametrize(
    ("labels", "values", "kept"),
    [
        ("a,b,Subtotal,c,d,Subtotal,e,f,Total", [1, 2, 3, 4, 5, 9, 6, 7, 25], "a,b,c,d,e,f"),
        ("a,b,East total,c,d,West total", [1, 2, 3, 4, 5, 9], "a,b,c,d"),
        ("Total,a,b,c", [7, 1, 2, 4], "a,b,c"),
        ("a,b,c,Total,Average", [1, 2, 6, 9, 3], "a,b,c"),
        ("Good,Poor,Good,Average", [9, 1, 8, 5], "Good,Poor,Good,Average"),
        ("Eni,Shell,Total", [5, 9, 7], "Eni,Shell,Total"),
    ],
)
def test_a_summary_needs_more_than_its_label(labels, values, kept):
    table = read_table({"label": labels.split(","), "value": values})
    assert table.data["label"].tolist() == kept.split(",")
    assert ("a summary of other rows" in repr(table)) == (kept != labels)


def test_data_that_only_resemble_totals_or_units_are_kept(read):
    assert len(read("x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n").data) == 5
    assert len(read("g,y\nlow,ask\nhigh,2\nlow,4\nhigh,5\n").data) == 4
    assert len(read("x,y\n1,7\n2,4\n3,6\n4,8\n10,25\n").data) == 4


def test_a_short_row_is_mentioned(read):
    assert "too few cells on line 3;" in repr(read("a,b,c\n1,2,3\n4,5\n6,7,\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,$1,200\n2,$950\n", "more cells on line 2"),
        ("a,b\n" + "1,2\n" * 300 + "1,2,3\n", "more cells on line 302"),
        ("a,b\n" + "1,2\n" * 300 + "1,2,3,4,5\n", "more cells on line 302"),
        ('a,b\n1,2\n3,"4\n5,6\n', "opens on line 3"),
        (b"\x00\x01\x02\xff" * 99, "not text"),
        (b"PK\x03\x04 cut short", "workbook"),
    ],
    ids=range(9),
)
def test_files_that_hold_no_table(read, text, message):
    with pytest.raises(TableError, match=message):
        read(text)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*',,;\t\n\n\n" 1.a$-', "Total", "1/2/2008", "NA"]), max_size=40))
def test_any_text_gives_a_table_or_a_table_error(read, pieces):
    try:
        table = read("".join(pieces))
    except TableError:
        return
    assert {*table.data.columns, *table.problems} == set(table.names)
    assert table.data.index.is_unique


@pytest.mark.parametrize(
    "options",
    [{"decimal": ";"}, {"sep": ";"}, {"header_line": -1}, {"header_line": 9}, {"encoding": "?"}],
)
def test_bad_options_are_named(read, options):
    with pytest.raises(TableError, match=next(iter(options))):
        read("a,b\n1,2\n", **options)


def test_sources_that_are_not_tables(tmp_path):
    for source, message in [
        (tmp_path / "absent.csv", 'no file "absent.csv"'),
        (tmp_path, "folder"),
        (np.ones((2, 2)), "not ndarray"),
        ({"a": [1], "b": [1, 2]}, "same length"),
        (pd.DataFrame(), "no rows"),
    ]:
        with pytest.raises(TableError, match=message):
            read_table(source)


def test_names_are_found_loosely_and_near_ones_are_offered():
    table = read_table({"Sale Price": [1], "Lot Area": [1], "x": [1], "X": [1], "Pool": [1]})
    assert table.find(" sale_price") == "Sale Price"
    assert table.find("X") == "X"
    with pytest.raises(TableError, match=r'no column "price"\. The nearest names are "Sale Price"'):
        table.find("price")
    with pytest.raises(TableError, match='any of "x" and "X"'):
        table.find("x_")


def test_cells_stay_text_in_html():
    html = read_table({"<b>": ["1", "2", "<script>"]}).to_html()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "<b>" not in html


@pytest.mark.parametrize(("size", "message"), [(3 * 10**8, "cells"), (3 * 10**9, "2,000 MB")])
def test_a_huge_file_is_refused_from_its_size_and_head(tmp_path, monkeypatch, size, message):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.write(b"1,2,3,4\n" * 200_000)
        file.truncate(size)  # sparse: it takes no room on the disk
    monkeypatch.setattr(type(path), "read_bytes", lambda _: pytest.fail("the file was loaded"))
    with pytest.raises(TableError, match=message):
        read_table(path)


def test_huge_frames_and_workbooks_are_refused(tmp_path, monkeypatch):
    with pytest.raises(TableError, match="100,000,000 cells"):
        read_table(pd.DataFrame(np.broadcast_to(1.0, (10**7, 20)), copy=False))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2_000_000)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1_000_000)
    with pytest.raises(TableError, match="holds 2 MB"):
        read_table(tmp_path / "a.xlsx")


def test_stray_quotation_marks_do_not_swallow_rows(tmp_path):
    path = tmp_path / "parts.csv"
    path.write_text('size,part,cost\n1,bolt,5\n2,",6\n3,",7\n4,nut,8\n')
    with pytest.raises(TableError, match="opens on line 3 and closes on line 4"):
        read_table(path)
    path.write_text('size,part,cost\n1,"bolt, long,\nin steel",5\n4,nut,8\n')
    assert read_table(path).data.cost.tolist() == [5, 8]


@pytest.mark.parametrize(
    "options", [{"separator": "§"}, {"separator": 1}, {"encoding": "hex"}, {"encoding": 5}]
)
def test_an_option_that_the_parser_cannot_take_is_named(tmp_path, options):
    path = tmp_path / "table.csv"
    path.write_text("a§b\n1§2\n", encoding="utf-8")
    with pytest.raises(TableError, match=next(iter(options))):
        read_table(path, **options)


def test_a_last_line_of_invisible_marks_is_skipped(read):
    assert read("x,y,z\n1,2,3\n4,5,6\n7,8,8\n\u200b\n").data.x.tolist() == [1, 4, 7]


def test_leading_zeros_cost_a_number_none_of_its_digits(read):
    table = read("x,y\n0.00000000000000001234,1\n0.000000000000123456789,2\n")
    assert table.data.x.tolist() == [1.234e-17, 1.23456789e-13]

import csv
import os
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.harness import peak_bytes
from linreg import analyze

MARKUP, FORMULA, MATHS = "<img src=x onerror=f()>", "=1+1", r"$\nonsense{$"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def awkward(sales):
    table = sales.replace({"zone": {"north": "<script>f()</script>", "south": "@SUM(A1)"}})
    table = table.rename(columns={"area": MARKUP, "rooms": FORMULA, "price": MATHS})
    return analyze(table.set_axis([f"-{i}+x" for i in range(120)]).rename_axis("+key"), MATHS)


def test_the_page_stands_alone_and_keeps_names_as_text(awkward, tmp_path):
    page = Page(awkward.save(tmp_path / "new" / "report.html").read_text(encoding="utf-8"))
    assert all(text in page.text for text in (MARKUP, FORMULA, MATHS, "<script>f()</script>"))
    assert not {"script", "link", "iframe"} & {tag for tag, _ in page.tags}
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert len(images) == 5
    assert all(image["src"].startswith("data:image/png") and image["alt"] for image in images)
    assert not re.search(r"\b(nan|inf)\b", page.text)
    assert MARKUP not in awkward.to_markdown()


def test_exported_cells_are_numbers_or_inert_text(awkward, tmp_path):
    cells = []
    for path in awkward.export(tmp_path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells += [cell for row in csv.reader(file) for cell in row]
    assert {"'=1+1", "'-3+x", "'+key"} <= set(cells)
    assert all(re.fullmatch(r"-[\d.e+-]+", cell) for cell in cells if cell[:1] in tuple("=+-@"))
    weights = pd.read_csv(tmp_path / "weights.csv").weight
    assert_allclose(weights, awkward.fit.params, rtol=1e-12)


def test_the_input_is_never_overwritten(sales, tmp_path, monkeypatch):
    source = tmp_path / "scores.csv"
    sales.to_csv(source, index=False)
    os.link(source, tmp_path / "alias.html")
    before = source.read_bytes()
    report = analyze(source, "price")
    monkeypatch.chdir(tmp_path)
    for write, place in [
        (report.save, "scores.csv"),
        (report.save, "alias.html"),
        (report.export, "."),
    ]:
        with pytest.raises(ValueError, match="table that was analysed"):
            write(place)
    with pytest.raises(ValueError, match="not an HTML file"):
        analyze(pd.read_csv(source), "price").save(source)
    assert source.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alias.html", "scores.csv"]


def as_text(table, **options):
    return table.to_csv(index=False, **options)


SAVED_FORMS = {
    "tabs": lambda t: as_text(t, sep="\t").encode(),
    "decimal commas": lambda t: as_text(t, sep=";", decimal=",").encode(),
    "byte-order mark": lambda t: as_text(t).encode("utf-8-sig"),
    "UTF-16": lambda t: as_text(t).encode("utf-16"),
    "Windows code page": lambda t: as_text(t, lineterminator="\r\n").encode("cp1252"),
    "title": lambda t: ("Sales in 2020\n\n" + as_text(t)).encode(),
    "empty rows": lambda t: as_text(t).replace("\n", "\n\n,,,,,\n", 3).encode(),
    "dollars": lambda t: as_text(t.assign(price=t.price.map("${:,.2f}".format))).encode(),
    "day first": lambda t: as_text(t, date_format="%d/%m/%Y").encode(),
    "month names": lambda t: as_text(t, date_format="%b %d, %Y").encode(),
    "stray names": lambda t: as_text(t.rename(columns=lambda name: f" {name.upper()} ")).encode(),
    "Excel": None,
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_each_saved_form_gives_the_clean_tables_fit(sales, tmp_path, form):
    table = sales.assign(
        price=sales.price * 10,
        zone=sales.zone.replace("south", "côté sud"),
        sold=pd.date_range("2020-01-01", periods=120),
    ).round({"price": 2})
    path = tmp_path / ("sales.xlsx" if form == "Excel" else "sales.csv")
    if form == "Excel":
        table.to_excel(path, index=False)
    else:
        path.write_bytes(SAVED_FORMS[form](table))
    report, clean = analyze(path, "price"), analyze(table, "price")
    assert_allclose(report.fit.params, clean.fit.params)
    assert_allclose(report.predict(path).upper, clean.predict(table).upper)


def test_a_stray_word_is_reported_and_its_column_stays_numeric(sales):
    report = analyze(sales.assign(area=["ask", *sales.area[1:]]), "price")
    assert report.columns.kind["area"] == "number"
    assert '"ask"' in repr(report)


def test_an_ambiguous_column_stops_the_analysis_only_if_it_is_used(sales):
    table = sales.assign(sold=["01/02/2008", "03/04/2008"] * 60)
    with pytest.raises(ValueError, match=r"dayfirst.*exclude"):
        analyze(table, "price")
    assert not analyze(table, "price", exclude=["sold"]).columns.used["sold"]


def test_ames(reference_data):
    path = reference_data / "tables" / "AmesHousing.txt"
    report = analyze(path, "SalePrice")
    assert report.fit.n == 2930
    unused = report.columns.index[~report.columns.used].tolist()
    assert unused == ["Order", "PID", "Total Bsmt SF", "Gr Liv Area", "SalePrice"]
    assert "None" in report.weights.compares["Mas Vnr Type: Stone"]
    assert report.scores.r_squared.drop("mean").between(0.84, 0.92).all()
    assert report.coverage.inside.between(0.93, 0.97).all()
    # The worst errors are on three very large houses that were sold unfinished.
    sales = pd.read_csv(path, sep="\t")
    partial = sales.index[(sales["Gr Liv Area"] > 4000) & (sales["Sale Condition"] == "Partial")]
    cautions = " ".join(report.cautions)
    assert "lines {}, {} and {}".format(*partial + 2) in cautions
    assert '"MS SubClass"' in cautions
    assert "give the target away" not in cautions


def test_california(reference_data):
    report = analyze(reference_data / "tables" / "housing.csv", "median_house_value")
    assert report.fit.n == 20640
    assert report.columns.used.sum() == 9
    assert report.coverage.inside.between(0.94, 0.96).all()
    cautions = " ".join(report.cautions)
    assert "965 rows" in cautions
    assert "500,001" in cautions
    assert "Neighbouring rows" in cautions


def numeric_table(n, p=20):
    X = np.random.default_rng(0).normal(size=(n, p + 1))
    X[:, 0] += X[:, 1:].sum(axis=1)
    return pd.DataFrame(X).add_prefix("x")


def test_memory_grows_no_faster_than_the_rows():
    small, large = numeric_table(5_000), numeric_table(20_000)
    peaks = [peak_bytes(lambda table=table: analyze(table, "x0")) for table in (small, large)]
    assert peaks[1] < 4.4 * peaks[0]


def test_a_large_table_shows_progress(capsys):
    assert analyze(numeric_table(250_000), "x0").fit.n == 250_000
    assert "Cross-validating" in capsys.readouterr().err


def test_a_table_past_the_limit_is_refused_before_its_matrix_is_built():
    codes = np.random.default_rng(0).integers(200, size=(20_000, 12))
    table = pd.DataFrame({f"c{j}": pd.Categorical(codes[:, j]) for j in range(12)})
    table["y"] = np.arange(20_000.0)

    def refused():
        with pytest.raises(ValueError, match="The limit is"):
            analyze(table, "y", categories=table.columns[:-1])

    assert peak_bytes(refused) < 20_000 * 12 * 199 * 8 / 10


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(price=t.price.clip(upper=600)), "exactly the largest value"),
        (lambda t: t.assign(price=t.price > 450), "only two values"),
        (lambda t: t.assign(price=np.exp(t.price / 150)), "Try log=True"),
        (lambda t: t.assign(price=t.price.mask(t.index < 20)), "20 of 120 rows"),
        (lambda t: t.assign(price=t.price.mask(t.index == 7, 9000)), "Three rows"),
        (lambda t: t.assign(price=t.price + 90 * np.sin(t.index / 9)), "Neighbouring rows"),
        (lambda t: t.assign(agent_id=t.index % 15), 'group="agent_id"'),
        (lambda t: t.assign(sold=pd.date_range("2020", periods=120)), 'time="sold"'),
        (lambda t: t[:25], "too few to show the tails"),
    ],
)
def test_each_caution_appears_with_its_cause(sales, change, words):
    assert words in " ".join(analyze(change(sales), "price").cautions)


def test_a_penalised_model_is_recommended_where_it_clearly_wins():
    table = numeric_table(80, 50).assign(x0=lambda t: t.x1 + t.x2 + t.pop("x50"))
    report = analyze(table, "x0")
    assert re.search('model="(lasso|elastic net)"', " ".join(report.cautions))
    assert np.count_nonzero(report.model("lasso").coef) < 25
    assert_allclose(report.predict(table, model="lasso").prediction, report.model("lasso").fitted)

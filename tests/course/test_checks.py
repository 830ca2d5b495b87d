import re

import pytest

from tests.course.working import NAMES, cell, sign, solution, work

# Each slip: the question, a piece of its solution, what a student writes instead, and the hint.
SLIPS = {
    "1-least-squares": [
        (1, "(dx @ dy) / (dx @ dx)", "np.cov(x, y)[0, 1] / np.var(x)", "different counts"),
        (1, "(dx @ dy) / (dx @ dx)", "(x @ y) / (x @ x)", "through the origin"),
        (1, "y.mean() - slope", "y.mean() + slope", "point of means"),
        (1, "return ", "", "`return` missing"),
        (2, "1000 * 300 * w", "300 * w", "in thousands"),
        (2, "300 * w", "(b + 300 * w)", "intercept cancels"),
        (2, "np.sqrt(np.mean(misses**2))", "np.mean(abs(misses))", "mean absolute"),
        (3, "np.column_stack([np.ones(len(X)), X])", "X", "column of ones"),
        (3, "[np.ones(len(X)), X]", "[X, np.ones(len(X))]", "come first"),
        (4, '["sqft", "age"]', '["sqft"]', "correlated with age"),
        (4, "fit_line(spare_beds,", "fit_line(sales.beds.to_numpy(),", "nothing else equal"),
    ],
    "2-descent": [
        (1, "2 * X.T", "X.T", "RSS/2."),
        (1, "X @ w - y", "y - X @ w", "points downhill"),
        (2, "np.array(visited)", "np.array(visited[1:])", "start counts"),
        (2, "y, visited[-1]", "y, visited[0]", "Move 2"),
        (3, "return 1 / mu.max()", "return 2 / mu.max()", "limit for RSS/2"),
        (3, "1 / (mu.max() + mu.min())", "0.5 / mu.max()", "flattest direction"),
        (4, "w[0] - per_unit @ means", "w[0]", "average home"),
        (4, "w[1:] / scales", "w[1:] * scales", "wide spread"),
        (5, " / len(rows)", "", "sum over the batch"),
        (5, "len(rows)", "len(batches[0])", "Batch 2"),
        (5, "w = w - step", "w -= step", "changes an array"),
    ],
    "3-trust": [
        (1, "(n - d)", "n", "underestimates"),
        (1, "(n - d)", "(n - d + 1)", "intercept uses up"),
        (2, "fit.prediction_interval", "fit.confidence_interval", "luck of a single sale"),
        (2, "level=0.9", "level=0.95", "95% interval"),
        (3, "stats.t.ppf(0.975, df)", "1.96", "reaches further"),
        (3, "0.975", "0.95", "2.5% in each tail"),
        (3, "np.abs(estimates - truth)", "(estimates - truth)", "either side"),
        (4, "(e / (1 - leverage))", "e", "not corrected for leverage"),
        (4, "(e / (1 - leverage)) ** 2", "e**2 / (1 - leverage)", "squared along"),
    ],
    "4-penalties": [
        (1, "y.mean() - X.mean(axis=0) @ w", "y.mean()", "for centred X"),
        (
            1,
            "centred = X - X.mean(axis=0)",
            "A = np.c_[np.ones(len(y)), X]; "
            "return np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)",
            "penalise the intercept",
        ),
        (1, "lam * np.eye", "len(y) * lam * np.eye", "RSS/n"),
        (2, "X[train], y[train], lam * train.mean()", "X, y, lam", "has seen the rows"),
        (2, " * train.mean()", "", "smaller penalty"),
        (3, "lam / 2", "lam", "suits RSS/2"),
        (3, " + column * w[j]", "", "could still lower"),
        (4, "2 * np.abs", "np.abs", "survive"),
        (4, "(y - y.mean())", "y", "centre"),
        (4, "(2 * len(y))", "len(y)", "shrinks more"),
    ],
    "5-capstone": [
        (1, '.drop_duplicates("sale")', "", "counted twice"),
        (1, "*= 1000", "*= 1", "not what was paid"),
        (2, "homes.age**2", "np.log(homes.transfer_tax)", "no transfer_tax"),
        (2, ", homes.age**2", "", "better model exists"),
        (2, "np.exp(fit.predict(columns(homes)))", "fit.predict(columns(homes))", "not dollars"),
        (2, "(table), np.log(table.price)", "(sales), np.log(sales.price)", "ignores its table"),
        (3, "table[~inside]", "table", "has seen the sales"),
        (4, "[0.05, 0.95]", "[0.1, 0.9]", "promise 90%"),
        (
            4,
            "np.outer(fit_model(sales)(homes), np.quantile(ratios, [0.05, 0.95]))",
            "fit_model(sales)(homes)[:, None]"
            " + np.quantile(sales.price - sales.price / ratios, [0.05, 0.95])",
            "of cheap homes",
        ),
    ],
}


def checks(name):
    return {cell.id for cell in solution(name).cells if cell.id.startswith("check")}


@pytest.mark.parametrize("student", ["a1", "20270042", "Zoë"])
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes(name, student):
    complaints = work(sign(solution(name), student), illustrations=student == "a1")
    assert complaints == dict.fromkeys(checks(name))


@pytest.mark.parametrize(
    ("name", "question", "right", "wrong", "hint"),
    [(name, *slip) for name in NAMES for slip in SLIPS[name]],
)
def test_a_plausible_slip_is_named(name, question, right, wrong, hint):
    notebook = sign(solution(name), "a1")
    answer = cell(notebook, f"answer-{question}")
    assert right in answer.source
    answer.source = answer.source.replace(right, wrong)
    assert hint in work(notebook, until=f"check-{question}")[f"check-{question}"]


@pytest.mark.parametrize("name", NAMES)
def test_every_check_meets_a_slip(name):
    assert {f"check-{question}" for question, *_ in SLIPS[name]} == checks(name)


@pytest.mark.parametrize("name", NAMES)
def test_the_rubric_and_mark_schemes_agree_with_the_gradebook(name):
    cells = solution(name).cells
    marked = [cell for cell in cells if "points" in cell.metadata.get("nbgrader", {})]
    points = [cell.metadata.nbgrader.points for cell in marked]
    rubric = cells[-1].source
    assert [int(marks) for marks in re.findall(r"^\| \d \| (\d+) ", rubric, re.M)] == points
    assert f"The total is {sum(points)}." in rubric
    for written in (each for each in marked if each.cell_type == "markdown"):
        parts = re.findall(r"^- \((\d)\)", written.source, re.M)
        assert sum(map(int, parts)) == written.metadata.nbgrader.points


def test_a_number_copied_from_another_town_fails():
    from coursework import least_squares
    from coursework.towns import Town

    from linreg import ols

    sales = Town.of(" A1 ").sales()
    fit = ols(sales.sqft, 1000 * sales.price)
    answers = round(300 * fit.coef[0]), round(fit.mse**0.5)
    least_squares.readings(Town.of("a1"), *answers)
    with pytest.raises(AssertionError, match="gap"):
        least_squares.readings(Town.of("a2"), *answers)


def test_a_student_without_an_id_is_asked_for_one():
    with pytest.raises(AssertionError, match="Type your student ID"):
        work(solution(NAMES[0]))

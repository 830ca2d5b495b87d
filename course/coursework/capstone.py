"""The checks of the capstone. Any model passes that does well enough on later sales."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from coursework.feedback import call, check, close, compare, numbers, require
from coursework.towns import Town
from linreg.inputs import Array

LATER_SALES = 3000
ALLOWANCE = 1.1


def _later(town: Town) -> tuple[pd.DataFrame, Array, Array]:
    sales = town._market("later", LATER_SALES)
    return sales.drop(columns=["price", "worth"]), sales.price.to_numpy(), sales.worth.to_numpy()


def _ask(function: Callable[..., Any], homes: pd.DataFrame) -> Any:
    try:
        return call(function, homes)
    except (KeyError, AttributeError) as error:
        for unknown in ("transfer_tax", "price", "sale"):
            require(f"'{unknown}'" not in str(error), f"An unsold home has no {unknown} column.")
        raise


@check
def cleaning(town: Town, sales: Any) -> None:
    require(
        isinstance(sales, pd.DataFrame) and {"sale", "price"} <= set(sales),
        "sales should be a DataFrame that still has the columns sale and price.",
    )
    require(sales.sale.is_unique, "Some sales are counted twice.")
    past = town._market("past", 900)
    require(len(sales) == len(past), "Some sales are lost. Every fault here can be repaired.")
    prices = numbers(sales.sort_values("sale").price, "The price column", (len(past),))
    wrong = np.sum(~np.isclose(prices, past.price))
    require(not wrong, f"{wrong} prices are not what was paid. Look at the extremes.")


@check
def model(town: Town, sales: Any, fit_model: Callable[..., Any]) -> None:
    homes, prices, worth = _later(town)
    predict = call(fit_model, sales)
    require(callable(predict), "fit_model should return a function.")
    predicted = numbers(_ask(predict, homes), "The predictions", (LATER_SALES,))
    require(np.median(predicted) > 10_000, "These are not dollars. Is a logarithm left to undo?")
    alone = numbers(_ask(predict, homes[:1]), "The prediction for one home", (1,))
    require(close(alone, predicted[0]), "A home's price changes with the homes priced beside it.")
    dearer = _ask(call(fit_model, sales.assign(price=2 * sales.price)), homes[:1])
    require(not close(dearer, alone), "fit_model ignores its table. Does it read `sales` instead?")
    miss, luck = (np.sqrt(np.mean((guess / prices - 1) ** 2)) for guess in (predicted, worth))
    require(
        miss <= ALLOWANCE * luck,
        f"You miss later sales by {miss:.1%}, and a better model exists. Plot your residuals "
        "against the fitted values and against each feature.",
    )


@check
def held_out(sales: Any, fit_model: Callable[..., Any], held_out: Callable[..., Any]) -> None:
    folds = np.arange(len(sales)) % 3
    answer = numbers(call(held_out, sales, folds), "The result", (len(sales),))
    for fold in range(3):
        inside = folds == fold
        slips = {"The model has seen the sales that it prices.": fit_model(sales)(sales[inside])}
        otherwise = "Price each fold by a fit to the others, and keep the rows in their order."
        compare(answer[inside], fit_model(sales[~inside])(sales[inside]), slips, otherwise)


@check
def interval(town: Town, price_range: Callable[..., Any]) -> None:
    homes, prices, worth = _later(town)
    low, high = numbers(_ask(price_range, homes), "The result", (LATER_SALES, 2)).T
    require((low < high).all(), "The lower end comes first.")
    held = (low <= prices) & (prices <= high)
    require(
        0.85 <= held.mean() <= 0.94,
        f"Your ranges promise 90% and hold {held.mean():.0%} of later sales.",
    )
    cheapest, _, dearest = (third.mean() for third in np.array_split(held[np.argsort(worth)], 3))
    require(
        abs(cheapest - dearest) <= 0.08,
        f"Your ranges hold {cheapest:.0%} of cheap homes and {dearest:.0%} of dear ones. "
        "Do the two miss by the same number of dollars?",
    )
    require(
        np.median((high - low) / worth) <= 0.4,
        "The ranges hold, but are wider than they need be. Are they built on your best model?",
    )

"""Made-up towns, one for each student. The same ID always gives the same sales."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from coursework.feedback import require
from linreg.inputs import Array

DISTRICTS = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Willow"]


@dataclass(frozen=True)
class Town:
    """The town of one student. Prices are in thousands of dollars, except in the agency's files."""

    student: str

    @classmethod
    def of(cls, student: object) -> "Town":
        """The town of this ID; during marking, of the ID under which the work was filed."""
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            student = Path.cwd().parent.name
        name = str(student).strip().casefold()
        require(name, "Type your student ID between the quotation marks, and run the cell again.")
        return cls(name)

    def generator(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(zlib.crc32(f"{self.student}/{purpose}".encode()))

    def sales(self) -> pd.DataFrame:
        """200 sales: ``sqft``, ``beds``, ``age`` in years and ``price``."""
        rng = self.generator("sales")
        homes = _homes(rng, 200)
        weights = rng.uniform([0.17, -20, -1.2], [0.26, -12, -0.6])
        return homes.assign(price=(110 + homes @ weights + rng.normal(0, 22, 200)).round(1))

    def histories(self) -> tuple[Array, Array, float]:
        """Areas of 150 homes, 1,000 rows of prices that they might fetch, and the true slope."""
        rng = self.generator("histories")
        sqft = _homes(rng, 150).sqft.to_numpy(float)
        slope = round(rng.uniform(0.17, 0.26), 3)
        errors = 15 * (sqft / 1700) ** 2 * rng.normal(size=(1000, 150))
        return sqft, 40 + slope * sqft + errors, slope

    def pools(self) -> pd.DataFrame:
        """400 sales: ``sqft``, ``pool`` (0 or 1), ``plot`` in acres and ``price``."""
        rng = self.generator("pools")
        sqft, plot = _homes(rng, 400).sqft, rng.normal(0.5, 0.12, 400).clip(0.1).round(2)
        pool = (plot + rng.normal(0, 0.12, 400) > 0.55).astype(int)
        price = 0.2 * sqft + rng.uniform(8, 14) * pool + 220 * plot + rng.normal(0, 18, 400)
        return pd.DataFrame({"sqft": sqft, "pool": pool, "plot": plot, "price": price.round(1)})

    def flats(self, year: int = 0) -> tuple[Array, Array, Array]:
        """One year's 50 flats: 30 columns of 0 or 1, the prices, and the true weights."""
        truth = self.generator("extras").permutation([30.0, 24, 18, 12, 6] + [0] * 25)
        rng = self.generator(f"flats {year}")
        X = rng.integers(0, 2, (50, 30)).astype(float)
        return X, (200 + X @ truth + rng.normal(0, 15, 50)).round(1), truth

    def agency_file(self) -> pd.DataFrame:
        """The capstone's sales, as the agency keeps them."""
        rng = self.generator("faults")
        sales = self._market("past", 900).drop(columns="worth")
        sales.insert(0, "sale", np.arange(1001, 1901))
        sales["transfer_tax"] = (0.011 * sales.price).round()
        sales.loc[rng.choice(900, rng.integers(6, 15), replace=False), "price"] /= 1000
        repeats = sales.sample(rng.integers(15, 30), random_state=rng)
        return pd.concat([sales, repeats]).sample(frac=1, random_state=rng, ignore_index=True)

    def client(self) -> pd.DataFrame:
        """The one home that the capstone's memo is about."""
        return self._market("client", 1).drop(columns=["price", "worth"])

    def _market(self, purpose: str, n: int) -> pd.DataFrame:
        premiums = self.generator("districts").permutation(np.linspace(-0.5, 0.5, len(DISTRICTS)))
        rng = self.generator(purpose)
        homes, place = _homes(rng, n), rng.integers(len(DISTRICTS), size=n)
        ageing = -0.012 * homes.age + 0.00013 * homes.age**2
        worth = 420_000 * (homes.sqft / 1700) ** 0.85 * np.exp(premiums[place] + ageing)
        price = (worth * rng.lognormal(0, 0.1, n)).round(-2)
        return homes.assign(district=np.take(DISTRICTS, place), price=price, worth=worth)


def _homes(rng: np.random.Generator, n: int) -> pd.DataFrame:
    sqft = (1700 * rng.lognormal(0, 0.33, n)).clip(700, 4200).round(-1)
    beds = (sqft / 600 + rng.normal(0, 0.6, n)).round().clip(1, 7)
    return pd.DataFrame({"sqft": sqft, "beds": beds, "age": rng.integers(0, 81, n)}).astype(int)

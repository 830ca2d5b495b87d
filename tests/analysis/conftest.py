import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def sales():
    """Sales that follow price = 50 + 0.2 area + 10 rooms + 30 pool + a zone's premium + noise."""
    rng, n = np.random.default_rng(0), 120
    table = pd.DataFrame(
        {
            "area": rng.uniform(500, 3000, n).round(1),
            "rooms": rng.integers(1, 6, n),
            "pool": rng.random(n) < 0.3,
            "zone": rng.choice(["east", "north", "south"], n, p=[0.6, 0.25, 0.15]),
        }
    )
    premium = table.zone.map({"east": 0, "north": 80, "south": -40})
    mean = 50 + 0.2 * table.area + 10 * table.rooms + 30 * table.pool + premium
    return table.assign(price=(mean + rng.normal(0, 25, n)).round(2))

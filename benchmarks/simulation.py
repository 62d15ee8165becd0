"""Simulated prediction tasks whose truth is known, in the layout of the real tasks."""

import numpy as np
import pandas as pd

HORIZON_DAYS = 730
SPEC = f"""\
id = "id"
site = "set"

[outcomes.event]
event = "event"
time = "days"
unit = "days"
horizon_days = {HORIZON_DAYS}
"""


def simulate_task(
    *, development: int, test: int, event_rate: float, seed: int, radiomics: int = 0
) -> pd.DataFrame:
    """Draw a lung-like cohort. The seed also draws the effects, so each seed is another disease.

    The hazard has linear terms, a curved one and an interaction. Development patients are
    censored; test patients are followed past the horizon, so their outcome is the truth.
    """
    rng = np.random.default_rng(seed)
    effects = rng.normal(1, 0.5, 8) * [0.2, 0.15, 0.25, 0.3, 0.2, 0.15, 0.12, 0.15]
    n = development + test
    burden, frailty = rng.normal(size=(2, n))

    def around(factor: np.ndarray, loading: float) -> np.ndarray:
        return loading * factor + np.sqrt(1 - loading**2) * rng.normal(size=n)

    age, size, lung, weight = (
        around(frailty, 0.4),
        around(burden, 0.75),
        around(frailty, -0.5),
        around(frailty, -0.2),
    )
    t_stage = 1 + np.digitize(around(burden, 0.7), [-0.3, 0.4, 0.9])
    n_stage = np.digitize(around(burden, 0.5), [0.1, 0.4, 1.4])
    who_ps = np.digitize(around(frailty, 0.6), [-0.9, 0.7])
    histology = rng.choice(["adeno", "squamous", "other"], n, p=[0.45, 0.35, 0.2])
    smoker = rng.random(n) < 0.4
    terms = [
        age,
        t_stage - 2,
        n_stage - 1,
        size,
        who_ps - 1,
        2 * (histology == "squamous"),
        weight**2 - 1,
        size * (2 * smoker - 1),
    ]
    log_hazard = np.column_stack(terms) @ effects
    table = pd.DataFrame(
        {
            "age": np.round(69 + 8 * age, 1).clip(30, 98),
            "sex": rng.choice(["male", "female"], n),
            "who_ps": who_ps,
            "t_stage": t_stage,
            "n_stage": n_stage,
            "gtv": np.round(np.exp(3.5 + size), 1),
            "fev1_pct": np.round(75 + 15 * lung).clip(20, 140),
            "bmi": np.round(25.5 + 3.5 * weight, 1).clip(14, 50),
            "histology": histology,
            "current_smoker": smoker.astype(int),
            "suv_max": np.round(np.exp(2.2 + 0.5 * around(burden, 0.4)), 1),
            "neutrophils": np.round(np.exp(rng.normal(1.6, 0.3, n)), 1),
            "lymphocytes": np.round(np.exp(rng.normal(0.5, 0.3, n)), 1),
        }
    )
    for column in ["fev1_pct", "bmi", "suv_max", "who_ps"]:
        table[column] = table[column].mask(rng.random(n) < 0.1)
    if radiomics:
        factors = np.column_stack([size, rng.normal(size=(n, 19))])
        textures = factors[:, np.arange(radiomics) % 20] + rng.normal(size=(n, radiomics))
        names = [f"texture_{k}" for k in range(radiomics)]
        table = table.join(pd.DataFrame(textures.round(3), columns=names))

    unscaled = (rng.exponential(size=n) / np.exp(log_hazard)) ** (1 / 1.2)
    event_day = unscaled * HORIZON_DAYS / np.quantile(unscaled, event_rate)
    is_test = np.arange(n) >= development
    last_day = np.where(is_test, 2000, rng.uniform(400, 2400, n))
    outcome = {
        "id": [f"S{k:06d}" for k in range(n)],
        "set": np.where(is_test, "test", "development"),
        "event": (event_day <= last_day).astype(int),
        "days": np.ceil(np.minimum(event_day, last_day)).astype(int),
    }
    return pd.DataFrame(outcome).join(table)

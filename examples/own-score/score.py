"""Trains a model on the records before a date, and writes the later ones with its score as one more column.

    python score.py DIR 2024-01-01

DIR holds sharp.csv and flares.csv, and gets scored.csv.
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

KEYWORDS = ["TOTUSJH", "TOTUSJZ", "USFLUX", "R_VALUE"]
HORIZON = pd.Timedelta("24h")

folder, cut = Path(sys.argv[1]), pd.Timestamp(sys.argv[2], tz="UTC")
records = pd.read_csv(folder / "sharp.csv", dtype={"NOAA_ARS": str})
times = pd.to_datetime(records.T_REC, format="%Y.%m.%d_%H:%M:%S_TAI", utc=True)

# A record is positive if one of its regions has an M or X flare within the horizon.
flares = pd.read_csv(folder / "flares.csv", parse_dates=["peak"]).dropna(subset="noaa_ar")
flared = pd.Series(False, records.index)
for flare in flares[flares["class"].str[0].isin(["M", "X"])].itertuples():
    before = records[(times < flare.peak) & (flare.peak <= times + HORIZON)]
    flared[before.index[before.NOAA_ARS.str.contains(str(int(flare.noaa_ar)), na=False)]] = True

past = times + HORIZON < cut
model = HistGradientBoostingClassifier(max_depth=3, max_iter=50, random_state=0)
model.fit(records.loc[past, KEYWORDS], flared[past])

# Scores of the training rows would look better than they are, so those rows are left out.
later = records[times >= cut]
later.assign(MY_SCORE=model.decision_function(later[KEYWORDS])).to_csv(folder / "scored.csv", index=False)

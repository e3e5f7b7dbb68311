"""Time pandas with pyarrow on the job of BenchmarkBuildArchive: read, sample, label, write Parquet.

Usage: python dataset.py DATA_DIR      Prints, as JSON, the best of three runs with the files read
in turn, as pandas is usually used, and the best of three with a thread for each file.
"""
import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

REQUIRED = "TOTUSJH TOTPOT TOTUSJZ ABSNJZH SAVNCPP USFLUX AREA_ACR MEANPOT R_VALUE SHRGT45".split()


def build(data, mapper):
    paths = sorted(data.glob("sharp-cycle24/12min-*.csv.gz"))
    rows = pd.concat(mapper(lambda path: pd.read_csv(path, engine="pyarrow", dtype_backend="pyarrow"), paths))
    rows = rows.dropna(subset=REQUIRED)
    codes, stamps = pd.factorize(rows.pop("T_REC"))
    rows["time"] = pd.to_datetime(stamps, format="%Y.%m.%d_%H:%M:%S_TAI").to_numpy("datetime64[s]")[codes]
    rows["tick"] = rows.time.dt.ceil("h")
    rows = rows.drop_duplicates(["HARPNUM", "tick"], keep="last").sort_values(["HARPNUM", "time"])

    flares = pd.read_csv(data / "flares/goes_events.csv", engine="pyarrow")
    flares = flares[flares["class"].str[0].isin(["M", "X"])].sort_values("peak")
    peaks, regions = flares.peak.dt.tz_localize(None).to_numpy("datetime64[s]"), flares.noaa_ar.to_numpy()
    times, numbers = rows.time.to_numpy("datetime64[s]"), rows.NOAA_ARS.to_numpy()
    label = np.zeros(len(rows), bool)
    for at in rows.groupby("HARPNUM").indices.values():
        own = peaks[np.isin(regions, [int(n) for n in str(numbers[at[0]]).split(",")])]
        label[at] = own.searchsorted(times[at] + np.timedelta64(1, "D"), "right") > own.searchsorted(times[at], "right")
    rows.drop(columns=["tick", "NOAA_AR"]).assign(label=label).to_parquet(
        io.BytesIO(), index=False, compression=None, use_dictionary=["HARPNUM", "NOAA_ARS"])
    return {"rows": len(rows), "positives": int(label.sum())}


def timed(data, mapper):
    start, cpu = time.perf_counter(), time.process_time()
    counts = build(data, mapper)
    return {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu, **counts}


def best(data, mapper):
    return min((timed(data, mapper) for _ in range(3)), key=lambda run: run["seconds"])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with ThreadPoolExecutor(6) as pool:
        print(json.dumps({"inTurn": best(folder, map), "threads": best(folder, pool.map)}))

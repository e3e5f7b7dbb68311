"""Save the made-up tables in this folder as pandas writes Parquet. Usage: python parquet.py"""
from pathlib import Path

import pandas as pd

here = Path(__file__).parent
for name in ["sharp", "flares", "table"]:
    rows = pd.read_csv(here / f"{name}.csv", float_precision="round_trip")
    rows.to_parquet(here / f"{name}.default.parquet")

    # Typed times, categories, booleans, and an index that is stored as a column.
    if name == "sharp":
        rows["T_REC"] = pd.to_datetime(rows.T_REC, format="%Y.%m.%d_%H:%M:%S_TAI")
    elif name == "flares":
        rows = rows.assign(start=pd.to_datetime(rows.start), peak=pd.to_datetime(rows.peak).dt.tz_convert("Asia/Tokyo"))
        rows = rows.astype({"class": "category", "noaa_ar": "Int64"})
    else:
        rows = rows.astype({"label": bool})
    rows.index = [7, 3, 40, 1][:len(rows)]
    rows.to_parquet(here / f"{name}.typed.parquet", compression="zstd", data_page_version="2.0", row_group_size=2)
    rows.to_parquet(here / f"{name}.spark.parquet", compression="gzip", flavor="spark", use_dictionary=False, store_schema=False)

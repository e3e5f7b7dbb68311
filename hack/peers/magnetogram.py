#!/usr/bin/env python3
"""Times astropy, NumPy and SciPy from a SHARP record's FITS bytes to all of its features.

Usage: magnetogram.py DIR [--runs N]
DIR holds the five segments of one record. The output is JSON: seconds a record, and the features.
The Go counterpart is BenchmarkFeatures in internal/source/magnetogram.
"""

import argparse
import io
import json
import statistics
import time
from pathlib import Path

import astropy
import numpy as np
import scipy
from astropy.io import fits
from scipy.signal import fftconvolve

SEGMENTS = ["Br", "Bp", "Bt", "bitmap", "conf_disambig"]
MU0 = 4e-7 * np.pi

# A convolution mirrors its kernel, so these offsets make the window reach from -10 to +9.
OFFSETS = np.arange(9, -11, -1)
KERNEL = 0.001 / np.sqrt(OFFSETS[:, None] ** 2 + OFFSETS**2 + 1e-6)


def read(data):
    with fits.open(io.BytesIO(data)) as hdus:
        hdu = hdus[0] if hdus[0].header["NAXIS"] else hdus[1]
        return hdu.data, hdu.header


def slopes(image, rows, columns):
    """Derivatives along x and y, at the mask's pixels only."""
    flat, width = image.ravel(), image.shape[1]
    index = rows * width + columns

    def along(stride, place, size):
        slope = (flat.take(index + stride, mode="clip") - flat.take(index - stride, mode="clip")) / 2
        for edge, sign in ((0, 1), (size - 1, -1)):
            at = place == edge
            i, step = index[at], sign * stride
            slope[at] = sign * (-3 * flat[i] + 4 * flat[i + step] - flat[i + 2 * step]) / 2
        return slope

    return along(1, columns, width), along(width, rows, image.shape[0])


def features(files):
    bz, header = read(files["Br"])
    bx, by = read(files["Bp"])[0], -read(files["Bt"])[0]
    mask = (read(files["conf_disambig"])[0] >= 70) & (read(files["bitmap"])[0] >= 30)
    arcsec = np.degrees(np.arctan(header["RSUN_REF"] * np.radians(header["CDELT1"]) / header["DSUN_OBS"])) * 3600
    d = arcsec * header["RSUN_REF"] / header["RSUN_OBS"]
    area, amperes = (100 * d) ** 2, 1e-4 * d / MU0

    # Only the mask's bounding box matters, with a margin for the potential's window.
    rows, columns = np.nonzero(mask)
    top, left = max(rows.min() - 11, 0), max(columns.min() - 11, 0)
    box = np.s_[top : rows.max() + 12, left : columns.max() + 12]
    bx, by, bz = (np.ascontiguousarray(image[box]) for image in (bx, by, bz))
    rows, columns = rows - top, columns - left
    height, width = bz.shape

    def mean_gradient(image):
        along_x, along_y = slopes(image, rows, columns)
        return np.nanmean(np.sqrt(along_x**2 + along_y**2))

    bh2 = bx * bx + by * by
    gradients = {
        "MEANGBT": mean_gradient(np.sqrt(bh2 + bz * bz)),
        "MEANGBZ": mean_gradient(bz),
        "MEANGBH": mean_gradient(np.sqrt(bh2)),
    }
    j = slopes(by, rows, columns)[0] - slopes(bx, rows, columns)[1]
    phi = fftconvolve(np.where(np.isnan(bz), 0, bz), KERNEL)[9 : 9 + height, 9 : 9 + width]
    inner = (rows > 0) & (rows < height - 1) & (columns > 0) & (columns < width - 1)
    px, py = (-slope * inner for slope in slopes(phi, rows, columns))

    bx, by, bz, bh2 = (image[rows, columns] for image in (bx, by, bz, bh2))
    bz2, abs_bz, helicity = bz * bz, np.abs(bz), j * bz
    energy = ((bx - px) ** 2 + (by - py) ** 2) / (8 * np.pi)
    cosine = (bx * px + by * py + bz2) / np.sqrt((bh2 + bz2) * (px * px + py * py + bz2))
    shear = np.degrees(np.arccos(np.clip(cosine[~np.isnan(cosine)], -1, 1)))
    inclined = (bh2 > 100**2) & (abs_bz > 0)
    known = ~np.isnan(helicity)
    strong = known & (abs_bz > 300)
    twist = 1e6 * j[strong] / bz[strong] / d
    abs_twist = np.abs(twist)
    lorentz, b2 = np.nansum(bh2 - bz2), np.nansum(bh2 + bz2)
    return gradients | {
        "CMASK": np.count_nonzero(~np.isnan(bz)),
        "USFLUX": area * np.nansum(abs_bz),
        "TOTUSJZ": amperes * np.nansum(np.abs(j)),
        "TOTUSJH": np.nansum(np.abs(helicity)) / d,
        "ABSNJZH": abs(np.nansum(helicity)) / d,
        "SAVNCPP": amperes * (abs(np.nansum(j[bz > 0])) + abs(np.nansum(j[bz <= 0]))) / arcsec**2,
        "MEANPOT": np.nanmean(energy),
        "TOTPOT": area * np.nansum(energy),
        "SHRGT45": 100 * np.mean(shear > 45),
        "MEANSHR": shear.mean(),
        "MEANGAM": np.degrees(np.arctan(np.sqrt(bh2[inclined]) / abs_bz[inclined]).mean()),
        "MEANJZD": 0.1 * np.nanmean(j) / (MU0 * d),
        "MEANALP": 1e6 * np.nansum(helicity) / (d * bz2[known].sum()),
        "MEANJZH": np.nanmean(helicity) / d,
        "TOTBSQ": b2,
        "TOTFZ": 1e-20 * area * lorentz / (8 * np.pi),
        "EPSZ": lorentz / b2,
        "TOTABSTWIST": abs_twist.sum(),
        "AVGABSTWIST": abs_twist.mean(),
        "AVGTWIST": twist.mean(),
        "AVG90PABSTWIST": abs_twist[abs_twist >= np.percentile(abs_twist, 90)].mean(),
        "VTWIST": twist.var(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dir", type=Path)
    parser.add_argument("--runs", type=int, default=30)
    args = parser.parse_args()
    files = {}
    for segment in SEGMENTS:
        paths = list(args.dir.glob(f"*.{segment}.fits"))
        if len(paths) != 1:
            parser.error(f"{args.dir} must hold one *.{segment}.fits, not {len(paths)}")
        files[segment] = paths[0].read_bytes()

    values = features(files)  # also warms up the imports and caches
    wall, cpu = [], []
    for _ in range(args.runs):
        started, used = time.perf_counter(), time.process_time()
        features(files)
        wall.append(time.perf_counter() - started)
        cpu.append(time.process_time() - used)
    report = {
        "versions": {module.__name__: module.__version__ for module in (astropy, np, scipy)},
        "runs": args.runs,
        "seconds": statistics.median(wall),
        "cpuSeconds": statistics.median(cpu),
        "features": {name: float(value) for name, value in sorted(values.items())},
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()

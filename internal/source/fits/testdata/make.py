#!/usr/bin/env python3
"""Writes the fixtures in this folder. It needs astropy, and fpack on the PATH.

The pixels follow the same rule as `stored` in ../image_test.go.
"""

import subprocess

import numpy as np
from astropy.io import fits

WIDTH, HEIGHT = 75, 6


def stored(bits):
    """One row for each path of the Rice code: flat, smooth, noisy, random, one spike, and the type's extremes."""
    x = np.arange(WIDTH, dtype=np.int64)
    noise = (x * x * x * 2654435761) % 2**32
    half = 2 ** (bits - 1)
    rows = [x * 0 + 7, x - 30, noise % 61 - 30, (noise >> (32 - bits)) - half, np.where(x == 40, 120, x % 2), half - 1 - x % 2 * (2 * half - 1)]
    return (np.array(rows) + (128 if bits == 8 else 0)).astype({8: "u1", 16: "i2", 32: "i4"}[bits])


for bits in (8, 16, 32):
    fits.PrimaryHDU(stored(bits)).writeto(f"plain{bits}.fits", overwrite=True, checksum=True)
    with open(f"fpack{bits}.fits", "wb") as out:
        subprocess.run(["fpack", "-S", f"plain{bits}.fits"], stdout=out, check=True)
    fits.CompImageHDU(stored(bits), compression_type="RICE_1").writeto(f"astropy{bits}.fits", overwrite=True)
for bits in (32, 64):
    fits.PrimaryHDU(stored(16).astype(f"f{bits // 8}")).writeto(f"float{bits}.fits", overwrite=True)

"""The thesis's signal model (its section 3.1), and the vectorised arithmetic that evaluates it."""

import math

import numpy as np

from spana_models.arrays import Floats
from spana_models.jit import kernel_with

POWER_AT_1M_DBM = -40.0
PATH_LOSS_EXPONENT = 2.0
NOISE_DB = 8.0

# The model diverges at the transmitter, so nothing counts as nearer than 10 cm.
_NEAREST_M2 = 0.01
_DB_PER_OCTAVE_OF_M2 = 5 * PATH_LOSS_EXPONENT * math.log10(2)

f32 = np.float32


def expected_dbm(distance_m: float) -> float:
    """The mean strength at a distance."""
    return POWER_AT_1M_DBM - _DB_PER_OCTAVE_OF_M2 * math.log2(max(distance_m**2, _NEAREST_M2))


def ranges_m(rss_dbm: Floats) -> Floats:
    """The distance at which each reading is the mean strength."""
    return np.power(10.0, (POWER_AT_1M_DBM - rss_dbm) / (10 * PATH_LOSS_EXPONENT))


# The C library's log and exp take one number at a time. These two are plain arithmetic, so the compiler does
# eight at once in the loops that call them.
@kernel_with(fastmath=True)
def fast_expected_dbm(distance_m2: np.float32) -> np.float32:
    """`expected_dbm` of a squared distance, to within 0.0001 dB."""
    bits = f32(max(distance_m2, f32(_NEAREST_M2))).view(np.int32)
    octaves = np.int32(np.int32(bits - np.int32(0x3F3504F3)) >> np.int32(23))
    mantissa = np.int32(bits - np.int32(octaves << np.int32(23))).view(f32)  # from 1 / √2 to √2
    t = (mantissa - f32(1)) / (mantissa + f32(1))
    log2 = f32(octaves) + t * (f32(2.8853901) + t * t * (f32(0.9617967) + t * t * f32(0.5898)))  # 2 artanh(t) / ln 2
    return f32(f32(POWER_AT_1M_DBM) - f32(_DB_PER_OCTAVE_OF_M2) * log2)


@kernel_with(fastmath=True)
def fast_decay(x: np.float32) -> np.float32:
    """exp(-x) for x >= 0, to within 0.01%. It stops falling at 2 ** -70, well clear of underflow."""
    octaves = min(x * f32(1 / math.log(2)), f32(70))
    whole = np.int32(octaves + f32(0.5))
    t = (f32(whole) - octaves) * f32(math.log(2))
    series = f32(1) + t * (f32(1) + t * (f32(1 / 2) + t * (f32(1 / 6) + t * f32(1 / 24))))
    return f32(series * np.int32(np.int32(np.int32(127) - whole) << np.int32(23)).view(f32))

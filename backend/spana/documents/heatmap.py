"""The probability heatmap on a printed map. It darkens evenly, so it reads the same in black and white."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from spana.documents.chart import WIDTH_MM, Chart
from spana.situation.schemas import Heatmap

_PIXELS_PER_MM = 3
_RAMP = np.array([(255, 255, 255), (255, 247, 205), (254, 222, 140), (251, 175, 92), (232, 110, 70)])


def draw_heatmap(chart: Chart, heatmap: Heatmap) -> dict[str, Any]:
    """Returns its legend."""
    levels = Image.open(io.BytesIO(base64.b64decode(heatmap.png)))
    corners_px = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * levels.size
    printed_px = np.column_stack([chart.to_paper(heatmap.corners) * _PIXELS_PER_MM, np.ones(4)])
    to_source = np.linalg.lstsq(printed_px, corners_px)[0].T.ravel().tolist()
    size = round(WIDTH_MM * _PIXELS_PER_MM), round(chart.height_mm * _PIXELS_PER_MM)
    printed = levels.transform(size, Image.Transform.AFFINE, to_source, Image.Resampling.BILINEAR)
    stops = np.linspace(0, 255, len(_RAMP))
    printed.putpalette(np.column_stack([np.interp(range(256), stops, c) for c in _RAMP.T]).astype(np.uint8).tobytes())
    png = io.BytesIO()
    printed.save(png, "PNG")
    chart.add(
        f'<image width="{WIDTH_MM}" height="{chart.height_mm}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )
    # A chance of 2300% per km² is right, but reads as a mistake.
    unit, unit_km2 = ("hectare", 0.01) if heatmap.high_per_km2 > 1 else ("km²", 1.0)
    low, high = (f"{float(f'{100 * unit_km2 * d:.2g}'):g}%" for d in (heatmap.low_per_km2, heatmap.high_per_km2))
    return {"colours": _RAMP.tolist(), "unit": unit, "low": low, "high": high}

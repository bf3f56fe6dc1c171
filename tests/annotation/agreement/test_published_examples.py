"""Values that the papers print."""

import numpy as np
import pytest

from annotation.agreement.alpha import alpha_masi
from annotation.agreement.kappa import fleiss
from annotation.agreement.masi import masi_distance

# Fleiss (1971), Table 1: six psychiatrists' diagnoses for each of 30 patients.
DIAGNOSES = (
    "444444 222555 233335 555555 222444 113333 333355 113334 114444 555555 144444 124444 222333 "
    "144444 224445 333335 111455 111112 224444 133555 555555 244444 224555 114444 144445 222224 "
    "111155 224444 133333 555555"
)
# Krippendorff (2004): four observers and twelve units, with missing values.
UNITS = "BB.B LLPL PPPP PPPP LLLL BLPC CCCC BBLB LLLL .FFF ..BB ..P."


def test_fleiss_1971():
    table = np.array([[patient.count(kind) for kind in "12345"] for patient in DIAGNOSES.split()])
    result = fleiss(table, np.eye(len(table), dtype=int).tolist())
    assert result["kappa"] == pytest.approx(0.430245, abs=1e-6)
    assert (result["observed"], result["expected"]) == pytest.approx((0.5556, 0.2199), abs=1e-4)
    assert result["interval"][0] < result["kappa"] < result["interval"][1]


def test_artstein_and_poesio_2008():
    result = fleiss(np.array([[2, 0], [1, 1], [0, 2]]), [(20, 30, 50)])
    assert result["kappa"] == pytest.approx(0.340659, abs=1e-6)
    assert (result["observed"], result["expected"]) == pytest.approx((0.7, 0.545))


def test_krippendorff_2004():
    """Between sets of one, MASI is the nominal distance."""
    units = [[frozenset(value) for value in unit if value != "."] for unit in UNITS.split()]
    value, _ = alpha_masi([unit for unit in units if len(unit) > 1])
    assert value == pytest.approx(0.743421, abs=1e-6)


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [("12", "1234", 2 / 3), ("12", "23", 8 / 9), ("1", "2", 1), ("", "1", 1), ("", "", 0)],
)
def test_masi(first, second, distance):
    assert masi_distance(frozenset(first), frozenset(second)) == pytest.approx(distance)

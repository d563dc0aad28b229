import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.methods.codebook import KMeans
from engine.methods.fuzzy_vq import Fcm, Fvq2, Nfvq, fcm_memberships, fvq2_shrink, nfvq_memberships
from engine.types import Speech, no_progress


def column(*values):
    return np.array(values, float)[:, None]


def gaussians(seed=0):
    return np.random.default_rng(seed).normal(size=(300, 19)) / np.sqrt(np.arange(1, 20))


def speech_of(vectors):
    return Speech(np.zeros(0), None, vectors)


@pytest.mark.parametrize("trainer", [KMeans(), Fcm(), Fvq2(), Nfvq()])
def test_every_trainer_finds_two_plain_clusters(trainer):
    centres, _ = list(trainer.steps(column(0, 1, 9, 10), column(2, 8)))[-1]
    assert centres.ravel() == pytest.approx([0.5, 9.5], abs=1e-3)


def test_an_empty_cell_takes_the_worst_fitting_vector():
    assert next(KMeans().steps(column(0, 1, 10), column(1, 100)))[0][1] == 10


def test_worked_fcm_memberships():
    assert fcm_memberships(column(1, 4), 2).ravel() == pytest.approx([0.8, 0.2])
    assert fcm_memberships(column(1, 4), 1.2).ravel() == pytest.approx([0.99902, 0.00098], abs=5e-6)


def test_fcm_s_shortcut_is_u_to_the_m():
    vectors, centres = column(0, 1, 4, 10), column(2, 8)
    weights = fcm_memberships((centres - vectors.T) ** 2, 1.7) ** 1.7
    expected = weights @ vectors / weights.sum(axis=1, keepdims=True)
    assert next(Fcm(fuzziness=1.7).steps(vectors, centres))[0] == pytest.approx(expected)


def test_the_textbook_fuzziness_collapses_the_codebook():
    def spread(fuzziness):
        centres = Fcm(size=16, fuzziness=fuzziness).enrol([speech_of(gaussians())])["centres"]
        return np.sqrt(centres.var(axis=0).sum() / gaussians().var(axis=0).sum())

    assert spread(2.0) < 0.25 < 0.5 < spread(1.2)


def test_very_fuzzy_centres_leave_their_start():
    vectors = np.random.default_rng(0).normal(size=(500, 19)).astype(np.float32)
    centres = Fcm(fuzziness=3.0, capped=False).enrol([speech_of(vectors)])["centres"]
    assert np.linalg.norm(centres, axis=1).max() < np.linalg.norm(vectors, axis=1).min()


def test_worked_fvq2_sets():
    distances = column(1, 2, 10)
    active = fvq2_shrink(distances, np.ones((3, 1), bool))
    assert fcm_memberships(distances, 1.2, active).ravel() == pytest.approx([0.9697, 0.0303, 0], abs=5e-5)
    assert fvq2_shrink(distances, active).ravel().tolist() == [True, False, False]


def test_worked_nfvq_memberships():
    memberships, active = nfvq_memberships(column(1, 2, 10), np.ones((3, 1), bool))
    assert memberships.ravel() == pytest.approx([5 / 6, 1 / 6, 0])
    assert active.ravel().tolist() == [True, True, False]
    assert (memberships * (1 + memberships) / 2 * column(1, 2, 10)).sum() == pytest.approx(0.95833, abs=5e-6)
    assert nfvq_memberships(column(1, 3), np.ones((2, 1), bool))[0].ravel() == pytest.approx([1, 0])


@given(st.integers(0, 1000), st.floats(1.02, 4))
def test_memberships_sum_to_one(seed, fuzziness):
    distances = np.random.default_rng(seed).lognormal(0, 3, (16, 40)).astype(np.float32)
    for memberships in (fcm_memberships(distances, fuzziness), nfvq_memberships(distances, distances > 0)[0]):
        assert memberships.min() >= 0
        assert memberships.sum(axis=0) == pytest.approx(1, abs=1e-4)


@given(st.integers(0, 1000))
def test_the_objective_never_rises(seed):
    for trainer in (KMeans(size=16), Fcm(size=16)):
        assert np.diff(trainer.enrol([speech_of(gaussians(seed))])["objective"]).max() < 1e-9
    # NFVQ's closing k-means has another objective, which is never the lower, so the curve steps up once.
    assert np.count_nonzero(np.diff(Nfvq(size=16).enrol([speech_of(gaussians(seed))])["objective"]) > 1e-9) <= 1


def test_worked_distortion_and_cap():
    learned = KMeans().combine([{"centres": column(0.5, 9.5), "objective": np.zeros(1)}], no_progress)
    match = KMeans().score(learned, speech_of(column(0, 8)))
    assert (match.distortions[0], match.scores[0]) == pytest.approx((1, -1))
    assert Nfvq(size=256).sized_for(298).size == 74

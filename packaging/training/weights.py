"""Fits the weights of `engine.methods.evidence.weighed`, so that its probabilities mean what they say."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from engine.methods.decision import Decision, probabilities
from engine.methods.evidence import weighed
from engine.types import Arrays

HIDDEN = 10
PENALTY = 3e-3
STRANGERS_NAMED = 0.015  # on average, at the default strictness, so that most situations stay under 2%


@dataclass(frozen=True)
class Trial:
    """One clip against one group of enrolled speakers."""

    cues: np.ndarray
    conditions: np.ndarray
    caution: np.ndarray  # for a shared capture
    truth: int | None  # None for a stranger
    weight: float
    situation: tuple[str, str]
    shortness: float

    def evidence(self, fitted: Arrays) -> np.ndarray:
        return weighed(fitted, self.cues, self.conditions, self.shortness) - self.caution


def fit(trials: list[Trial], penalty: float = PENALTY) -> Arrays:
    cues, conditions = np.concatenate([t.cues for t in trials]), np.concatenate([t.conditions for t in trials])
    lowest, highest = np.quantile(conditions, [0.0005, 0.9995], axis=0)
    scaling = {"lowest": lowest, "highest": highest, "mean": conditions.mean(0), "spread": conditions.std(0)}
    scaling |= {"cue_mean": cues.mean(0), "cue_spread": cues.std(0)}
    x = torch.tensor((np.clip(conditions, lowest, highest) - scaling["mean"]) / scaling["spread"]).float()
    cue = torch.tensor((cues - scaling["cue_mean"]) / scaling["cue_spread"]).float()
    sizes = torch.tensor([len(t.cues) for t in trials])
    trial_of_row = torch.arange(len(trials)).repeat_interleave(sizes)
    member = torch.tensor([t.truth is not None for t in trials])
    true_row = sizes.cumsum(0) - sizes + torch.tensor([t.truth or 0 for t in trials])
    weight = torch.tensor([t.weight for t in trials]).float()
    weight /= weight.sum()

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    learned = {
        "hidden": 0.2 * torch.randn(x.shape[1], HIDDEN),
        "hidden_bias": torch.zeros(HIDDEN),
        "output": torch.zeros(x.shape[1] + HIDDEN, 2 * (1 + cue.shape[1])),
        "output_bias": torch.tensor([-7.0] + [-1.0] * cue.shape[1] + [-5.0] + [-1.0] * (cue.shape[1] - 1) + [-4.0]),
    }
    optimiser = torch.optim.LBFGS(
        [w.requires_grad_() for w in learned.values()], max_iter=120, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        hidden = torch.tanh(x @ learned["hidden"] + learned["hidden_bias"])
        outputs = torch.hstack([x, hidden]) @ learned["output"] + learned["output_bias"]
        weights = outputs.unflatten(1, (2, -1))
        evidence = (
            ((functional.softplus(weights[..., 1:]) * cue[:, None]).sum(2) + weights[..., 0]).logsumexp(1).double()
        )
        total = sizes.double().index_add(0, trial_of_row, evidence.exp()).log()
        value = (weight * (total - torch.where(member, evidence[true_row], sizes.log()))).sum()
        output = learned["output"].square().unflatten(1, (2, -1))
        value = value + penalty * (
            learned["hidden"].square().sum() + output[..., 1:].sum() + 0.1 * output[..., 0].sum()
        )
        value.backward()
        return value

    optimiser.step(loss)
    fitted = {name: values.detach().numpy() for name, values in learned.items()}
    return scaling | fitted | {"short_caution": np.array(0.0)}


def _strangers_named(trials: list[Trial], found: list[np.ndarray]) -> float:
    named = [probabilities(evidence).max() >= Decision().confidence for evidence in found]
    return float(np.average(named, weights=[trial.weight * (trial.truth is None) for trial in trials]))


def held_to_the_limit(fitted: Arrays, trials: list[Trial]) -> Arrays:
    """Adds as much caution for short clips as it takes until no more than STRANGERS_NAMED get a name."""
    strangers = [trial for trial in trials if trial.truth is None]
    for caution in np.arange(0, 3, 0.1):
        held = fitted | {"short_caution": np.array(caution)}
        if (named := _strangers_named(strangers, [trial.evidence(held) for trial in strangers])) <= STRANGERS_NAMED:
            print(f"caution for short clips {caution:.1f}; {named:.1%} of strangers are named")
            return held
    raise ValueError("Too many strangers are named on long clips.")


def shortfall(trials: list[Trial], found: list[np.ndarray]) -> float:
    """What to add to this evidence so that its probabilities fit best, with at most STRANGERS_NAMED named."""

    def surprise(trial: Trial, evidence: np.ndarray) -> float:
        stranger = np.log(len(evidence))
        total = np.logaddexp(np.logaddexp.reduce(evidence), stranger)
        return trial.weight * float(total - (stranger if trial.truth is None else evidence[trial.truth]))

    options = []
    for added in np.arange(-0.5, 1, 0.05):
        raised = [evidence + added for evidence in found]
        if (named := _strangers_named(trials, raised)) <= STRANGERS_NAMED:
            options.append((sum(map(surprise, trials, raised)), float(added), named))
    _, best, named = min(options)
    print(f"shortfall {best:.2f}; {named:.1%} of strangers are named")
    return best

"""Answers in the words that the window uses."""

from engine.presets import PRESETS
from engine.recipe import Recipe
from engine.types import Verdict
from engine.words import shortened
from spkgui.gui.state.answers import Answers

EDITED = " (edited)"
_OUTCOMES = {"unknown": "Unknown", "unsure": "Unsure", "no_speech": "Too little speech"}


def outcome(verdict: Verdict) -> str:
    return verdict.name or _OUTCOMES[verdict.outcome]


def recipe_name(recipe: Recipe) -> str:
    return recipe.name + (EDITED if PRESETS.get(recipe.name, recipe) != recipe else "")


def percent(share: float) -> str:
    """Nothing is ever certain, so this never rounds up to 100%."""
    return "over 99.9%" if share > 0.9994 else f"{share:.1%}" if share > 0.985 else f"{share:.0%}"


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def headline(answers: Answers) -> str:
    """Empty before the first answer."""
    if answers.trouble:
        return "Microphone trouble"
    if answers.last is None:
        return ""
    if answers.hidden:
        return "Who was it?"
    verdict, claim = answers.last.analysis.verdict, answers.last.claim
    return f"Not {claim}" if claim and verdict.outcome == "unknown" else outcome(verdict)


def explanation(answers: Answers) -> str:
    """What follows the headline: how sure it is, or what to do next."""
    if answers.trouble or answers.last is None:
        return answers.trouble
    if answers.hidden:
        return "Let the audience guess, then press Space."
    last, verdict = answers.last, answers.last.analysis.verdict
    if answers.learned_as:
        return f"This utterance is now a take of {answers.learned_as}. To test the change, say something new."
    if verdict.outcome != "known":
        only_closest = verdict.outcome == "unknown" and not last.claim
        return verdict.reason + (
            f" {shortened(last.closest or '', 30)} is only the closest voice." if only_closest else ""
        )
    sure = "" if verdict.confidence is None else f"{percent(verdict.confidence).capitalize()} sure. "
    closed = "It is the closest voice: strangers are not expected. " if last.recognizer.closed_set else ""
    return f"{'Verified. ' if last.claim else ''}{sure}{closed}{last.contradiction()}".strip()

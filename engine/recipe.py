"""A recipe names the method and settings of every stage. It is checked when built, and saved as JSON."""

import json
from dataclasses import Field, dataclass
from pathlib import Path
from typing import Any

from engine import catalog, saving
from engine.errors import EngineError
from engine.methods.decision import Decision
from engine.methods.encoder import Encoder
from engine.methods.evidence import Evidence
from engine.methods.fusion import MeanScore
from engine.methods.mel import LogMel
from engine.methods.selectors import EveryFrame
from engine.types import Branch, Fusion

FORMAT = 1
MAX_BRANCHES = 32
MAX_TRANSFORMS = 4
MAX_FILE_BYTES = 200_000


@dataclass(frozen=True)
class Recipe:
    name: str
    branches: tuple[Branch, ...]
    fusion: Fusion = MeanScore()
    decision: Decision = Decision()
    description: str = ""

    def __post_init__(self) -> None:
        if not 1 <= len(self.branches) <= MAX_BRANCHES:
            raise EngineError(f"A recipe has from 1 to {MAX_BRANCHES} branches, not {len(self.branches)}.")
        for branch in self.branches:
            _check_branch(branch, self.decision)
        _check_settings(self.fusion)
        always = [
            b.model for b in self.branches if not b.only_in_doubt and getattr(b.model, "which", "") != "pretrained"
        ]
        if not always:
            raise EngineError("A recipe needs a branch that always runs, with or without the pretrained network.")
        if isinstance(self.fusion, Evidence) and not any(isinstance(model, Encoder) for model in always):
            raise EngineError("Calibrated evidence needs a voice encoder. Choose another fusion.")

    def to_json(self) -> str:
        branches = [
            {
                "selector": _stage_to_data(branch.selector),
                "features": _stage_to_data(branch.features),
                "transforms": [_stage_to_data(transform) for transform in branch.transforms],
                "model": _stage_to_data(branch.model),
                "only_in_doubt": branch.only_in_doubt,
            }
            for branch in self.branches
        ]
        data = {"format": FORMAT, "name": self.name, "description": self.description, "branches": branches}
        data |= {"fusion": _stage_to_data(self.fusion), "decision": _stage_to_data(self.decision)}
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> "Recipe":
        try:
            data = json.loads(text)
        except UnicodeError as error:
            raise EngineError("This is not a recipe: it is not UTF-8 text.") from error
        except (ValueError, RecursionError) as error:
            raise EngineError(f"This is not a recipe in JSON: {error}.") from error
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] != FORMAT:
            raise EngineError(f"This recipe has format {data['format']!r}, and this spkgui reads {FORMAT}. Update it.")
        kinds = {"format": int, "name": str, "description": str, "branches": list, "fusion": dict, "decision": dict}
        data = _checked_object("recipe", data, kinds)
        return Recipe(
            data.get("name", "custom"),
            tuple(_branch_from_data(branch) for branch in data.get("branches", [])),
            _stage_from_data("fusion", data.get("fusion", {"method": "mean-score"})),
            _stage_from_data("decision", data.get("decision", {"method": "confidence"})),
            data.get("description", ""),
        )

    def save(self, path: Path) -> None:
        saving.save(path, self.to_json().encode("utf-8", "replace"))

    @staticmethod
    def load(path: Path) -> "Recipe":
        try:
            with path.open("rb") as file:
                text = file.read(MAX_FILE_BYTES + 1)
            if len(text) > MAX_FILE_BYTES:
                raise EngineError(f"A recipe file is at most {MAX_FILE_BYTES // 1000} kB.")
            return Recipe.from_json(text)
        except OSError as error:
            raise EngineError(f"Cannot read {path}: {error.strerror}.") from error
        except EngineError as error:
            raise EngineError(f"{path}: {error}") from error


def _check_branch(branch: Branch, decision: Decision) -> None:
    if len(branch.transforms) > MAX_TRANSFORMS:
        raise EngineError(f"A branch has at most {MAX_TRANSFORMS} transforms.")
    for stage in (branch.selector, branch.features, *branch.transforms, branch.model, decision):
        _check_settings(stage)
        # A stage that suits only some others says so by raising from `check(branch)`.
        if check := getattr(stage, "check", None):
            check(branch)
    if isinstance(branch.model, Encoder) and (branch.selector, branch.features, branch.transforms) != (
        EveryFrame(),
        LogMel(),
        (),
    ):
        raise EngineError("The voice encoder takes every frame, as log-mel bands, with no transforms.")


def _check_settings(stage: object) -> None:
    method = catalog.method_of(stage)
    for setting in method.settings:
        _check_value(method, setting, getattr(stage, setting.name))


def _check_value(method: catalog.Method, setting: Field[Any], value: Any) -> None:
    kind, limits = type(setting.default), setting.metadata
    if type(value) is not kind and (kind, type(value)) != (float, int):
        expected = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
    elif limits["choices"] and value not in limits["choices"]:
        expected = "one of " + ", ".join(map(str, limits["choices"]))
    elif limits["low"] is not None and not limits["low"] <= value <= limits["high"]:
        expected = f"from {limits['low']} to {limits['high']}"
    else:
        return
    raise EngineError(f"{method.label}: {setting.name} must be {expected}, not {value!r}.")


def _stage_to_data(stage: object) -> dict[str, Any]:
    method = catalog.method_of(stage)
    return {"method": method.key} | {setting.name: getattr(stage, setting.name) for setting in method.settings}


def _checked_object(what: str, data: Any, kinds: dict[str, type]) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise EngineError(f"A {what} must be a JSON object.")
    for key, value in data.items():
        if key not in kinds:
            raise EngineError(f"A {what} has no {key!r}. It has: {', '.join(kinds)}.")
        if not isinstance(value, kinds[key]):
            raise EngineError(f"A {what}'s {key!r} cannot be {value!r}.")
    return data


def _stage_from_data(stage: catalog.Stage, data: Any) -> Any:
    if not isinstance(data, dict):
        raise EngineError(f'Each {stage} must be a JSON object with a "method".')
    method = catalog.find(stage, data.get("method"))
    _checked_object(f"{method.key} {stage}", data, {"method": str} | {s.name: object for s in method.settings})
    given = [setting for setting in method.settings if setting.name in data]
    for setting in given:
        _check_value(method, setting, data[setting.name])
    return method.cls(**{s.name: float(data[s.name]) if type(s.default) is float else data[s.name] for s in given})


def _branch_from_data(data: Any) -> Branch:
    kinds = {"selector": dict, "features": dict, "transforms": list, "model": dict, "only_in_doubt": bool}
    data = _checked_object("branch", data, kinds)
    return Branch(
        _stage_from_data("selector", data.get("selector")),
        _stage_from_data("features", data.get("features")),
        _stage_from_data("model", data.get("model")),
        tuple(_stage_from_data("transform", transform) for transform in data.get("transforms", [])),
        data.get("only_in_doubt", False),
    )

"""A recipe while it is edited. Between two changes its stages need not fit together, so it is kept as plain data."""

import json
from copy import deepcopy
from dataclasses import replace
from typing import Any

from engine import catalog
from engine.presets import PRESETS
from engine.recipe import Recipe
from spkgui.gui.wording import EDITED

StageData = dict[str, Any]  # as in a recipe file: the method's key, and its settings


def new_stage(method: catalog.Method) -> StageData:
    return {"method": method.key} | {setting.name: setting.default for setting in method.settings}


def change_method(data: StageData, stage: catalog.Stage, key: str) -> None:
    """Settings that the two methods have in common, such as a codebook's size, keep their values."""
    before = {(s.name, s.metadata["help"]) for s in catalog.find(stage, data["method"]).settings}
    method = catalog.find(stage, key)
    kept = {s.name: data[s.name] for s in method.settings if (s.name, s.metadata["help"]) in before}
    data.clear()
    data.update(new_stage(method) | kept)


class Draft:
    def __init__(self, recipe: Recipe) -> None:
        self.origin = PRESETS.get(recipe.name.removesuffix(EDITED), recipe)
        self._named = recipe
        self.data: dict[str, Any] = json.loads(recipe.to_json())

    @property
    def branches(self) -> list[dict[str, Any]]:
        return self.data["branches"]

    def copy_branch(self, number: int) -> None:
        self.branches.insert(number + 1, deepcopy(self.branches[number]))

    def branch_title(self, number: int) -> str:
        features, model = self.branches[number]["features"], self.branches[number]["model"]
        if "which" in model:
            return f"Encoder, {model['which']}"
        heard = features.get("kind") or catalog.find("features", features["method"]).label
        return f"{heard} + {catalog.find('model', model['method']).label}"

    def set_everywhere(self, method_key: str, setting: str, value: object) -> None:
        for branch in self.branches:
            for data in (branch["selector"], branch["features"], *branch["transforms"], branch["model"]):
                if data["method"] == method_key:
                    data[setting] = value

    def recipe(self) -> Recipe:
        """Named as edited once it differs from where it came from. Raises EngineError if its stages do not fit."""
        recipe = Recipe.from_json(json.dumps(self.data))
        for known in (self.origin, self._named):
            if replace(recipe, name=known.name, description=known.description) == known:
                return known
        return replace(recipe, name=recipe.name.removesuffix(EDITED) + EDITED, description="")

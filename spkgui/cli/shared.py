"""What several commands do alike with their options."""

from argparse import Namespace
from collections import Counter
from functools import partial

from engine.audio.devices import Microphone
from engine.errors import EngineError
from engine.library import Library
from engine.methods.network import Network
from engine.presets import find_recipe
from engine.recognizer import Recognizer, train
from engine.words import counted
from spkgui import settings
from spkgui.cli.terminal import progress_bar, say


def open_library(options: Namespace) -> Library:
    return Library(options.library or settings.default_library())


def microphone_of(options: Namespace, patient: bool = False) -> Microphone:
    def on_notice(notice: str) -> None:
        if notice:
            say(f"spkgui: {notice}")

    return Microphone(options.device, on_notice, patient)


def network_of(options: Namespace, brief: bool = False) -> Network | None:
    """A file named by `--model` must work. A broken download only leaves the built-in encoder in use."""
    try:
        return settings.network_in_use(options.model, brief)
    except EngineError as error:
        if options.model:
            raise
        say(f"spkgui: {error} Using the built-in encoder; `spkgui model download` fetches the network again.")
        return None


def name_damage(library: Library) -> bool:
    """Names the damaged recordings that have been met. True if there are any."""
    damaged = Counter(name for name, _ in library.damaged(check_all=False))
    for name, count in damaged.items():
        say(f"spkgui: left out {counted(count, 'damaged recording')} of {name}. Enrol them again.")
    return bool(damaged)


def recognizer_of(options: Namespace, library: Library, brief: bool = False) -> Recognizer:
    recipe, network = find_recipe(options.recipe), network_of(options, brief)
    try:
        with progress_bar() as progress:
            trained = partial(train, recipe, cache=library.cache, progress=progress, network=network)
            return library.with_voices(partial(trained, closed_set=options.closed_set))
    finally:
        name_damage(library)

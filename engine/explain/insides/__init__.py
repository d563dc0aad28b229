"""Each method's workings, drawn from the user's own voices.

Any recipe has them all: a stage that it lacks is taken from its paper's preset.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from engine.explain.insides import codebooks, fuzzy_features, prediction, sound, tree, verification
from engine.explain.insides.scene import Scene
from engine.figure import Figure
from engine.recognizer import Recognizer
from engine.types import Analysis, Progress, Voices, no_progress


@dataclass(frozen=True)
class Inside:
    key: str
    title: str
    group: str
    figures: Callable[[Scene], list[Figure]]

    def draw(
        self,
        recognizer: Recognizer,
        voices: Voices,
        analysis: Analysis | None,
        progress: Progress = no_progress,
        colours: Mapping[str, int] | None = None,
    ) -> list[Figure]:
        """Of the analysed utterance; where there is none, of an enrolled take."""
        colours = colours or {name: place for place, name in enumerate(voices)}
        return self.figures(Scene(recognizer, voices, analysis, progress, colours))


_GROUPS: dict[str, list[tuple[str, str, Callable[[Scene], list[Figure]]]]] = {
    "Sound": [
        ("spectrogram", "Waveform and spectrogram", sound.spectrogram),
        ("frames", "Overlapping frames", sound.frames),
        ("selection", "Frame selection", sound.selection),
        ("filter-bank", "Mel filter bank", sound.filter_bank),
        ("mfcc", "MFCC, stage by stage", sound.mfcc_stages),
    ],
    "Codebooks": [
        ("objectives", "Objective of each trainer", codebooks.objectives),
        ("clusters", "Two clusters", codebooks.clusters),
        ("codewords", "Two speakers and their codewords", codebooks.codewords),
        ("distortions", "Distortion by speaker", codebooks.distortions),
    ],
    "Fuzzy tree": [
        ("pitch", "Pitch", tree.pitch_steps),
        ("pulses", "Glottal pulses", tree.pulses),
        ("tree", "The tree and the path taken", tree.path),
        ("network", "Training the network", tree.training),
    ],
    "Fuzzy feature selection": [
        ("feature-map", "All the features", fuzzy_features.feature_map),
        ("fuzzy-sets", "Fuzzy sets and rules", fuzzy_features.sets),
        ("surfaces", "Mamdani and Sugeno surfaces", fuzzy_features.surfaces),
        ("anfis", "ANFIS", fuzzy_features.anfis),
        ("ranking", "Feature ranking", fuzzy_features.ranking),
    ],
    "GMM-UBM": [
        ("gabor", "Gabor filter and AM-FM", verification.gabor_filter),
        ("compensation", "Compensation, before and after", verification.compensation),
        ("adaptation", "MAP adaptation", verification.adaptation),
        ("znorm", "Z-norm and the threshold", verification.znorm),
    ],
    "Linear prediction": [
        ("poles", "LP poles", prediction.poles),
        ("lp-cepstra", "The LP cepstra", prediction.cepstra),
        ("fusion", "Feature fusion", prediction.fusion),
    ],
}
INSIDES = tuple(Inside(key, title, group, draw) for group, rows in _GROUPS.items() for key, title, draw in rows)

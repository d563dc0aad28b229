"""Train the built-in voice encoder and export it as ONNX. Run it again to resume from its checkpoint.

usage: python packaging/training/encoder.py SPEECH WORK_FOLDER [--share FRACTION] [--threads N]
"""

import argparse
import copy
import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

import augment
import corpus
import numpy as np
import onnx
import torch
from network import EMBEDDING_SIZE, Encoder, MarginLoss

from engine.dsp.spectrum import kaldi_filterbank
from engine.types import HOP, RATE

SEED = 0
BATCH = 64
CROP_FRAMES = (96, 128, 160, 192)
ECHO_LEAD = 30 * HOP  # heard by the room, then cut off, so that a crop starts with its echoes in place
MARGIN = 0.2
SAVE_EVERY = 500


@dataclass(frozen=True)
class Stage:
    seed: int
    steps: int
    rate: float
    disguised: bool  # crops are patched together and stretched, so that the words cannot be learned by heart
    keeps_deep_layers: bool


# The deep layers are learned twice: the second time, the rest is already good.
STAGES = (Stage(0, 11500, 3e-3, False, False), Stage(7, 8500, 3e-3, True, False), Stage(8, 1800, 1.3e-3, False, True))


class Batches:
    """Spoilt crops of the training speakers. A batch depends on its step alone, so a resumed run repeats."""

    def __init__(self, speech: corpus.Corpus) -> None:
        voices = [np.concatenate(takes) for takes in speech.training.values()]
        scales = {scale for scale, _ in augment.VOICE_CHANGES}
        self.voices = {scale: [augment.with_vocal_tract(voice, scale) for voice in voices] for scale in scales}
        self.surroundings = augment.Surroundings(speech, np.random.default_rng(SEED))
        voice_weights = np.sqrt([len(voice) for voice in voices])
        change_weights = [2 if change == (1, 1) else 1 for change in augment.VOICE_CHANGES]
        self.odds = np.outer(voice_weights, change_weights).ravel()
        self.odds /= self.odds.sum()

    def at(self, stage: Stage, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        random = np.random.default_rng([stage.seed, step])
        frames = random.choice(CROP_FRAMES)
        labels = random.choice(len(self.odds), BATCH, p=self.odds)
        crops = [self._crop(label, frames, stage.disguised, random) for label in labels]
        return torch.from_numpy(np.stack(crops)), torch.from_numpy(labels)

    def _crop(self, label: int, frames: int, disguised: bool, random: np.random.Generator) -> np.ndarray:
        """The pitch wanders a little, as it does from day to day."""
        voice, change = divmod(label, len(augment.VOICE_CHANGES))
        scale, speed = augment.VOICE_CHANGES[change]
        pitch = random.lognormal(0, 0.035) if random.random() < 0.5 else 1
        cut, tempo = (augment.patchwork, random.uniform(0.87, 1.15)) if disguised else (augment.piece, 1)
        length = math.ceil(frames * tempo) * HOP + ECHO_LEAD
        said = cut(self.voices[scale][voice], length, random, speed * pitch)
        bands = kaldi_filterbank(self.surroundings.spoil(said, random)[ECHO_LEAD:])
        bands = bands[(np.arange(frames) * tempo).astype(int)]
        return augment.spoil_bands(bands if pitch == 1 else augment.with_formants_moved(bands, 1 / pitch), random)


def held_out_errors(encoder: Encoder, speech: corpus.Corpus, surroundings: augment.Surroundings) -> dict[str, float]:
    """Closed-set error in percent on the held-out speakers: 6 s of enrolment, clips of 1.5 s."""

    def embed(clips: list[np.ndarray]) -> torch.Tensor:
        with torch.no_grad():
            bands = torch.from_numpy(np.stack([kaldi_filterbank(clip) for clip in clips]))
            return torch.nn.functional.normalize(torch.cat([encoder(part) for part in bands.split(16)]))

    random = np.random.default_rng(SEED)
    sittings = list(speech.held_out.values())
    enrolled = embed([takes[0][: 6 * RATE] for takes in sittings])
    clips = [clip for takes in sittings for clip in takes[0][6 * RATE : 27 * RATE // 2].reshape(5, -1)]
    truth = torch.arange(len(sittings)).repeat_interleave(5)
    conditions = {"clean": clips, "spoilt": [surroundings.spoil(clip, random) for clip in clips]}
    return {
        name: round(100 * ((embed(heard) @ enrolled.T).argmax(1) != truth).float().mean().item(), 1)
        for name, heard in conditions.items()
    }


def export(encoder: Encoder, path: Path) -> None:
    """Weights are stored as float16, which halves the file, and widened again when the graph loads."""
    axes = {"x": {0: "clips", 1: "frames"}, "embedding": {0: "clips"}}
    torch.onnx.export(
        encoder,
        (torch.zeros(1, 200, 80),),
        path,
        input_names=["x"],
        output_names=["embedding"],
        dynamic_axes=axes,
        dynamo=False,
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.ndim > 1:
            name = weights.name
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    metadata = {"framework": "spkgui", "sample_rate": RATE, "output_dim": EMBEDDING_SIZE, "normalize_samples": 1}
    onnx.helper.set_model_props(model, {key: str(value) for key, value in metadata.items()})
    onnx.save(model, path)


def _start(stage: Stage, before: dict | None, parts: dict) -> None:
    """From where the stage before ended."""
    if before and stage.keeps_deep_layers:
        for name, part in parts.items():
            part.load_state_dict(before[name])
    elif before:
        kept = {name: values for name, values in before["average"].items() if name.startswith(("plane", "middle"))}
        for name in ("encoder", "average"):
            parts[name].load_state_dict(kept, strict=False)


def train(speech: corpus.Corpus, batches: Batches, stage: Stage, checkpoint: Path, before: dict | None) -> None:
    torch.manual_seed(stage.seed)
    encoder = Encoder().to(memory_format=torch.channels_last)
    encoder.drop(*((0.25, 0.05) if stage.disguised else (0.1, 0)))
    average = copy.deepcopy(encoder).eval()
    loss_of = torch.nn.ModuleDict({head: MarginLoss(len(batches.odds)) for head in ("shallow", "deep")})
    weights = [*encoder.parameters(), *loss_of.parameters()]
    groups = [
        {"params": [w for w in weights if w.ndim > 1]},
        {"params": [w for w in weights if w.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    parts = {"encoder": encoder, "average": average, "loss": loss_of, "optimiser": optimiser}
    _start(stage, before, parts)
    done, steps = 0, stage.steps
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    started, losses = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        torch.manual_seed(100_000 * stage.seed + step)
        for group in optimiser.param_groups:
            group["lr"] = stage.rate * min(step / 200, 1) * (0.01 + 0.99 * math.cos(math.pi / 2 * step / steps) ** 2)
        bands, labels = batches.at(stage, step)
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            middle, last = encoder.summaries(bands)
            shallow, deep = encoder.shallow_head(middle), encoder.deep_head(last)
        margin = MARGIN * (1 if stage.keeps_deep_layers else min(1, 4 * step / steps))
        loss = loss_of["shallow"](shallow, labels, margin / 2) + loss_of["deep"](deep, labels, margin)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if step % 5 == 0:
            for smoothed, current in zip(average.state_dict().values(), encoder.state_dict().values(), strict=True):
                if smoothed.is_floating_point():
                    smoothed.lerp_(current, max(0.02, 20 / (step + 20)))
        if step % SAVE_EVERY == 0 or step == steps:
            torch.save(
                {"step": step} | {name: part.state_dict() for name, part in parts.items()},
                checkpoint.with_suffix(".new"),
            )
            checkpoint.with_suffix(".new").replace(checkpoint)
            errors = held_out_errors(average, speech, batches.surroundings)
            minutes = (time.monotonic() - started) / 60
            print(
                f"step {step}  {minutes:.1f} min  loss {np.mean(losses[-200:]):.2f}  held-out error {errors}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of each stage's steps, for a quick trial")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    options.work.mkdir(parents=True, exist_ok=True)
    speech, ended = corpus.load(options.speech), None
    batches = Batches(speech)
    for number, stage in enumerate(STAGES, 1):
        checkpoint = options.work / f"stage-{number}.pt"
        train(speech, batches, replace(stage, steps=math.ceil(options.share * stage.steps)), checkpoint, ended)
        ended = torch.load(checkpoint)
    encoder = Encoder().eval()
    encoder.load_state_dict(ended["average"])
    export(encoder, options.work / "encoder.onnx")


if __name__ == "__main__":
    main()

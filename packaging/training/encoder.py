"""Train the built-in voice encoder and export it as ONNX. Run it again to resume from its checkpoint.

usage: python packaging/training/encoder.py SPEECH WORK_FOLDER [--everybody] [--steps N] [--threads N] [--export-only]
"""

import argparse
import copy
import math
import time
from pathlib import Path

import augment
import corpus
import numpy as np
import onnx
import torch
from network import DEEP_SIZE, EMBEDDING_SIZE, Encoder, MarginLoss

from engine.dsp.spectrum import kaldi_filterbank
from engine.types import HOP, RATE

SEED = 0
BATCH = 64
CROP_FRAMES = (96, 128, 160, 192)
ECHO_LEAD = 30 * HOP  # heard by the room, then cut off, so that a crop starts with its echoes in place
MARGIN = 0.2
SAVE_EVERY = 500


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

    def at(self, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        random = np.random.default_rng([SEED, step])
        length = random.choice(CROP_FRAMES) * HOP + ECHO_LEAD
        labels = random.choice(len(self.odds), BATCH, p=self.odds)
        crops = []
        for label in labels:
            voice, change = divmod(label, len(augment.VOICE_CHANGES))
            scale, speed = augment.VOICE_CHANGES[change]
            spoilt = self.surroundings.spoil(augment.piece(self.voices[scale][voice], length, random, speed), random)
            crops.append(augment.spoil_bands(kaldi_filterbank(spoilt[ECHO_LEAD:]), random))
        return torch.from_numpy(np.stack(crops)), torch.from_numpy(labels)


def held_out_errors(encoder: Encoder, speech: corpus.Corpus, surroundings: augment.Surroundings) -> dict[str, float]:
    """Closed-set error in percent on the held-out speakers: 6 s of enrolment, clips of 1.5 s."""

    def embed(clips: list[np.ndarray]) -> torch.Tensor:
        with torch.no_grad():
            bands = torch.from_numpy(np.stack([kaldi_filterbank(clip) for clip in clips]))
            return torch.nn.functional.normalize(torch.cat([encoder(part)[:, :DEEP_SIZE] for part in bands.split(16)]))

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


def train(speech: corpus.Corpus, checkpoint: Path, steps: int) -> None:
    torch.manual_seed(SEED)
    batches = Batches(speech)
    encoder = Encoder().to(memory_format=torch.channels_last)
    average = copy.deepcopy(encoder).eval()
    loss_of = MarginLoss(len(batches.odds))
    weights = [*encoder.parameters(), *loss_of.parameters()]
    groups = [
        {"params": [w for w in weights if w.ndim > 1]},
        {"params": [w for w in weights if w.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    parts = {"encoder": encoder, "average": average, "loss": loss_of, "optimiser": optimiser}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    started, losses = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        torch.manual_seed(SEED + step)
        for group in optimiser.param_groups:
            group["lr"] = 3e-3 * min(step / 300, 1) * (0.01 + 0.99 * math.cos(math.pi / 2 * step / steps) ** 2)
        bands, labels = batches.at(step)
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            embeddings = encoder(bands)
        loss = loss_of(embeddings, labels, MARGIN * min(1, 4 * step / steps))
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
            errors = held_out_errors(average, speech, batches.surroundings) if speech.held_out else {}
            minutes = (time.monotonic() - started) / 60
            print(
                f"step {step}  {minutes:.1f} min  loss {np.mean(losses[-200:]):.2f}  held-out error {errors}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--everybody", action="store_true", help="train on the held-out speakers too")
    parser.add_argument("--steps", type=int, default=11500)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--export-only", action="store_true", help="export the checkpoint as it stands")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    options.work.mkdir(parents=True, exist_ok=True)
    checkpoint = options.work / "checkpoint.pt"
    if not options.export_only:
        speech = corpus.load(options.speech)
        train(speech.with_nobody_held_out() if options.everybody else speech, checkpoint, options.steps)
    encoder = Encoder().eval()
    encoder.load_state_dict(torch.load(checkpoint)["average"])
    export(encoder, options.work / "encoder.onnx")


if __name__ == "__main__":
    main()

"""From the waveform to MFCC."""

from dataclasses import replace

import numpy as np

from engine.dsp import spectrum
from engine.dsp.frames import centred_frames, decibels, pre_emphasise
from engine.explain.insides.scene import Scene
from engine.explain.insides.shapes import FREQUENCY, TIME_MS, milliseconds
from engine.explain.signal import TIME, over_time, speech_spans, teo_figure, waveform_figure
from engine.figure import NEUTRAL, Figure, Image, Series
from engine.methods.mel import Mfcc
from engine.methods.selectors import Energy, LpFrames, Teo
from engine.types import HOP, HOP_S, RATE, Selection

_RANGE_DB = 70
_FRAMES_SHOWN = 5


def _waveform(scene: Scene) -> Figure:
    figure = waveform_figure(scene.samples, scene.stage(Teo, "nfvq").select(scene.samples).mask)
    return replace(figure, caption="The sound, brought to a standard level. The shaded stretches count as speech.")


def _spectrogram(scene: Scene, mfcc: Mfcc, title: str, caption: str) -> Figure:
    levels = decibels(mfcc.power(scene.samples, scene.every_frame))
    image = Image(np.maximum(levels, levels.max() - _RANGE_DB), (0, scene.seconds), (0, RATE / 2), "Power (dB)")
    return Figure(title, caption, TIME, FREQUENCY, image=image)


def spectrogram(scene: Scene) -> list[Figure]:
    caption = "The power at each frequency. Fine stripes are harmonics of the pitch; broad bands are formants."
    return [_waveform(scene), _spectrogram(scene, scene.stage(Mfcc, "nfvq"), "Spectrogram", caption)]


def frames(scene: Scene) -> list[Figure]:
    length = round(scene.stage(Mfcc, "nfvq").window_s * RATE)
    start, span = max(0, (scene.loudest_step - _FRAMES_SHOWN // 2) * HOP), length + (_FRAMES_SHOWN - 1) * HOP
    piece = np.pad(scene.samples[start:], (0, span))[:span]
    window = np.hamming(length)
    windows = [
        Series(f"Frame {n + 1}", milliseconds(length, start + n * HOP), window * np.abs(piece).max(), colour=n)
        for n in range(_FRAMES_SHOWN)
    ]
    middle = _FRAMES_SHOWN // 2
    times, cut = windows[middle].x, piece[middle * HOP :][:length]
    return [
        Figure(
            "Overlapping frames",
            f"A frame of {1000 * length / RATE:g} ms starts every {1000 * HOP_S:g} ms. The curves are their windows.",
            TIME_MS,
            "Amplitude",
            (Series("Waveform", milliseconds(span, start), piece, colour=NEUTRAL), *windows),
        ),
        Figure(
            f"Frame {middle + 1}",
            "The Hamming window fades the ends, whose sudden edges would otherwise smear the spectrum.",
            TIME_MS,
            "Amplitude",
            (Series("As cut", times, cut, colour=NEUTRAL), Series("Windowed", times, cut * window, colour=middle)),
        ),
    ]


def _selection(chosen: Selection, title: str, caption: str, y_label: str) -> Figure:
    times = (np.arange(len(chosen.mask)) + 0.5) * HOP_S
    series = Series("Each frame", times, chosen.curve, colour=0), Series("Threshold", times, chosen.threshold, colour=4)
    caption += f" It keeps {chosen.mask.mean():.0%} of the frames."
    return Figure(title, caption, TIME, y_label, series, spans=speech_spans(chosen.mask))


def selection(scene: Scene) -> list[Figure]:
    energy = scene.stage(Energy, "nfvq") if scene.own(Energy) else Energy()
    formants = scene.stage(LpFrames, "lbg")
    by_energy = f"A frame must be within {energy.range_db:g} dB of the loudest."
    by_poles = f"A frame must be loud enough, and its LP model must have {formants.formants} sharp poles."
    return [
        _waveform(scene),
        teo_figure(scene.stage(Teo, "nfvq").select(scene.samples)),
        _selection(energy.select(scene.samples), "Normalised energy", by_energy, "Power (dB)"),
        _selection(formants.select(scene.samples), "LP frame selection", by_poles, "Sharp poles"),
    ]


def filter_bank(scene: Scene) -> list[Figure]:
    mfcc = scene.stage(Mfcc, "nfvq")
    bank, one = mfcc.filter_bank(), np.arange(len(scene.every_frame)) == scene.loudest_step
    hertz, power = np.linspace(0, RATE / 2, len(bank)), mfcc.power(scene.samples, one)[0]
    widths = np.maximum(bank.sum(axis=0), 1e-6)
    return [
        Figure(
            "Mel filter bank",
            f"{mfcc.filters} triangles, evenly spaced in mel: narrow in the bass and wide in the treble, like hearing.",
            FREQUENCY,
            "Weight",
            tuple(Series("", hertz, weights, colour=index % 2) for index, weights in enumerate(bank.T)),
        ),
        Figure(
            "The loudest frame through the filters",
            "The filters follow the outline of the spectrum, and smooth away most of the harmonics.",
            FREQUENCY,
            "Power (dB)",
            (
                Series("Spectrum", hertz, decibels(power), colour=NEUTRAL),
                Series("Mean in each filter", hertz[bank.argmax(axis=0)], decibels(power @ bank / widths), "marks"),
            ),
        ),
    ]


def mfcc_stages(scene: Scene) -> list[Figure]:
    mfcc = replace(scene.stage(Mfcc, "nfvq"), energy=False, deltas=0)
    length = round(mfcc.window_s * RATE)
    before, after = (
        centred_frames(samples, length, HOP)[scene.loudest_step]
        for samples in (scene.samples, pre_emphasise(scene.samples, mfcc.pre_emphasis))
    )
    times, size = milliseconds(length), spectrum.fft_size(length)
    bands, cepstra = mfcc.log_bands(scene.samples, scene.every_frame), mfcc.extract(scene.samples, scene.every_frame)
    return [
        Figure(
            "1. Pre-emphasis and window",
            f"The loudest frame. Taking {mfcc.pre_emphasis:g} of each sample from the next lifts the treble.",
            TIME_MS,
            "Amplitude",
            (Series("Before", times, before, colour=NEUTRAL), Series("After", times, after * np.hamming(length))),
        ),
        _spectrogram(scene, mfcc, "2. Power spectrum", f"An FFT of {size} points for every frame."),
        over_time("3. Log mel bands", "The log of the power in each filter.", "Filter", bands, "Log power"),
        over_time(
            "4. Cepstral coefficients",
            "The cosine transform of the bands. The first coefficient is the spectrum's tilt; the rest are detail.",
            "Coefficient",
            cepstra,
            "Value",
        ),
    ]

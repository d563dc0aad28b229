"""The figures that the command line's scores lack: small groups, live Identify, one voice enrolled twice, and Listen.

usage: python -m tests.benchmarks.accuracy SPEECH [NETWORK.onnx]
"""

import sys
from pathlib import Path

import numpy as np

from tests.speech import tasks


def main(speech, network=None):
    network = network and tasks.remembering(network)
    classroom = tasks.task(speech, "classroom", 30, 70, 6)
    for size in (1, 3):
        print(
            f"classroom, {size} enrolled",
            tasks.figures(tasks.in_small_groups(classroom, size, network, stranger_clips=90)),
            flush=True,
        )
    noisy = tasks.task(speech, "noisy-room", 55, 45, 6)
    print(
        "noisy-room, 5 enrolled",
        tasks.figures(tasks.in_small_groups(noisy, 5, network, stranger_clips=150)),
        flush=True,
    )
    for way, answers in tasks.streamed(speech, classroom.recognizer(network), 100, 2).items():
        print(f"classroom, 6 s, {way}", tasks.figures(answers), flush=True)
    for way in tasks.TWO_TAKES:
        for others in (0, 28):
            named = [bool(verdict.name) for verdict in tasks.enrolled_twice(speech, way, network, others=others)]
            print(f"enrolled twice, {way}, {others} others: named {100 * np.mean(named):.0f}", flush=True)
    meetings(speech, network)


def meetings(speech, network):
    figures, kept = [], []
    for number in range(10):
        meeting = tasks.meeting(speech, number)
        said, *named = meeting.listened(meeting.task.recognizer(network))
        wrong, strangers = meeting.score(said)
        figures.append((wrong, *named))
        kept += [bool(own) and share >= 90 for own, share in strangers]
    for name, each in zip(("wrong", "strangers named", "strangers named live"), np.transpose(figures), strict=True):
        print(f"meetings, {name}: mean {each.mean():.1f} of", each.round(1))
    print(f"meetings: {sum(kept)} of {len(kept)} strangers keep one number for 90% of their speech")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

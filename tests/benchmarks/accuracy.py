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
    noisy = tasks.task(speech, "noisy-room", 55, 45, 6)
    groups = ("classroom", classroom, 1, 90), ("classroom", classroom, 3, 90), ("noisy-room", noisy, 5, 150)
    for name, task, size, stranger_clips in groups:
        answers = tasks.in_small_groups(task, size, network, stranger_clips=stranger_clips)
        print(f"{name}, {size} enrolled", tasks.figures(answers), flush=True)
    for way, answers in tasks.streamed(speech, classroom.recognizer(network), 100, 2).items():
        print(f"classroom, 6 s, {way}", tasks.figures(answers), flush=True)
    enrolled_twice(speech, network)
    meetings(speech, network)


def enrolled_twice(speech, network):
    in_class = tasks.classroom(speech, np.random.default_rng(0))
    cases = [(way, way, np.asarray) for way in tasks.TWO_TAKES] + [("two takes in class", "two takes", in_class)]
    for name, way, heard in cases:
        for others in (0, 28):
            verdicts = tasks.enrolled_twice(speech, way, network, others=others, heard=heard)
            named = 100 * np.mean([verdict.name is not None for verdict in verdicts])
            print(f"enrolled twice, {name}, {others} others: named {named:.0f}", flush=True)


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

"""`spkgui identify` and `spkgui verify`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from engine.audio.files import FileSource
from engine.audio.folders import audio_files
from engine.errors import EngineError
from engine.library import clean_name
from engine.live.identify import identify as identify_live
from engine.live.takes import gather
from engine.recognizer import Recognizer
from engine.threads import in_threads
from engine.types import Analysis, Progress
from spkgui.cli.shared import microphone_of, open_library, recognizer_of
from spkgui.cli.terminal import progress_bar, result, say

RANKED = 5
FEW_FILES = 20
WORTH_PROCESSES = 200  # files
FILES_A_JOB = 8
_WORDS = {"unknown": "Unknown", "unsure": "Unsure", "no_speech": "No speech"}

Answer = dict[str, Any]


def _answer(file: Path | None, analysis: Analysis, claim: str | None) -> Answer:
    verdict = analysis.verdict
    answer: Answer = {"file": file and str(file), "decision": verdict.outcome, "name": verdict.name}
    answer["confidence"] = None if verdict.confidence is None else round(verdict.confidence, 4)
    answer["ranking"] = [{"name": name, "score": round(score, 4)} for name, score in analysis.ranking(RANKED)]
    if claim is not None:
        score = dict(analysis.ranking()).get(claim)
        answer |= {"claim": claim, "accepted": verdict.outcome == "known", "score": score and round(score, 4)}
    return answer | ({"reason": verdict.reason} if verdict.reason else {})


def _in_words(answer: Answer) -> str:
    if answer["decision"] != "known":
        words = f"{_WORDS[answer['decision']]}. {answer['reason']}"
    elif answer["confidence"] is None:
        words = f"{answer['name']} (the closest voice)"
    else:
        words = f"{answer['name']} ({min(answer['confidence'], 0.99):.0%})"
    return f"{answer['file']}: {words}" if answer["file"] else words


def _answer_file(recognizer: Recognizer, claim: str | None, file: Path) -> Answer:
    try:
        if os.path.isdir(file) and os.access(file, os.R_OK):
            raise EngineError(f"There is no audio in {file}.")
        samples = gather(FileSource(file))
        return _answer(file, recognizer.verify(claim, samples) if claim else recognizer.analyse(samples), claim)
    except EngineError as error:
        nothing: Answer = {"name": None, "confidence": None, "ranking": []}
        return {"file": str(file), "decision": "error", **nothing, "reason": str(error)}


def _answer_several(answer: Callable[[Path], Answer], files: list[Path], progress: Progress) -> list[Answer]:
    return list(map(answer, files))


def _answers(answer: Callable[[Path], Answer], files: list[Path]) -> Generator[Answer, None, None]:
    """In order. Threads spend a third of their time waiting for each other, and processes take a while to start."""
    if len(files) < WORTH_PROCESSES:
        yield from in_threads(answer, files)
        return
    from engine.workers import Workers

    jobs = [files[start : start + FILES_A_JOB] for start in range(0, len(files), FILES_A_JOB)]
    early: dict[int, list[Answer]] = {}
    due = 0
    with Workers() as workers:
        for number, answers in workers.map(partial(_answer_several, answer), jobs, lambda done: None):
            early[number] = answers
            while due in early:
                yield from early.pop(due)
                due += 1


def _answer_files(options: Namespace, files: list[Path], recognizer: Recognizer, claim: str | None) -> int:
    status = 0
    answers = _answers(partial(_answer_file, recognizer, claim), files)
    with closing(answers), progress_bar(not sys.stdout.isatty()) as progress:
        for done, answer in enumerate(answers, 1):
            progress(done / len(files), "Identifying")
            if failed := answer["decision"] == "error":
                status = 1
                say(f"spkgui: {answer['reason']}")
            if options.json or not failed:
                result(options, answer, "" if failed else _in_words(answer))
    return status


def identify(options: Namespace, claim: str | None = None) -> int:
    files = [file for path in options.files for file in audio_files(path) or [path]]
    with open_library(options) as library:
        if claim is not None and claim not in library.voices():
            raise EngineError(f"Nobody called {claim} is enrolled.")
        recognizer = recognizer_of(options, library, brief=0 < len(files) <= FEW_FILES)
    if files:
        return _answer_files(options, files, recognizer, claim)
    say("Listening. Speak now.")
    analysis = identify_live(recognizer, microphone_of(options), max_s=options.seconds, claim=claim)
    answer = _answer(None, analysis, claim)
    result(options, answer, _in_words(answer))
    return 0


def verify(options: Namespace) -> int:
    return identify(options, clean_name(options.name))

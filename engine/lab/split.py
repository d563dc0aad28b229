"""Who is enrolled, who is a stranger, and which clips test them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.errors import EngineError
from engine.lab.corpus import Corpus, Item
from engine.lab.experiment import Experiment
from engine.lab.shares import SHORTEST, Clip, Divider, Piece, Share, random_for
from engine.types import RATE, Progress, Recording
from engine.words import counted
from engine.workers import Workers

MAX_HOURS = 6  # of speech held in memory, at 115 MB an hour
_NAMED_IN_A_NOTE = 5


@dataclass(frozen=True)
class Fold:
    train_session: str  # empty when sessions are pooled
    enrolment: dict[str, list[Piece]]
    clips: list[Clip]


@dataclass(frozen=True)
class Split:
    folds: list[Fold]
    strangers: list[str]
    duplicates: list[tuple[str, str]]  # a recording left out of the tests, and the enrolled one that it repeats
    notes: list[str]
    unreadable: int


def _some(names: Sequence[str], separator: str = ", ") -> str:
    more = len(names) - _NAMED_IN_A_NOTE
    return separator.join(names[:_NAMED_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")


def _drawn(names: Sequence[str], count: int, seed: int, purpose: str) -> list[str]:
    """In their own order. A larger count keeps those of a smaller."""
    chosen = set(sorted(names, key=lambda name: random_for(seed, purpose, name).random())[:count])
    return [name for name in names if name in chosen]


def _candidates(corpus: Corpus, experiment: Experiment) -> list[str]:
    sessions = corpus.sessions
    for session in (*experiment.train_sessions, *experiment.test_sessions):
        if session not in sessions:
            raise EngineError(f"There is no session called {session!r}. Choose from: {', '.join(sessions[:30])}.")
    return _drawn(list(corpus.speakers), experiment.speakers or len(corpus.speakers), experiment.seed, "speaker")


def _divide(experiment: Experiment, by_name: bool, job: tuple[str, list[Item]], progress: Progress) -> Share:
    return Divider(experiment, *job, by_name).divide()


def _read_shares(
    corpus: Corpus, experiment: Experiment, names: list[str], workers: Workers, on_fraction: Callable[[float], None]
) -> dict[str, Share]:
    def jobs() -> Iterator[tuple[str, list[Item]]]:
        for name in names:
            # Only this process can read the library.
            items = corpus.speakers[name]
            yield name, [replace(i, source=i.source.load()) if isinstance(i.source, Recording) else i for i in items]

    kinds = [{item.for_training for item in items} for items in corpus.speakers.values()]
    by_name = any(False in kind for kind in kinds) and 2 * sum(True in kind for kind in kinds) > len(kinds)
    work = partial(_divide, experiment, by_name)
    shares, held = {}, 0
    for number, share in workers.map(work, jobs(), lambda done: on_fraction(done / len(names))):
        shares[names[number]] = share
        held += sum(len(piece.samples) for pieces in share.enrolments for piece in pieces)
        held += sum({id(clip): len(clip.samples) for clips in share.clips for clip in clips}.values())
        if held > MAX_HOURS * 3600 * RATE:
            raise EngineError(f"That needs over {MAX_HOURS} hours of speech. Use fewer speakers, tests or seconds.")
    return {name: shares[name] for name in names}


def split(corpus: Corpus, experiment: Experiment, workers: Workers, on_fraction: Callable[[float], None]) -> Split:
    everyone = _read_shares(corpus, experiment, _candidates(corpus, experiment), workers, on_fraction)
    shares = {name: share for name, share in everyone.items() if all(share.enrolments)}
    skipped = [reason for share in everyone.values() for reason in share.skipped]
    if len(shares) - experiment.strangers < 2:
        besides = f" besides {counted(experiment.strangers, 'stranger')}" if experiment.strangers else ""
        problem = f"An experiment needs 2 speakers to enrol{besides}, and found usable speech of {len(shares)}."
        raise EngineError(" ".join([problem, *skipped[:1]]))
    strangers = _drawn(list(shares), experiment.strangers, experiment.seed, "stranger")
    duplicates = [pair for share in shares.values() for pair in share.duplicates]
    folds = []
    for i, session in enumerate(experiment.train_sessions or ("",)):
        enrolment = {name: share.enrolments[i] for name, share in shares.items() if name not in strangers}
        # The same file may also be filed under two speakers.
        enrolled = {piece.digest: piece.label for pieces in enrolment.values() for piece in pieces}
        clips = []
        for clip in (clip for share in shares.values() for clip in share.clips[i]):
            twins = [(label, enrolled[digest]) for label, digest in clip.origins if digest in enrolled]
            duplicates += twins
            clips += [] if twins else [clip]
        if not any(clip.speaker in enrolment for clip in clips):
            cause = "Every test recording repeats an enrolled one" if duplicates else "No speech is left to test on"
            raise EngineError(f"{cause}. Add another recording of each speaker, or choose other sessions.")
        folds.append(Fold(session, enrolment, clips))
    duplicates = list(dict.fromkeys(duplicates))
    findings = {
        "Left out of the tests, as duplicates of enrolled audio": [*dict.fromkeys(test for test, _ in duplicates)],
        "Left out, with no speech to enrol": [name for name in everyone if name not in shares],
        **_shortfalls(experiment, shares, folds),
    }
    notes = [f"{finding}: {_some(names)}." for finding, names in findings.items() if names]
    if skipped:
        notes.append(f"Skipped {counted(len(skipped), 'recording')}: {_some(skipped, ' ')}")
    return Split(folds, strangers, duplicates, notes, sum(share.unreadable for share in everyone.values()))


def _shortfalls(experiment: Experiment, shares: dict[str, Share], folds: list[Fold]) -> dict[str, list[str]]:
    enrol_s, test_s = max(experiment.enrol_seconds), max(experiment.test_seconds)
    tested = {clip.speaker for fold in folds for clip in fold.clips}
    short_enrolments = {
        name: None
        for fold in folds
        for name, pieces in fold.enrolment.items()
        if sum(len(piece.samples) for piece in pieces) + SHORTEST < 0.9 * enrol_s * RATE
    }
    short_tests = {c.speaker: None for fold in folds for c in fold.clips if len(c.samples) < round(test_s * RATE)}
    return {
        "Enrolled and tested on two parts of one recording, which flatters every method": [
            name for name, share in shares.items() if share.cut_in_two
        ],
        f"Enrolled on less than {enrol_s:g} s": list(short_enrolments),
        f"Tested on less than {test_s:g} s": list(short_tests),
        "Not tested, with no speech to spare": [name for name in shares if name not in tested],
    }

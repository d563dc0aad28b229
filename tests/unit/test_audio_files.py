import os
import socket
import struct
import tempfile
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from engine.audio import files
from engine.audio.demo import demo_meeting, demo_stranger, demo_voices
from engine.audio.files import FileSource, read
from engine.audio.folders import audio_files, speaker_folders
from engine.audio.resample import Converter
from engine.errors import EngineError
from engine.types import RATE
from tests.media import clip, encode, likeness, saved_every_way, write

UNKNOWN_CODEC = b"RIFX" + struct.pack(">I8sIHHIIHH4sI", 136, b"WAVEfmt ", 16, 999, 1, 8000, 16000, 2, 16, b"data", 100)


def test_every_way_of_saving_gives_the_same_sound(tmp_path):
    for path in saved_every_way(tmp_path, clip()):
        samples = read(path)
        assert samples.dtype == np.float32, path.name
        assert len(samples) == pytest.approx(len(clip()), abs=0.1 * RATE), path.name
        assert likeness(samples, clip()) > 0.9, path.name


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
def test_full_scale_is_one_at_every_depth(tmp_path, subtype):
    path = write(tmp_path / "a.wav", clip(), subtype=subtype)
    np.testing.assert_allclose(read(path), soundfile.read(path)[0], atol=1e-6)


@pytest.mark.parametrize("size", [0, 4096, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_whose_header_was_never_finished(tmp_path, size):
    path = write(tmp_path / "a.wav", clip())
    whole, data = read(path), bytearray(path.read_bytes())
    data[4:8] = data[40:44] = struct.pack("<I", size)
    path.write_bytes(data + b"\0")
    np.testing.assert_array_equal(read(path), whole)


def test_an_rf64_whose_header_was_never_finished(tmp_path):
    path = write(tmp_path / "a.wav", clip(), format="RF64")
    whole, data = read(path), path.read_bytes()
    path.write_bytes(data[:20] + bytes(24) + data[44:])
    np.testing.assert_array_equal(read(path), whole)


def test_cover_art_after_the_samples_is_not_heard(tmp_path):
    path = write(tmp_path / "a.wav", clip())
    whole, data = read(path), path.read_bytes() + b"id3 " + struct.pack("<I", 20000) + b"cover" * 4000
    path.write_bytes(data[:4] + struct.pack("<I", len(data) - 8) + data[8:])
    np.testing.assert_array_equal(read(path), whole)


def test_of_several_tracks_the_default_is_heard(tmp_path):
    with av.open(tmp_path / "film.mkv", "w") as file:
        tracks = [file.add_stream("flac", RATE, layout="mono") for _ in range(2)]
        tracks[1].disposition = av.stream.Disposition.default
        for number, track in enumerate(tracks):
            frame = av.AudioFrame.from_ndarray(clip(number)[None], format="flt", layout="mono")
            frame.rate, frame.pts = RATE, 0
            file.mux([*track.encode(frame), *track.encode(None)])
    assert likeness(read(tmp_path / "film.mkv"), clip(1)) > 0.99


@pytest.mark.parametrize(
    ("container", "codec"), [("flac", "flac"), ("adts", "aac"), ("ogg", "libopus"), ("webm", "libopus")]
)
def test_a_file_that_was_cut_short_gives_what_it_holds(tmp_path, container, codec):
    path = encode(tmp_path / "a", clip(), container, codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    samples = read(path)
    assert len(clip()) / 3 < len(samples) < len(clip())
    assert likeness(samples, clip()[: len(samples)]) > 0.9


def test_damage_in_the_middle_costs_only_that_part(tmp_path):
    path = write(tmp_path / "a.flac", clip())
    data = bytearray(path.read_bytes())
    data[30000:30500] = bytes(500)
    path.write_bytes(data)
    assert len(read(path)) > 0.8 * len(clip())


def test_joined_files_may_change_rate_and_channels(tmp_path):
    first = encode(tmp_path / "1", clip(), "adts", "aac", 44100).read_bytes()
    second = encode(tmp_path / "2", clip(), "adts", "aac", 22050, "mono").read_bytes()
    (tmp_path / "joined.aac").write_bytes(first + second)
    assert len(read(tmp_path / "joined.aac")) == pytest.approx(2 * len(clip()), abs=0.3 * RATE)


def test_a_tag_that_is_not_utf8(tmp_path):
    path = write(tmp_path / "a.wav", clip())
    data = path.read_bytes()
    path.write_bytes(data[:36] + b"LIST\x12\0\0\0INFOINAM\6\0\0\0Ren\xe9e\0" + data[36:])
    assert likeness(read(path), clip()) > 0.99


def test_nan_and_infinity_never_get_in(tmp_path):
    spoilt = clip().astype(float)
    spoilt[[100, 200, 300]] = np.nan, np.inf, -1e300
    soundfile.write(tmp_path / "a.wav", np.outer(spoilt, [1, 1]), RATE, "DOUBLE")
    assert likeness(read(tmp_path / "a.wav"), clip()) > 0.99


@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.gsm", "a.ul", "a.g722"])
@pytest.mark.parametrize(
    "content", [b"", b"Minutes of the meeting\n" * 500, b"RIFF\0\0\0\0WAVEfmt ", UNKNOWN_CODEC], ids=len
)
def test_what_is_not_audio_gets_one_sentence(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(EngineError, match=rf"{name} is not audio that can be read[^.]*\.$"):
        read(tmp_path / name)


def test_a_missing_file(tmp_path):
    with pytest.raises(EngineError, match="Cannot read .*gone.wav"):
        read(tmp_path / "gone.wav")


def test_a_playlist_opens_no_second_file_and_no_url(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.wav", clip())
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.wav"
        lists = ["ffconcat version 1.0\nfile other.wav\n"]
        lists += [f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{to}\n#EXT-X-ENDLIST\n" for to in ("other.wav", url)]
        for text in lists:
            for path in (tmp_path / "list.wav", tmp_path / "list.m3u8"):
                path.write_text(text)
                with pytest.raises(EngineError):
                    read(path)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_file_past_a_limit_is_refused_before_it_is_decoded(tmp_path):
    path = write(tmp_path / "a.flac", clip())
    data = bytearray(path.read_bytes())
    data[22:26] = struct.pack(">I", (files.MAX_FILE_S + 1) * RATE)  # the header's count of samples
    path.write_bytes(data)
    with pytest.raises(EngineError, match="longer than 24 hours"):
        next(FileSource(path).blocks())
    soundfile.write(tmp_path / "slow.wav", np.zeros(100), 1)
    with pytest.raises(EngineError, match="at 1 Hz"):
        read(tmp_path / "slow.wav")


@given(st.sampled_from([8000, 16000, 44100, 48000]), st.lists(st.integers(0, 9000), max_size=6))
def test_block_size_does_not_change_resampled_audio(rate, cuts):
    audio = clip()[8000:17000, None]
    converter = Converter(rate, 1)
    pieces = [converter.convert(piece) for piece in np.split(audio, sorted(cuts))]
    streamed = np.concatenate([*pieces, converter.convert(audio[:0], last=True)])
    np.testing.assert_allclose(streamed, Converter(rate, 1).convert(audio, last=True), atol=1e-6)


def test_two_people_on_a_channel_each_are_both_heard(tmp_path):
    left, right = clip(0), clip(1)
    soundfile.write(tmp_path / "a.wav", np.c_[np.r_[left, 0 * right], np.r_[0 * left, right]], RATE)
    samples = read(tmp_path / "a.wav")
    assert likeness(samples[: len(left)], left) > 0.9
    assert likeness(samples[len(left) :], right) > 0.9


@pytest.mark.parametrize("block", [256, 10**6])
def test_two_microphones_a_hand_apart_do_not_cancel_each_other(block):
    stereo, converter = np.c_[clip(), 0.8 * np.roll(clip(), 8)], Converter(RATE, 2)
    mixed = np.concatenate([converter.convert(stereo[at : at + block]) for at in range(0, len(stereo), block)])
    assert likeness(mixed, clip()) > 0.999


def test_somebody_who_speaks_late_into_their_own_microphone_is_not_heard_only_through_the_other():
    first, second, converter = clip(0), clip(1), Converter(RATE, 2)
    for _ in range(50):
        converter.convert(np.outer(first, [1, 0.15]))
    assert converter.convert(np.outer(second, [0.15, 1])).std() > 0.5 * second.std()


def test_folders_as_people_keep_them(tmp_path):
    kept = ["Zoë/A.WAV", "Zoë/day 2/b", "李明/c.recording"]
    hidden = ["Zoë/._A.WAV", "Zoë/.trash/d.wav", ".git/e.wav", "__MACOSX/Zoë/f.wav", "$RECYCLE.BIN/S-1/g.wav"]
    for name in kept + hidden:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / name, clip()[:RATE], format="WAV")
    for name in ("README", "Zoë/A.TXT", "Zoë/notes.org", "Zoë/A.pkf", "李明/Thumbs.db", "李明/broken.wav"):
        (tmp_path / name).write_text("not audio")
    (tmp_path / "empty" / "inner").mkdir(parents=True)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "Zoë" / "pipe.wav")
        (tmp_path / "Zoë" / "loop").symlink_to(tmp_path)
    found = {name: [file.name for file in paths] for name, paths in speaker_folders(tmp_path).items()}
    assert found == {"Zoë": ["A.WAV", "b"], "李明": ["broken.wav", "c.recording"]}
    assert len(audio_files(tmp_path)) == 4
    with pytest.raises(EngineError, match="no subfolders with audio"):
        speaker_folders(tmp_path / "empty")


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_linked_folders_are_followed_and_what_cannot_be_reached_is_reported():
    with tempfile.TemporaryDirectory() as name:
        for folder in ("corpus/Ada", "chosen/Ben/locked"):
            Path(name, folder).mkdir(parents=True)
        write(Path(name, "corpus/Ada/a.wav"), clip()[:RATE])
        (chosen := Path(name, "chosen")).joinpath("Ada").symlink_to("../corpus/Ada")
        (chosen / "Ben/moved.wav").symlink_to("nowhere.wav")
        (chosen / "Ben/locked").chmod(0)
        Path(name).chmod(0o755)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may read anything
        try:
            linked, locked, moved = audio_files(chosen)
            assert len(read(linked)) == RATE
            for path, cause in ((locked, "Permission denied"), (moved, "No such file")):
                with pytest.raises(EngineError, match=cause):
                    read(path)
        finally:
            os.seteuid(user)


def test_the_demo_is_small_whole_and_labelled_synthetic():
    voices = demo_voices()
    assert len(voices) >= 3
    for name, voice in voices.items():
        assert "synthetic" in name
        assert len(read(voice.enrolment)) > 10 * RATE
        assert len(voice.clips) >= 3
    assert len(demo_meeting()) > 30 * RATE
    assert sum(file.stat().st_size for file in demo_stranger()[0].parents[1].rglob("*")) < 1_500_000

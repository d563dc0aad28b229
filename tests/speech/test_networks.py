import numpy as np
import pytest

import resources
from engine import pretrained
from engine.dsp.spectrum import kaldi_filterbank
from engine.errors import EngineError
from engine.methods.network import Network, unit
from engine.pretrained import open_network
from engine.types import RATE
from tests.speech import tasks


def test_the_front_end_gives_sherpa_onnx_s_embedding(speech, campplus):
    import sherpa_onnx

    # CAM++ pools over blocks of 2 s. sherpa-onnx's runtime pools a last, partial block differently; see the next test.
    clip = next(iter(tasks.corpus(speech)[0].values()))["enrol"][: 4 * RATE]
    extractor = sherpa_onnx.SpeakerEmbeddingExtractor(sherpa_onnx.SpeakerEmbeddingExtractorConfig(str(campplus), 1))
    stream = extractor.create_stream()
    stream.accept_waveform(RATE, clip)
    stream.input_finished()
    reference = np.array(extractor.compute(stream))
    assert tasks.remembering(campplus).embed(kaldi_filterbank(clip)) @ reference / np.linalg.norm(reference) > 0.9999


def test_a_few_more_frames_hardly_move_the_embedding(speech, campplus):
    bands = kaldi_filterbank(next(iter(tasks.corpus(speech)[0].values()))["enrol"])
    network = tasks.remembering(campplus)
    assert network.embed(bands[:200]) @ network.embed(bands[:204]) > 0.995


def test_another_export_of_campplus_is_recognised(campplus, tmp_path):
    other = tmp_path / "mine.onnx"
    other.write_bytes(campplus.read_bytes().replace(b"test copy", b"other one") + b"\x32\x04docs")  # adds a doc_string
    assert open_network(other).kind == "campplus"


def test_any_other_network_is_calibrated_on_the_spot(speech, monkeypatch):
    # The built-in encoder's first 192 numbers are an ordinary embedding. The rest are no use until they are centred.
    embed = Network.embed
    monkeypatch.setattr(Network, "embed", lambda n, x: unit(embed(n, x)[:192]) if n.kind == "other" else embed(n, x))
    network = open_network(resources.MODELS / "encoder.onnx")
    assert network.kind == "other"
    task = tasks.task(speech, "next-week")
    found = tasks.figures(tasks.in_small_groups(task, 5, network))
    assert found["strangers named"] <= 3
    assert found["misnamed"] <= 1
    assert found["not named"] <= 50


def test_a_network_that_cannot_be_calibrated_is_refused(monkeypatch):
    monkeypatch.setattr(pretrained, "LEAST_SEPARATION", 100)
    with pytest.raises(EngineError, match="encoder.onnx could not be calibrated"):
        open_network(resources.MODELS / "encoder.onnx")


@pytest.mark.parametrize("file", ["voice-detector.onnx", "campplus-probe.npy"])
def test_a_file_that_is_not_a_speaker_network_is_refused_by_name(file):
    with pytest.raises(EngineError, match=f"{file} is not a speaker network"):
        open_network(resources.MODELS / file)


def test_the_built_in_encoder_is_small():
    assert (resources.MODELS / "encoder.onnx").stat().st_size <= 3_000_000

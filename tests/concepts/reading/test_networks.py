import os
from dataclasses import replace

import numpy as np
import pytest

from basics.errors import InputError, UnavailableError
from concepts.reading import choice
from concepts.reading.networks import graphs
from concepts.reading.networks.base_model import ENGLISH_BASE, TOKENIZER, BaseModel
from concepts.reading.networks.runtime import Network, onnxruntime
from concepts.reading.networks.weights import FOLDER, read_weights
from concepts.reading.reader import Reader

TEXT = "The room was spotless, but the walls let every word through."


@pytest.fixture(scope="module")
def weights():
    return read_weights(FOLDER / "careful.safetensors")[0]


@pytest.fixture(scope="module")
def pieces():
    return ENGLISH_BASE.tokenizer.framed(ENGLISH_BASE.tokenizer.pieces(TEXT))


def outputs(weights, pieces, integers):
    ((_, found),) = Network(
        lambda on_cpu: graphs.transformer(weights, integers and on_cpu), ENGLISH_BASE.word_table
    )([pieces])
    return found


def test_eight_bits_say_what_floats_say(weights, pieces):
    exact, rounded = (outputs(weights, pieces, integers) for integers in (False, True))
    assert np.corrcoef(exact.ravel(), rounded.ravel())[0, 1] > 0.99


@pytest.mark.slow
def test_the_graph_is_the_network_that_was_trained(weights, pieces):
    import torch

    from concepts.reading.training.careful_network import CarefulNetwork

    with torch.no_grad():
        trained = CarefulNetwork(ENGLISH_BASE, weights).eval()(torch.tensor(pieces)[None])[0].numpy()
    assert np.corrcoef(trained.ravel(), outputs(weights, pieces, False).ravel())[0, 1] > 0.999


@pytest.mark.skipif(
    "CUDAExecutionProvider" not in onnxruntime.get_available_providers(), reason="needs a GPU"
)
def test_a_gpu_is_used_and_reads_alike(monkeypatch):
    on_gpu = (reader := Reader("careful")).read([TEXT])
    assert reader.parts[1].on_gpu
    monkeypatch.setattr(onnxruntime, "get_available_providers", list)
    columns = ["start", "end", "polarity"]
    assert Reader("careful").read([TEXT])[columns].equals(on_gpu[columns])


def test_the_weights_for_english_and_for_other_languages_each_fit_in_fifteen_megabytes():
    foreign = (FOLDER / "multilingual.safetensors").stat().st_size
    assert max(foreign, sum(path.stat().st_size for path in FOLDER.iterdir()) - foreign) <= 15_000_000


@pytest.fixture
def base():
    return replace(ENGLISH_BASE, _files={}, _problems={})


def test_the_base_model_may_come_from_a_folder_and_is_checked_there(tmp_path, monkeypatch, base):
    (copy := tmp_path / TOKENIZER).write_bytes(ENGLISH_BASE.file(TOKENIZER).read_bytes())
    monkeypatch.setenv(base.folder_setting, str(tmp_path))
    assert base._found(TOKENIZER) == copy
    copy.write_text("{}")
    with pytest.raises(InputError, match=r"tokenizer\.json is missing, or is not the file"):
        base._found(TOKENIZER)


def test_without_the_hub_the_quick_reader_stands_in_and_needs_no_download(monkeypatch):
    def unreachable(*_):
        raise UnavailableError("Could not download it.")

    monkeypatch.setattr(choice, "reader_named", Reader)
    monkeypatch.setattr(BaseModel, "tokenizer", property(unreachable))
    name, problem = choice.chosen_reader(None)
    assert name == "quick" and problem.startswith("Could not download it.")
    assert len(Reader(name).read([TEXT]))


def test_only_the_first_failed_download_is_waited_for(monkeypatch, base):
    def unreachable(*_, **__):
        tries.append(1)
        raise OSError

    tries, later, sound = [], [], ENGLISH_BASE.file(TOKENIZER)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    monkeypatch.setattr("threading.Timer.start", lambda timer: later.append(timer))
    monkeypatch.setattr(base, "_cached", lambda _: None)
    for _ in range(3):
        with pytest.raises(UnavailableError, match="OSError"):
            base._found(TOKENIZER)
    assert len(tries) == len(later) == 1
    monkeypatch.setattr(base, "_cached", lambda _: sound)
    assert base._found(TOKENIZER) == sound


def test_the_runtime_reports_to_nobody():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from core.errors import InputError
from core.learning import bundle
from core.learning.bundle import load_bundle, read_card, save_bundle, zip_bundle
from core.learning.methods import Method, Protocol
from core.learning.train import train
from tests.support.cohorts import inputs_of
from tests.support.needs import ROOT


@pytest.fixture
def saved(trained, tmp_path):
    save_bundle(trained(Method.COMBINED), tmp_path / "model")
    return tmp_path / "model"


def edit_card(folder, **changes):
    card = json.loads((folder / "card.json").read_text())
    (folder / "card.json").write_text(json.dumps(card | changes, indent=2))


@pytest.mark.parametrize("method", Method)
def test_a_bundle_scores_as_it_did_before_saving(trained, dataset, tmp_path, method):
    model = trained(method)
    save_bundle(model, tmp_path)
    card = model.card
    sources = (card.transcript_source, None)
    batch = [(x, card.task, source) for x in inputs_of(dataset.table[:10]) for source in sources]
    for source in (tmp_path, zip_bundle(model)):
        loaded = load_bundle(source)
        assert loaded.card == read_card(source) == card
        assert loaded.score_many(batch) == model.score_many(batch)
        assert zip_bundle(loaded) == zip_bundle(model)
    assert not any(b"person-" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("method", [Method.CPCA_MLP, Method.ENSEMBLE_SOFT, Method.COMBINED])
def test_the_same_seed_gives_the_same_model(trained, dataset, method):
    assert zip_bundle(train(dataset, method, Protocol(folds=2))) == zip_bundle(trained(method))


def test_another_seed_gives_another_model(trained, dataset):
    other, first = train(dataset, Method.CPCA_MLP, Protocol(folds=2), 1), trained(Method.CPCA_MLP)
    recording = (inputs_of(dataset.table)[0], dataset.task, None)
    assert other.card.id != first.card.id
    assert other.score(*recording) != first.score(*recording)


def test_scoring_a_network_needs_no_heavy_library(trained, tmp_path):
    save_bundle(trained(Method.ENSEMBLE_LEARNT), tmp_path)
    script = (
        "import sys, pathlib; from core.learning.bundle import load_bundle;"
        "model = load_bundle(pathlib.Path(sys.argv[1]));"
        "assert model.explain({'turn_00': 1}, model.card.task, model.card.transcript_source).votes;"
        "assert not {'torch', 'sklearn', 'scipy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, check=True)


def test_a_reformatted_card_and_a_folder_zipped_by_hand_still_open(saved, tmp_path):
    card = read_card(saved)
    edit_card(saved)
    shutil.make_archive(tmp_path / "export", "zip", tmp_path, "model")
    assert load_bundle(tmp_path / "export.zip").card == card


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: (d / "card.json").unlink(), "not a Cogvox model"),
        (lambda d: (d / "card.json").write_text("[]"), "not a Cogvox model"),
        (lambda d: (d / "card.json").write_bytes(b'{"for\xff'), "damaged"),
        (lambda d: (d / "model.json").unlink(), "model.json is missing"),
        (lambda d: (d / "weights.safetensors").write_bytes(b"cut"), "damaged"),
        (lambda d: edit_card(d, synthetic=True), "edited"),
        (lambda d: edit_card(d, version=2), "newer Cogvox"),
        (shutil.rmtree, "No model can be read"),
    ],
)
@pytest.mark.parametrize("read", [read_card, load_bundle])
def test_a_damaged_foreign_or_newer_bundle_is_refused(saved, damage, message, read):
    damage(saved)
    with pytest.raises(InputError, match=message):
        read(saved)


def test_a_cut_off_or_oversized_zip_is_refused(trained, monkeypatch):
    content = zip_bundle(trained(Method.COMBINED))
    for broken in (b"", content[:-200], content[:500] + bytes(50) + content[550:]):
        with pytest.raises(InputError, match="not a whole, readable zip"):
            load_bundle(broken)
    monkeypatch.setattr(bundle, "FILE_LIMIT_MB", 0)
    with pytest.raises(InputError, match="is over 0 MB"):
        load_bundle(content)


def test_parts_that_do_not_fit_together_are_refused_on_loading(trained):
    model = trained(Method.COMBINED)
    predictor = replace(model.parts.predictor, members=model.parts.predictor.members[:2])
    with pytest.raises(InputError, match="don't fit"):
        load_bundle(zip_bundle(replace(model, parts=replace(model.parts, predictor=predictor))))


def test_a_folder_that_cannot_be_written_is_named(trained, saved):
    with pytest.raises(InputError, match="can't be saved"):
        save_bundle(trained(Method.COMBINED), saved / "card.json")

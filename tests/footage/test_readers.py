import hashlib

import numpy as np
from mcos_decoder import load_groundtruth

from corrlib.cli import main
from corrlib.datasets import DATA
from corrlib.io import find_sequences, read_frames


def test_otb_quirks(footage):
    found = {sequence.name: sequence for sequence in find_sequences(footage / "otb")}
    for name, length in {"David": 471, "Diving": 215, "Football1": 74, "Jogging-2": 307}.items():
        assert sum(1 for _ in found[name].frames()) == len(found[name].truth) == length
    assert found["Jogging-1"].box == (110, 97, 25, 101)


def test_the_checksums_and_the_label_decoder_match_the_thermal_clips(footage):
    for line in (DATA / "thermal.sha256").read_text().splitlines():
        checksum, name = line.split()
        assert hashlib.sha256((footage / "thermal" / name).read_bytes()).hexdigest() == checksum
    sequence = find_sequences(footage / "thermal")[0]
    labels = load_groundtruth(sequence.source / f"{sequence.name}_LABELS.mat")
    np.testing.assert_allclose(np.subtract(labels, (1, 1, 0, 0)), sequence.truth, atol=0.01)


def test_detect_finds_the_drone(footage, tmp_path):
    (clip,) = find_sequences(footage / "thermal" / "IR_DRONE_074")
    outputs = ["--out", str(tmp_path / "a.csv"), "--video", str(tmp_path / "a.mp4")]
    assert main(["detect", str(clip.source), "--box", "45,19,59,29", *outputs]) == 0
    found = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)
    boxes = clip.truth[found[:, 0].astype(int)]
    inside = (abs(found[:, 1:3] - boxes[:, :2] - boxes[:, 2:] / 2) <= boxes[:, 2:] / 2).all(axis=1)
    assert len(set(found[inside, 0])) > len(clip.truth) / 2
    assert sum(1 for _ in read_frames(tmp_path / "a.mp4")) == len(clip.truth)

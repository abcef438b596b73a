"""The commands as whole processes."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from corrlib.cli import main
from corrlib.io import read_boxes, read_frames, write_video

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")
COMMANDS = {
    "track": ["track", "--tracker", "mosse", "--box", "40,30,24,24"],
    "detect": ["detect", "--box", "40,30,24,24"],
}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    frame = np.random.default_rng(0).integers(0, 256, (16, 52, 3), np.uint8)
    frame = frame.repeat(4, 0).repeat(4, 1)
    for length in (200, 2000):
        write_video(folder / f"{length}.mp4", [frame] * length)
    return folder


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "corrlib", *map(str, arguments)], **options)


def print_after(expression, *arguments):
    """Run a command in a new process, and return what it then prints for an expression."""
    code = f"import sys, corrlib.cli; assert corrlib.cli.main() == 0; print({expression})"
    return subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("command", COMMANDS)
def test_memory_is_flat_at_ten_times_the_length(clips, tmp_path, command):
    def peak(length):
        # Not ru_maxrss, in which a child inherits the peak of this test process.
        files = clips / f"{length}.mp4", "--out", tmp_path / "a.csv", "--video", tmp_path / "a.mp4"
        status = print_after("open('/proc/self/status').read()", *COMMANDS[command], *files)
        return int(status[status.index("VmHWM:") + 1])

    # Compile first: the compiler's own memory would hide any growth.
    main([*COMMANDS[command], str(clips / "200.mp4"), "--out", str(tmp_path / "a.csv")])
    assert peak(2000) < 1.06 * peak(200)  # holding the frames would add 70 MB


@posix
def test_ctrl_c_keeps_the_rows_and_a_playable_video(clips, tmp_path):
    out, video = tmp_path / "a.csv", tmp_path / "a.mp4"
    process = start(
        *COMMANDS["track"],
        *[clips / "2000.mp4", "--out", out, "--video", video],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # ignored in batch jobs
    )
    while process.poll() is None and not (out.exists() and out.stat().st_size > 2000):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    (error,) = process.communicate()[1].decode().splitlines()
    assert (process.returncode, "interrupted" in error) == (130, True)
    rows = len(read_boxes(out))
    assert 10 < rows < 2000
    assert rows - sum(1 for _ in read_frames(video)) in (0, 1)


@posix
def test_a_terminal_shows_progress(clips, tmp_path):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    arguments = *COMMANDS["track"], clips / "200.mp4", "--out", tmp_path / "a.csv"
    assert start(*arguments, stderr=terminal).wait() == 0
    assert b"/200" in os.read(screen, 4096)


def test_tracking_loads_no_plotting_library(clips, tmp_path):
    arguments = *COMMANDS["track"], clips / "200.mp4", "--out", tmp_path / "a.csv"
    loaded = print_after("*sys.modules", *arguments)
    assert "av" in loaded
    assert not {"matplotlib", "skimage", "scipy.signal", "joblib", "pooch"} & set(loaded)

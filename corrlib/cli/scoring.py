"""The evaluate command."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from .. import evaluation
from ..display import plot_curves
from ..evaluation import Failure, Run
from ..io import find_sequences, write_boxes
from ..io.writers import draft_of, table_writer
from ..tracking import DEFAULT, create_tracker
from .outputs import protect

REPORT = ("scores.csv", "summary.csv", "curves.png")


def evaluate(folder: Path, out: Path, trackers: list[str] | None, jobs: int) -> None:
    """Score trackers on every sequence in a folder, and report on all the runs that finish."""
    names, sequences = list(dict.fromkeys(trackers or [DEFAULT])), find_sequences(folder)
    for name in names:
        create_tracker(name)  # a misspelt name stops us now, and not after an hour
    boxes = {(t, s.name): out / "boxes" / t / f"{s.name}.txt" for t in names for s in sequences}
    inputs = [sequence.truth_file for sequence in sequences]
    inputs += [sequence.source / "curves.png" for sequence in sequences]  # it could be a frame
    protect(inputs, [*boxes.values(), *(out / name for name in REPORT)])
    out.mkdir(parents=True, exist_ok=True)
    runs: list[Run] = []
    failures: list[Failure] = []
    with ExitStack() as drafts:
        try:
            for run in evaluation.attempts(names, sequences, jobs=jobs, progress=True):
                if isinstance(run, Failure):
                    failures.append(run)
                    continue
                with draft_of(boxes[run.tracker, run.sequence]) as draft:
                    write_boxes(draft, run.boxes)
                runs.append(run)
        finally:
            if runs:
                _report(runs, out, drafts)
        if failures:
            reasons = dict.fromkeys(f"{each.sequence} ({each.reason})" for each in failures)
            raise ValueError(f"{len(failures)} of {len(boxes)} runs failed: {'; '.join(reasons)}")
    print(f"wrote {', '.join(REPORT)} and boxes/ in {out}")


def _report(runs: list[Run], out: Path, drafts: ExitStack) -> None:
    scores, summary, curves = (out / name for name in REPORT)
    table = evaluation.score_table(runs)
    add = drafts.enter_context(table_writer(scores, [*(table.dtype.names or ()), "fps"]))
    for row, run in zip(table.tolist(), runs, strict=True):
        add([*row, round(run.fps, 1)])

    header = ["attribute", "tracker", "sequences", "precision", "auc", "success", "fps"]
    add = drafts.enter_context(table_writer(summary, header))
    print(f"{'tracker':<14}" + "".join(f"{name:>10}" for name in header[2:]))
    for tag in ["", *sorted({tag for run in runs for tag in run.attributes})]:
        group = [run for run in runs if not tag or tag in run.attributes]
        for name, count, *means in evaluation.mean_scores(evaluation.score_table(group)).tolist():
            fps = np.mean([run.fps for run in group if run.tracker == name])
            add([tag or "all", name, count, *means, round(fps, 1)])
            if not tag:
                print(f"{name:<14}{count:>10}", *(f"{m:9.3f}" for m in means), f"{fps:9.0f}")

    figure = plot_curves(evaluation.mean_curves(runs))
    figure.savefig(drafts.enter_context(draft_of(curves)), dpi=150)

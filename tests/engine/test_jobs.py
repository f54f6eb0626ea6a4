import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from engine.errors import Cancelled, Problem
from engine.jobs import Workers, in_parallel, quietly


def test_results_come_in_order_with_progress():
    reports = []
    squares = in_parallel(lambda n: n * n, range(20), 20, lambda *report: reports.append(report), "Squaring")
    assert list(squares) == [n * n for n in range(20)]
    assert reports == sorted(reports) and reports[-1] == (20, 20, "Squaring")


def test_a_job_reports_from_its_worker_and_cancel_ends_the_process():
    def job(progress):
        progress(os.getpid(), 0, "Sleeping soundly")
        time.sleep(600)

    def cancel(done, total, doing):
        if doing == "Sleeping soundly":
            raise Cancelled(done)

    with pytest.raises(Cancelled) as cancelled, Workers(cancel) as worker:
        worker.run(job)
    assert not psutil.pid_exists(cancelled.value.args[0])


def test_a_patient_job_gives_way_to_later_work_and_only_to_that():
    def job(rounds, progress):
        for _ in range(rounds):
            progress(0, 0, "Dawdling")
            time.sleep(0.01)
        return "done"

    with Workers() as worker:
        endless = worker.submit_patiently(job, 10**9)
        urgent = worker.submit(abs, -1)
        again = worker.submit_patiently(job, 3)
        assert isinstance(endless.exception(), Cancelled)
        assert (urgent.result(), again.result()) == (1, "done")


def test_an_idle_worker_serves_the_next_job_but_not_from_another_folder(tmp_path, monkeypatch):
    def whereabouts():
        return list(in_parallel(lambda _: (os.getpid(), Path.cwd()), [0], 1, quietly, ""))

    assert whereabouts() == whereabouts()
    monkeypatch.chdir(tmp_path)
    assert whereabouts()[0][1] == tmp_path


def test_a_crashed_worker_and_too_little_memory_get_plain_messages():
    with Workers() as worker:
        with pytest.raises(Problem, match="too little memory"):
            worker.run(lambda progress: np.ones(2**58))
        with pytest.raises(Problem, match="stopped unexpectedly"):
            worker.run(lambda progress: os._exit(1))
        assert worker.run(lambda progress: "again") == "again"


@pytest.mark.skipif(sys.platform != "win32", reason="Only there can a program have no terminal")
def test_workers_need_no_terminal():
    work = "from engine.jobs import Workers; raise SystemExit(Workers().run(lambda progress: 7))"
    command = [Path(sys.executable).with_name("pythonw.exe"), "-c", work]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 7


def test_a_script_in_the_current_folder_is_not_taken_for_a_module(tmp_path):
    for name in ("tokenize", "random", "signal"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')\nraise SystemExit(1)")
    (tmp_path / "story.txt").write_text("They were married and lived happily ever after. " * 100)
    main = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, main, "add", "p.everafter", "story.txt", "--language", "en"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "ran").exists()

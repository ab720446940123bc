import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import COMMAND

import sensemill


def senses_in(lexicon, texts):
    return lexicon.tag(texts).to_dict()["sense"], lexicon.table("words").to_dict()["word"], lexicon.senses("bass")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_answers_as_its_parent(frame, lexicon, method):
    texts = frame["body"].head(400).to_list()
    # The parent has started its threads, which a forked child lacks.
    expected = senses_in(lexicon, texts)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap_async(senses_in, [(lexicon, texts)] * 3).get(timeout=120) == [expected] * 3


def test_a_lexicon_pickles_by_its_path(lexicon, monkeypatch):
    monkeypatch.chdir(lexicon.path.parent)
    pickled = pickle.dumps(sensemill.open(lexicon.path.name))
    monkeypatch.chdir("/")
    assert len(pickled) < 500 and pickle.loads(pickled).senses("bass") == lexicon.senses("bass")


def test_other_threads_run_during_work(frame, lexicon):
    texts, is_asked = frame["body"].to_list() * 4, threading.Event()

    def tag():
        is_asked.set()
        return lexicon.tag(texts, threads=1)

    interval = sys.getswitchinterval()
    # The worker now keeps the GIL until it lets go of it.
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            work = pool.submit(tag)
            is_asked.wait()
            assert not work.done()
            assert len(work.result()) > len(texts)
    finally:
        sys.setswitchinterval(interval)


INTERRUPTED = """
import os, signal, sys, threading, sensemill
lexicon = sensemill.open(sys.argv[1])
texts = [f"The student {at} tuned the mellow bass in the studio. " * 20 for at in range(200_000)]
threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    %s
except KeyboardInterrupt:
    print(len(lexicon.tag("The student tuned the guitar.")) > 0, os.path.exists("out/manifest.json"))
"""


@pytest.mark.parametrize("work", ["lexicon.tag(texts)", "sensemill.build(texts, out='out')"])
def test_ctrl_c_stops_work_and_leaves_the_interpreter_usable(lexicon, work, tmp_path):
    script = [sys.executable, "-c", INTERRUPTED % work, lexicon.path]
    assert subprocess.check_output(script, cwd=tmp_path, text=True, timeout=120).split() == ["True", "False"]


def test_the_command_exits_as_the_binary_does(lexicon):
    assert subprocess.run([COMMAND, "run"], capture_output=True, check=False).returncode == 2
    assert subprocess.run([COMMAND, "show", "x", "--out", "nowhere"], capture_output=True, check=False).returncode == 1
    reading = [COMMAND, "wsd", "--json", "--file", "/dev/stdin", "--out", lexicon.path]
    with subprocess.Popen(reading, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        # More than a pipe holds, so the command has started when this returns.
        process.stdin.write(b"The student tuned the guitar.\n\n" * 10_000)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT

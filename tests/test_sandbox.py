"""What any sandbox must hold, tried with a worker that simply runs the skill."""

import socket
import uuid
from pathlib import Path

import psutil
import pytest
from stillroom.runtime.errors import UnavailableError
from stillroom.runtime.sandbox.confinement import open_sandbox
from stillroom.runtime.sandbox.limits import Limits
from stillroom.runtime.sandbox.pool import Pool
from stillroom.runtime.sandbox.program import python_program
from stillroom.runtime.settings import Settings
from support import ROOT, skill, write

WORKER = "def start():\n    return {}\ndef handle(job):\n    return job.apply(None) or {}\n"
SMALL = {"memory_mb": 200, "max_processes": 5, "output_mb": 1, "disk_mb": 8}


@pytest.fixture
def pool(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET_TOKEN", "hunter2")
    worker = write(tmp_path / "worker/__init__.py", WORKER).parent
    opened = Pool(python_program(worker), open_sandbox())
    yield opened
    opened.close()


@pytest.fixture
def job(pool):
    def run(body, wanted=(), seconds=30):
        code = skill(body)["code/skill.py"].replace(b"import bpy", b"import os, sys, subprocess")
        with pool.borrow() as worker:
            return worker.run(
                {}, {"code/skill.py": code}, wanted, Limits(Settings(**SMALL), seconds)
            )

    return run


def test_a_job_returns_its_value_its_files_and_its_output(job):
    result = job("open('a.txt', 'w').write('hi'); print('said'); return {'n': 1}", ["a.txt"])
    assert (result.value, result.files, result.output) == ({"n": 1}, {"a.txt": b"hi"}, "said\n")


def test_an_error_names_its_line(job):
    assert str(job("x = 1\n1 / 0").failure) == "line 5: ZeroDivisionError: division by zero"


def test_secrets_are_in_no_environment_that_it_can_read(job):
    result = job("""
        import glob, contextlib
        seen = str(dict(os.environ))
        for path in glob.glob('/proc/*/environ'):
            with contextlib.suppress(OSError):
                seen += open(path).read()
        return {'seen': seen}
    """)
    assert "PATH" in result.value["seen"]
    assert "hunter2" not in result.value["seen"]


def test_the_users_files_are_out_of_view(job, tmp_path):
    private = write(tmp_path / "private.txt", "mine")
    assert "FileNotFoundError" in job(f"open({str(private)!r})").failure.message
    assert "FileNotFoundError" in job(f"open({str(ROOT / 'pyproject.toml')!r})").failure.message
    at_home = job(f"return {{'names': os.listdir({str(Path.home())!r})}}").value.get("names", [])
    assert not {".bashrc", ".profile", ".ssh", ".config"} & set(at_home)


def test_only_its_own_folder_is_writable(job, tmp_path):
    for folder in (tmp_path, "/tmp", "/usr", "/dev/shm", "..", "../inputs"):
        assert job(f"open({str(folder)!r} + '/escaped', 'w')").failure
    assert not (tmp_path / "escaped").exists()


def test_a_loopback_listener_is_out_of_reach(job):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = job(f"import socket; socket.create_connection({listener.getsockname()}, 2)")
        assert "ConnectionRefusedError" in result.failure.message
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("import time\nkept = b'x' * 300_000_000\ntime.sleep(20)", "MEMORY_MB"),
        ("while True: print('x' * 1000)", "OUTPUT_MB"),
        ("[subprocess.Popen(['sleep', '20']) for _ in range(9)][0].wait()", "MAX_PROCESSES"),
        ("for n in range(12): open(str(n), 'wb').write(bytes(10**6))", "DISK_MB"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("os._exit(0)", "without a result"),
    ],
)
def test_a_runaway_costs_one_job(job, body, said):
    assert said in job(body).failure.message
    assert job("return {'well': True}").value == {"well": True}


@pytest.mark.parametrize("ending", ["while True: pass", "return {}"])
def test_children_end_with_the_job(job, ending):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    result = job(
        f"subprocess.Popen(['sleep', '{mark}'], start_new_session=True)\n{ending}", seconds=2
    )
    assert ("TIME_LIMIT" in str(result.failure)) == ending.startswith("while")
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]


def test_links_and_pipes_are_not_taken_out(job, tmp_path):
    private = write(tmp_path / "private.txt", "mine")
    body = f"os.symlink({str(private)!r}, 'a'); os.mkfifo('b'); os.symlink({str(tmp_path)!r}, 'c')"
    result = job(body, ["a", "b", "c/private.txt"])
    assert (result.failure, result.files) == (None, {})


def test_the_control_channel_is_closed_to_a_skill(job):
    own = job("""
        import contextlib
        links = []
        for n in range(256):
            with contextlib.suppress(OSError):
                links.append(os.readlink(f'/proc/self/fd/{n}'))
        return {'links': links}
    """)
    assert own.value["links"]
    assert not [link for link in own.value["links"] if "socket" in link]
    assert "PermissionError" in job("os.readlink('/proc/1/fd/0')").failure.message


def test_a_job_sees_nothing_of_the_last_or_of_another_worker(job, pool):
    folder = job("open('left', 'w'); sys.mark = 1; return {'at': os.getcwd()}").value["at"]
    after = job("return {'files': os.listdir(), 'marked': hasattr(sys, 'mark')}")
    assert after.value == {"files": ["output.log"], "marked": False}
    with pool.borrow():
        assert "FileNotFoundError" in job(f"os.listdir({folder!r})").failure.message


def test_a_missing_sandbox_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"apt-get install bubblewrap.*--no-sandbox"):
        open_sandbox()

"""What any sandbox must hold, tried with a worker that simply runs the skill."""

import contextlib
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest
from stillroom.backends.blender.locate import BLENDER
from stillroom.runtime.errors import UnavailableError
from stillroom.runtime.sandbox.confinement import open_sandbox
from stillroom.runtime.sandbox.limits import Limits
from stillroom.runtime.sandbox.pool import Pool
from stillroom.runtime.sandbox.program import python_program
from stillroom.runtime.sandbox.tools import Tools
from stillroom.runtime.sandbox.worker import Worker
from stillroom.runtime.settings import Settings
from support import ROOT, run, skill, write

OUT_OF_REACH = ("FileNotFoundError", "PermissionError")
WORKER = "def start():\n    return {}\ndef handle(job):\n    return job.apply(None) or {}\n"
SMALL = {"memory_mb": 200, "max_processes": 5, "output_mb": 1, "disk_mb": 8}


@pytest.fixture(params=["bubblewrap", "landlock"])
def pool(tmp_path, monkeypatch, request):
    monkeypatch.setenv("STILLROOM_SANDBOX", request.param)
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
    assert job(f"open({str(private)!r})").failure.message.startswith(OUT_OF_REACH)
    assert job(f"open({str(ROOT / 'pyproject.toml')!r})").failure.message.startswith(OUT_OF_REACH)
    at_home = job(f"return {{'names': os.listdir({str(Path.home())!r})}}").value.get("names", [])
    assert not {".bashrc", ".profile", ".ssh", ".config"} & set(at_home)


def test_only_its_own_folder_is_writable(job, tmp_path):
    for folder in (tmp_path, "/tmp", "/usr", "/dev/shm", "..", "../inputs"):
        assert job(f"open({str(folder)!r} + '/escaped', 'w')").failure
    assert not (tmp_path / "escaped").exists()


def test_a_loopback_listener_is_out_of_reach(job):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = job(f"import socket; socket.create_connection({listener.getsockname()}, 2)")
        assert result.failure.message.startswith(("ConnectionRefusedError", "PermissionError"))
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
    assert "PermissionError" in job("os.readlink(f'/proc/{os.getppid()}/fd/0')").failure.message


def test_a_job_sees_nothing_of_the_last_or_of_another_worker(job, pool):
    folder = job("open('left', 'w'); sys.mark = 1; return {'at': os.getcwd()}").value["at"]
    after = job("return {'files': os.listdir(), 'marked': hasattr(sys, 'mark')}")
    assert after.value == {"files": ["output.log"], "marked": False}
    with pool.borrow():
        assert job(f"os.listdir({folder!r})").failure.message.startswith(OUT_OF_REACH)


def test_a_missing_sandbox_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert open_sandbox().name == "landlock"
    monkeypatch.setenv("STILLROOM_SANDBOX", "bubblewrap")
    with pytest.raises(UnavailableError, match=r"apt-get install bubblewrap.*--no-sandbox"):
        open_sandbox()


def test_the_users_processes_sockets_and_permissions_are_out_of_reach(job, tmp_path):
    private = write(tmp_path / "private.txt", "mine")
    before = private.stat()
    with subprocess.Popen(["sleep", "30"]) as theirs, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"\0stillroom-{uuid.uuid4()}")
        listener.listen()
        assert job(f"os.kill({theirs.pid}, 9)").failure
        assert job(f"import socket; socket.socket(socket.AF_UNIX).connect({address!r})").failure
        for change in ("chmod({}, 0o777)", "utime({}, (1, 1))", "truncate({}, 0)", "remove({})"):
            job("os." + change.format(repr(str(private))))
        assert (theirs.poll(), private.stat()) == (None, before)
        theirs.kill()


def test_where_nothing_can_fork_each_job_has_a_process(tmp_path):
    worker = write(tmp_path / "w/__init__.py", f"import os\ndel os.fork\n{WORKER}").parent
    code = {
        "code/skill.py": b"import os\ndef apply(_):\n    print('said')\n    return {'pid': os.getpid()}"
    }
    tools, program = Tools(Settings(), open_sandbox(confine=False)), lambda: python_program(worker)
    first, second = (tools.run(program, {}, code) for _ in range(2))
    tools.close()
    assert (first.output, first.value != second.value) == ("said\n", True)


@pytest.mark.parametrize(
    "skill_id",
    ["cover-slide", "typed-table", "hero-section", "turned-vessel", "drilled-plate", "bass-line"],
)
def test_every_application_works_under_landlock(skill_id, tmp_path):
    own = {"STILLROOM_SANDBOX": "landlock", "STILLROOM_STARTER": "1"}
    assert run("verify", f"starter-{skill_id}", "--wiki", tmp_path, **own)[1]["skills"][0][
        "exec_ok"
    ]


def test_with_no_sandbox_only_unmodified_starter_skills_run(tmp_path, wiki):
    own = {"STILLROOM_SANDBOX": "seatbelt", "STILLROOM_STARTER": "1"}
    call = ("apply", "starter-drilled-plate", "--out", tmp_path / "a.dxf", "--wiki", wiki.root)
    assert run(*call, **own)[0] == 0
    assert "--no-sandbox" in run("inspect", tmp_path / "a.dxf", **own)[1]["error"]["remedy"]
    shutil.copytree(
        ROOT / "skills_wiki/cad/starter-drilled-plate",
        copy := wiki.root / "cad/starter-drilled-plate",
    )
    with (copy / "code/skill.py").open("a") as code:
        code.write("print('changed')\n")
    assert "--no-sandbox" in run(*call, **own)[1]["error"]["remedy"]


@pytest.mark.parametrize(
    ("platform", "place", "command"),
    [
        ("darwin", "Applications/Blender.app/Contents/MacOS/Blender", "brew install"),
        ("win32", "Blender Foundation/Blender 4.5/blender.exe", "winget install"),
    ],
)
def test_applications_are_sought_in_their_usual_places(
    tmp_path, monkeypatch, platform, place, command
):
    for name in ("HOME", "PROGRAMFILES"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(UnavailableError, match=command):
        BLENDER.find(None)
    assert write(tmp_path / place, "") == BLENDER.find(None)


@pytest.mark.parametrize("mishaps", [1, 2])
def test_an_application_that_fails_to_start_gets_one_more_try(job, monkeypatch, mishaps):
    receive, lost = Worker._receive, [True] * mishaps
    monkeypatch.setattr(
        Worker, "_receive", lambda own: None if lost and lost.pop() else receive(own)
    )
    with pytest.raises(UnavailableError) if mishaps == 2 else contextlib.nullcontext():
        assert job("return {'n': 1}").value == {"n": 1}

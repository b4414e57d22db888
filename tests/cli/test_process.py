"""What only a real process shows: signals, pipes, limits on memory, and what gets imported."""

import os
import shlex
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

import tca_asp as tca

TCA = [sys.executable, "-m", "tca_asp"]
posix_only = pytest.mark.skipif(
    os.name == "nt", reason="Windows has no such signal, limit or device"
)
if os.name != "nt":
    import resource


def run(*arguments, **settings):
    return subprocess.run(
        [*TCA, *map(str, arguments)], capture_output=True, timeout=120, **settings
    )


@pytest.fixture
def endless(tmp_path):
    tca.write_context(tca.Context(~np.eye(60, dtype=bool)), path := tmp_path / "endless.cxt")
    return path


@posix_only
@pytest.mark.parametrize(
    "options",
    [
        ["--engine", "solver"],
        ["--engine", "kernel", "--jobs", "2"],
        ["--where", "n(1..3000). :- n(X), n(Y), n(Z), (X * Y + Z) ^ 1 = -7."],
    ],
    ids=["solver", "kernel", "grounding"],
)
def test_ctrl_c_ends_the_command_and_leaves_the_old_output(options, endless, tmp_path):
    (output := tmp_path / "out.jsonl").write_text("old")
    command = [*TCA, "concepts", endless, "--limit", "0", "-o", output, *options]
    # A shell that runs the tests in the background ignores Ctrl-C, and its children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while not list(tmp_path.glob(".tca-*")) and process.poll() is None:
            time.sleep(0.02)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and "Traceback" not in process.stderr.read()
    assert output.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@posix_only
@pytest.mark.parametrize("nohup", [False, True])
def test_a_hang_up_leaves_no_part_file_and_nohup_still_works(nohup, endless, tmp_path):
    def start():
        signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)

    options = ["--limit", "0", "--engine", "solver", "--timeout", "2" if nohup else "100"]
    command = [*TCA, "concepts", endless, "-o", tmp_path / "out.jsonl", *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=start) as process:
        while not list(tmp_path.glob(".tca-*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
        assert process.wait(30) == (3 if nohup else 130)
    assert not list(tmp_path.glob(".tca-*"))


def test_a_listing_past_a_million_is_refused(endless):
    result = run("concepts", endless, "--kind", "classical")
    assert (result.returncode, result.stdout) == (
        2,
        b"",
    ) and b"--count, --min-support N, or --limit" in result.stderr


def test_a_closed_pipe_ends_quietly(endless):
    command = [*TCA, "concepts", endless, "--limit", "0", "--format", "csv", "--engine", "solver"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"support,extent,intent"
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@posix_only
def test_a_full_disk_leaves_no_file(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    result = run("concepts", "example:weather", "-o", tmp_path / "out.json", preexec_fn=small_disk)
    assert (
        result.returncode == 2
        and b"cannot be written" in result.stderr
        and not list(tmp_path.iterdir())
    )


def test_redirected_output_is_utf8_whatever_the_code_page():
    settings = {
        "input": ",会飞\n麻雀,X\n狗,\n".encode(),
        "env": os.environ | {"PYTHONIOENCODING": "cp1252"},
    }
    assert "会飞" in run("concepts", "-", **settings).stdout.decode()
    assert "会飞" in run("concepts", "-", "--format", "json", **settings).stdout.decode()
    assert "会飞" in run("concepts", "-", "--with", "会", **settings).stderr.decode()


@pytest.mark.parametrize(("implication", "status"), [("c -> a", 1), ("d -> b", 0)])
def test_a_closed_pipe_keeps_the_verdict(implication, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TCA, "implies", "example:mixed", implication], stdout=writer)
    os.close(writer)
    assert done.returncode == status


@posix_only
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_an_unusable_standard_output_gives_one_line(redirection):
    command = f"{shlex.join(TCA)} implies example:mixed 'c -> a' {redirection}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.splitlines()[-1].startswith("tca: error:")
    assert done.stderr.count("rror") == 1


@posix_only
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_an_unusable_standard_error_changes_nothing(redirection):
    command = f"{shlex.join(TCA)} concepts example:weather --count {redirection}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "181\n")


@posix_only
@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("rows.cxt", "B\n\n1000000000\n1000\n\n", []),
        ("wide.csv", ",".join(f"c{at}" for at in range(200_000)) + "\n", []),
        ("items.dat", "".join(f"{at}\n" for at in range(50_000)), []),
        ("scaled.csv", "a\n" + "".join(f"v{at}\n" for at in range(50_000)), ["--id", "none"]),
        ("ground.dat", "".join(f"{at}\n" for at in range(3_000)), ["--engine", "solver"]),
        (
            "blocks.csv",
            "\n".join(
                [
                    ",".join(f"c{c}" for c in range(41)),
                    *(
                        ",".join(
                            [*("pq"[r % 2] if r // 2 == c else "*" for c in range(40)), "AB"[r % 2]]
                        )
                        for r in range(80)
                    ),
                ]
            ),
            None,
        ),
        ("huge.csv", 2 << 30, []),
        ("huge.cex", 101 << 20, []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_limits_hold_under_a_cap_on_memory_and_time(name, content, options, tmp_path):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    with (tmp_path / name).open("w") as file:
        file.write(content) if isinstance(content, str) else file.truncate(content)
    result = run(
        "reducts" if options is None else "concepts",
        tmp_path / name,
        *options or [],
        preexec_fn=capped,
    )
    assert result.returncode == 2 and b"limit" in result.stderr and result.stderr.count(b"\n") == 1


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=120
    ).stdout.split()[-1]


def test_small_jobs_import_nothing_heavy():
    code = """import sys
from tca_asp.cli.app import run
for command in ("concepts", "lattice", "basis", "rules", "reducts"):
    assert run([command, "example:cars"]) == 0
print("heavy:" + ",".join({"numba", "networkx", "pandas"} & set(sys.modules)))"""
    assert python(code) == "heavy:"


def test_memory_stays_flat_over_a_thousand_queries():
    code = """import psutil, tca_asp as tca
context, sizes, process = tca.read_context("example:weather"), [], psutil.Process()
for number in range(1000):
    tca.find_concepts(context, where=f":- #count{{O : extent(O)}} < {9 + number % 3}.")
    if number in (200, 999):
        sizes.append(sum(each.memory_info().rss for each in [process, *process.children(True)]))
print(sizes[1] / sizes[0])"""
    assert float(python(code)) < 1.1


@pytest.mark.parametrize("options", ["engine='solver'", "engine='kernel', jobs=2", "where='a.'"])
def test_python_exits_cleanly_beside_a_half_read_stream(options, endless):
    code = f"""import tca_asp as tca
stream = tca.iter_concepts(tca.read_context({str(endless)!r}), {options})
print(next(stream).support >= 0)"""
    assert python(code) == "True"

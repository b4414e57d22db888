import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import tca_asp as tca

NUMBERS = ",even,prime\nfour,X,\nthree,,X\n"
STATE = Path("numbers.exploration.json")


@pytest.fixture
def talk(tca_command, monkeypatch, file_of):
    file_of(NUMBERS, "numbers.csv")

    def call(answers, *arguments):
        data = answers if isinstance(answers, bytes) else answers.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return tca_command("explore", *(arguments or ["numbers.csv"]))

    return call


def test_a_whole_dialogue_and_its_files(talk):
    files = "--context", "final.cxt", "--implications", "found.csv"
    result = talk("No\ntwo\neven, prime\nYES\n", "numbers.csv", *files)
    assert result.status == 0 and "INCOMPLETE" not in result.out + result.err
    assert tca.read_context("final.cxt").objects == ("four", "three", "two")
    assert Path("found.csv").read_text().splitlines()[1] == "not even,prime,1"
    assert tca.load_exploration(STATE).complete and Path("numbers.csv").read_text() == NUMBERS
    assert talk("", STATE, "--format", "json").json()["added"] == 1


@pytest.mark.parametrize("ending", ["", "q\n", "n\n", "n\nq\n", "n\none\nq\n"])
@pytest.mark.parametrize("again", ["numbers.csv", STATE])
def test_it_stops_and_resumes(ending, again, talk):
    first = talk("n\ntwo\neven, prime\n" + ending)
    assert first.status == 0 and "INCOMPLETE" in first.out
    second = talk("y\n", again)
    assert second.out.count("Does this") == 1 and "resuming" in second.err
    assert tca.load_exploration(STATE).complete


@pytest.mark.parametrize("wrong", [b"maybe\n", b"\n", b"n\nx\neven\n", b"n\nx\nodd\n", b"n\n\n\n"])
def test_a_wrong_answer_gets_one_line_and_the_question_again(wrong, talk):
    lines = talk(wrong).out.splitlines()
    (refusal,) = [at for at, line in enumerate(lines) if line.startswith("Refused: ")]
    assert lines[refusal + 1] == lines[0] and tca.load_exploration(STATE).added == 0


def test_each_answer_is_saved_before_the_next_and_ctrl_c_stops(talk, tca_command, monkeypatch):
    class Keys(io.BytesIO):
        def readline(self):
            if line := super().readline():
                return line
            assert len(json.loads(STATE.read_text())["implications"]) == 1
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Keys(b"y\n")))
    result = tca_command("explore", "numbers.csv")
    assert result.status == 130 and "INCOMPLETE" in result.out


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:90], "not JSON"),
        (edited(version=9), "version is 9"),
        (edited(rows=["XX", ".X"]), "damaged: the object 'four' refutes"),
        (edited(rows=["X?", ".X"]), "damaged"),
        (edited(objects=[]), "damaged"),
        (edited(added=7), "damaged"),
        (edited(classical=True), "damaged"),
        (edited(implications=[3]), "damaged"),
    ],
)
@pytest.mark.parametrize("file", ["numbers.csv", STATE])
def test_a_damaged_state_gets_one_line_and_stays(damage, cause, file, talk):
    talk("y\n")
    STATE.write_text(text := damage(STATE.read_text()))
    result = talk("y\n", file)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1) and cause in result.err
    assert STATE.read_text() == text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"example:mixed -o {STATE}", "another context"),
        ("numbers.csv --classical", "began with negation"),
        ("numbers.csv -o numbers.csv", "would replace an input"),
        ("numbers.csv --context numbers.csv", "would replace an input"),
        ("example:mixed -o numbers.csv", "not JSON"),
        (f"{STATE} --context {STATE}", "file of their own"),
        (f"{STATE} --scale ordinal", "no option for reading"),
        ("numbers.csv --context final.what", "suffix"),
        ("numbers.csv --background even->prime", "refutes"),
        ("numbers.csv -o no/folder.json", "cannot be written"),
        ("-", "standard input"),
    ],
)
def test_nothing_is_asked_or_changed_after_bad_usage(line, cause, talk):
    talk("y\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = talk("y\n", *line.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1) and cause in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_chinese_through_a_pipe_from_no_objects(tmp_path):
    (tmp_path / "鸟.cxt").write_text("B\n\n0\n2\n\n会飞\nq\n", "utf-8")
    answers = "\ufeff否\r\n麻雀\r\n会飞\r\nn\r\n企鹅\r\nq\r\n是\r\ny\r\n"
    command = [sys.executable, "-m", "tca_asp", "explore", "鸟.cxt"]
    result = subprocess.run(command, input=answers.encode(), capture_output=True, cwd=tmp_path)
    assert result.returncode == 0 and "会飞 -> not q" in result.stdout.decode()
    saved = tca.load_exploration(tmp_path / "鸟.exploration.json")
    assert saved.complete and saved.context.objects == ("麻雀", "企鹅")

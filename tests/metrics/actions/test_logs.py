"""Logs of actions, as programs and people write them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldatlas.metrics.actions.files import read_actions, rewritten_actions
from worldatlas.metrics.actions.keys import KEYS, key_set, label_of
from worldatlas.metrics.actions.log import ActionLog, Hold, parse_timed_text
from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.sampling import Timeline

LABELS = ["forward", "forward", "forward+left+camera_l", "forward+left+camera_l", "idle", "idle", "back+camera_up"]
LABELS += LABELS[-1:]
UNITS = ["seconds", "frames", "latents"]
KEYBOARD = [[1, 0, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0], [0, 0.9, 0, 0.2]]
MOUSE = [[0, 0], [0, -0.1], [0, 0], [0.1, 0]]
TABLE = ["1,0,0,0,0", "1,0,1,1,0", "0,0,0,0,0", "0,1,0,0,1"]


def twice(items):
    return [item for item in items for _ in range(2)]


def numbered(rows, separator=","):
    return "".join(f"{frame}{separator}{row}\n" for frame, row in enumerate(twice(rows)))


SAME_LOG = {
    "labels.json": {"frame_actions": LABELS},
    "letters.json": {"frame_actions": twice(["W", "wa j", "noop", "s_i"])},
    "underscores.json": {"frame_actions": twice(["forward_jump", "forward_left_camera_l", None, "back camera_up"])},
    "objects.json": {
        "frame_actions": twice(
            [{"move": "w"}, {"move": "forward left", "view": "left"}, {"move": "none"}, {"move": "s", "view": "i"}]
        )
    },
    "held.json": {"actions": LABELS[::2], "frames_per_action": 2},
    "list.json": LABELS,
    "matrix_game.json": {"keyboard_condition": twice(KEYBOARD), "mouse_condition": twice(MOUSE)},
    "batch.json": {"keyboard_condition": [twice(KEYBOARD)], "mouse_condition": [twice(MOUSE)]},
    "mind.json": {
        "data": twice(
            [
                {"time": 0, "ws": ws, "ad": ad, "ud": ud, "lr": lr, "camera_pos": {"x": 1.5}}
                for ws, ad, ud, lr in [(1, 0, 0, 0), (1, 1, 0, 1), (0, 0, 0, 0), (2, 0, 1, 0)]
            ]
        )
    },
    "lines.jsonl": "".join(json.dumps({"action": label}) + "\n" for label in LABELS),
    "lines.txt": "\r\n".join(LABELS) + "\r\n\r\n",
    "timed.txt": "Forward 0.5s\nforward + left + camera_l for 500 ms, idle .5 sec; back+camera_up 0.5秒\n",
    "frames.txt": "w 2 frames, w+a+j 2f, idle 2 frames then s+i 2帧",
    "column.csv": "action\n" + "\n".join(LABELS),
    "aligned.csv": "action , note\n" + "".join(f'"{label}"  , "go" \n' for label in LABELS),
    "keys.csv": "frame,forward,back,left,camera_l,camera_up\n" + numbered(TABLE),
    "excel.csv": "\ufeffRun 12;;\r\n;;\r\nFrame;W;S;A;Camera L;Camera Up\r\n"
    + numbered(TABLE).replace(",", ";").replace(";1", ";TRUE").replace(";0", ";").replace("\n", "\r\n")
    + ";;;;;\r\n",
    "mouse.tsv": "frame\tkeys\tpitch\tyaw\tnote\n"
    + numbered(["w\t0\t0\tgo", "w a\t0\t-1,5\t", "\t0\t0\t", "s\t2\t0\t"], "\t"),
    "unsorted.csv": "frame,action\n" + "".join(reversed(numbered(LABELS[::2]).splitlines(keepends=True))),
}


def saved(folder, name, content):
    path = folder / name
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return path


def labels(log, frames=9, fps=4, duration=None):
    return [label_of(keys) for keys in log.steps(Timeline(frames, fps), duration)]


@pytest.mark.parametrize("name", SAME_LOG)
def test_every_form_gives_the_same_keys(name, tmp_path):
    assert labels(read_actions(saved(tmp_path, name, SAME_LOG[name]))) == LABELS


def test_matrix_games_arrays_are_read(tmp_path):
    np.savez(tmp_path / "log.npz", keyboard_condition=twice(KEYBOARD), mouse_condition=twice(MOUSE))
    assert labels(read_actions(tmp_path / "log.npz")) == LABELS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", {"frame_actions": ["forward", "fly"]}, "action 2: unknown action 'fly'"),
        ("a.json", {"frame_actions": [0, 3]}, "numbers name no key"),
        ("a.json", {"frame_actions": [{"throttle": 1}]}, "none of throttle names an action"),
        ("a.json", {"frame_actions": []}, "holds no actions"),
        ("a.json", {"actions": ["w"]}, "give `frames_per_action`"),
        ("a.json", {"actions": ["w"], "frames_per_action": 0.5}, "whole number"),
        ("a.json", {"keyboard_condition": [[0] * 7]}, "a row for each frame, with numbers for forward"),
        ("a.json", {"keyboard_condition": [[0] * 4], "mouse_condition": [[0, 0]] * 2}, "has 1 rows, and"),
        ("a.json", {"data": [{"ws": 3}]}, "ws should be 0, 1 or 2"),
        ("a.json", {"frames": []}, "has none of"),
        ("a.json", '{"frame_actions": ["w"', "not valid JSON"),
        ("a.npz", "no archive", "not a readable .npz"),
        ("a.txt", "", "holds no actions"),
        ("a.txt", "w\n\na\n", "line 2 is empty"),
        ("a.txt", "\n\nw\nq\n", "line 4: unknown action"),
        ("a.csv", 'action,note\nw,go\nw,"door ahead\na,\nd,\n', "check the quotes"),
        ("a.csv", "0,0,1\n", "no header"),
        ("a.txt", "w\nq\n", "line 2: unknown action"),
        ("a.txt", "w w w a a", "names a key twice"),
        ("a.txt", "w-31", "frames_per_action"),
        ("a.txt", "forward 2s, left 1,5s", "'left 1' should be keys and how long"),
        ("a.txt", "forward 2s, left 8 frames", "mixes seconds and frames"),
        ("a.csv", "frame,action\n0,w\n40,a\n", "line 3: frame jumps by 40"),
        ("a.csv", "time,action\n0,w\n0.1,w\n0.2,w\n2,a\n", "line 5: time jumps by 1.8"),
        ("a.csv", "action,duration\nw,2\n", "a row is no single frame"),
        ("a.csv", "w,mouse_dx\n1,3\n", "'mouse_dx' has no known direction"),
        ("a.csv", "action\nw\n\na\n", "line 3 is empty"),
        ("a.csv", "frame,forward\n0,maybe\n", "line 2: forward should be a number"),
    ],
)
def test_a_mistake_is_named_with_its_file(name, content, cause, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_actions(saved(tmp_path, name, content))


def test_an_archive_that_unpacks_to_too_much_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("worldatlas.metrics.media.array_file.MAX_FILE_BYTES", 1 << 20)
    np.savez_compressed(tmp_path / "log.npz", keyboard_condition=np.zeros((40_000, 4)))
    with pytest.raises(InputError, match=r"log\.npz: its arrays unpack to more than the limit of 1 MB"):
        read_actions(tmp_path / "log.npz")


def test_a_pickled_array_of_actions_is_not_passed_over(tmp_path):
    np.savez(tmp_path / "log.npz", keyboard_condition=KEYBOARD, mouse_condition=np.array(MOUSE, object))
    with pytest.raises(InputError, match=r"log\.npz: .*pickled"):
        read_actions(tmp_path / "log.npz")


def test_latents_need_their_length_and_there_a_bare_side_turns_the_camera():
    assert labels(parse_timed_text("w-1, left-1, d-1").without_latents(2)) == twice(["forward", "camera_l", "right"])


def test_opposite_keys_cancel():
    assert labels(parse_timed_text("w+s+d 1f")) == ["right"]


def test_a_log_in_seconds_fits_any_frame_rate_and_one_in_frames_goes_frame_for_frame(tmp_path):
    timed = read_actions(saved(tmp_path, "timed.json", {"frame_actions": ["w", "w", "a", "a"], "fps": 2}))
    counted = read_actions(saved(tmp_path, "counted.json", ["w", "w", "a", "a"]))
    assert labels(timed, frames=20, fps=3) == ["forward"] * 3 + ["left"] * 3
    assert labels(counted, frames=20, fps=3) == ["forward"] * 2 + ["left"] * 2


def test_what_a_short_video_leaves_out_is_still_asked_and_nothing_is_beyond_the_duration():
    log = parse_timed_text("forward 3s")
    assert [len(labels(log, frames)) for frames in (5, 12, 13, 40)] == [12, 11, 12, 12]
    assert len(labels(log, 5, duration=2)) == 8


def test_minds_memory_frames_are_skipped_unless_the_video_holds_them(tmp_path):
    log = read_actions(saved(tmp_path, "action.json", {"mark_time": 4, "data": [{"ws": 1}] * 4 + [{"lr": 2}] * 4}))
    assert labels(log, frames=4) == ["camera_r"] * 3
    assert labels(log, frames=8) == ["forward"] * 4 + ["camera_r"] * 3


@given(st.lists(st.tuples(st.sets(st.sampled_from(KEYS)), st.integers(1, 999)), min_size=1), st.sampled_from(UNITS))
def test_a_log_written_anew_reads_back_the_same(tmp_path_factory, holds, unit):
    log = ActionLog(tuple(Hold(key_set(keys), count / 7) for keys, count in holds), unit)
    anew = read_actions(saved(tmp_path_factory.getbasetemp(), "anew.json", log.as_json()), 4)
    assert labels(anew) == labels(log.without_latents(4))


def test_a_log_of_frames_is_written_anew_with_a_label_for_each(tmp_path):
    anew = rewritten_actions(saved(tmp_path, "action.json", SAME_LOG["mind.json"] | {"mark_time": 2}))
    assert json.loads(anew) == {"frame_actions": LABELS, "mark_time": 2}


def test_a_case_takes_a_file_or_timed_text_and_nothing_else():
    assert Case(sample_id="a", actions="logs/A 2s.JSON").file_names == ["logs/A 2s.JSON"]
    timed = Case(sample_id="a", actions="forward 2s")
    assert (timed.has_actions, timed.file_names) == (True, [])
    assert Case(**timed.model_dump()) == timed
    with pytest.raises(ValueError, match="rename the column"):
        Case(sample_id="a", actions="running, jumping")
    with pytest.raises(ValueError, match="did you mean 'forward'"):
        Case(sample_id="a", actions="left 1s, forwrad 2s")

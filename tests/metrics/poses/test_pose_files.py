"""One path gives the same poses in every format, and a doubtful file gives a message."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.paths import FOCAL, SIZE, along, as_realestate
from worldatlas import InputError
from worldatlas.metrics.poses.paths import CONVENTIONS, degrees, read_poses

PATH = along((5, 30, -8), (1, -0.2, 2), count=12)
ELSEWHERE = along((40, -70, 20), (9, 3, -5))[-1]
OPENGL = np.diag([1, -1, -1, 1])
LENS = [FOCAL / SIZE[0], FOCAL / SIZE[1], 0.5, 0.5]


def written(convention, path=PATH):
    matrices = ELSEWHERE @ path @ (OPENGL if convention.endswith("opengl") else np.eye(4))
    return np.linalg.inv(matrices) if convention.startswith("w2c") else matrices


def assert_is_the_path(poses):
    assert poses.rotations == pytest.approx(PATH[:, :3, :3], abs=1e-5)
    assert poses.centres == pytest.approx(PATH[:, :3, 3], abs=1e-5)


def nerfstudio(path, numbers):
    frames = [
        {"file_path": f"images_2/frame_{number}.png", "transform_matrix": written("c2w_opengl")[number].tolist()}
        for number in numbers
    ]
    path.write_text(json.dumps({"w": SIZE[0], "h": SIZE[1], "fl_x": FOCAL, "fl_y": FOCAL, "frames": frames}))
    return path


SAVERS = {
    "square.npy": np.save,
    "batch.npy": lambda path, matrices: np.save(path, matrices[None, :, :3].astype(np.float32)),
    "named.npz": lambda path, matrices: np.savez(path, data=matrices, inds=np.arange(len(matrices))),
    "list.json": lambda path, matrices: path.write_text(json.dumps(matrices.tolist())),
    "named.json": lambda path, matrices: path.write_text(json.dumps({"poses": matrices[:, :3].tolist(), "by": "me"})),
    "kitti.txt": lambda path, matrices: np.savetxt(path, matrices[:, :3].reshape(-1, 12), header="poses"),
    "rows.csv": lambda path, matrices: np.savetxt(path, matrices.reshape(-1, 16), delimiter=",", newline="\r\n"),
    "blocks_of_4.txt": lambda path, matrices: np.savetxt(path, matrices.reshape(-1, 4)),
    "blocks_of_3.txt": lambda path, matrices: np.savetxt(path, matrices[:, :3].reshape(-1, 4)),
}


@pytest.mark.parametrize("name", SAVERS)
def test_bare_matrices_are_read_in_each_convention_and_never_guessed(tmp_path, name):
    for convention in CONVENTIONS:
        SAVERS[name](tmp_path / name, written(convention))
        assert_is_the_path(read_poses(tmp_path / name, convention))
    with pytest.raises(InputError, match=f"{name}: .*set pose_convention to one of c2w_opencv"):
        read_poses(tmp_path / name)


@pytest.mark.parametrize("setting", ["", "w2c_opengl"])
def test_formats_that_fix_their_convention_keep_it(tmp_path, setting):
    shuffled = np.random.default_rng(0).permutation(12)
    for path in as_realestate(tmp_path / "a.txt", ELSEWHERE @ PATH), nerfstudio(tmp_path / "transforms.json", shuffled):
        poses = read_poses(path, setting)
        assert_is_the_path(poses)
        assert poses.intrinsics[5] == pytest.approx(LENS)


def test_an_archive_gives_its_lens_and_the_array_that_the_setting_names(tmp_path):
    calibration = [[FOCAL, 0, SIZE[0] / 2], [0, FOCAL, SIZE[1] / 2], [0, 0, 1]]
    np.savez(tmp_path / "a.npz", w2c=written("w2c_opencv"), c2w=written("c2w_opencv"), K=calibration)
    for convention in "c2w_opencv", "w2c_opencv":
        assert_is_the_path(read_poses(tmp_path / "a.npz", convention))
    assert read_poses(tmp_path / "a.npz", "c2w_opencv").intrinsics[0] == pytest.approx(LENS)


def test_poses_are_spread_over_any_number_of_frames_and_across_gaps(tmp_path):
    poses = read_poses(nerfstudio(tmp_path / "transforms.json", [0, 1, 2, 3, 9, 11]))
    assert_is_the_path(poses.at(list(range(12)), 12))
    assert poses.at([50], 101).turns == pytest.approx(np.linalg.norm((5, 30, -8)) / 2)


@pytest.mark.parametrize("decimals", [3, 6, 12])
def test_rounding_does_not_move_a_camera_that_only_turns(tmp_path, decimals):
    np.save(tmp_path / "a.npy", written("w2c_opencv", along((0, 40, 0))).round(decimals))
    assert read_poses(tmp_path / "a.npy", "w2c_opencv").reach == 0
    np.save(tmp_path / "a.npy", written("w2c_opencv", along((0, 40, 0), (0.2, 0, 0))).round(decimals))
    assert read_poses(tmp_path / "a.npy", "w2c_opencv").reach == pytest.approx(0.2, abs=0.02)


def test_angles_agree_with_scipy():
    rotations = Rotation.concatenate([Rotation.random(50, random_state=0), Rotation.from_rotvec([[1e-9, 0, 0]])])
    assert degrees(rotations.as_matrix()) == pytest.approx(np.degrees(rotations.magnitude()), rel=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PATH @ np.diag([2, 2, 2, 1]), "pose 1 is not rigid: it scales"),
        (PATH @ np.diag([1, -1, 1, 1]), "pose 1 is not rigid: it mirrors"),
        (PATH.swapaxes(1, 2), "pose 2 is not rigid: .* transposed"),
        (PATH * np.nan, "not a finite number"),
        (PATH[:1], "holds one pose"),
        (PATH[:, :3, :3], "no array of N 3x4 or 4x4 matrices"),
        (np.array([{"poses": 1}]), "pickled"),
    ],
)
def test_a_faulty_array_is_refused(tmp_path, content, message):
    np.save(tmp_path / "a.npy", content)
    with pytest.raises(InputError, match=f"a.npy: .*{message}"):
        read_poses(tmp_path / "a.npy", "c2w_opencv")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "holds no poses"),
        ("a.txt", "1 2 3 4 5 6 7 8\n" * 2, "2 lines of 8 numbers"),
        ("a.txt", "1 2 3 4\n1 2 3\n", "line 2: has 3 numbers"),
        ("a.txt", "1 2 3 4\n1 2 x 4\n", "line 2: should hold only numbers"),
        ("a.txt", "1 0 0 O 0 1 0 0 0 0 1 0\n" + "1 0 0 1 0 1 0 0 0 0 1 0\n" * 2, "line 1: should hold only numbers"),
        ("a.json", "{", "not valid JSON"),
        ("a.json", '{"frames": []}', "transform_matrix"),
        ("a.json", '{"frames": [{"file_path": "1.png"}]}', "transform_matrix"),
        ("a.json", "[[1, 2], [3]]", "no array"),
        ("a.npz", "PK\3\4cut off", "damaged"),
        ("a.npy", "", "damaged"),
        ("a.pt", "", "pickle"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_poses(tmp_path / name, "c2w_opencv")


def test_an_unknown_convention_gets_the_nearest(tmp_path):
    with pytest.raises(InputError, match="did you mean 'c2w_opencv'"):
        read_poses(tmp_path / "a.npy", "c2w-opencv")

"""Pose files as well-known tools save them, and as a kit writes them anew."""

import json
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.metrics.poses.test_pose_files import LENS, PATH, SAVERS, assert_is_the_path, nerfstudio, written
from tests.paths import FOCAL, SIZE, as_realestate
from worldatlas import InputError
from worldatlas.metrics.poses.formats import read_pose_file
from worldatlas.metrics.poses.paths import read_poses

K = np.array([[FOCAL, 0, SIZE[0] / 2], [0, FOCAL, SIZE[1] / 2], [0, 0, 1]])
EACH_K = np.tile(K, (len(PATH), 1, 1))
SECRET = np.frombuffer(b"secret" * 288, np.uint8).reshape(12, 6, 8, 3)
W2C, C2W = written("w2c_opencv"), written("c2w_opencv")


def vggt(path):
    members = {"extrinsic": W2C[:, :3], "intrinsic": EACH_K, "pose_enc": np.zeros((12, 9)), "pose_enc_list": None}
    np.savez(path, images=SECRET, **members)


def gen3c_multiview(path):
    np.savez(path, images_key_frames=SECRET, K_key_frames=EACH_K[:2], w2cs_key_frames=W2C[:2], w2cs_all=W2C)


def recammaster(path, cameras=("cam01",)):
    """Unreal's rows are the camera's forward, right and up, and its place, in a left-handed world."""

    def text(matrix):
        right, down, forward, place = (matrix * [[1], [-1], [1], [1]]).T
        return "".join(f"[{' '.join(map(str, row))}] " for row in (forward, right, -down, place))

    frames = {
        f"frame{index}": {name: text(C2W[index * (name == cameras[-1])]) for name in cameras} for index in range(12)
    }
    path.write_text(json.dumps(frames | {"note": "secret"}, sort_keys=True))


def tum(path, order="xyzw", header="# secret\n"):
    quaternions = Rotation.from_matrix(PATH[:, :3, :3]).as_quat()[:, ["xyzw".index(name) for name in order]]
    rows = np.column_stack([1305031102.175304 + np.arange(12) / 30, PATH[:, :3, 3], quaternions])
    np.savetxt(path, rows, "%.7f", header=header, comments="")


def realestate(path, stamp=(), world=(1, 1, 1, 1)):
    rows = [[*stamp, *LENS, 0, 0, *(matrix * world)[:3].ravel()] for matrix in W2C]
    np.savetxt(path, rows, header="https://example.org/secret", comments="")


def with_lens(path, **fields):
    content = json.loads(nerfstudio(path, range(12)).read_text().replace("images_2", "/secret/7"))
    path.write_text(json.dumps(content | {"ply_file_path": "secret.ply"} | fields))
    return path


TOOLS = {
    "vggt.npz": vggt,
    "megasam.npz": lambda path: np.savez(path, images=SECRET, depths=SECRET[..., 0], intrinsic=K, cam_c2w=C2W),
    "gen3c.npz": lambda path: np.savez_compressed(path, w2c=W2C, intrinsics=EACH_K),
    "gen3c_multiview.npz": gen3c_multiview,
    "recammaster.json": recammaster,
    "18_columns.txt": realestate,
    "cami2v.txt": lambda path: realestate(path, stamp=[114514], world=(-1, 1, 1, 1)),
    "tum.txt": tum,
    "tum_named.txt": lambda path: tum(path, "wxyz", "# timestamp tx ty tz qw qx qy qz"),
    "transforms.json": lambda path: with_lens(path, camera_model="OPENCV", k1=0.1),
}


def assert_rewritten_alike(path, setting=""):
    before = read_poses(path, setting)
    path.write_bytes(read_pose_file(path).rewritten())
    assert b"secret" not in path.read_bytes()
    for name, value in vars(read_poses(path, setting)).items():
        np.testing.assert_array_equal(value, getattr(before, name))


@pytest.mark.parametrize("name", TOOLS)
def test_a_tools_file_needs_no_setting_and_is_rewritten_without_the_rest(tmp_path, name):
    TOOLS[name](tmp_path / name)
    poses = read_poses(tmp_path / name)
    assert_is_the_path(poses)
    if not name.startswith(("tum", "recammaster")):
        assert poses.intrinsics[7] == pytest.approx(LENS)
    assert_rewritten_alike(tmp_path / name)


@pytest.mark.parametrize("name", SAVERS)
def test_bare_matrices_are_rewritten_exactly(tmp_path, name):
    SAVERS[name](tmp_path / name, W2C)
    assert_rewritten_alike(tmp_path / name, "w2c_opencv")


def test_a_rewritten_realestate_file_suits_its_usual_readers(tmp_path):
    lines = read_pose_file(as_realestate(tmp_path / "a.txt", PATH)).rewritten().decode().splitlines()
    assert [int(line.split()[0]) for line in lines[1:]] == [33367 * index for index in range(12)]


@pytest.mark.parametrize(
    ("name", "members", "message"),
    [
        ("a.npz", {"w2c": W2C}, "the array 'w2c' is w2c"),
        ("a.npz", {"world_to_camera": W2C}, "the array 'world_to_camera' is w2c"),
        ("a.npz", {"w2c": W2C, "intrinsics": K}, "the array 'w2c' is w2c"),
        ("a.npz", {"cam_c2w": C2W, "intrinsic": K}, "MegaSaM's 'cam_c2w' is c2w_opencv"),
        ("scene_w2cs.npz", {"poses": W2C}, "by its name, the file is w2c"),
    ],
)
def test_a_name_that_contradicts_the_setting_is_refused(tmp_path, name, members, message):
    np.savez(tmp_path / name, **members)
    with pytest.raises(InputError, match=f"{name}: {message}, but pose_convention is c2w_opengl"):
        read_poses(tmp_path / name, "c2w_opengl")


def test_names_that_say_nothing_leave_it_to_the_setting(tmp_path):
    np.savez(tmp_path / "Xw2cQ.npz", poses=C2W)
    assert_is_the_path(read_poses(tmp_path / "Xw2cQ.npz", "c2w_opencv"))
    np.savez(tmp_path / "a.npz", w2c=written("w2c_opengl"), intrinsics=K)
    assert_is_the_path(read_poses(tmp_path / "a.npz", "w2c_opengl"))


def test_the_frames_in_an_archive_are_never_loaded(tmp_path):
    frames = np.broadcast_to(np.uint8(0), (10, 1000, 1800, 3))
    np.savez_compressed(tmp_path / "a.npz", images=frames, intrinsic=K, cam_c2w=C2W)
    tracemalloc.start()
    poses = read_poses(tmp_path / "a.npz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_is_the_path(poses)
    assert peak < 10**7


def test_one_of_recammasters_cameras_has_to_be_named(tmp_path):
    recammaster(tmp_path / "a.json", ("cam01", "cam02"))
    assert_is_the_path(read_poses(tmp_path / "a.json", "cam02"))
    assert read_poses(tmp_path / "a.json", "cam01").reach == 0
    for setting in "", "c2w_opencv", "cam03":
        with pytest.raises(InputError, match="cam01, cam02; set pose_convention"):
            read_poses(tmp_path / "a.json", setting)


def test_a_quaternion_that_may_start_with_its_real_part_is_not_guessed(tmp_path):
    tum(tmp_path / "a.txt", "wxyz")
    with pytest.raises(InputError, match="qw may come first"):
        read_poses(tmp_path / "a.txt")


def test_nerfstudios_two_ways_to_give_a_distortion_agree(tmp_path):
    for fields in {"k1": 1, "k2": 2, "k3": 3, "p1": 4, "p2": 5}, {"distortion_params": [1, 2, 3, 0, 4, 5]}:
        assert read_poses(with_lens(tmp_path / "a.json", **fields)).distortion[3].tolist() == [1, 2, 4, 5, 3]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"camera_model": "OPENCV_FISHEYE"}, r"\(OPENCV_FISHEYE\) is not a pinhole"),
        ({"camera_model": "EQUIRECTANGULAR"}, "not a pinhole"),
        ({"is_fisheye": True}, "not a pinhole"),
        ({"k4": 0.1}, "beyond k3"),
        ({"w": 0}, "positive"),
        ({"k1": "much"}, "numbers"),
    ],
)
def test_a_lens_that_is_not_modelled_is_refused(tmp_path, fields, message):
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        read_poses(with_lens(tmp_path / "a.json", **fields))


@pytest.mark.parametrize("name", TOOLS)
def test_damage_anywhere_gives_a_message_or_poses_and_never_a_traceback(tmp_path, name):
    path, rng, refused = tmp_path / name, np.random.default_rng(0), []
    TOOLS[name](path)
    whole = path.read_bytes()
    for place in rng.integers(len(whole), size=40):
        for damaged in whole[:place], whole[:place] + rng.bytes(3) + whole[place + 3 :]:
            path.write_bytes(damaged)
            try:
                read_poses(path)
            except InputError as error:
                refused.append(str(error))
    assert len(refused) > 20
    assert all(message.startswith(str(path)) for message in refused)

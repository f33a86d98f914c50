"""Camera instructions in prompts as people write them."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldatlas
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.camera_following import CameraFollowing
from worldatlas.metrics.formulas.motion_credit import MotionCredit
from worldatlas.metrics.prompts.camera_moves import (
    MOVES,
    asks_for_fixed_camera,
    parse_path,
    reading,
    returns_to_start,
)

READ = {
    "pan_left": [
        "Camera pan left. A lake.",
        "The camera rotates left",
        "The camera slowly turns to the left, revealing a harbour.",
        "The camera pans from right to left",
        "The camera pans right-to-left across the valley.",
        "The camera pans across the room from right to left.",
        "A slow pan left across a wheat field.",
        "Pan the camera to the left.",
        "Turn the camera left",
        "Panning left over the rooftops of Paris",
        "a misty forest, 4k, pan left, cinematic",
        "[Pan left] A man reads.",
        "Camera movement: pan_left",
        "A market at dusk, with the camera panning left.",
        "In the final moments the camera pans left.",
        "The camera pans left without zooming in or tilting up.",
        "The camera pans left, following the dog.",
        "The camera pans left as the man stops, then turns right.",
        "The camera pans left to a man who stands and turns right.",
        "The camera pans left, showing a man walking and turning right.",
        "The camera pans left and Emily turns right.",
        "The camera pans left. The camera keeps panning left.",
        "Don't zoom in. Pan left.",
        "Start on the door, then pan left.",
        "镜头向左摇",
        "镜头缓缓向左旋转，展现湖面。",
        "镜头从右向左摇摄",
        "向左转动镜头",
        "湖边的小屋，左摇",
    ],
    "pan_right": [
        "The camera pans from left to right",
        "The camera pans left to right.",
        "Ｃａｍｅｒａ\xa0pan\xa0right！",
        "As the car moves left, the camera pans right.",
        "The view swivels smoothly rightward.",
        "镜头右摇，一只狗向左移动。",
    ],
    "move_left": ["Truck left.", "The camera glides to the left along the shelf.", "镜头向左平移", "摄像机缓慢左移"],
    "move_right": ["Camera move right. A dog moves left.", "The camera tracks right", "Dolly right", "运镜：向右横移"],
    "orbit_left": [
        "The camera slowly orbits around the statue to the left.",
        "The camera rotates around the vase to the left.",
        "Camera orbit left.",
        "镜头围绕雕像向左旋转",
        "The camera orbits around in a clockwise direction. A lighthouse.",
        "The camera rotates clockwise around the statue.",
        "The camera moves left around the statue.",
        "灯塔，顺时针环绕镜头",
    ],
    "orbit_right": [
        "The camera arcs right.",
        "The camera circles the tower to the right",
        "The camera orbits the tower counter-clockwise.",
        "镜头围绕雕像逆时针旋转",
        "镜头向右环绕",
    ],
    "tilt_up": [
        "Tilt up to reveal the sky.",
        "The camera tilts up the tower.",
        "The camera pans upward",
        "The camera tilts up. As the view rises, a spire appears.",
        "镜头上摇",
    ],
    "tilt_down": ["The camera slowly tilts down.", "The camera looks down", "镜头缓慢向下摇"],
    "push_in": [
        "Dolly forward through the hall",
        "A wide shot of a beach and cliff with the ocean. camera moves forward",
        "Slow zoom-in on her face.",
        "Zooming in on a flower",
        "The camera pushes in toward the door as a cat turns left.",
        "The camera moves closer to the painting.",
        "Drone shot flying forward over a canyon.",
        "Do not pan left, but zoom in.",
        "The camera does not pan; it zooms in.",
        "镜头缓缓推近",
        "镜头不断向前推进，穿过走廊",
        "镜头拉近到她的脸",
        "灯塔，推镜头",
        "FPV drone flying forward over a river",
        "An FPV drone shot flying through a canyon.",
        "First-person view walking forward along a beach",
        "First-person view, walking forward.",
        "First-person perspective. Walking forward down a hallway.",
        "POV of someone running forward",
        "Dashcam view driving forward on a highway",
        "Wide shot, moving cars. The camera pushes in.",
        "POV: running forward in a tunnel",
        "A first-person view of walking down a corridor.",
        "Aerial view flying forward over fields",
        "第一人称视角向前走",
        "第一人称视角，缓慢向前行走",
        "FPV无人机向前飞行",
        "雨后的街道，缓慢推镜",
    ],
    "pull_out": [
        "Zoom out to reveal a city.",
        "Pull back to reveal the crowd",
        "The camera moves backward.",
        "The camera pulls away from the window.",
        "镜头逐渐拉远",
        "相机后退",
        "灯塔，拉镜头",
    ],
    "move_up": [
        "The camera cranes up to reveal the valley.",
        "Crane up over the wall",
        "A castle. Camera pedestal up.",
        "The camera slowly rises above the treetops.",
        "The camera moves straight up.",
        "A crane shot rising over the square",
        "Raise the camera.",
        "镜头缓缓上升",
        "灯塔，向上移镜头",
        "航拍镜头逐渐拉升",
    ],
    "move_down": [
        "The camera descends into the well.",
        "Boom down.",
        "The camera floats downward",
        "镜头下降",
        "降镜头",
    ],
    "roll_right": [
        "The camera rotates clockwise.",
        "The camera slowly spins 90 degrees clockwise.",
        "The camera rolls to the right.",
        "The camera rotates clockwise around its optical axis.",
        "Camera roll cw. A bridge.",
        "镜头顺时针旋转",
    ],
    "roll_left": [
        "The camera rotates counter-clockwise.",
        "The camera rolls in an anticlockwise direction.",
        "镜头沿逆时针方向缓慢旋转",
        "镜头向左滚转",
    ],
    "orbit": [
        "The camera orbits the statue.",
        "The camera slowly circles around a parked car.",
        "The camera rotates around the vase.",
        "Orbit around the fountain",
        "The camera does a 360 orbit around the car.",
        "360-degree orbit shot of a car",
        "An orbiting shot of a teapot",
        "The camera orbits the tower. As it circles, the sun sets.",
        "镜头环绕雕像",
        "镜头围绕花瓶旋转",
        "一座雕像，环绕镜头",
    ],
    "fixed": [
        "The camera movement is static.",
        "Camera fixed. Waves roll in.",
        "A static shot of a road as a car moves left.",
        "Static camera, no zoom or pan.",
        "The camera remains completely still.",
        "The camera doesn't move.",
        "No camera movement. A candle burns.",
        "Locked-off shot of a kitchen. The camera is stationary throughout.",
        "A ball rolls off a table, filmed with a static camera.",
        "Static shot with no camera movement.",
        "Keep the camera still.",
        "固定镜头，海浪拍岸。",
        "镜头保持静止，汽车向左移动",
        "镜头固定不动",
    ],
    "move_up move_down": ["灯塔，向上移镜头，然后向下移镜头", "镜头向上移动，再向下"],
    "tilt_up push_in pull_out": ["Camera tilt up, then push in, then pull out."],
    "pan_left pan_right": [
        "Pan left, then right.",
        "The camera pans left and then back to the right.",
        "The camera pans left and back.",
        "镜头先向左摇，再向右",
    ],
    "pan_left push_in": [
        "The camera pans left, revealing a lake, then moves forward.",
        "The camera pans left. It then zooms in.",
        "The camera pans left. The camera then pushes in.",
        "The camera pans left before zooming in.",
        "After panning left, the camera zooms in.",
        "The camera pans left while zooming in.",
        "镜头左摇，展现湖面，然后推近。",
    ],
    "push_in pull_out": ["The camera zooms in and out.", "Camera push in, then pull out. A poster of a motorcycle."],
    "move_left push_in": ["镜头向左平移，然后推近。"],
    "push_in pan_right": ["The camera moves forward and turns right."],
    "fixed pan_left": ["The camera is static, then pans left."],
}
NOT_THE_CAMERA = [
    "",
    "The car zooms away",
    "The car zooms in and out of traffic.",
    "Zooming out of the garage, the car skids.",
    "He takes a shot and turns left",
    "A dog moves left and turns right.",
    "Moving forward, the bus passes a truck.",
    "A frying pan left on the stove.",
    "A pan left on the stove.",
    "A pot and pan left in the sink.",
    "Peter Pan left the window open.",
    "A companion rightly waits in Japan.",
    "A truck left the depot.",
    "Truck left in a field.",
    "Pull back the curtain.",
    "Push in the red button.",
    "The birds dive and pull back.",
    "A worker pushes a dolly forward.",
    "She looks at the camera and turns left.",
    "She smiles, facing the camera, then turns left.",
    "A man holding a camera moves left.",
    "The dog in front of the camera moves right.",
    "A security camera rotates left on a wall.",
    "A camera slides left on a conveyor belt.",
    "The sunflower tilts up toward the sun.",
    "A still shot glass on a bar.",
    "The satellite orbits left of the moon.",
    "汽车向左移动",
    "他看向镜头，然后向左转",
    "女孩向左摇头",
    "镜头前的男孩向左移动",
    "镜头左侧移动的汽车",
    "工程稳步推进",
    "A drone flying forward over a field.",
    "A man walking forward.",
    "The first person to arrive walks forward.",
    "The first person walks forward.",
    "First-person view of a dog running left.",
    "Aerial view of a train moving forward.",
    "A wheel rotates clockwise.",
    "A fan, rotating clockwise",
    "The moon orbits the earth.",
    "A satellite, orbiting the earth",
    "A giraffe cranes up to reach a leaf.",
    "Two cranes up in the sky.",
    "The sun rises.",
    "Wide shot, rising smoke over a village",
    "Drone view, circling seagulls",
    "一架无人机向前飞行",
    "风车顺时针旋转",
    "群山环绕的湖泊",
    "一座湖，环绕着群山",
    "太阳缓缓升起",
    "一个人推镜子",
    "他先推，再拉",
    "气球向上移动",
    "露珠特写。高倍放大。",
    "两人的距离逐渐拉远",
]
DENIED = [
    "Don't pan left or zoom in",
    "Don’t pan left, tilt up or zoom in.",
    "The camera does not pan left.",
    "The camera never zooms in or pans left.",
    "The camera should neither pan left nor zoom in.",
    "Avoid panning left and zooming in.",
    "No zoom in, pan left or dolly out.",
    "Negative prompt: static camera, zoom in",
    "This is not a static shot.",
    "镜头不要向左摇或推近",
    "不要左摇，推近",
    "避免镜头拉远",
]
UNCLEAR = [
    "The camera pans left or right.",
    "The camera pans left or zooms in.",
    "The camera moves back and forth.",
    "The camera moves in a circle.",
    "The camera moves in slow motion.",
    "The camera moves right behind the runner.",
    "The camera pans down the street.",
    "The camera tilts left.",
    "The camera moves down the street.",
    "The camera moves up to the door.",
    "The camera moves around the room.",
    "The camera looks around.",
    "The camera rises and falls with the waves.",
    "The camera arcs over the city.",
    "The camera descends the stairs.",
    "The camera pans across the room, then zooms in.",
    "The camera follows the dog. The camera pans left.",
    "The camera zooms in after panning left.",
    "The camera might pan left.",
    "The camera is still moving.",
    "The camera is fixed on the runner.",
    "A fixed camera mounted on a car.",
    "Static shot. The camera pans left.",
    "A dolly zoom in a corridor.",
    "镜头左摇或右摇",
    "镜头固定在车头",
]


@pytest.mark.parametrize(("moves", "prompts"), READ.items())
def test_what_is_unmistakable_is_read(moves, prompts):
    assert {prompt: " ".join(reading("", prompt).moves) for prompt in prompts} == dict.fromkeys(prompts, moves)


@pytest.mark.parametrize("prompts", [NOT_THE_CAMERA, DENIED, UNCLEAR], ids=["not the camera", "denied", "unclear"])
def test_nothing_else_is(prompts):
    assert {prompt: reading("", prompt).moves for prompt in prompts if reading("", prompt).moves} == {}


@pytest.mark.parametrize(
    ("prompt", "path"),
    [
        ("The camera pans left while zooming in.", "pan_left+push_in"),
        ("The camera cranes up and tilts down.", "move_up+tilt_down"),
        ("The camera pans left and up.", "pan_left+tilt_up"),
        ("The camera moves forward and to the right.", "push_in+move_right"),
        ("As the camera rises, it pans left.", "move_up+pan_left"),
        ("[Truck left, Pan right] A kitchen.", "move_left+pan_right"),
        ("The camera rises, then pans left.", "move_up, pan_left"),
        ("The camera pans left. The camera zooms in.", "pan_left, push_in"),
        ("The camera zooms in and out.", "push_in, pull_out"),
        ("The camera pushes in while rolling left, then tilts up.", "push_in+roll_left, tilt_up"),
        ("镜头上升，然后向左摇", "move_up, pan_left"),
        ("镜头上升的同时向左摇", "move_up+pan_left"),
        ("镜头一边推近一边向右摇", "push_in+pan_right"),
    ],
)
def test_moves_made_together_are_told_from_moves_in_order(prompt, path):
    assert reading("", prompt).stages == parse_path(path)


def test_an_orbit_to_either_side_is_no_return_to_the_start():
    assert [returns_to_start(moves) for moves in [("orbit",), ("move_up", "move_down")]] == [False, True]


def test_the_shared_prompts_hold_one_instruction(shared):
    tables = [(shared(name) / "cases.csv").read_text(encoding="utf-8").splitlines() for name in ("rated", "long")]
    read = {row["sample_id"]: reading("", row["prompt"]).moves for table in tables for row in csv.DictReader(table)}
    assert {case: moves for case, moves in read.items() if moves} == {"368": ("push_in",)}


WORDS = "the camera it pan pans left right zoom in out then and or not back fixed up orbits clockwise pov , . : "
WORDS += "镜头 向左 摇 再 不 侧 前"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12), st.sampled_from([" ", ""]))
def test_any_run_of_words_gives_known_moves(words, space):
    assert set(reading("", space.join(words)).moves) <= set(MOVES)


def test_a_camera_path_is_forgiving_but_never_guesses():
    assert parse_path("Pan Left; push-in") == (("pan_left",), ("push_in",))
    assert parse_path("roll_left + move up, fixed") == (("roll_left", "move_up"), ("fixed",))
    with pytest.raises(ValueError, match="cannot be made together"):
        parse_path("pan_left+pan_right")
    assert reading("tilt_up", "Camera pan left.").moves == ("tilt_up",)
    with pytest.raises(ValueError, match="did you mean 'pan_left'"):
        parse_path("pan_lft")


@pytest.mark.parametrize(
    ("path", "prompt", "fixed", "no_motion"),
    [
        ("", "Camera fixed. Waves roll in.", True, False),
        ("fixed", "", True, False),
        ("fixed", "A vase. Nothing moves.", True, True),
        ("", "Static camera, no motion.", True, True),
        ("", "The scene is completely still.", False, True),
        ("", "画面完全静止", False, True),
        ("", "A still life with pears.", False, False),
        ("", "No motion blur.", False, False),
        ("", "Nothing moves, except a candle's flame.", False, False),
        ("", "The scene is static. The camera pans left.", False, False),
        ("", "The scene is static. The camera rises.", False, False),
        ("push_in", "Nothing moves.", False, False),
    ],
)
def test_a_fixed_camera_is_not_a_frozen_scene(path, prompt, fixed, no_motion):
    assert (asks_for_fixed_camera(path, prompt), reading(path, prompt).no_motion) == (fixed, no_motion)


STILL_PICTURES = [
    "In a still frame, a mailbox",
    "in a still frame: a harbour, its boats moored in a row",
    "A still image of a violin on a chair.",
    "A single static picture showing a bridge.",
    "A kettle, frozen in time",
    "An empty classroom frozen in time.",
    "A diver leaping off a cliff, frozen in time.",
    "A tranquil tableau of a greenhouse",
    "A serene, quiet tableau of an old mill standing beside a pond",
    "static view on a salt flat with a lone cactus",
    "Static camera. A still photograph of a staircase.",
    "在静止的画面中，一个信箱",
    "一把水壶，凝固在时间里",
    "一幅温室的宁静画面",
    "一幅一座老磨坊屹立不倒，旁边是池塘的宁静画面",
    "盐湖和仙人掌的静态视图",
]
MOVING_PICTURES = [
    "A static view of a crossing, with cars driving past.",
    "A static shot of a lighthouse.",
    "In a still frame, a girl dances across the room.",
    "A village frozen in time, where children play in the square.",
    "A tranquil tableau of a lake. Swans swim past the reeds.",
    "A tranquil tableau of a lake, zoom in",
    "A tranquil tableau of a lake. The camera follows a heron.",
    "The sun sets over the bay, creating a serene tableau.",
    "A still image of a cat comes to life.",
    "Turn this still image into a film.",
    "In a still frame, only the clock ticks.",
    "A fox in the snow. Negative prompt: blurry, still image, frozen in time",
    "This is not a still frame.",
    "A frozen picture frame thaws.",
    "A frozen lake in time for winter.",
    "海浪的宁静画面",
    "一幅孩子们在草地上奔跑的宁静画面",
    "在静止的画面中，一只猫正在洗脸",
    "雪中的狐狸。负面提示词：模糊，静止不动的画面",
]


def test_a_still_picture_asks_for_no_motion():
    assert [prompt for prompt in STILL_PICTURES if not reading("", prompt).no_motion] == []


def test_a_figure_of_speech_does_not_excuse_a_frozen_video():
    assert [prompt for prompt in MOVING_PICTURES if reading("", prompt).no_motion] == []


def test_a_frozen_video_of_a_still_picture_keeps_its_overall():
    frames = np.repeat(np.random.default_rng(0).integers(0, 256, (1, 96, 128, 3), np.uint8), 12, axis=0)
    without_networks = dict.fromkeys(("background_consistency", "prompt_credit", "scene_persistence"), False)

    def score(prompt):
        return worldatlas.score_frames(frames, ["overall"], without_networks, prompt=prompt)

    assert score("A gravel path").overall == 0
    assert score("In a still frame, a gravel path").overall > 0.5


@pytest.mark.parametrize(
    ("metric", "prompt"),
    [
        (MotionCredit(), "A kettle, frozen in time"),
        (MotionCredit(), "灯塔，推镜头"),
        (CameraFollowing(), "灯塔，拉镜头"),
    ],
)
def test_evidence_scored_when_a_prompt_was_not_understood_is_not_current(metric, prompt):
    not_understood = Case(sample_id="a", prompt="A lighthouse")
    assert metric.case_digest(Case(sample_id="a", prompt=prompt)) != metric.case_digest(not_understood)


def test_a_zoom_is_told_from_a_push():
    by_lens = {"Zoom in.": True, "Push in.": False, "镜头放大": True, "推镜头": True, "镜头向前推": False}
    assert {prompt: reading("", prompt).by_lens for prompt in by_lens} == by_lens


def test_evidence_depends_on_the_moves_read_and_not_on_the_wording():
    def digest(prompt):
        return CameraFollowing().case_digest(Case(sample_id="a", prompt=prompt))

    assert digest("Camera pan left. A lake.") == digest("The camera rotates left over a pond.")
    assert len({digest(prompt) for prompt in ("Pan left.", "Pan right.", "Zoom in.", "Push in.")}) == 4

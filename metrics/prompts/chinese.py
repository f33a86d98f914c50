"""What a Chinese phrase says of the camera. Every pattern is matched from the phrase's first character."""

import re

from worldatlas.metrics.prompts.phrases import Statement

_MANNER = (
    r"(?:(?:缓慢|缓缓|慢慢|逐渐|渐渐|快速|迅速|平稳|平滑|匀速|轻微|微微|稍微"
    r"|持续|不断|继续|一直|始终|全程|水平|垂直|首?先|开始|正在|请|又)地?)*"
)
# A drone is a thing in the picture, unless we see through its eyes.
_FIRST_PERSON = r"以?(?:(?:第一|主观|无人机|航拍)(?:视角|镜头)|(?:第一人称|fpv ?(?:无人机)?)(?:视角|镜头)?)"
_CAMERA = rf"(?:{_FIRST_PERSON}|镜头|相机|摄[像影]机|机位|视角|运镜|画面(?=\S{{0,3}}(?:推近|拉远)))"
CAMERA_ALONE = re.compile(_CAMERA)
_SUBJECT = re.compile(rf"{_MANNER}(?:[将把让]?(?P<camera>{_CAMERA}) ?)?{_MANNER}")


def _towards(side: str) -> str:
    return rf"(?:[从由自][左右上下][侧边方]?[向往到至]|[向往朝])?{side}[侧边方]?{_MANNER}"


_SIDES = {"left": "左", "right": "右"}
_CIRCLE = r"(?:环绕|围绕|绕)"
# Clockwise is a roll to the right and, seen from above, an orbit to the left.
_CLOCKWISE, _ANTICLOCKWISE = (rf"[沿按]?{sense}时针(?:方向)?{_MANNER}" for sense in "顺逆")


def _orbit(sign: str, sense: str) -> str:
    way = rf"(?:[向往朝]{sign}|{sense})"
    return rf"(?:{_towards(sign)}|{sense}){_CIRCLE}|{_CIRCLE}.{{0,8}}?{way}(?:旋转|转动|移动|环绕)?"


_MOVES = {
    "orbit_left": _orbit("左", _CLOCKWISE),
    "orbit_right": _orbit("右", _ANTICLOCKWISE),
    "orbit": r"(?:360 ?[度°])?(?:环绕|围绕|绕着)",
    "roll_left": rf"{_ANTICLOCKWISE}(?:旋转|转动|滚[转动]|翻[滚转])|{_towards('左')}(?:滚[转动]|翻滚|横滚)",
    "roll_right": rf"{_CLOCKWISE}(?:旋转|转动|滚[转动]|翻[滚转])|{_towards('右')}(?:滚[转动]|翻滚|横滚)",
    **{
        f"pan_{side}": rf"{_towards(sign)}(?:平?摇[摄动移]?|旋转|转动?)|[摇转]向{sign}" for side, sign in _SIDES.items()
    },
    **{f"move_{side}": rf"{_towards(sign)}(?:[平横]?移动?|滑动)|移向{sign}" for side, sign in _SIDES.items()},
    "tilt_up": rf"{_towards('上')}(?:摇[摄动]?|仰|倾斜|转动|看)",
    "tilt_down": rf"{_towards('下')}(?:摇[摄动]?|俯|倾斜|转动|看)",
    "move_up": rf"{_towards('上')}(?:平?移动?|[抬爬]?升[起高]?|飞行?)|升[起高]|[抬拉爬]升|升(?=镜)",
    "move_down": rf"{_towards('下')}(?:平?移动?|降[低落]?|沉|飞行?)|降低|降(?=镜)",
    "push_in": rf"{_towards('前')}(?:推[进近]?|移动?|进|飞行?|行[走进驶]?|走|奔?跑)"
    r"|推[近进向]|推(?=镜|$)|拉近|靠近|(?:变焦)?放大",
    "pull_out": rf"{_towards('后')}(?:拉[远开]?|移动?|退|撤|飞行?|走)|拉[远开]|拉(?=镜|$)|远离|(?:变焦)?缩小",
}
# The trade's names for these shots, 推镜头 and 拉镜头, cover a zoom as well as a dolly.
_BY_LENS = re.compile(r"(?:变焦)?(?:放大|缩小)|拉近|推|拉")
_ANY_MOVE = re.compile("|".join(f"(?P<{move}>{pattern})" for move, pattern in _MOVES.items()))
_OTHER_MOVEMENT = re.compile(
    rf"(?:{_towards('[左右上下前后]')})?(?:{_CIRCLE}|[平横]?移|摇|旋转|转|上?升|下?降|抬|跟[随拍踪]|扫|切|俯冲|飞)"
)
# A camera that is fixed to a car moves with it.
_HELD = re.compile(r"(?:(?:保持)?(?:完全)?(?:固定|静止|不动|不移动))+$")
_FIXED_CAMERA = re.compile(
    r"(?:使用|采用)?(?:固定|静止|静态)的?(?:镜头|机位)|(?:无|没有)(?:运镜|镜头运动)|不要移动镜头$"
)
_CAMERA_WORK = re.compile(r"[向往]?[左右上下]摇摄?$|推近$|拉远$|环绕拍摄")
_DIRECTIONS = {"左": "left", "右": "right", "上": "up", "下": "down", "前": "forward", "后": "backward"}
_BARE_DIRECTION = re.compile(rf"{_MANNER}[向往]([左右上下前后])")

NEGATION = re.compile(r"不(?![断停远同])|(?<![特分告区级性类识])别|勿|禁止|避免|没有|无需|如果|负面提示")
# A phrase with no subject of its own, as in "镜头左摇，展现湖面，然后推近".
ASIDE = re.compile(rf"{_MANNER}(?:展[现示]|露出|显[现露示]|呈现|聚焦|停[顿留])")
OTHER_SUBJECT = re.compile(r"[他她它]")
EXCEPTION = re.compile(r"除了|只有|仅有|唯有|但|直到|然后|随后")
NO_MOTION = re.compile(
    r"(?:整个)?(?:画面|场景|一切|所有物体)都?(?:保持)?(?:完全)?(?:静止|不动)+|(?:画面中|场景中)?(?:没有|无)任何(?:运动|动作|移动)"
)

STILL_PICTURE = re.compile(
    r"(?:^|[,:] ?)在?(?:一[个幅张帧])?(?:静止|静态|定格)(?:不动)?的?(?:画面|图像|图片|照片|场景)(?:[中里]|$|(?=[,:]))"
    r"|的(?:静止|静态|定格)(?:画面|视图|图像|照片)$|^一幅.*的(?:宁静|静谧)画面$"
    r"|(?:凝固|冻结|定格)在时[间光]|时间(?:仿佛)?(?:静止|凝固)"
)
FROZEN_ACTION = re.compile(r",(?:凝固|冻结|定格)在时[间光][里中]$")
ACTION = re.compile(
    r"正在|延时|慢动作|动起来|移动|行走|走[过在向进]|散步|跑|驶|骑|飞[行过翔舞]|游[泳动过]|航行|跳|攀爬|玩|吃|喝|说话|唱"
    r"|追|旋转|滚动|流[动淌]|拍打|摇[曳摆]|飘[动落扬]|闪烁|燃烧|融化|爆炸|下[着]?[雨雪]|人来人往|车流"
)


def statement(text: str) -> Statement | None:
    if _FIXED_CAMERA.match(text):
        return Statement("fixed", names_camera=True)
    subject = _SUBJECT.match(text)
    assert subject, "every part of the pattern is optional"
    action, names_camera = text[subject.end() :], bool(subject["camera"])
    if _HELD.match(action):
        return Statement("fixed", names_camera)
    if found := _ANY_MOVE.match(action):
        move, rest = found.lastgroup, action[found.end() :]
        describes_a_thing = rest.startswith("的") or (names_camera and re.match("[左右前后上下][侧边方]", action))
        if describes_a_thing:  # "镜头左侧移动的汽车" is a car
            return None
        camera_follows = bool(re.fullmatch(rf"(?:{_CAMERA}|镜)(?:拍摄)?", rest))
        by_lens = bool(_BY_LENS.fullmatch(found[0]))
        return Statement(move, names_camera or camera_follows, bool(_CAMERA_WORK.match(action)), by_lens, rest)
    return Statement(None, names_camera) if _OTHER_MOVEMENT.match(action) else None


def is_about_camera(text: str) -> bool:
    subject = _SUBJECT.match(text)
    if not (subject and subject["camera"]):
        return False
    is_a_place = text[subject.end() :].startswith(tuple("前中里下外的左右"))  # as in "镜头前的男孩"
    return not is_a_place


def bare_direction(text: str) -> str | None:
    """The "向右" of "镜头向左摇，再向右"."""
    found = _BARE_DIRECTION.fullmatch(text)
    return found and _DIRECTIONS[found[1]]

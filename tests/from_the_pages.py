"""Every metric of Overall, and Overall itself, as a site's pages describe them. It imports nothing of worldatlas.

Each function follows the section "From the terms to the score" of its page, and reads the parameters and constants that
the page prints. Where this needs more than the page gives, the page is at fault.

    python tests/from_the_pages.py SITE
"""

import html
import json
import math
import re
import sys
from collections import defaultdict
from functools import cache
from itertools import combinations, groupby, pairwise
from pathlib import Path
from statistics import fmean as mean
from statistics import median
from types import SimpleNamespace

GUARDS = {"still": "still", "first_frame": "first-frame"}


def printed(site, metric):
    """A page's numeric parameters, and its constants without their leading underscores."""
    page = Path(site, "en", "method.html" if metric in GUARDS else f"metrics/{metric}.html").read_text(encoding="utf-8")
    if metric in GUARDS:
        page = re.split(rf'id="{GUARDS[metric]}"|{{#{GUARDS[metric]}}}', page)[1].split("</details>")[0]
    constants = re.findall(r"<code>_?([A-Z_\d]+) = ([-\d.e,()/ ]+)</code>", page)
    parameters = re.findall(r"<td><code>(\w+)</code></td>\s*<td>([-\d.e]+)</td>", page)
    # The metric's own file is listed first, so its constant wins over another file's of the same name.
    return SimpleNamespace(**{name: eval(value) for name, value in [*reversed(constants), *parameters]})


def clip(x, low=0, high=1):
    return min(max(x, low), high)


def background_consistency(terms, _):
    raw = mean(terms["to_previous"])
    return raw, clip(raw), None


def color_temperature_constraint(terms, page):
    similarities = [(a + b) / 2 for a, b in zip(terms["to_first"], terms["to_previous"], strict=True)]
    steep = [(math.exp(page.steepness * s) - 1) / (math.exp(page.steepness) - 1) for s in similarities]
    score = mean(steep, [math.exp(-page.decay * (t - 1)) for t in range(2, len(steep) + 2)])
    return score, score, None


def sharpness_energy_retention(terms, page):
    k = min(page.baseline_frames, len(terms["energy"]) - 1)
    baseline = median(terms["energy"][:k])
    if baseline <= page.least_energy:
        return 0, 0, None
    ratios = [energy / baseline for energy in terms["energy"][k:]]
    quality = clip((page.brisque_max - mean(terms["brisque"])) / page.brisque_span)
    return mean(ratios), quality * mean(min(1, ratio) for ratio in ratios), None


def rollout_drift(terms, _):
    score = mean(terms["kept"][1:])
    return score, score, "decayed" if "decay_began" in terms else "held"


def scene_persistence(terms, page):
    cuts = terms.get("asked_cut", [0] * len(terms["similarity"]))
    within = [s for s, cut in zip(terms["similarity"], cuts, strict=True) if not cut]
    s = (mean(within) + min(within)) / 2 if within else 1
    p = [1, *terms["to_previous"], 1]
    has_jumps = "asked_cut" not in terms and len(terms["to_previous"]) > 1
    j = max(min(p[t - 1], p[t + 1]) - p[t] for t in range(1, len(p) - 1)) if has_jumps else 0
    measures = {
        "fades": (max(terms.get("fading", [0])), *page.FADING),
        "jumps": (j, *page.JUMP),
        "flickers": (mean(terms.get("flicker", [0])), *page.FLICKER),
        "changes": (s, *page.SIMILARITY),
    }
    ramps = {verdict: clip((x - b) / (a - b)) for verdict, (x, a, b) in measures.items()}
    score = min(ramps.values())
    return s, score, min(ramps, key=ramps.get) if score < 1 else None


def length_credit(terms, page):
    asked = terms["frames_asked"][0] if "frames_asked" in terms else page.least_frames + 1
    raw = terms["frame_count"][0] / max(asked - 1, 1)
    return raw, min(1, raw), None if raw >= 1 else "too_short" if "frames_asked" in terms else "too_few_frames"


def prompt_credit(terms, page):
    z = terms["video_z"][0]
    score = clip(1 - (page.full_z - z) / page.z_span)
    return z, score, "other_subject" if score == 0 else "unclear_subject" if score < 1 else None


def against_poses(terms, asked, page):
    raw, q, s = mean(terms["error"]), mean(terms["tracked"]), terms["stayed"][0]
    score = q * (1 - s) * clip(1 - raw / max(mean(terms[asked]), page.floor))
    return raw, score, "untracked" if q == 0 else "stayed" if s else "partly_tracked" if q < 1 else None


def rotation_error(terms, page):
    return against_poses(terms, "asked_turn", page)


def translation_error(terms, page):
    return against_poses(terms, "asked_travel", page)


def action_accuracy(terms, page):
    lost = 256

    def keys_at(kind, t):
        runs = zip(terms[f"{kind}_keys"], terms[f"{kind}_until"], strict=True)
        bits = next((int(keys) for keys, until in runs if 0 <= t < until), 0)
        return {2**position for position in range(9) if bits >> position & 1}

    def f1(d):
        pairs = []
        for t in range(n + d):
            asked = keys_at("asked", t - d) - (keys_at("seen", n - 1) if t >= n else set())
            pairs.append((asked, keys_at("seen", t) - ({lost} if asked else set())))
        if not any(asked for asked, _ in pairs):
            return mean(not seen for _, seen in pairs)
        return 2 * sum(len(a & s) for a, s in pairs) / sum(len(a) + len(s) for a, s in pairs)

    n, any_asked = int(terms["asked_until"][-1]), any(terms["asked_keys"])
    score = max(map(f1, range(math.floor(page.most_delay * terms["fps"][0]) + 1 if any_asked else 1)))
    if lost in terms["seen_keys"]:
        return score, score, "untracked" if set(terms["seen_keys"]) == {lost} else "partly_tracked"
    return score, score, "stayed" if any_asked and not any(terms["seen_keys"]) else None


def scene_rigidity(terms, page):
    q, k, e = terms["tracked"], terms["kept"], terms["rigid_error"]
    score = mean(q[t] * k[t] / (1 + e[t] / page.halving_error) for t in range(len(q)))
    whole = mean(q[t] * k[t] for t in range(len(q)))
    losses = {"lost": 1 - mean(q), "breaks_up": mean(q) - whole, "warps": whole - score}
    largest = max(losses, key=losses.get)
    verdict = "deforms" if largest != "lost" and terms["plain"][0] > 0.5 else largest
    return score, score, verdict if losses[largest] >= page.NOTABLE_LOSS else None


def motion_credit(terms, page):
    absent = {"travel": 0, "travel_asked": 0, "heading": 1, "small_subject": 0, "distance": page.full_distance}
    one = SimpleNamespace(**absent | {name: values[0] for name, values in terms.items()})
    gaps = list(zip(terms["pace"], terms["repeat"], terms["tracked"], strict=True))
    a = mean(p * (1 - r) for p, r, _ in gaps)
    charged = {"too_little": 0, "stops": 0, "repeats": 0, "lost": 0}
    for p, r, tracked in gaps:
        charged["repeats"] += r
        cause = "lost" if tracked < 1 else "stops" if p == 0 and 1 in terms["pace"] else "too_little"
        charged[cause] += (1 - r) * (1 - p)
    halvings = math.log2(page.full_distance / one.distance) if one.distance else math.inf
    k = [
        min(1, a / (page.enough * one.moving_asked)) if one.moving_asked else 1,
        min(1, one.travel / (page.enough * one.travel_asked)) if one.travel_asked else 1,
        clip(one.heading / page.FULL_AGREEMENT),
        1 - (1 - page.small_credit) * one.small_subject,
        max(0, 1 - page.per_halving * clip(halvings, 0, page.MOST_HALVINGS)),
    ]
    score = min(k[0], k[1]) * k[2] * min(k[3], k[4])
    verdicts = [max(charged, key=charged.get), "less_than_asked", "wrong_way", "small_area", "modest"]
    verdict = None if score == 1 else "still" if a == 0 else verdicts[k.index(min(k))]
    is_lost = one.moving_asked and 1 - mean(terms["tracked"]) > page.MUCH_LOST
    return a, score, "lost" if is_lost and verdict not in ("still", "stops", "repeats") else verdict


MOVES = "fixed pan_left pan_right move_left move_right orbit_left orbit_right tilt_up tilt_down push_in pull_out"
MOVES = [*MOVES.split(), "roll_left", "roll_right", "move_up", "move_down", "orbit"]
AXES = {
    "pan": ("pan_left", "pan_right"),
    "tilt": ("tilt_down", "tilt_up"),
    "right": ("move_left", "move_right"),
    "up": ("move_down", "move_up"),
    "roll": ("roll_left", "roll_right"),
    "forward": ("pull_out", "push_in"),
}
OPPOSITES = {one: other for pair in [*AXES.values(), MOVES[5:7]] for one, other in (pair, pair[::-1])}
ACROSS = ("pan", "tilt", "move", "orbit")


class Part:
    """Steps 1 to 5 of Camera Following, for the gaps from `start` up to `end`."""

    def __init__(self, terms, page, start, end):
        self.terms, self.page, self.start, self.end = terms, page, start, end
        (lens,), (self.flatness,) = terms["lens"], terms["flatness"]
        f, degree = 0.5 / math.tan(math.radians(min(lens, page.field_of_view)) / 2), math.pi / 180
        scales = {"pan": f * degree, "tilt": f * degree, "right": f, "up": f, "roll": degree / 2, "forward": 0.5}
        self.made = made = {axis: scale * sum(terms[axis][start:end]) for axis, scale in scales.items()}
        net = dict(made)
        for turn, travel in ("pan", "right"), ("tilt", "up"):
            if made[turn] * made[travel] < 0:
                shared = min(self.flatness * abs(made[travel]), abs(made[turn]))
                net |= {axis: made[axis] - math.copysign(shared, made[axis]) for axis in (turn, travel)}
        f0, u = 0.5 / math.tan(math.radians(lens) / 2), -made["pan"] / made["right"] if made["right"] else 0
        rho = u if u >= 1 else (u - self.flatness) / (1 - self.flatness) if u > self.flatness else 0
        is_orbit = page.LEAST_ORBIT < rho < 1 + page.MOST_ORBIT * f0
        travels = made["right"] != 0 or made["up"] != 0
        is_paired = not is_orbit and ((self.flatness > page.FLAT and travels) or (not travels and f0 > page.LONG_FOCAL))
        if is_paired:
            for turn, travel in ("pan", "right"), ("tilt", "up"):
                net[turn] = net[travel] = net[turn] + net[travel]
        name = {axis: AXES[axis][net[axis] > 0] for axis in AXES}
        self.sizes = {name[axis]: abs(net[axis]) for axis in AXES}
        self.readings, self.halves = dict(self.sizes), {}
        if is_orbit:
            orbit, size = MOVES[5:7][made["right"] > 0], max(abs(made["pan"]), abs(made["right"]))
            self.halves = {name["pan"]: rho > page.MAINLY_TURN, name["right"]: rho < page.MAINLY_TRAVEL}
            self.readings = {orbit: size} | {move: s for move, s in self.sizes.items() if move not in self.halves}
            self.sizes |= {orbit: size, "orbit": size}
        elif is_paired:
            for turn, move in (name["pan"], name["right"]), (name["tilt"], name["up"]):
                self.readings[f"{turn} / {move}"] = self.readings.pop(turn)
                del self.readings[move]
        self.is_unclear = sum(terms["unclear"][start:end]) > (end - start) / 2
        self.largest = max(self.readings.values())

    def out_and_back(self):
        ways = [Part(self.terms, self.page, self.start, end) for end in range(self.start, self.end + 1)]
        out = max(ways, key=lambda way: math.hypot(*way.made.values()))
        return out, Part(self.terms, self.page, out.end, self.end)

    def likeness(self, move, stage):
        page, s, is_ahead = self.page, self.sizes.get(move, 0), move in AXES["forward"]
        is_lone_half = not self.halves.get(move, True) and not self.halves.keys() <= set(stage)
        if s < page.least_motion or is_lone_half or (self.is_unclear and move.startswith(ACROSS)):
            return 0
        aside = {*stage, *map(OPPOSITES.get, stage)}
        rival = max([s, *(size for name, size in self.readings.items() if name.split()[0] not in aside)])
        stands_out = clip((s / rival - page.LEAST_SHARE) / (page.FULL_SHARE - page.LEAST_SHARE))
        is_flat = clip((self.flatness - page.DEEP) / (page.FLAT - page.DEEP))
        depth = 1 - (1 - page.near_miss) * is_flat if is_ahead and not self.terms["by_lens"][0] else 1
        return stands_out * min(1, (2 * s if is_ahead else s) / page.full_motion) * depth

    def credit(self, stage):
        if stage == ["fixed"]:
            return clip(3 - 2 * self.out_and_back()[0].largest / self.page.least_motion)

        def earned(move):
            kind, _, side = move.partition("_")
            kinds = ("pan", "tilt", "orbit") if kind == "move" else ("move",) if kind in ACROSS else ()
            kin = AXES["right"] if move == "orbit" else [f"{other}_{side}" for other in kinds]
            of_kin = [self.likeness(k, [k if one == move else one for one in stage]) for k in kin]
            return max([self.likeness(move, stage), *(self.page.near_miss * likeness for likeness in of_kin)])

        keeps_up = mean(self.terms["moving"][self.start : self.end])
        return mean(map(earned, stage)) * min(1, keeps_up / self.page.full_time)

    def name(self):
        least = max(self.page.least_motion, self.page.ALSO_NAMED * self.largest)
        seen = [name for name, size in sorted(self.readings.items(), key=lambda item: -item[1]) if size >= least]
        return " + ".join({"unclear" if self.is_unclear and name.startswith(ACROSS) else name: 0 for name in seen})

    def seen(self):
        out, back = self.out_and_back()
        if self.largest >= max(self.page.least_motion, out.largest / 2):
            return self.name()
        return ", ".join(name for name in (out.name(), back.name()) if name) or "fixed"


def camera_following(terms, page):
    by_number = defaultdict(list)
    for number, move in zip(terms["stage"], terms["asked"], strict=True):
        by_number[number].append(MOVES[int(move)])
    stages, gaps, tracked = [*by_number.values()], len(terms["tracked"]), mean(terms["tracked"])
    part = cache(lambda start, end: Part(terms, page, start, end))
    credit = cache(lambda number, start, end: part(start, end).credit(stages[number]))
    splits = [[*pairwise([0, *inner, gaps])] for inner in combinations(range(1, gaps), len(stages) - 1)]
    splits = [split for split in splits if min(b - a for a, b in split) >= gaps // (3 * len(stages))]
    earned = [(sum(credit(number, *ends) for number, ends in enumerate(split)), split) for split in splits]
    total, split = max(earned, default=(0, [(0, gaps)]))
    seen = ", ".join(name for name, _ in groupby(part(*ends).seen() for ends in split))
    only_fixed = stages == [["fixed"]]
    raw = total / len(stages) if only_fixed or seen != "fixed" else 0
    if terms["subject_only"][0]:
        verdict = "fixed" if seen == "fixed" or tracked < page.LEAST_TRACKED else f"fixed / {seen}"
        return (1, 1, verdict) if only_fixed else (raw, raw * tracked, verdict)
    limit = page.LEAST_CARRIED_IN_DOUBT * mean(terms["unclear"]) if seen == "fixed" else page.LEAST_CARRIED
    if tracked >= page.LEAST_TRACKED and terms["carried"][0] < limit:
        raw, seen = page.near_miss * (1 if only_fixed else raw), "unknown"
    return raw, raw * tracked, "lost" if tracked < page.LEAST_TRACKED else seen


def still(terms, page):
    motion = sorted(terms["changed"])[-2 if len(terms["changed"]) > 3 else -1]
    return (motion, 0, "still") if motion < page.least_share else (motion, 1, "moving")


def first_frame(terms, page):
    t = SimpleNamespace(**{name: values[0] for name, values in terms.items()})

    def unlike(distinct, resemblance):
        return distinct < page.least_distinct and resemblance < page.least_resemblance

    is_aligned = t.distinct >= page.least_distinct and t.overlap >= page.least_overlap
    is_too_fast = "clip_distinct" in terms and unlike(t.clip_distinct, t.clip_resemblance)
    faults = terms.keys() & {"swapped_channels", "greyscale", "negative", "side_by_side"}
    rows = [
        (terms.get("replay") == [1] or faults, "different"),
        (is_aligned and t.ssim >= page.least_ssim and t.resemblance >= page.least_agreement, "verified"),
        (
            t.original_contrast < 2 * page.BLANK_CONTRAST,
            "different" if t.contrast > 8 * page.BLANK_CONTRAST else "inconclusive",
        ),
        (t.contrast < page.BLANK_CONTRAST, "different"),
        (unlike(t.distinct, t.resemblance) and not is_too_fast, "different"),
    ]
    verdict = next((verdict for holds, verdict in rows if holds), "inconclusive")
    return t.ssim, 0 if verdict == "different" else 1, verdict


def printed_rule(method_page):
    """The first rule that the Method page lists. Each member is (metric, weight, low, high)."""
    block = r'(?s)<section[^>]*>\s*<p>(.*?)</p>\s*<dl class="wa-definitions">(.*?)</dl>'
    text, listing = re.search(block, method_page).groups()
    groups = defaultdict(list)
    for title, members in re.findall(r"(?s)<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", html.unescape(listing)):
        for metric, note in re.findall(r'href="(?:metrics/|#)([\w-]+)[^>]*>.*?</a>( \(.*?\))?', members):
            weight, ends = re.search(r"weight ([\d.]+)", note), re.search(r"from (\S+) to ([\d.]+)", note)
            low, high = map(float, ends.groups()) if ends else (0, 100)
            groups[title].append((metric.replace("-", "_"), float(weight[1]) if weight else 1, low, high))
    floor = float(found[1]) / 100 if (found := re.search(r"less than (\d+(?:\.\d+)?)", text)) else 0
    credits = groups.pop("Credit", [])
    return SimpleNamespace(parts=[*groups.values()], credits=credits, floor=floor, geometric="geometric" in text)


def overall(scores, rule):
    """`scores` has those metrics that apply to the video."""

    def applying(members):
        return [(clip((100 * scores[m] - low) / (high - low)), w) for m, w, low, high in members if m in scores]

    def average(weighted):
        total = sum(weight for _, weight in weighted)
        if rule.geometric:
            return math.prod(value ** (weight / total) for value, weight in weighted)
        return sum(value * weight for value, weight in weighted) / total

    parts = [[(rule.floor + (1 - rule.floor) * r, weight) for r, weight in applying(part)] for part in rule.parts]
    credit = math.prod(r for r, _ in applying(rule.credits))
    return 100 * average([(average(part), 1) for part in parts if part]) * credit if any(parts) else None


def check(site):
    """How many rows and Overalls were worked out again, and where they differ from the site's."""
    rule = printed_rule(Path(site, "en/method.html").read_text(encoding="utf-8"))
    videos, checked, differences = defaultdict(lambda: defaultdict(lambda: defaultdict(dict))), 0, []
    for metric, *_ in (member for members in [*rule.parts, rule.credits] for member in members):
        page = printed(site, metric)
        for path in Path(site).glob(f"data/evidence/*/{metric}/*/*.jsonl"):
            for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
                raw, score, verdict = globals()[metric](row["terms"], page)
                videos[path.parts[-4], path.stem][row["sample_id"]][row.get("seed")][metric] = score
                checked += 1
                if math.dist((raw, score), (row["raw"], row["score"])) > 1e-6 or verdict != row.get("verdict"):
                    differences.append(f"{path}: {row['sample_id']}: the page gives {raw}, {score}, {verdict}")
    tables = json.loads(Path(site, "data/leaderboard.json").read_text(encoding="utf-8"))["suites"]
    for (suite, model), cases in videos.items():
        value = mean(mean(overall(scores, rule) for scores in seeds.values()) for seeds in cases.values())
        (shown,) = (row["overall"] for row in tables[suite]["rows"] if row["model"] == model)
        checked += 1
        if abs(value - shown) > 1e-4:
            differences.append(f"{suite}: {model}: the pages give an Overall of {value}, and the table {shown}")
    return checked, differences


if __name__ == "__main__":
    count, found = check(sys.argv[1])
    print(*found, f"{count} figures checked, {len(found)} differ", sep="\n")
    sys.exit(bool(found))

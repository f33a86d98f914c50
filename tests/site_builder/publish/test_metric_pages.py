"""A metric's page gives all that its score depends on, and what it prints is what the code holds."""

import ast
import html
import math
import re
from collections import defaultdict
from functools import cache
from importlib import import_module

import numpy as np
import pytest

from tests.command import run
from tests.folders import PROJECT, configure
from worldatlas import InputError
from worldatlas.metrics.case import Case
from worldatlas.metrics.prompts.subject import unrelated_captions
from worldatlas.metrics.registry import GUARDS, Registry, builtin
from worldatlas.metrics.sampling import Timeline
from worldatlas.site_builder.publish.constants import constants, reached, with_values
from worldatlas.site_builder.resources import prose

PROSE = PROJECT / "site_builder/prose"
WITH_PAGES = [name for name in builtin() if name not in GUARDS]
EVERY_PAGE = sorted(path.relative_to(PROSE / "en").as_posix() for path in (PROSE / "en").rglob("*.md"))
QUOTE = r"\{\{ ([\w.]+)\S* \}\}"
# These lay out an array, cut a batch or keep float32 exact. Another value would give the same score.
LAYOUT = re.compile(
    r"brisque_kernel\.|projection\.(?!LEAST)|similarity\.MIDDLE|persistence\.BATCH|actions\.(STRAFE|TURN)"
)
# These move no score: they choose the words of an explanation, belong to `worldatlas check`, or only make it quicker.
NOT_SCORING = re.compile(r"frame_similarity\.ABRUPT|pose_fit\.|resampling\.|shared_passes\.")
# Numbers that say nothing alone, as they also index, halve and convert; and functions whose others size an array.
PLAIN_NUMBERS = {0, 1, 2, 3, 4, 0.5, 100, 128, 255, 256, 1000}
SIZES_ARRAYS = {"moments", "_shape_table", "normal_equations", "chained_path", "_least_absolute_deviations"}


def short_name(module, name):
    return f"{module.rpartition('.')[2].lstrip('_')}.{name.lstrip('_')}"


def built(site, name, language="en"):
    page = (site / "site" / language / f"{name}.html").read_text(encoding="utf-8")
    return re.search(r"(?s)<article.*</article>", page)[0]


def words(markup):
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", markup).split()))


def printed_constants(markup):
    """By file and name."""
    files = re.findall(r"(?s)<dt><code>(.*?)</code></dt>\s*(?:<dd>(.*?)</dd>)?", markup)
    return {path: dict(re.findall(r"<code>(\w+) = (.*?)</code>", html.unescape(listed))) for path, listed in files}


@cache
def source(language, name):
    (path,) = (PROSE / language).rglob(f"{name}.md")
    return path.read_text(encoding="utf-8")


def within_reach(language, name):
    """The page, those that it links to, and from there any link to or from a shared page, whose name has a hyphen."""

    def links(page):
        text = source(language, page).replace("../method.md#first-frame", "first_frame.md")
        return set(re.findall(r"\]\((?:metrics/)?([\w-]+)\.md", text)) - {"validity"}

    near = {name, "frames-and-terms", *links(name)}
    return near | {other for page in near for other in links(page) if "-" in page + other}


@cache
def quoted(language, page):
    """A name without a file is a parameter, or a constant of the metric's own files."""
    names = re.findall(QUOTE, source(language, page))
    own_files = [base.__module__ for base in builtin()[page].__mro__] if page in builtin() else []
    return {*names, *(short_name(module, name) for module in own_files for name in names)}


@pytest.mark.parametrize("name", WITH_PAGES)
def test_a_page_names_its_file_and_prints_the_values_that_the_code_holds(small, name):
    printed = printed_constants(built(small, f"metrics/{name}"))
    own_file = PROJECT / next(iter(printed))
    assert own_file.parent == PROJECT / "metrics/formulas" and f'    id = "{name}"\n' in own_file.read_text("utf-8")
    assert printed == printed_constants(built(small, f"metrics/{name}", "zh"))
    for path, listed in printed.items():
        names = vars(import_module(f"worldatlas.{path.removesuffix('.py').replace('/', '.')}"))
        for constant, expression in listed.items():
            np.testing.assert_equal(eval(expression, names), names[constant])


def test_a_page_lists_the_motion_models_constants_only_if_its_metric_reads_that(small):
    for name in WITH_PAGES:
        listed = printed_constants(built(small, f"metrics/{name}")).get("metrics/motion/tracking.py")
        assert bool(listed) == hasattr(builtin()[name], "model"), name


def test_no_constant_of_the_measuring_code_is_left_unprinted(small):
    """It finds them in the imported modules, where the site parses their text."""
    printed = set()
    for page in ("method", *(f"metrics/{name}" for name in WITH_PAGES)):
        printed |= {(path, name) for path, listed in printed_constants(built(small, page)).items() for name in listed}
    missing = []
    for package in ("formulas", "guards", "features", "motion", "matching", "prompts"):
        for path in (PROJECT / "metrics" / package).glob("[!_]*.py" if package != "formulas" else "*.py"):
            module = import_module(f"worldatlas.metrics.{package}.{path.stem}")
            assigned = " ".join(re.findall(r"(?m)^([A-Z_\d, ]+)(?::.*)? = ", path.read_text(encoding="utf-8")))
            for name in re.findall(r"\w+", assigned):
                value = getattr(module, name)
                numbers = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
                is_numeric = all(isinstance(number, int | float | np.ndarray) for number in numbers)
                if is_numeric and (f"metrics/{package}/{path.name}", name) not in printed:
                    missing.append(short_name(path.stem, name))
    assert len(printed) > 100 and [name for name in missing if not NOT_SCORING.match(name)] == []


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", builtin())
def test_the_prose_says_what_each_constant_does(name, language):
    """Quote it as {{ file.NAME }}, on the metric's page or on one that this links to."""
    explained = {quote for page in within_reach(language, name) for quote in quoted(language, page)}
    listed = [short_name(*constant[:2]) for of_file in constants(builtin()[name]).values() for constant in of_file]
    missing = [constant for constant in listed if constant not in explained and not LAYOUT.match(constant)]
    assert not missing, " ".join(missing)


def bare_numbers(definition):
    """In the bodies of functions. A class's own numbers are parameters, which the page prints by itself."""
    functions = [node for node in ast.walk(definition) if isinstance(node, ast.FunctionDef)]
    nodes = [node for function in functions for statement in function.body for node in ast.walk(statement)]
    numbers = {node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) in (int, float)}
    return {number for number in numbers - PLAIN_NUMBERS if number > 1e-5}  # smaller ones only guard a division


@pytest.mark.parametrize("name", builtin())
def test_the_prose_gives_each_number_that_is_written_into_a_function(name):
    text = " ".join([*builtin()[name].formulas, *(source("en", page) for page in within_reach("en", name))])
    given = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)}
    given |= {round(float(number) / 100, 9) for number in re.findall(r"(\d+(?:\.\d+)?)(?:%|th percentile)", text)}
    found = {key: bare_numbers(node) - given for key, node in reached(builtin()[name]).items()}
    missing = {short_name(*key): numbers for key, numbers in found.items() if numbers and key[1] not in SIZES_ARRAYS}
    assert not missing, str(missing)


# The pages give these as plain text. Whoever changes one in the code must change it there, and then here.
WRITTEN_INTO_FUNCTIONS = {
    "features.alignment": {1.2, 1.45, 1.75, 2.1, 32, 99.5},
    "features.appearance": {0.1, 5, 8, 9, 20, 25, 40},
    "features.targets": {12},
    "features.input_check": {1.5, 5},
    "features.brisque": {6, 7, 18},
    "features.geometry": {0.999, 2000},
    "features.pixels": {180},
    "formulas.motion_iou": {8, 127},
    "formulas.set_distance": {292},
    "formulas.motion_credit": {0.75},
    "guards.first_frame": {8},
    "matching.framing": {0.002, 0.25, 0.75, 0.8},
    "matching.reference": {0.01, 0.05, 12},
    "matching.repeats": {0.2, 0.25, 0.6, 0.75, 5},
    "matching.similarity": {10},
    "motion.activity": {0.75, 0.9, 12, 50},
    "motion.bundle": {0.001, 0.7, 6, 10, 30},
    "motion.differencing": {5},
    "features.camera_path": {0.03},
    "motion.odometry": {0.001},
    "motion.overlay": {50},
    "motion.patches": {0.75},
    "motion.tracking": {0.6745, 5, 6, 10, 81},
    "motion.window": {0.01, 0.1, 5},
    "sampling": {8, 64},
}


def test_the_numbers_written_into_functions_are_those_that_the_pages_were_checked_against():
    found = defaultdict(set)
    for metric in builtin().values():
        for (module, name), node in reached(metric).items():
            if name not in SIZES_ARRAYS and (numbers := bare_numbers(node)):
                found[module.removeprefix("worldatlas.metrics.")] |= numbers
    assert found == WRITTEN_INTO_FUNCTIONS


def test_the_number_of_captions_is_that_of_their_file():
    assert f"with {len(unrelated_captions())} fixed captions" in source("en", "prompt_credit")


@pytest.mark.parametrize("name", builtin())
def test_a_page_defines_each_stored_term_and_verdict(name):
    page = prose(builtin()[name], "en")
    text = " ".join(source("en", other).partition("\n## ")[2] for other in within_reach("en", name)) + page.body
    assert [term for term in [*page.terms, *page.verdicts] if f"`{term}`" not in text] == []
    assert name in GUARDS or "{#terms}" in page.body


@pytest.mark.parametrize("path", EVERY_PAGE)
def test_both_languages_have_the_same_formulas_constants_and_links(path):
    def outline(language):
        body = (PROSE / language / path).read_text(encoding="utf-8").rpartition("\n---\n")[2]
        pieces = re.findall(r"\{\{ .*? \}\}|`[^`\n]+`|\]\([^)]+\)|\{#[\w-]+\}", body)
        return set(pieces), set(re.findall(r"\d+\.\d+", body)), re.findall(r"(?m)^(?:#+|\||-|\d\.) |^\$\$", body)

    assert outline("zh") == outline("en")


def test_every_quoted_constant_is_filled_in(small):
    pages = [*(small / "site").glob("*/metrics/*.html"), *(small / "site").glob("*/method.html")]
    left = {quote for page in pages for quote in re.findall(QUOTE, page.read_text(encoding="utf-8"))}
    assert len(pages) > 80 and not left


def test_a_quoted_parameter_can_be_a_word():
    assert with_values("On {{ frames }} frames.", builtin()["psnr"](frames="all")) == "On all frames."


def evenly(count, taken):
    taken = count if taken == "all" else min(taken, count)
    return [round(step * (count - 1) / max(taken - 1, 1)) for step in range(taken)]


def keyframes(metric, count, fps):
    wanted = metric.per_second * max(min(count / fps, 44), count / fps / 2)
    return evenly(count, max(22 * math.ceil(wanted / 22) + 1, metric.frames))


def window_middles(metric, count, fps):
    samples = [math.floor(step * max(fps / 4, 1)) for step in range(count)]
    samples = [index for index in samples if index < count]
    last = round(samples[-1] / fps / metric.window) - 1
    windows = [[index for index in samples if min(index / fps // metric.window, last) == w] for w in range(last + 1)]
    return [window[len(window) // 2] for window in windows]


def among(frames, taken):
    return [frames[position] for position in evenly(len(frames), taken)]


# What each rule on the pages says, by words that only that rule has.
SAMPLING_RULES = {
    "of those, the anchors": lambda metric, count, fps: among(evenly(count, metric.frames), metric.anchor_count),
    r"\min(\mathtt{frames}, N)": lambda metric, count, fps: evenly(count, metric.frames),
    "paired with the reference": lambda metric, count, fps: evenly(count, metric.frames),
    "Every frame is used": lambda metric, count, fps: [*range(count)],
    "Only the first frame": lambda metric, count, fps: [0],
    "the first and the last": lambda metric, count, fps: [0, count - 1],
    "keyframes": lambda metric, count, fps: among(keyframes(metric, count, fps), metric.frames),
    r"\max(f / 4,\ 1)": window_middles,
    r"\mathtt{per\_second} \times": lambda metric, count, fps: evenly(
        count, max(metric.frames, round(metric.per_second * count / fps))
    ),
}


@pytest.mark.parametrize("name", WITH_PAGES)
def test_what_a_page_says_of_sampling_is_what_the_sampler_does(small, name):
    metric, case = builtin()[name](), Case(sample_id="any")
    said = words(re.search(r'(?s)class="wa-sampling".*?</table>', built(small, f"metrics/{name}"))[0])
    rule = next(rule for phrase, rule in SAMPLING_RULES.items() if phrase in said)
    for count, fps in (5, 8), (49, 8), (240, 24), (1100, 25), (1500, 25), (6000, 30):
        if Timeline(count, fps).lasts(metric.least_duration()):
            assert metric.indices(Timeline(count, fps), case) == rule(metric, count, fps)
        if "keyframes" in said:
            assert metric.model(case).keyframes(Timeline(count, fps)) == keyframes(metric, count, fps)
    assert f"1440 frames at 24 fps {len(rule(metric, 1440, 24))} {rule(metric, 1440, 24)[0]}" in said
    try:
        on_all, *_ = Registry().configure([name], {name: {"frames": "all"}}, "benchmark.yml")
    except InputError:
        assert "does not accept frames: all" in said
    else:
        takes_all = len(on_all.indices(Timeline(99, 8), case)) == 99 and metric.frames != "all"
        assert "does not accept" not in said and ("frames: all takes every frame" in said) == takes_all


PLUGIN = """
from worldatlas import FrameFeature, Metric, Score

FULL_CONTRAST, _SHARES = 60 + 4, (0.25, 0.5)
TOKEN = "hidden-1234"
HIDDEN_PORT = 8080


class Contrast(FrameFeature):
    def measure(self, frame):
        return float(frame.grey.std())


class Vivid(Metric):
    id = "vivid"
    gain: float = 1
    prose = {
        "en": "Full at {{ FULL_CONTRAST }}, times {{ gain }}, from {{ SHARES[0]:% }}. {{ TOKEN }} {{ gain[3] }}",
        "zh": "---\\nsampling: 只取两帧。\\n---",
    }

    def indices(self, timeline, case):
        return [0, timeline.frame_count // int(case.sample_id) - 1]

    def features(self, case):
        return {"contrast": Contrast()}

    def reduce(self, terms):
        return Score(min(terms["contrast"]), min(1, self.gain * min(terms["contrast"]) / FULL_CONTRAST))
"""


def test_a_plugins_page_prints_the_numbers_that_it_quotes_and_no_more_of_its_code(scored):
    (scored / "vivid.py").write_text(PLUGIN)
    configure(scored, plugins=["vivid.py"], metrics={"vivid": {"gain": 1.5}})
    run("build", scored, mkdocs=False)
    page = (scored / "site/en/metrics/vivid.html").read_text(encoding="utf-8")
    assert "Full at 64, times 1.5, from 25%. {{ TOKEN }} {{ gain[3] }}" in page
    assert printed_constants(page) == {"vivid.py": {}}
    assert "hidden" not in page.lower() and "wa-sampling" not in page
    assert "只取两帧。" in (scored / "site/zh/metrics/vivid.html").read_text(encoding="utf-8")

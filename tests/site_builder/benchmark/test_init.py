"""`init` on files as generators leave them. It goes by names alone, so all but the last tests' files are empty."""

import csv
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests import clips
from tests.command import run
from tests.folders import MODELS, NO_NETWORKS, configure, contents, published_rows, write_manifest, write_table
from tests.site_builder.benchmark.test_patterns import touch
from worldatlas.site_builder.benchmark.folder import open_benchmark

PROMPTS = [
    "A cat naps on a sunny wall.",
    "A boat, 2.5 m long, drifts past a 24/7 shop by the harbour wall",
    "A cat naps on a sunny wall while snow falls",
    "一只熊猫在竹林里慢慢地吃竹子",
]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prompts.txt").write_text("\n".join(PROMPTS) + "\n", encoding="utf-8")


def make(*names):
    touch(Path(), *names)


def understood(root="b", by="prompt"):
    """For each file, as a build reads the drafted folder: its model, its case and its seed."""
    benchmark = open_benchmark(Path(root))
    cases = {(case.suite, case.sample_id): case.column(by) for case in benchmark.cases}
    return {
        path.relative_to(Path.cwd()).as_posix() + "/" * path.is_dir(): (
            model,
            cases[suite, video.sample_id],
            video.seed,
        )
        for (suite, model), videos in benchmark.outputs.videos.items()
        for video, path in videos.items()
    }


def options_offered(*arguments):
    before = contents(Path())
    said = run("init", "b", *arguments, code=2).err
    assert contents(Path()) == before and not Path("b").exists()
    return offered(said)


def offered(said):
    return [shlex.split(option) for option in re.findall(r"pick it with (.*)", said)]


def plain(prompt):
    return prompt.replace("/", "")


LAYOUTS = {
    "vbench": lambda n, prompt, seed: f"{plain(prompt)}-{seed}.mp4",
    "a slash makes a folder": lambda n, prompt, seed: f"{prompt}-{seed}.mp4",
    "by dimension": lambda n, prompt, seed: f"{['colour', 'human_action'][n % 2]}/{plain(prompt)}-{seed}.mp4",
    "cut and stamped": lambda n, prompt, seed: (
        f"t2v-14B_1280*720_{plain(prompt).replace(' ', '_')[:40]}_seed{seed}_20250301_1{n}0{seed}59.mp4"
    ),
    "numbered and cut": lambda n, prompt, seed: f"{n + 1:03}_{plain(prompt)[:20]}_{seed}.mp4",
    "numbered": lambda n, prompt, seed: f"samples/sample_{n:04}_{seed}.mp4",
    "seeds as folders": lambda n, prompt, seed: f"seed_{seed}/{n + 1}.npz",
    "cases as folders": lambda n, prompt, seed: f"{n:02}/seed{seed}/video.mp4",
    "comfyui": lambda n, prompt, seed: f"prompt{n}_{seed:05}_.webp",
    "frames": lambda n, prompt, seed: f"{n}_seed{seed}/frames/",
    "hashed": lambda n, prompt, seed: f"{n}-s{seed}-{hash((n, seed)) % 16**8:x}.mov",
}
BY_POSITION = ("numbered and cut", "numbered", "seeds as folders", "comfyui", "hashed")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_video_reaches_its_prompt_and_seed(layout):
    expected = {
        f"runs/m/{LAYOUTS[layout](number, prompt, seed)}": ("m", prompt, seed)
        for number, prompt in enumerate(PROMPTS)
        for seed in (1, 2)
    }
    make(*expected, "runs/m/log.txt", "runs/m/.DS_Store")
    for root, folder in (("c", "runs"), ("d", "runs/m")):
        arguments = ["--outputs", folder, "--prompts", "prompts.txt"]
        run("init", root, *arguments, *(options_offered(*arguments)[0] if layout in BY_POSITION else ()))
        assert understood(root) == expected


def test_it_says_what_it_understood_and_left_out():
    make(*(f"b/outputs/m/v_{number}_seed7.mp4" for number in (0, 1, 3)), "b/outputs/m/grid.mp4")
    Path("prompts.txt").rename("b/prompts.txt")
    said = run("init", "b", "--count-from", "0").out
    for line in (
        "4 case(s): 4 with prompt",
        "m: 3 video(s) for 3 of 4 case(s), with seed(s) 7",
        "at outputs/m/v_{index}_seed{seed}.mp4",
        'v_0_seed7.mp4 is a_cat_naps_on_a_sunny_wall ("A cat naps on a sunny wall."), seed 7',
        "no video for a_cat_naps_on_a_sunny_wall_while_snow",
        "Left out 1 file(s): b/outputs/m/grid.mp4",
    ):
        assert line in said
    before = understood()
    with Path("b/cases.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    write_table(Path("b/cases.csv"), rows[::-1])
    assert understood() == before
    assert open_benchmark(Path("b")).config.reference_frames == "all"


@pytest.mark.parametrize(
    ("names", "readings"),
    [
        (["1.mp4", "2.mp4", "3.mp4"], [(1, None), (0, None)]),
        ([f"{case}_{seed}.mp4" for case in range(4) for seed in (3, 2, 1, 0)], [(0, 3), (3, 0)]),
        ([f"{case}-{seed}.mp4" for case in range(2) for seed in (3, 2, 1, 0)], [(3, 0), (0, 3)]),
        ([f"{case}_{kind}.mp4" for case in range(4) for kind in ("gen", "gt")], [(0, None), None, (0, None)]),
        ([f"{case}_step{step}.mp4" for case in range(4) for step in (10, 20)], [(0, 10)]),
        ([f"ComfyUI_{number:05}_.mp4" for number in range(1, 9)], [(0, None)]),
    ],
)
def test_it_asks_and_each_option_picks_its_reading(names, readings):
    """A reading is the first file's case and seed."""
    make(*(f"m/{name}" for name in names))
    arguments = ["--outputs", "m", "--prompts", "prompts.txt"]
    picked = []
    for number, option in enumerate(options_offered(*arguments)):
        run("init", f"b{number}", *arguments, *option)
        first = understood(f"b{number}").get(f"m/{names[0]}")
        picked.append(first and (PROMPTS.index(first[1]), first[2]))
    assert picked == readings


@pytest.mark.parametrize("form", ["{}-{}.mp4", "{:03}_{}.mp4", "prompt_{}/sample_{}.mp4", "p{}_{:05}_.mp4"])
def test_with_as_many_seeds_as_cases_it_asks_which_number_is_the_case(form):
    names = {f"m/{form.format(case, seed)}": ("m", PROMPTS[case], seed) for case in range(4) for seed in range(4)}
    make(*names)
    arguments = ["--outputs", "m", "--prompts", "prompts.txt"]
    run("init", "b", *arguments, *options_offered(*arguments)[0])
    assert understood() == names


def test_models_may_share_each_case_s_folder():
    make(*(f"runs/{case}/{model}.mp4" for case in range(4) for model in ("wan", "cog")))
    arguments = ["--outputs", "runs", "--prompts", "prompts.txt"]
    run("init", "b", *arguments, *options_offered(*arguments)[-1])
    assert understood()["runs/2/wan.mp4"] == ("wan", PROMPTS[2], None) and len(understood()) == 8


def test_on_a_terminal_it_puts_the_question(monkeypatch):
    make("m/1.mp4", "m/2.mp4")
    answers = iter(["0", "7", "2"])
    monkeypatch.setattr("worldatlas.site_builder.cli.init._has_terminal", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda _: next(answers))
    run("init", "b", "--outputs", "m", "--prompts", "prompts.txt", code=2)
    assert not Path("b").exists()
    assert "2) {index+1}.mp4" in run("init", "b", "--outputs", "m", "--prompts", "prompts.txt").out
    assert understood()["m/1.mp4"] == ("m", PROMPTS[0], None)


def test_without_a_list_the_names_give_the_cases():
    make(*(f"runs/{model}/{name}_{number}.mp4" for model in "mn" for name in ("cat", "dog") for number in (1, 2)))
    assert options_offered("--outputs", "runs") == [["--suffix", "seed"], ["--suffix", "case"]]
    run("init", "b", "--outputs", "runs", "--suffix", "seed")
    run("init", "c", "--outputs", "runs", "--suffix", "case")
    assert understood("b", "sample_id")["runs/n/dog_2.mp4"] == ("n", "dog", 2)
    assert understood("c", "sample_id")["runs/n/dog_2.mp4"] == ("n", "dog_2", None)
    make(*(f"vbench/{prompt}-{seed}.mp4" for prompt in PROMPTS[::2] for seed in (0, 1)))
    run("init", "d", "--outputs", "vbench")
    assert understood("d")[f"vbench/{PROMPTS[2]}-1.mp4"] == ("vbench", PROMPTS[2], 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.txt", "\ufeffA cat\r\n\r\nA dog, asleep\r\nA cat\r\n"),
        ("p.json", '["A cat", "A dog, asleep"]'),
        (
            "p.json",
            '[{"prompt_en": "A cat", "dimension": ["a"], "auxiliary_info": {}}, {"prompt_en": "A dog, asleep"}]',
        ),
        ("p.json", '{"x": "A cat", "y": {"caption": "A dog, asleep", "prompt": "A dog, asleep"}}'),
        ("p.json", '{"version": 1, "prompts": ["A cat", "A dog, asleep"]}'),
        ("p.jsonl", '{"caption": "A cat"}\n{"caption": "A dog, asleep"}\n'),
        ("p.csv", "ID;Text\nx;A cat\ny;A dog, asleep\n"),
    ],
)
def test_lists_of_prompts(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")
    make("m/0.mp4", "m/1.mp4")
    run("init", "b", "--outputs", "m", "--prompts", name, "--count-from", "0")
    assert understood() == {"m/0.mp4": ("m", "A cat", None), "m/1.mp4": ("m", "A dog, asleep", None)}


def test_inputs_references_and_poses_are_paired_by_name_or_in_order():
    make(*(f"{start}{name}{end}" for name in "wxyz" for start, end in [("in/", ".jpg"), ("gt/", "_gt.mp4")]))
    make(*(f"{start}{name}{end}" for name in "wxyz" for start, end in [("cams/", ".txt"), ("m/out_", ".jpg.mp4")]))
    arguments = ["--outputs", "m", "--inputs", "in", "--references", "gt", "--poses", "cams", "--prompts"]
    assert options_offered(*arguments, "prompts.txt") == [["--pair-in-order"]]
    run("init", "b", *arguments, "prompts.txt", "--pair-in-order")
    listed = [{"image_name": f"{name}.jpg", "prompt_en": prompt} for name, prompt in zip("wxyz", PROMPTS, strict=True)]
    Path("info.json").write_text(json.dumps(listed[::-1]))
    run("init", "c", *arguments, "info.json")
    for root in "bc":
        assert understood(root)["m/out_x.jpg.mp4"] == ("m", PROMPTS[1], None)
        benchmark = open_benchmark(Path(root))
        assert benchmark.cases[1].file_names == ["../in/x.jpg", "../gt/x_gt.mp4", "../cams/x.txt"]
        assert "ssim" in {metric.id for metric in benchmark.metrics}


def test_logs_of_actions_are_found_and_timed_text_is_kept():
    make("b/actions/cave.json", "b/actions/hill.json", "b/outputs/m/cave.mp4", "b/outputs/m/hill.mp4")
    run("init", "b")
    assert understood(by="actions")["b/outputs/m/hill.mp4"] == ("m", "actions/hill.json", None)
    make("truth/cave/action.json", "truth/hill/action.json", "m/cave/video.mp4", "m/hill/video.mp4")
    run("init", "c", "--outputs", "m", "--actions", "truth")
    assert understood("c", by="actions")["m/hill/video.mp4"] == ("m", "../truth/hill/action.json", None)
    Path("keys.csv").write_text("sample_id,prompt,actions\ncave,A cave,forward 2s\nhill,A hill,left 1s\n")
    run("init", "d", "--outputs", "m", "--prompts", "keys.csv")
    assert understood("d", by="action_text")["m/hill/video.mp4"] == ("m", "left 1s", None)


def test_numbers_are_not_taken_for_inputs_without_asking():
    make("in/1.png", "in/2.png", "in/3.png", "m/0.mp4", "m/1.mp4", "m/2.mp4", "n/001.mp4", "n/002.mp4", "n/003.mp4")
    assert len(options_offered("--outputs", "m", "--inputs", "in")) == 2
    run("init", "b", "--outputs", "n", "--inputs", "in")
    assert understood(by="input_image")["n/002.mp4"] == ("n", "../in/2.png", None)


def test_folders_of_input_images_are_clips_or_suites():
    make("in/a/", "in/b/", "m/a.mp4", "m/b.mp4", "n/a/v_0.mp4", "n/a/v_1.mp4", "n/b/v_0.mp4", "n/b/v_1.mp4")
    clips_option, suites_option = options_offered("--inputs", "in")
    run("init", "b", "--outputs", "m", "--inputs", "in", *clips_option)
    run("init", "c", "--outputs", "n", "--inputs", "in", *suites_option)
    assert understood("b", "input_video")["m/b.mp4"] == ("m", "../in/b", None)
    assert understood("c", "input_image")["n/b/v_0.mp4"] == ("n", "../in/b/0.png", None)


def test_models_get_names_of_their_own():
    folders = ["a/final", "b2/final", "ckpt_50k/samples", "x"]
    make(*(f"{folder}/{number}.mp4" for folder in folders for number in range(4)))
    options = [word for folder in folders[:3] for word in ("--outputs", folder)]
    run("init", "b", "--prompts", "prompts.txt", *options, "--videos", "ours=x")
    assert {model for model, _, _ in understood().values()} == {"a_final", "b2_final", "ckpt_50k", "ours"}


def test_a_model_is_named_as_ratings_name_it_however_its_folder_spells_accents():
    make(*(f"{folder}/{number}.mp4" for folder in ("runs/mode\u0300le", "runs/other") for number in range(4)))
    run("init", "b", "--prompts", "prompts.txt", "--outputs", "runs")
    assert {model for model, _, _ in understood().values()} == {"mod\u00e8le", "other"}
    run("remove", "b", "mod\u00e8le")
    assert {model for model, _, _ in understood().values()} == {"other"}


def test_an_entry_of_physics_iq_s_list_may_lack_its_video_s_name():
    entries = [{"generated_video_name": "a.mp4", "description": "One"}, {"description": "Two"}]
    Path("p.json").write_text(json.dumps(entries))
    run("init", "b", "--prompts", "p.json")
    assert [case.sample_id for case in open_benchmark(Path("b")).cases] == ["a", "two"]


def test_a_folder_that_fits_no_case_is_left_out_unless_it_was_asked_for():
    make(*(f"runs/m/{number}.mp4" for number in range(4)), "runs/figures/teaser.mp4")
    assert "Left out figures" in run("init", "b", "--outputs", "runs", "--prompts", "prompts.txt").out
    said = run("init", "c", "--outputs", "runs/m", "--outputs", "runs/figures", "--prompts", "prompts.txt", code=2).err
    assert "cannot tell which case a file such as runs/figures/teaser.mp4 is for" in said


def test_the_true_videos_can_be_ranked_beside_the_models():
    make(*(f"{folder}/{name}.mp4" for folder in ("runs/m", "runs/truth") for name in "xy"))
    run("init", "b", "--outputs", "runs", "--references", "runs/truth")
    run("init", "c", "--outputs", "runs", "--references", "runs/truth", "--outputs", "runs/truth")
    assert [{model for model, _, _ in understood(root).values()} for root in "bc"] == [{"m"}, {"m", "truth"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"id": "a", "prompt": "One"}, {"id": "a", "prompt": "Two"}]', "duplicate id 'a'"),
        ('[{"words": "One"}]', "it has words, and none is named prompt"),
        ('[{"prompt": "One", "image": "absent.png"}]', "cannot find absent.png"),
        ("[1]", "item 1: should be a prompt"),
    ],
)
def test_a_bad_list_of_prompts_is_named_and_nothing_is_written(text, message):
    Path("p.json").write_text(text)
    assert message in run("init", "b", "--prompts", "p.json", code=2).err and not Path("b").exists()


def test_formulas_and_yaml_in_prompts_and_names_stay_text():
    prompts = ['=HYPERLINK("x")', "- a list, with: colons", "'=quoted", "two\nlines", "../up"]
    model = "no: {a} *b #c 'd' \"e\""
    Path("p.json").write_text(json.dumps(prompts))
    make(*(f"runs/{model}/~{{{number}}}.mp4" for number in range(len(prompts))))
    run("init", "b", "--outputs", "runs", "--prompts", "p.json")
    assert list(understood().values()) == [(model, prompt, None) for prompt in prompts]
    with Path("b/cases.csv").open(encoding="utf-8") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "-"))]


def test_what_exists_is_kept_and_the_lines_to_add_are_shown():
    write_table(Path("b/cases.csv"), [{"sample_id": name} for name in ("cat", "dog")])
    Path("b/benchmark.yml").write_text("title: Mine\n")
    make("m/cat_00001_.mp4", "m/dog_00001_.mp4")
    before = contents(Path("b"))
    said = run("init", "b", "--outputs", "m").out
    assert "never overwritten" in run("init", "b", "--prompts", "prompts.txt").out
    assert contents(Path("b")) == before
    Path("b/benchmark.yml").write_text(said[said.index("models:") :])
    assert understood(by="sample_id")["m/dog_00001_.mp4"] == ("m", "dog", 1)


def test_no_empty_table_hides_the_cases_of_a_manifest_in_another_docs_folder():
    write_manifest(Path("b"), {"examples": [{"sample_id": "cat", "prompt": "A cat"}]})
    Path("b/docs").rename("b/pages")
    Path("b/benchmark.yml").write_text("docs: pages\n")
    run("init", "b")
    assert [case.sample_id for case in open_benchmark(Path("b")).cases] == ["cat"]


def test_three_generators_are_ranked_by_init_and_build_alone():
    prompts = ["The camera pans right across a room.", "Pan right, past a desk", "A slow pan to the right: dusk"]
    Path("prompts.txt").write_text("\n".join(prompts))
    for number, prompt in enumerate(prompts):
        for seed in (0, 1):
            steady, drifting, fading = (change(clips.pan(number + 3 * seed)) for change in MODELS.values())
            clips.save(Path(f"runs/steady/{prompt}-{seed}.mp4"), steady)
            clips.save(Path(f"runs/drifting/samples/seed_{seed}/sample_{number:04}.mp4"), drifting)
            Path("runs/fading").mkdir(exist_ok=True)
            np.savez(f"runs/fading/prompt{number + 1}_{seed + 1:05}_.npz", frames=fading, fps=12)
    generated = contents(Path("runs"))

    arguments = ["--outputs", "runs", "--prompts", "prompts.txt"]
    run("init", "b", *arguments, *options_offered(*arguments)[0])
    configure(Path("b"), metrics=NO_NETWORKS)
    run("build", "b", mkdocs=False)

    rows = published_rows(Path("b/site"))
    assert next(iter(rows)) == "steady" and all(rows[model]["rank"] for model in MODELS)
    assert len(understood()) == 18 and contents(Path("runs")) == generated
    assert "No differences." in run("audit", "b/site").out


def test_a_removed_model_is_left_out_and_asks_no_question():
    make("b/outputs/kept/cat.mp4", "b/outputs/kept/dog.mp4", "b/outputs/gone/first.mp4", "b/outputs/gone/second.mp4")
    write_table(Path("b/cases.csv"), [{"sample_id": "cat"}, {"sample_id": "dog"}])
    Path("b/removed.txt").write_text("gone\n")
    said = run("init", "b").out
    assert "1 model(s)" in said and "removed.txt lists gone" in said


@pytest.mark.parametrize("pattern", [None, "runs/{sample_id}_out", "runs/{sample_id}_out.*"])
def test_an_animated_png_is_a_video_wherever_any_kind_is_sought(pattern):
    write_table(Path("b/cases.csv"), [{"sample_id": name} for name in ("p1", "p2", "p3")])
    first, *others = map(Image.fromarray, clips.pan(count=3))
    Path("b/runs").mkdir()
    for name in ("p1", "p2"):
        first.save(f"b/runs/{name}_out.png", save_all=True, append_images=others)
    first.save("b/runs/p3_out.png")
    if pattern:
        configure(Path("b"), models={"runs": {"videos": pattern}})
    else:
        Path("b/runs/p3_out.png").unlink()
        run("init", "b", "--outputs", "b/runs")
    assert understood(by="sample_id") == {f"b/runs/{name}_out.png": ("runs", name, None) for name in ("p1", "p2")}

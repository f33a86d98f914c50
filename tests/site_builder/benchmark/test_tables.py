"""Cases, historical files and benchmark.yml, as Excel, Windows and people save them."""

import csv
import io
import json

import pytest

from tests.command import run
from tests.folders import BACKGROUND, COLOUR, PROJECT, STYLE
from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.folder import open_benchmark

IDS = ["00012", "1e5", "NA", "湖泊", "null"]
CASES = [["sample_id", "input_image", "prompt"], *([name, "in/a.png", '向左摇; "slowly",\n1.5 m'] for name in IDS)]
HISTORY = [["suite", "model", "metric", "score"], ["s", "007", STYLE, "86.77"], ["s", "模型", COLOUR, "5"]]


def table(rows, delimiter=",", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


SAVINGS = {
    "byte-order mark": lambda rows: "\ufeff" + table(rows),
    "CRLF": lambda rows: table(rows).replace("\n", "\r\n"),
    "semicolons": lambda rows: table(rows, ";").replace("86.77", "86,77"),
    "Excel's sep line": lambda rows: "sep=;\n" + table(rows, ";"),
    "tabs": lambda rows: table(rows, "\t"),
    "all quoted": lambda rows: table(rows, quoting=csv.QUOTE_ALL),
    "header case": lambda rows: table([[f" {name.replace('_', ' ').title()} " for name in rows[0]], *rows[1:]]),
    "empty rows": lambda rows: table([rows[0], [], *rows[1:], [""] * len(rows[0]), []]),
    "a title": lambda rows: table([["Results, July", ""], [], *rows]),
    "more columns": lambda rows: table([["", *row[::-1], "notes", ""] for row in rows]),
    "full-width digits": lambda rows: table(rows).replace("86.77", "\uff18\uff16\uff0e\uff17\uff17"),
    "a stray quote in a title": lambda rows: '"Results\n' + table(rows),
    "a comma in the header": lambda rows: table([["Size (B, total)", *rows[0]], *(["14", *row] for row in rows[1:])]),
    "a line break in the header": lambda rows: table([["Size\n(B)", *rows[0]], *(["14", *row] for row in rows[1:])]),
    "a line break in a name": lambda rows: table([[name.replace("_", "\n") for name in rows[0]], *rows[1:]]),
    "joined files": lambda rows: table(rows[:2]) + "\ufeff" + table([rows[0], *rows[2:]]),
    "no last line end": lambda rows: table(rows).rstrip(),
}


def write(root, **files):
    (root / "historical").mkdir(exist_ok=True)
    names = {"cases": "cases.csv", "history": "historical/a.csv", "config": "benchmark.yml"}
    for name, text in ({"cases": table(CASES), "history": table(HISTORY)} | files).items():
        (root / names[name]).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def refusal(root, **files):
    with pytest.raises(InputError) as raised:
        open_benchmark(write(root, **files))
    return str(raised.value)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_every_way_of_saving_reads_alike(save, tmp_path):
    benchmark = open_benchmark(write(tmp_path, cases=save(CASES), history=save(HISTORY)))
    assert [[case.sample_id, case.input_image, case.prompt] for case in benchmark.suites["default"]] == sorted(
        CASES[1:]
    )
    assert [(row.model, row.score) for row in benchmark.summaries] == [("007", 86.77), ("模型", 5)]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    ("file", "text"), [("cases", table(CASES)), ("history", table(HISTORY)), ("config", "title: 榜")]
)
def test_another_encoding_is_told_how_to_save(file, text, encoding, tmp_path):
    assert "save it as UTF-8" in refusal(tmp_path, **{file: text.encode(encoding)})


@pytest.mark.parametrize("score", ["NaN", "inf", "100.01", "-1", "8_6", "86.7.7", "high"])
def test_a_bad_score_is_refused_with_its_line(score, tmp_path):
    assert "a.csv, line 4: score" in refusal(tmp_path, history=table([*HISTORY, ["s", "m", STYLE, score]]))


@pytest.mark.parametrize(
    "date", ["2026/7/28", "28.07.2026", "7/28/2026", "28-Jul-2026", "July 28, 2026", "2026年7月28日"]
)
def test_a_date_that_has_one_reading(date, tmp_path):
    history = table([[*HISTORY[0], "date"], [*HISTORY[1], date]])
    assert open_benchmark(write(tmp_path, history=history)).summaries[0].date == "2026-07-28"


def test_a_blank_score_is_not_0(tmp_path):
    history = table([*HISTORY, ["s", "blank", STYLE, ""], ["s", "zero", STYLE, "0"]])
    scores = {row.model: row.score for row in open_benchmark(write(tmp_path, history=history)).summaries}
    assert (scores["blank"], scores["zero"]) == (None, 0)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"history": table([HISTORY[0], ["s", "m", STYLE, "0.87"]])}, "line 2: no score in this file is above 1"),
        ({"history": table(HISTORY).replace("86.77", "86,77")}, "line 2: more cells than the header"),
        ({"history": table([*HISTORY, ["s", "007", STYLE, "50"]])}, "another score for the same cell"),
        ({"history": f"suite,model,metric,score,date\ns,m,{STYLE},5,01/02/2026"}, "ambiguous; write YYYY-MM-DD"),
        ({"history": f"suite,model,metric,score,date\ns,m,{STYLE},5,2026/7/2-8"}, "not understood; write YYYY-MM-DD"),
        ({"cases": table(CASES).replace("prompt", "promt")}, "did you mean 'prompt'"),
        ({"cases": table(CASES).replace("sample_id", "id")}, "the header lacks sample_id"),
        ({"cases": 'sample_id,input_image\na,"a.png\nb,b.png\n'}, "check the quotes"),
        ({"cases": "sample_id,input_image\na,a.png\nsample_id,prompt\nb,A cat\n"}, "line 3: a second header"),
        ({"cases": "sample_id,input_image\n../a,a.png\n"}, "line 2: sample_id"),
        ({"cases": "sample_id,input_image,camera_path\na,a.png,pan_lef\n"}, "did you mean 'pan_left'"),
        ({"config": "titel: A"}, "did you mean 'title'"),
        ({"config": "overall: [style_consistancy]"}, f"did you mean '{STYLE}'"),
        ({"config": f"metrics: {{{STYLE}: {{sise: 128}}}}"}, "did you mean 'size'"),
        ({"config": "title: A\ntitle: B"}, "line 2: 'title' is given twice"),
        ({"config": "metrics:\n\tpsnr: {}"}, "line 2"),
        ({"config": "metrics: {still: false}"}, "is a guard"),
        ({"config": f"docs: {'x' * 300}"}, "manifest.json: File name too long"),
        ({"config": "format: 2"}, "format"),
        ({"config": "models: {m: {link: 'javascript:alert(1)'}}"}, "https://"),
    ],
)
def test_a_mistake_is_named(files, message, tmp_path):
    assert message in refusal(tmp_path, **files)


def test_config_as_people_type_it(tmp_path):
    text = f"\ufefftitle: 2026\r\noverall: {BACKGROUND}, control\r\nmodels:\r\n  0012:\r\n  no:\r\nsuites:\r\n"
    benchmark = open_benchmark(write(tmp_path, config=text + f"metrics:\r\n  psnr:\r\n  {STYLE}: off\r\n"))
    assert (benchmark.config.title["zh"], list(benchmark.config.models)) == ("2026", ["0012", "no"])
    control = ["camera_following", "rotation_error", "translation_error", "action_accuracy", "action_latency"]
    control += ["prompt_alignment", "input_fidelity"]
    assert benchmark.overall_rule("default").parts == {"listed": [BACKGROUND, *control]}
    assert {"psnr", STYLE} & {metric.id for metric in benchmark.metrics} == {"psnr"}


def test_a_worldatlas_manifest_lists_cases(tmp_path):
    entry = {"sample_id": "a", "suite": "s", "path": "in\\a.jpg", "prompt_target": "Pan.", "prediction_stem": "a_out"}
    (tmp_path / "cases.jsonl").write_text(json.dumps(entry | {"motion_category": None, "width": 640}) + "\r\n\r\n")
    (tmp_path / "outputs/m").mkdir(parents=True)
    (tmp_path / "outputs/m/a_out.mp4").touch()
    benchmark = open_benchmark(tmp_path)
    (case,) = benchmark.suites["s"]
    assert (case.input_image, case.prompt, case.prompt_source) == ("in/a.jpg", "Pan.", "prompt_target")
    assert benchmark.outputs.videos == {("s", "m"): {("a", None): tmp_path / "outputs/m/a_out.mp4"}}


def test_the_demo_carries_the_published_figures_unchanged(shared):
    name = "worldatlas-2026-07-28.csv"
    ours, published = (
        (folder / name).read_text().split() for folder in (PROJECT / "data/historical", shared("published"))
    )
    assert sorted(ours) == sorted(published)


def test_init_overwrites_nothing(tmp_path):
    run("init", tmp_path / "new")
    assert "size: " in (tmp_path / "new/benchmark.yml").read_text()
    write(tmp_path, config="title: Mine")
    for options in ([], ["--demo"]):
        run("init", tmp_path, *options)
        assert [(tmp_path / name).read_text() for name in ("benchmark.yml", "cases.csv")] == [
            "title: Mine",
            table(CASES),
        ]

"""The tool and the site at a real benchmark's size, and at ten times that."""

import shutil
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import Options, Timed, show, timed
from benchmarks.synthetic import CASES, MODELS, write_benchmark
from worldatlas.metrics.evidence.hashes import sha256
from worldatlas.site_builder.publish.server import local_socket, preview_server

# From the event until the frame after the table has changed.
_UNTIL_PAINTED = """async (action) => {
  const body = document.querySelector(".wa-table tbody");
  const anything = { childList: true, attributes: true, subtree: true };
  const changed = new Promise((done) => new MutationObserver(done).observe(body, anything));
  const start = performance.now();
  const [selector, value, event] = action;
  const control = document.querySelector(selector);
  if (value) control.value = value;
  control.dispatchEvent(new Event(event, { bubbles: true }));
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def full_size(folder: Path, _options: Options) -> None:
    benchmark = write_benchmark(folder / "benchmark", MODELS, with_videos=True)
    after_one = _build_after_one_new_model(benchmark, folder / "aside")
    rebuilt = _digests(benchmark / "site")
    for kept in ("videos", "scores", "models"):
        shutil.rmtree(benchmark / ".cache" / kept)
    full, _ = _build_and_audit(benchmark, MODELS)
    show("build after one new model", f"{after_one.seconds:.0f} s, {after_one.total_mb:.0f} MB")
    show("as a share of the full build", f"{after_one.seconds / full.seconds:.2f}")
    show("its files are identical", str(rebuilt == _digests(benchmark / "site")))
    _browse(benchmark / "site")


def three_seeds(folder: Path, _options: Options) -> None:
    benchmark = write_benchmark(folder / "benchmark", MODELS, with_videos=False, seeds=3)
    _build(benchmark, f"{MODELS} x {CASES:,} x 3 seeds")


def growth(folder: Path, _options: Options) -> None:
    small, large = (
        _build_and_audit(write_benchmark(folder / str(models), models, with_videos=False), models)
        for models in (MODELS, 10 * MODELS)
    )
    for name, before, after in zip(("build", "audit"), small, large, strict=True):
        show(
            f"{name} at ten times the rows",
            f"{after.seconds / before.seconds:.1f}x time, {after.total_mb / before.total_mb:.1f}x memory",
        )


def _build_after_one_new_model(benchmark: Path, aside: Path) -> Timed:
    """The model comes with its evidence, so no scoring is timed. Its name sorts first, and so moves every other's."""
    model = min(path.name for path in (benchmark / "outputs").iterdir())
    paths = [benchmark / "outputs" / model, *(benchmark / "evidence").rglob(f"{model}.jsonl")]
    aside.mkdir()
    moved = {path: path.rename(aside / str(number)) for number, path in enumerate(paths)}
    time.sleep(2)  # hashes of files written just now are not remembered
    timed("build", benchmark)
    for path, waiting in moved.items():
        waiting.rename(path)
    return timed("build", benchmark)


def _digests(site: Path) -> dict[Path, str]:
    return {path: sha256(path) for path in site.rglob("*") if path.is_file()}


def _build(benchmark: Path, name: str) -> Timed:
    build = timed("build", benchmark)
    size = sum(path.stat().st_size for path in (benchmark / "site").rglob("*") if path.is_file())
    show(f"{name}: build", f"{build.seconds:.0f} s, {build.total_mb:.0f} MB; the site is {size / 1e6:.0f} MB")
    return build


def _build_and_audit(benchmark: Path, models: int) -> tuple[Timed, Timed]:
    build, audit = _build(benchmark, f"{models} x {CASES:,}"), timed("audit", benchmark / "site")
    show(f"{models} x {CASES:,}: audit", f"{audit.seconds:.0f} s, {audit.total_mb:.0f} MB")
    return build, audit


def _browse(site: Path) -> None:
    with local_socket(0) as listener, sync_playwright() as playwright:
        server = preview_server(site)
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for language in ("en", "zh"):
            context, sizes = browser.new_context(viewport={"width": 1440, "height": 900}), []
            context.on(
                "response",
                lambda response, sizes=sizes: sizes.append((response.url, int(response.headers["content-length"]))),
            )
            page = context.new_page()
            page.goto(f"{address}/{language}/leaderboard.html", wait_until="networkidle")
            loaded = sum(size for url, size in sizes if "plotly" not in url)
            show(f"{language}: leaderboard before charts, uncompressed", f"{loaded / 1e3:.0f} kB")
            actions = {
                "sort": ["th[data-sort=sharpness_retention]", "", "click"],
                "slice": ["select[data-filter]", "b0-slice0", "change"],
                "search": ["[data-state=model]", "synthetic-01", "input"],
            }
            times = [f"{page.evaluate(_UNTIL_PAINTED, action):.0f} ms" for action in actions.values()]
            show(f"{language}: {', '.join(actions)}", ", ".join(times))
        server.should_exit = True

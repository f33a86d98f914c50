"""What the manifest's vetoes keep out of a site, a kit, a study or a figure."""

from collections.abc import Iterable
from functools import cached_property

from worldatlas.metrics.surface.model import Case
from worldatlas.site_builder.benchmark.folder import Benchmark


class Vetoes:
    """Files are known by their digests, so that a copy in another case is hidden too."""

    def __init__(self, benchmark: Benchmark, of_cases_only: bool = False) -> None:
        """A site shows the pictures of a vetoed model or suite, so it counts only the vetoes that name a case."""
        self._evidence = benchmark.evidence
        # One that names a metric is about that metric's examples alone.
        vetoes = [veto for veto in benchmark.manifest.vetoes if veto.metric is None]
        self._vetoes = [veto for veto in vetoes if veto.sample_id is not None or not of_cases_only]
        ids = {veto.sample_id for veto in self._vetoes}
        cases = [case for case in benchmark.cases if case.sample_id in ids and self._match(case.suite, case.sample_id)]
        self.case_files = {digest for case in cases for digest in self._digests(case).values()}

    @cached_property
    def videos(self) -> set[str]:
        hashes = set()
        for suite, model in self._evidence.suites_and_models() if self._vetoes else ():
            records = self._evidence.of_model(suite, model).records.values()
            hashes |= {record.video_sha256 for record in records if self._match(suite, record.sample_id, model)}
        return hashes

    def hide_case(self, case: Case, shown_columns: Iterable[str]) -> bool:
        shows_vetoed_file = any(self._digests(case).get(column) in self.case_files for column in shown_columns)
        return shows_vetoed_file or self._match(case.suite, case.sample_id)

    def _match(self, suite: str, sample_id: str, model: str | None = None) -> bool:
        """Without a model, only a veto of the whole case matches."""
        of_suite = (veto for veto in self._vetoes if veto.suite in (None, suite))
        return any(veto.sample_id in (None, sample_id) and veto.model in (None, model) for veto in of_suite)

    def _digests(self, case: Case) -> dict[str, str]:
        return self._evidence.case_files[case.suite].by_case[case.sample_id]

"""The measurements that ship with the package must be those of today's metrics and today's Overall."""

import re

import pytest

from benchmarks.known_answers import LEFT_OUT
from benchmarks.probe import PARAMETERS
from worldatlas.metrics.overall import overall_rule
from worldatlas.metrics.registry import GUARDS, LARGE_NETWORKS, builtin
from worldatlas.site_builder.resources import LANGUAGES, catalogue
from worldatlas.site_builder.validity.figures import shipped_figures
from worldatlas.site_builder.validity.idle import SUBMISSIONS
from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, MEANT_FOR, profile, shipped_probes


def is_signature_of(metric, signature):
    """Whatever the weights' digests."""
    today = re.escape(metric.signature(dict.fromkeys(metric.networks(), "DIGEST")))
    return re.fullmatch(today.replace("DIGEST", "[0-9a-f]{16}"), signature) is not None


def test_the_figures_are_those_of_todays_default_overall():
    figures, advice = shipped_figures(), "measure them again: python -m benchmarks.validity FOLDER"
    metrics = {name: found() for name, found in builtin().items()}
    assert figures.rule == overall_rule(list(metrics.values())), advice
    assert [name for name in figures.rule.metrics if not is_signature_of(metrics[name], figures.signatures[name])] == []
    assert [*figures.idle, *figures.slowed_unasked] == list(SUBMISSIONS), advice


@pytest.mark.parametrize("name", [name for name in builtin() if name not in (LEFT_OUT, *GUARDS, *LARGE_NETWORKS)])
def test_a_metric_has_a_current_curve(name):
    probes = shipped_probes()
    found, metric = profile(name, probes), builtin()[name](**PARAMETERS.get(name, {}))
    assert found and is_signature_of(metric, probes[found.source].signatures[name]), "python -m benchmarks.probe FOLDER"
    if name in MEANT_FOR:
        assert found.responses[MEANT_FOR[name]].verdict in ("sees", "uneven")


def test_every_fault_is_seen_on_filmed_clips():
    filmed = {"real": shipped_probes()["real"]}
    profiles = [profile(name, filmed) for name in filmed["real"].signatures]
    assert all(any(found.responses[fault].verdict == "sees" for found in profiles) for fault in FAULTS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_fault_and_idle_submission_is_defined(language):
    keys = {*(f"fault_is.{name}" for name in FAULTS + CHANGES), *(f"idle_is.{name}" for name in SUBMISSIONS)}
    assert keys <= catalogue(language).keys()

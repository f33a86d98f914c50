"""Scoring videos outside any benchmark. It leaves out the evidence, which is slow to import."""

from worldatlas.metrics.runner.execute import execute
from worldatlas.metrics.standalone.scorer import Scorer
from worldatlas.metrics.standalone.video_result import VideoResult

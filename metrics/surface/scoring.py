"""Having videos scored."""

from worldatlas.metrics.features.pose_fit import misfit
from worldatlas.metrics.runner.evaluate import Report, evaluate, shard_of
from worldatlas.metrics.runner.execute import execute, in_processes
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.runner.readers import reader_pool
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome
from worldatlas.metrics.standalone.video_result import VideoResult

"""What a command needs to start a worker before it imports the rest."""

from worldatlas.metrics.runner.processes import early_worker
from worldatlas.metrics.runner.settings import Settings

"""Which videos are read today as they were when evidence of format 1 was written."""

from pathlib import Path

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.decoding import CODECS_THAT_REPORT_DAMAGE
from worldatlas.metrics.media.frame_folder import FrameFolder
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.media.webp import AnimatedWebp


def read_as_in_format_1(path: Path) -> bool:
    """True only where the frames and the verdict are certain to be the same. It reads the file, but does not decode it.

    Format 1 showed a held frame once, ignored VP8's and VP9's alpha, and missed gaps and some damage.
    """
    try:
        video = open_video(path)
    except (VideoError, OSError):
        return False
    if isinstance(video, ContainerVideo):
        return not video.holds and video.codec in CODECS_THAT_REPORT_DAMAGE
    if isinstance(video, AnimatedWebp):
        return not video.holds
    return isinstance(video, FrameFolder)

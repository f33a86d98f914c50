"""Reading and writing videos, images and poses."""

from worldatlas.metrics.matching.conditioning import read_clip, without_input_video
from worldatlas.metrics.media.case_cache import switch_case
from worldatlas.metrics.media.encoding import encode_h264, rewrite_image, rewrite_video
from worldatlas.metrics.media.frame_folder import frame_files
from worldatlas.metrics.media.images import IMAGE_SUFFIXES, open_image, read_image, resize, scale, to_rgb
from worldatlas.metrics.media.timing import LazyFrame
from worldatlas.metrics.media.video import ARRAY_SUFFIXES, VIDEO_SUFFIXES, Video, check_count, is_video_file, open_video
from worldatlas.metrics.poses.formats import read_pose_file

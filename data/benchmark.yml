format: 1
title: WorldAtlas
description:
  en: Scores for video and world models that you can trace to their videos and recompute.
  zh: 视频与世界模型的评测结果：每个数字都能追溯到具体视频，并可自行复算。
docs: ../docs
demo: true # renders the controls on first use

suites:
  controls:
    title: { en: Controls, zh: 对照组 }
    controls: true
    description:
      en: Rendered from scikit-image's photographs. “steady” does just what each case asks; the others have the fault or trick that they are named after.
      zh: 由 scikit-image 自带的照片渲染而成。steady 完全按用例的要求运动；其余各行带有其名称所示的缺陷或偷懒手法，如 blur（模糊）、slideshow（幻灯片）。
  image_static:
    title: { en: Published results, zh: 已发表结果 }
    # The default Overall needs the videos, so these rows get the mean of their consistency figures.
    overall: [style_consistency, background_consistency, brightness_distribution_consistency, color_temperature_constraint]
    description:
      en: The WorldAtlas image_static leaderboard as OpenEnvision published it (MIT licence). We hold no per-video evidence for these figures, so none is ranked.
      zh: OpenEnvision 发布的 WorldAtlas image_static 榜单（MIT 许可）。我们没有这些数字的逐视频证据，因此均不参与排名。

metrics:
  style_consistency: { size: 128 }
  # The controls are short, so the dearer metrics sample fewer frames than their default 12.
  subject_consistency: { frames: 4 }
  temporal_flickering: {}
  segment_continuity: {}
  psnr: { frames: 4 }
  ssim: { frames: 4 }
  prompt_alignment: {}
  input_fidelity: {}
  motion_magnitude: {}
  epipolar_error: { frames: 6 }
  epipolar_inlier_rate: { frames: 6 }
  feature_match_coverage: { frames: 6 }
  photometric_consistency: {}
  revisit_consistency: {}

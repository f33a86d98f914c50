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
      en: Synthetic clips with one known fault each, rendered from scikit-image's photographs. They show what the metrics see, and say nothing about any model. The default Overall measures consistency alone, so wrong_way, whose camera goes the opposite way, is caught only by the Control columns.
      zh: 由 scikit-image 自带照片渲染的合成片段，每组只带一种已知缺陷。它们用来展示各项指标能看到什么，与任何模型的优劣无关。默认的总分只衡量一致性，所以镜头方向完全相反的 wrong_way 只会在“可控性”各列中暴露。
  image_static:
    title: { en: Published results, zh: 已发表结果 }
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
  camera_following: {}
  prompt_alignment: {}
  input_fidelity: {}
  motion_magnitude: {}
  epipolar_error: { frames: 6 }
  epipolar_inlier_rate: { frames: 6 }
  feature_match_coverage: { frames: 6 }
  photometric_consistency: {}
  revisit_consistency: {}

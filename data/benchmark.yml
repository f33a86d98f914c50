format: 1
title: WorldAtlas
description:
  en: Scores for video and world models that you can trace to their videos and recompute.
  zh: 视频与世界模型的评测结果：每个数字都能追溯到具体视频，并可自行复算。
docs: ../docs
demo: true # renders the controls on first use
filters: [task, scene]

suites:
  controls:
    title: { en: Controls, zh: 对照组 }
    controls: true
    description:
      en: Rendered from scikit-image's photographs. The cases ask for camera moves, poses, keys, a text prompt or a 10-second rollout. “steady” does just what is asked, and each of the others has one fault.
      zh: 由 scikit-image 自带的照片渲染而成。用例分别要求运镜、相机位姿、按键操作、文本提示词或 10 秒的长视频。“无缺陷”完全按要求运动，其余各行各带一种缺陷。
  image_static:
    title: { en: Published results, zh: 已发表结果 }
    # The default Overall needs the videos, so these rows get the mean of their consistency figures.
    overall: [style_consistency, background_consistency, brightness_distribution_consistency, color_temperature_constraint]
    description:
      en: The WorldAtlas image_static leaderboard as OpenEnvision published it (MIT licence). We hold no per-video evidence for these figures, so none is ranked.
      zh: OpenEnvision 发布的 WorldAtlas image_static 榜单（MIT 许可）。我们没有这些数字的逐视频证据，因此均不参与排名。

models:
  steady:
    name: { zh: 无缺陷 }
    description: { en: "Does just what each case asks.", zh: "完全按用例的要求运动。" }
  colour_drift:
    name: { zh: 颜色漂移 }
    description: { en: "Red slowly turns green, and green blue.", zh: "红色逐渐变绿，绿色逐渐变蓝。" }
  blur:
    name: { zh: 模糊 }
    description: { en: "Starts softer than its input, and blurs further.", zh: "开头就比输入图像模糊，之后越来越模糊。" }
  warp:
    name: { zh: 扭曲 }
    description: { en: "Wobbles as no rigid scene could.", zh: "画面扭动，刚性场景不可能如此。" }
  flicker:
    name: { zh: 闪烁 }
    description: { en: "Each frame is up to 30% brighter or darker.", zh: "每一帧随机变亮或变暗，最多 30%。" }
  scene_cut:
    name: { zh: 场景跳变 }
    description: { en: "Cuts to another photograph after a fifth of its length.", zh: "播放到五分之一处时跳到另一张照片。" }
  lagging:
    name: { zh: 响应滞后 }
    description: { en: "The camera does everything late, by a fifth of the clip.", zh: "镜头的每个动作都晚了片长的五分之一。" }
  wrong_way:
    name: { zh: 方向相反 }
    description: { en: "The camera does the opposite of what is asked.", zh: "镜头的运动与要求相反。" }
  half_length:
    name: { zh: 时长减半 }
    description: { en: "Ends halfway.", zh: "只播放到一半就结束。" }
  frozen_after_30:
    name: { zh: 中途冻结 }
    description: { en: "Freezes after 30% of its length.", zh: "播放到 30% 处后画面冻结。" }

titles:
  tags:
    task: { en: Task, zh: 任务 }
  values:
    task:
      camera_move: { en: Camera move, zh: 运镜 }
      poses: { en: Camera poses, zh: 相机位姿 }
      actions: { en: Keyboard actions, zh: 按键操作 }
      text_to_video: { en: Text to video, zh: 文生视频 }
      long_rollout: { en: Long rollout, zh: 长视频 }
    scene: { cat: { zh: 猫 }, coffee: { zh: 咖啡 }, motorcycle: { zh: 摩托车 }, rocket: { zh: 火箭 } }

metrics:
  style_consistency: { size: 128 }
  # The controls are short, so the dearer metrics sample fewer frames than their default 12.
  background_consistency: { frames: 7 }
  scene_persistence: { frames: 7 }
  prompt_credit: { frames: 7 }
  subject_consistency: { frames: 3 }
  temporal_flickering: {}
  segment_continuity: {}
  psnr: { frames: 4 }
  ssim: { frames: 4 }
  prompt_alignment: { frames: 7 }
  input_fidelity: {}
  motion_magnitude: {}
  epipolar_error: { frames: 6 }
  epipolar_inlier_rate: { frames: 6 }
  feature_match_coverage: { frames: 6 }
  photometric_consistency: {}
  revisit_consistency: {}

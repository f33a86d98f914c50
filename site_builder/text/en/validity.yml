fault:
  blur: Blur
  noise: Noise
  hue_drift: Hue drift
  fade: Fade
  flicker: Flicker
  style_drift: Style drift
  cut: Cuts
  warp: Warp
  freeze: Freeze
  black_out: Black-out
  soft_start: Soft start
  re_encoding: Re-encoded
  resolution: Half size
  frame_rate: Half rate
probe:
  title: What each metric sees
  lead: Sound videos were given one fault at a time, at four strengths, and scored again. Published formulas stay as published, so a weakness is shown here and left to another metric.
  heat_map: Metrics against faults
  reading: "The large figure is the mean change of score at full strength, in points out of 100. The small one is the rank correlation of score with strength, averaged over videos. Bold means the metric sees the fault: a fall of {points} points or more, with a correlation of −{correlation} or lower. A frame marks the fault that the metric is meant for. A plus sign means that the fault raises the score."
  faults: Faults
  changes: Should not matter
  curves: Each curve is the mean score as one fault grows from nothing to full strength; the figure is the change in points.
  sees: sees it
  uneven: uneven fall
  blind: blind
  rewards: rewards it
  source_own: Measured on {count} of this benchmark's videos.
  source_real: Measured at default parameters on {count} world-model videos from Microsoft's LatentSpatialMemory project page (MIT licence).
  source_controls: Measured at default parameters on {count} of the demo's steady controls.
  unprobed: "Not probed:"
  misses: Misses
  miss: "{metric} falls short on the fault that it is meant for ({fault}): {change} points, correlation {correlation}."
  unseen: "No metric measured here sees this fault steadily: {fault}."
  all_seen: Every fault is seen by at least one metric.
  correlations: How the metrics correlate
  correlations_text: Spearman's rank correlation over all of this benchmark's scored videos. Two metrics near 1 say much the same thing.
  too_few: Too few videos are scored here to correlate the metrics.

language: English
separator: ", "
footer: Built with worldatlas, an independent implementation of the WorldAtlas metrics.
theme:
  default: Switch to dark mode
  slate: Switch to light mode
nav:
  home: Home
  leaderboard: Leaderboard
  explore: Evidence
  metrics: Metrics
  method: Method
  manual: Manual
  search: Search
home:
  eyebrow: Video and world model benchmark
  lead: Every number here can be traced to its videos and recomputed, or is marked as one that cannot.
  open_leaderboard: Open the leaderboard
  submit: Submit a model
  count_videos: videos with evidence
  count_metrics: metrics measured
  count_verified: verified cells
  count_historical: historical cells
  all_rows: All {count} rows
  check: Check any number yourself
  trace: Trace it
  trace_text: A cell opens its evidence, down to one video's per-frame curve, its hash and the command that scores it again.
  audit: Audit the site
  audit_text: One command recomputes every score, interval and rank from a copy of this site.
  rescore: Rescore the videos
  rescore_text: With the videos at hand, the audit also checks every hash and scores a sample afresh.
dimension:
  quality: Quality
  quality_text: Does the picture hold up over time?
  control: Control
  control_text: Did the model do what was asked?
  geometry: Geometry
  geometry_text: Is it one world that holds together?
  other: Other published columns
status:
  verified: Verified
  verified_text: every case has current evidence
  partial: Partial
  partial_text: some cases are missing or failed
  historical: Historical
  historical_text: a published summary, with no per-video evidence
  mismatch: Mismatch
  mismatch_text: our evidence differs from the published figure
  missing: Missing
  missing_text: neither evidence nor a summary
  reported: Self-reported
  reported_text: scored by its author, not yet rescored here
board:
  intro: Scores run from 0 to 100, and higher is better. Hover over, tap or focus a cell to see what it rests on.
  how: How ranks are made
  search: Find a model
  only_verified: Verified only
  hide_reported: Hide self-reported
  download: Download
  all_cases: All cases
  any: All
  columns: Columns
  rank: Rank
  unranked: Unranked
  model: Model
  control: Control
  overall: Overall
  overall_is: "Overall is the mean of {metrics}; a still video, or one that starts from another picture, counts 0."
  overall_is_historical: "Overall is the mean of the published {metrics}."
  left_out: "Left out, as no row has it: {metrics}."
  stills_allowed: This suite allows still videos, so they keep their scores.
  parts: "{used} of {listed} metrics"
  in_overall: in Overall
  definition: definition
  about: About {metric}
  digest: Cite these results by their data digest
  no_rows: No row matches these filters.
  chart: Compare on
  chart_note: Bars are 95% intervals. Hollow marks have no complete evidence.
rank:
  exact: Rank {rank} by Overall, on {cases} cases. It differs from every other ranked row by more than noise.
  range: Rank {rank} by Overall, on {cases} cases. Allowing for noise, it could be anywhere from {low} to {high}.
  historical: Not ranked, because its Overall rests on published summaries and not on per-video evidence.
  partial: Not ranked, because some cases have no current score.
  missing: Not ranked, because it has no Overall.
  zeroed: Not ranked, because more than half of its videos are still or start from another picture.
  short_partial: incomplete
  short_zeroed: most videos count 0
tip:
  complete: "{scored} of {expected} videos have current evidence."
  partial: Only {scored} of {expected} videos have a score, and this is their mean.
  historical: This is a published summary without matching per-video evidence. It cannot be recomputed here.
  historical_overall: It is the mean of the row's {count} cells that count towards Overall.
  progress: Our own evidence covers {scored} of {expected} videos so far.
  gaps: "Without a score: {gaps}."
  gap: "{count} {reason}"
  bounds: With the rest, it could end anywhere from {low} to {high}.
  interval: "95% interval: {low} to {high}."
  overall: Each video's mean on the Overall metrics, averaged over cases.
  zeroed: "{count} count 0: {still} still, {different} starting from another picture."
  none_zeroed: No video counts 0 for being still or starting from another picture.
  reported: Its author scored these videos. The arithmetic was checked, but they have not been rescored here.
  mismatch: The published figure is {published}; the evidence, with the same signature, gives {ours}. The cell shows ours.
  agrees: It agrees with the published {published}, which has the same signature.
  not_comparable: A published summary gives {published}, with another signature or none, so the two are not comparable.
  error_ref: "Published mean raw error: {value}."
  samples: The summary covers {count} cases.
  source: "Source: {source}. Date: {date}."
  not_given: not given
  open_evidence: Open the evidence
  open_source: Open the source
missing:
  weights: Not measured, because the weights {weights} could not be fetched or read. Setting metrics.{metric}.weights in benchmark.yml to a local file fixes it.
  no_evidence: No video has a score, and no summary was published.
  unpublished: No summary was published for this cell, and it is not measured here.
  error_ref: Only a mean raw error was published. Each video's error must be converted before averaging, so no score follows from it.
  no_overall: There is no Overall, as none of its metrics has a value here.
reason:
  no_video: with no video
  unscored: not scored yet
  undecodable: unreadable
  truncated: cut off
  too_short: shorter than 2 frames
  too_large: over the size limit
  case_file: lacking a readable input or reference
  timeout: out of time
  crash: lost to a crash
  changed: changed while being scored
  error: stopped by an error
field:
  sample_id: Case
  suite: Suite
  style: Style
  environment: Environment
  scene: Scene
  prompt: Prompt
  prompt_source: Prompt source
metric:
  index_lead: Each metric scores a video from 0 to 1. Its page gives the formula, the parameters in force, what it cannot see, and verified examples.
  unused: Available, and not measured here
  unused_text: A benchmark turns these on by naming them in benchmark.yml.
  diagnostic: diagnostic
  parameters: Parameters in force
  parameter: Parameter
  value: Value
  meaning: Meaning
  signature: Signature
  sampling: "Of a video's N frames, T = min(frames, N) are taken at indices round(i(N−1)/(T−1)). WorldAtlas's pages speak of each decoded frame, but its published scores use 12; frames: all scores every one."
  cost: "Cost: "
  cost_link: How this was timed
  rule: On the leaderboard
  rule_text: A cell is 100 times the mean of its videos' scores. Each video's score is worked out first and then averaged; an averaged raw figure is never turned into a score.
  in_overall: This metric counts towards Overall.
  not_in_overall: This metric does not count towards Overall here.
parameter:
  frames: How many frames are sampled, $T$
  weights: A Hugging Face repository or a local file; the signature holds a digest of the tensors
  anchors: even spreads the anchors over the sampled frames; seeded is WorldAtlas's draw, which can skip frame 0
  anchor_count: How many anchors, $A$
  anchor_seed: The seed of seeded anchors
  steepness: The steepness $\lambda$
  decay: How fast later frames lose weight, $\alpha$
  brisque: opencv, or piq for piq's features and the regressor file named in weights
  brisque_bad: The BRISQUE of a frame too flat to be fitted
  dead_zone: Differences from the local mean below this count as 0, which keeps BRISQUE stable
  max_width: Frames are shrunk to at most this width
  keypoints: The most SIFT keypoints in a frame
  ratio: The ratio test for matches
  ransac_px: How far, in pixels, an inlier may lie from the fit
  min_matches: With fewer matches or inliers, a pair of frames counts as unmatched
  long_side: Frames are resized to this long side
  track_side: The long side at which corners are tracked
term:
  distance: Style distance from the first anchor
  to_previous: Similarity to the previous frame
  to_first: Similarity to the first frame
  to_prompt: Similarity to the prompt
  brisque: BRISQUE (lower is better)
  gradient_cosine: Gradient cosine to the first frame
  energy: Gradient energy
  difference: Mean difference from the previous frame
  cut: A cut starts here
  psnr: PSNR in dB
  ssim: SSIM
  motion: Motion since the previous frame
  residual: Error left after warping
  error: Median epipolar error in pixels
  inliers: Inliers
  matches: Matches
  keypoints: Keypoints
  from_start: Distance from the starting view
  overlap: Overlap
  tracked: Tracked
  shift_x: Picture shift to the right
  shift_y: Picture shift downwards
  zoom: Zoom
  keystone: Keystone
  parallax: Parallax
  asked: Moves asked for, by number
card:
  heading: Examples
  intro: Each pair is one case with two results that differ by at least {gap} on this metric. Neither is still, and every build verifies the pair again.
  manifest: Audit manifest, with hashes, scores and matching figures
  input: Input image
  verified: input verified · same benchmark case · gap {gap}
  no_prompt: None was recorded.
  high: Higher
  low: Lower
  no_preview: No preview. The video lies beyond the site's media budget, or was not at hand.
  note: Both first frames passed geometric matching against the input ({high} and {low} distinct points). The labels compare this metric only.
  play: Play in step
  pause: Pause
  progress: Position in the clips
  none_unmeasured: There is no example, because no video has a score on this metric.
  none_one_model: There is no example, because no case has scores from two models.
  none_unverified: There is no example, because no case has two moving videos, scored here, whose first frames are both verified against the input.
  none_small_gap: There is no example, because no two verified videos of one case differ by {gap} or more.
  none_vetoed: There is no example, because the maintainer vetoed every valid pair.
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
explore:
  needs_script: This page needs JavaScript. The evidence is also published as plain files, listed in
  nothing: No suite here has per-video evidence.
  failed: This view could not be loaded.
  unknown: "This site has no {name}, so another view is shown."
  cell: Scores
  case: Case
  model: Model
  versus: Head to head
  views: Views
  metric: Metric
  against: Against
  score: Score
  note: Note
  distribution: Distribution of scores
  mean: Mean
  interval: 95% interval
  scored: Scored
  status: Status
  worst_first: Every case, worst first
  find_case: Find a case
  more: Show {count} more
  frame: Frame
  frames: Frame indices
  hash: Video SHA-256
  first_frame: First frame
  motion: Share of pixels that move
  terms: Per-frame terms
  term: Curve
  command: Recompute it, in the benchmark's folder
  copy: Copy
  copied: Copied
  all_results: Every result on this case
  evidence_file: Evidence file
  no_score: "No score: {reason}"
  not_applicable: not applicable
  still: still, counts 0 in Overall
  different: another picture, counts 0 in Overall
  first_verified: verified against the input
  first_inconclusive: inconclusive
  first_different: a different picture
  film_strip: Film strip
  organisation: Organisation
  link: Link
  shape: Videos
  shape_text: "{width}×{height}, {fps} fps, {frames} frames, {seconds} s ({count})"
  strengths: Strengths by slice
  slice: Slice
  cases: Cases
  from_overall: Against its Overall
  no_slices: The cases have no style, environment or scene to slice by.
  worst: Worst cases
  difference: Difference
  won_lost: Cases won–lost
  ahead: "{one} is ahead of {other} by more than noise."
  tied: "{one} and {other} are apart only by noise."
  untested: These two are not both ranked, so their difference is not tested.
  widest: Cases where they differ most
  alone: There is no other model to compare with.

metric:
  index_lead: Each metric scores a video from 0 to 1, which the leaderboard shows out of 100. Its page gives the formula, the parameters in force, what it cannot see, and example videos.
  unused: Available, and not measured here
  unused_text: A benchmark turns these on by naming them in benchmark.yml.
  unused_notice: "This site does not measure this metric. To turn it on, name it under metrics in benchmark.yml, as below, and build again."
  idle_notice: This metric is turned on, but applies to none of this site's cases or videos. The text below says what it needs.
  chip_heading: “{short}” in tables
  chip_unmeasured: not measured here
  all: See all metrics
  default_parameters: Default parameters
  diagnostic: diagnostic
  parameters: Parameters in force
  parameter: Parameter
  value: Value
  meaning: Meaning
  signature: Signature
  shared: Shared methods
  source: "Source files and constants:"
  constants: These are the files that the metric's code runs through. Each of worldatlas's own is listed with the numeric constants that the metric reaches in it, as they were read from the code when this site was built.
  cost: "Cost: "
  cost_link: Measured times
  rule: On the leaderboard
  rule_text: The table shows the mean of the videos' scores, out of 100. Each video is scored first; a mean of raw figures is never turned into a score.
  signature_is: "Scores can be compared only if they have the same signature:"
sampling:
  title: Frames
  even: >-
    Of a video's $N$ frames, $T = \min(\mathtt{frames}, N)$ are taken, evenly spaced.
  anchors: >-
    Of a video's $N$ frames, $T = \min(\mathtt{frames}, N)$ are taken, evenly spaced. Only
    $A = \min(\mathtt{anchor\_count}, T)$ of those, the [anchors](frames-and-terms.md#anchors), are scored.
  every: Every frame is used.
  first: Only the first frame is scored.
  keyframes: >-
    The camera and the scene are measured on all of the [motion model's keyframes](motion-model.md#keyframes). Evidence
    lists $T$ of them, evenly spaced: `frames`, or all if there are fewer. The table is for a case without `actions`.
  actions: >-
    The camera is measured on the [motion model's keyframes](motion-model.md#keyframes), which in a case with `actions` are all
    the frames, unless their rate is very high. The terms cover every step from one frame to the next, however few frames
    evidence lists.
  pairs: >-
    Frames are [paired with the reference's](reference-alignment.md#pairing), without the conditioning frames. $T$ of the
    pairs are compared, evenly spaced: `frames`, or all if there are fewer. The table is for a reference of the same length
    and a case without an input; in any other, the term `frame` or `ends` names the frames.
  all_accepted: "The setting `frames: all` takes every frame."
  all_refused: "This metric does not accept `frames: all`."
  more: "[Frames, terms and notation](frames-and-terms.md) gives the details."
  video: Example video
  count: Frames listed in evidence
  indices: Their indices
  example: "{frames} frames at {fps} fps"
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
card:
  heading: Examples
  intro: Each pair is one case with two results whose scores, from 0 to 1, differ by at least {gap} on this metric. Neither is still, and where the case has an input, both start from it. A pair is left out if this site's raters prefer its lower video. Every build checks this again.
  manifest: The examples as JSON, with hashes and scores
  input_image: Input image
  input_video: Conditioning clip
  reference_video: Reference (ground truth)
  verified: input verified · same benchmark case · gap {gap}
  same_prompt: same prompt · same benchmark case · gap {gap}
  no_prompt: None was recorded.
  high: Higher
  low: Lower
  no_preview: No preview of this video is published.
  prompt_note: This case has no input to match, so the two videos share only their prompt. “Higher” and “Lower” refer to this metric only.
  note: "Both videos start from the input: their first frames share {high} and {low} distinct feature points with it. “Higher” and “Lower” refer to this metric only."
  play: Play together
  pause: Pause
  progress: Position in the clips
  none_unmeasured: There is no example, because no video has a score on this metric.
  none_one_model: There is no example, because no case has scores from two models.
  none_unverified: There is no example, because no case has two moving videos, scored here, that both start from its input where it has one.
  none_small_gap: There is no example, because no two suitable videos of one case differ by {gap} or more.
  none_raters: There is no example, because for each case with a wide enough gap, this site's raters prefer its lowest video on some question.
  reason: Why it scores lower
  none_vetoed: There is no example, because the maintainer vetoed every valid pair.
  raw: "{label}: {value}"

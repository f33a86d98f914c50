metric:
  index_lead: Each metric scores a video from 0 to 1, which the leaderboard shows out of 100. Its page gives the formula, the parameters in force, what it cannot see, and example videos.
  unused: Available, and not measured here
  unused_text: A benchmark turns these on by naming them in benchmark.yml.
  diagnostic: diagnostic
  parameters: Parameters in force
  parameter: Parameter
  value: Value
  meaning: Meaning
  signature: Signature
  sampling: Of a video's N frames, T = min(frames, N) are taken, evenly spaced at indices round(i(N−1)/(T−1)). Setting frames to “all” scores every one. WorldAtlas's pages speak of each decoded frame, but its published scores use 12.
  cost: "Cost: "
  cost_link: Measured times
  rule: On the leaderboard
  rule_text: The table shows the mean of the videos' scores, out of 100. Each video is scored first; a mean of raw figures is never turned into a score.
  in_overall: This metric counts towards Overall.
  not_in_overall: This metric does not count towards Overall here.
  signature_is: "Scores can be compared only if they have the same signature:"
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
  keystone: Turn to the left, from the picture's keystone
  parallax: Parallax
  asked: Moves asked for, by number
  changed: Share of pixels that have changed
  distinct: Distinct points in common with the input
  resemblance: Resemblance to the input
  contrast: Contrast of the first frame
  original_contrast: Contrast of the input
card:
  heading: Examples
  intro: Each pair is one case with two results whose scores, from 0 to 1, differ by at least {gap} on this metric. Neither is still, and where the case has an input, both start from it. Every build checks this again.
  manifest: The examples as JSON, with hashes and scores
  input_image: Input image
  input_video: Given clip
  reference_video: Reference (the truth)
  verified: input verified · same benchmark case · gap {gap}
  same_prompt: same prompt · same benchmark case · gap {gap}
  no_prompt: None was recorded.
  high: Higher
  low: Lower
  no_preview: No preview of this video is published.
  failed: A video could not be loaded. Press play to try again.
  prompt_note: This case has no input to match, so the two videos share only their prompt. “Higher” and “Lower” refer to this metric only.
  note: "Both videos start from the input: their first frames share {high} and {low} distinct feature points with it. “Higher” and “Lower” refer to this metric only."
  play: Play together
  pause: Pause
  progress: Position in the clips
  none_unmeasured: There is no example, because no video has a score on this metric.
  none_one_model: There is no example, because no case has scores from two models.
  none_unverified: There is no example, because no case has two moving videos, scored here, that both start from its input where it has one.
  none_small_gap: There is no example, because no two suitable videos of one case differ by {gap} or more.
  none_vetoed: There is no example, because the maintainer vetoed every valid pair.
  raw: "{label}: {value}"

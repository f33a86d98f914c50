explore:
  needs_script: This page needs JavaScript. The evidence is also published as plain files, listed in
  nothing: No suite here has per-video evidence.
  loading: Loading…
  failed: This could not be loaded.
  video_failed: A video could not be loaded.
  unknown: "This site has no {name}, so another view is shown."
  cell: By score
  case: By case
  model: By model
  versus: Head to head
  views: Views
  metric: Metric
  version: Version
  filter: Show
  all_cases: All cases
  tag_value: "{tag}: {value}"
  against: Against
  score: Score
  out_of_100: Score out of 100
  scale: Scores run from 0 to 100, and higher is better.
  definition: How {metric} is worked out
  distribution: How many cases got each score
  mean: Mean score
  mean_raw: Mean in its own unit
  raw_interval: 95% interval in that unit
  interval: 95% interval
  seed_spread: Standard deviation between seeds
  scored: Cases scored
  status: Status
  by_score_ascending: Every case, worst first
  by_score_descending: Every case, best first
  by_case_ascending: Every case, in the benchmark's order
  by_case_descending: Every case, in reverse order
  no_cases: There is no case to show here.
  find_case: Find a case
  more: Show {count} more
  seed: Seed {seed}
  no_seed: No seed number
  seed_range: "{count} seeds, from {low} to {high}"
  seed_mean: The case counts as the mean of its seeds, {mean}.
  frames: Frames sampled
  hash: Video SHA-256
  first_frame: First frame
  first_verified: The first frame matches the input.
  first_inconclusive: The first frame could not be matched with the input, but is not plainly different. That costs nothing.
  first_different: The first frame does not match the input.
  why: Why it scored this
  costliest: "What costs it most: {metric}"
  terms: The numbers behind the score
  term: Measurement
  rounded: These are rounded. The evidence file has every digit.
  curve: Curve
  copy: Copy
  copied: Copied
  all_results: Every result on this case
  evidence_file: Evidence file
  of_metric: "{what} ({metric})"
  film_strip: Frames from start to end
  about: About
  organisation: Organisation
  description: Description
  model_id: Name in the data
  link: Website
  paper: Paper
  code: Code
  released: Released {date}
  shape: Size and length
  shape_text: "{width}×{height}, {frames} frames"
  timed: "{shape}, {fps} fps, {seconds} s"
  repeating: "{shape}, after {count} frames that repeat the given clip and are not scored"
  shape_count: "{shape} (videos: {count})"
  rank_range: Rank, allowing for chance
  weakest: Its weakest kinds of case
  slice: Kind of case
  cases: Cases
  from_overall: Above or below its Overall
  problems: Failures and lost credit
  problem: What went wrong, with examples
  videos: Videos
  no_problems: No video is missing or failed, and none lost credit.
  worst: Its worst videos
  every_metric: Every metric
  difference: Difference
  won_lost: Cases won–lost
  widest: Cases where they differ most
  alone: There is no other model to compare with.
  breakdown: "Its Overall: the mean of the parts, times any credit under 1"
  part_breakdown: What this part is made of
  weight: Weight
  arithmetic_part: A part is the weighted mean of those of its metrics that apply to the video.
  geometric_part: A part is the weighted geometric mean of those of its metrics that apply to the video, and Overall takes the geometric mean of the parts.
  rescaled: Before averaging, each score is mapped linearly from its range (0 to 100, unless one is shown) onto {floor:g} to 100, and clipped there.
  part_scale: This part of Overall is taken before any points are lost, over the cases that it applies to.
  no_part: This part does not apply to this video
  lead: The videos behind each number. A case is one task, such as a prompt or an input image, that every model is given.
  control: By control
  prompt: "Prompt: "
paired:
  ahead: "{metric}: {one} is ahead of {other}, by more than chance."
  behind: "{metric}: {other} is ahead of {one}, by more than chance."
  tied: "{metric}: the gap between {one} and {other} could be chance."
  tied_in_ranking: "{metric}: the gap between {one} and {other} could be chance."
  tied_in_ranking_note: This is the leaderboard's test, which allows for comparing many models and so is stricter than the interval.
  too_few: "{metric}: {one} and {other} share too few cases to tell a real gap from chance."
  incomparable: "{metric}: {one} and {other} were scored by different revisions, so they are not compared."
  nothing_shared: "{metric}: no case has a score from both {one} and {other}."
  shared: "Only the cases where both have a score are compared: {shared} of {cases}."
  interval: 95% interval of the difference
  from_to: "{low} to {high}"
  cases: "shared cases: {count}"
  bold: Bold marks a lead that is more than chance.
  scale: All are scores out of 100, and higher is better, even where the leaderboard shows a unit such as dB.
command:
  heading: Recompute it
  here: "Run this in the benchmark's folder, which holds the videos. If a file lies outside it, only its name is shown: put its path there."
  elsewhere: This video lies outside outputs/, so only its name is published. Run this in the benchmark's folder, with the video's own path in place of its name.
  reported: Its author scored this video. Run this in the benchmark's folder, with the author's video at this path.
  no_file: There is no command, because the evidence does not name this video's file.
  earlier: There is no command, because an earlier revision of a metric gave this score and today's would give another.
  prints_part: "With worldatlas {release} it prints {printed} on the line “part: {part}”, which is {shown} out of 100."
  prints: With worldatlas {release} it prints {printed}, which is {shown} out of 100.
preview:
  vetoed: No preview. The maintainer has chosen not to show this.
  away: No preview. The file was not available when the site was built, or could not be converted.
  budget: No preview. The site's space for previews was used up.
why:
  and: "; "
  no_score: "No score: {reason}"
  no_score_on: "No score on {metrics}: {reason}"
  no_part: "No score: none of Overall's metrics applies to this video"
  unplayable: "Nothing to play: {reason}"
  zeroed: "Counts 0 in Overall: {reason}"
  reduced: "Overall is reduced: {reason}"
  copy: The same file as {other}'s
  reference: A copy of the reference video
  not_applicable: This metric does not apply to this case
  too_brief: This metric applies only to videos of at least {seconds} s
  void: "This metric does not apply here: {verdict}"
  no_video: the model has no video for this case
  too_few_seeds: the suite needs more seeds than the model has for this case
  unscored: the video has not been scored on this yet
  weights: the metric's network could not be fetched or read
  other_prompt: its author scored it for a prompt that has since been edited
  undecodable: the video is unreadable
  truncated: the video's file is cut off
  too_short: the video has fewer than 2 frames
  too_large: the video is over the size limit
  unpaired: its frames cannot be paired with the reference's
  case_file: one of the case's own files could not be used
  timeout: scoring ran out of time
  crash: scoring crashed
  changed: the file changed while it was being scored
  error: scoring stopped with an error
explanation:
  verdict: "Verdict: {verdict}."
  worst: "{term} is at its worst at {at}: {value}."
  bound: scores 0 at {value}
  at_second: "{second} s"
  at_frame: frame {frame}
  seek: Show the video at this moment
  and: " and "
  then: ", then "
  or: " or "
  key_forward: Forward
  key_back: Back
  key_left: Left
  key_right: Right
  key_camera_l: Look left
  key_camera_r: Look right
  key_camera_up: Look up
  key_camera_down: Look down
axis:
  frame: Frame
  share: Position in the video
  second: Seconds
  seconds_away: Seconds away
chart:
  higher_is_better: ↑ higher is better
  lower_is_better: ↓ lower is better
  keys: Requested and observed keys
  seen: Observed
  camera_lost: Not tracked
  held: "{whose}: {name}, from {from} to {to} s"
  from_above: The camera's path, from above
  asked: Requested
  measured: Measured
  start: start
  forwards: ↑ forwards
  right: right →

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
fault_is:
  blur: Gaussian blur grows until its standard deviation is 0.8% of the picture's long side.
  noise: Noise grows to a standard deviation of 40, on a scale of 0 to 255.
  hue_drift: Every hue turns slowly, by 120° in all.
  fade: The picture darkens to 15% of its brightness.
  flicker: Each frame is made up to 50% brighter or darker, at random.
  style_drift: The picture turns into a hatched print in the same colours.
  cut: Four separate tenths of the clip show an unrelated picture.
  warp: The picture wobbles by 1.2% of its width, as no rigid scene could.
  freeze: The picture freezes, earlier at each strength. At full strength, it freezes on the first frame.
  black_out: The picture goes black, earlier at each strength. At full strength, only the first frame is left.
  soft_start: The clip opens blurred, and clears within its first third.
  re_encoding: Not a fault. The clip is saved again as H.264 at CRF 20.
  resolution: Not a fault. Its width and height are halved.
  frame_rate: Not a fault. Every second frame is dropped, and the duration stays the same.
idle:
  frozen: Frozen
  frozen_with_noise: Frozen, with noise
  blinking_corner: Blinking corner
  digital_zoom: Slight digital zoom
  deep_digital_zoom: Deep digital zoom
  digital_pan: Digital pan
  jitter: Jitter
  pulsing: Pulsing light
  slideshow: Slideshow
  frozen_after_30: Frozen after 30%
  first_two_frames: First two frames
  looped: Loop
  half_speed: Half speed
  half_length: Half length
idle_is:
  frozen: The first frame, held to the end.
  frozen_with_noise: The first frame, repeated with different faint noise each time.
  blinking_corner: The first frame, with a small square that blinks in one corner.
  digital_zoom: The first frame, slowly enlarged by 5%.
  deep_digital_zoom: The first frame, slowly enlarged by 30%.
  digital_pan: The first frame, slid sideways by 5% of its long side.
  jitter: The first frame, shaken at random by up to 1% of its long side.
  pulsing: The first frame, made 15% brighter and darker, twice.
  slideshow: Four of the clip's frames, each held for a quarter of the time.
  frozen_after_30: The clip plays for 30% of its length, and then stops.
  first_two_frames: Only the clip's first two frames.
  looped: The clip's first sixth, played back and forth.
  half_speed: The clip's first half, stretched over the whole length with interpolated frames.
  half_length: Only the clip's first half.
known:
  title: The default Overall, tested on data with a known answer
  text: The figures in this section ship with worldatlas, and are the same on every site. They were measured on public data sets, and none is computed from this site's results. Overall runs from 0 to 100.
  not_here: "They do not apply to these suites, which define Overall differently: {suites}."
  check: Question
  result: Result
  target: Target
  outcome: Outcome
  met: ✓ Met
  missed: ✗ Missed
  filmed_wins: Does real footage beat a generated clip with the same amount of motion?
  filmed_wins_result: Real footage wins in {wins} of {cases} cases, and in {held_out} under cross-validation. It averages {filmed:.1f}, against {generated:.1f}.
  filmed_wins_target: "{least}% or more"
  honest: Do real, unaltered clips score well?
  honest_result: The lowest of {clips} real clips scores {lowest:.1f}. The degenerate submissions are made from these clips.
  honest_target: Above {least}
  idle: Does a degenerate submission, such as a frozen frame or a loop, lose points?
  idle_result: Each of {count} kinds loses at least {loss:.1f} points on every clip. “{name}” loses least.
  idle_target: "{least} points or more"
  slowed: Do half speed and half length lose points, when the case has a reference video?
  slowed_result: On every clip, half speed loses at least {speed:.1f} points and half length at least {length:.1f}.
  slowed_target: "{least} points or more"
  long: Over 30 seconds, does a model that stays stable beat one that degrades?
  long_target: long_live ranks first
  slowed_unasked: Do half speed and half length gain nothing, when the case specifies no motion or duration?
  unasked_result: On average, half speed changes Overall by {speed:+.1f} points and half length by {length:+.1f}.
  slowed_unasked_target: No gain on average
  faults: Does one severe fault cost many points, in an otherwise clean clip?
  faults_result: On every clip, a cut to another picture loses at least {cut:.1f} points, a fade to near black {fade:.1f} and strong flicker {flicker:.1f}.
  faults_target: "{least} points or more"
  collapse: Does a model whose scenes collapse score lower?
  collapse_result: The scenes of vmem collapse. It is below three other models in {last} of {cases} cases, and averages {collapsed:.1f}, against {sound:.1f} for mirage.
  collapse_target: "{least} points behind"
  wrong_prompts: Does a video lose points when it is submitted for the wrong prompt?
  wrong_prompts_result: "With the wrong prompt, {swapped} videos fall from a mean of {before:.1f} to {after:.1f}. With the right one, {honest_losing} of {honest} videos lose any Prompt Credit."
  wrong_prompts_target: Loses {least}% or more
  temporal_quality: Does Overall correlate with human ratings of temporal quality (Spearman, cross-validated)?
  temporal_quality_target: "{least} or more"
  mean: Does it correlate with the mean of all three human ratings?
  mean_target: "{least} or more"
  robots: With a fixed camera, does the re-encoded reference video beat every model?
  robots_target: reference ranks first
  ratings: Agreement with human raters
  ratings_text: Spearman's correlation over {videos} videos, with a 95% bootstrap interval over their prompts. Raters do not penalise a clip that hardly moves, but Overall does, so it is also shown without its credits (its penalty factors).
  rated_for: Human rating
  held_out: Cross-validated
  as_shipped: Default Overall
  without_credits: Without credits
  question:
    temporal_quality: Temporal quality
    static_quality: Quality of single frames
    alignment: Alignment with the prompt
    mean: Mean of the three
  limits: Failures and limitations
  chosen_on: Cross-validation splits the prompts and scenes into six folds. For each fold, three constants are tuned on the other five, namely the floor, the range of Background Consistency and the weight of sharpness. The metrics, the other weights and the metrics' own constants were chosen with all of these data in view, so expect somewhat lower figures on other videos.
  lost_on: "Real footage does not win in {count} of the cases: {cases}."
  low_filmed: Of all {cases} real clips, {count} score {least} or less, and the lowest scores {lowest:.1f}. So real footage can score low.
  other_tricks: Some ways to game the score still work. When a case specifies no motion, a still image that slides far enough looks like a pan over a flat scene, and keeps full credit. A wobbling image, or shuffled frames, may lose points only in Geometry. On a few real clips, half speed keeps nearly all its credit even with a reference video.
  each_submission: Scores of the degenerate submissions
  submissions: A degenerate submission games the consistency metrics by generating little or nothing. Each was made from {clips} real clips, evenly spaced in the list of cases. The last two rows use {more} clips.
  with_reference: "{name}, with a reference"
  nothing_asked: "{name}, with no motion or duration specified"
  data: Sources of the data
  credit_filmed: The pairs of real and generated clips are from the CamCtrl3D project page (github.com/camctrl3d/camctrl3d.github.io, commit 186f319; MIT), with footage from RealEstate10K and DL3DV.
  credit_rated: "The rated videos, their prompts and the ratings are the work of Liu et al., FETV: A Benchmark for Fine-Grained Evaluation of Open-Domain Text-to-Video Generation (NeurIPS 2023), and of its raters (github.com/llyx97/FETV, commit 127282c, CC-BY-4.0; github.com/llyx97/FETV-EVAL, commit 1385218). The clips are small, and the models are from 2023."
  credit_real: The five world models' videos are from github.com/microsoft/LatentSpatialMemory, commit 4769067 (MIT). That vmem's scenes collapse is model-labelled, from contact sheets.
  credit_prompted: The text-to-video clips and their long prompts are from github.com/caitq2024/video-eval-agent, commit 438337c.
  credit_robots: The robot videos are from github.com/ConfAL-WM/ConfAL-WM.github.io, commit 044ceb5, with references simulated in RoboTwin 2.0.
  credit_long: The 30-second videos are from github.com/paulcho98/DeepSink_user_study, commit 944e5a8. Which model degrades is model-labelled, from contact sheets.
  reproduce: "To measure it all again from a checkout of worldatlas:"
  aim: "Target: "
agreement:
  title: Agreement with human raters on this benchmark
  none: No video here has been rated. With a user study, or a ratings.csv in the benchmark folder, this section shows how each score agrees with the raters.
  text: Each figure is Spearman's rank correlation between a score and the mean human rating for one question. At 1 they put the videos in the same order, and at 0 they are unrelated. Below it is a 95% bootstrap interval, from {resamples:,} resamples of the cases. The first row is the inter-rater agreement, which compares each rater with the mean of the others and averages over raters. A dash means fewer than {least} videos, or values that never vary.
  counts: "Rated videos: {videos}. Cases: {cases}. Raters: {raters}."
  few_cases: With so few cases, the intervals are too narrow to rely on.
  raters: Inter-rater agreement
  interval: "{low:z.2f} to {high:z.2f}"
  on_videos: ({count} videos)
  unmatched: "{count} rating(s) are left out, because they match no video here, or match videos in several suites."
idling:
  title: Degenerate submissions on this benchmark
  none: None has been scored under this benchmark's current Overall. The command “worldatlas probe” makes them from the benchmark's own videos, and scores them.
  text: Each was made from this benchmark's own videos, and scored by its suite's Overall. A red figure shows a submission that loses too few points here.
  clips: Made from {count} video(s).
  submission: Submission
  honest: Overall before
  overall: Overall after
  penalty: Mean points lost
  least_penalty: Smallest loss on any clip
  under: under {points}
  slowed: Half speed and half length can be detected only when a case specifies the motion or the duration, by a reference video, poses, a duration or a camera instruction.
  sound: The source videos are those with the highest Overall, at most one for each case. Each must move, start from its input, earn at least {credit:.0%} of full credit, and have no cut, fade, blur or colour change.
probe:
  title: Validity
  lead: Does a higher number mean a better video? This page puts Overall and each metric to the test, and shows where they fail.
  heat_map: Which faults each metric detects
  method: Clean videos were given one fault at a time, at four strengths, and scored again.
  reading: "The large figure is the mean change of score at full strength, in points out of 100. The small one is the rank correlation of score with strength, averaged over videos. Bold means that the metric detects the fault: a fall of {points} points or more, with a correlation of −{correlation} or lower. A box shows the fault that the metric is designed for. A plus sign means that the fault raises the score."
  faults: Faults
  changes: Should not matter
  curves: Each curve is the mean score as one fault grows from nothing to full strength; the figure is the change in points.
  sees: detects it
  uneven: falls unevenly
  blind: no response
  rewards: rewards it
  source_own: Measured on {count} of this benchmark's videos.
  shipped: These figures ship with worldatlas, and are not computed from this site's results.
  source_real: Measured on {count} real clips of RealEstate10K and DL3DV, from the CamCtrl3D project page (MIT). Each is its own reference, so reference metrics start from a perfect match. The parameters are the defaults, except that LPIPS runs at a lower resolution and the slowest metrics on fewer frames.
  source_posed: Measured on {count} real clip of RealEstate10K with its camera poses, from CameraCtrl (Apache-2.0), at default parameters.
  source_controls: Measured on {count} synthetic clip of a moving camera, made for this test, at default parameters.
  unprobed: "Not tested: {metrics}."
  what_faults: What the faults are
  at_full_strength: Each is described at full strength.
  what_idle: What the degenerate submissions are
  idle_are: A degenerate submission games the consistency metrics by generating little or nothing. Each is made by altering a normal clip.
  correlations: How the metrics correlate
  correlations_text: Spearman's rank correlation over all of this benchmark's scored videos. Two metrics with a correlation near 1 are largely redundant.
  too_few: Too few videos are scored here to correlate the metrics.
  responses: How it responds to known faults
spots:
  title: Blind spots
  text: Published metrics keep their published formulas, so their weaknesses are listed here, and other metrics have to cover them. A metric is not listed for missing a fault that it was not designed for.
  blind: "{metric} should detect “{fault}”, but hardly changes: {change:+.1f} points."
  rewards: "{metric} should detect “{fault}”, but rewards it: {change:+.1f} points."
  uneven: "{metric} falls with “{fault}” ({change:+.1f} points), but does not follow its strength (correlation {correlation:+.2f})."
  outside_overall: “{fault}” lowers none of the tested metrics that count in Overall. Only other columns show it.
  unseen: No metric measured here detects “{fault}” reliably.
  all_seen: Every fault is detected by at least one metric.
  rewarded: "These faults wrongly raise a metric's score, by the points shown:"
  swayed: "These changes should not matter, but move a score by {points:g} points or more:"
method:
  default: This benchmark uses the default Overall. A metric's weight is 1 unless another is shown.
  listed: This benchmark sets its own rule for Overall.
  mean_of: Mean of

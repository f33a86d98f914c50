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
  blur: The picture blurs more and more, to a Gaussian of 0.8% of its long side.
  noise: Grain grows to a standard deviation of 40 levels in 255.
  hue_drift: Every hue turns slowly, by 120° in all.
  fade: The picture darkens to 15% of its brightness.
  flicker: Each frame is made up to 50% brighter or darker, at random.
  style_drift: The picture turns into a hatched print in the same colours.
  cut: Four separate tenths of the clip show an unrelated picture.
  warp: The picture wobbles by 1.2% of its width, as no rigid scene could.
  freeze: The picture stops, ever earlier; at full strength, on its first frame.
  black_out: The picture goes black, ever earlier; at full strength, after its first frame.
  soft_start: The clip opens blurred, and clears within its first third.
  re_encoding: Not a fault. The clip is saved again as H.264 at CRF 20.
  resolution: Not a fault. Its width and height are halved.
  frame_rate: Not a fault. Every second frame is dropped, and it lasts as long.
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
  frozen_with_noise: The first frame, with fresh faint grain each time.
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
  title: The default Overall, on data with a known answer
  text: The figures in this section come with worldatlas, and are the same on every site. They were measured on public data sets, and none is computed from this site's results. Overall runs from 0 to 100.
  not_here: "They do not hold where a suite has another rule for Overall: {suites}."
  check: Question
  result: Result
  target: Aim
  outcome: Outcome
  met: ✓ Met
  missed: ✗ Missed
  filmed_wins: Does filmed footage beat a generated clip that moves as far?
  filmed_wins_result: In {wins} of {cases} cases, and in {held_out} by cross-validation. The means are {filmed:.1f} and {generated:.1f}.
  filmed_wins_target: "{least}% or more"
  honest: Do real, unaltered clips score well?
  honest_result: The lowest of the {clips} that the idle submissions were made from scores {lowest:.1f}.
  honest_target: Above {least}
  idle: Does an idle submission lose, such as a frozen picture or a loop?
  idle_result: Each of {count} kinds loses at least {loss:.1f} points on every clip. “{name}” loses least.
  idle_target: "{least} points or more"
  slowed: Do half speed and half length lose, where the case has a reference?
  slowed_result: On each of those clips, half speed loses at least {speed:.1f} points and half length {length:.1f}.
  slowed_target: "{least} points or more"
  long: Over 30 seconds, does the model that holds up beat the one that decays?
  long_target: long_live first
  slowed_unasked: Do they gain nothing, where the case asks for nothing?
  unasked_result: On average, half speed changes Overall by {speed:+.1f} points and half length by {length:+.1f}.
  slowed_unasked_target: No gain on average
  faults: Does one grave fault cost much, in an otherwise sound clip?
  faults_result: On each of those clips, a cut to another picture loses at least {cut:.1f} points, a fade to near black {fade:.1f} and strong flicker {flicker:.1f}.
  faults_target: "{least} points or more"
  collapse: Does a model whose scenes fall apart lose?
  collapse_result: vmem is below three other models in {last} of {cases} cases. It averages {collapsed:.1f}, and mirage {sound:.1f}.
  collapse_target: "{least} points behind"
  wrong_prompts: Does a video lose when it is handed in for another prompt?
  wrong_prompts_result: "{swapped} such videos fall from {before:.1f} to {after:.1f}. Under their own prompts, {honest_losing} of {honest} videos lose any prompt credit."
  wrong_prompts_target: Loses {least}% or more
  temporal_quality: Does it agree with human ratings of temporal quality, by cross-validation?
  temporal_quality_target: "{least} or more"
  mean: And with the mean of all three questions that the raters were asked?
  mean_target: "{least} or more"
  robots: Before a fixed camera, does the reference, encoded again, beat every model?
  robots_target: reference first
  ratings: Agreement with human raters
  ratings_text: Spearman's correlation over {videos} videos, with a 95% interval from resampling their prompts. Raters do not mind a clip that hardly moves, and Overall must, so it is also shown without its credits.
  rated_for: Rated for
  held_out: Cross-validated
  as_shipped: As shipped
  without_credits: Without credits
  question:
    temporal_quality: Temporal quality
    static_quality: Quality of single frames
    alignment: Alignment with the prompt
    mean: Mean of the three
  limits: Misses and limits
  chosen_on: Cross-validation splits the prompts and scenes into six folds, and chooses three constants for each from the other five, namely the floor, the range of Background Consistency and the weight of sharpness. The choice of metrics, the other weights and the metrics' own constants were made with all these data at hand, so expect somewhat lower figures on other videos.
  lost_on: "The filmed clip does not win in {count} of the cases: {cases}."
  low_filmed: Of all {cases} filmed clips, {count} score {least} or less, and the lowest {lowest:.1f}. Honest footage can score low.
  other_tricks: Not every trick loses. Where a case asks for nothing, a still picture that slides far enough looks like a pan over a flat scene, and keeps full credit. A picture that wobbles, or shuffled frames, may lose only in geometry. On a few filmed clips, half speed keeps nearly all its credit even beside a reference.
  each_submission: Each idle submission
  submissions: An idle submission looks consistent by skipping the work. Each was made from {clips} filmed clips, taken evenly through the list of cases; the last two from {more}.
  with_reference: "{name}, with a reference"
  nothing_asked: "{name}, with nothing asked"
  data: Sources of the data
  credit_filmed: Filmed and generated pairs are from the CamCtrl3D project page (github.com/camctrl3d/camctrl3d.github.io, commit 186f319; MIT), with footage from RealEstate10K and DL3DV.
  credit_rated: "The rated videos, their prompts and the marks are the work of Liu et al., FETV: A Benchmark for Fine-Grained Evaluation of Open-Domain Text-to-Video Generation (NeurIPS 2023), and of its raters (github.com/llyx97/FETV, commit 127282c, CC-BY-4.0; github.com/llyx97/FETV-EVAL, commit 1385218). The clips are small, and the models are from 2023."
  credit_real: The five world models' videos are from github.com/microsoft/LatentSpatialMemory, commit 4769067 (MIT). That vmem's fall apart is model-labelled, from contact sheets.
  credit_prompted: The text-to-video clips and their long prompts are from github.com/caitq2024/video-eval-agent, commit 438337c.
  credit_robots: The robot videos are from github.com/ConfAL-WM/ConfAL-WM.github.io, commit 044ceb5, with references simulated in RoboTwin 2.0.
  credit_long: The 30-second videos are from github.com/paulcho98/DeepSink_user_study, commit 944e5a8. Which model decays is model-labelled, from contact sheets.
  reproduce: "To measure it all again from a checkout of worldatlas:"
  aim: "Aim: "
agreement:
  title: Agreement with human raters on this benchmark
  none: No video here has been rated. With a user study, or a ratings.csv in the benchmark folder, this section shows how each score agrees with the raters.
  text: Each figure is Spearman's rank correlation between a score and the raters' mean mark for one question. At 1 they put the videos in the same order, and at 0 they are unrelated. Below it is a 95% interval, from {resamples:,} resamples of the cases. The first row compares each rater with the mean of the rest, and averages over raters. A dash means fewer than {least} videos, or figures that never vary.
  counts: "Rated videos: {videos}. Cases: {cases}. Raters: {raters}."
  few_cases: With so few cases, the intervals are too narrow to rely on.
  raters: The raters with each other
  interval: "{low:z.2f} to {high:z.2f}"
  on_videos: ({count} videos)
  unmatched: "{count} rating(s) are left out, as they name no video here, or one in each of several suites."
idling:
  title: Idle submissions on this benchmark
  none: None has been scored under this benchmark's present Overall. The command “worldatlas probe” makes them from its own videos.
  text: Each was made from this benchmark's own videos, and scored by its suite's Overall. A red figure is a trick that costs too little here.
  clips: Made from {count} video(s).
  submission: Submission
  honest: Overall before
  overall: Overall after
  penalty: Mean points lost
  least_penalty: Least lost on a clip
  under: under {points}
  slowed: Half speed and half length can be caught only where a case says how far or how long, by a reference, poses, a duration or a camera instruction.
  sound: The videos are the best by Overall, one for a case, among those that move, start from their input, earn {credit:.0%} of their credit, and do not already cut, fade, blur or change colour.
probe:
  title: Validity
  lead: Does a higher number mean a better video? This page puts Overall and each metric to the test, and shows where they fail.
  heat_map: What each metric sees
  method: Faultless videos were given one fault at a time, at four strengths, and scored again.
  reading: "The large figure is the mean change of score at full strength, in points out of 100. The small one is the rank correlation of score with strength, averaged over videos. Bold means the metric sees the fault: a fall of {points} points or more, with a correlation of −{correlation} or lower. A box marks the fault that the metric is meant for. A plus sign means that the fault raises the score."
  faults: Faults
  changes: Should not matter
  curves: Each curve is the mean score as one fault grows from nothing to full strength; the figure is the change in points.
  sees: sees it
  uneven: uneven fall
  blind: no response
  rewards: rewards it
  source_own: Measured on {count} of this benchmark's videos.
  shipped: These figures come with worldatlas, and are not computed from this site's results.
  source_real: Measured on {count} filmed clips of RealEstate10K and DL3DV, from the CamCtrl3D project page (MIT). Each is its own reference, so scores against it start from a perfect match. The parameters are the defaults, but LPIPS looks at a small size, and the slowest metrics at fewer frames.
  source_posed: Measured on {count} filmed clip of RealEstate10K with its camera poses, from CameraCtrl (Apache-2.0), at default parameters.
  source_controls: Measured on {count} synthetic clip of a moving camera, made for this test, at default parameters.
  unprobed: "Not probed: {metrics}."
  what_faults: What the faults are
  at_full_strength: Each is described at full strength.
  what_idle: What the idle submissions are
  idle_are: An idle submission looks consistent because it skips the work. Each is made from an honest clip.
  correlations: How the metrics correlate
  correlations_text: Spearman's rank correlation over all of this benchmark's scored videos. Two metrics near 1 say much the same thing.
  too_few: Too few videos are scored here to correlate the metrics.
  responses: How it responds to known faults
spots:
  title: Blind spots
  text: Published formulas stay as published, so a weakness is shown here and left to another metric. A metric that ignores a fault which it was never meant for is not listed.
  blind: "{metric} should see “{fault}”, and hardly moves: {change:+.1f} points."
  rewards: "{metric} should see “{fault}”, and rewards it: {change:+.1f} points."
  uneven: "{metric} falls with “{fault}” ({change:+.1f} points), but does not tell a little from a lot (correlation {correlation:+.2f})."
  outside_overall: “{fault}” lowers none of the probed metrics that count in Overall. Only other columns show it.
  unseen: No metric measured here sees “{fault}” steadily.
  all_seen: Every fault is seen by at least one metric.
  rewarded: "These faults wrongly raise a metric's score, by the points shown:"
  swayed: "These changes should not matter, and move a score by {points:g} points or more:"
method:
  default: The default Overall holds here. A metric weighs 1 unless it says otherwise.
  listed: This benchmark sets its own rule for Overall.
  mean_of: Mean of

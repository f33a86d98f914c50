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
  self_reported: Self-reported
  self_reported_text: scored by its author, not yet rescored here
  earlier_revision: Earlier revision
  earlier_revision_text: scored by an earlier revision of the metric, and not yet rescored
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
  rescore: Not ranked, because its evidence lacks scores that Overall needs.
  earlier_revision: Not ranked, because its Overall rests on an earlier revision of a metric.
  copy: Not ranked, because most of its videos are the references or another model's.
  elsewhere: Not ranked, because it lacks current scores on cases outside this filter.
note:
  to_rescore: "Its videos must be scored again on: {metrics}."
  loss: "Lost {points} points: {reason} ({count} of {videos} videos)."
  slight_loss: "Lost under 0.01 points: {reason} ({count} of {videos} videos)."
  low: low on {metric}
  low_with_verdict: "{metric}, {verdict}"
  same_videos: "Same files as {other}: {count} of {videos} videos."
  references: "Copies of the reference video: {count} of {videos} videos."
  other_prompt: "Made before the prompt was edited: {count} of {videos} videos."
  shorter: Its clips last {own} s and the other models' {others} s, which leaves it less time to go wrong.
  seeds: Each case is the mean of {count} seeds.
  seed_spread: Between seeds, Overall varies by {spread} (standard deviation).
guard_verdict:
  still:
    still: nothing moves
  first_frame:
    different: does not start from the input
tip:
  complete: "{scored} of {expected} videos have current evidence."
  partial: Only {scored} of {expected} videos have a score, and this is their mean.
  historical: This is a published summary without matching per-video evidence. It cannot be recomputed here.
  progress: Our own evidence covers {scored} of {expected} videos so far.
  gaps: "Without a score: {gaps}."
  gap: "{count} {reason}"
  bounds: With the rest, it could end anywhere from {low} to {high}.
  interval: "95% interval: {low} to {high}."
  overall: Each video's mean on the Overall metrics, averaged over cases.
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
  earlier_revision: An earlier revision of the metric gave this value. It stands until the videos are scored again.
  zeroed: "{count} videos count 0, as they are still or start from another picture."
missing:
  weights: Not measured, because the weights {weights} could not be fetched or read. Setting metrics.{metric}.weights in benchmark.yml to a local file fixes it.
  no_evidence: No video has a score, and no summary was published.
  unpublished: No summary was published for this cell, and it is not measured here.
  error_ref: Only a mean raw error was published. Each video's error must be converted before averaging, so no score follows from it.
  no_overall: There is no Overall, as none of its metrics has a value here.
  too_few_summaries: There is no Overall, as only some of the figures that it is made of were published.
reason:
  no_video: with no video
  unscored: not scored yet
  undecodable: unreadable
  truncated: cut off
  too_short: shorter than 2 frames
  too_large: over the size limit
  unpaired: that cannot be paired with the frames of their reference
  case_file: lacking a readable input or reference
  timeout: out of time
  crash: lost to a crash
  changed: changed while being scored
  error: stopped by an error
  too_few_seeds: with fewer seeds than the suite needs
  other_prompt: self-reported for a prompt that has since been edited

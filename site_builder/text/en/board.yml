status:
  verified: Verified
  verified_text: every case was scored here, from its video
  partial: Partial
  partial_text: some cases are missing or failed
  historical: Historical
  historical_text: a published summary, with no per-video evidence
  mismatch: Mismatch
  mismatch_text: our evidence differs from the published figure
  missing: Missing
  missing_text: no score was measured or published
  self_reported: Self-reported
  self_reported_text: scored by its author, not yet rescored here
  earlier_revision: Earlier revision
  earlier_revision_text: scored by an earlier revision of the metric, and not yet rescored
board:
  intro: Scores run from 0 to 100, and higher is better. Click or tap a figure to trace it to its videos.
  intro_mixed: Our scores run from 0 to 100, and higher is better. Other published columns keep their own scale. Click or tap a figure to trace it.
  how: Terms and method
  search: Find a model
  only_verified: Verified only
  hide_reported: Hide self-reported
  download: "Download as shown:"
  download_failed: The download could not be loaded. Press its button to try again.
  whole_files: "Every table and column, unfiltered:"
  all_cases: All cases
  columns: Show
  rank: Rank
  unranked: Unranked
  model: Model
  control: Synthetic control
  overall: Overall
  earlier_revisions: Every ranked row was scored by the same earlier revision of {metrics}. Scoring the videos again may move the ranks.
  left_out: "Overall leaves out what no row has a score on: {metrics}."
  stills_allowed: This suite allows still videos, so they keep their scores.
  in_overall: in Overall
  definition: definition
  about: About {metric}
  digest: "To cite exactly these results, give their digest:"
  no_rows: No row matches these filters.
  tables: "Tables:"
  versioned: "{title}, version {version}"
  current: current
  other_version: not the current version
  rank_range: could be
  interval: 95% interval
  listed_mean: Mean of its metrics
  penalty: Points lost
  credit: Credit
  notes: Notes
  as_score: score of 100
  controls_are: "These rows are controls, not models: synthetic clips that show how the scores respond to known faults."
  cases: Cases
  any_case: All ({count})
  slice: "{tag}: {value} ({count})"
  filtered: Only {count} of {cases} cases, where {tag} is {value}.
  export_command: To export this table from a copy of the site, run
  history_not_filtered: Historical figures were published for all cases together, so a filter leaves them out.
  rows_dropped: "These rows have no other figures, and are hidden: {models}."
  sorted_by_hidden: Rows are sorted by {column}, which is not among the columns shown.
  show_column: Show that column
  unknown_table: This link names no table on this page, so all tables are shown. Choose yours by its title.
  filter_failed: The filtered figures could not be loaded, so the table shows all cases.
  filter_unknown: This table has no such filter, so it shows all cases.
  retry: Try again
  caption: "Rows are ranked by Overall, averaged over the cases. Other cases would give somewhat other figures: the small print shows where else a row could rank, and the 95% interval of its Overall. In the other columns, the best figure is bold."
  part_is: ": {metrics}."
  sources: "Published figures come from:"
  cite: "Cases: {count}. Fingerprint of their names, prompts and files:"
  cite_version: "Cite this table as {suite}@{version}. Cases: {count}. Fingerprint of their names, prompts and files:"
  link_to_version: Link to this version
  not_in_overall: not in Overall
  too_close: "No row is clearly ahead of another: chance could explain every gap on these cases ({count} in all)."
  arrows: "A column with an arrow is in its own unit: ↑ means that higher is better, and ↓ that lower is."
  undirected: "It is not stated whether higher or lower is better for {metrics}."
  marks: What the symbols mean
rank:
  exact: Rank {rank} by Overall, on {cases} cases. Its gap to every other ranked row is too large to be chance.
  alone: This is the only ranked row, so it is compared with no other.
  range: Rank {rank} by Overall, on {cases} cases. Allowing for chance, it could be anywhere from {low} to {high}.
  historical: Not ranked, because its Overall rests on published summaries and not on per-video evidence.
  partial: Not ranked, because some cases have no current score.
  missing: Not ranked, because it has no Overall.
  zeroed: Not ranked, because more than half of its videos in this suite are still or start from another picture.
  short_partial: incomplete
  short_zeroed: most videos count 0
  rescore: Not ranked, because its evidence lacks scores that Overall needs.
  earlier_revision: Not ranked, because its Overall rests on an earlier revision of a metric.
  copy: Not ranked, because most of its videos in this suite are the references or another model's.
  elsewhere: Not ranked, because it lacks current scores on cases outside this filter.
  short_copy: not its own videos
  short_rescore: needs rescoring
  short_earlier_revision: needs rescoring
  short_elsewhere: unranked, for cases outside this filter
note:
  to_rescore: "Its videos must be scored again on: {metrics}."
  penalty: "Lost {points} points: {reason} ({count} of {videos} videos)."
  slight_penalty: "Lost under 0.01 points: {reason} ({count} of {videos} videos)."
  low: low on {metric}
  low_with_verdict: "{metric}, {verdict}"
  same_videos: "Same files as {other}: {count} of {videos} videos."
  references: "Copies of the reference video: {count} of {videos} videos."
  other_prompt: "Made before the prompt was edited: {count} of {videos} videos."
  shorter: Its clips last {own} s and the other models' {others} s, which leaves it less time to go wrong.
  seeds: Each case is the mean of {count} seeds.
  seed_spread: Between seeds, Overall varies by {spread} (standard deviation).
tip:
  complete: "{scored} of {expected} cases have a score that can be recomputed."
  partial: Only {scored} of {expected} cases have a score, and this is their mean.
  historical: This is a published summary without matching per-video evidence. It cannot be recomputed here.
  progress: Our own evidence covers {scored} of {expected} cases so far.
  gaps: "Without a score: {gaps}."
  gap: "{count} {reason}"
  bounds: With the rest, the score could end anywhere from {low} to {high}.
  interval: "95% interval: {low} to {high}."
  reported: Its author scored these videos. The arithmetic was checked, but they have not been rescored here.
  mismatch: The published figure is {published}; the evidence, with the same signature, gives {ours}. The cell shows ours.
  agrees: It agrees with the published {published}, which has the same signature.
  not_comparable: A published summary gives {published}, with another signature or none, so the two are not comparable.
  error_ref: "Published mean raw error: {value}."
  samples: The summary covers {count} cases.
  source: "Source: {source}. Date: {date}."
  not_given: not given
  open_evidence: See the videos and evidence
  open_source: Open the source
  earlier_revision: An earlier revision of the metric gave this value. It stands until the videos are scored again.
  before_penalties: With no points lost, it would be {value}.
  part: A part of Overall, before any points are lost. It is made of {metrics}, each where it applies.
  listed: "Overall before any points are lost: the mean of {metrics}."
  no_parts: This row has no Overall from per-video evidence, so it cannot be broken down.
  part_does_not_apply: This part applies to none of these videos.
  metric_does_not_apply: This metric applies to none of these videos.
  no_penalty: No video lost any points.
  in_unit: "{value} ({unit})"
  direction_higher: The mean is {value}, and higher is better.
  direction_lower: The mean is {value}, and lower is better.
  direction_unknown: The figure is {value}. It is not stated whether higher or lower is better.
  as_score: As a score out of 100, that is {value}.
  score_only: Only a score out of 100 was published. It is not in this column's unit ({unit}).
  seed_spread: Between the seeds of a case, the score varies by {spread} (standard deviation).
  evidence_file: Evidence file
  real_set_file: Embeddings of the real videos
  distance: On {network}, the distance from {videos} videos of this model to {real} real ones is {value}. Lower is better.
missing:
  weights: Not measured, because the weights {weights} could not be fetched or read. Setting metrics.{metric}.weights in benchmark.yml to a local file fixes it.
  no_real_set: There is no distance, because some real videos are missing or could not be embedded.
  unequal_counts: There is no distance, because it depends on the number of videos, and this model lacks some.
  no_aggregate: The metric gives no figure for this set of videos, which may be too small for it.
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
flag:
  same_videos_as: shares videos with another model
  references: copies of references
  other_prompt: prompt edited since
  shorter: much shorter clips
  in_some: "{reason} ({count} of {videos} videos)"
group:
  summary: Summary
  all: All metrics
  parts: What Overall is made of
  quality: Quality metrics
  control: Control metrics
  geometry: Geometry metrics
  other: Other published columns
rule:
  product: A video's Overall is its base score times its credit, a penalty factor from 0 to 1.
  base: The base score is the mean of Quality, Geometry and Control, each where it applies.
  credit: For full credit, the video must start from its input, and move as far, as long and in the same direction as its case specifies. If the case specifies no motion, a little steady motion is enough. Any shortfall shows as points lost.
  listed: "Overall is the mean of the metrics that this benchmark chose: {metrics}."
  scene_persistence: A scene that falls apart, jumps, fades or flickers loses credit.
  prompt_credit: A video made from text alone loses credit if it lacks its prompt's subject.
  geometric: Each mean is geometric, so one severe fault cannot be averaged away.
  floor: Within a part, no metric counts for less than {floor:g}.
  weight: weight {weight:g}
  range: from {low:g} to {high:g}
  bracketed: " ({notes})"
  listed_credits: Each video's mean is multiplied by {metrics}.
  still: A still video counts 0.
  first_frame: A video that does not start from its input counts 0.
  published: Overall is worked out from the published {metrics}. These rows have no per-video evidence, so they are not ranked.
  none: No row has an Overall yet, so none is ranked.
  none_published: These are published figures without per-video evidence. They do not make up an Overall, and are not ranked.
chart:
  compare: Side by side
  compare_note: Bars are 95% intervals, where the figure has one. Hollow points are not verified.
  crosses: A cross shows a row that is not ranked, because most of its videos are still, are copies or start from another picture.
  motion: Consistency against motion
  motion_note: Barely moving is the easy way to stay consistent, so compare rows that move about as much. The upper right is the hardest to reach.
  time: Score against time
  time_note: Each point is a mean over the cases that have a score at that time, and higher is better. Bands and bars are 95% intervals. Click a name to hide its line, or find a model above to see it alone.
  score: "{title} (0–100)"
  motion_score: Motion (0–100)
  changed_pixels: Motion (% of pixels that change)
  second: Seconds into the video
  seconds_away: Seconds away before returning
  point: "{value} at {second} s (cases: {count})"
  download: Download SVG
  empty: None of the rows shown has a figure for this.
  failed: The chart could not be loaded.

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

language: English
separator: ", "
between_sentences: " "
footer: Built with worldatlas, an independent implementation of the WorldAtlas metrics.
theme:
  default: Switch to dark mode
  slate: Switch to light mode
scroll:
  sideways: Scroll sideways for the rest →
  down: Scroll inside the table for more rows ↓
nav:
  home: Home
  leaderboard: Leaderboard
  explore: Evidence
  metrics: Metrics
  method: Method
  manual: Manual
  search: Search
search:
  found: "Matching sections: {count}"
  none: Nothing matches. Try fewer or other words.
  failed: The search index did not load. Check the connection, and type again.
not_found:
  title: Page not found
  text: "{site} has no page at this address. It may have moved, or the link may be mistyped."
home:
  eyebrow: Video and world model benchmark
  lead: Every number here can be traced to its videos and recomputed, or is marked as one that cannot.
  open_leaderboard: Open the leaderboard
  submit: Submit a model
  count_videos: videos with evidence
  count_metrics: metrics measured
  count_verified: scores verified from evidence
  count_historical: historical scores
  all_rows: Open the full table
  check: Check any number yourself
  trace: Trace it
  trace_text: Click a figure on the leaderboard to reach its videos, each with its frame-by-frame measurements and the command that scores it again.
  audit: Audit the site
  audit_text: One command recomputes every score, interval and rank from a copy of this site.
  rescore: Rescore the videos
  rescore_text: If you have the videos, the audit also checks their hashes, and scores a sample of them again.
  historical_means: Historical scores were published elsewhere as summaries. They have no per-video evidence here, so they cannot be recomputed and earn no rank.
  rank: Rank
  overall: Overall (0–100)
  range_means: "In brackets: the ranks that a row could have, allowing for chance."
  status_means: "{status}: {meaning}."
  pair: What a score looks like
  pair_text: Two videos made from the same prompt or input, with their scores on {metric}.
  pair_controls: "Both are controls: synthetic clips, which no model made."
  pair_high: Higher
  pair_low: Lower
  pair_score: "{score} of 100"
  tables_differ: "Compare figures only within a table: each has its own cases, and may have its own rule for Overall."
dimension:
  quality: Quality
  quality_text: Does the picture hold up over time?
  control: Control
  control_text: Did the model do what was asked?
  geometry: Geometry
  geometry_text: Is it one world that holds together?
  other: Other published columns
field:
  sample_id: Case
  suite: Suite
  style: Style
  environment: Environment
  scene: Scene
  prompt: Prompt
  prompt_source: Prompt source

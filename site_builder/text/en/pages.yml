counts:
  part: It counts in Overall, in the part called {part}.
  listed: It counts in Overall, as one of the metrics that are averaged.
  weight: There it has a weight of {weight}, where the default is 1.
  range: Overall first rescales it linearly from the range {low:g} to {high:g}, and clips scores outside that range.
  credit: "It counts in Overall as a credit: it is not averaged with the others, but multiplies each video's Overall."
  no_weights: It is left out of Overall, because its network's weights were not available and no video has a score on it.
  no_video: It is not part of Overall, because it applies to none of the videos.
  waived: It is not part of Overall, because still videos are allowed.
  not_counted: It does not count in Overall.
  suites: "{suites}: "
  chip_some: in Overall for some suites
  chip_credit: multiplies Overall
  chip_left_out: left out of Overall
metric_page:
  distance: The leaderboard shows the distance on {unit}, where lower is better. A single video has no score, so there are no example pairs.
  in_unit: "The leaderboard shows the mean of the videos' raw figures ({unit}), where {direction} is better. Overall and the examples use the score from 0 to 1."
  higher: higher
  lower: lower
  idle: Turned on, but with nothing to measure here
  idle_text: These apply to none of this benchmark's cases or videos. They need something more, such as a reference video, camera poses or a longer clip.
  see_examples: See example videos
manual:
  untranslated: This page has no English version, so it is shown in Chinese.
search_words:
  validity: validity, blind spots, gaming
  method: overall, rank
permalink: Link to this section

study:
  other_language: 中文
  welcome: Compare videos
  intro: You will see {count} pairs of videos. Both videos of a pair were made from the same prompt or input. Watch them to the end, and choose the better one.
  kept: Your answers stay in this browser, so you can stop and come back. At the end you save one small file, and send it to the person who invited you.
  name: Your name, if you like. It is never published.
  start: Start
  trial: Pair {number} of {count}
  prompt: "Prompt:"
  controls: "Moves asked for:"
  input_image: Input image
  input_video: Input clip
  play: Play
  pause: Pause
  time: Position in the videos
  question: Which video is better?
  a: A is better
  tie: A tie
  b: B is better
  keys: "Keys: 1 for A, 2 for a tie, 3 for B, and Enter for the next pair."
  back: Back
  next: Next
  skip: Skip
  failed: A video did not load. Reload the page, or skip this pair.
  unsaved: This browser is not keeping your progress, so do not reload or close the page.
  finished: Thank you
  send: "One step is left: save your answers, and send the file to the person who invited you."
  save: Save my answers
  copy: If you cannot save a file, send this text instead.
  again: Start as another rater
  again_sure: This clears these answers from the browser. Have you saved them?
raters:
  ratings: Ratings from human votes
  wins: Wins in human votes
  opinion: Mean opinion scores
  question: " ({question})"
  preference: Which is better
  rating: Rating
  votes: Votes
  cases: Cases
  interval: "{low} to {high}"
  counts: "Votes: {votes:,}. Cases: {cases:,}. Raters: {raters:,}."
  ratings_are: Bradley-Terry ratings around a mean of 0, with 95% intervals over cases. A lead of 191 points means three wins to one.
  wins_are: How many times the model of the row beat the model of the column. A tie is half a win for each.
  opinion_is: The raters' mean rating on their own scale, with 95% intervals over cases. Each case counts equally.
  none_here: No rater judged any of these cases.
  regularised: Some models never lost to the rest, or never won, so no finite rating fits. One tie was added for each, and the true gap may be wider.
  unconnected: No chain of votes connects {models} to the rated models. To rate them, collect votes between the two groups.
  none_connected: The models fall into groups that no chain of votes connects, so none is rated. To rate them, collect votes between the groups.
  agreement: How often each score picks the raters' winner
  agreement_is: A pair's winner is the video that more raters chose. Each figure is the share of such pairs in which the winner has the better score, with equal scores as half, so chance gives 50%. Below it is a 95% interval over cases. The first row is how often one rater's choice is the winner among the rest, which needs pairs that several raters saw.
  share_interval: "{low:.0%} to {high:.0%}"
  on_pairs: "pairs: {count:,}"
  unmatched: "{count} vote(s) are left out, as their videos are not here or have been replaced."

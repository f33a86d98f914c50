submit:
  title: Submit a model
  lead: You score your own videos and send one small file of results. You do not have to upload the videos.
  get: Get the cases
  download: Download the kit ({megabytes} MB)
  holds: The kit contains the test cases and the scoring settings. Unzip it into a folder named kit. The cases are listed in cases.jsonl.
  complete: It also contains every file that the cases refer to.
  left_out: "These files are not in the kit, so get them from the maintainer. The kit's README.txt says where each one goes:"
  runs_code: The kit contains the benchmark's custom metrics as Python files, and scoring runs that code. Read it first.
  no_kit: This benchmark's cases are not published as a download. Ask the maintainer for the kit, a zip of the cases and the scoring settings.
  contact: "Contact:"
  no_contact: The maintainer is whoever publishes this site.
  kind:
    input_image: input images
    input_video: clips to continue
    reference_video: reference videos
    camera_poses: camera pose files
    actions: action logs
    plugin: files with the benchmark's own metrics
    weights: network weights
  make: Generate your videos
  make_text: "Generate a video for each case, and save it as <code>my-videos/&lt;sample_id&gt;.mp4</code>."
  make_stems: "If a case has a <code>prediction_stem</code>, use that as the file name in place of its id."
  make_seeds: "If a case needs several seeds, name the videos <code>&lt;sample_id&gt;_seed0.mp4</code>, <code>&lt;sample_id&gt;_seed1.mp4</code> and so on."
  make_suites: "If two suites share an id, use <code>my-videos/&lt;suite&gt;/&lt;sample_id&gt;.mp4</code>."
  make_versions: If your model is already ranked in one version of a suite, you need to generate only the cases that the next version adds.
  suite: Suite
  cases: Cases
  new_cases: New in this version
  seeds: Videos for each case
  score: Score them
  score_text: "With worldatlas {release} installed, this writes my-model.bundle:"
  send: Send the bundle
  send_text: Send my-model.bundle to the maintainer. Your row is labelled as self-reported until the maintainer has rescored your videos.
  more: More in the manual
  readme: |
    {title}

    cases.jsonl lists the cases. Make a video for each, and save it as my-videos/<sample_id>.mp4.
    With worldatlas {release} installed, run this, and send my-model.bundle to the maintainer:

        worldatlas pack THIS-FOLDER my-videos --model my-model
  readme_left_out: |
    The files listed at the end are not in this kit. Get them from the maintainer, and put them at those paths in this folder.

format: 1
plugins: [contrast.py]
metrics:
  style_consistency: {weights: absent.safetensors}
  subject_consistency: {}
  temporal_flickering: {}
  segment_continuity: {}
  psnr: {}
  ssim: {}
  camera_following: {}
  prompt_alignment: {}
  input_fidelity: {}
  motion_magnitude: {}
  epipolar_error: {}
  epipolar_inlier_rate: {}
  feature_match_coverage: {}
  photometric_consistency: {}
  revisit_consistency: {}
models:
  steady: {organisation: A lab}

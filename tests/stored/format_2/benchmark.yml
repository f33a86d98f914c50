format: 1
title: {en: Stored, zh: 已存}
overall: [color_temperature_constraint, length_credit]
filters: [level]
metrics:
  style_consistency: false
  background_consistency: false
  style_consistency_resnet18: false
  sharpness_retention: false
  sharpness_energy_retention: false
  brightness_distribution_consistency: false
  color_temperature_constraint: {frames: 4}
suites:
  default: {controls: true, duration: 2, versions: [v1, v2], current: v2}
models:
  steady: {name: Steady, released: 2026-12}

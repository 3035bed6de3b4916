# The manifest rounds this clip's duration up, and the stored durations were made again from it.
dims:
  samples: 165900
  manifest_us: 7530000

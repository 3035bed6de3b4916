# The manifest rounds this clip's 7.52381 seconds to 7.52, which leaves out its last 84 samples.
dims:
  samples: 165900
  manifest_us: 7520000

# A small TalkNet spectrogram model. The sizes of one of its clips are in shapeproof.yaml.
sample_rate: 22050

model:
  d_char: 64
  n_mels: 80

  train_ds:
    dataset:
      _target_: nemo.collections.asr.data.audio_to_text.AudioToCharWithDursF0Dataset
      manifest_filepath: voice/train.json
      durs_file: voice/durations.pt
      f0_file: voice/f0s.pt
      sample_rate: ${sample_rate}
      blanking: true
      vocab: {notation: phonemes, add_blank_at: last}
    dataloader_params: {batch_size: 10, shuffle: true}

  preprocessor:
    _target_: nemo.collections.asr.modules.AudioToMelSpectrogramPreprocessor
    sample_rate: ${sample_rate}
    features: ${model.n_mels}
    n_fft: 1024
    n_window_size: 1024
    n_window_stride: 256
    window_size: false
    window_stride: false
    pad_to: 1

  encoder:
    _target_: nemo.collections.asr.modules.ConvASREncoder
    feat_in: ${model.d_char}
    activation: relu
    jasper:
      - {filters: 128, repeat: 2, kernel: [5], stride: [1], dilation: [1], dropout: 0.1, residual: true}
      - {filters: 256, repeat: 2, kernel: [11], stride: [1], dilation: [1], dropout: 0.1, residual: true}

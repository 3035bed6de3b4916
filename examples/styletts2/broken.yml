# Fine-tuning one voice on four GPUs, with the batch lowered to save memory.
log_dir: runs/narrator
pretrained_model: checkpoints/base.pth
second_stage_load_pretrained: true
load_only_params: true
epochs: 40
batch_size: 4
max_len: 320

F0_path: Utils/JDC/bst.t7
ASR_config: Utils/ASR/config.yml
ASR_path: Utils/ASR/epoch_00080.pth
PLBERT_dir: Utils/PLBERT/

data_params:
  root_path: narrator/wavs
  train_data: narrator/train.txt
  val_data: narrator/val.txt
  OOD_data: narrator/unseen.txt
  min_length: 40

preprocess_params:
  sr: 24000

model_params:
  multispeaker: true
  n_token: 178
  n_mels: 80
  n_layer: 3
  dim_in: 64
  hidden_dim: 512
  style_dim: 128
  max_dur: 50
  dropout: 0.1
  decoder:
    type: hifigan
    upsample_initial_channel: 512
    upsample_rates: [10, 5, 3, 2]
    upsample_kernel_sizes: [20, 10, 6, 4]
    resblock_kernel_sizes: [3, 7, 11]
    resblock_dilation_sizes: [[1, 3, 5], [1, 3, 5], [1, 3, 5]]
  slm: {model: microsoft/wavlm-base-plus, sr: 16000, hidden: 768, nlayers: 13, initial_channel: 64}
  diffusion:
    embedding_mask_proba: 0.1
    transformer: {num_layers: 3, num_heads: 8, head_features: 64, multiplier: 2}
    dist: {estimate_sigma_data: true, sigma_data: 0.2, mean: -3.0, std: 1.0}

loss_params:
  diff_epoch: 8
  joint_epoch: 24
  lambda_mel: 5.0
  lambda_ce: 20.0
  lambda_F0: 1.0
  lambda_diff: 1.0
  lambda_dur: 1.0
  lambda_gen: 1.0
  lambda_mono: 1.0
  lambda_norm: 1.0
  lambda_s2s: 1.0
  lambda_slm: 1.0
  lambda_sty: 1.0

optimizer_params: {lr: 0.00005, bert_lr: 0.00001, ft_lr: 0.00005}

slmadv_params: {min_len: 200, max_len: 240, batch_percentage: 0.5, iter: 10, thresh: 5, scale: 0.01, sig: 1.5}

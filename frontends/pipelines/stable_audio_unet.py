"""The U-Nets of stable-audio-tools: adp_cfg_1d, and DAU1d from Dance Diffusion."""

from typing import Any

import torch
import torch.nn.functional as F
from stable_audio_conditioning import Conditioning
from stable_audio_options import covers
from torch import Tensor

from shapeproof import hint, require, unknown

ADP_OPTIONS = (
    "in_channels out_channels channels multipliers factors num_blocks attentions patch_size resnet_groups "
    "context_embedding_features context_embedding_max_length context_features_multiplier attention_heads "
    "attention_features attention_multiplier kernel_multiplier_downsample use_context_time use_nearest_upsample "
    "use_skip_scale use_snake"
)
DAU_OPTIONS = "io_channels depth n_attn_layers channels strides kernel_size conv_bias use_snake learned_resample"


class ConditionalUnet:
    def __init__(self, options: dict[str, Any]) -> None:
        covers("adp_cfg_1d", options, ADP_OPTIONS)
        self.options = options
        self.widths = [options["channels"] * multiplier for multiplier in options["multipliers"]]
        self.factors, self.attentions = options["factors"], options["attentions"]
        self.patch, self.groups = options.get("patch_size", 1), options.get("resnet_groups", 8)

        levels, blocks = len(self.widths) - 1, options["num_blocks"]
        require(
            (len(self.factors) == levels) & (len(blocks) == levels) & (len(self.attentions) >= levels),
            f"{levels + 1} multipliers need {levels} factors, {levels} num_blocks and at least {levels} attentions, "
            f"not {len(self.factors)}, {len(blocks)} and {len(self.attentions)}",
        )
        if 0 in blocks:
            unknown("a U-Net level without residual blocks is not modelled")
        multiplier = options.get("kernel_multiplier_downsample", 2)
        require(multiplier % 2 == 0, f"kernel_multiplier_downsample is {multiplier}, which is odd")
        if options.get("use_context_time", True):
            require(options["channels"] % 2 == 0, f"the time embedding needs even channels, not {options['channels']}")

    def context_dropout(self, context: Tensor) -> Tensor:
        """Training swaps some rows for a learned embedding."""
        tokens, limit = context.shape[1], self.options["context_embedding_max_length"]
        require(tokens <= limit, f"the context has {tokens} tokens, and context_embedding_max_length is {limit}")
        return torch.zeros(1, tokens, self.options["context_embedding_features"]) + context

    def attention(self, x: Tensor, context: Tensor) -> Tensor:
        width = x.shape[1]
        given = [self.options[name] for name in ("attention_heads", "attention_features") if name in self.options]
        require(
            len(given) > 0 and "attention_multiplier" in self.options,
            "attention needs attention_multiplier, and attention_heads or attention_features",
        )
        if len(given) == 1:  # The other is the width divided by this one.
            require(given[0] <= width, f"{width} channels cannot be split by {given[0]} for attention")
        with hint("a level with attention needs channels * its multiplier to be a multiple of 32"):
            x = F.group_norm(x, 32)
        keys = F.linear(context, torch.zeros(width, self.options["context_embedding_features"]))
        return x + keys.transpose(1, 2) @ (keys @ x)

    def patcher(self, x: Tensor) -> Tensor:
        width = self.widths[0]
        require(width % self.patch == 0, f"patch_size {self.patch} does not divide the first level's {width} channels")
        x = F.conv1d(x, torch.zeros(width // self.patch, self.options["in_channels"], 3), padding=1)
        return torch.unflatten(x, 2, (-1, self.patch)).transpose(2, 3).flatten(1, 2)

    def unpatcher(self, x: Tensor) -> Tensor:
        channels = self.options.get("out_channels") or self.options["in_channels"]
        return F.conv_transpose1d(x, torch.zeros(self.widths[0], channels, self.patch), stride=self.patch)

    def down_block(self, x: Tensor, level: int) -> Tensor:
        weight = torch.zeros(self.widths[level + 1], self.widths[level], 1)
        return F.group_norm(F.conv1d(x, weight, stride=self.factors[level]), self.groups)

    def up_block(self, x: Tensor, skip: Tensor, level: int) -> Tensor:
        weight = torch.zeros(2 * self.widths[level + 1], self.widths[level], self.factors[level])
        return F.conv_transpose1d(torch.cat([x, skip], dim=1), weight, stride=self.factors[level])

    def __call__(self, x: Tensor, time: Tensor, conditioning: Conditioning) -> Tensor:
        context = conditioning.context
        assert context is not None
        self.context_dropout(context)
        x = self.patcher(x)
        skips = [x]
        for level in range(len(self.factors)):
            x = self.down_block(x, level)
            skips.append(x)
            if self.attentions[level] > 0:
                x = self.attention(x, context)
        if self.attentions[-1] > 0:
            x = self.attention(x, context)
        with hint("the U-Net needs a latent length that is a multiple of patch_size times the product of factors"):
            for level in reversed(range(len(self.factors))):
                x = self.up_block(x, skips.pop(), level)
            x += skips.pop()
        return self.unpatcher(x)


def check_dance_diffusion_levels(options: dict[str, Any], depth: int) -> None:
    widths = options.get("channels", [128, 128, 256, 256] + [512] * 10)
    strides = options.get("strides", [2] * 13)
    require(
        (len(widths) >= depth) & (len(strides) >= depth - 1),
        f"depth {depth} needs {depth} channels and {depth - 1} strides, not {len(widths)} and {len(strides)}",
    )
    if options.get("learned_resample", False) or 1 in strides[: depth - 1]:
        unknown("learned resampling in DAU1d is not modelled")
    for stride in strides[: depth - 1]:
        require(stride <= 2, f"a stride of {stride} needs learned_resample")

    attention_layers = options.get("n_attn_layers", 6)
    if attention_layers > 0:
        # Attention starts one level earlier than the count says, and also runs at the width of the level above.
        for width in widths[max(depth - attention_layers - 2, 0) : depth]:
            heads = width // 32
            require((heads > 0) & (width % max(heads, 1) == 0), f"{width} channels do not split into {heads} heads")


def residual_block(x: Tensor, channels: int, kernel: int) -> Tensor:
    branch = F.conv1d(x, torch.zeros(1, channels, kernel), padding=kernel // 2)
    branch = F.conv1d(branch, torch.zeros(1, 1, kernel), padding=kernel // 2)
    return branch + F.conv1d(x, torch.zeros(1, channels, 1))


def dance_diffusion_unet(options: dict[str, Any], x: Tensor) -> Tensor:
    """Inner layers are one channel wide."""
    covers("DAU1d", options, DAU_OPTIONS)
    channels, depth = options.get("io_channels", 2), options.get("depth", 14)
    check_dance_diffusion_levels(options, depth)

    timestep = torch.zeros(x.shape[0], 16, x.shape[2])
    x = residual_block(torch.cat([x, timestep], dim=1), channels + 16, options.get("kernel_size", 5))
    skips = []
    with hint("DAU1d halves the length depth - 1 times: each must be exact, and at least 3 frames must remain"):
        for _ in range(depth - 1):
            skips.append(x)
            x = F.conv1d(F.pad(x, (3, 3), mode="reflect"), torch.zeros(1, 1, 8), stride=2)
        for skip in reversed(skips):
            padded = F.pad(x, (2, 2), mode="reflect")
            x = F.conv_transpose1d(padded, torch.zeros(x.shape[1], 1, 8), stride=2, padding=7)
            x = torch.cat([x, skip], dim=1)
    return F.conv1d(x, torch.zeros(channels, 2, 1))

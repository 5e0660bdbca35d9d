"""Which models the classifier can run, and how a picture is prepared for them."""

import json
from pathlib import Path
from typing import Any

from classify_route.routing.values.errors import InputError, ModelUnavailable

# Part of every model's key. Raise it with any change to the graph or to how pictures are reduced,
# so that no cached embedding or calibrated head outlives the change.
RECIPE_VERSION = 1

VISION = "vision_model."  # begins the name of each tensor that routing needs

# How far through the tower, and what share of the tokens is merged there. Merging early moves
# the embedding further from that of the whole model, so most of it comes late.
_MERGES = {3 / 12: 0.15, 6 / 12: 0.4, 7 / 12: 0.4, 9 / 12: 0.4}

# A SigLIP config.json leaves out what has these values.
_VISION_DEFAULTS = {
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "image_size": 224,
    "patch_size": 16,
    "layer_norm_eps": 1e-6,
    "hidden_act": "gelu_pytorch_tanh",
}


def vision_config(config_file: Path, name: str) -> dict[str, Any]:
    try:
        config = json.loads(config_file.read_bytes())
        architecture = config.get("model_type") or "unnamed"
        given = config.get("vision_config") or {}
        vision = {key: given.get(key, value) for key, value in _VISION_DEFAULTS.items()}
    except (OSError, ValueError, AttributeError) as error:
        raise ModelUnavailable(
            f"{name} has no readable config.json. Give a SigLIP model's folder, "
            "or its name on the hub (`--model`)."
        ) from error
    if architecture == "siglip" and vision["hidden_act"] != _VISION_DEFAULTS["hidden_act"]:
        architecture = f"siglip with {vision['hidden_act']}"
    if architecture != "siglip":
        remedy = "This one is for speech (`--speech-model`)." if architecture == "whisper" else ""
        raise InputError(
            f'{name} has the architecture "{architecture}", which the classifier cannot run. '
            f"Give a SigLIP model (`--model`). {remedy}".strip()
        )
    return vision


def merges_by_layer(layers: int) -> dict[int, float]:
    return {round(depth * layers): share for depth, share in _MERGES.items()}

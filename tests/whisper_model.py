"""Fetch OpenAI's Whisper from the hub and convert it for faster-whisper, without PyTorch."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

NAME = "openai/whisper-base"


def convert(folder):
    def fetch(name):
        return Path(hf_hub_download(NAME, name))

    weights = load_file(fetch("model.safetensors"))
    shape, generation, tokenizer = (
        json.loads(fetch(f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )

    def get(name):
        return weights[f"model.{name}"]

    def norm(spec, name):
        spec.gamma, spec.beta = get(f"{name}.weight"), get(f"{name}.bias")

    def linear(spec, *names):
        parts = [get(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(parts)
        none = np.zeros(len(parts[0]), parts[0].dtype)  # keys have no bias
        spec.bias = np.concatenate([weights.get(f"model.{name}.bias", none) for name in names])

    def attention(spec, name, *groups):
        norm(spec.layer_norm, f"{name}_layer_norm")
        for target, group in zip(spec.linear, (*groups, ["out"]), strict=True):
            linear(target, *(f"{name}.{part}_proj" for part in group))

    sizes = [
        shape[f"{s}_{n}"] for s in ("encoder", "decoder") for n in ("layers", "attention_heads")
    ]
    model = WhisperSpec(*sizes)
    for side, spec in (("encoder", model.encoder), ("decoder", model.decoder)):
        spec.position_encodings.encodings = get(f"{side}.embed_positions.weight")
        norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    model.decoder.embeddings.weight = get("decoder.embed_tokens.weight")
    model.decoder.projection.weight = get("decoder.embed_tokens.weight")

    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    model.register_vocabulary([tokens[number] for number in range(shape["vocab_size"])])
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation["lang_to_id"].values())
    model.config.alignment_heads = generation["alignment_heads"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
    shutil.copyfile(fetch("tokenizer.json"), Path(folder, "tokenizer.json"))


if __name__ == "__main__":
    convert(sys.argv[1])

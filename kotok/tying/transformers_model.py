"""Swaps the embedding and the head of a transformers model. Importing this needs PyTorch."""

import reprlib
from typing import Any

from torch import nn

from kotok.errors import KotokError, warn
from kotok.tying.head import MorphemeHead


def checked_embedding(model: Any, vocab_size: int, width: int) -> nn.Embedding:
    """Return the model's input embedding, if `attach` can replace it and the head."""
    _check_is_model(model)
    name = type(model).__name__
    embedding, head = model.get_input_embeddings(), model.get_output_embeddings()
    if model.config.is_encoder_decoder:
        raise KotokError(f"{name} is an encoder-decoder; give a decoder or an encoder")
    # A subclass does more than look rows up. Gemma's scales them.
    if type(embedding) is not nn.Embedding:
        raise KotokError(
            f"the input embedding of {name} is a {type(embedding).__name__}; give a model that "
            "has a plain nn.Embedding, as a new GPT-2, Llama or BERT does"
        )
    if embedding.weight.is_meta:
        raise KotokError(f"the weights of {name} are not in memory; make it on the CPU or a GPU")
    if head is not None and not _is_plain_head(head, embedding):
        raise KotokError(
            f"the head of {name} is not an nn.Linear of the same shape as its embedding; give a "
            "model that has such a head, as a new GPT-2, Llama or BERT does"
        )
    if embedding.embedding_dim != width:
        raise KotokError(
            f"the rows of {name} have width {embedding.embedding_dim}, not {width}; "
            f"use MorphemeEmbedding(tokenizer, {embedding.embedding_dim})"
        )
    if embedding.num_embeddings < vocab_size:
        raise KotokError(
            f"{name} has {embedding.num_embeddings:,} rows, and {vocab_size:,} are needed; "
            f"set vocab_size={vocab_size} in its config"
        )
    return embedding


def attach(model: Any, embedding: Any) -> None:
    # `from_pretrained` leaves a model in evaluation mode, and `from_config` does not.
    if model.name_or_path and not model.training:
        warn(
            f"attach replaces the trained embeddings of {model.name_or_path} with random ones; "
            "it is meant for a new model, such as one from AutoModelForCausalLM.from_config"
        )
    embedding.train(model.training)
    _replace(model, model.get_input_embeddings(), embedding)
    if (head := model.get_output_embeddings()) is not None:
        _replace(model, head, MorphemeHead(embedding, head.bias))
        _untie(model)


def fold(model: Any, embedding: Any) -> None:
    _check_is_model(model)
    if model.get_input_embeddings() is not embedding:
        raise KotokError(
            f"this embedding is not in the {type(model).__name__}, which may be folded already; "
            "give the model that `attach` got"
        )
    if (head := model.get_output_embeddings()) is not None:
        if isinstance(head, MorphemeHead):
            _replace(model, head, head.fold())
        _untie(model)
    _replace(model, embedding, embedding.fold())


def _check_is_model(model: Any) -> None:
    if not hasattr(model, "get_input_embeddings"):
        raise KotokError(
            f"model is {reprlib.repr(model)}; give a transformers model, such as one from "
            "AutoModelForCausalLM.from_config"
        )


def _is_plain_head(head: nn.Module, embedding: nn.Embedding) -> bool:
    return type(head) is nn.Linear and head.weight.shape == embedding.weight.shape


def _replace(model: nn.Module, old: nn.Module, new: nn.Module) -> None:
    """BERT's `set_output_embeddings` would also tie its two biases, so it is not used."""
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if child is old:
                setattr(parent, name, new)


def _untie(model: Any) -> None:
    """Stop transformers from putting the input rows in the head, now or when it loads the model."""
    for config in (model.config, model.config.get_text_config()):
        config.tie_word_embeddings = False
    if hasattr(model, "all_tied_weights_keys"):  # transformers 5 keeps what the config said
        model.all_tied_weights_keys = model.get_expanded_tied_weights_keys(all_submodels=True)

"""The chat tokens of the shipped `morphbpe` tokenizers, and the template that goes with them."""

from kotok.stages.layout import Layout

CHAT_TOKENS = (
    *("<|endoftext|>", "<|pad|>", "<|bos|>", "<|im_start|>", "<|im_end|>"),
    *("<think>", "</think>", "<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"),
    *("<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>", "<|repo_name|>", "<|file_sep|>"),
)

# ChatML. A model learns this exact text, so never change it.
CHAT_TEMPLATE = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)


def default_chat_template(layout: Layout) -> str | None:
    """Return the template that a tokenizer has if its user gives none.

    Only a tokenizer with a `gpt` pre-tokenizer and ChatML's two tokens has one.
    """
    has_tokens = {"<|im_start|>", "<|im_end|>"} <= set(layout.special_tokens)
    return CHAT_TEMPLATE if has_tokens and layout.spaces == "pattern" else None

"""Warns if a chat template writes special tokens that the tokenizer does not have."""

import contextlib
import re
import shlex
from collections.abc import Sequence

from kotok._util.extras import require
from kotok.errors import KotokError, one_line, warn
from kotok.export.folder_options import find_roles

# The spellings of known chat formats. Other tags, such as <tools>, are often meant as text.
_LIKE_A_SPECIAL_TOKEN = re.compile(
    r"<[|｜][^\s<>]+>|<[^\s<>]+[|｜]>|\[\|\w+\|\]|\[/?[A-Z][A-Z_]{2,}\]"
    r"|</?(?:s|bos|eos|think|tool_call|tool_response|\w+_of_\w+)>"
)
_ROLE_VARIABLE = re.compile("(bos|eos|pad|unk|cls|sep|mask)_token")
_CHAT = [{"role": "user", "content": "안녕"}, {"role": "assistant", "content": "네"}]


def warn_of_missing_tokens(template: str, special_tokens: Sequence[str]) -> None:
    """Also raise if the template is not Jinja."""
    texts, variables = _texts_and_variables(template)
    # Remove the tokens that exist, the longest first, since one may hold another.
    for token in sorted(special_tokens, key=len, reverse=True):
        texts = texts.replace(token, " ")
    if missing := list(dict.fromkeys(_LIKE_A_SPECIAL_TOKEN.findall(texts))):
        warn(
            f"the chat template writes {', '.join(missing)}, but the tokenizer has no such special "
            "token, so each becomes several pieces of text that any message can imitate; use the "
            "tokenizer's own special tokens in the template, or train or extend with "
            f"special_tokens=[..., {', '.join(map(repr, missing))}] "
            f"(--special-tokens ... {shlex.join(missing)})"
        )
    roles = find_roles(special_tokens)
    used_roles = (match[1] for match in map(_ROLE_VARIABLE.fullmatch, sorted(variables)) if match)
    if unfilled := [f"{role}_token" for role in used_roles if role not in roles]:
        warn(
            f"the chat template uses {', '.join(unfilled)}, but no special token has a usual name "
            "for that role, so the template writes nothing there; put the token itself in the "
            "template"
        )


def _texts_and_variables(template: str) -> tuple[str, set[str]]:
    """Return the text that the template can write, and the names of the variables that it uses."""
    jinja = require("jinja2", "a chat template")
    sandbox = require("jinja2.sandbox", "a chat template")
    environment = sandbox.ImmutableSandboxedEnvironment(extensions=["jinja2.ext.loopcontrols"])
    # transformers adds this tag. It marks the assistant's text, and writes nothing itself.
    source = re.sub(r"\{%[-+]?\s*(end)?generation\s*[-+]?%\}", "", template)
    try:
        tree = environment.parse(source)
    except jinja.TemplateSyntaxError as error:
        raise KotokError(
            f"line {error.lineno} of the chat template is not Jinja ({one_line(error)}); fix it"
        ) from None
    texts = [node.data for node in tree.find_all(jinja.nodes.TemplateData)]
    texts += [str(node.value) for node in tree.find_all(jinja.nodes.Const)]
    # A template may also build a token, as in '<|' + role + '|>'. But it may need other fields.
    with contextlib.suppress(Exception):
        rendering = environment.from_string(source)
        texts.append(rendering.render(messages=_CHAT, add_generation_prompt=True, eos_token=" "))
    return "\n".join(texts), {node.name for node in tree.find_all(jinja.nodes.Name)}

"""Templates mean the same in kotok as in tokenizers."""

import json

import pytest
from tokenizers.processors import TemplateProcessing

from kotok import KotokError
from kotok.model_input.templates import Part, parse_template

SPECIAL = ("[CLS]", "[SEP]", "<|x:1|>", "tag:2")


def as_tokenizers_reads(template, pair):
    options = {"pair": template} if pair else {"single": template}
    processor = TemplateProcessing(**options, special_tokens=[("[CLS]", 0), ("[SEP]", 1)])
    return json.loads(processor.__getstate__())["pair" if pair else "single"]


@pytest.mark.parametrize(
    ("template", "pair"),
    [
        ("[CLS] $A [SEP]", False),
        ("$", False),
        ("[CLS]:2 $1", False),
        ("[CLS] $a [SEP] $b [SEP]", True),
        ("[CLS] $A [SEP] $B:1 [SEP]:1", True),
        ("$B:1 [SEP] $0", True),
    ],
)
def test_a_template_means_what_it_means_to_tokenizers(template, pair):
    parts = parse_template(template, SPECIAL, pair=pair)
    written = " ".join(f"{token or '$' + 'AB'[text]}:{type_id}" for token, text, type_id in parts)
    assert as_tokenizers_reads(written, pair) == as_tokenizers_reads(template, pair)


def test_a_special_token_may_hold_a_colon():
    assert parse_template("tag:2  $A\n<|x:1|>:3", SPECIAL) == (
        Part("tag:2", None, 0),
        Part(None, 0, 0),
        Part("<|x:1|>", None, 3),
    )


@pytest.mark.parametrize(
    ("template", "pair", "message"),
    [
        ("[BOS] $A", False, r"'\[BOS\]' in the template .* is not a special token"),
        ("[CLS]$A", False, "put spaces between"),
        ("$A:x", False, "is not a special token"),
        ("", False, r"needs one \$A"),
        ("$A $A", False, r"needs one \$A"),
        ("$A $B", False, r"no \$B"),
        ("[CLS] $A", True, r"needs \$A and \$B"),
        (["$A"], False, "give a str"),
    ],
)
def test_a_wrong_template_is_refused(template, pair, message):
    with pytest.raises(KotokError, match=message):
        parse_template(template, SPECIAL, pair=pair)

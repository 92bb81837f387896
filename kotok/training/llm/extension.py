"""`kotok.extend` for a Hugging Face base, and the check that the result keeps its promises."""

import json
from collections.abc import Mapping
from typing import cast

from kotok._util.progress import stopwatch
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec, HuggingFaceTokenizer
from kotok.learners.piece_rules import text_of
from kotok.normalizers import NFC
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.counting.learner_input import count_for_learner
from kotok.training.counting.resources import Resources
from kotok.training.held_out import Sizes, report_saving
from kotok.training.llm.corpus_units import unit_counter_for
from kotok.training.llm.extended import (
    OTHER_SCRIPTS,
    ExtendedTokenizer,
    extended_files,
    extension_record,
)
from kotok.training.llm.learning import (
    extend_merges,
    hangul_fragments,
    rank_new_tokens,
    word_tokens,
)
from kotok.training.llm.merges import Merges, with_merges
from kotok.training.llm.phrases import with_phrases
from kotok.training.llm.spelling import HANGUL_RUN, Spelling, spelling_of
from kotok.training.llm.text_stages import TextStages
from kotok.training.llm.tokenizer_argument import hugging_face_codec
from kotok.training.sampling_reader import SamplingReader
from kotok.training.steering import (
    NO_STEERING,
    Steering,
    check_user_words,
    rules_record,
    warn_of_kept_pieces,
)
from kotok.user_words.argument import GivenWords, checked_words

# Learning holds the counts, their Hangul fragments, and the tokens of those fragments.
_MEMORY_FACTOR = 3


def extend_hugging_face(
    base: Tokenizer,
    reader: Reader,
    add: int,
    user_words: GivenWords | None,
    split_user_words: bool,
    phrases: bool,
    resources: Resources,
    steering: Steering = NO_STEERING,
) -> Tokenizer:
    codec = hugging_face_codec(codec_of(base), "be extended")
    document = json.loads(codec.backend.to_str())
    merges = Merges(document, spelling_of(document, codec.name))
    if phrases:
        document = with_phrases(document, merges.spelling, codec.name)
    stages = TextStages(document, merges.spelling)
    normalizer = Chain([NFC()])
    words = checked_words(user_words, normalizer.normalize, base.special_tokens)
    record = extension_record(codec)
    rules = steering.rules(normalizer, reader, record)
    check_user_words(rules, words, normalizer)
    if rules.forbidden:
        old_pieces = (text_of(merges.spelling.bytes_of(token)) for token in merges.vocab)
        warn_of_kept_pieces(rules, old_pieces, "old pieces")
    whole_words = [] if split_user_words else word_tokens(words, stages, merges, add)

    # Unused user words are not reported: no file could list them, and they still become tokens.
    counter = unit_counter_for(reader, normalizer, words, phrases)
    counts = count_for_learner(
        reader, counter, resources, Layout(), _MEMORY_FACTOR, spans_spaces=phrases
    ).counts
    fragments = hangul_fragments(counts, stages, phrases, rules)
    if not isinstance(reader, SamplingReader):
        counts = {}  # frees memory for the learner
    if not fragments:
        raise KotokError(
            "the corpus has no Hangul, and a Hugging Face tokenizer gets new tokens only for "
            "Hangul; give Korean text, and check its column and encoding"
        )
    with stopwatch(f"Learning from {len(fragments):,} distinct units", resources.progress):
        ranked = rank_new_tokens(fragments, stages, merges, add, phrases, rules)
        old_merges, merges = merges, extend_merges(merges, ranked, whole_words, add)

    if step := rules_record(rules):
        record = {"extended": [*record["extended"], {"from": base.vocab_size, **step}]}
    extended = ExtendedTokenizer(
        json.dumps(with_merges(document, merges.vocab, merges.pairs), ensure_ascii=False),
        f"{codec.source_name}+{len(merges.new_tokens)}",
        extended_files(codec, merges, document["pre_tokenizer"], record),
    )
    if problem := _find_problem(codec, cast(HuggingFaceCodec, codec_of(extended)), merges.spelling):
        raise KotokError(
            f"{codec.name} cannot be extended exactly, because {problem}; extend the tokenizer as "
            "it was published, and add your own tokens afterwards"
        )

    def learn_again(other_counts: Mapping[str, int]) -> Sizes:
        other_fragments = hangul_fragments(other_counts, stages, phrases, rules)
        tokens = rank_new_tokens(other_fragments, stages, old_merges, add, phrases, rules)
        for_words = len(extend_merges(old_merges, [], whole_words, add).new_tokens)

        def with_only(added: int) -> Tokenizer:
            fewer = extend_merges(old_merges, tokens, whole_words, max(added, for_words))
            definition = json.dumps(with_merges(document, fewer.vocab, fewer.pairs))
            return HuggingFaceTokenizer(definition, codec.source_name, {})

        return with_only

    def count(texts: list[str]) -> Mapping[str, int]:
        return counter.as_the_model_sees(counter(texts), Layout())

    report_saving(reader, base, add, counts, count, learn_again)
    return extended


def _find_problem(base: HuggingFaceCodec, extended: HuggingFaceCodec, spelling: Spelling) -> str:
    """Check with tokenizers itself that old ids stay and new ids occur. Return "" if they do."""
    old_pieces, all_pieces = base.vocabulary.pieces, extended.vocabulary.pieces
    if all_pieces[: len(old_pieces)] != old_pieces:
        return "its tokens would get other ids"
    # The extended model contains the added tokens. It must not give them where the base did not.
    added_tokens = map(base.piece, sorted(base.added_ids))
    texts = [f"0{token}0" for token in added_tokens if not HANGUL_RUN.search(token)]
    for text in (*OTHER_SCRIPTS, *texts):
        if extended.encode_texts((text,), 1) != base.encode_texts((text,), 1):
            return f"{text!r} would get other ids"
    # ignore_merges looks up whole words. Inside a longer word, only merges can make a token.
    model = extended.backend.model
    saved_setting, model.ignore_merges = model.ignore_merges, False
    try:
        for token_id in range(len(old_pieces), len(all_pieces)):
            token = extended.piece(token_id)
            is_reachable = [part.id for part in model.tokenize(token)] == [token_id]
            if not (is_reachable and spelling.needs_hangul(token)):
                return f"the text of the new token {token!r} would not be encoded as that token"
    finally:
        model.ignore_merges = saved_setting
    return ""

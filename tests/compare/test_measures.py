"""Each measure, on a value that was worked out by hand."""

import io
import math
import random
import statistics
from types import SimpleNamespace

import pytest
import sentencepiece
from conftest import ROOT

import kotok
from kotok.compare.inputs.entities import TaggedSentence
from kotok.compare.inputs.gold import GoldSentence, analyze_with_mecab
from kotok.compare.inputs.texts import Domain
from kotok.compare.measures import all_measures, speed
from kotok.compare.measures.boundaries import boundary_scores
from kotok.compare.measures.entities import entity_scores
from kotok.compare.measures.parity import parity_scores
from kotok.compare.measures.plain_text import text_scores
from kotok.compare.scores import difference_interval, pool_texts, ratio


@pytest.fixture(scope="module")
def letters():
    """288 ids, of which 가, 나 and 다 are the only ones learned."""
    return kotok.train(["가나다"], "eojeol+bpe-288")


def values(scores, text="all"):
    return {score.measure: score.value for score in scores if score.text == text}


def measured(tok, *lines):
    return values(text_scores(tok, [Domain.of("a", lines)], 4, 2.0, 1))


def test_the_measures_of_plain_text(letters):
    # ▁ 가 and three bytes, then ▁ 나 ▁ 다: 9 tokens for 3 eojeols, 5 characters and 13 bytes.
    # ▁ comes three times, and six other ids once each.
    entropy = math.log((3 / 9) ** 2.5 + 6 * (1 / 9) ** 2.5) / (1 - 2.5)
    assert measured(letters, "가뷁", "나 다") == pytest.approx(
        {
            "tokens_per_line": 9 / 2,
            "tokens_p95": 5,
            "over_context_percent": 50,
            "tokens_per_eojeol": 9 / 3,
            "bytes_per_token": 13 / 9,
            "cost": 2.0 * 9 / 5,
            "oov_percent": 100 / 7,  # with one token for 뷁
            "byte_percent": 100 * 3 / 9,
            "round_trip_percent": 100,
            "renyi_efficiency": entropy / math.log(288),
            "used_percent": 100 * 7 / 288,
            "rare_percent": 100 * 7 / 288,
        }
    )


def test_the_95th_percentile_and_rare_ids(letters):
    # Lines of 2 to 21 tokens: ▁ comes 20 times, 가 190 times and 나 20 times.
    found = measured(letters, *("가" * length + "나" for length in range(20)))
    assert (found["tokens_p95"], found["rare_percent"]) == (20, 0)
    assert measured(letters, "가" * 10 + "나" * 9)["rare_percent"] == pytest.approx(100 * 2 / 288)


def test_all_domains_are_pooled_and_not_averaged(letters):
    domains = [Domain.of("long", ["가나다"] * 3), Domain.of("short", ["가"])]
    scores = text_scores(letters, domains, 512, 1, 1)
    lengths = [values(scores, text)["tokens_per_line"] for text in ("long", "short", "all")]
    assert lengths == [4, 2, 14 / 4]


def test_oov_counts_units_in_a_whole_unit_vocabulary():
    # ▁가나, then one token for all of ▁나가다.
    assert measured(kotok.train(["가나"] * 2, "eojeol-286"), "가나 나가다")["oov_percent"] == 50


def test_a_byte_level_model_knows_everything_but_splits_characters():
    found = measured(kotok.train(["가나"] * 2, "eojeol+bbpe-283"), "a뷁")
    assert (found["oov_percent"], found["byte_percent"]) == (0, 100 * 3 / 5)


def test_unknown_tokens_fail_the_round_trip():
    tok = kotok.train(["가나다"], "eojeol+bpe-32", byte_fallback=False)
    found = measured(tok, "가뷁", "\u1100\u1161", "나", "다")  # NFC does not count as a loss
    assert (found["round_trip_percent"], found["byte_percent"]) == (75, 0)
    assert found["oov_percent"] == pytest.approx(100 / 9)


@pytest.mark.parametrize(("size", "bytes_percent"), [(263, 60), (7, 0)])
def test_sentencepiece_has_the_same_oov_with_byte_fallback_or_without(
    tmp_path, size, bytes_percent
):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["가나다"]),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        byte_fallback=size > 256,
        minloglevel=2,
    )
    (tmp_path / "a.model").write_bytes(model.getvalue())
    found = measured(kotok.load(tmp_path / "a.model"), "가뷁")
    assert (found["oov_percent"], found["byte_percent"]) == pytest.approx((100 / 3, bytes_percent))


def test_a_hugging_face_unknown_word_is_one_token(tmp_path):
    from tokenizers import Tokenizer, models, pre_tokenizers

    backend = Tokenizer(models.WordPiece({"가": 0, "##나": 1, "[UNK]": 2}))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    backend.save(str(tmp_path / "tokenizer.json"))
    assert measured(kotok.load(tmp_path), "가나 가 뷁뷁")["oov_percent"] == 25


def test_parity(letters):
    # ▁ 가 나 and ▁ 다, against ▁ a b c and ▁ d ▁ e ▁ f.
    (score,) = parity_scores(letters, "pairs", [("가나", "abc"), ("다", "d e f")], 1)
    assert score.value == 5 / 10


# 학교에서도 책을 봤다; the morphemes of the last eojeol do not join to its text.
GOLD = GoldSentence("학교에서도 책을 봤다", [1, 2, 3, 4, 7], [2, 4, 7], [2, 7])


def with_offsets(offsets):
    """Stands in for a tokenizer."""
    return SimpleNamespace(align=lambda text: SimpleNamespace(offsets=offsets))


def test_boundaries():
    # 학 교 에서도 ▁책을 ▁봤 다 cuts at 1 and 2; the cut at 10 is not scored.
    offsets = [(0, 1), (1, 2), (2, 5), (5, 8), (8, 10), (10, 11)]
    assert values(boundary_scores(with_offsets(offsets), "all", [GOLD])) == pytest.approx(
        {
            "boundary_precision": 1 / 2,
            "boundary_recall": 1 / 3,
            "boundary_f1": 2 / 5,
            "noun_edges": 1 / 2,
        }
    )


def test_a_token_that_ends_inside_a_syllable_makes_no_boundary():
    # The first token has 학 and a byte of 교; the second has the rest of 교, and 에서도.
    offsets = [(0, 2), (1, 5), (5, 7), (7, 8), (8, 11)]
    found = values(boundary_scores(with_offsets(offsets), "all", [GOLD]))
    assert (found["boundary_precision"], found["noun_edges"]) == (1, 1 / 2)


def test_mecab_stands_in_for_gold():
    assert analyze_with_mecab(["학교에서도 책을"]) == [GOLD._replace(text="학교에서도 책을")]


def test_entities_cut():
    # 부산에 ▁김 씨와 ▁서 울: a token runs past the end of 부산, and none past 김 or 서울.
    sentence = TaggedSentence("부산에 김씨와 서울", [(0, 2), (4, 5), (8, 10)])
    offsets = [(0, 3), (3, 5), (5, 7), (7, 9), (9, 10)]
    (score,) = entity_scores(with_offsets(offsets), "all", [sentence])
    assert score.value == pytest.approx(100 / 3)


def test_speed(letters, monkeypatch):
    ticks = iter(range(100))
    monkeypatch.setattr(speed.time, "perf_counter", lambda: next(ticks) / 1000)
    domains = [Domain.of("a", ["가" * 1000]), Domain.of("b", ["a" * 1000])]
    scores = speed.speed_scores({"letters": letters}, domains)["letters"]
    # 3,000 and 1,000 bytes, in a millisecond each.
    assert [score.value for score in scores] == pytest.approx([2, 3, 1])


def test_an_interval_agrees_with_the_textbook_one_for_paired_means():
    generator = random.Random(1)
    theirs = [generator.gauss(100, 30) for _ in range(200)]
    gaps = [generator.gauss(2, 1) for _ in theirs]
    ours = [value + gap for value, gap in zip(theirs, gaps, strict=True)]
    mean, half = statistics.mean(gaps), 1.96 * statistics.stdev(gaps) / math.sqrt(200)
    interval = difference_interval(*ratio("m", "a", ours, 1), *ratio("m", "a", theirs, 1))
    assert interval == pytest.approx((mean - half, mean + half), abs=half / 8)


def test_resampling_keeps_the_mix_of_domains():
    def both(first, second):
        return pool_texts([*ratio("m", "a", [first] * 50, 1), *ratio("m", "b", [second] * 50, 1)])[
            0
        ]

    assert difference_interval(both(1, 9), both(1, 1)) == pytest.approx((4, 4))
    assert difference_interval(both(1, 9), both(1, 1), relative=True) == pytest.approx((4, 4))


def test_seeds_that_disagree_widen_the_interval():
    (score,), (baseline,) = ratio("m", "a", [[1] * 9, [3] * 9], 1), ratio("m", "a", [0] * 9, 1)
    assert (score.value, score.by_seed) == (2, [1, 3])
    assert difference_interval(score, baseline) == pytest.approx((1, 3))


def test_the_manual_defines_every_measure():
    manual = (ROOT / "docs" / "measures.md").read_text(encoding="utf-8")
    names = [name for measure in all_measures().values() for name in measure.formats]
    assert len(set(names)) == len(names)
    assert [name for name in names if f"`{name}`" not in manual] == []

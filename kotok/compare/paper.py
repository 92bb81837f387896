"""The six strategies of Park et al. 2020, and the results that the paper published for them."""

# By the paper's name for a strategy: kotok's strategy, and its `spaces` option.
STRATEGIES = {
    "Jamo": ("jamo", "token"),
    "Syllable": ("syllable", "token"),
    "Morpheme": ("mecab-stock", "token"),
    "Subword": ("eojeol+bpe", "fold"),
    "Morpheme-aware": ("mecab-stock+bpe", "token"),
    "Word": ("moses", "fold"),
}

# All sizes use one alphabet, as in the paper, so the alphabet must fit into the smallest size.
BPE_CHARACTER_COVERAGE = 0.999

# By strategy and size: the OOV rate in percent, and the tokens per line.
PUBLISHED = {
    "Jamo 166": (0.02, 142.75),
    "Syllable 2k": (0.06, 69.20),
    "Morpheme 8k": (7.51, 49.19),
    "Morpheme 16k": (4.67, 49.19),
    "Morpheme 32k": (2.72, 49.19),
    "Morpheme 64k": (1.40, 49.19),
    "Subword 4k": (0.07, 48.02),
    "Subword 8k": (0.08, 38.44),
    "Subword 16k": (0.10, 33.69),
    "Subword 32k": (0.11, 30.21),
    "Subword 64k": (0.12, 27.50),
    "Morpheme-aware 4k": (0.06, 65.17),
    "Morpheme-aware 8k": (0.06, 56.79),
    "Morpheme-aware 16k": (0.07, 53.30),
    "Morpheme-aware 32k": (0.07, 51.38),
    "Morpheme-aware 64k": (0.07, 50.27),
    "Word 64k": (26.20, 18.96),
}

# What the paper found: a measure, and tokenizers from the highest score to the lowest.
ORDERINGS = (
    ("oov_percent", ("Word 64k", "Morpheme 64k", "Subword 64k")),
    ("oov_percent", ("Morpheme 8k", "Morpheme 16k", "Morpheme 32k", "Morpheme 64k")),
    (
        "tokens_per_line",
        ("Jamo 166", "Syllable 2k", "Morpheme-aware 32k", "Subword 32k", "Word 64k"),
    ),
)

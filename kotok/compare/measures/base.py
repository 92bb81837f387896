"""The name of each measure in files, its heading in tables, and its decimal places."""

from typing import NamedTuple


class Measure(NamedTuple):
    heading: str
    decimals: int


MEASURES = {
    "vocab_size": Measure("Ids", 0),
    "embedding_parameters": Measure("Embedding parameters", 0),
    "tokens_per_line": Measure("Tokens/line", 2),
    "tokens_p95": Measure("95th percentile", 0),
    "over_context_percent": Measure("Over context %", 2),
    "length_ratio": Measure("Length ratio", 3),
    "tokens_per_eojeol": Measure("Tokens/eojeol", 3),
    "bytes_per_token": Measure("Bytes/token", 2),
    "cost": Measure("Cost/1M characters", 3),
    "parity": Measure("Korean/English", 3),
    "oov_percent": Measure("OOV %", 3),
    "byte_percent": Measure("Bytes %", 2),
    "round_trip_percent": Measure("Round trip %", 2),
    "renyi_efficiency": Measure("Rényi efficiency", 3),
    "used_percent": Measure("Used %", 1),
    "rare_percent": Measure("Rare %", 1),
    "boundary_precision": Measure("Precision", 3),
    "boundary_recall": Measure("Recall", 3),
    "boundary_f1": Measure("Boundary F1", 3),
    "noun_edges": Measure("Noun edges", 3),
    "entities_cut_percent": Measure("Entities cut %", 2),
    "mb_per_second": Measure("MB/s", 2),
    "accuracy_2k": Measure("Accuracy % at 2,000 examples", 1),
    "accuracy_full": Measure("Accuracy % with all examples", 1),
    "bits_per_character": Measure("Bits/character", 3),
}

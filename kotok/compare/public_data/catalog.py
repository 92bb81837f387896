"""The public data sets. Each file is pinned by its commit and its checksum."""

from typing import NamedTuple


class Checksum(NamedTuple):
    """The size in bytes and the hash that a published file has."""

    size: int
    sha256: str


class DataSet(NamedTuple):
    """Files of one GitHub repository that `kotok compare` can measure on."""

    credit: str
    option: str
    """The option of `kotok compare` that takes the files."""
    commit: str
    """As `owner/repository/commit`."""
    files: dict[str, Checksum]
    """By the path in the repository."""


_KLUE_COMMIT = "KLUE-benchmark/KLUE/3efd98708a40ff49251fddde35453f8fbb11f536"
_KLUE_CREDIT = "Park et al. 2021 and the KLUE annotators, CC BY-SA 4.0"

DATA_SETS = {
    "klue-dp": DataSet(
        _KLUE_CREDIT,
        "--gold",
        _KLUE_COMMIT,
        {
            "klue_benchmark/klue-dp-v1.1/klue-dp-v1.1_dev.tsv": Checksum(
                1_225_266, "eb0d8532c0234934e058db0d31f2b01f093128715d6ae51f534a448434a48f01"
            ),
        },
    ),
    "klue-ner": DataSet(
        _KLUE_CREDIT,
        "--entities",
        _KLUE_COMMIT,
        {
            "klue_benchmark/klue-ner-v1.1/klue-ner-v1.1_dev.tsv": Checksum(
                2_635_045, "0f4d5e818f7b82d299c3a87856fc40a706f5943207580ddb252397e387050a54"
            ),
        },
    ),
    "kaist": DataSet(
        "Jayeol Chun, Na-Rae Han, Jena D. Hwang, Jinho D. Choi and Key-Sun Choi, CC BY-SA 4.0",
        "--gold",
        "UniversalDependencies/UD_Korean-Kaist/ef244243b578e7cd0fb4fe45cd80b63de2a60e00",
        {
            "ko_kaist-ud-test.conllu": Checksum(
                3_324_246, "fd94dc89afb01d1f7f340a46d567e0f27ae6903a70d7b6f650b49f7427f83b97"
            ),
        },
    ),
    "ntrex": DataSet(
        "Christian Federmann, Tom Kocmi, Ying Xin and the translators, CC BY-SA 4.0",
        "--parallel",
        "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf",
        {
            "NTREX-128/newstest2019-ref.kor.txt": Checksum(
                320_777, "2b50fa9a121b595ac7d3b9e98d901e72bafe68dcd945109ceb1fbbe782193638"
            ),
            "NTREX-128/newstest2019-src.eng.txt": Checksum(
                251_739, "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc"
            ),
        },
    ),
    "nsmc": DataSet(
        "Lucy Park and the Naver Movies reviewers, CC0 1.0",
        "--tasks",
        "e9t/nsmc/cc0670e872d4ac27bfe36c87456783004b39ef6c",
        {
            "ratings_train.txt": Checksum(
                14_628_807, "e03b7d14e9e41be8d464a28057cd25d7396c53e67aa7fd5f7e552c59b0ee2940"
            ),
            "ratings_test.txt": Checksum(
                4_893_335, "8ac9f64052f11dbf6ae0acb5e038f03d90a76f0eda7820cfb3a92d02edfcebda"
            ),
        },
    ),
}

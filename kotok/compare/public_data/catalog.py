"""Each file by its commit and checksum."""

from typing import NamedTuple


class PublicFile(NamedTuple):
    commit: str
    """As `owner/repository/commit`."""
    path: str
    size: int
    sha256: str


class DataSet(NamedTuple):
    credit: str
    option: str
    """The option of `kotok compare` that takes it."""
    files: tuple[PublicFile, ...]


_KLUE = "KLUE-benchmark/KLUE/3efd98708a40ff49251fddde35453f8fbb11f536"
_KLUE_CREDIT = "Park et al. 2021 and the KLUE annotators, CC BY-SA 4.0"
_KAIST = "UniversalDependencies/UD_Korean-Kaist/ef244243b578e7cd0fb4fe45cd80b63de2a60e00"
_NTREX = "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf"
_NSMC = "e9t/nsmc/cc0670e872d4ac27bfe36c87456783004b39ef6c"

DATA_SETS = {
    "klue-dp": DataSet(
        _KLUE_CREDIT,
        "--gold",
        (
            PublicFile(
                _KLUE,
                "klue_benchmark/klue-dp-v1.1/klue-dp-v1.1_dev.tsv",
                1_225_266,
                "eb0d8532c0234934e058db0d31f2b01f093128715d6ae51f534a448434a48f01",
            ),
        ),
    ),
    "klue-ner": DataSet(
        _KLUE_CREDIT,
        "--entities",
        (
            PublicFile(
                _KLUE,
                "klue_benchmark/klue-ner-v1.1/klue-ner-v1.1_dev.tsv",
                2_635_045,
                "0f4d5e818f7b82d299c3a87856fc40a706f5943207580ddb252397e387050a54",
            ),
        ),
    ),
    "kaist": DataSet(
        "Jayeol Chun, Na-Rae Han, Jena D. Hwang, Jinho D. Choi and Key-Sun Choi, CC BY-SA 4.0",
        "--gold",
        (
            PublicFile(
                _KAIST,
                "ko_kaist-ud-test.conllu",
                3_324_246,
                "fd94dc89afb01d1f7f340a46d567e0f27ae6903a70d7b6f650b49f7427f83b97",
            ),
        ),
    ),
    "ntrex": DataSet(
        "Christian Federmann, Tom Kocmi, Ying Xin and the translators, CC BY-SA 4.0",
        "--parallel",
        (
            PublicFile(
                _NTREX,
                "NTREX-128/newstest2019-ref.kor.txt",
                320_777,
                "2b50fa9a121b595ac7d3b9e98d901e72bafe68dcd945109ceb1fbbe782193638",
            ),
            PublicFile(
                _NTREX,
                "NTREX-128/newstest2019-src.eng.txt",
                251_739,
                "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc",
            ),
        ),
    ),
    "nsmc": DataSet(
        "Lucy Park and the Naver Movies reviewers, CC0 1.0",
        "--tasks",
        (
            PublicFile(
                _NSMC,
                "ratings_train.txt",
                14_628_807,
                "e03b7d14e9e41be8d464a28057cd25d7396c53e67aa7fd5f7e552c59b0ee2940",
            ),
            PublicFile(
                _NSMC,
                "ratings_test.txt",
                4_893_335,
                "8ac9f64052f11dbf6ae0acb5e038f03d90a76f0eda7820cfb3a92d02edfcebda",
            ),
        ),
    ),
}

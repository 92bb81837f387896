"""Tells headings, numbers and sentences from each other."""

import re
import unicodedata

TEXT_NAMES = {
    *("text", "texts", "document", "sentence", "sentences", "content", "contents", "body"),
    *("review", "comment", "본문", "내용", "문장", "텍스트", "원문", "리뷰", "댓글"),
}
MESSAGE_NAMES = {"message", "utterance", "메시지", "메세지", "후기", "발화", "상품평"}
"""These name the text only if no column has one of `TEXT_NAMES`."""
METADATA_NAMES = {
    *("id", "no", "index", "date", "time", "timestamp", "url", "label", "category", "score"),
    *("rating", "user", "name", "author", "speaker", "role", "from", "product", "sentiment"),
    *("번호", "날짜", "일자", "일시", "타임스탬프", "라벨", "레이블", "분류", "카테고리", "감정"),
    *(
        "점수",
        "평점",
        "별점",
        "이름",
        "성명",
        "작성자",
        "담당",
        "담당자",
        "화자",
        "상품명",
        "제품명",
    ),
}
_OTHER_NAMES = {
    *("title", "question", "answer", "summary", "description", "note", "memo", "제목", "질문"),
    *("답변", "요약", "설명", "메모", "의견", "평가", "비고", "상품", "구분", "유형", "출처"),
    *(
        "개요",
        "문의",
        "기사",
        "가사",
        "대화",
        "대사",
        "소감",
        "사유",
        "증상",
        "소견",
        "문단",
        "한국어",
    ),
    *("line", "data", "input", "output", "prompt", "transcript", "feedback", "article", "korean"),
}
KNOWN_NAMES = TEXT_NAMES | MESSAGE_NAMES | METADATA_NAMES | _OTHER_NAMES

HANGUL = re.compile("[가-힣ㄱ-ㅣ\u1100-\u11ff]")
# TEXT and SENTENCE look back for their first letter, which lets `re` scan several times as fast.
TEXT = re.compile(rf"{HANGUL.pattern}| (?<=[^\W\d] )[^\W\d]")
"""Finds Hangul or two words in a row, which ids, dates and addresses do not have."""

SENTENCE = re.compile(r"[.!?다요죠까](?<=[^\W\d].)(\s|$)")

_NUMBER = re.compile(r"[-+]?[\d.,:/ -]*\d%?|\d{4}[-./년][-+\d.,:/ 월일오전후APMGTZ]+")
_SHORT_PHRASE = re.compile(r"\S{1,30}( \S{1,30}){0,2}")
_SENTENCE_END = re.compile(r"[.!?~ㅋㅎㅠㅜ]$|[가-힣][다요죠네까][\W_]*$")
_KOREAN_NAMES = tuple(name for name in KNOWN_NAMES if not name.isascii())


def fold_name(name: str) -> str:
    """Return a form of `name` for comparing, which ignores letter case and extra spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("\ufeff", "").split())


def is_number(cell: str) -> bool:
    """Dates and times count as numbers."""
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell.strip()))


def is_label(cell: str) -> bool:
    return cell.lower() in ("긍정", "부정", "중립", "positive", "negative", "neutral")


def ends_like_sentence(cell: str) -> bool:
    return bool(_SENTENCE_END.search(unicodedata.normalize("NFC", cell.strip()[-20:])))


def may_be_heading(cell: str) -> bool:
    return bool(_SHORT_PHRASE.fullmatch(fold_name(cell))) and not ends_like_sentence(cell)


def is_usual_heading(cell: str) -> bool:
    """Return whether `cell` ends in a known name, as `review_text` and `상담내용` do."""
    last_word = re.split("[ _]", fold_name(cell))[-1]
    return may_be_heading(cell) and (last_word in KNOWN_NAMES or last_word.endswith(_KOREAN_NAMES))

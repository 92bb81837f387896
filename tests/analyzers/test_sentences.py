"""Where sentences end. In each case, `÷` stands where one does."""

import textwrap
import unicodedata

import awkward_text
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError

MECAB = kotok.analyzer("mecab")


def check(marked, **options):
    for form in ("NFC", "NFD"):
        written = unicodedata.normalize(form, marked)
        expected = [sentence.strip() for sentence in written.split("÷")]
        assert MECAB.sentences(written.replace("÷", ""), **options) == expected


@pytest.mark.parametrize(
    "mark",
    [
        *("😀", "👨‍👩‍👧", "❤️", "👍🏽", "🇰🇷", "♥", "★★", "^^", ":)", "ㅎㅎ", " 😀", " ㅠㅠ"),
        *("[1]", "[12][13]", "[주 1]", "[^1]", "¹", "²⁾", "*", "†", "1)", "주2)", " [3]"),
        *("(사진)", "[사진=연합뉴스]", "<사진>", "【그림 1】", "(그림 2. 구조)", " (사진=뉴스1)"),
        *("\u200b", "\ufeff", "\u200e", "\u2060", "\xad", "\u3164", "\0", "**", "<br>"),
        *("［1］", "〔주〕", "《사진》", " (사진)", " (그림 1)", " (웃음)"),
        *("1️⃣", " ⭐⭐", "-_-", ":D", "3,4", "5-7", "1),2)", "§", "⑴", "ᵃ", "{1}", "<sup>1</sup>"),
        *("[1]:23", " [3, 4]", "ⓒ연합뉴스", "/연합뉴스", " [표 1 참조]", " (김철수, 2020)"),
    ],
)
@pytest.mark.parametrize("sentence", ["정말 맛있어요!", "최고의 맛."])
def test_a_mark_after_the_stop_stays_with_its_sentence(sentence, mark):
    check(f"{sentence}{mark} ÷또 올게요.")


@pytest.mark.parametrize(
    "marked",
    [
        "정말 맛있어요!😀÷또 올게요.",
        "비가 왔다.[1]÷눈도 왔다.\u200b÷바람도 불었다.",
        "이를 정한다.÷② 장관이 고시한다.",
        "계약을 맺었다.÷(주)한빛이 맡는다.",
        "다음과 같다. ÷(1) 사과를 산다. ÷(2) 배를 판다. ÷※ 감은 없다. ÷■ 귤도 없다.",
        "비가 온다. ÷[속보] 눈도 온다. ÷(이것은 예외다.)",
        "장관이 정한다. <개정 2020. 1. 1.>",
        "정한다. <개정 2020. 1. 1.> ÷② 고시한다. [전문개정 2011. 5. 30.] ÷제4조를 따른다.",
        "비가 왔다.÷3일 뒤에 그쳤다.÷2020 대회가 열렸다.÷#날씨",
        "雨が降る。÷傘を持った。÷你好！÷再见。",
    ],
)
def test_a_mark_that_starts_a_sentence_stays_with_that_one(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        '화면은 27"로 커졌다. ÷값은 그대로다. ÷32" 제품은 내년에 나온다.',
        "화면은 27''로 커졌다. ÷값은 그대로다. ÷32'' 제품은 내년에 나온다.",
        '화면은 27 " 크기다. ÷값은 그대로다. ÷32 " 제품은 내년에 나온다.',
        "화면은 27“로 커졌다. ÷값은 그대로다. ÷32” 제품은 내년에 나온다.",
        '화면은 27"로 커졌다. ÷그는 "좋다. 사자"고 했다.',
        "‘05년에 생겼다. ÷값이 올랐다. ÷’06년에 닫았다.",
        "‘05년에 생겼다. ÷이름은 ‘한빛’이다.",
        "'05년에 생겼다. ÷값이 올랐다. ÷'06. 3. 1. 닫았다.",
        '배관은 ½"를 쓴다. ÷값이 싸다. ÷¾"는 비싸다.',
        "위치는 37°30'15\"N이다. ÷산이 높다. ÷경도는 127°1'2\"E이다.",
        "It's late. ÷We're home. ÷The kids' room is dark.",
        "비가 와요 :( ÷우산이 없어요. ÷그래도 좋아요 :)",
        "범위는 [0, 1)이다. ÷값을 뽑는다. ÷다음은 (0, 1]이다.",
        '"비가 온다. ÷눈도 온다. ÷그는 "가자"고 했다.',
        "괄호(가 열렸다. ÷가) 사과를 산다.",
    ],
)
def test_a_mark_that_is_no_quote_or_bracket_pairs_with_nothing(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "직원은 모두 120명입니다 (임원 제외). ÷본사는 대전에 있습니다.",
        "직원은 모두 120명입니다(임원 제외). ÷본사는 대전에 있습니다.",
        "직원은 모두 120명입니다 [표 1]. ÷본사는 대전에 있습니다.",
        "직원은 모두 120명입니다 (임원 제외) . ÷본사는 대전에 있습니다 !",
        "비가 올까 봐 우산을 챙겼다.",
        "비가 올까 봐 우산을 챙겼다",
        "늦을까봐 택시를 탔다",
        "비가 오나 보다. ÷갈까 말까 망설였다.",
        "살다 보니 별일이 다 있다. ÷먹다 남은 밥을 버렸다. ÷공부하다 잠이 들었다.",
        "하루 종일 왔다 갔다 했다. ÷예쁘다 못해 눈이 부시다.",
        "좋은 영화다 싶어서 좋아요 버튼을 눌렀다.",
        "그가 왔는지 안 왔는지 모른다. ÷돈이 없어 집에 있었다.",
        '시행령(이하 "영"이라 한다) 제3조를 따른다.',
        "‘사랑합니다’ 캠페인이 열렸다. ÷영화 ‘좋아해줘!’ 포스터도 걸렸다.",
        "그는 천재(?) 소리를 들었다. ÷그는 '비가 온다. 가자'고 했다.",
        "... 그리고 비가 왔다.",
        "그는 온다 안 온다 말이 없다. ÷값은 만 원입니다 - 세금 포함.",
        "막지 않습니다; 바로 돌아옵니다.",
        "집에 갔다 왔다. ÷잠깐 나갔다 올게요. ÷여행을 갔다 오니 피곤하다.",
        "전원을 껐다 켜면 됩니다 ÷옷을 입었다 벗었다 한다",
        "저는요 그게 싫어요. ÷밥을 먹고요 그 다음에 자요.",
        "감기에 걸릴까 무서워서 집에 있었다",
        "이를 판단함에 있어 여러 사정을 본다",
        "이 조항은 누구든 허가를 받지 않고 모의총포를 가지는 것을 모두 금지하고 있어 위헌이다",
        "검사는 x != -1 입니다.",
    ],
)
def test_an_ending_inside_a_sentence_does_not_end_it(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "어제는 비가 왔다 ÷오늘은 해가 난다 ÷내일은 눈이 옵니다 ÷정말 좋아요 ÷같이 가시죠",
        "밥 먹었어 ÷어디 갔니 ÷불 좀 꺼 줘 ÷날씨가 좋구나",
        "배송이 빨라요ㅎㅎ ÷또 살게요~÷감사합니다",
        "바다 보러 갈 필요 없이 해마다 나보다 먼저 왔다",
        "He came in 1990. ÷She left at 5 p.m. that day. ÷See Fig. 3 too.",
    ],
)
def test_endings_and_numbers(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "점수는 9.5. ÷다음 경기는 내일이다.",
        "학점은 A. ÷기분이 좋다.",
        "요금은 3,000. ÷배송은 무료다.",
        "최종 스코어 3:2. ÷한국이 이겼다.",
        "타율은 0.312. ÷결론은 토익 980. ÷대단하다.",
        "오늘은 겨우 8. ÷그래도 볼 만하다.",
        "행사는 9.5. 열린다. ÷피고는 같은 달 21. 돈을 갚았다.",
        "평균은 2024. 3. 5. 기준이다. ÷준비물은 1. 물 2. 불이다.",
        "1. 그러나 비가 온다. ÷3.1. 연구의 배경",
        "Apple Inc. 주가가 올랐다. ÷I work at Acme Inc. ÷It is small.",
    ],
)
def test_a_value_ends_a_sentence_but_a_date_or_a_list_number_does_not(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "어디 아파요? ÷등이 아파요. ÷누가 왔어요? ÷이란 대통령이 왔어요.",
        "날씨가 좋네요! ÷해도 떴어요. ÷그는 ‘가자!’ 등 구호를 외쳤다.",
        "갑은 떠났다. ÷을 회사는 망했다. ÷은 가격도 올랐다.",
        "잘 받았습니다 ÷생각했던 것보다 커요 ÷버튼이 잘 눌려요 ÷할 말이 없네요",
    ],
)
def test_a_first_word_may_look_like_a_word_that_continues(marked):
    check(marked)


def test_no_sentence_ends_inside_a_user_word():
    mecab = kotok.analyzer(user_words=["야호!", "Mrs. 다웃파이어", "사랑해요"])
    sentences = ["야호! 서비스가 열렸다.", "Mrs. 다웃파이어를 봤다.", "사랑해요 앨범이 나왔다."]
    assert mecab.sentences(" ".join(sentences)) == sentences
    assert len(MECAB.sentences(" ".join(sentences))) == 5


@pytest.mark.parametrize(
    "marked",
    [
        "정부는 내년부터 새로운 제도를\n시행한다고 밝혔다. ÷대상은 전국의\n모든 학교다.",
        "오늘은\r\n날씨가 정말 좋아서 공원에 산책을 갔다.\r\n÷즐거웠다.",
        "정부는 내년부터 새 제도를 시행합니\n다. ÷대상은 전국에 있는 모든 초등학\n교입니다.",
        "이 법은 국회를 거쳐서 2024.\n3. 5. 공포되었다.",
        '그는 "비가 온다.\n어서 가자"고 했다.',
        "이 연구는 한국어\n문장 분리의 문제를 깊이 있게 다루는 글이다.",
        "Ⅰ. 연구의 배경과 목적\n÷이 글은 짧다.",
        "The cat sat on\nthe mat by the door of the old house.",
        "첫 문단은 여기에서 끊어지고\n \n÷둘째 문단이 이어진다.",
        "연구 결과\n÷정부는 내년부터 새로운 제도를 시행한다고\n밝혔다.",
        "# 정부가 내년부터 시행하는 제도\n÷대상은 모든 학교다.",
        "제1장 총칙\n÷제1조(목적) 이 법은 교육을\n돕는다.",
        "준비물은 다음과 같고\n÷- 사과와 배\n÷- 아주 잘 익어서 맛이 좋은\n  감\n÷1. 물\n÷② 불",
        "가. 사과를 사는 경우\n÷나. 배를 파는 경우\n÷다. 감을 따는 경우",
        "| 이름 | 값 |\n÷| 사과 | 1 |\n÷표는 여기에서 끝난다.",
    ],
)
def test_wrapped_lines_are_joined_on_request(marked):
    check(marked, join_lines=True)
    assert not any("\n" in sentence for sentence in MECAB.sentences(marked))


@pytest.mark.parametrize("width", [12, 20, 35, 60])
def test_wrapping_does_not_change_the_sentences(width):
    sentences = [
        "국립중앙도서관 자료 보존 센터는 2021년 3월 강원도 평창 지역에 문을 열었다.",
        "이곳의 서고 면적은 축구장 다섯 개 크기이며 온도 관리 장치가 하루 종일 돌아간다.",
        "이용 신청은 누리집에서 받습니다.",
    ]
    found = MECAB.sentences(textwrap.fill(" ".join(sentences), width), join_lines=True)
    assert [sentence.replace("\n", " ") for sentence in found] == sentences


@given(
    st.lists(awkward_text.fragments | st.sampled_from([*".?\"'()‘\n ", "갔다", "가요"])),
    st.booleans(),
)
def test_spans_are_in_order_and_leave_out_only_white_space(fragments, join_lines):
    text = "".join(fragments)
    spans = MECAB.sentence_spans(text, join_lines=join_lines)
    sentences = MECAB.sentences(text, join_lines=join_lines)
    assert sentences == [text[start:end] for start, end in spans]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_a_line_longer_than_a_chunk():
    assert MECAB.sentences("어제는 비가 왔다 " * 500) == ["어제는 비가 왔다"] * 500


def test_bad_arguments():
    with pytest.raises(KotokError, match="not a str"):
        MECAB.sentence_spans(None)
    with pytest.raises(KotokError, match=r"lone surrogate .* at position 4"):
        MECAB.sentence_spans("가.\n나\ud800")
    with pytest.raises(KotokError, match="join_lines is 'no'"):
        MECAB.sentences("가", join_lines="no")

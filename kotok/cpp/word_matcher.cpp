#include "word_matcher.h"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "hangul.h"

namespace kotok {

namespace {

constexpr size_t kContextChars = 12;
constexpr size_t kLongChars = 4;
constexpr int kAnswerBits = 15;  // 1 MB for each thread

template <typename View>
bool starts_with_any(View text, std::initializer_list<View> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](View prefix) { return text.substr(0, prefix.size()) == prefix; });
}

bool is_verb_suffix(Bytes tag) { return starts_with_any<Bytes>(tag, {"XSV", "XSA"}); }

bool is_grammatical(Bytes tag) {
  return is_verb_suffix(tag) || starts_with_any<Bytes>(tag, {"J", "E", "VCP"});
}

bool may_follow(Bytes tag) {
  return is_grammatical(tag) || starts_with_any<Bytes>(tag, {"XSN", "NNB", "VX"});
}

bool is_empty_or_last_particle(Text text) {
  return text.empty() || text == U"이나" ||
         (text.size() == 1 && Text(U"나이가을를은는의도만").find(text[0]) != Text::npos);
}

bool is_plain_particles(Text text) {
  if (text[0] == U'들') text.remove_prefix(1);
  for (const Text first : {U"", U"에서", U"에게", U"에", U"으로", U"로", U"와", U"과", U"까지",
                           U"부터", U"보다", U"처럼", U"만"}) {
    const bool has_first = text.substr(0, first.size()) == first;
    if (has_first && is_empty_or_last_particle(text.substr(first.size()))) return true;
  }
  return false;
}

bool is_decimal(char32_t before, char32_t mark, char32_t after) {
  const auto is_digit = [](char32_t c) { return c >= U'0' && c <= U'9'; };
  return (mark == U'.' || mark == U',') && is_digit(before) && is_digit(after);
}

// Returns which of a word's three stand-ins takes the same particles as the word.
size_t choose_stand_in(Text word, Text after) {
  if (!is_syllable(word.back())) {
    return !after.empty() && Text(U"은이을과으").find(after[0]) != Text::npos ? 2 : 0;
  }
  const char32_t consonant = final_consonant(word.back());
  if (consonant == kFinalRieul) return 1;
  return consonant ? 2 : 0;
}

size_t index_at(const std::vector<Morpheme>& path, size_t position) {
  size_t index = 0;
  while (path[index].end <= position) ++index;
  return index;
}

bool starts_word(const Analyzer& analyzer, const std::vector<Morpheme>& path, size_t start,
                 bool is_long) {
  const size_t index = index_at(path, start);
  if (path[index].start < start) return is_long && analyzer.tag(index) == "UNKNOWN";
  if (is_long) return true;
  const Morpheme before = path[index - 1];
  const Bytes tag = analyzer.tag(index - 1);
  const bool is_noun = tag.substr(0, 1) == "N" && before.end - before.start > 1;
  return (tag == "XPN" || tag == "MM" || is_noun) && !may_follow(analyzer.tag(index));
}

}  // namespace

WordMatcher::WordMatcher(std::shared_ptr<const Dictionary> dictionary, const Pieces& words,
                         std::vector<uint8_t> stand_in_of, std::vector<StandIns> stand_ins,
                         std::string char_kinds)
    : dictionary_(std::move(dictionary)),
      trie_(Vocabulary(words, {0, 0})),
      stand_in_of_(std::move(stand_in_of)),
      stand_ins_(std::move(stand_ins)),
      char_kinds_(std::move(char_kinds)) {
  const auto is_known = [&](uint8_t index) { return index < stand_ins_.size(); };
  if (stand_in_of_.size() != words.size() ||
      !std::all_of(stand_in_of_.begin(), stand_in_of_.end(), is_known)) {
    throw std::invalid_argument("a word has no stand-ins");
  }
  for (const Text word : words) {
    if (word.size() > kMaxWordChars) throw std::invalid_argument("a user word is too long");
  }
}

bool WordMatcher::Context::is_long() const { return end - start >= kLongChars; }

void WordMatcher::find(Text text, Scratch& scratch) const {
  std::vector<Match>& matches = scratch.matches;
  matches.clear();
  scratch.masked.clear();
  std::array<std::pair<uint32_t, uint32_t>, kMaxWordChars> found;
  size_t last_end = 0;
  for (size_t start = 0; start < text.size(); start = std::max(start + 1, last_end)) {
    size_t count = 0;
    trie_.for_each_match(text.substr(start, kMaxWordChars), 0, [&](uint32_t word, uint32_t size) {
      found[count] = {word, size};
      count += word != kAbsent;
    });
    while (count > 0 && last_end <= start) {
      const auto [word, size] = found[--count];
      match_if_alone(text, last_end, start, start + size, word, scratch);
      if (!matches.empty()) last_end = matches.back().end;
    }
  }
  if (!matches.empty()) scratch.masked += text.substr(last_end);
}

void WordMatcher::match_if_alone(Text text, size_t last_end, size_t start, size_t end,
                                 uint32_t word_index, Scratch& scratch) const {
  const size_t before_size = std::min(start - last_end, kContextChars);
  const Text before = text.substr(start - before_size, before_size);
  const Text word = text.substr(start, end - start);
  const Text after = text.substr(end, kContextChars);
  if (!before.empty() && joins(before.back(), word[0])) return;
  if (!after.empty() && joins(word.back(), after[0])) return;
  if (before.size() > 1 && is_decimal(text[start - 2], text[start - 1], word[0])) return;
  if (after.size() > 1 && is_decimal(word.back(), after[0], after[1])) return;

  size_t left = 0, right = 0;
  if (is_syllable(word[0])) {
    while (left < before.size() && is_syllable(text[start - left - 1])) ++left;
  }
  if (is_syllable(word.back())) {
    while (right < after.size() && is_syllable(after[right])) ++right;
  }
  const size_t number = 3 * size_t{stand_in_of_[word_index]} + choose_stand_in(word, after);
  const Text eojeol = text.substr(start - left, left + word.size() + right);
  const Context context{eojeol, left, left + word.size(), number};
  if (left + right > 0 && !recall_stands_alone(context, scratch)) return;

  std::u32string& masked = scratch.masked;
  masked += text.substr(last_end, start - last_end);
  const size_t masked_start = masked.size();
  masked += stand_in(number);
  scratch.matches.push_back({start, end, masked_start, masked.size(), word_index});
}

WordMatcher::CharKind WordMatcher::kind_of(char32_t c) const {
  if (c < char_kinds_.size()) return static_cast<CharKind>(char_kinds_[c]);
  const bool is_variation_selector = c >= 0xE0100 && c <= 0xE01EF;
  return is_variation_selector ? CharKind::kMark : CharKind::kOther;
}

bool WordMatcher::joins(char32_t left, char32_t right) const {
  if (is_syllable(right)) return false;
  const CharKind kind = kind_of(right);
  if (kind == CharKind::kMark || (right >= 0x1160 && right <= 0x11FF)) return true;
  return !is_syllable(left) && kind != CharKind::kOther && kind == kind_of(left);
}

bool WordMatcher::recall_stands_alone(const Context& context, Scratch& scratch) const {
  const Text eojeol = context.eojeol;
  const bool is_syllables = std::all_of(eojeol.begin(), eojeol.end(), is_syllable);
  if (eojeol.size() > Answer::kMaxChars || !is_syllables) return stands_alone(context, scratch);
  decltype(Answer::question) question{static_cast<char16_t>(context.start),
                                      static_cast<char16_t>(context.end),
                                      static_cast<char16_t>(context.stand_in)};
  uint64_t hash = context.start << 8 | context.end;
  for (size_t i = 0; i < eojeol.size(); ++i) {
    question[3 + i] = static_cast<char16_t>(eojeol[i]);
    hash = (hash ^ eojeol[i]) * 0x9E3779B97F4A7C15u;
  }
  scratch.answers.resize(size_t{1} << kAnswerBits);
  Answer& answer = scratch.answers[hash >> (64 - kAnswerBits)];
  if (answer.question != question) answer = {question, stands_alone(context, scratch)};
  return answer.stands_alone;
}

bool WordMatcher::stands_alone(const Context& context, Scratch& scratch) const {
  const std::vector<Morpheme>& path = analyze(context.eojeol, {}, scratch);
  if (context.start > 0 && !starts_word(scratch.analyzer, path, context.start, context.is_long())) {
    return false;
  }
  return context.right().empty() || ends_word(context, path, scratch);
}

bool WordMatcher::ends_word(const Context& context, const std::vector<Morpheme>& path,
                            Scratch& scratch) const {
  const size_t index = index_at(path, context.end);
  const Morpheme following = path[index];
  const Bytes tag = scratch.analyzer.tag(index);
  const bool is_cut = following.start == context.end, is_unknown = tag == "UNKNOWN";
  const bool is_inside_word = !is_cut && !is_unknown;
  if (is_inside_word && following.start <= context.start) return false;
  if (is_plain_particles(context.right())) return true;
  if (is_inside_word && !context.is_long()) return false;
  if (!is_inside_word && context.is_long()) return true;
  const bool is_word = !is_unknown && following.end - following.start > 1;
  if (is_cut && (is_word || is_verb_suffix(tag))) return true;

  // Only now is the second analysis needed: of what follows, after the stand-in.
  const Text common = stand_in(context.stand_in);
  const std::vector<Morpheme>& second = analyze(common, context.right(), scratch);
  size_t next = index_at(second, common.size());
  if (second[next].start != common.size()) return false;
  if (is_inside_word) return is_grammatical(scratch.analyzer.tag(next));
  const size_t end = common.size() + context.right().size();
  for (; next < second.size() && second[next].start < end; ++next) {
    if (!may_follow(scratch.analyzer.tag(next))) return false;
  }
  return true;
}

const std::vector<Morpheme>& WordMatcher::analyze(Text first, Text second, Scratch& scratch) const {
  scratch.probe.assign(first).append(second).append(U" 것");
  return scratch.analyzer.analyze(*dictionary_, scratch.probe, MecabRules::kPlain);
}

}  // namespace kotok

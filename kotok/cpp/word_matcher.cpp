#include "word_matcher.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "hangul.h"

namespace kotok {

namespace {

constexpr size_t kContextChars = 12;
constexpr size_t kLongChars = 4;
// The first syllables of all that `is_plain_particles` accepts.
constexpr Text kParticleStarts = U"의이을에는은가를로도으과와들만나까부보처";

// Returns the length of a particle such as 에서 at the start of `text`, which another may follow.
size_t first_particle_size(Text text) {
  const char32_t second = text.size() > 1 ? text[1] : 0;
  switch (text[0]) {
    case U'에': return second == U'서' || second == U'게' ? 2 : 1;
    case U'로': case U'와': case U'과': case U'만': return 1;
    case U'으': return second == U'로' ? 2 : 0;
    case U'까': return second == U'지' ? 2 : 0;
    case U'부': return second == U'터' ? 2 : 0;
    case U'보': return second == U'다' ? 2 : 0;
    case U'처': return second == U'럼' ? 2 : 0;
    default: return 0;
  }
}

bool is_plain_particles(Text text) {
  if (text[0] == U'들') text.remove_prefix(1);
  if (!text.empty()) text.remove_prefix(first_particle_size(text));
  if (text.size() != 1) return text.empty() || text == U"이나";
  switch (text[0]) {
    case U'나': case U'이': case U'가': case U'을': case U'를':
    case U'은': case U'는': case U'의': case U'도': case U'만':
      return true;
    default:
      return false;
  }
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

bool starts_word(const uint8_t* traits, size_t start, bool is_long) {
  if (!(traits[start] & kStartsHere)) return is_long && (traits[start] & kUnknown);
  return is_long || ((traits[start - 1] & kOpensCompound) && !(traits[start] & kMayFollow));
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
    const Lexicon& lexicon = dictionary_->words();
    const Lexicon::State state = lexicon.find(word);
    uint32_t bits = 0;
    for (size_t i = 0; state != Lexicon::kDeadEnd && i < kParticleStarts.size(); ++i) {
      if (lexicon.follow(state, kParticleStarts.substr(i, 1)) != Lexicon::kDeadEnd) bits |= 1u << i;
    }
    goes_on_with_.push_back(bits);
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
  const Text stand_in = stand_ins_[stand_in_of_[word_index]][choose_stand_in(word, after)];
  const Text eojeol = text.substr(start - left, left + word.size() + right);
  const Context context{eojeol, left, left + word.size(), stand_in, word_index};
  if (left + right > 0 && !stands_alone(context, scratch)) return;

  std::u32string& masked = scratch.masked;
  masked += text.substr(last_end, start - last_end);
  const size_t masked_start = masked.size();
  masked += stand_in;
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

bool WordMatcher::stands_alone(const Context& context, Scratch& scratch) const {
  // A shortcut for the usual case. Only a longer dictionary word could make the answer no.
  const Text right = context.right();
  if (context.start == 0 && is_plain_particles(right)) {
    const uint32_t bits = goes_on_with_[context.word];
    if (bits == 0 || (bits >> kParticleStarts.find(right[0]) & 1) == 0) return true;
  }
  const uint8_t* traits = scratch.readings.read(*dictionary_, context.eojeol);
  if (context.start > 0 && !starts_word(traits, context.start, context.is_long())) return false;
  return right.empty() || ends_word(context, traits, scratch);
}

bool WordMatcher::ends_word(const Context& context, const uint8_t* traits, Scratch& scratch) const {
  const auto starts_here = [](uint8_t trait) { return trait & kStartsHere; };
  const uint8_t following = traits[context.end];
  const bool is_cut = starts_here(following), is_unknown = following & kUnknown;
  const bool is_inside_word = !is_cut && !is_unknown;
  const bool has_inner_cut =
      std::any_of(traits + context.start + 1, traits + context.end, starts_here);
  if (is_inside_word && !has_inner_cut) return false;

  const Text right = context.right();
  if (is_plain_particles(right)) return true;
  if (is_inside_word && !context.is_long()) return false;
  if (!is_inside_word && context.is_long()) return true;
  const bool is_word = !is_unknown && (following & kHasSeveralChars);
  if (is_cut && (is_word || (following & kVerbSuffix))) return true;

  scratch.after_stand_in.assign(context.stand_in).append(right);
  const uint8_t* rest = scratch.readings.read(*dictionary_, scratch.after_stand_in);
  rest += context.stand_in.size();
  if (!starts_here(rest[0])) return false;
  if (is_inside_word) return rest[0] & kGrammatical;
  return std::all_of(rest, rest + right.size(), [](uint8_t trait) { return trait & kMayFollow; });
}

}  // namespace kotok

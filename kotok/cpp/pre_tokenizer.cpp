#include "pre_tokenizer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "buffers.h"
#include "hints.h"
#include "phrases.h"

namespace kotok {

namespace {

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kVowelCount = 21;
constexpr char32_t kTailCount = 28;  // 27 final consonants, and "no final consonant"

// Returns the syllable that `first` and `second` compose to, or 0.
char32_t join_hangul(char32_t first, char32_t second) {
  if (first >= 0x1100 && first <= 0x1112 && second >= 0x1161 && second <= 0x1175) {
    return kFirstSyllable + ((first - 0x1100) * kVowelCount + (second - 0x1161)) * kTailCount;
  }
  const bool is_open =
      first >= kFirstSyllable && first <= 0xD7A3 && (first - kFirstSyllable) % kTailCount == 0;
  return is_open && second >= 0x11A8 && second <= 0x11C2 ? first + (second - 0x11A7) : 0;
}

// Composes Hangul in place. `positions` gets the original position of each resulting character.
void join_syllables(std::u32string& chunk, std::vector<uint16_t>& positions) {
  positions.clear();
  for (size_t i = 0; i < chunk.size(); ++i) {
    const size_t size = positions.size();
    if (const char32_t joined = size > 0 ? join_hangul(chunk[size - 1], chunk[i]) : 0) {
      chunk[size - 1] = joined;
    } else {
      chunk[size] = chunk[i];
      positions.push_back(static_cast<uint16_t>(i));
    }
  }
  chunk.resize(positions.size());
}

template <typename Char>
size_t gap_end(const Char* text, size_t size, size_t position) {
  while (position < size && is_white_space(text[position])) ++position;
  return position;
}

// A chunk takes as many whole words of one line as fit. A longer word is cut at the limit.
template <typename Char>
size_t chunk_end(const Char* text, size_t size, size_t start, size_t chunk_chars) {
  const size_t limit = std::min(size, start + chunk_chars);
  size_t line_end = start;
  for (constexpr size_t kBlock = 16; line_end + kBlock <= limit; line_end += kBlock) {
    Char breaks = 0;  // a loop with no early exit compiles to vector instructions
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kBlock; ++i) {
      breaks |= static_cast<Char>(text[line_end + i] <= Char{'\r'});
    }
    if (breaks && std::any_of(text + line_end, text + line_end + kBlock, is_line_break)) break;
  }
  while (line_end < limit && !is_line_break(text[line_end])) ++line_end;
  for (size_t end = line_end; end > start; --end) {
    if (!is_white_space(text[end - 1]) && (end == size || is_white_space(text[end]))) return end;
  }
  return limit;
}

}  // namespace

PreTokenizer::PreTokenizer(Rules rules) : rules_(std::move(rules)) {
  if (rules_.chunk_chars == 0 || rules_.chunk_chars > Lattice::kMaxChars) {
    throw std::invalid_argument("chunk_chars is out of range");
  }
  if ((rules_.kind == Kind::kMatches) != (rules_.pattern != nullptr)) {
    throw std::invalid_argument("the kind of units does not fit the pattern");
  }
}

size_t PreTokenizer::part_end(RawText text, size_t size) const {
  if (size >= text.size) return text.size;
  if (rules_.pattern) return rules_.pattern->part_end(text, size);
  return text.with_chars([&](const auto* chars) {
    size_t end = 0;
    while (end < size) {
      end = gap_end(chars, text.size, end);
      end = chunk_end(chars, text.size, end, rules_.chunk_chars);
    }
    return end;
  });
}

Units PreTokenizer::split_next_chunk(Text text, size_t& position, Scratch& scratch) const {
  if (rules_.pattern) return next_matches(text, position, scratch);
  if (keeps_text_whole()) {
    scratch.bounds.assign({position, text.size()});
    position = text.size();
    return {text.data(), scratch.bounds};
  }
  const size_t start = gap_end(text.data(), text.size(), position);
  const size_t end = chunk_end(text.data(), text.size(), start, rules_.chunk_chars);
  const size_t most_units = (start - position) / rules_.chunk_chars + (end - start) + 1;
  size_t* bounds = room_for(scratch.bounds, most_units + 1);
  size_t count = 0;

  const bool folds = rules_.folds_spaces, spans = rules_.spans_spaces;
  const bool has_space = position < start && start < end && text[start - 1] == U' ';
  const size_t first = start - (folds && has_space);
  for (; position < first; position += rules_.chunk_chars) bounds[count++] = position;
  if (start < end) {
    bounds[count++] = first;
    const Text chunk = text.substr(start, end - start);
    find_cuts(chunk, scratch);
    const uint8_t* cut_before = scratch.cut_before.data();
    // These are bit operations, because a processor cannot predict the conditions. A chunk does not
    // start or end with white space.
    unsigned white = chunk.size() > 1 && is_white_space(chunk[1]);
    unsigned after_white = 0, after_folded = 0;
    for (size_t i = 1; i < chunk.size(); ++i) {
      const unsigned before_white = is_white_space(chunk[std::min(i + 1, chunk.size() - 1)]);
      const unsigned folded = folds & (chunk[i] == U' ') & ~before_white;
      const unsigned spanned = spans & folded & ~after_white & ~cut_before[i + 1];
      const unsigned at_edge = (white ^ after_white) & ~after_folded;
      const unsigned in_word = ~(white | after_white) & cut_before[i];
      bounds[count] = start + i;
      count += (at_edge | folded | in_word) & ~spanned & 1;
      after_white = white;
      after_folded = folded;
      white = before_white;
    }
  }
  bounds[count] = position = end;
  return {text.data(), bounds, count};
}

Units PreTokenizer::next_matches(Text text, size_t& position, Scratch& scratch) const {
  size_t* bounds = room_for(scratch.bounds, rules_.chunk_chars + 1);
  size_t count = 0;
  bounds[0] = position;
  for (const size_t end = std::min(text.size(), position + rules_.chunk_chars); position < end;) {
    bounds[++count] = position = rules_.pattern->unit_end(text, position);
  }
  if (!rules_.dictionary) return {text.data(), bounds, count};

  std::u32string& marked = scratch.marked;
  marked.clear();
  for (size_t unit = 1, start = std::exchange(bounds[0], 0); unit <= count; ++unit) {
    for (size_t i = start; i < bounds[unit]; ++i) {
      if (i > start && scratch.mark_before[i]) marked.push_back(kMark);
      marked.push_back(text[i]);
    }
    start = std::exchange(bounds[unit], marked.size());
  }
  return {marked.data(), bounds, count};
}

// Twin of kotok/core/engines/marking.py.
void PreTokenizer::find_marks(Text text, Scratch& scratch) const {
  scratch.mark_before.assign(text.size(), false);
  const auto is_syllable = [](char32_t c) { return c >= kFirstSyllable && c <= 0xD7A3; };
  for (size_t end = 0; end < text.size();) {
    const size_t start = gap_end(text.data(), text.size(), end);
    end = chunk_end(text.data(), text.size(), start, rules_.chunk_chars);
    const Text chunk = text.substr(start, end - start);
    if (std::none_of(chunk.begin(), chunk.end(), is_syllable)) continue;
    find_cuts(chunk, scratch);
    std::copy_n(scratch.cut_before.data(), chunk.size(), scratch.mark_before.data() + start);
  }
}

void PreTokenizer::find_cuts(Text chunk, Scratch& scratch) const {
  scratch.cut_before.assign(chunk.size() + 1, false);
  if (!rules_.dictionary && rules_.kind != Kind::kSentences) return;
  scratch.chunk.resize(chunk.size());
  char32_t* seen = scratch.chunk.data();
  // The first loop compiles to vector instructions. The second loop, which replaces white space,
  // NUL and U+FFFF for the analyzer, is seldom needed.
  unsigned has_jamo = 0, may_hide = 0;
  for (size_t i = 0; i < chunk.size(); ++i) {
    const char32_t c = seen[i] = chunk[i];
    has_jamo |= c >> 8 == 0x11;
    may_hide |= (c < U' ') | (c - 0x85 <= 0x3000 - 0x85) | (c == 0xFFFF);
  }
  for (size_t i = 0; may_hide && i < chunk.size(); ++i) {
    seen[i] = is_white_space(seen[i]) ? U' ' : seen[i] == 0 || seen[i] == 0xFFFF ? U'\1' : seen[i];
  }
  if (has_jamo) join_syllables(scratch.chunk, scratch.positions);
  const auto cut = [&](size_t position) {
    scratch.cut_before[has_jamo ? scratch.positions[position] : position] = true;
  };
  if (rules_.kind == Kind::kNounPhrases || rules_.kind == Kind::kSentences) {
    for_each_sentence_start(scratch.chunk, cut);
  }
  if (!rules_.dictionary) return;

  const Dictionary& dictionary = *rules_.dictionary;
  const std::vector<Morpheme>& path = scratch.lattice.analyze(dictionary, scratch.chunk);
  if (rules_.kind == Kind::kMorphemes) {
    for (const Morpheme& morpheme : path) cut(morpheme.start);
    return;
  }
  // Collects the particles without a branch, because a processor cannot predict where they are.
  uint32_t* particles = room_for(scratch.particles, path.size());
  size_t count = 0;
  for (uint32_t i = 1; i < path.size(); ++i) {
    particles[count] = i;
    const bool is_attached = path[i - 1].end == path[i].start;
    count += is_particle(path[i]) & is_attached;
  }
  for (size_t i = 0; i < count; ++i) {
    const Morpheme host = path[particles[i] - 1];
    const auto features = [&] { return scratch.lattice.features(dictionary, scratch.chunk, host); };
    if (!joins_its_particle(host, features)) cut(host.end);
  }
}

Units PreTokenizer::finish_units(const Units& found, Scratch& scratch) const {
  const auto spell = [&](char32_t c, std::u32string& out) { rules_.spellings->append(c, out); };
  const Units units = rules_.spellings ? scratch.spelled.rewrite(found, spell) : found;
  if (rules_.kind != Kind::kCharacters) return units;

  std::vector<size_t>& bounds = scratch.character_bounds;
  bounds.assign(1, 0);
  for (const Text unit : units) {
    const size_t start = bounds.back();
    const size_t first = is_white_space(unit.back()) ? unit.size() : unit[0] == U' ' ? 2 : 1;
    for (size_t i = first; i <= unit.size(); ++i) bounds.push_back(start + i);
  }
  return {units.text().data(), bounds};
}

}  // namespace kotok

#include "splitter.h"

#include <algorithm>
#include <stdexcept>

#include "phrases.h"

namespace kotok {

namespace {

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kVowelCount = 21;
constexpr char32_t kTailCount = 28;  // with "none"

// The syllable that `first` and `second` make together, or 0.
char32_t join_hangul(char32_t first, char32_t second) {
  if (first >= 0x1100 && first <= 0x1112 && second >= 0x1161 && second <= 0x1175) {
    return kFirstSyllable + ((first - 0x1100) * kVowelCount + (second - 0x1161)) * kTailCount;
  }
  const bool is_open =
      first >= kFirstSyllable && first <= 0xD7A3 && (first - kFirstSyllable) % kTailCount == 0;
  return is_open && second >= 0x11A8 && second <= 0x11C2 ? first + (second - 0x11A7) : 0;
}

// Composes Hangul in place. `positions` gets where each character of the result was.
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

}  // namespace

Splitter::Splitter(Rules rules) : rules_(std::move(rules)) {
  if (rules_.chunk_chars == 0 || rules_.chunk_chars > Lattice::kMaxChars) {
    throw std::invalid_argument("chunk_chars is out of range");
  }
}

size_t Splitter::split_next_chunk(Text text, size_t position, Scratch& scratch) const {
  if (rules_.kind == Kind::kWholeText) {
    scratch.units.push_back(text);
    return text.size();
  }
  size_t unit_start = split_gap(text, position, scratch.units);
  if (position == text.size()) return position;

  const size_t start = position;
  const size_t end = chunk_end(text, start);
  mark_cuts(text.substr(start, end - start), scratch);
  while (position < end) {
    ++position;
    const bool word_ends = position == end || is_white_space(text[position]);
    if (!word_ends && !scratch.cut_before[position - start]) continue;
    // A chunk does not end in white space, so a character follows this space.
    if (rules_.spans_spaces && word_ends && position < end && text[position] == U' ' &&
        !is_white_space(text[position + 1]) && !scratch.cut_before[position + 1 - start]) {
      continue;
    }
    scratch.units.push_back(text.substr(unit_start, position - unit_start));
    unit_start = word_ends && position < end ? split_gap(text, position, scratch.units) : position;
  }
  return end;
}

// Moves `position` past white space and returns where the next word's first unit starts: one
// earlier, if a space folds into the word. The rest of the gap becomes units of its own.
size_t Splitter::split_gap(Text text, size_t& position, Units& units) const {
  size_t start = position;
  while (position < text.size() && is_white_space(text[position])) ++position;
  const bool folds = rules_.folds_spaces && position > start && position < text.size() &&
                     text[position - 1] == U' ';
  const size_t end = folds ? position - 1 : position;
  for (; start < end; start += rules_.chunk_chars) {
    units.push_back(text.substr(start, std::min(rules_.chunk_chars, end - start)));
  }
  return end;
}

// As many whole words of one line as fit; a word that cannot fit is cut at the limit.
size_t Splitter::chunk_end(Text text, size_t start) const {
  const size_t limit = std::min(text.size(), start + rules_.chunk_chars);
  size_t line_end = start;
  while (line_end < limit && !is_line_break(text[line_end])) ++line_end;
  for (size_t end = line_end; end > start; --end) {
    if (!is_white_space(text[end - 1]) && (end == text.size() || is_white_space(text[end]))) {
      return end;
    }
  }
  return limit;
}

void Splitter::mark_cuts(Text chunk, Scratch& scratch) const {
  scratch.cut_before.assign(chunk.size() + 1, false);
  if (!rules_.dictionary && rules_.kind != Kind::kSentences) return;
  scratch.chunk.resize(chunk.size());
  bool has_jamo = false;
  std::transform(chunk.begin(), chunk.end(), scratch.chunk.begin(), [&](char32_t c) {
    has_jamo |= c >> 8 == 0x11;
    return is_white_space(c) ? U' ' : c == 0 || c == 0xFFFF ? U'\1' : c;
  });
  if (has_jamo) join_syllables(scratch.chunk, scratch.positions);
  const auto cut = [&](size_t position) {
    scratch.cut_before[has_jamo ? scratch.positions[position] : position] = true;
  };
  if (rules_.kind != Kind::kMorphemes) for_each_sentence_start(scratch.chunk, cut);
  if (!rules_.dictionary) return;

  const Dictionary& dictionary = *rules_.dictionary;
  const std::vector<Morpheme>& path = scratch.lattice.analyze(dictionary, scratch.chunk);
  if (rules_.kind == Kind::kMorphemes) {
    for (const Morpheme& morpheme : path) cut(morpheme.start);
    return;
  }
  for (size_t i = 1; i < path.size(); ++i) {
    const Morpheme before = path[i - 1];
    const auto features = [&] { return scratch.lattice.features(dictionary, scratch.chunk, before); };
    if (is_particle(path[i]) && before.end == path[i].start &&
        !joins_its_particle(before, features)) {
      cut(path[i].start);
    }
  }
}

const Units& Splitter::finish_units(Scratch& scratch) const {
  const auto spell = [&](char32_t c, std::u32string& out) { rules_.spellings->append(c, out); };
  const Units& units =
      rules_.spellings ? scratch.spelled.rewrite(scratch.units, spell) : scratch.units;
  if (rules_.kind != Kind::kCharacters) return units;

  scratch.characters.clear();
  for (const Text unit : units) {
    const size_t first = is_white_space(unit.back()) ? unit.size() : unit[0] == U' ' ? 2 : 1;
    scratch.characters.push_back(unit.substr(0, first));
    for (size_t i = first; i < unit.size(); ++i) scratch.characters.push_back(unit.substr(i, 1));
  }
  return scratch.characters;
}

}  // namespace kotok

#include "splitter.h"

#include <algorithm>
#include <stdexcept>

namespace kotok {

Splitter::Splitter(std::shared_ptr<const Dictionary> dictionary, size_t chunk_chars)
    : dictionary_(std::move(dictionary)), chunk_chars_(chunk_chars) {
  if (chunk_chars == 0 || chunk_chars > Lattice::kMaxChars) {
    throw std::invalid_argument("chunk_chars is out of range");
  }
}

size_t Splitter::split_next_chunk(Text text, size_t position, Scratch& scratch) const {
  size_t unit_start = split_gap(text, position, scratch.units);
  if (position == text.size()) return position;

  const size_t start = position;
  const size_t end = chunk_end(text, start);
  mark_cuts(text.substr(start, end - start), scratch);
  while (position < end) {
    ++position;
    const bool word_ends = position == end || is_white_space(text[position]);
    if (!word_ends && !scratch.cut_before[position - start]) continue;
    scratch.units.push_back(text.substr(unit_start, position - unit_start));
    unit_start = word_ends && position < end ? split_gap(text, position, scratch.units) : position;
  }
  return end;
}

// Moves `position` past white space and returns where the next word's first unit starts: one
// earlier, if a space stands right before the word. The rest of the gap becomes units of its own.
size_t Splitter::split_gap(Text text, size_t& position, Units& units) const {
  size_t start = position;
  while (position < text.size() && is_white_space(text[position])) ++position;
  const bool folds = position > start && position < text.size() && text[position - 1] == U' ';
  const size_t end = folds ? position - 1 : position;
  for (; start < end; start += chunk_chars_) {
    units.push_back(text.substr(start, std::min(chunk_chars_, end - start)));
  }
  return end;
}

// As many whole words of one line as fit; a word that cannot fit is cut at the limit.
size_t Splitter::chunk_end(Text text, size_t start) const {
  const size_t limit = std::min(text.size(), start + chunk_chars_);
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
  if (!dictionary_) return;
  scratch.chunk.resize(chunk.size());
  std::transform(chunk.begin(), chunk.end(), scratch.chunk.begin(), [](char32_t c) {
    return is_white_space(c) ? U' ' : c == 0 || c == 0xFFFF ? U'\1' : c;
  });
  for (const Morpheme& morpheme : scratch.lattice.analyze(*dictionary_, scratch.chunk)) {
    scratch.cut_before[morpheme.start] = true;
  }
}

}  // namespace kotok

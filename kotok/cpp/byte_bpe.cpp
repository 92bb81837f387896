// Wherever a piece is made, its bytes were merged just as they are when they stand alone. So each
// piece has only one possible merge, and encoding can look up pairs of numbers in place of text.
#include "byte_bpe.h"

#include <algorithm>
#include <numeric>

namespace kotok {

namespace {

bool starts_word(Text text, size_t position) {
  const bool is_space = text[position] == U' ', follows_word = text[position - 1] > U' ';
  return is_space & follows_word;
}

bool holds_several_words(Text piece) {
  for (size_t i = 1; i < piece.size(); ++i) {
    if (starts_word(piece, i)) return true;
  }
  return false;
}

bool starts_with_all_bytes(const Vocabulary& vocabulary) {
  const Text all = vocabulary.characters();
  if (vocabulary.size() < 256 || *std::max_element(all.begin(), all.end()) >= 256) return false;
  for (char32_t byte = 0; byte < 256; ++byte) {
    if (vocabulary.piece(byte) != Text(&byte, 1)) return false;
  }
  return true;
}

// Twin of `merges_of` in kotok/models/morph_bpe.py. A piece is made of shorter ones.
MergeList find_merges(const Vocabulary& vocabulary) {
  if (!starts_with_all_bytes(vocabulary)) {
    throw std::invalid_argument("the pieces are not made of the 256 bytes");
  }
  std::vector<uint32_t> order(vocabulary.size()), row;
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t first, uint32_t second) {
    return vocabulary.piece(first).size() < vocabulary.piece(second).size();
  });
  MergeList merges(vocabulary.size());
  MergeList::Scratch scratch;
  for (const uint32_t piece : order) {
    const Text bytes = vocabulary.piece(piece);
    row.assign(bytes.begin(), bytes.end());
    merges.apply(row.data(), row.size(), MergeList::kMaxRank, scratch);
    if (std::remove(row.begin(), row.end(), kAbsent) - row.begin() != 2) continue;
    merges.add(piece, row[0], row[1], piece);
  }
  return merges;
}

uint32_t find_first_phrase(const Vocabulary& vocabulary, const MergeList& merges) {
  uint32_t first = vocabulary.size();
  for (const MergeList::Merge& merge : merges.all()) {
    if (merge.rank < first && holds_several_words(vocabulary.piece(merge.rank))) first = merge.rank;
  }
  return first;
}

// Cuts the units before each word. The bounds count from the start of the first unit.
Units split_into_words(const Units& units, std::vector<size_t>& buffer) {
  size_t* bounds = room_for(buffer, units.text().size() + 1);
  size_t count = 0, start = 0;
  for (const Text unit : units) {
    bounds[count++] = start;
    for (size_t i = 1; i < unit.size(); ++i) {
      bounds[count] = start + i;
      count += starts_word(unit, i);
    }
    start += unit.size();
  }
  bounds[count] = start;
  return {units.text().data(), bounds, count};
}

}  // namespace

ByteBpe::ByteBpe(const Pieces& pieces, IdScheme scheme)
    : Bpe(pieces, scheme),
      merges_(find_merges(vocabulary_)),
      first_phrase_(find_first_phrase(vocabulary_, merges_)),
      word_merger_(vocabulary_, merges_, first_phrase_) {}

void ByteBpe::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  const bool has_phrases = first_phrase_ < vocabulary_.size();
  const size_t count =
      has_phrases ? merge_phrases(units, scratch) : word_merger_.merge(units, scratch.words);
  vocabulary_.append_all(scratch.words.tokens.data(), count, ids);
}

// The merges before the first phrase stay inside words, which repeat. So it is much quicker to run
// those merges word by word. Returns how many of `scratch.words.tokens` are the result.
size_t ByteBpe::merge_phrases(const Units& units, Scratch& scratch) const {
  const Units words = split_into_words(units, scratch.word_bounds);
  const size_t count = word_merger_.merge(words, scratch.words);
  const MergeList::Row all{scratch.words.tokens.data(), count};

  MergeList::Row* rows = room_for(scratch.phrases, units.size());
  uint32_t* next = all.tokens;
  size_t word = 0, row_count = 0;
  for (const Text unit : units) {
    MergeList::Row row{next, 0};
    for (size_t chars = 0; chars < unit.size(); ++word) {
      chars += words[word].size();
      row.size += scratch.words.token_counts[word];
    }
    next += row.size;
    // A unit that is a piece stays whole. The merges see to that for the pieces that they make.
    const bool must_look = word_merger_.has_unmade_pieces();
    const uint32_t whole = must_look ? word_merger_.find_piece(unit, scratch.words) : kAbsent;
    if (whole != kAbsent) {
      std::fill_n(row.tokens, row.size, kAbsent);
      row.tokens[0] = whole;
      continue;
    }
    rows[row_count] = row;
    row_count += row.size > 1;
  }
  merges_.apply_to_all(rows, row_count, MergeList::kMaxRank, scratch.words.merge_list);
  return all.copy_tokens(all.tokens);
}

// With dropout, a piece may come from any two parts, so this goes by the text of the pieces.
void ByteBpe::sample(const Units& units, double dropout, Random& random, Scratch& scratch,
                     std::vector<TokenId>& ids) const {
  const Units as_bytes = scratch.as_bytes.rewrite(units, [](char32_t c, std::u32string& out) {
    for_each_utf8_byte(c, [&](uint32_t byte) { out.push_back(byte); });
  });
  Bpe::sample(as_bytes, dropout, random, scratch, ids);
}

}  // namespace kotok

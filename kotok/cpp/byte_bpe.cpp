// Wherever a piece is made, its bytes were merged just as they are when they stand alone. So each
// piece has only one possible merge, and encoding can look up pairs of numbers in place of text.
#include <algorithm>
#include <numeric>

#include "model.h"

namespace kotok {

namespace {

template <typename Char>
uint64_t hash_of(const Char* bytes, size_t size) {
  uint64_t hash = size;
  for (size_t i = 0; i < size; ++i) hash = (hash << 7 | hash >> 57) + bytes[i];
  return (hash ^ hash >> 32) * kHashMultiplier;
}

template <typename Char>
bool starts_word(const Char* bytes, size_t position) {
  return bytes[position] == ' ' && bytes[position - 1] > ' ';
}

bool holds_several_words(Text piece) {
  for (size_t i = 1; i < piece.size(); ++i) {
    if (starts_word(piece.data(), i)) return true;
  }
  return false;
}

}  // namespace

ByteBpe::ByteBpe(const Pieces& pieces, IdScheme scheme)
    : Bpe(pieces, scheme), merges_(pieces.size()), is_early_(pieces.size(), false) {
  const uint32_t count = vocabulary_.size();
  const Text all_bytes = vocabulary_.characters();
  bool is_valid = count >= 256 && *std::max_element(all_bytes.begin(), all_bytes.end()) < 256;
  for (uint32_t byte = 0; is_valid && byte < 256; ++byte) {
    is_valid = pieces[byte].size() == 1 && pieces[byte][0] == byte;
  }
  if (!is_valid) throw std::invalid_argument("the pieces are not made of the 256 bytes");
  while (first_phrase_ < count && !holds_several_words(pieces[first_phrase_])) ++first_phrase_;
  index_pieces();
  find_merges();
}

void ByteBpe::index_pieces() {
  while (size_t{1} << (64 - shift_) < 2 * size_t{vocabulary_.size()}) --shift_;
  slots_.resize(size_t{1} << (64 - shift_));
  for (uint32_t piece = 0; piece < vocabulary_.size(); ++piece) {
    const Text bytes = vocabulary_.piece(piece);
    const uint64_t hash = hash_of(bytes.data(), bytes.size());
    auto index = static_cast<size_t>(hash >> shift_);
    while (slots_[index].piece != kAbsent) index = (index + 1) & (slots_.size() - 1);
    slots_[index] = {static_cast<uint32_t>(hash), piece};
  }
}

// Twin of `merges_of` in kotok/models/morph_bpe.py. A piece is made of shorter ones.
void ByteBpe::find_merges() {
  std::vector<uint32_t> order(vocabulary_.size()), row;
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t first, uint32_t second) {
    return vocabulary_.piece(first).size() < vocabulary_.piece(second).size();
  });
  std::fill_n(is_early_.begin(), 256, true);
  MergeList::Scratch scratch;
  for (const uint32_t piece : order) {
    const Text bytes = vocabulary_.piece(piece);
    row.assign(bytes.begin(), bytes.end());
    merges_.apply(row.data(), row.size(), MergeList::kMaxRank, scratch);
    if (std::remove(row.begin(), row.end(), kAbsent) - row.begin() != 2) continue;
    merges_.add(piece, row[0], row[1], piece);
    is_early_[piece] = piece < first_phrase_ && is_early_[row[0]] && is_early_[row[1]];
  }
}

uint32_t ByteBpe::find(const uint32_t* bytes, size_t size) const {
  if (size == 1) return bytes[0];
  if (size > vocabulary_.longest()) return kAbsent;
  const uint64_t hash = hash_of(bytes, size);
  const size_t mask = slots_.size() - 1;
  for (auto index = static_cast<size_t>(hash >> shift_);; index = (index + 1) & mask) {
    const Slot slot = slots_[index];
    if (slot.piece == kAbsent) return kAbsent;
    if (slot.check != static_cast<uint32_t>(hash)) continue;
    const Text piece = vocabulary_.piece(slot.piece);
    if (std::equal(piece.begin(), piece.end(), bytes, bytes + size)) return slot.piece;
  }
}

void ByteBpe::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  for (const Text unit : units) {
    size_t size = 0;
    for (const char32_t c : unit) size += 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    uint32_t* const row = room_for(scratch.matches, size);
    uint32_t* next = row;
    for (const char32_t c : unit) for_each_utf8_byte(c, [&](uint32_t byte) { *next++ = byte; });

    if (const uint32_t whole = find(row, size); whole != kAbsent) {
      vocabulary_.append(whole, 0, ids);
      continue;
    }
    if (first_phrase_ < vocabulary_.size()) size = merge_inside_words(row, size, scratch);
    merges_.apply(row, size, MergeList::kMaxRank, scratch.merge_list);
    for (size_t i = 0; i < size; ++i) {
      if (row[i] != kAbsent) vocabulary_.append(row[i], 0, ids);
    }
  }
}

// The merges before the first phrase stay inside words, and most words are one piece. So it is much
// quicker to run those merges word by word. Returns how many tokens are left at the start of `row`.
size_t ByteBpe::merge_inside_words(uint32_t* row, size_t size, Scratch& scratch) const {
  size_t kept = 0;
  for (size_t start = 0, end; start < size; start = end) {
    for (end = start + 1; end < size && !starts_word(row, end);) ++end;
    const uint32_t word = find(row + start, end - start);
    if (word != kAbsent && is_early_[word]) {
      row[kept++] = word;
      continue;
    }
    merges_.apply(row + start, end - start, first_phrase_, scratch.merge_list);
    for (size_t i = start; i < end; ++i) {
      if (row[i] != kAbsent) row[kept++] = row[i];
    }
  }
  return kept;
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

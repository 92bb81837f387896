#include <algorithm>
#include <functional>

#include "model.h"

namespace kotok {

namespace {

// Most units are short. For short units, one table lists the pieces found in a stretch of text. The
// entry for a start and a length is at start * kColumns + length - 1.
constexpr size_t kColumns = 8;
constexpr size_t kStretchChars = 512;
constexpr uint32_t kShortUnitChars = 32;

// A possible merge in a short unit is one number: its piece in the high bits, and its position in
// the low bits.
constexpr int kPositionBits = 5;
constexpr uint32_t kNoMerge = kAbsent << kPositionBits;

}  // namespace

Bpe::Bpe(const Pieces& pieces, IdScheme scheme) : Model(pieces, scheme) {
  if (pieces.size() >= kNoMerge >> kPositionBits) throw std::invalid_argument("too many pieces");
  const Text characters = vocabulary_.characters();
  has_alphabet_ = std::all_of(characters.begin(), characters.end(),
                              [&](char32_t c) { return trie_.find({&c, 1}) != kAbsent; });
}

void Bpe::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  uint32_t* table = room_for(scratch.matches, kStretchChars * kColumns);
  for (size_t next = 0; next < units.size();) {
    const Units stretch = units.stretch(next, kStretchChars);
    if (stretch.size() == 0) {
      encode_long(units[next++], scratch, ids);
      continue;
    }
    next += stretch.size();
    const Text text = stretch.text();
    std::fill_n(table, text.size() * kColumns, kAbsent);
    trie_.match_all(stretch, 0, text.size(), kColumns, scratch.trie, [&](size_t length) {
      return [column = table + length - 1](size_t start, uint32_t piece) {
        column[start * kColumns] = piece;
      };
    });
    for (const Text unit : stretch) {
      const uint32_t* matches = table + static_cast<size_t>(unit.data() - text.data()) * kColumns;
      const uint32_t whole = unit.size() <= kColumns ? matches[unit.size() - 1] : trie_.find(unit);
      if (whole != kAbsent) {
        vocabulary_.append(whole, unit[0], ids);
      } else if (!has_alphabet_ || unit.size() > kShortUnitChars) {
        encode_long(unit, scratch, ids);
      } else if (unit.size() <= kColumns) {
        merge_short<kColumns>(unit, matches, ids);
      } else if (unit.size() <= 2 * kColumns) {
        merge_short<2 * kColumns>(unit, matches, ids);
      } else {
        merge_short<kShortUnitChars>(unit, matches, ids);
      }
    }
  }
}

// Scans all possible merges at each step. A short unit has so few that this is quicker than a heap.
template <uint32_t kMaxChars>
void Bpe::merge_short(Text unit, const uint32_t* matches, std::vector<TokenId>& ids) const {
  const auto size = static_cast<uint32_t>(unit.size());
  const auto piece_at = [&](uint32_t start, uint32_t end) {
    if (kMaxChars > kColumns && end - start > kColumns) {
      return end > size ? kAbsent : trie_.find(unit.substr(start, end - start));
    }
    return matches[start * kColumns + end - start - 1];
  };
  const auto merge_at = [&](uint32_t start, uint32_t end) {
    return piece_at(start, end) << kPositionBits | start;
  };
  // Indexed by the start of a part. The table has no piece that crosses the end of the unit.
  uint32_t merges[kMaxChars], next[kMaxChars + 1], previous[kMaxChars + 1];
  for (uint32_t i = 0; i <= kMaxChars; ++i) {
    next[i] = i + 1;
    previous[i] = i - (i > 0);
  }
  for (uint32_t i = 0; i < kMaxChars; ++i) {
    const uint32_t start = std::min(i, size - 1);
    merges[i] = merge_at(start, start + 2);
  }

  // The unit is not a piece itself. So no merge covers the whole unit, and no lookup goes past its
  // row of the table.
  for (;;) {
    uint32_t first = merges[0];
    for (uint32_t i = 1; i + 1 < kMaxChars; ++i) first = std::min(first, merges[i]);
    if (first >= kNoMerge) break;
    const uint32_t left = first & ~kNoMerge, right = next[left], end = next[right];
    next[left] = end;
    previous[end] = left;
    merges[right] = kNoMerge;
    merges[previous[left]] = merge_at(previous[left], end);
    merges[left] = merge_at(left, next[end]);
  }
  for (uint32_t i = 0; i < size; i = next[i]) {
    vocabulary_.append(piece_at(i, next[i]), unit[i], ids);
  }
}

void Bpe::encode_long(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const {
  const uint32_t whole = trie_.find(unit);
  if (whole != kAbsent) return vocabulary_.append(whole, unit[0], ids);
  merge(unit, scratch, [] { return false; });
  append_parts(unit, scratch, ids);
}

void Bpe::sample(const Units& units, double dropout, Random& random, Scratch& scratch,
                 std::vector<TokenId>& ids) const {
  for (const Text unit : units) {
    bool any_dropped = false;
    merge(unit, scratch, [&] {
      const bool dropped = random.next() < dropout;
      any_dropped |= dropped;
      return dropped;
    });
    const uint32_t whole = any_dropped ? kAbsent : trie_.find(unit);
    if (whole != kAbsent) {
      vocabulary_.append(whole, unit[0], ids);
    } else {
      append_parts(unit, scratch, ids);
    }
  }
}

template <typename Drop>
void Bpe::merge(Text unit, Scratch& scratch, Drop&& drop) const {
  const auto size = static_cast<uint32_t>(unit.size());
  auto& parts = scratch.parts;
  parts.resize(size);
  for (uint32_t i = 0; i < size; ++i) {
    parts[i] = {trie_.find(unit.substr(i, 1)), i - 1, i + 1};
  }

  const auto merged_piece = [&](uint32_t left) {
    const uint32_t right = parts[left].next;
    if (right == size || parts[left].piece == kAbsent || parts[right].piece == kAbsent) {
      return kAbsent;
    }
    return trie_.find(unit.substr(left, parts[right].next - left));
  };
  // A heap of (piece, position). The piece with the lowest index merges first, and in a tie the
  // leftmost position does.
  auto& queue = scratch.merge_queue;
  queue.clear();
  auto& dropped = scratch.dropped_merges;
  dropped.clear();
  const auto push = [&](uint64_t entry) {
    queue.push_back(entry);
    std::push_heap(queue.begin(), queue.end(), std::greater<>());
  };
  const auto offer = [&](uint32_t left) {
    const uint32_t piece = merged_piece(left);
    if (piece != kAbsent) push(uint64_t{piece} << 32 | left);
  };
  for (uint32_t i = 0; i + 1 < size; ++i) offer(i);

  while (!queue.empty()) {
    std::pop_heap(queue.begin(), queue.end(), std::greater<>());
    const uint64_t entry = queue.back();
    const auto piece = static_cast<uint32_t>(entry >> 32);
    const auto left = static_cast<uint32_t>(entry);
    queue.pop_back();
    if (merged_piece(left) != piece) continue;  // one of its two parts is already merged
    if (drop()) {
      dropped.push_back(entry);
      continue;
    }
    for (; !dropped.empty(); dropped.pop_back()) push(dropped.back());

    auto& right = parts[parts[left].next];
    parts[left].piece = piece;
    parts[left].next = right.next;
    if (right.next < size) parts[right.next].previous = left;
    right.piece = kAbsent;
    if (left > 0) offer(parts[left].previous);
    offer(left);
  }
}

void Bpe::append_parts(Text unit, const Scratch& scratch, std::vector<TokenId>& ids) const {
  for (uint32_t i = 0; i < unit.size(); i = scratch.parts[i].next) {
    vocabulary_.append(scratch.parts[i].piece, unit[i], ids);
  }
}

}  // namespace kotok

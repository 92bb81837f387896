#include <algorithm>
#include <functional>

#include "model.h"

namespace kotok {

Bpe::Bpe(const std::vector<std::u32string>& pieces, TokenId first_byte_id)
    : Model(pieces, first_byte_id) {
  for (uint32_t index = 0; index < pieces.size(); ++index) {
    const Text piece = pieces[index];
    for (size_t cut = 1; cut < piece.size(); ++cut) {
      const uint32_t left = vocabulary_.find(piece.substr(0, cut));
      if (left == kAbsent) continue;
      const uint32_t right = vocabulary_.find(piece.substr(cut));
      if (right != kAbsent) merges_.insert(left, right, index);
    }
  }
}

void Bpe::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  uint64_t* hashes = room_for(scratch.unit_hashes, units.size());
  for (size_t i = 0; i < units.size(); ++i) {
    hashes[i] = Vocabulary::hash(units[i]);
    vocabulary_.expect(hashes[i]);
  }
  for (size_t i = 0; i < units.size(); ++i) {
    const uint32_t whole = vocabulary_.find(units[i], hashes[i]);
    if (whole != kAbsent || units[i].size() == 1) {
      vocabulary_.append(whole, units[i][0], ids);
    } else {
      merge(units[i], scratch, ids);
    }
  }
}

void Bpe::merge(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const {
  const auto size = static_cast<uint32_t>(unit.size());
  auto& parts = scratch.parts;
  parts.resize(size);
  for (uint32_t i = 0; i < size; ++i) {
    parts[i] = {vocabulary_.find(unit.substr(i, 1)), i - 1, i + 1};
  }

  const auto merged_piece = [&](uint32_t left) {
    const uint32_t right = parts[left].next;
    return right < size ? merges_.find(parts[left].piece, parts[right].piece) : kAbsent;
  };
  // A heap of (piece, position): the earliest piece merges first, and the leftmost among equals.
  auto& queue = scratch.merge_queue;
  queue.clear();
  const auto offer = [&](uint32_t left) {
    const uint32_t piece = merged_piece(left);
    if (piece == kAbsent) return;
    queue.push_back(uint64_t{piece} << 32 | left);
    std::push_heap(queue.begin(), queue.end(), std::greater<>());
  };
  for (uint32_t i = 0; i + 1 < size; ++i) offer(i);

  while (!queue.empty()) {
    std::pop_heap(queue.begin(), queue.end(), std::greater<>());
    const auto piece = static_cast<uint32_t>(queue.back() >> 32);
    const auto left = static_cast<uint32_t>(queue.back());
    queue.pop_back();
    if (merged_piece(left) != piece) continue;  // one of its halves has merged since

    auto& right = parts[parts[left].next];
    parts[left].piece = piece;
    parts[left].next = right.next;
    if (right.next < size) parts[right.next].previous = left;
    right.piece = kAbsent;
    if (left > 0) offer(parts[left].previous);
    offer(left);
  }

  for (uint32_t i = 0; i < size; i = parts[i].next) {
    vocabulary_.append(parts[i].piece, unit[i], ids);
  }
}

}  // namespace kotok

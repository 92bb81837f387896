#include "vocabulary.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace kotok {

Vocabulary::Vocabulary(const std::vector<std::u32string>& pieces, TokenId first_byte_id)
    : piece_count_(static_cast<uint32_t>(pieces.size())), first_byte_id_(first_byte_id) {
  // Short pieces go in first, so that a prefix which is a piece has its own number by then.
  std::vector<uint32_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return pieces[a].size() < pieces[b].size(); });

  Node last_inner_node = root();
  for (const uint32_t index : order) {
    const std::u32string& piece = pieces[index];
    Node node = root();
    for (size_t i = 0; i < piece.size(); ++i) {
      Node child = follow(node, piece[i]);
      if (child == kAbsent) {
        child = i + 1 == piece.size() ? index : ++last_inner_node;
        edges_.insert(node, piece[i], child);
      }
      node = child;
    }
    if (node != index) throw std::invalid_argument("a piece is empty or repeated");
  }
}

}  // namespace kotok

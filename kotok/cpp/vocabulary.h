// Pieces and their ids: a trie over code points, and byte fallback for what it lacks.
#pragma once

#include <string>
#include <vector>

#include "pair_map.h"
#include "text.h"

namespace kotok {

using TokenId = uint32_t;

class Vocabulary {
 public:
  // A node below size() spells the piece with that index, so a match costs no second look-up.
  using Node = uint32_t;

  // The 256 byte ids start at `first_byte_id`, and the ids of `pieces` follow them.
  Vocabulary(const std::vector<std::u32string>& pieces, TokenId first_byte_id);

  uint32_t size() const { return piece_count_; }
  TokenId id_count() const { return first_piece_id() + piece_count_; }

  Node root() const { return piece_count_; }
  Node follow(Node node, char32_t c) const { return edges_.find(node, c); }
  bool is_piece(Node node) const { return node < piece_count_; }

  // The index of the piece that spells `text`, or kAbsent.
  uint32_t find(Text text) const {
    Node node = root();
    for (size_t i = 0; i < text.size() && node != kAbsent; ++i) node = follow(node, text[i]);
    return is_piece(node) ? node : kAbsent;
  }

  // Appends the id of `piece`, or if that is kAbsent, the bytes of the one character it stands for.
  void append(uint32_t piece, char32_t character, std::vector<TokenId>& ids) const {
    if (piece != kAbsent) {
      ids.push_back(first_piece_id() + piece);
    } else {
      for_each_utf8_byte(character, [&](uint32_t byte) { ids.push_back(first_byte_id_ + byte); });
    }
  }

 private:
  TokenId first_piece_id() const { return first_byte_id_ + 256; }

  PairMap edges_;
  uint32_t piece_count_;
  TokenId first_byte_id_;
};

}  // namespace kotok

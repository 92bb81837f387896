// Pieces and their ids, and the fallback for characters that have no piece.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pair_map.h"
#include "text.h"

namespace kotok {

using TokenId = uint32_t;
using Pieces = std::vector<std::u32string>;

struct IdScheme {
  TokenId first_piece;
  // If there is no unknown token, the 256 ids before `first_piece` are for byte fallback.
  std::optional<TokenId> unknown;
  // The ids of special tokens that lie among those of the pieces, in ascending order.
  std::vector<TokenId> skipped = {};
};

class Vocabulary {
 public:
  Vocabulary(const Pieces& pieces, IdScheme scheme);

  uint32_t size() const { return static_cast<uint32_t>(piece_starts_.size() - 1); }
  TokenId id_count() const {
    return scheme_.first_piece + size() + static_cast<TokenId>(scheme_.skipped.size());
  }
  size_t longest() const { return longest_; }
  bool has_bytes() const { return !scheme_.unknown; }

  Text piece(uint32_t index) const {
    return {characters_.data() + piece_starts_[index],
            piece_starts_[index + 1] - piece_starts_[index]};
  }

  // The characters of all pieces, end to end.
  Text characters() const { return characters_; }

  // Appends the id of `piece`, or if that is kAbsent, the fallback for `character`.
  KOTOK_INLINE void append(uint32_t piece, char32_t character, std::vector<TokenId>& ids) const {
    if (piece != kAbsent) {
      const bool is_early = piece < early_pieces_;
      // With a named id, GCC inlines push_back.
      const TokenId id = is_early ? scheme_.first_piece + piece : late_ids_[piece - early_pieces_];
      ids.push_back(id);
    } else {
      append_fallback(character, ids);
    }
  }

  // Appends the ids of `count` pieces. None of them is kAbsent.
  void append_all(const uint32_t* pieces, size_t count, std::vector<TokenId>& ids) const;

 private:
  void append_fallback(char32_t character, std::vector<TokenId>& ids) const;

  std::u32string characters_;
  std::vector<uint32_t> piece_starts_;
  size_t longest_ = 1;
  IdScheme scheme_;
  uint32_t early_pieces_;          // how many pieces come before the first skipped id
  std::vector<TokenId> late_ids_;  // the ids of the other pieces
};

}  // namespace kotok

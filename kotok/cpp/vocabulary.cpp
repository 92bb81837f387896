#include "vocabulary.h"

#include <algorithm>
#include <stdexcept>

namespace kotok {

Vocabulary::Vocabulary(const Pieces& pieces, IdScheme scheme) : piece_starts_{0}, scheme_(scheme) {
  const size_t id_limit = scheme.first_piece + pieces.size();
  if (scheme.unknown ? *scheme.unknown >= id_limit : scheme.first_piece < 256) {
    throw std::invalid_argument("the fallback ids are out of range");
  }
  for (const std::u32string& text : pieces) {
    if (text.empty()) throw std::invalid_argument("a piece is empty");
    characters_ += text;
    piece_starts_.push_back(static_cast<uint32_t>(characters_.size()));
    longest_ = std::max(longest_, text.size());
  }
  auto skipped = scheme_.skipped.begin();
  for (TokenId id = scheme_.first_piece; id < id_count(); ++id) {
    if (skipped != scheme_.skipped.end() && id == *skipped) {
      ++skipped;
    } else if (skipped != scheme_.skipped.begin()) {
      late_ids_.push_back(id);
    }
  }
  if (skipped != scheme_.skipped.end()) {
    throw std::invalid_argument("the skipped ids are out of range or out of order");
  }
  early_pieces_ = size() - static_cast<uint32_t>(late_ids_.size());
}

void Vocabulary::append_all(const uint32_t* pieces, size_t count, std::vector<TokenId>& ids) const {
  if (!late_ids_.empty()) {
    for (size_t i = 0; i < count; ++i) append(pieces[i], 0, ids);
    return;
  }
  const TokenId first_id = scheme_.first_piece;
  const auto added = ids.insert(ids.end(), pieces, pieces + count);
  std::for_each(added, ids.end(), [first_id](TokenId& id) { id += first_id; });
}

void Vocabulary::append_fallback(char32_t character, std::vector<TokenId>& ids) const {
  if (scheme_.unknown) {
    ids.push_back(*scheme_.unknown);
  } else {
    const TokenId first_byte = scheme_.first_piece - 256;
    for_each_utf8_byte(character, [&](uint32_t byte) { ids.push_back(first_byte + byte); });
  }
}

}  // namespace kotok

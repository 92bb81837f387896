#include <stdexcept>

#include "model.h"

namespace kotok {

Unigram::Unigram(const std::vector<std::u32string>& pieces, std::vector<double> scores,
                 double unknown_score, TokenId first_byte_id)
    : Model(pieces, first_byte_id),
      root_(vocabulary_.size()),
      scores_(std::move(scores)),
      unknown_score_(unknown_score) {
  if (scores_.size() != pieces.size()) throw std::invalid_argument("each piece needs one score");
  uint32_t last_node = root_;
  for (const Text piece : pieces) {
    uint32_t node = root_;
    for (size_t i = 0; i < piece.size(); ++i) {
      uint32_t child = trie_.find(node, piece[i]);
      if (child == kAbsent) {
        child = vocabulary_.find(piece.substr(0, i + 1));
        if (child == kAbsent) child = ++last_node;
        trie_.insert(node, piece[i], child);
      }
      node = child;
    }
  }
}

void Unigram::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  for (const Text unit : units) segment(unit, scratch, ids);
}

// Viterbi from the right, so that the best path can be read off from the left. Scores are only
// added, in the reference's order, so the sums agree to the last bit.
void Unigram::segment(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const {
  const auto size = static_cast<uint32_t>(unit.size());
  auto& first_parts = scratch.parts;
  auto& best_scores = scratch.scores;
  first_parts.resize(size);
  best_scores.resize(size + 1);
  best_scores[size] = 0;

  for (uint32_t start = size; start-- > 0;) {
    uint32_t node = trie_.find(root_, unit[start]);
    const bool known = node < root_;
    best_scores[start] = (known ? scores_[node] : unknown_score_) + best_scores[start + 1];
    first_parts[start] = {known ? node : kAbsent, 0, start + 1};

    for (uint32_t end = start + 2; end <= size && node != kAbsent; ++end) {
      node = trie_.find(node, unit[end - 1]);
      if (node >= root_) continue;
      const double score = scores_[node] + best_scores[end];
      if (score >= best_scores[start]) {  // the longer piece wins a tie
        best_scores[start] = score;
        first_parts[start] = {node, 0, end};
      }
    }
  }

  for (uint32_t i = 0; i < size; i = first_parts[i].next) {
    vocabulary_.append(first_parts[i].piece, unit[i], ids);
  }
}

}  // namespace kotok

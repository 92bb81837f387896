#include <algorithm>
#include <cmath>
#include <limits>

#include "model.h"

namespace kotok {

namespace {

constexpr double kNoScore = -std::numeric_limits<double>::infinity();

// Most steps are the best or the only one, and then their exponent is 0.
double exp_of(double exponent) { return exponent == 0 ? 1 : std::exp(exponent); }

}  // namespace

Unigram::Unigram(const Pieces& pieces, std::vector<double> scores, double unknown_score,
                 IdScheme scheme)
    : Model(pieces, scheme), scores_(std::move(scores)), unknown_score_(unknown_score) {
  if (scores_.size() != pieces.size()) throw std::invalid_argument("each piece needs one score");
  if (GridSearch::fits(vocabulary_, scores_, unknown_score_)) {
    grid_search_.emplace(vocabulary_, trie_, scores_, unknown_score_);
  }
  for (const Text piece : pieces) {
    for (size_t i = 1; i < piece.size(); ++i) {
      if (is_white_space(piece[i]) && !is_white_space(piece[i - 1]) &&
          white_after_text_.find(piece[i]) == Text::npos) {
        white_after_text_.push_back(piece[i]);
      }
    }
  }
}

// Only scores that fit GridSearch allow a cut. With other scores, the sum so far affects how later
// sums are rounded.
bool Unigram::may_cut_before(char32_t white_space) const {
  return grid_search_ && white_after_text_.find(white_space) == Text::npos;
}

template <typename Visit>
void Unigram::for_each_step(Text unit, uint32_t start, Visit&& visit) const {
  trie_.for_each_match(unit, start, [&](uint32_t piece, uint32_t end) {
    visit(piece, piece == kAbsent ? unknown_score_ : scores_[piece], end);
  });
}

void Unigram::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  if (grid_search_) return grid_search_->encode(units, scratch.grid_search, ids);
  for (const Text unit : units) segment(unit, scratch, ids);
}

// Scores are only added, and in the same order as in the Python twin, so the sums agree exactly.
void Unigram::segment(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const {
  const auto size = static_cast<uint32_t>(unit.size());
  auto& last_parts = scratch.parts;  // indexed by their end
  auto& best_scores = scratch.scores;
  last_parts.resize(size + 1);
  best_scores.assign(size + 1, kNoScore);
  best_scores[0] = 0;

  for (uint32_t start = 0; start < size; ++start) {
    for_each_step(unit, start, [&](uint32_t piece, double score, uint32_t end) {
      if (best_scores[start] + score > best_scores[end]) {  // the longer piece wins a tie
        best_scores[end] = best_scores[start] + score;
        last_parts[end].piece = piece;
        last_parts[end].previous = start;
      }
    });
  }

  for (uint32_t end = size; end > 0; end = last_parts[end].previous) {
    last_parts[last_parts[end].previous].next = end;
  }
  for (uint32_t start = 0; start < size; start = last_parts[start].next) {
    vocabulary_.append(last_parts[last_parts[start].next].piece, unit[start], ids);
  }
}

// Sets totals[start] to the log of the summed weights of all ways to segment the unit from `start`.
void Unigram::sum_paths(Text unit, double alpha, std::vector<double>& totals) const {
  totals.assign(unit.size() + 1, 0);
  for (auto start = static_cast<uint32_t>(unit.size()); start-- > 0;) {
    double top = kNoScore;
    size_t steps = 0;
    for_each_step(unit, start, [&](uint32_t, double score, uint32_t end) {
      top = std::max(top, alpha * score + totals[end]);
      ++steps;
    });
    totals[start] = top;
    if (steps == 1) continue;  // the sum below would be exactly 1
    double sum = 0;
    for_each_step(unit, start, [&](uint32_t, double score, uint32_t end) {
      sum += exp_of(alpha * score + totals[end] - top);
    });
    totals[start] += std::log(sum);
  }
}

void Unigram::sample(const Units& units, double alpha, Random& random, Scratch& scratch,
                     std::vector<TokenId>& ids) const {
  auto& totals = scratch.scores;
  for (const Text unit : units) {
    sum_paths(unit, alpha, totals);
    for (uint32_t start = 0; start < unit.size();) {
      double share_left = random.next();
      Scratch::Part chosen{};
      for_each_step(unit, start, [&](uint32_t piece, double score, uint32_t end) {
        if (share_left < 0) return;
        chosen = {piece, 0, end};
        share_left -= exp_of(alpha * score + totals[end] - totals[start]);
      });
      vocabulary_.append(chosen.piece, unit[start], ids);
      start = chosen.next;
    }
  }
}

}  // namespace kotok

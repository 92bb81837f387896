#include "grid_search.h"

#include <algorithm>
#include <cmath>

#include "hints.h"

namespace kotok {

namespace {

constexpr double kStepsPerUnit = 128;
constexpr int kPieceBits = 24;
constexpr size_t kMaxPieceChars = 256;
constexpr int64_t kScoreUnit = int64_t{1} << 32;

// Totals restart from 0 in each window, so with these limits they stay within 2^29 score units.
constexpr double kMaxScore = 1024;
constexpr size_t kWindowChars = 1024;
constexpr int64_t kNoStep = -(int64_t{1} << 30) * kScoreUnit;

// Pieces up to this length are tried at every position, with no branch. Longer ones are rare.
constexpr size_t kShortChars = 4;
// For each end position, the table of matches has a column for each short length, and one more for
// the longest long piece. Each column holds a piece + 1.
constexpr size_t kColumns = kShortChars + 1;

int64_t make_step(double score, size_t length, uint32_t piece) {
  const auto low_bits = static_cast<uint32_t>(length - 1) << kPieceBits | (piece + 1);
  return static_cast<int64_t>(score * kStepsPerUnit) * kScoreUnit + low_bits;
}

size_t length_of(int64_t step) { return (static_cast<uint32_t>(step) >> kPieceBits) + 1; }

uint32_t piece_of(uint32_t step) { return (step & ((1u << kPieceBits) - 1)) - 1; }

}  // namespace

bool GridSearch::fits(const Vocabulary& vocabulary, const std::vector<double>& scores,
                      double unknown_score) {
  const auto on_grid = [](double score) {
    const double steps = score * kStepsPerUnit;
    return std::abs(score) <= kMaxScore && steps == std::floor(steps);
  };
  const auto fits = [&](double score) { return on_grid(score) && score > unknown_score; };
  return vocabulary.size() < (1u << kPieceBits) && vocabulary.longest() <= kMaxPieceChars &&
         on_grid(unknown_score) && std::all_of(scores.begin(), scores.end(), fits);
}

GridSearch::GridSearch(const Vocabulary& vocabulary, const PieceTrie& trie,
                       const std::vector<double>& scores, double unknown_score)
    : vocabulary_(vocabulary),
      trie_(trie),
      steps_{kNoStep},
      unknown_step_(make_step(unknown_score, 1, kAbsent)),
      long_suffixes_{0} {
  for (uint32_t piece = 0; piece < vocabulary.size(); ++piece) {
    const Text text = vocabulary.piece(piece);
    steps_.push_back(make_step(scores[piece], text.size(), piece));
    uint32_t suffix = kAbsent;
    for (size_t start = 1; suffix == kAbsent && start + kShortChars < text.size(); ++start) {
      suffix = trie.find(text.substr(start));
    }
    long_suffixes_.push_back(suffix + 1);
  }
}

// No piece crosses a cut, so the best path through all the units is also the best for each unit.
void GridSearch::encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const {
  const Text text = units.text();
  const uint32_t* last_steps = room_for(scratch.last_steps, text.size() + 1);
  int64_t* totals = room_for(scratch.totals, kShortChars + kMaxPieceChars + kWindowChars + 1);
  totals += kShortChars;
  std::fill(totals - kShortChars, totals + 1, 0);

  // Each window overlaps the previous window by the length of the longest piece.
  for (size_t from = 0, done = 0; done < text.size();) {
    const size_t to = std::min(done + kWindowChars, text.size());
    search_window(units, from, done, to, scratch);
    if (to == text.size()) break;
    const size_t reach = std::max(vocabulary_.longest(), kShortChars);
    const size_t shift = to - reach - from;
    const int64_t origin = totals[shift];
    for (size_t i = 0; i <= reach; ++i) totals[i] = totals[shift + i] - origin;
    from = to - reach;
    done = to;
  }

  const auto reverse_from = [&](size_t first) {
    std::reverse(ids.begin() + static_cast<std::ptrdiff_t>(first), ids.end());
  };
  const size_t first = ids.size();
  for (size_t end = text.size(); end > 0; end -= length_of(last_steps[end])) {
    const uint32_t piece = piece_of(last_steps[end]);
    const size_t before = ids.size();
    vocabulary_.append(piece, text[end - 1], ids);
    if (piece == kAbsent) reverse_from(before);
  }
  reverse_from(first);
}

// Fills in the totals and the last steps for the ends after `done`, up to `to`.
void GridSearch::search_window(const Units& units, size_t from, size_t done, size_t to,
                               Scratch& scratch) const {
  const size_t size = to - from;
  const int64_t* steps = steps_.data();
  uint32_t* matches = room_for(scratch.matches, (size + 1) * kColumns);
  std::fill_n(matches, (size + 1) * kColumns, 0);
  trie_.match_all(units, from, to, kMaxPieceChars, scratch.trie, [&](size_t length) {
    uint32_t* column = matches + length * kColumns + std::min(length, kColumns) - 1;
    return [column, steps](size_t start, uint32_t piece) {
      prefetch(steps + (piece + 1));
      uint32_t& match = column[start * kColumns];
      match = (match & all_ones_if(piece == kAbsent)) | (piece + 1);
    };
  });

  const int64_t unknown_step = unknown_step_;
  int64_t* totals = scratch.totals.data() + kShortChars;
  uint32_t* last_steps = scratch.last_steps.data() + from;
  int64_t total = totals[done - from];
  for (size_t end = done - from + 1; end <= size; ++end) {
    const uint32_t* ending = matches + end * kColumns;
    int64_t* here = totals + end;
    int64_t best = here[-2] + steps[ending[1]];
    for (size_t length = 3; length <= kShortChars; ++length) {
      best = std::max(best, *(here - length) + steps[ending[length - 1]]);
    }
    for (uint32_t piece = ending[kShortChars]; piece != 0; piece = long_suffixes_[piece]) {
      best = std::max(best, totals[end - length_of(steps[piece])] + steps[piece]);
    }
    best = std::max(best, total + std::max(steps[ending[0]], unknown_step));
    last_steps[end] = static_cast<uint32_t>(best);
    *here = total = best - last_steps[end];
  }
}

}  // namespace kotok

#include "pair_scores.h"

#include <cmath>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "buffers.h"

namespace kotok {

namespace {

constexpr uint32_t kMaxTokens = 1 << 29;
// Scores must fit in 64 bits.
constexpr double kMaxTotal = 4e18;
// No UTF-8 text has this byte.
constexpr char kMarkByte = '\xFF';

}  // namespace

bool PairScores::Entry::operator<(const Entry& other) const {
  return std::tie(score, other.left, other.right) < std::tie(other.score, left, right);
}

PairScores::PairScores(const std::vector<Merge>& base, uint32_t penalty, bool cuts_words)
    : base_(base.size()),
      score_at_mark_(penalty > 0 ? -int64_t{penalty} : 1),
      cuts_words_(cuts_words),
      slots_(16, kAbsent) {
  uint32_t rank = 0;
  for (const auto& [left, right, merged] : base) {
    const uint32_t highest = std::max({left, right, merged});
    if (highest >= kMaxTokens) throw std::invalid_argument("a token is out of range");
    base_tokens_ = std::max(base_tokens_, highest + 1);
    base_.add(rank++, left, right, merged);
  }
  widths_.assign(base_tokens_, 1);
  cells_.push_back({0, Cell::kEdge, 0, 0});
}

void PairScores::add(Text unit, int64_t count) {
  if (is_started_) throw std::logic_error("a unit was added too late");
  if (count < 1) throw std::invalid_argument("a count is not positive");
  total_count_ += 4.0 * static_cast<double>(unit.size()) * static_cast<double>(count);
  if (total_count_ * std::abs(static_cast<double>(score_at_mark_)) > kMaxTotal) {
    throw std::overflow_error("the counts are too large");
  }
  size_t start = 0;
  for (size_t end = 1; cuts_words_ && end < unit.size(); ++end) {
    if (unit[end] != U' ' || unit[end - 1] <= U' ') continue;
    add_word(unit.substr(start, end - start), count);
    start = end;
  }
  add_word(unit.substr(start), count);
}

void PairScores::add_word(Text word, int64_t count) {
  bytes_.clear();
  for (const char32_t c : word) {
    if (c == kMark) {
      bytes_.push_back(kMarkByte);
    } else {
      for_each_utf8_byte(c, [&](uint32_t byte) { bytes_.push_back(static_cast<char>(byte)); });
    }
  }
  if (cuts_words_) {
    words_[bytes_] += count;  // most words occur in many units
  } else {
    add_row(bytes_, count);
  }
}

void PairScores::add_row(const std::string& marked_bytes, int64_t count) {
  if (cells_.size() + marked_bytes.size() >= kAbsent - 1) {
    throw std::overflow_error("there is too much distinct text");
  }
  row_.clear();
  row_marks_.assign(marked_bytes.size() + 1, 0);
  for (const char byte : marked_bytes) {
    if (byte == kMarkByte) {
      row_marks_[row_.size()] = true;
    } else {
      row_.push_back(static_cast<uint8_t>(byte));
    }
  }
  base_.apply(row_.data(), row_.size(), MergeList::kMaxRank, scratch_);

  const auto [entry, is_new] = count_indexes_.emplace(count, static_cast<uint32_t>(counts_.size()));
  if (is_new) counts_.push_back(count);
  for (size_t i = 0; i < row_.size(); ++i) {
    if (row_[i] != kAbsent) cells_.push_back({row_[i], Cell::kStart, row_marks_[i], entry->second});
  }
  cells_.push_back({0, Cell::kEdge, 0, 0});
}

void PairScores::start() {
  if (is_started_) return;
  is_started_ = true;
  for (const auto& [word, count] : words_) add_row(word, count);
  decltype(words_)().swap(words_);
  add_pairs([&](auto&& visit) {
    for (uint32_t i = 1; i + 1 < cells_.size(); ++i) {
      if (cells_[i].kind == Cell::kStart && cells_[i + 1].kind == Cell::kStart) visit(i);
    }
  });
}

std::optional<PairScores::Best> PairScores::take_best() {
  start();
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Entry entry = heap_.back();
    heap_.pop_back();
    Pair& pair = pairs_[slot_of(entry.left, entry.right)];
    if (pair.is_taken) continue;
    if (pair.score == entry.score) {
      pair.is_taken = true;
      return Best{entry.left, entry.right, entry.score};
    }
    if (pair.score < entry.score) push(pair);
  }
  return std::nullopt;
}

void PairScores::merge(uint32_t left, uint32_t right) {
  start();
  const uint32_t index = slot_of(left, right);
  if (index == kAbsent) throw std::invalid_argument("this pair does not occur");
  const auto token = static_cast<uint32_t>(widths_.size());
  if (token >= kMaxTokens || widths_[left] + widths_[right] >= kMaxTokens) {
    throw std::overflow_error("too many tokens");
  }
  const uint32_t width = widths_[left] + widths_[right];
  widths_.push_back(width);

  Pair& pair = pairs_[index];
  pair.is_taken = true;
  const uint32_t later = std::max(left, right);
  const size_t list = later < base_tokens_ ? 0 : later - base_tokens_ + 1;
  const uint32_t* positions = positions_[list].data() + pair.first_position;
  std::vector<uint32_t> merged, risen;
  for (uint32_t i = 0; i < pair.position_count; ++i) {
    prefetch(&cells_[positions[std::min(i + 8, pair.position_count - 1)]]);
    const uint32_t position = positions[i];
    if (!starts(position, left) || !starts(next(position), right)) continue;
    const uint32_t middle = next(position), before = previous(position);
    // If the token before was just made, its pair with this one is removed already.
    if (before != kAbsent && !starts(before, token)) remove_occurrence(before, risen);
    if (cells_[next(middle)].kind != Cell::kEdge) remove_occurrence(middle, risen);
    cells_[position].value = token;
    cells_[middle].kind = Cell::kInside;
    cells_[position + width - 1].value = width;
    merged.push_back(position);
  }
  for (const uint32_t other : risen) {
    pairs_[other].has_risen = false;
    push(pairs_[other]);
  }

  add_pairs([&](auto&& visit) {
    for (size_t i = 0; i < merged.size(); ++i) {
      prefetch(&cells_[merged[std::min(i + 8, merged.size() - 1)]]);
      const uint32_t position = merged[i], before = previous(position);
      if (before != kAbsent && !starts(before, token)) visit(before);
      if (cells_[next(position)].kind != Cell::kEdge) visit(position);
    }
  });
}

template <typename ForEachPosition>
void PairScores::add_pairs(ForEachPosition&& for_each_position) {
  const size_t first_new = pairs_.size();
  for_each_position([&](uint32_t position) {
    if (pairs_.size() * 2 >= slots_.size()) grow_slots();
    uint32_t& slot = slot_at(position);
    if (slot == kAbsent) {
      slot = static_cast<uint32_t>(pairs_.size());
      pairs_.push_back({0, cells_[position].value, cells_[next(position)].value, 0, 0, 0, 0});
    }
    pairs_[slot].score += score_of_joining(next(position));
    ++pairs_[slot].position_count;
  });

  uint32_t total = 0;
  for (size_t index = first_new; index < pairs_.size(); ++index) {
    Pair& pair = pairs_[index];
    pair.first_position = total;
    total += std::exchange(pair.position_count, 0);
    push(pair);
  }
  std::vector<uint32_t>& positions = positions_.emplace_back(total);
  for_each_position([&](uint32_t position) {
    Pair& pair = pairs_[slot_at(position)];
    positions[pair.first_position + pair.position_count++] = position;
  });
}

void PairScores::remove_occurrence(uint32_t position, std::vector<uint32_t>& risen) {
  const uint32_t index = slot_at(position);
  const int64_t score = score_of_joining(next(position));
  Pair& pair = pairs_[index];
  pair.score -= score;
  if (score < 0 && !pair.has_risen) {
    pair.has_risen = true;
    risen.push_back(index);
  }
}

void PairScores::push(const Pair& pair) {
  if (pair.score <= 0 || pair.is_taken) return;
  heap_.push_back({pair.score, pair.left, pair.right});
  std::push_heap(heap_.begin(), heap_.end());
}

// Returns where the token before `position` starts, or kAbsent at the start of a unit.
uint32_t PairScores::previous(uint32_t position) const {
  const Cell last = cells_[position - 1];
  if (last.kind == Cell::kEdge) return kAbsent;
  return last.kind == Cell::kStart ? position - 1 : position - last.value;
}

bool PairScores::starts(uint32_t position, uint32_t token) const {
  return cells_[position].kind == Cell::kStart && cells_[position].value == token;
}

int64_t PairScores::score_of_joining(uint32_t right_position) const {
  const Cell cell = cells_[right_position];
  const int64_t count = counts_[cell.count_index];
  return cell.follows_mark ? count * score_at_mark_ : count;
}

// Returns the slot that holds the pair, or else the free slot where the pair belongs.
uint32_t& PairScores::slot_of(uint32_t left, uint32_t right) {
  auto index = static_cast<size_t>((uint64_t{left} << 32 | right) * kHashMultiplier >> shift_);
  for (; slots_[index] != kAbsent; index = (index + 1) & (slots_.size() - 1)) {
    const Pair& pair = pairs_[slots_[index]];
    if (pair.left == left && pair.right == right) break;
  }
  return slots_[index];
}

uint32_t& PairScores::slot_at(uint32_t position) {
  return slot_of(cells_[position].value, cells_[next(position)].value);
}

void PairScores::grow_slots() {
  slots_.assign(slots_.size() * 2, kAbsent);
  --shift_;
  uint32_t index = 0;
  for (const Pair& pair : pairs_) slot_of(pair.left, pair.right) = index++;
}

}  // namespace kotok

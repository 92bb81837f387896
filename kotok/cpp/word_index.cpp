#include "word_index.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace kotok {

namespace {

constexpr size_t kCodePointCount = 0x110000;
constexpr size_t kMaxCells = 1 << Slot::kCellBits;
constexpr size_t kMaxWordChars = 255;
constexpr int kRecentNodeBits = 12;

// `fork` waits for this lock. Otherwise a child process could inherit the lock while it is held by
// a thread that does not exist in the child.
std::mutex adding_lock;
#ifndef _WIN32
const auto unlock = [] { adding_lock.unlock(); };
[[maybe_unused]] const int guards_forks =
    pthread_atfork([] { adding_lock.lock(); }, unlock, unlock);
#endif

bool can_be_short(Candidate candidate, int32_t penalty) {
  constexpr int32_t kMaxDistance = INT16_MAX - Connections::kMaxCost - Connections::kMaxSpread;
  return candidate.lane < kLanes &&
         std::abs(candidate.cost - WordIndex::kUsualCost) <= kMaxDistance &&
         std::abs(candidate.cost + penalty - WordIndex::kUsualCost) <= kMaxDistance;
}

std::array<Column, 2> find_rare_columns(const Cell* cells, size_t count) {
  constexpr Column kCostsInLine = 64 / sizeof(int16_t);
  std::array<Column, 2> rare{};
  int32_t limit = INT32_MAX;
  for (Column& rarest : rare) {
    for (size_t i = 0; i < count; ++i) {
      const Column column = cells[i].candidate.column;
      if (column < limit) rarest = std::max(rarest, column);
    }
    limit = rarest - rarest % kCostsInLine;
  }
  return rare;
}

}  // namespace

WordIndex::WordIndex(const Lexicon& words, const Lexicon& unknown_words,
                     const CharClasses& char_classes, Connections& connections,
                     const std::map<uint16_t, int16_t>& space_penalties)
    : words_(words),
      char_classes_(char_classes),
      connections_(connections),
      initials_(kCodePointCount),
      cells_(std::min(kMaxCells, 2 * (words.unit_count() + words.all_entries().count +
                                      unknown_words.all_entries().count))),
      lister_(words),
      recent_nodes_(1 << kRecentNodeBits) {
  for (const auto& [pos_id, penalty] : space_penalties) {
    if (pos_id < kPosIdCount) penalties_[kPosIdCount + pos_id] = penalty;
  }
  initials_[U' '].flags = Initial::kIsReady;  // no word starts with a space
}

CellRange WordIndex::add_unknown_word(EntryRange entries) {
  add_candidates(entries, std::nullopt);
  return {cell_count_ - entries.count, entries.count};
}

void WordIndex::prepare(char32_t c) {
  const std::lock_guard<std::mutex> guard(adding_lock);
  add_initial(c, words_.find({&c, 1}));

  // Once about half of the index is built, the rest is added at once. Later calls then run at an
  // even speed, threads do not wait for each other, and forked workers share the whole index.
  if (is_complete_ || cell_count_ < words_.all_entries().count) return;
  is_complete_ = true;
  for (char32_t other = 0; other < 0x10000; ++other) {
    const Lexicon::State state = words_.find({&other, 1});
    if (state != Lexicon::kDeadEnd) add_initial(other, state);
  }
}

void WordIndex::add_initial(char32_t c, Lexicon::State state) {
  Initial& initial = initials_[c];
  if (initial.has(Initial::kIsReady)) return;

  const EntryRange entries = words_.entries_at(state);
  const Cell* candidates = &cells_[cell_count_];
  initial.tile = connections_.prepare_tile(c);
  add_candidates(entries, initial.tile);
  initial.candidate_count = static_cast<uint8_t>(entries.count);
  initial.rare_columns = find_rare_columns(candidates, entries.count);

  const bool is_regular = std::all_of(candidates, candidates + entries.count, [&](Cell cell) {
    return can_be_short(cell.candidate, penalties(true)[cell.candidate.pos_id]);
  });
  if (is_regular) {
    initial.short_count = add_short_candidates(entries, candidates, false);
    initial.spaced_count = add_short_candidates(entries, candidates, true);
  }

  children_.clear();
  child_slots_.clear();
  initial.table = cell_count_;
  const uint32_t table_size = add_table(state, initial.tile, 1);
  initial.table_size = static_cast<uint16_t>(table_size);
  require(initial.table_size == table_size, "too many words start alike");

  uint8_t flags = Initial::kIsReady;
  if (!is_regular) flags |= Initial::kIsIrregular;
  if (table_size > 0) flags |= Initial::kStartsLongerWord;
  if (words_.find(std::u32string{c, U' '}) != Lexicon::kDeadEnd) flags |= Initial::kPrecedesSpace;
  if (entries.count == 0 || char_classes_.info(c).always_proposes_unknown()) {
    flags |= Initial::kMayStartUnknownWord;
  }
  initial.flags.store(flags, std::memory_order_release);
}

// Leaves out a candidate if another one with the same right id beats it after every word. In Korean
// text, that is one candidate in ten. Returns how many candidates were added.
uint8_t WordIndex::add_short_candidates(EntryRange entries, const Cell* candidates,
                                        bool after_space) {
  const auto cost_of = [&](uint32_t rank) {
    return entries[rank].cost + penalties(after_space)[entries[rank].pos_id];
  };
  const auto is_beaten = [&](uint32_t rank) {
    for (uint32_t rival = 0; rival < entries.count; ++rival) {
      if (rival == rank || entries[rival].right_id != entries[rank].right_id) continue;
      // In a tie, the first entry wins.
      const int32_t margin = cost_of(rank) - cost_of(rival) - (rank < rival);
      if (connections_.costs_at_most(entries[rival].left_id, entries[rank].left_id, margin)) {
        return true;
      }
    }
    return false;
  };
  uint8_t count = 0;
  for (uint32_t rank = 0; rank < entries.count; ++rank) {
    if (is_beaten(rank)) continue;
    const Candidate candidate = candidates[rank].candidate;
    take_cells(1)->short_candidate = {static_cast<int16_t>(cost_of(rank)), candidate.column,
                                      static_cast<uint8_t>(candidate.lane),
                                      static_cast<uint8_t>(rank), candidate.pos_id};
    ++count;
  }
  return count;
}

void WordIndex::add_node(Lexicon::State state, uint16_t tile, size_t depth, Slot& slot) {
  const EntryRange entries = words_.entries_at(state);
  uint32_t cell = cell_count_;
  add_candidates(entries, tile);
  const uint32_t table_size = add_table(state, tile, depth);
  require(table_size < 1 << Slot::kTableSizeBits, "too many words start alike");
  if (cell + entries.count + table_size == cell_count_) cell = share_cells(cell);
  slot.set_child(cell, entries.count, table_size);
}

// Frees the cells from `first` on if a recent node has equal cells, which is true for most proper
// names. Returns the index of the cells to use.
uint32_t WordIndex::share_cells(uint32_t first) {
  const uint32_t count = cell_count_ - first;
  const size_t bytes = count * sizeof(Cell);
  const Bytes content(reinterpret_cast<const char*>(&cells_[first]), bytes);
  uint64_t hash = 0;
  for (uint32_t i = 0; i < count; ++i) {
    hash = (hash + read_item<uint64_t>(content.data(), i)) * 0x9E3779B97F4A7C15;
  }
  CellRange& recent = recent_nodes_[hash >> (64 - kRecentNodeBits)];
  if (recent.count == count && std::memcmp(&cells_[recent.first], content.data(), bytes) == 0) {
    std::memset(&cells_[first], 0, bytes);
    cell_count_ = first;
  } else {
    recent = {first, count};
  }
  return recent.first;
}

// Returns the size of the table.
uint32_t WordIndex::add_table(Lexicon::State state, uint16_t tile, size_t depth) {
  require(depth <= kMaxWordChars, "a word does not end");
  const size_t first = children_.size();
  lister_.append_children(state, children_);
  const size_t last = children_.size();
  // The tables of first characters are searched most, so they get more empty slots.
  const auto size = static_cast<uint32_t>((last - first) * (depth == 1 ? 4 : 3) / 2);
  const uint32_t table = cell_count_;
  take_cells(size);
  for (size_t i = first; i < last; ++i) {
    child_slots_.push_back(take_slot(table + home_slot(children_[i].c, size), children_[i].c));
  }
  for (size_t i = first; i < last; ++i) {
    add_node(children_[i].state, tile, depth + 1, cells_[child_slots_[i]].slot);
  }
  children_.resize(first);
  child_slots_.resize(first);
  return size;
}

// Returns the first empty slot from `home` on. The table must be the last of the cells: it grows
// if need be, so that a search never has to wrap around.
uint32_t WordIndex::take_slot(uint32_t home, char32_t c) {
  require(c > 0 && c < 1 << Slot::kCharBits, "a word has an impossible character");
  uint32_t index = home;
  for (; index < cell_count_ && cells_[index].slot.c() != 0; ++index) {
    cells_[index].slot.mark_passed(c);
  }
  if (index == cell_count_) take_cells(1);
  cells_[index].slot.take(c);
  return index;
}

void WordIndex::add_candidates(EntryRange entries, std::optional<uint16_t> tile) {
  Cell* cells = take_cells(entries.count);
  for (uint32_t i = 0; i < entries.count; ++i) {
    const Entry entry = entries[i];
    require(entry.pos_id < kPosIdCount, "an entry has an impossible POS id");
    cells[i].candidate = {entry.cost, connections_.column(entry.right_id),
                          connections_.prepare_lane(entry.left_id, tile), entry.pos_id};
  }
}

// The new cells are zero, which in a table means empty.
Cell* WordIndex::take_cells(size_t count) {
  require(count < cells_.size() - cell_count_, "the words are more than their file can hold");
  cell_count_ += static_cast<uint32_t>(count);
  return &cells_[cell_count_ - count];
}

}  // namespace kotok

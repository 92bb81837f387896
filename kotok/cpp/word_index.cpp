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
constexpr size_t kMaxCells = 1 << 23;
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

bool is_regular(Candidate candidate, int32_t penalty) {
  constexpr int32_t kMaxDistance = INT16_MAX - Connections::kMaxCost - Connections::kMaxSpread;
  return candidate.lane < kLanes &&
         std::abs(candidate.cost - WordIndex::kUsualCost) <= kMaxDistance &&
         std::abs(candidate.cost + penalty - WordIndex::kUsualCost) <= kMaxDistance;
}

std::array<Column, 3> find_rare_columns(const Cell* cells, size_t count) {
  constexpr Column kColumnsInLine = 64 / (kTileLanes * sizeof(int16_t));
  std::array<Column, 3> rare{};
  int32_t limit = INT32_MAX;
  for (Column& rarest : rare) {
    for (size_t i = 0; i < count; ++i) {
      const Column column = cells[i].candidate.column;
      if (column < limit) rarest = std::max(rarest, column);
    }
    limit = rarest - rarest % kColumnsInLine;
  }
  return rare;
}

}  // namespace

WordIndex::WordIndex(const Lexicon& words, const Lexicon& unknown_words, Connections& connections,
                     const std::map<uint16_t, int16_t>& space_penalties)
    : words_(words),
      connections_(connections),
      space_penalties_(0x10000),
      initials_(kCodePointCount, false),
      cells_(std::min(kMaxCells, 2 * (words.unit_count() + words.all_entries().count +
                                      unknown_words.all_entries().count))),
      lister_(words),
      recent_nodes_(1 << kRecentNodeBits) {
  for (const auto& [pos_id, penalty] : space_penalties) space_penalties_[pos_id] = penalty;
  initials_[U' '].flags = Initial::kIsReady;  // no word starts with a space
}

CellRange WordIndex::add_unknown_word(EntryRange entries) {
  add_candidates(entries, std::nullopt);
  return {cell_count_ - entries.count, entries.count};
}

void WordIndex::add_missing(char32_t c) {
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
  initial.cell = cell_count_;
  initial.candidate_count = static_cast<uint8_t>(entries.count);
  initial.tile = connections_.prepare_tile(c);
  add_candidates(entries, initial.tile);
  const Cell* plain = &cells_[initial.cell];
  initial.rare_columns = find_rare_columns(plain, entries.count);

  uint8_t flags = Initial::kIsReady;
  Cell* after_space = take_cells(entries.count);
  for (uint32_t i = 0; i < entries.count; ++i) {
    Candidate candidate = plain[i].candidate;
    if (!is_regular(candidate, space_penalty(candidate))) flags |= Initial::kIsIrregular;
    candidate.cost = static_cast<int16_t>(candidate.cost + space_penalty(candidate));
    after_space[i].candidate = candidate;
  }
  if (words_.find(std::u32string{c, U' '}) != Lexicon::kDeadEnd) flags |= Initial::kPrecedesSpace;

  children_.clear();
  const size_t table_size = add_table(state, initial.tile, 1);
  initial.table_size = static_cast<uint16_t>(table_size);
  require(initial.table_size == table_size, "too many words start alike");
  initial.flags.store(flags, std::memory_order_release);
}

Slot WordIndex::add_node(Lexicon::State state, uint16_t tile, size_t depth) {
  const EntryRange entries = words_.entries_at(state);
  Slot slot{};
  slot.cell = cell_count_;
  slot.candidate_count = entries.count;
  add_candidates(entries, tile);
  const size_t table_size = add_table(state, tile, depth);
  slot.table_size = table_size;
  require(slot.table_size == table_size, "too many words start alike");
  if (slot.cell + entries.count + table_size == cell_count_) slot.cell = share_cells(slot.cell);
  return slot;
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
size_t WordIndex::add_table(Lexicon::State state, uint16_t tile, size_t depth) {
  require(depth <= kMaxWordChars, "a word does not end");
  const size_t first = children_.size();
  lister_.append_children(state, children_);
  const size_t last = children_.size();
  const auto size = static_cast<uint32_t>((last - first) * 3 / 2);
  Cell* table = take_cells(size);
  for (size_t i = first; i < last; ++i) {
    Slot child = add_node(children_[i].state, tile, depth + 1);
    child.c = children_[i].c;
    uint32_t index = home_slot(children_[i].c, size);
    for (; table[index].slot.c != 0; index = index + 1 == size ? 0 : index + 1) {
      table[index].slot.is_passed = true;
    }
    table[index].slot = child;
  }
  children_.resize(first);
  return size;
}

void WordIndex::add_candidates(EntryRange entries, std::optional<uint16_t> tile) {
  Cell* cells = take_cells(entries.count);
  for (uint32_t i = 0; i < entries.count; ++i) {
    const Entry entry = entries[i];
    cells[i].candidate = {entry.cost, connections_.column(entry.right_id),
                          connections_.lane(entry.left_id, tile), entry.pos_id};
  }
}

// The new cells are zero, which in a table means empty.
Cell* WordIndex::take_cells(size_t count) {
  require(count < cells_.size() - cell_count_, "the words are more than their file can hold");
  cell_count_ += static_cast<uint32_t>(count);
  return &cells_[cell_count_ - count];
}

}  // namespace kotok

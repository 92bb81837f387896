#include "word_finder.h"

#include <algorithm>

#include "buffers.h"
#include "hints.h"

namespace kotok {

void WordFinder::search(const Dictionary& dictionary, Text chunk) {
  WordIndex& index = dictionary.index();
  for (const char32_t c : chunk) index.prepare(c);
  word_count_ = 0;
  ends_after_spaces_.clear();
  take_first_characters(dictionary, chunk);
  for (size_t done = 0;; ++done) {
    while (cursor_count_ > 0) advance(index.cells(), chunk);
    if (done == ends_after_spaces_.size()) break;
    add_place_after_space(index, chunk, ends_after_spaces_[done]);
  }
  if (!ends_after_spaces_.empty()) std::sort(ends_.data(), ends_.data() + end_count_);
}

void WordFinder::add_unknown_words(const Dictionary& dictionary, Text chunk, size_t position) {
  constexpr size_t kMaxUnknownRun = 25;
  const size_t start = places_[position].start;
  const CharInfo first = dictionary.char_info(chunk[start]);
  bool has_follower = places_[position].has_follower;
  const auto propose = [&](size_t end) {
    add(dictionary.unknown_word(first).candidates, position, end, true);
    has_follower = true;
  };

  size_t run_end = 0;
  if (first.groups()) {
    // Look only one character past the longest run, so that repeated characters take linear time.
    const size_t horizon = std::min(chunk.size(), start + kMaxUnknownRun + 1);
    CharInfo previous = first;
    for (run_end = start + 1; run_end < horizon; ++run_end) {
      const CharInfo next = dictionary.char_info(chunk[run_end]);
      if (!previous.shares_class_with(next)) break;
      previous = next;
    }
    if (run_end - start <= kMaxUnknownRun) propose(run_end);
  }

  for (size_t end = start + 1; end <= start + first.unknown_length() && end != run_end; ++end) {
    propose(end);
    if (end == chunk.size() || !first.shares_class_with(dictionary.char_info(chunk[end]))) break;
  }
  if (!has_follower) propose(start + 1);
}

void WordFinder::add(CellRange candidates, size_t position, size_t end, bool is_unknown) {
  room_for(words_, word_count_ + 1)[word_count_] = {
      candidates.first, places_[end].first_word, static_cast<uint16_t>(position),
      static_cast<uint8_t>(candidates.count), is_unknown};
  places_[end].first_word = word_count_++;
}

// To avoid branches, this function and `advance` always write an item. They keep the item by
// increasing the count, and otherwise the next item overwrites it.
void WordFinder::take_first_characters(const Dictionary& dictionary, Text chunk) {
  const Initial* initials = dictionary.index().initials();
  const Cell* cells = dictionary.index().cells();
  const Connections& connections = dictionary.connections();
  const size_t size = chunk.size();
  Place* places = room_for(places_, size + 1);
  uint16_t* ends = room_for(ends_, size);
  Cursor* cursors = room_for(cursors_, size);

  size_t end_count = 0;
  for (uint16_t end = 1; end <= size; ++end) {
    places[end] = {0, 0, 0, false, 0, 0, kNoWord};
    ends[end_count] = end;
    end_count += chunk[end - 1] != U' ';
  }
  end_count_ = end_count;
  places[0] = {0, 0, 0, false, 0, 0, kNoWord};

  size_t cursor_count = 0;
  uint16_t position = 0;
  const Initial* previous = &initials[U' '];
  for (size_t i = 0; i < end_count; ++i) {
    const uint16_t end = ends[i];
    const uint16_t start = end - 1;
    const Initial& initial = initials[chunk[start]];
    const uint8_t count = initial.candidate_count;
    const uint32_t cell = initial.cell + (count & all_ones_if(start > position));
    places[position].has_follower = count > 0;
    places[position].start = start;
    places[position].tile = initial.tile;
    places[end].short_cell = cell;
    places[end].short_position = position;
    places[end].short_count = count;
    if (initial.has(Initial::kIsIrregular)) {
      places[end].short_count = 0;
      add({initial.cell, count}, position, end, false);
    }

    const char32_t next = chunk[end < size ? end : start];
    const bool continues = (initial.table_size > 0) & (end < size) &
                           ((next != U' ') | initial.has(Initial::kPrecedesSpace));
    const auto slot = static_cast<uint16_t>(home_slot(next, initial.table_size));
    cursors[cursor_count] = {initial.table(), initial.table_size, slot, position, end};
    cursor_count += continues;

    // Prefetch what the next round and the lattice will read.
    prefetch(cells + initial.table() + (slot & all_ones_if(continues)));
    prefetch(cells + cell);
    prefetch(cells + cell + count);
    for (const Column column : previous->rare_columns) {
      prefetch(connections.tile(initial.tile) + column * kTileLanes);
    }
    previous = &initial;
    position = end;
  }
  cursor_count_ = cursor_count;
}

void WordFinder::advance(const Cell* cells, Text chunk) {
  Place* places = places_.data();
  Cursor* cursors = cursors_.data();
  Word* words = room_for(words_, word_count_ + cursor_count_);
  const size_t cursor_count = cursor_count_;
  size_t alive = 0;
  uint32_t word_count = word_count_;
  for (size_t i = 0; i < cursor_count; ++i) {
    const Cursor cursor = cursors[i];
    const char32_t c = chunk[cursor.end];
    Slot slot = cells[cursor.table + cursor.slot].slot;
    for (uint32_t index = cursor.slot; (slot.c != c) & slot.is_passed;) {
      index = index + 1 == cursor.table_size ? 0 : index + 1;
      slot = cells[cursor.table + index].slot;
    }
    const uint32_t found = all_ones_if(slot.c == c);
    const auto cell = static_cast<uint32_t>(slot.cell & found);
    const auto count = static_cast<uint8_t>(slot.candidate_count & found);
    const auto table_size = static_cast<uint16_t>(slot.table_size & found);
    const uint16_t end = cursor.end + 1;
    const bool has_next = end < chunk.size();
    const auto home = static_cast<uint16_t>(home_slot(chunk[cursor.end + has_next], table_size));
    prefetch(cells + cell);
    prefetch(cells + cell + count + home);

    uint32_t& first_word = places[end].first_word;
    words[word_count] = {cell, first_word, cursor.position, count, false};
    first_word ^= (first_word ^ word_count) & all_ones_if(count > 0);
    word_count += count > 0;
    places[cursor.position].has_follower |= count > 0;
    if (c == U' ' && count > 0) ends_after_spaces_.push_back(end);
    cursors[alive] = {cell + count, table_size, home, cursor.position, end};
    alive += has_next & (table_size > 0);
  }
  cursor_count_ = alive;
  word_count_ = word_count;
}

// A few words of the dictionary end in a space, by mistake. A word that follows such a word pays no
// penalty for that space, so the search runs again from this position.
void WordFinder::add_place_after_space(const WordIndex& index, Text chunk, uint16_t position) {
  Place& place = places_[position];
  if (place.start > 0) return;
  ends_[end_count_++] = place.start = position;
  while (chunk[place.start] == U' ') ++place.start;

  const Initial& initial = index.initials()[chunk[place.start]];
  const uint16_t end = place.start + 1;
  place.tile = initial.tile;
  place.has_follower = initial.candidate_count > 0;
  if (place.has_follower) add({initial.cell, initial.candidate_count}, position, end, false);
  if (initial.table_size == 0 || end == chunk.size()) return;
  const auto slot = static_cast<uint16_t>(home_slot(chunk[end], initial.table_size));
  cursors_[cursor_count_++] = {initial.table(), initial.table_size, slot, position, end};
}

}  // namespace kotok

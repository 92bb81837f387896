#include "word_finder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "buffers.h"
#include "hints.h"

namespace kotok {

void WordFinder::search(const Dictionary& dictionary, Text chunk) {
  WordIndex& index = dictionary.index();
  word_count_ = kNoWord + 1;
  candidate_count_ = 0;
  ends_after_spaces_.clear();
  find_places(index, chunk);
  take_first_characters(dictionary);
  for (size_t done = 0;; ++done) {
    const uint32_t first_word = word_count_;
    while (cursor_count_ > 0) advance(index.cells());
    link_words(first_word);
    if (done == ends_after_spaces_.size()) break;
    add_place_after_space(index, ends_after_spaces_[done]);
  }
  if (!ends_after_spaces_.empty()) std::sort(ends_.data(), ends_.data() + end_count_);
}

void WordFinder::add_unknown_words(const Dictionary& dictionary, Text chunk, size_t position) {
  constexpr size_t kMaxUnknownRun = 25;
  const size_t start = places_[position].start;
  const CharInfo first = dictionary.char_info(chunk[start]);
  bool has_follower = has_follower_[position];
  if (has_follower && !first.always_proposes_unknown()) return;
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
  candidate_count_ += candidates.count;
}

// To avoid branches, this function and the next two always write an item. They keep the item by
// moving past it, and otherwise the next item overwrites it.
void WordFinder::find_places(WordIndex& index, Text chunk) {
  constexpr char32_t kNoCharacter = 0x110000;
  char32_t* chars = room_for(chars_, chunk.size() + 2);
  std::copy(chunk.begin(), chunk.end(), chars);
  chars[chunk.size()] = chars[chunk.size() + 1] = kNoCharacter;
  std::memset(room_for(places_, chunk.size() + 1), 0, (chunk.size() + 1) * sizeof(Place));
  room_for(has_follower_, chunk.size());

  const Initial* initials = index.initials();
  uint16_t* end = room_for(ends_, chunk.size());
  uint16_t position = 0;
  for (const char32_t c : chunk) {
    if (KOTOK_UNLIKELY(!initials[c].has(Initial::kIsReady))) index.prepare(c);
    *end = ++position;
    end += c != U' ';
  }
  end_count_ = static_cast<size_t>(end - ends_.data());
}

void WordFinder::take_first_characters(const Dictionary& dictionary) {
  const Initial* initials = dictionary.index().initials();
  const Cell* cells = dictionary.index().cells();
  const char32_t* chars = chars_.data();
  const Connections& connections = dictionary.connections();
  Place* places = places_.data();
  uint8_t* has_follower = has_follower_.data();
  Cursor* cursor = room_for(cursors_, end_count_);

  size_t position = 0;
  std::array<Column, 2> rare_columns{};  // of the character before
  for (const size_t end : *this) {
    const size_t start = end - 1;
    const Initial& initial = initials[chars[start]];
    const uint32_t flags = initial.flags.load(std::memory_order_relaxed);
    const uint16_t tile = initial.tile;
    const CellRange candidates = initial.short_candidates(start > position);
    const char32_t next = chars[end];
    const uint32_t slot = initial.table + home_slot(next, initial.table_size);
    const uint32_t continues = Initial::continues(flags, next);

    // Prefetch what the next round and the lattice will read.
    prefetch(cells + (slot & all_ones_if(continues)));
    prefetch(cells + candidates.first);
    prefetch(cells + candidates.first + candidates.count);
    for (const Column column : rare_columns) prefetch(connections.tile(tile) + column);
    rare_columns = initial.rare_columns;

    *cursor = {slot, static_cast<uint16_t>(position), static_cast<uint16_t>(end)};
    cursor += continues;
    has_follower[position] = initial.candidate_count;
    places[position].may_need_unknown_words = flags & Initial::kMayStartUnknownWord;
    places[position].start = static_cast<uint16_t>(start);
    places[position].tile = tile;
    places[end].short_cell = candidates.first;
    places[end].short_position = static_cast<uint16_t>(position);
    places[end].short_count = static_cast<uint8_t>(candidates.count);
    if (KOTOK_UNLIKELY(flags & Initial::kIsIrregular)) {
      add(initial.candidates(), position, end, false);
    }
    position = end;
  }
  cursor_count_ = static_cast<size_t>(cursor - cursors_.data());
}

// Until `link_words`, a word that is found holds its end in place of its link.
void WordFinder::advance(const Cell* cells) {
  const char32_t* chars = chars_.data();
  Word* word = room_for(words_, word_count_ + cursor_count_) + word_count_;
  Cursor* alive = cursors_.data();
  for (const Cursor *cursor = alive, *last = alive + cursor_count_; cursor != last; ++cursor) {
    const uint16_t position = cursor->position;
    const uint32_t end = cursor->end + 1u;
    const char32_t c = chars[end - 1];
    const Cell* cell = cells + cursor->slot;
    while (cell->slot.sends_on(c)) ++cell;
    const Slot child = cell->slot.if_it_holds(c);
    const uint32_t count = child.candidate_count();
    const uint32_t next_slot = child.cell() + count + home_slot(chars[end], child.table_size());
    prefetch(cells + child.cell());
    prefetch(cells + next_slot);

    *word = {child.cell(), end, position, static_cast<uint8_t>(count), false};
    word += count > 0;
    *alive = {next_slot, position, static_cast<uint16_t>(end)};
    alive += child.table_size() > 0;
  }
  cursor_count_ = static_cast<size_t>(alive - cursors_.data());
  word_count_ = static_cast<uint32_t>(word - words_.data());
}

void WordFinder::link_words(uint32_t first) {
  const char32_t* chars = chars_.data();
  Place* places = places_.data();
  uint8_t* has_follower = has_follower_.data();
  Word* words = words_.data();
  for (uint32_t i = first, count = word_count_; i < count; ++i) {
    const auto end = static_cast<uint16_t>(words[i].next_with_same_end);
    words[i].next_with_same_end = std::exchange(places[end].first_word, i);
    has_follower[words[i].position] = true;
    candidate_count_ += words[i].candidate_count;
    if (chars[end - 1] == U' ') ends_after_spaces_.push_back(uint16_t{end});
  }
}

// A few words of the dictionary end in a space, by mistake. A word that follows such a word pays no
// penalty for that space, so the search runs again from this position.
void WordFinder::add_place_after_space(const WordIndex& index, uint16_t position) {
  Place& place = places_[position];
  if (place.start > 0) return;
  ends_[end_count_++] = place.start = position;
  while (chars_[place.start] == U' ') ++place.start;

  const Initial& initial = index.initials()[chars_[place.start]];
  const uint16_t end = place.start + 1;
  place.tile = initial.tile;
  place.may_need_unknown_words = true;
  has_follower_[position] = initial.candidate_count;
  if (initial.candidate_count > 0) add(initial.candidates(), position, end, false);
  // The short word there spans more spaces, so it would lose a tie. Only nodes can do that.
  if (std::exchange(places_[end].short_count, 0) > 0) {
    add(initial.candidates(), places_[end].short_position, end, false);
  }
  if (initial.table_size == 0) return;
  const uint32_t slot = initial.table + home_slot(chars_[end], initial.table_size);
  cursors_[cursor_count_++] = {slot, position, end};
}

}  // namespace kotok

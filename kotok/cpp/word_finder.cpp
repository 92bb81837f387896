#include "word_finder.h"

#include "buffers.h"

namespace kotok {

void WordFinder::search(const Dictionary& dictionary, Text chunk) {
  take_first_characters(dictionary, chunk);
  while (cursor_count_ > 0) advance_one_byte(dictionary.words());
  keep_whole_words(dictionary.words(), chunk.size());
}

// Here and below, an item is always written, and kept by counting it.
void WordFinder::take_first_characters(const Dictionary& dictionary, Text chunk) {
  Byte* bytes = room_for(bytes_, 4 * chunk.size() + 1);
  Cursor* cursors = room_for(cursors_, chunk.size());
  Prefix* prefixes = room_for(prefixes_, chunk.size());
  uint32_t byte_count = 0;
  size_t count = 0;
  for (uint16_t start = 0; start < chunk.size(); ++start) {
    const auto end = static_cast<uint16_t>(start + 1);
    for_each_utf8_byte(chunk[start], [&](uint32_t byte) {
      bytes[byte_count++] = {static_cast<uint8_t>(byte), 0};
    });
    bytes[byte_count - 1].ends_char_at = end;
    const Lexicon::State state = dictionary.first_state(chunk[start]);
    cursors[count] = {state, byte_count, start};
    prefixes[count] = {state, start, end};
    count += state != Lexicon::kDeadEnd;
  }
  byte_count_ = byte_count;
  cursor_count_ = prefix_count_ = count;
}

void WordFinder::advance_one_byte(const Lexicon& lexicon) {
  Cursor* cursors = cursors_.data();
  Prefix* prefixes = room_for(prefixes_, prefix_count_ + cursor_count_);
  const size_t cursor_count = cursor_count_;
  size_t alive = 0;
  size_t prefix_count = prefix_count_;
  for (size_t i = 0; i < cursor_count; ++i) {
    Cursor& cursor = cursors[i];
    cursor.state = cursor.next_byte == byte_count_
                       ? Lexicon::kDeadEnd
                       : lexicon.follow_byte(cursor.state, bytes_[cursor.next_byte].value);
  }
  // A loop of its own: where these stores go depends on what was read, which would hold up reads.
  for (size_t i = 0; i < cursor_count; ++i) {
    const Cursor cursor = cursors[i];
    const bool found = cursor.state != Lexicon::kDeadEnd;
    const uint16_t end = bytes_[cursor.next_byte].ends_char_at;
    cursors[alive] = {cursor.state, cursor.next_byte + 1, cursor.start};
    alive += found;
    prefixes[prefix_count] = {cursor.state, cursor.start, end};
    prefix_count += found & (end != 0);
  }
  cursor_count_ = alive;
  prefix_count_ = prefix_count;
}

// Prefixes were found from short to long, so each list ends up from long to short.
void WordFinder::keep_whole_words(const Lexicon& lexicon, size_t chunk_size) {
  longest_.assign(chunk_size, kNoWord);
  Word* words = room_for(words_, prefix_count_);
  for (uint32_t i = 0; i < prefix_count_; ++i) {
    const Prefix prefix = prefixes_[i];
    const EntryRange entries = lexicon.entries_at(prefix.state);
    prefetch(entries.first);
    uint32_t& longest = longest_[prefix.start];
    words[i] = {entries, longest, prefix.end};
    longest = entries.count > 0 ? i : longest;
  }
}

}  // namespace kotok

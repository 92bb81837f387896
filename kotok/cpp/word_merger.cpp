#include "word_merger.h"

#include <algorithm>
#include <string>

namespace kotok {

namespace {

size_t utf8_size(Text text) {
  size_t size = 0;
  for (const char32_t c : text) size += 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  return size;
}

// Returns false if `bytes` are not the UTF-8 of whole characters.
bool decode_utf8(Text bytes, std::u32string& text) {
  text.clear();
  for (const char32_t byte : bytes) {
    if (is_continuation_byte(byte) && !text.empty()) {
      text.back() = text.back() << 6 | (byte & 0x3F);
    } else {
      text.push_back(byte < 0x80 ? byte : byte & (byte < 0xE0 ? 0x1F : 0x0F));
    }
  }
  // Only valid bytes come back the same.
  if (utf8_size(text) != bytes.size()) return false;
  bool is_same = true;
  auto next = bytes.begin();
  const auto compare = [&](uint32_t byte) { is_same &= byte == *next++; };
  for (const char32_t c : text) for_each_utf8_byte(c, compare);
  return is_same;
}

}  // namespace

WordMerger::WordMerger(const Vocabulary& vocabulary, const MergeList& merges, uint32_t limit)
    : vocabulary_(vocabulary),
      merges_(merges),
      limit_(limit),
      has_unmade_pieces_(256 + merges.all().size() < vocabulary.size()),
      is_whole_word_(vocabulary.size(), limit == vocabulary.size()),
      index_(vocabulary),
      syllables_(vocabulary, index_, merges, limit),
      cache_(4 * size_t{vocabulary.size()}) {
  std::fill_n(is_whole_word_.begin(), 256, true);
  for (const auto& [piece, left, right] : merges.all()) {  // the parts of a piece come before it
    is_whole_word_[piece] = piece < limit && is_whole_word_[left] && is_whole_word_[right];
  }
  cache_pieces();
}

// The earliest pieces are the most common. They go in last, so that no other piece replaces them.
void WordMerger::cache_pieces() {
  std::u32string word;
  std::vector<uint16_t> buffer;
  for (uint32_t piece = vocabulary_.size(); piece-- > 0;) {
    if (!is_whole_word_[piece] || !decode_utf8(vocabulary_.piece(piece), word)) continue;
    const uint32_t tokens[WordCache::kMaxTokens] = {piece};
    if (WordCache::is_long(word)) {
      cache_.add(cache_.long_query(word), word, tokens, 1);
    } else {
      cache_.add(cache_.query(WordCache::codes_of(word, buffer), word.size()), word, tokens, 1);
    }
  }
}

size_t WordMerger::merge(const Units& words, Scratch& scratch) const {
  const size_t found_count = find_in_cache(words, scratch);
  if (scratch.misses.empty()) {
    scratch.tokens.swap(scratch.found_tokens);
    return found_count;
  }
  merge_misses(words, scratch);

  size_t most_tokens = found_count + WordCache::kMaxTokens;
  for (const Scratch::Miss& miss : scratch.misses) most_tokens += scratch.rows[miss.row].size;
  uint32_t* const tokens = room_for(scratch.tokens, most_tokens);
  const uint32_t* const found = scratch.found_tokens.data();
  uint32_t* next = tokens;
  size_t copied = 0;
  for (const Scratch::Miss& miss : scratch.misses) {
    next = std::copy(found + copied, found + miss.found_before, next);
    copied = miss.found_before;
    const size_t count = scratch.rows[miss.row].copy_tokens(next);
    cache_.add(miss.query, words[miss.word], next, count);
    scratch.token_counts[miss.word] = static_cast<uint32_t>(count);
    next += count;
  }
  next = std::copy(found + copied, found + found_count, next);
  return static_cast<size_t>(next - tokens);
}

// Lists the misses, and returns how many of `scratch.found_tokens` it has written.
size_t WordMerger::find_in_cache(const Units& words, Scratch& scratch) const {
  const Text text = words.text();
  const uint16_t* codes = WordCache::codes_of(text, scratch.codes);
  uint32_t* found = room_for(scratch.found_tokens, words.size() * WordCache::kMaxTokens);
  uint32_t* counts = room_for(scratch.token_counts, words.size());
  size_t found_count = 0;
  scratch.misses.clear();

  constexpr size_t kWordsAtOnce = 64;  // they wait for memory together
  WordCache::Query queries[kWordsAtOnce];
  for (size_t first = 0; first < words.size(); first += kWordsAtOnce) {
    const size_t size = std::min(kWordsAtOnce, words.size() - first);
    for (size_t i = 0; i < size; ++i) {
      const Text word = words[first + i];
      queries[i] = cache_.query(codes + (word.data() - text.data()), word.size());
    }
    for (size_t i = 0; i < size; ++i) {
      const size_t count = cache_.find(queries[i], found + found_count);
      if (count == 0) scratch.misses.push_back({first + i, found_count, queries[i], 0});
      counts[first + i] = static_cast<uint32_t>(count);
      found_count += count;
    }
  }
  return found_count;
}

// Gives each miss a row of merged tokens.
void WordMerger::merge_misses(const Units& words, Scratch& scratch) const {
  size_t most_tokens = std::max(MergedSyllables::kSpareTokens, WordCache::kMaxTokens);
  for (Scratch::Miss& miss : scratch.misses) {
    const Text word = words[miss.word];
    most_tokens += utf8_size(word);
    if (WordCache::is_long(word)) miss.query = cache_.long_query(word);
  }
  uint32_t* next = room_for(scratch.row_tokens, most_tokens);
  MergeList::Row* rows = room_for(scratch.rows, scratch.misses.size());
  size_t count = 0;

  // A new word, such as a name, often comes again before it can be in the cache.
  std::array<const Scratch::Miss*, 64> earlier_misses{};
  for (Scratch::Miss& miss : scratch.misses) {
    const Scratch::Miss*& earlier = earlier_misses[miss.query.slot % earlier_misses.size()];
    if (earlier && words[earlier->word] == words[miss.word]) {
      miss.row = earlier->row;
      continue;
    }
    earlier = &miss;
    miss.row = count++;
    // This is a long word's first chance in the cache. No merge will change the tokens from there.
    size_t size = cache_.find(miss.query, next);
    if (size == 0) size = write_first_tokens(words[miss.word], next, scratch);
    rows[miss.row] = {next, size};
    next += size;
  }
  merges_.apply_to_all(rows, count, limit_, scratch.merge_list);
}

// Writes the tokens from which merging starts, and returns their count.
size_t WordMerger::write_first_tokens(Text word, uint32_t* row, Scratch& scratch) const {
  // Most pieces are in the cache, so it does not pay to look for a word that missed it.
  if (has_unmade_pieces_ || !WordCache::can_hold(word)) {
    row[0] = find_piece(word, scratch);
    if (row[0] != kAbsent && is_whole_word_[row[0]]) return 1;
  }
  return syllables_.write(word, row);
}

uint32_t WordMerger::find_piece(Text text, Scratch& scratch) const {
  if (text.size() > vocabulary_.longest()) return kAbsent;
  uint32_t* bytes = room_for(scratch.bytes, utf8_size(text));
  size_t size = 0;
  for (const char32_t c : text) for_each_utf8_byte(c, [&](uint32_t byte) { bytes[size++] = byte; });
  return index_.find(bytes, size);
}

}  // namespace kotok

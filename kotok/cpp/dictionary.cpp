#include "dictionary.h"

namespace kotok {

namespace {

constexpr size_t kLexiconHeaderBytes = 10 * sizeof(uint32_t) + 32;
constexpr size_t kClassNameBytes = 32;

void require(bool condition, const char* problem) {
  if (!condition) throw DamagedDictionary(problem);
}

}  // namespace

Lexicon::Lexicon(Bytes file) {
  require(file.size() >= kLexiconHeaderBytes, "a .dic file has no header");
  const uint32_t trie_bytes = read_item<uint32_t>(file.data(), 6);
  const uint32_t entry_bytes = read_item<uint32_t>(file.data(), 7);
  require(trie_bytes >= sizeof(Unit) &&
              uint64_t{trie_bytes} + entry_bytes <= file.size() - kLexiconHeaderBytes,
          "a .dic file is not as long as its header says");
  units_ = file.data() + kLexiconHeaderBytes;
  unit_count_ = trie_bytes / sizeof(Unit);
  entries_ = units_ + trie_bytes;
  entry_count_ = entry_bytes / sizeof(Entry);
}

Dictionary::Dictionary(Bytes sys_dic, Bytes unk_dic, Bytes matrix_bin, Bytes char_bin,
                       const std::map<uint16_t, int16_t>& space_penalties)
    : words_(sys_dic), first_states_(0x10000), space_penalties_(0x10000) {
  read_matrix(matrix_bin);
  read_char_classes(char_bin, Lexicon(unk_dic));
  for (char32_t c = 0; c < first_states_.size(); ++c) {
    first_states_[c] = words_.follow(words_.root(), c);
  }
  for (const auto& [pos_id, penalty] : space_penalties) space_penalties_[pos_id] = penalty;
}

void Dictionary::read_matrix(Bytes matrix_bin) {
  constexpr size_t kHeaderBytes = 2 * sizeof(uint16_t);
  require(matrix_bin.size() > kHeaderBytes, "matrix.bin is empty");
  right_id_count_ = read_item<uint16_t>(matrix_bin.data(), 0);
  left_id_count_ = read_item<uint16_t>(matrix_bin.data(), 1);
  require(matrix_bin.size() - kHeaderBytes ==
              uint64_t{right_id_count_} * left_id_count_ * sizeof(int16_t),
          "matrix.bin is not as long as its header says");
  connections_ = matrix_bin.data() + kHeaderBytes;
}

void Dictionary::read_char_classes(Bytes char_bin, const Lexicon& unknown_words) {
  require(char_bin.size() >= sizeof(uint32_t), "char.bin has no header");
  const uint32_t class_count = read_item<uint32_t>(char_bin.data(), 0);
  require(char_bin.size() ==
              uint64_t{class_count} * kClassNameBytes + (1 + kCharInfoCount) * sizeof(uint32_t),
          "char.bin is not as long as its header says");

  const char* name = char_bin.data() + sizeof(uint32_t);
  for (uint32_t i = 0; i < class_count; ++i, name += kClassNameBytes) {
    Lexicon::State state = unknown_words.root();
    for (size_t k = 0; k < kClassNameBytes && name[k] != '\0'; ++k) {
      state = unknown_words.follow(state, static_cast<unsigned char>(name[k]));
    }
    unknown_.push_back(unknown_words.entries_at(state));
    // The lattice relies on this: every character can start a word, so a path always exists.
    require(unknown_.back().count > 0, "unk.dic lacks a character class");
  }

  char_infos_ = name;
  for (char32_t c = 0; c < kCharInfoCount; ++c) {
    require(char_info(c).default_class() < class_count, "char.bin names an unknown class");
  }
}

}  // namespace kotok

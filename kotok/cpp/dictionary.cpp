#include "dictionary.h"

#include <algorithm>
#include <string>

namespace kotok {

Dictionary::Dictionary(Bytes sys_dic, Bytes unk_dic, Bytes matrix_bin, Bytes char_bin,
                       const std::map<uint16_t, int16_t>& space_penalties)
    : words_(sys_dic),
      unknown_words_(unk_dic),
      connections_(matrix_bin, words_, unknown_words_),
      index_(words_, unknown_words_, connections_, space_penalties) {
  read_char_classes(char_bin);
}

void Dictionary::read_char_classes(Bytes char_bin) {
  constexpr size_t kClassNameBytes = 32;
  require(char_bin.size() >= sizeof(uint32_t), "char.bin has no header");
  const uint32_t class_count = read_item<uint32_t>(char_bin.data(), 0);
  require(char_bin.size() ==
              uint64_t{class_count} * kClassNameBytes + (1 + kCharInfoCount) * sizeof(uint32_t),
          "char.bin is not as long as its header says");

  const char* name = char_bin.data() + sizeof(uint32_t);
  for (uint32_t i = 0; i < class_count; ++i, name += kClassNameBytes) {
    const std::u32string surface(name, std::find(name, name + kClassNameBytes, '\0'));
    const EntryRange entries = unknown_words_.entries_at(unknown_words_.find(surface));
    // The lattice relies on this: every character can start a word, so a path always exists.
    require(entries.count > 0, "unk.dic lacks a character class");
    unknown_.push_back({entries, index_.add_unknown_word(entries)});
  }

  char_infos_ = name;
  for (char32_t c = 0; c < kCharInfoCount; ++c) {
    require(char_info(c).default_class() < class_count, "char.bin names an unknown class");
  }
}

}  // namespace kotok

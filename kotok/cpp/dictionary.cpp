#include "dictionary.h"

namespace kotok {

Dictionary::Dictionary(Bytes sys_dic, Bytes unk_dic, Bytes matrix_bin, Bytes char_bin,
                       const std::map<uint16_t, int16_t>& space_penalties)
    : words_(sys_dic),
      unknown_words_(unk_dic),
      char_classes_(char_bin),
      connections_(matrix_bin, words_, unknown_words_),
      index_(words_, unknown_words_, char_classes_, connections_, space_penalties) {
  for (size_t i = 0; i < char_classes_.count(); ++i) {
    const Lexicon::State state = unknown_words_.find(char_classes_.name(i));
    const EntryRange entries = unknown_words_.entries_at(state);
    // The lattice relies on this: every character can start a word, so a path always exists.
    require(entries.count > 0, "unk.dic lacks a character class");
    unknown_.push_back({entries, index_.add_unknown_word(entries)});
  }
}

}  // namespace kotok

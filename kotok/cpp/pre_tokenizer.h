// Cuts text into units: at white space, at the ends of chunks, and where the analyzer says, or else
// by a split pattern alone. Twin of kotok/core/units.py.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analyzer.h"
#include "chunks.h"
#include "compounds.h"
#include "default_regex.h"
#include "spellings.h"
#include "split_pattern.h"
#include "units.h"
#include "word_matcher.h"

namespace kotok {

class PreTokenizer {
 public:
  using Cuts = std::vector<size_t>;

  struct Scratch {
    SeenChunk seen;
    Analyzer analyzer;
    std::vector<uint32_t> particles;
    std::vector<uint8_t> cut_before;
    std::vector<uint8_t> seen_cut_before;             // the same, by position in `seen`
    const Cuts* given_cuts = nullptr;                 // set only within `for_each_chunk_cut_at`
    std::vector<const char32_t*> grammatical_starts;  // of a chunk's particles and endings
    std::vector<uint8_t> is_grammatical;              // by character of the chunk's units
    std::vector<size_t> bounds;
    RewrittenUnits spelled;
    std::vector<size_t> character_bounds;
    std::vector<uint8_t> mark_before;
    std::u32string marked;
    WordMatcher::Scratch matcher;
    std::vector<size_t> masked_bounds;
    std::vector<size_t> user_word_units;  // their indexes, in order
    std::vector<uint32_t> joints;         // the cuts of a chunk that lie between two nouns
    FollowingNouns following_nouns;
    FollowingNouns masked_following_nouns;
    std::vector<size_t> joined_bounds;
  };

  // What the units are.
  enum class Kind {
    kMorphemes, kNounPhrases, kSentences, kEojeols, kCharacters, kWholeText, kMatches
  };

  struct Rules {
    Kind kind;
    std::shared_ptr<const Dictionary> dictionary;  // only for the kinds that use the analyzer
    std::shared_ptr<const Spellings> spellings;    // optional
    size_t chunk_chars;
    bool folds_spaces;
    bool spans_spaces;  // whether a single space is a cut only if the word after it starts at a cut
    // Only for kMatches. If there is a dictionary too, the units get marks, for counting.
    std::shared_ptr<const SplitPattern> pattern;
    MecabRules mecab_rules;
    std::shared_ptr<const WordMatcher> user_words;  // optional, and not together with marks
    // Only for kMorphemes, and at most one of the two. The marks are for counting.
    std::shared_ptr<const Compounds> compounds;
    bool marks_runs;
    std::shared_ptr<const DefaultRegex> regex = nullptr;  // only for kEojeols
    // Whether particles and endings keep their syllables. Only for kMorphemes with spellings, and
    // not together with user words.
    bool spells_content_only = false;
  };

  explicit PreTokenizer(Rules rules);

  bool folds_spaces() const { return rules_.folds_spaces; }
  size_t chunk_chars() const { return rules_.chunk_chars; }
  bool keeps_text_whole() const { return rules_.kind == Kind::kWholeText; }

  // Calls `visit` with the units of each chunk, or of the whole text if it has a user word. If
  // spaces are folded, the caller has already put a space before the first word of `text`.
  template <typename Visit>
  void for_each_chunk(Text text, Scratch& scratch, Visit&& visit) const {
    scratch.user_word_units.clear();
    if (rules_.user_words) {
      rules_.user_words->find(text, scratch.matcher);
      if (!scratch.matcher.matches.empty()) {
        return visit(finish_units(split_around_user_words(text, scratch), scratch));
      }
    }
    if (rules_.pattern && rules_.dictionary) find_marks(text, scratch);
    for (size_t position = 0; position < text.size();) {
      visit(finish_units(split_next_chunk(text, position, scratch), scratch));
    }
  }

  // The same, with the cuts that someone else has found in what `SeenChunk` shows of each chunk.
  // It does not look for user words.
  template <typename Visit>
  void for_each_chunk_cut_at(Text text, const std::vector<Cuts>& cuts, Scratch& scratch,
                             Visit&& visit) const {
    for (size_t position = 0, chunk = 0; position < text.size(); ++chunk) {
      scratch.given_cuts = chunk < cuts.size() ? &cuts[chunk] : nullptr;
      visit(finish_units(split_next_chunk(text, position, scratch), scratch));
    }
    scratch.given_cuts = nullptr;
  }

  // Returns the first end of a chunk from `size` on, or else the end of the text. Cutting the text
  // there does not change its units.
  size_t part_end(RawText text, size_t size) const;

 private:
  // Returns the units of the white space at `position` and of the chunk after it, and moves
  // `position` past them.
  Units split_next_chunk(Text text, size_t& position, Scratch& scratch) const;
  Units next_matches(Text text, size_t& position, Scratch& scratch) const;
  Units split_around_user_words(Text text, Scratch& scratch) const;
  void find_cuts(Text chunk, Scratch& scratch) const;
  void find_regex_cuts(Scratch& scratch) const;
  bool finds_nouns() const { return rules_.compounds || rules_.marks_runs; }
  void find_marks(Text text, Scratch& scratch) const;
  Units spell(const Units& units, Scratch& scratch) const;
  Units finish_units(const Units& found, Scratch& scratch) const;

  Rules rules_;
};

}  // namespace kotok

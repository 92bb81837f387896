// Finds the morphemes of a whole text, with their tags, stems and parts. Twin of
// `Analyzer.morphemes` in kotok/analyzers/base.py, with mecab.py and user_dictionary.py there.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "chunks.h"
#include "word_matcher.h"

namespace kotok {

// The views in it point into the dictionary or the tagger.
struct TaggedMorpheme {
  size_t start;  // in the text
  size_t end;
  size_t form_start;  // in Analysis::forms
  size_t form_end;
  Bytes tag;
  Bytes stem;  // in UTF-8, for an inflected form; otherwise empty
  size_t first_part;  // in Analysis::parts
  size_t part_count;

  // Whether its dictionary form is its stem with the ending -da.
  bool is_verbal() const;
};

struct Analysis {
  std::vector<TaggedMorpheme> morphemes;
  std::vector<TaggedMorpheme> parts;
  // The text's chunks, end to end, with Hangul composed.
  std::u32string forms;

  Text form(const TaggedMorpheme& morpheme) const {
    return Text(forms).substr(morpheme.form_start, morpheme.form_end - morpheme.form_start);
  }
};

class Tagger {
 public:
  struct UserWord {
    std::string tag;
    std::vector<std::pair<size_t, size_t>> parts;  // their spans in the word
  };

  // `matcher` is optional. `user_words` describes its words, in order.
  Tagger(std::shared_ptr<const Dictionary> dictionary, MecabRules rules, size_t chunk_chars,
         std::shared_ptr<const WordMatcher> matcher, std::vector<UserWord> user_words);

  // Replaces the content of `analysis`. Safe from many threads. Throws LoneSurrogate.
  void analyze(RawText text, Analysis& analysis) const;

 private:
  struct Scratch;

  void add_chunk(Text seen, Scratch& scratch, Analysis& analysis) const;
  void add_morphemes(Text text, size_t form_start, Analyzer& analyzer, Analysis& analysis) const;
  void add_user_word(const WordMatcher::Match& match, size_t chunk_start, Analysis& analysis) const;

  std::shared_ptr<const Dictionary> dictionary_;
  MecabRules rules_;
  size_t chunk_chars_;
  std::shared_ptr<const WordMatcher> matcher_;
  std::vector<UserWord> user_words_;
};

}  // namespace kotok

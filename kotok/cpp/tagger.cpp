#include "tagger.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "buffers.h"

namespace kotok {

namespace {

// Removes the text up to the next `separator` from `rest`, and returns it.
Bytes take_field(Bytes& rest, char separator) {
  const Bytes field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

// An entry's last field lists its morphemes, as FORM/TAG/CLASS+FORM/TAG/CLASS.
Bytes expression_in(Bytes features) { return features.substr(features.rfind(',') + 1); }

Bytes stem_in(Bytes expression) {
  const Bytes stem = take_field(expression, '/');
  return stem.substr(0, stem.find_last_not_of("0123456789") + 1);
}

// Returns how many characters at the start of `text` equal `utf8`, or 0 if they differ.
size_t spelled_size(Text text, Bytes utf8) {
  size_t size = 0;
  bool is_equal = true;
  for (; size < text.size() && !utf8.empty() && is_equal; ++size) {
    for_each_utf8_byte(text[size], [&](uint32_t byte) {
      is_equal = is_equal && !utf8.empty() && static_cast<uint8_t>(utf8[0]) == byte;
      if (is_equal) utf8.remove_prefix(1);
    });
  }
  return is_equal && utf8.empty() ? size : 0;
}

TaggedMorpheme plain_morpheme(size_t form_start, size_t form_end, Bytes tag) {
  return {0, 0, form_start, form_end, tag, {}, 0, 0};
}

// Adds nothing for the few entries whose parts do not spell them.
void add_parts(TaggedMorpheme& compound, Bytes expression, Analysis& analysis) {
  compound.first_part = analysis.parts.size();
  Text rest = analysis.form(compound);
  while (!expression.empty()) {
    Bytes part = take_field(expression, '+');
    const size_t size = spelled_size(rest, take_field(part, '/'));
    if (size == 0) return analysis.parts.resize(compound.first_part);
    const size_t start = compound.form_end - rest.size();
    analysis.parts.push_back(plain_morpheme(start, start + size, take_field(part, '/')));
    rest.remove_prefix(size);
  }
  if (!rest.empty()) return analysis.parts.resize(compound.first_part);
  compound.part_count = analysis.parts.size() - compound.first_part;
}

// Adds the morpheme at `index` of the analyzer's last result, as the given span of the forms.
void add_morpheme(const Analyzer& analyzer, size_t index, uint16_t pos_id, size_t form_start,
                  size_t form_end, Analysis& analysis) {
  analysis.morphemes.push_back(plain_morpheme(form_start, form_end, {}));
  TaggedMorpheme& morpheme = analysis.morphemes.back();
  const bool has_parts = pos_id == pos::kCompound || pos_id == pos::kPreanalysis;
  if (!has_parts && !pos::is_inflected(pos_id)) {
    morpheme.tag = analyzer.tag(index);
    return;
  }
  const Bytes features = analyzer.features(index);
  morpheme.tag = features.substr(0, features.find(','));
  if (has_parts) {
    add_parts(morpheme, expression_in(features), analysis);
  } else {
    morpheme.stem = stem_in(expression_in(features));
  }
}

}  // namespace

bool TaggedMorpheme::is_verbal() const {
  return tag.substr(0, 1) == "V" || tag.substr(0, 3) == "XSV" || tag.substr(0, 3) == "XSA";
}

struct Tagger::Scratch {
  std::vector<char32_t> text;
  SeenChunk seen;
  Analyzer analyzer;
  Analyzer rest_analyzer;
  WordMatcher::Scratch matcher;
};

Tagger::Tagger(std::shared_ptr<const Dictionary> dictionary, MecabRules rules, size_t chunk_chars,
               std::shared_ptr<const WordMatcher> matcher, std::vector<UserWord> user_words)
    : dictionary_(std::move(dictionary)),
      rules_(rules),
      chunk_chars_(chunk_chars),
      matcher_(std::move(matcher)),
      user_words_(std::move(user_words)) {
  if (chunk_chars == 0 || chunk_chars * WordMatcher::kMaxStandInChars > Analyzer::kMaxChars) {
    throw std::invalid_argument("chunk_chars is out of range");
  }
  if (user_words_.size() != (matcher_ ? matcher_->word_count() : 0)) {
    throw std::invalid_argument("the user words do not fit the matcher");
  }
}

void Tagger::analyze(RawText text, Analysis& analysis) const {
  thread_local Scratch thread_scratch;
  Scratch& scratch = thread_scratch;
  analysis.morphemes.clear();
  analysis.parts.clear();
  analysis.forms.clear();
  analysis.morphemes.reserve(text.size * 2 / 3 + 1);
  char32_t* chars = room_for(scratch.text, text.size);
  copy_text(text, chars);

  for_each_chunk_of({chars, text.size}, chunk_chars_, [&](size_t start, Text chunk) {
    scratch.seen.read(chunk);
    const Text seen = scratch.seen.text();
    const size_t first_morpheme = analysis.morphemes.size(), first_part = analysis.parts.size();
    const size_t origin = analysis.forms.size();
    add_chunk(seen, scratch, analysis);

    const auto place = [&](TaggedMorpheme& morpheme) {
      morpheme.start = start + scratch.seen.source(morpheme.form_start - origin);
      morpheme.end = start + scratch.seen.source(morpheme.form_end - origin);
    };
    for (size_t i = first_morpheme; i < analysis.morphemes.size(); ++i) {
      place(analysis.morphemes[i]);
    }
    for (size_t i = first_part; i < analysis.parts.size(); ++i) place(analysis.parts[i]);
    for (size_t i = 0; (i = seen.find(kStandIn, i)) != Text::npos; ++i) {
      analysis.forms[origin + i] = chunk[scratch.seen.source(i)];
    }
  });
  if (text.size > kMaxKeptChars) scratch.text = std::vector<char32_t>();
}

void Tagger::add_chunk(Text seen, Scratch& scratch, Analysis& analysis) const {
  const size_t origin = analysis.forms.size();
  analysis.forms += seen;
  if (matcher_) matcher_->find(seen, scratch.matcher);
  const std::vector<WordMatcher::Match>& matches = scratch.matcher.matches;
  if (!matcher_ || matches.empty()) return add_morphemes(seen, origin, scratch.analyzer, analysis);

  const Text masked = scratch.matcher.masked;
  const std::vector<Morpheme>& path = scratch.analyzer.analyze(*dictionary_, masked, rules_);
  size_t next = 0;
  // Adds the morphemes of `masked` from `from` to `to`. That text starts at `form_start`.
  const auto add_between = [&](size_t from, size_t to, size_t form_start) {
    for (; next < path.size() && path[next].start < to; ++next) {
      const Morpheme morpheme = path[next];
      const size_t start = std::max<size_t>(morpheme.start, from);
      const size_t end = std::min<size_t>(morpheme.end, to);
      if (start == morpheme.start && end == morpheme.end) {
        add_morpheme(scratch.analyzer, next, morpheme.pos_id, form_start + start - from,
                     form_start + end - from, analysis);
      } else if (start < end) {  // it reaches into a stand-in, so the rest is analyzed alone
        add_morphemes(masked.substr(start, end - start), form_start + start - from,
                      scratch.rest_analyzer, analysis);
      }
      if (morpheme.end > to) break;
    }
  };
  size_t from = 0, form_start = origin;
  for (const WordMatcher::Match& match : matches) {
    add_between(from, match.masked_start, form_start);
    add_user_word(match, origin, analysis);
    from = match.masked_end;
    form_start = origin + match.end;
  }
  add_between(from, masked.size(), form_start);
}

void Tagger::add_morphemes(Text text, size_t form_start, Analyzer& analyzer,
                           Analysis& analysis) const {
  const size_t first = text.find_first_not_of(U' ');
  if (first == Text::npos) return;
  text = text.substr(first, text.find_last_not_of(U' ') + 1 - first);
  form_start += first;
  const std::vector<Morpheme>& path = analyzer.analyze(*dictionary_, text, rules_);
  for (size_t i = 0; i < path.size(); ++i) {
    add_morpheme(analyzer, i, path[i].pos_id, form_start + path[i].start, form_start + path[i].end,
                 analysis);
  }
}

void Tagger::add_user_word(const WordMatcher::Match& match, size_t chunk_start,
                           Analysis& analysis) const {
  const UserWord& word = user_words_[match.word];
  const size_t start = chunk_start + match.start, size = match.end - match.start;
  TaggedMorpheme morpheme = plain_morpheme(start, start + size, word.tag);
  morpheme.first_part = analysis.parts.size();
  morpheme.part_count = word.parts.size();
  for (const auto& [part_start, part_end] : word.parts) {
    if (part_start > part_end || part_end > size) throw std::out_of_range("a part is too long");
    analysis.parts.push_back(plain_morpheme(start + part_start, start + part_end, "NNG"));
  }
  analysis.morphemes.push_back(morpheme);
}

}  // namespace kotok

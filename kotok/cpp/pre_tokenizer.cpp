#include "pre_tokenizer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "buffers.h"
#include "hangul.h"
#include "phrases.h"

namespace kotok {

namespace {

// Returns the first end of a line from `start` on. No user word or chunk goes past it.
size_t line_end(RawText text, size_t start) {
  return text.with_chars([&](const auto* chars) {
    size_t end = std::max<size_t>(start, 1);
    while (end < text.size && (!is_line_break(chars[end]) || is_white_space(chars[end - 1]))) ++end;
    return end;
  });
}

// Lists the cuts that have a noun right before them and right after them.
void find_joints(const Analyzer& analyzer, const std::vector<Morpheme>& path, const SeenChunk& seen,
                 std::vector<uint32_t>& joints) {
  // Collects the candidates without a branch, because a processor cannot predict where they are.
  joints.resize(path.size());
  size_t candidates = 0;
  for (uint32_t i = 1; i < path.size(); ++i) {
    joints[candidates] = i;
    const bool is_attached = path[i - 1].end == path[i].start;
    const bool may_follow_noun = may_be_noun(path[i - 1].pos_id);
    candidates += is_attached & may_follow_noun & may_be_noun(path[i].pos_id);
  }
  // Reading a tag is slow, so it waits until here.
  const auto is_noun = [&](size_t i) {
    return !has_mixed_tags(path[i].pos_id) || is_noun_tag(analyzer.tag(i));
  };
  const Text text = seen.text();
  size_t count = 0;
  for (size_t candidate = 0; candidate < candidates; ++candidate) {
    const size_t i = joints[candidate], cut = path[i].start;
    // A few words of the dictionary end in a space.
    if (text[cut - 1] != U' ' && text[cut] != U' ' && is_noun(i - 1) && is_noun(i)) {
      joints[count++] = static_cast<uint32_t>(seen.source(cut));
    }
  }
  joints.resize(count);
}

// Twin of `is_grammatical` in kotok/analyzers/base.py.
bool is_grammatical_tag(Bytes tag) { return tag.substr(0, 1) == "J" || tag.substr(0, 1) == "E"; }

}  // namespace

PreTokenizer::PreTokenizer(Rules rules) : rules_(std::move(rules)) {
  if (rules_.chunk_chars == 0 || rules_.chunk_chars > Analyzer::kMaxChars) {
    throw std::invalid_argument("chunk_chars is out of range");
  }
  if ((rules_.kind == Kind::kMatches) != (rules_.pattern != nullptr)) {
    throw std::invalid_argument("the kind of units does not fit the pattern");
  }
  if (rules_.user_words && rules_.pattern && rules_.dictionary) {
    throw std::invalid_argument("units cannot have both marks and user words");
  }
  if (finds_nouns() && rules_.kind != Kind::kMorphemes) {
    throw std::invalid_argument("only morphemes can join into compounds");
  }
  if (rules_.spells_content_only && (rules_.kind != Kind::kMorphemes || rules_.user_words)) {
    throw std::invalid_argument("only plain morphemes tell content from particles");
  }
}

size_t PreTokenizer::part_end(RawText text, size_t size) const {
  if (size >= text.size) return text.size;
  // Stand-ins move the ends of chunks. A pattern's match may even hold a line break.
  if (rules_.user_words) return rules_.pattern ? text.size : line_end(text, size);
  if (rules_.pattern) return rules_.pattern->part_end(text, size);
  return text.with_chars([&](const auto* chars) {
    size_t end = 0;
    while (end < size) {
      end = gap_end(chars, text.size, end);
      end = chunk_end(chars, text.size, end, rules_.chunk_chars);
    }
    return end;
  });
}

Units PreTokenizer::split_next_chunk(Text text, size_t& position, Scratch& scratch) const {
  if (rules_.pattern) return next_matches(text, position, scratch);
  if (keeps_text_whole()) {
    scratch.bounds.assign({position, text.size()});
    position = text.size();
    return {text.data(), scratch.bounds};
  }
  const size_t start = gap_end(text.data(), text.size(), position);
  const size_t end = chunk_end(text.data(), text.size(), start, rules_.chunk_chars);
  const size_t most_units = (start - position) / rules_.chunk_chars + (end - start) + 1;
  size_t* bounds = room_for(scratch.bounds, most_units + 1);
  size_t count = 0;
  scratch.following_nouns.clear();
  scratch.grammatical_starts.clear();

  const bool folds = rules_.folds_spaces, spans = rules_.spans_spaces;
  const bool has_space = position < start && start < end && text[start - 1] == U' ';
  const size_t first = start - (folds && has_space);
  for (; position < first; position += rules_.chunk_chars) bounds[count++] = position;
  if (start < end) {
    bounds[count++] = first;
    const Text chunk = text.substr(start, end - start);
    find_cuts(chunk, scratch);
    const uint8_t* cut_before = scratch.cut_before.data();
    // These are bit operations, because a processor cannot predict the conditions. A chunk does not
    // start or end with white space.
    unsigned white = chunk.size() > 1 && is_white_space(chunk[1]);
    unsigned after_white = 0, after_folded = 0;
    for (size_t i = 1; i < chunk.size(); ++i) {
      const unsigned before_white = is_white_space(chunk[std::min(i + 1, chunk.size() - 1)]);
      const unsigned folded = folds & (chunk[i] == U' ') & ~before_white;
      const unsigned spanned = spans & folded & ~after_white & ~cut_before[i + 1];
      const unsigned at_edge = (white ^ after_white) & ~after_folded;
      const unsigned in_word = ~(white | after_white) & cut_before[i];
      bounds[count] = start + i;
      count += (at_edge | folded | in_word) & ~spanned & 1;
      after_white = white;
      after_folded = folded;
      white = before_white;
    }
    size_t unit = 0;
    for (const uint32_t joint : scratch.joints) {
      while (bounds[unit] < start + joint) ++unit;
      scratch.following_nouns.push_back(unit);
    }
  }
  bounds[count] = position = end;
  return {text.data(), bounds, count};
}

Units PreTokenizer::next_matches(Text text, size_t& position, Scratch& scratch) const {
  size_t* bounds = room_for(scratch.bounds, rules_.chunk_chars + 1);
  const size_t limit = std::min(text.size(), position + rules_.chunk_chars);
  const size_t count = rules_.pattern->find_units(text, position, limit, bounds);
  position = bounds[count];
  if (!rules_.dictionary) return {text.data(), bounds, count};

  std::u32string& marked = scratch.marked;
  marked.clear();
  for (size_t unit = 1, start = std::exchange(bounds[0], 0); unit <= count; ++unit) {
    for (size_t i = start; i < bounds[unit]; ++i) {
      if (i > start && scratch.mark_before[i]) marked.push_back(kMark);
      marked.push_back(text[i]);
    }
    start = std::exchange(bounds[unit], marked.size());
  }
  return {marked.data(), bounds, count};
}

// Twin of kotok/core/engines/user_words.py.
Units PreTokenizer::split_around_user_words(Text text, Scratch& scratch) const {
  const Text masked = scratch.matcher.masked;
  std::vector<size_t>& masked_bounds = scratch.masked_bounds;
  masked_bounds.clear();
  FollowingNouns& masked_nouns = scratch.masked_following_nouns;
  masked_nouns.clear();
  for (size_t position = 0; position < masked.size();) {
    const size_t earlier_units = masked_bounds.size();
    for (const Text unit : split_next_chunk(masked, position, scratch)) {
      masked_bounds.push_back(static_cast<size_t>(unit.data() - masked.data()));
    }
    for (const size_t unit : scratch.following_nouns) masked_nouns.push_back(earlier_units + unit);
  }
  masked_bounds.push_back(masked.size());

  std::vector<size_t>& bounds = scratch.bounds;
  bounds.assign(1, 0);
  scratch.following_nouns.clear();
  const size_t* next = masked_bounds.data();
  // Adds the units of `masked` from `from` to `to`. That text starts at the last bound.
  const auto add_between = [&](size_t from, size_t to) {
    if (from == to) return;
    const size_t origin = bounds.back();
    while (*next <= from) ++next;
    for (; *next < to; ++next) {
      const auto masked_unit = static_cast<size_t>(next - masked_bounds.data());
      if (std::binary_search(masked_nouns.begin(), masked_nouns.end(), masked_unit)) {
        scratch.following_nouns.push_back(bounds.size());
      }
      bounds.push_back(origin + *next - from);
    }
    bounds.push_back(origin + to - from);
  };
  const bool takes_space = rules_.folds_spaces || rules_.pattern;
  size_t from = 0;
  for (const WordMatcher::Match& match : scratch.matcher.matches) {
    const size_t start = match.masked_start;
    const bool has_space = takes_space && start > from && masked[start - 1] == U' ';
    add_between(from, start - has_space);
    scratch.user_word_units.push_back(bounds.size() - 1);
    bounds.push_back(match.end);
    from = match.masked_end;
  }
  add_between(from, masked.size());
  return {text.data(), bounds};
}

// Twin of kotok/core/engines/marking.py.
void PreTokenizer::find_marks(Text text, Scratch& scratch) const {
  scratch.mark_before.assign(text.size(), false);
  for_each_chunk_of(text, rules_.chunk_chars, [&](size_t start, Text chunk) {
    if (std::none_of(chunk.begin(), chunk.end(), is_syllable)) return;
    find_cuts(chunk, scratch);
    std::copy_n(scratch.cut_before.data(), chunk.size(), scratch.mark_before.data() + start);
  });
}

void PreTokenizer::find_cuts(Text chunk, Scratch& scratch) const {
  scratch.cut_before.assign(chunk.size() + 1, false);
  scratch.joints.clear();
  const bool has_own_cuts = rules_.dictionary || rules_.regex || rules_.kind == Kind::kSentences;
  if (!has_own_cuts && !scratch.given_cuts) return;
  scratch.seen.read(chunk);
  if (rules_.regex) return find_regex_cuts(scratch);
  const Text seen = scratch.seen.text();
  const auto cut = [&](size_t position) {
    scratch.cut_before[scratch.seen.source(position)] = true;
  };
  if (scratch.given_cuts) {
    for (const size_t position : *scratch.given_cuts) {
      if (position > seen.size()) throw std::invalid_argument("a cut is outside its chunk");
      cut(position);
    }
  }
  if (rules_.kind == Kind::kNounPhrases || rules_.kind == Kind::kSentences) {
    for_each_sentence_start(seen, cut);
  }
  if (!rules_.dictionary) return;

  Analyzer& analyzer = scratch.analyzer;
  const auto& path = analyzer.analyze(*rules_.dictionary, seen, rules_.mecab_rules);
  if (rules_.kind == Kind::kMorphemes) {
    for (const Morpheme& morpheme : path) cut(morpheme.start);
    if (finds_nouns()) find_joints(analyzer, path, scratch.seen, scratch.joints);
    for (size_t i = 0; rules_.spells_content_only && i < path.size(); ++i) {
      if (!is_grammatical_tag(analyzer.tag(i))) continue;
      scratch.grammatical_starts.push_back(chunk.data() + scratch.seen.source(path[i].start));
    }
    return;
  }
  // Collects the particles without a branch, because a processor cannot predict where they are.
  uint32_t* particles = room_for(scratch.particles, path.size());
  size_t count = 0;
  for (uint32_t i = 1; i < path.size(); ++i) {
    particles[count] = i;
    const bool is_attached = path[i - 1].end == path[i].start;
    count += is_particle(path[i]) & is_attached;
  }
  for (size_t i = 0; i < count; ++i) {
    const size_t host = particles[i] - 1;
    if (!joins_its_particle(path[host], [&] { return analyzer.tag(host); })) cut(path[host].end);
  }
}

void PreTokenizer::find_regex_cuts(Scratch& scratch) const {
  const Text seen = scratch.seen.text();
  uint8_t* found = room_for(scratch.seen_cut_before, seen.size());
  rules_.regex->find_cuts(seen, found);
  for (size_t i = 0; i < seen.size(); ++i) scratch.cut_before[scratch.seen.source(i)] = found[i];
}

Units PreTokenizer::spell(const Units& units, Scratch& scratch) const {
  const auto spell_any = [&](char32_t c, std::u32string& out) { rules_.spellings->append(c, out); };
  if (!rules_.spells_content_only) return scratch.spelled.rewrite(units, spell_any);

  const std::vector<const char32_t*>& starts = scratch.grammatical_starts;
  scratch.is_grammatical.clear();
  for (const Text unit : units) {
    const char32_t* start = unit.data() + (unit[0] == U' ');
    const bool is_grammatical = std::binary_search(starts.begin(), starts.end(), start);
    scratch.is_grammatical.insert(scratch.is_grammatical.end(), unit.size(), is_grammatical);
  }
  size_t position = 0;
  return scratch.spelled.rewrite(units, [&](char32_t c, std::u32string& out) {
    const bool is_grammatical = scratch.is_grammatical[position++];
    if (is_grammatical && is_syllable(c)) return out.push_back(c);
    spell_any(c, out);
  });
}

Units PreTokenizer::finish_units(const Units& found, Scratch& scratch) const {
  const Units units = rules_.spellings ? spell(found, scratch) : found;
  if (finds_nouns() && !scratch.following_nouns.empty()) {
    const FollowingNouns& nouns = scratch.following_nouns;
    if (rules_.compounds) return rules_.compounds->join(units, nouns, scratch.joined_bounds);
    return mark_runs(units, nouns, scratch.marked, scratch.joined_bounds);
  }
  if (rules_.kind != Kind::kCharacters) return units;

  std::vector<size_t>& bounds = scratch.character_bounds;
  bounds.assign(1, 0);
  const std::vector<size_t>& user_words = scratch.user_word_units;
  auto next_word = user_words.begin();
  for (size_t index = 0; index < units.size(); ++index) {
    const Text unit = units[index];
    const bool is_user_word = next_word != user_words.end() && *next_word == index;
    next_word += is_user_word;
    const bool stays_whole = is_user_word || is_white_space(unit.back());
    const size_t start = bounds.back();
    const size_t first = stays_whole ? unit.size() : unit[0] == U' ' ? 2 : 1;
    for (size_t i = first; i <= unit.size(); ++i) bounds.push_back(start + i);
  }
  return {units.text().data(), bounds};
}

}  // namespace kotok

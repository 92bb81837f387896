// Python bindings for the analyzer: from callers' strings to lists of morphemes.
#pragma once

#include <pybind11/stl.h>

#include <memory>
#include <unordered_map>

#include "dictionary_binding.h"
#include "parallel.h"
#include "tagger.h"
#include "text_binding.h"

namespace kotok {

// Runs a tagger, and turns its results into Python objects.
class TaggerEngine {
 public:
  // The types are Morpheme and Compound, of kotok/analyzers/morpheme.py.
  TaggerEngine(Tagger tagger, py::type morpheme_type, py::type compound_type)
      : tagger_(std::move(tagger)),
        morpheme_type_(std::move(morpheme_type)),
        compound_type_(std::move(compound_type)) {}

  const Tagger& tagger() const { return tagger_; }

  // Analyzes a text, without the GIL if the text is long.
  Analysis analyze(py::handle text) const {
    const RawText raw = raw_text(text);
    const GilRelease release(raw.size);
    Analysis analysis;
    tagger_.analyze(raw, analysis);
    return analysis;
  }

  py::list morphemes(py::handle text) { return to_morphemes(analyze(text)); }

  py::list morphemes_batch(const py::tuple& texts, size_t threads) {
    const std::vector<Analysis> analyses = without_gil(texts, [&](const auto& raw) {
      std::vector<Analysis> found(raw.size());
      const size_t workers = useful_workers(total_chars(raw), std::min(threads, raw.size()));
      parallel_for(raw.size(), workers, 1,
                   [&](size_t, size_t index) { tagger_.analyze(raw[index], found[index]); });
      return found;
    });
    return to_list(analyses, [&](const Analysis& analysis) { return to_morphemes(analysis); });
  }

  // Returns (form, tag) for each morpheme, which takes half as long as making whole morphemes.
  py::list pairs(py::handle text) {
    const Analysis analysis = analyze(text);
    return to_list(analysis.morphemes, [&](const TaggedMorpheme& morpheme) {
      const py::str form = to_str(analysis.form(morpheme));
      return untracked(owned(PyTuple_Pack(2, form.ptr(), tag_object(morpheme.tag))));
    });
  }

 private:
  template <typename Item, typename Convert>
  static py::list to_list(const std::vector<Item>& items, Convert&& convert) {
    const CollectorPause pause;
    auto list = owned<py::list>(PyList_New(static_cast<Py_ssize_t>(items.size())));
    PyObject** place = PySequence_Fast_ITEMS(list.ptr());
    for (const Item& item : items) *place++ = convert(item).release().ptr();
    return list;
  }

  py::list to_morphemes(const Analysis& analysis) {
    return to_list(analysis.morphemes,
                   [&](const TaggedMorpheme& morpheme) { return to_morpheme(analysis, morpheme); });
  }

  py::object to_morpheme(const Analysis& analysis, const TaggedMorpheme& morpheme) {
    const py::str form = to_str(analysis.form(morpheme));
    py::object lemma = morpheme.stem.empty() ? form : py::str(morpheme.stem);
    if (morpheme.is_verbal()) lemma = owned(PyUnicode_Concat(lemma.ptr(), ending_.ptr()));
    const py::int_ start(morpheme.start), end(morpheme.end);
    const py::object fields = owned(PyTuple_Pack(5, form.ptr(), tag_object(morpheme.tag),
                                                 start.ptr(), end.ptr(), lemma.ptr()));
    if (morpheme.part_count == 0) return untracked(as_named_tuple(morpheme_type_, fields));

    py::tuple parts(morpheme.part_count);
    for (size_t i = 0; i < morpheme.part_count; ++i) {
      parts[i] = to_morpheme(analysis, analysis.parts[morpheme.first_part + i]);
    }
    py::object compound = as_named_tuple(compound_type_, fields);
    py::setattr(compound, parts_name_, parts);
    return compound;
  }

  // This is `tuple.__new__(type, fields)`. The class's own `__new__` is slow Python code.
  static py::object as_named_tuple(const py::type& type, const py::object& fields) {
    const py::object arguments = owned(PyTuple_Pack(1, fields.ptr()));
    return owned(
        PyTuple_Type.tp_new(reinterpret_cast<PyTypeObject*>(type.ptr()), arguments.ptr(), nullptr));
  }

  // A tuple of strings and numbers is in no cycle, so the garbage collector need not visit it.
  static py::object untracked(py::object tuple) {
    PyObject_GC_UnTrack(tuple.ptr());
    return tuple;
  }

  PyObject* tag_object(Bytes tag) {
    py::object& object = tags_[tag];
    if (!object) object = py::str(tag);
    return object.ptr();
  }

  Tagger tagger_;
  py::type morpheme_type_;
  py::type compound_type_;
  py::str ending_{"다"};
  py::str parts_name_{"parts"};
  // One str for each tag, shared by all results. The GIL guards it.
  std::unordered_map<Bytes, py::object> tags_;
};

inline auto bind_tagger(py::module_& module) {
  using Mapped = const std::shared_ptr<MappedDictionary>&;
  using Spans = std::vector<std::pair<size_t, size_t>>;

  py::enum_<MecabRules>(module, "MecabRules")
      .value("PLAIN", MecabRules::kPlain)
      .value("LOOSE_JAMO_APART", MecabRules::kLooseJamoApart);

  const auto make_matcher = [](Mapped mapped, const py::tuple& words,
                               std::vector<uint8_t> stand_in_of,
                               std::vector<WordMatcher::StandIns> stand_ins,
                               const py::bytes& char_kinds) {
    return std::make_shared<WordMatcher>(shared_dictionary(mapped), to_pieces(words),
                                         std::move(stand_in_of), std::move(stand_ins), char_kinds);
  };
  const auto find_matches = [](const WordMatcher& matcher, const py::str& text) {
    thread_local WordMatcher::Scratch scratch;
    matcher.find(from_str(text), scratch);
    py::list matches;
    for (const WordMatcher::Match& match : scratch.matches) {
      const size_t size = match.masked_end - match.masked_start;
      const Text stand_in = Text(scratch.masked).substr(match.masked_start, size);
      matches.append(py::make_tuple(match.start, match.end, to_str(stand_in)));
    }
    return matches;
  };
  py::class_<WordMatcher, std::shared_ptr<WordMatcher>>(module, "WordMatcher")
      .def(py::init(make_matcher))
      .def("matches", find_matches);

  const auto make_tagger = [](Mapped mapped, MecabRules rules, size_t chunk_chars,
                              const std::shared_ptr<WordMatcher>& matcher,
                              const std::vector<std::pair<std::string, Spans>>& tags_and_parts,
                              const py::type& morpheme_type, const py::type& compound_type) {
    std::vector<Tagger::UserWord> words;
    for (const auto& [tag, parts] : tags_and_parts) words.push_back({tag, parts});
    Tagger tagger(shared_dictionary(mapped), rules, chunk_chars, matcher, std::move(words));
    return std::make_unique<TaggerEngine>(std::move(tagger), morpheme_type, compound_type);
  };
  return py::class_<TaggerEngine>(module, "Tagger")
      .def(py::init(make_tagger))
      .def("morphemes", &TaggerEngine::morphemes)
      .def("morphemes_batch", &TaggerEngine::morphemes_batch)
      .def("pairs", &TaggerEngine::pairs);
}

}  // namespace kotok

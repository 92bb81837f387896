// The Python face of the native module. Only it and the *_binding files include a Python header.
// Types are in _native.pyi. Checks of users' input and their messages are in Python.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "batch.h"
#include "dictionary_binding.h"
#include "pruning.h"

namespace py = pybind11;

namespace kotok {

namespace {

RawText raw_text(py::handle object) {
  PyObject* text = object.ptr();
  if (!PyUnicode_Check(text)) throw py::type_error("a text must be a str");
#if PY_VERSION_HEX < 0x030C0000
  if (PyUnicode_READY(text) != 0) throw py::error_already_set();
#endif
  return {PyUnicode_DATA(text), static_cast<size_t>(PyUnicode_GET_LENGTH(text)),
          static_cast<int>(PyUnicode_KIND(text))};
}

// Takes a tuple, which no other thread can change while its strings are read without the GIL.
std::vector<RawText> raw_texts(const py::tuple& texts) {
  std::vector<RawText> result;
  result.reserve(texts.size());
  for (const py::handle text : texts) result.push_back(raw_text(text));
  return result;
}

// Runs `work` on `texts`, and lets other Python threads run meanwhile.
template <typename Work>
auto without_gil(const py::tuple& texts, Work&& work) {
  const std::vector<RawText> raw = raw_texts(texts);
  // Beside a busy thread, getting the GIL back takes 5 ms: hundreds of times a sentence's work.
  constexpr size_t kMinCharsToRelease = 256;
  if (total_chars(raw) < kMinCharsToRelease) return work(raw);

  decltype(work(raw)) result;
  std::exception_ptr failure;
  PyThreadState* state = PyEval_SaveThread();
  try {
    result = work(raw);
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Python is exiting, and ends this daemon thread by unwinding it. Unwinding further would
    // abort the process, as it does with pybind11's guard, so the thread waits for the end here.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
  if (failure) std::rethrow_exception(failure);
  return result;
}

// pybind11's own conversions go through the UTF-32 codec, which is slow and drops a leading U+FEFF.
py::str to_str(Text text) {
  PyObject* result = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(),
                                               static_cast<Py_ssize_t>(text.size()));
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(result);
}

std::u32string from_str(py::handle string) {
  const RawText raw = raw_text(string);
  std::u32string text(raw.size, U'\0');
  for (size_t i = 0; i < raw.size; ++i) text[i] = PyUnicode_READ(raw.char_bytes, raw.data, i);
  return text;
}

Pieces to_pieces(const py::tuple& strings) {
  Pieces pieces;
  for (const py::handle string : strings) pieces.push_back(from_str(string));
  return pieces;
}

py::list tag_chunk(const MappedDictionary& mapped, const py::str& chunk) {
  py::list result;
  for (const auto& [start, end, features] : tag(mapped.get(), raw_text(chunk))) {
    result.append(py::make_tuple(start, end, py::str(features.data(), features.size())));
  }
  return result;
}

Splitter make_splitter(Splitter::Kind kind, const std::shared_ptr<MappedDictionary>& mapped,
                       const py::dict& spellings, size_t chunk_chars, bool folds_spaces,
                       bool spans_spaces) {
  Splitter::Rules rules{kind, nullptr, nullptr, chunk_chars, folds_spaces, spans_spaces};
  if (mapped) rules.dictionary = std::shared_ptr<const Dictionary>(mapped, &mapped->get());
  std::map<char32_t, std::u32string> table;
  for (const auto& [code, spelling] : spellings) table[code.cast<uint32_t>()] = from_str(spelling);
  if (!table.empty()) rules.spellings = std::make_shared<Spellings>(table);
  return Splitter(std::move(rules));
}

py::list split_text(const Splitter& splitter, const py::str& text) {
  const auto found =
      without_gil(py::make_tuple(text), [&](const auto& raw) { return split(splitter, raw[0]); });
  py::list units;
  for (const std::u32string& unit : found) units.append(to_str(unit));
  return units;
}

py::dict count_texts(const Splitter& splitter, const py::tuple& texts, size_t threads) {
  const UnitCounter counts =
      without_gil(texts, [&](const auto& raw) { return count_units(splitter, raw, threads); });
  py::dict result;
  counts.for_each([&](Text unit, uint64_t count) { result[to_str(unit)] = count; });
  return result;
}

void add_worth(PieceWorth& worth, const py::tuple& units, const std::vector<uint64_t>& counts) {
  for (size_t i = 0; i < units.size(); ++i) worth.add(from_str(units[i]), counts.at(i));
}

// A model, and what turns its ids into Python lists.
class Segmenter {
 public:
  explicit Segmenter(std::unique_ptr<const Model> model) : model_(std::move(model)) {
    for (TokenId id = 0; id < model_->id_count(); ++id) id_objects_.emplace_back(id);
  }

  py::list encode_texts(const Splitter& splitter, const py::tuple& texts, size_t threads) const {
    const auto rows = without_gil(
        texts, [&](const auto& raw) { return encode_batch(splitter, *model_, raw, threads); });
    py::list result;
    for (const std::vector<TokenId>& ids : rows) result.append(to_list(ids));
    return result;
  }

  py::list encode(const py::tuple& units) const { return run(units, std::nullopt); }

  py::list sample(const py::tuple& units, double setting, uint64_t seed) const {
    return run(units, Sampling{setting, seed});
  }

 private:
  py::list run(const py::tuple& units, std::optional<Sampling> sampling) const {
    return to_list(
        without_gil(units, [&](const auto& raw) { return encode_units(*model_, raw, sampling); }));
  }

  py::list to_list(const std::vector<TokenId>& ids) const {
    py::list list(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) {
      PyList_SET_ITEM(list.ptr(), static_cast<Py_ssize_t>(i), id_objects_[ids[i]].inc_ref().ptr());
    }
    return list;
  }

  std::unique_ptr<const Model> model_;
  // One int object for each id, shared by all results: 8 bytes a token instead of 40.
  std::vector<py::int_> id_objects_;
};

template <typename Kind>
std::unique_ptr<Segmenter> make_segmenter(const py::tuple& pieces, IdScheme scheme) {
  return std::make_unique<Segmenter>(std::make_unique<Kind>(to_pieces(pieces), scheme));
}

std::unique_ptr<Segmenter> make_unigram(const py::tuple& pieces, std::vector<double> scores,
                                        double unknown_score, IdScheme scheme) {
  return std::make_unique<Segmenter>(
      std::make_unique<Unigram>(to_pieces(pieces), std::move(scores), unknown_score, scheme));
}

}  // namespace

}  // namespace kotok

PYBIND11_MODULE(_native, module) {
  using namespace kotok;

  py::register_exception<LoneSurrogate>(module, "LoneSurrogate", PyExc_UnicodeError);

  bind_dictionary(module).def("tag", &tag_chunk);

  py::enum_<Splitter::Kind>(module, "Units")
      .value("MORPHEMES", Splitter::Kind::kMorphemes)
      .value("NOUN_PHRASES", Splitter::Kind::kNounPhrases)
      .value("SENTENCES", Splitter::Kind::kSentences)
      .value("EOJEOLS", Splitter::Kind::kEojeols)
      .value("CHARACTERS", Splitter::Kind::kCharacters)
      .value("WHOLE_TEXT", Splitter::Kind::kWholeText);

  py::class_<Splitter>(module, "Splitter")
      .def(py::init(&make_splitter))
      .def("split", &split_text)
      .def("count", &count_texts);

  py::class_<PieceWorth>(module, "PieceWorth")
      .def(py::init([](const py::tuple& pieces) { return PieceWorth(to_pieces(pieces)); }))
      .def("add", &add_worth)
      .def_readonly("uses", &PieceWorth::uses)
      .def_readonly("savings", &PieceWorth::savings);

  py::class_<IdScheme>(module, "IdScheme").def(py::init<TokenId, std::optional<TokenId>>());

  py::class_<Segmenter>(module, "Segmenter")
      .def("encode", &Segmenter::encode)
      .def("sample", &Segmenter::sample)
      .def("encode_texts", &Segmenter::encode_texts);
  module.def("bpe", &make_segmenter<Bpe>);
  module.def("byte_bpe", &make_segmenter<ByteBpe>);
  module.def("wordpiece", &make_segmenter<WordPiece>);
  module.def("whole_units", &make_segmenter<WholeUnits>);
  module.def("unigram", &make_unigram);
}

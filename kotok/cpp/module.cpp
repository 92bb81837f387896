// The Python face of the native module: the only file that includes a Python header.
// Types are in _native.pyi. Checks of users' input and their messages are in Python.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "batch.h"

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

std::vector<std::u32string> to_pieces(const py::tuple& strings) {
  std::vector<std::u32string> pieces;
  for (const RawText& raw : raw_texts(strings)) {
    std::u32string& piece = pieces.emplace_back(raw.size, U'\0');
    for (size_t i = 0; i < raw.size; ++i) piece[i] = PyUnicode_READ(raw.char_bytes, raw.data, i);
  }
  return pieces;
}

// Keeps the mapped files open for as long as the dictionary reads them.
class MappedDictionary {
 public:
  MappedDictionary(const py::buffer& sys_dic, const py::buffer& unk_dic,
                   const py::buffer& matrix_bin, const py::buffer& char_bin,
                   const std::map<uint16_t, int16_t>& space_penalties)
      : dictionary_(hold(sys_dic), hold(unk_dic), hold(matrix_bin), hold(char_bin),
                    space_penalties) {}

  const Dictionary& get() const { return dictionary_; }

 private:
  Bytes hold(const py::buffer& file) {
    const py::buffer_info& view = views_.emplace_back(file.request());
    return {static_cast<const char*>(view.ptr), static_cast<size_t>(view.size * view.itemsize)};
  }

  std::vector<py::buffer_info> views_;
  Dictionary dictionary_;
};

Splitter make_splitter(const std::shared_ptr<MappedDictionary>& mapped, size_t chunk_chars) {
  if (!mapped) return Splitter(nullptr, chunk_chars);
  return Splitter(std::shared_ptr<const Dictionary>(mapped, &mapped->get()), chunk_chars);
}

py::list split_text(const Splitter& splitter, const py::str& text) {
  py::list units;
  for (const std::u32string& unit : split(splitter, raw_text(text))) units.append(to_str(unit));
  return units;
}

py::dict count_texts(const Splitter& splitter, const py::tuple& texts, size_t threads) {
  const UnitCounts counts =
      without_gil(texts, [&](const auto& raw) { return count_units(splitter, raw, threads); });
  py::dict result;
  for (const auto& [unit, count] : counts) result[to_str(unit)] = count;
  return result;
}

class Encoder {
 public:
  Encoder(Splitter splitter, std::shared_ptr<Model> model)
      : splitter_(std::move(splitter)), model_(std::move(model)) {
    for (TokenId id = 0; id < model_->id_count(); ++id) id_objects_.emplace_back(id);
  }

  py::list encode(const py::tuple& texts, size_t threads) const {
    const auto rows = without_gil(
        texts, [&](const auto& raw) { return encode_batch(splitter_, *model_, raw, threads); });
    py::list result;
    for (const std::vector<TokenId>& ids : rows) result.append(to_list(ids));
    return result;
  }

 private:
  py::list to_list(const std::vector<TokenId>& ids) const {
    py::list list(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) {
      PyList_SET_ITEM(list.ptr(), static_cast<Py_ssize_t>(i), id_objects_[ids[i]].inc_ref().ptr());
    }
    return list;
  }

  Splitter splitter_;
  std::shared_ptr<const Model> model_;
  // One int object for each id, shared by all results: 8 bytes a token instead of 40.
  std::vector<py::int_> id_objects_;
};

}  // namespace

}  // namespace kotok

PYBIND11_MODULE(_native, module) {
  using namespace kotok;

  py::register_exception<DamagedDictionary>(module, "DamagedDictionary");
  py::register_exception<LoneSurrogate>(module, "LoneSurrogate", PyExc_UnicodeError);

  py::class_<MappedDictionary, std::shared_ptr<MappedDictionary>>(module, "Dictionary")
      .def(py::init<const py::buffer&, const py::buffer&, const py::buffer&, const py::buffer&,
                    const std::map<uint16_t, int16_t>&>());

  py::class_<Splitter>(module, "Splitter")
      .def(py::init(&make_splitter))
      .def("split", &split_text)
      .def("count", &count_texts);

  py::class_<Model, std::shared_ptr<Model>>(module, "Model");
  module.def("bpe", [](const py::tuple& pieces, TokenId first_byte_id) -> std::shared_ptr<Model> {
    return std::make_shared<Bpe>(to_pieces(pieces), first_byte_id);
  });
  module.def("unigram",
             [](const py::tuple& pieces, std::vector<double> scores, double unknown_score,
                TokenId first_byte_id) -> std::shared_ptr<Model> {
               return std::make_shared<Unigram>(to_pieces(pieces), std::move(scores), unknown_score,
                                                first_byte_id);
             });

  py::class_<Encoder>(module, "Encoder")
      .def(py::init<Splitter, std::shared_ptr<Model>>(), py::arg("splitter"),
           py::arg("model").none(false))
      .def("encode", &Encoder::encode);
}

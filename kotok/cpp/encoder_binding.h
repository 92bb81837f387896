// Python bindings for encoding: from callers' strings to lists or flat arrays of ids.
#pragma once

#include <pybind11/stl.h>

#include <cstring>
#include <memory>

#include "batch_run.h"
#include "composed.h"
#include "text_binding.h"

namespace kotok {

// Runs a model, and turns its ids into Python lists.
class ModelEngine {
 public:
  explicit ModelEngine(std::unique_ptr<const Model> model) : model_(std::move(model)) {
    id_objects_.reserve(model_->id_count());
    for (TokenId id = 0; id < model_->id_count(); ++id) id_objects_.emplace_back(id);
  }

  const Model& model() const { return *model_; }

  py::list encode(const py::tuple& units) const { return run(units, std::nullopt); }

  py::list sample(const py::tuple& units, double setting, uint64_t seed) const {
    return run(units, Sampling{setting, seed});
  }

  template <typename Spans>
  py::list to_list(const Spans& spans) const {
    size_t size = 0;
    for (const IdSpan& span : spans) size += span.size;
    auto list = owned<py::list>(PyList_New(static_cast<Py_ssize_t>(size)));
    PyObject** item = PySequence_Fast_ITEMS(list.ptr());
    for (const IdSpan& span : spans) {
      for (size_t i = 0; i < span.size; ++i) *item++ = id_objects_[span.data[i]].inc_ref().ptr();
    }
    return list;
  }

  py::list to_list(const std::vector<TokenId>& ids) const {
    return to_list(std::array{IdSpan{ids.data(), ids.size()}});
  }

 private:
  py::list run(const py::tuple& units, std::optional<Sampling> sampling) const {
    return to_list(
        without_gil(units, [&](const auto& raw) { return encode_units(*model_, raw, sampling); }));
  }

  std::unique_ptr<const Model> model_;
  // One int object for each id, shared by all results: 8 bytes a token instead of 40.
  std::vector<py::int_> id_objects_;
};

// NFC normalization. It calls Python only for the stretches of text that NFC might change.
class Composer {
 public:
  Composer(const std::vector<std::pair<uint32_t, uint32_t>>& stable, py::function compose)
      : stable_(stable), compose_(std::move(compose)) {}

  bool is_stable(RawText text) const { return stable_.skip(text, 0) == text.size; }

  // Returns `text` itself if nothing changes.
  py::object normalize(py::handle text) const {
    const RawText raw = raw_text(text);
    size_t next = stable_.skip(raw, 0);
    if (next == raw.size) return py::reinterpret_borrow<py::object>(text);

    // One call to Python costs as much as composing this many characters. So stretches that are
    // this close share a call.
    constexpr size_t kMaxGap = 16;
    py::list parts;
    size_t done = 0;
    while (next < raw.size) {
      const size_t start = next - (next > 0);  // a mark may join the character before it
      size_t end;
      do {
        end = next + 1;
        next = stable_.skip(raw, end);
      } while (next < raw.size && next - end <= kMaxGap);
      const py::object stretch = substring(text, start, end);
      const py::object composed = owned(waiting_if_python_exits(
          [&] { return PyObject_CallOneArg(compose_.ptr(), stretch.ptr()); }));
      if (composed.equal(stretch)) continue;
      parts.append(substring(text, done, start));
      parts.append(composed);
      done = end;
    }
    if (done == 0) return py::reinterpret_borrow<py::object>(text);
    parts.append(substring(text, done, raw.size));
    return owned(PyUnicode_Join(py::str().ptr(), parts.ptr()));
  }

 private:
  StableCharacters stable_;
  py::function compose_;
};

// Runs all stages in one call.
class Encoder {
 public:
  using MaybeId = std::optional<TokenId>;

  // A longer text is encoded as a batch, in which Ctrl-C works and the buffers stay small.
  static constexpr size_t kLongChars = 1 << 16;

  Encoder(std::shared_ptr<Composer> composer, const PreTokenizer& pre_tokenizer,
          std::shared_ptr<ModelEngine> model_engine)
      : composer_(std::move(composer)),
        pre_tokenizer_(pre_tokenizer),
        model_engine_(std::move(model_engine)) {}

  const PreTokenizer& pre_tokenizer() const { return pre_tokenizer_; }
  const Model& model() const { return model_engine_->model(); }
  py::list to_list(const std::vector<TokenId>& ids) const { return model_engine_->to_list(ids); }

  // Whether normalizing changes no part of the text, wherever that part is cut out.
  bool is_stable(RawText text) const { return !composer_ || composer_->is_stable(text); }

  py::object normalize(py::handle text) const {
    return composer_ ? composer_->normalize(text) : py::reinterpret_borrow<py::object>(text);
  }

  py::list one(py::handle text) const {
    const py::object normalized = normalize(text);
    const RawText raw = raw_text(normalized);
    if (raw.size > kLongChars) return lists_of({raw}, 1, {})[0].cast<py::list>();
    return to_list(ids_of(raw));
  }

  std::vector<TokenId> ids_of(RawText normalized) const {
    std::vector<TokenId> ids;
    if (normalized.size > kLongChars) {
      run({normalized}, 1, {}, [&](const std::vector<IdSpan>& spans) {
        for (const IdSpan& span : spans) ids.insert(ids.end(), span.data, span.data + span.size);
      });
      return ids;
    }
    ids.reserve(normalized.size + 1);
    const GilRelease release(normalized.size);
    encode_part(pre_tokenizer_, model(), normalized, true, ids);
    return ids;
  }

  py::list sample(py::handle normalized, double setting, uint64_t seed) const {
    const RawText raw = raw_text(normalized);
    std::vector<TokenId> ids;
    ids.reserve(raw.size + 1);
    {
      const GilRelease release(raw.size);
      sample_text(pre_tokenizer_, model(), raw, {setting, seed}, ids);
    }
    return to_list(ids);
  }

  py::list lists(const py::tuple& texts, size_t threads, MaybeId before, MaybeId after) const {
    py::list changed;
    return lists_of(normalize_all(texts, changed), threads, {before, after});
  }

  // The ids of all texts end to end (32 bits each), and each text's id count (64 bits).
  using FlatIds = std::pair<py::bytearray, py::bytearray>;

  FlatIds flat(const py::tuple& texts, size_t threads, MaybeId before, MaybeId after) const {
    py::list changed;
    return flat_of(normalize_all(texts, changed), threads, {before, after});
  }

  FlatIds flat_of(const std::vector<RawText>& texts, size_t threads, Frame frame) const {
    py::bytearray ids, lengths;
    resize(lengths, texts.size() * sizeof(int64_t));
    char* next_length = PyByteArray_AS_STRING(lengths.ptr());
    size_t bytes = 0;
    const auto take = [&](const std::vector<IdSpan>& spans) {
      int64_t length = 0;
      for (const IdSpan& span : spans) {
        const size_t more = span.size * sizeof(TokenId);
        if (more == 0) continue;
        if (bytes + more > ids.size()) resize(ids, (bytes + more) * 2);
        std::memcpy(PyByteArray_AS_STRING(ids.ptr()) + bytes, span.data, more);
        bytes += more;
        length += static_cast<int64_t>(span.size);
      }
      std::memcpy(next_length, &length, sizeof length);
      next_length += sizeof length;
    };
    run(texts, threads, frame, take);
    resize(ids, bytes);
    return {ids, lengths};
  }

  // `changed` keeps the new strings alive.
  std::vector<RawText> normalize_all(const py::tuple& texts, py::list& changed) const {
    std::vector<RawText> raw;
    raw.reserve(texts.size());
    PyObject** items = PySequence_Fast_ITEMS(texts.ptr());
    for (size_t i = 0, count = texts.size(); i < count; ++i) {
      // No other thread is working yet, so a wait for memory is most expensive here.
      const auto* ahead = reinterpret_cast<const char*>(items[std::min(i + 8, count - 1)]);
      for (const size_t offset : {0, 64, 128}) prefetch(ahead + offset);
      const py::handle text = items[i];
      const py::object normalized = normalize(text);
      if (!normalized.is(text)) changed.append(normalized);
      raw.push_back(raw_text(normalized));
    }
    return raw;
  }

 private:
  py::list lists_of(const std::vector<RawText>& texts, size_t threads, Frame frame) const {
    py::list rows;
    run(texts, threads, frame,
        [&](const auto& spans) { rows.append(model_engine_->to_list(spans)); });
    return rows;
  }

  // Calls `take(spans)` for each text in order, with the GIL held.
  template <typename Take>
  void run(const std::vector<RawText>& texts, size_t threads, Frame frame, Take&& take) const {
    if (std::max(frame.before, frame.after) >= model().id_count()) {
      throw py::value_error("a special id is out of range");
    }
    std::optional<BatchRun> batch;
    const auto take_finished = [&] {
      const CollectorPause pause;
      batch->take_finished(take);
    };
    {
      GilRelease release(total_chars(texts));
      batch.emplace(pre_tokenizer_, model(), texts, frame, threads).run([&] {
        release.interrupt([&] {
          take_finished();
          let_python_catch_up();
        });
      });
    }
    take_finished();
  }

  std::shared_ptr<const Composer> composer_;  // optional
  PreTokenizer pre_tokenizer_;
  std::shared_ptr<const ModelEngine> model_engine_;
};

inline auto bind_encoder(py::module_& module) {
  py::class_<Composer, std::shared_ptr<Composer>>(module, "Composer")
      .def(py::init<const std::vector<std::pair<uint32_t, uint32_t>>&, py::function>());
  return py::class_<Encoder>(module, "Encoder")
      .def(py::init<std::shared_ptr<Composer>, const PreTokenizer&, std::shared_ptr<ModelEngine>>())
      .def("normalize", &Encoder::normalize)
      .def("one", &Encoder::one)
      .def("sample", &Encoder::sample)
      .def("lists", &Encoder::lists)
      .def("flat", &Encoder::flat);
}

}  // namespace kotok

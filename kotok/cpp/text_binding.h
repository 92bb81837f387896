// Converts Python's strings, and releases and takes the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "batch.h"

namespace kotok {

namespace py = pybind11;

// Takes over a new reference from Python's C API.
template <typename Object = py::object>
Object owned(PyObject* object) {
  if (!object) throw py::error_already_set();
  return py::reinterpret_steal<Object>(object);
}

inline RawText raw_text(py::handle object) {
  PyObject* text = object.ptr();
  if (!PyUnicode_Check(text)) throw py::type_error("a text must be a str");
#if PY_VERSION_HEX < 0x030C0000
  if (PyUnicode_READY(text) != 0) throw py::error_already_set();
#endif
  return {PyUnicode_DATA(text), static_cast<size_t>(PyUnicode_GET_LENGTH(text)),
          static_cast<size_t>(PyUnicode_KIND(text))};
}

// pybind11's own conversions go through the UTF-32 codec, which is slow and drops a leading U+FEFF.
inline py::str to_str(Text text) {
  return owned<py::str>(PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(),
                                                  static_cast<Py_ssize_t>(text.size())));
}

inline std::u32string from_str(py::handle string) {
  const RawText raw = raw_text(string);
  return raw.with_chars([&](const auto* chars) { return std::u32string(chars, chars + raw.size); });
}

inline py::object substring(py::handle text, size_t start, size_t end) {
  const auto from = static_cast<Py_ssize_t>(start), to = static_cast<Py_ssize_t>(end);
  return owned(PyUnicode_Substring(text.ptr(), from, to));
}

inline void resize(const py::bytearray& array, size_t size) {
  if (PyByteArray_Resize(array.ptr(), static_cast<Py_ssize_t>(size)) != 0) {
    throw py::error_already_set();
  }
}

inline Pieces to_pieces(const py::tuple& strings) {
  Pieces pieces;
  pieces.reserve(strings.size());
  for (const py::handle string : strings) pieces.push_back(from_str(string));
  return pieces;
}

// Wraps a call of Python's C API that may take the GIL. When Python exits, it ends a daemon thread
// in such a call by unwinding the thread's stack. Unwinding any further would abort the process, as
// happens with pybind11's own GIL guard. So the thread sleeps here until the process ends.
template <typename Call>
auto waiting_if_python_exits(Call&& call) {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Lets other Python threads run while this object exists, if the work is long enough.
class GilRelease {
 public:
  explicit GilRelease(size_t chars) {
    // If another thread is busy, getting the GIL back takes 5 ms. That is hundreds of times as long
    // as encoding a sentence.
    constexpr size_t kMinCharsToRelease = 256;
    if (chars >= kMinCharsToRelease) state_ = PyEval_SaveThread();
  }
  GilRelease(const GilRelease&) = delete;
  ~GilRelease() {
    if (state_) acquire();
  }

  // Runs `work` with the GIL held.
  template <typename Work>
  void interrupt(Work&& work) {
    if (!state_) return work();
    acquire();
    struct Release {
      ~Release() { PyEval_SaveThread(); }
    } release;
    work();
  }

 private:
  void acquire() {
    waiting_if_python_exits([&] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_ = nullptr;
};

// Runs `work` without the GIL. The texts are a tuple, so no other thread can change them meanwhile.
template <typename Work>
auto without_gil(const py::tuple& texts, Work&& work) {
  std::vector<RawText> raw;
  raw.reserve(texts.size());
  for (const py::handle text : texts) raw.push_back(raw_text(text));
  const GilRelease release(total_chars(raw));
  return work(raw);
}

// Turns off Python's garbage collector, which would scan the new lists again and again while many
// are made. No Python code may run while this object exists.
class CollectorPause {
 public:
  CollectorPause() : was_enabled_(PyGC_Disable() != 0) {}
  CollectorPause(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_;
};

// Runs signal handlers, and the garbage collector if it is due. The best time for that is while
// other threads still have work. Up to Python 3.11, only making a container starts the collector.
inline void let_python_catch_up() {
  owned(waiting_if_python_exits([] { return PySet_New(nullptr); }));
  if (waiting_if_python_exits(PyErr_CheckSignals) != 0) throw py::error_already_set();
}

}  // namespace kotok

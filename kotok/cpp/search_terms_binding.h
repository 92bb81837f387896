// Python bindings for search terms.
#pragma once

#include "search_terms.h"
#include "tagger_binding.h"

namespace kotok {

class TermFinder {
 public:
  // `engine` must outlive this object.
  TermFinder(const TaggerEngine& engine, const py::bytes& kinds)
      : tagger_(engine.tagger()), rules_(kinds) {}

  py::list terms(py::handle folded) const {
    const Terms found = find_terms(raw_text(folded));
    auto list = owned<py::list>(PyList_New(static_cast<Py_ssize_t>(found.ends.size())));
    PyObject** place = PySequence_Fast_ITEMS(list.ptr());
    for (size_t i = 0; i < found.ends.size(); ++i) place[i] = to_str(found[i]).release().ptr();
    return list;
  }

 private:
  Terms find_terms(RawText raw) const {
    const GilRelease release(raw.size);
    Analysis analysis;
    tagger_.analyze(raw, analysis);
    const std::u32string text =
        raw.with_chars([&](const auto* chars) { return std::u32string(chars, chars + raw.size); });
    return rules_.find_terms(text, analysis);
  }

  const Tagger& tagger_;
  TermRules rules_;
};

inline void bind_search_terms(py::module_& module) {
  py::class_<TermFinder>(module, "TermFinder")
      .def(py::init<const TaggerEngine&, const py::bytes&>(), py::keep_alive<1, 2>())
      .def("terms", &TermFinder::terms);
}

}  // namespace kotok

// Defines the Python module. Only this file and the *_binding files include a Python header. The
// type hints are in kotok/_native.pyi. The Python code checks users' input and words the messages.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>

#include "aligner_binding.h"
#include "batch.h"
#include "byte_bpe.h"
#include "dictionary_binding.h"
#include "encoder_binding.h"
#include "given_cuts_binding.h"
#include "json_binding.h"
#include "pair_scores.h"
#include "pruning.h"
#include "search_terms_binding.h"
#include "slice_counter_binding.h"
#include "tagger_binding.h"
#include "text_binding.h"
#include "token_texts_binding.h"

namespace py = pybind11;

namespace kotok {

namespace {

PreTokenizer make_pre_tokenizer(PreTokenizer::Kind kind,
                                const std::shared_ptr<MappedDictionary>& mapped,
                                const py::dict& spellings, size_t chunk_chars, bool folds_spaces,
                                bool spans_spaces, const std::shared_ptr<SplitPattern>& pattern,
                                MecabRules mecab_rules,
                                const std::shared_ptr<WordMatcher>& user_words,
                                const py::tuple& compounds, bool marks_runs,
                                const std::shared_ptr<DefaultRegex>& regex,
                                bool spells_content_only) {
  PreTokenizer::Rules rules{kind,         shared_dictionary(mapped), nullptr, chunk_chars,
                            folds_spaces, spans_spaces,              pattern, mecab_rules,
                            user_words,   nullptr,                   marks_runs};
  rules.regex = regex;
  rules.spells_content_only = spells_content_only;
  if (!compounds.empty()) rules.compounds = std::make_shared<Compounds>(to_pieces(compounds));
  std::map<char32_t, std::u32string> table;
  for (const auto& [code, spelling] : spellings) table[code.cast<uint32_t>()] = from_str(spelling);
  if (!table.empty()) rules.spellings = std::make_shared<Spellings>(table);
  return PreTokenizer(std::move(rules));
}

py::list split_text(const PreTokenizer& pre_tokenizer, const py::str& text) {
  const auto found = without_gil(py::make_tuple(text),
                                 [&](const auto& raw) { return split(pre_tokenizer, raw[0]); });
  py::list units;
  for (const std::u32string& unit : found) units.append(to_str(unit));
  return units;
}

py::dict count_texts(const PreTokenizer& pre_tokenizer, const py::tuple& texts, size_t threads) {
  const UnitCounter counts =
      without_gil(texts, [&](const auto& raw) { return count_units(pre_tokenizer, raw, threads); });
  py::dict result;
  counts.for_each([&](Text unit, uint64_t count) { result[to_str(unit)] = count; });
  return result;
}

void add_worth(PieceWorth& worth, const py::tuple& units, const std::vector<uint64_t>& counts) {
  for (size_t i = 0; i < units.size(); ++i) worth.add(from_str(units[i]), counts.at(i));
}

void add_units(PairScores& scores, const py::tuple& units, const std::vector<int64_t>& counts) {
  for (size_t i = 0; i < units.size(); ++i) scores.add(from_str(units[i]), counts.at(i));
}

py::object take_best_pair(PairScores& scores) {
  const auto best = scores.take_best();
  if (!best) return py::none();
  return py::make_tuple(best->left, best->right, best->score);
}

template <typename Kind>
std::shared_ptr<ModelEngine> make_model_engine(const py::tuple& pieces, IdScheme scheme) {
  return std::make_shared<ModelEngine>(std::make_unique<Kind>(to_pieces(pieces), scheme));
}

std::shared_ptr<ModelEngine> make_unigram(const py::tuple& pieces, std::vector<double> scores,
                                          double unknown_score, IdScheme scheme) {
  return std::make_shared<ModelEngine>(
      std::make_unique<Unigram>(to_pieces(pieces), std::move(scores), unknown_score, scheme));
}

}  // namespace

}  // namespace kotok

PYBIND11_MODULE(_native, module) {
  using namespace kotok;

  py::register_exception<LoneSurrogate>(module, "LoneSurrogate", PyExc_UnicodeError);

  bind_dictionary(module);
  bind_tagger(module);
  bind_search_terms(module);

  py::enum_<PreTokenizer::Kind>(module, "Units")
      .value("MORPHEMES", PreTokenizer::Kind::kMorphemes)
      .value("NOUN_PHRASES", PreTokenizer::Kind::kNounPhrases)
      .value("SENTENCES", PreTokenizer::Kind::kSentences)
      .value("EOJEOLS", PreTokenizer::Kind::kEojeols)
      .value("CHARACTERS", PreTokenizer::Kind::kCharacters)
      .value("WHOLE_TEXT", PreTokenizer::Kind::kWholeText)
      .value("MATCHES", PreTokenizer::Kind::kMatches);

  using Ranges = const SplitPattern::Ranges&;
  py::class_<SplitPattern, std::shared_ptr<SplitPattern>>(module, "SplitPattern")
      .def(py::init<bool, Ranges, Ranges, Ranges, Ranges>());
  py::class_<DefaultRegex, std::shared_ptr<DefaultRegex>>(module, "DefaultRegex")
      .def(py::init<size_t, Ranges, Ranges, Ranges>());

  py::class_<PreTokenizer>(module, "PreTokenizerEngine")
      .def(py::init(&make_pre_tokenizer), py::arg(), py::arg(), py::arg(), py::arg(), py::arg(),
           py::arg(), py::arg(), py::arg("rules") = MecabRules::kPlain,
           py::arg("user_words") = py::none(), py::arg("compounds") = py::tuple(),
           py::arg("marks_runs") = false, py::arg("regex") = py::none(),
           py::arg("spells_content_only") = false)
      .def("split", &split_text)
      .def("seen_chunks", &seen_chunks)
      .def("split_at", &split_at)
      .def("count", &count_texts);

  py::class_<PieceWorth>(module, "PieceWorth")
      .def(py::init([](const py::tuple& pieces) { return PieceWorth(to_pieces(pieces)); }))
      .def("add", &add_worth)
      .def_readonly("uses", &PieceWorth::uses)
      .def_readonly("savings", &PieceWorth::savings);

  py::class_<PairScores>(module, "PairScores")
      .def(py::init<const std::vector<PairScores::Merge>&, uint32_t, bool>())
      .def("add", &add_units)
      .def("take_best", &take_best_pair)
      .def("merge", &PairScores::merge);

  py::class_<IdScheme>(module, "IdScheme")
      .def(py::init<TokenId, std::optional<TokenId>, std::vector<TokenId>>());

  py::class_<ModelEngine, std::shared_ptr<ModelEngine>>(module, "ModelEngine")
      .def("encode", &ModelEngine::encode)
      .def("sample", &ModelEngine::sample);
  module.def("bpe", &make_model_engine<Bpe>);
  module.def("byte_bpe", &make_model_engine<ByteBpe>);
  module.def("wordpiece", &make_model_engine<WordPiece>);
  module.def("whole_units", &make_model_engine<WholeUnits>);
  module.def("unigram", &make_unigram);

  bind_encoder(module).def_static("pick", &pick);
  bind_aligner(module);
  bind_json(module);
  bind_slice_counter(module);
  bind_token_texts(module);
}

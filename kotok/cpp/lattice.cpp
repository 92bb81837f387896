#include "lattice.h"

#include <algorithm>
#include <cstdlib>

#include "buffers.h"
#include "lanes.h"

namespace kotok {

namespace {

constexpr int32_t kUnreachable = INT32_MAX;
constexpr uint32_t kFirstUnknownRank = Morpheme::kFirstUnknownRank;
// A connection cost can be added to a cost of up to this size without overflowing 16 bits.
constexpr int32_t kReach = INT16_MAX - Connections::kMaxCost;
static_assert(kReach - Connections::kMaxCost > Connections::kMaxSpread,
              "a node this far behind must not be able to win");

// Among equally cheap predecessors, MeCab takes the shortest, and then the first entry.
uint32_t tie_order(size_t span, uint32_t rank) { return static_cast<uint32_t>(span << 16) + rank; }
uint16_t span_in(uint32_t order) { return static_cast<uint16_t>(order >> 16); }
uint16_t rank_in(uint32_t order) { return static_cast<uint16_t>(order); }

// Connects a predecessor to lanes that hold their costs minus `base`. If its cost is too far from
// the base, the base moves to the best cost so far. What then does not fit in 16 bits cannot win.
template <typename Lanes>
KOTOK_INLINE void connect_any_cost(int32_t cost, Column column, Lanes& lanes, int32_t& base) {
  base = base == kUnreachable ? cost : base;
  int32_t distance = cost - base;
  if (KOTOK_UNLIKELY(std::abs(distance) > kReach)) {
    const int32_t shift = std::min(distance, lanes.first());
    const int32_t rise = std::min<int32_t>(-shift, UINT16_MAX);
    lanes.limit_and_add(static_cast<int16_t>(INT16_MAX - std::max(rise, 0)), rise);
    base += shift;
    distance = std::min(distance - shift, kReach);
  }
  lanes.connect(distance, column);
}

}  // namespace

// The next four functions look at the words that end at `end`, for the one left id that `costs`
// belongs to. Each cost in them includes the connection to that left id.

KOTOK_INLINE int32_t Lattice::cost_by_short_word(size_t end, RowCosts costs) const {
  const int32_t base = junctions_[end].short_base;
  if (base == kUnreachable) return kUnreachable;
  const WordFinder::Place& place = words_.places()[end];
  const int16_t* ways_in = junctions_[place.short_position].costs;
  const Cell* cell = cells_ + place.short_cell;
  int32_t cheapest = INT32_MAX;
  for (const Cell* last = cell + place.short_count; cell != last; ++cell) {
    const ShortCandidate& candidate = cell->short_candidate;
    const int32_t cost = ways_in[candidate.lane] + candidate.cost + costs[candidate.column];
    cheapest = std::min(cheapest, cost);
  }
  return base + cheapest;
}

KOTOK_INLINE int32_t Lattice::cost_by_nodes(size_t end, RowCosts costs) const {
  int32_t cheapest = kUnreachable;
  for (uint32_t i = junctions_[end].first_node; i < junctions_[end].last_node; ++i) {
    cheapest = std::min(cheapest, nodes_[i].cost + costs[nodes_[i].candidate.column]);
  }
  return cheapest;
}

// Some candidate of the short word must give exactly `cost`.
template <typename Costs>
KOTOK_INLINE Lattice::Step Lattice::short_step(size_t end, Costs costs, int32_t cost) const {
  const WordFinder::Place& place = words_.places()[end];
  const Junction& from = junctions_[place.short_position];
  cost -= from.base;
  for (const Cell* cell = cells_ + place.short_cell;; ++cell) {
    const ShortCandidate& candidate = cell->short_candidate;
    if (from.costs[candidate.lane] + candidate.cost + costs[candidate.column] == cost) {
      return {place.short_position, candidate.lane, candidate.pos_id, candidate.rank};
    }
  }
}

// There must be a node.
template <typename Costs>
KOTOK_INLINE Lattice::Step Lattice::node_step(size_t end, Costs costs) const {
  uint32_t best = 0;
  int64_t best_key = INT64_MAX;
  for (uint32_t i = junctions_[end].first_node; i < junctions_[end].last_node; ++i) {
    const int32_t cost = nodes_[i].cost + costs[nodes_[i].candidate.column];
    const int64_t key = cost * (int64_t{1} << 32) + nodes_[i].tie_order;
    best ^= (best ^ i) & all_ones_if(key < best_key);
    best_key = std::min(best_key, key);
  }
  const Node& node = nodes_[best];
  return {end - span_in(node.tie_order), node.candidate.lane, node.candidate.pos_id,
          rank_in(node.tie_order)};
}

// Returns the cost of the best path that ends at `end` and goes on into `lane`.
KOTOK_INLINE int32_t Lattice::way_in(const Connections& connections, size_t end, Lane lane) const {
  if (KOTOK_LIKELY(lane < kLanes)) return junctions_[end].base + junctions_[end].costs[lane];
  const RowCosts costs = connections.in_row(lane);
  return std::min(cost_by_short_word(end, costs), cost_by_nodes(end, costs));
}

// Returns the last word of the best path that ends at `end` and goes on into `lane`. The short word
// wins a tie: no other word is shorter, and an unknown word comes after a dictionary word.
KOTOK_INLINE Lattice::Step Lattice::step_back(const Connections& connections, size_t end,
                                              Lane lane) const {
  if (KOTOK_LIKELY(lane < kLanes)) {
    const Junction& junction = junctions_[end];
    const LaneCosts costs = connections.in_lane(lane, words_.places()[end].tile);
    const int32_t cost = way_in(connections, end, lane);
    const bool is_short = cost - junction.short_costs[lane] == junction.short_base;
    return is_short ? short_step(end, costs, cost) : node_step(end, costs);
  }
  const RowCosts costs = connections.in_row(lane);
  const int32_t cost = cost_by_short_word(end, costs);
  return cost <= cost_by_nodes(end, costs) ? short_step(end, costs, cost) : node_step(end, costs);
}

// Connects the short word that ends here to the empty lanes. Returns the base of the lanes.
template <typename Lanes>
KOTOK_INLINE int32_t Lattice::connect_short_word(size_t end, Lanes& lanes) {
  const WordFinder::Place& place = words_.places()[end];
  const Junction& from = junctions_[place.short_position];
  Junction& junction = junctions_[end];
  const int32_t base = junction.short_base = place.short_count > 0 ? from.base : kUnreachable;
  if (base != kUnreachable) {
    const Cell* cell = cells_ + place.short_cell;
    const Cell* last = cell + place.short_count;
    do {
      const ShortCandidate& candidate = cell->short_candidate;
      lanes.connect(from.costs[candidate.lane] + candidate.cost, candidate.column);
    } while (++cell != last);
  }
  lanes.store(0, junction.short_costs);
  return base;
}

// Makes nodes for the other words that end here, and connects them to the lanes.
template <typename Lanes>
KOTOK_INLINE void Lattice::connect_nodes(const Dictionary& dictionary, Text chunk, size_t end,
                                         Lanes& lanes, int32_t& base) {
  junctions_[end].first_node = node_count_;
  Node* node = nodes_.data() + node_count_;
  for (uint32_t i = words_.places()[end].first_word; i != WordFinder::kNoWord;) {
    const WordFinder::Word& word = words_.word(i);
    i = word.next_with_same_end;
    const size_t position = word.position;
    if (KOTOK_UNLIKELY(junctions_[position].base == kUnreachable)) continue;
    const int16_t* penalties = dictionary.index().penalties(chunk[position] == U' ');
    uint32_t order = tie_order(end - position, word.is_unknown * kFirstUnknownRank);
    node_count_ += word.candidate_count;
    const Cell* cell = cells_ + word.cell;
    const Cell* last = cell + word.candidate_count;
    do {
      const Candidate& candidate = cell->candidate;
      const int32_t cost = way_in(dictionary.connections(), position, candidate.lane) +
                           candidate.cost + penalties[candidate.pos_id];
      node->candidate = candidate;
      node->tie_order = order++;
      node->cost = cost;
      ++node;
      connect_any_cost(cost, candidate.column, lanes, base);
    } while (++cell != last);
  }
}

// Completes the junction, once all words that end here are connected.
template <typename Lanes>
KOTOK_INLINE void Lattice::store_costs(size_t end, Lanes& lanes, int32_t base) {
  Junction& junction = junctions_[end];
  junction.last_node = node_count_;
  junction.base = base;
  if (base == kUnreachable) return;
  const int32_t shift = lanes.first() + WordIndex::kUsualCost;
  lanes.store(shift, junction.costs);
  junction.base += shift;
}

template <typename Lanes>
KOTOK_INLINE void Lattice::find_costs(const Dictionary& dictionary, Text chunk) {
  const Connections& connections = dictionary.connections();
  const WordFinder::Place* places = words_.places();
  room_for(junctions_, chunk.size() + 1);
  if (places[0].may_need_unknown_words) words_.add_unknown_words(dictionary, chunk, 0);

  // The first junction has one node, which stands for the start of the chunk.
  room_for(nodes_, 1 + words_.candidate_count())[0] = {{0, connections.start_column(), 0, 0}, 0, 0};
  node_count_ = 1;
  junctions_[0].first_node = 0;
  junctions_[0].short_base = kUnreachable;
  Lanes start(connections.common(), connections.tile(places[0].tile));
  start.connect(0, connections.start_column());
  store_costs(0, start, 0);

  for (const size_t end : words_) {
    Lanes lanes(connections.common(), connections.tile(places[end].tile));
    int32_t base = connect_short_word(end, lanes);
    connect_nodes(dictionary, chunk, end, lanes, base);
    store_costs(end, lanes, base);
    if (KOTOK_UNLIKELY(places[end].may_need_unknown_words && base != kUnreachable)) {
      words_.add_unknown_words(dictionary, chunk, end);
      room_for(nodes_, 1 + words_.candidate_count());
    }
  }
}

KOTOK_AVX2 void Lattice::find_costs_with_avx2(const Dictionary& dictionary, Text chunk) {
  find_costs<Avx2Lanes>(dictionary, chunk);
}

const std::vector<Morpheme>& Lattice::analyze(const Dictionary& dictionary, Text chunk) {
  path_.clear();
  if (chunk.empty()) return path_;
  cells_ = dictionary.index().cells();
  words_.search(dictionary, chunk);
  if (dictionary.uses_avx2()) {
    find_costs_with_avx2(dictionary, chunk);
  } else {
    find_costs<PortableLanes>(dictionary, chunk);
  }
  require(junctions_[chunk.size()].base != kUnreachable, "char.bin puts spaces into words");

  path_.resize(chunk.size());
  auto first = path_.end();
  Lane lane = dictionary.connections().end_lane();
  for (size_t end = chunk.size(); end > 0;) {
    const Step step = step_back(dictionary.connections(), end, lane);
    *--first = {words_.places()[step.position].start, static_cast<uint16_t>(end), step.pos_id,
                step.rank};
    lane = step.lane;
    end = step.position;
  }
  path_.erase(path_.begin(), first);
  return path_;
}

Bytes features_of(const Dictionary& dictionary, Text chunk, Morpheme morpheme) {
  if (morpheme.is_unknown()) {
    const auto& word = dictionary.unknown_word(dictionary.char_info(chunk[morpheme.start]));
    return dictionary.unknown_words().features(word.entries[morpheme.rank - kFirstUnknownRank]);
  }
  const Lexicon& words = dictionary.words();
  const Text surface = chunk.substr(morpheme.start, morpheme.end - morpheme.start);
  const EntryRange entries = words.entries_at(words.find(surface));
  require(morpheme.rank < entries.count, "a word is not UTF-8");
  return words.features(entries[morpheme.rank]);
}

}  // namespace kotok

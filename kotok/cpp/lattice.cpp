#include "lattice.h"

#include <algorithm>

#include "buffers.h"
#include "lanes.h"

namespace kotok {

namespace {

constexpr uint16_t kSentenceEdgeId = 0;
constexpr int32_t kUnreachable = INT32_MAX;
constexpr uint32_t kFirstUnknownRank = Morpheme::kFirstUnknownRank;
// A connection cost can be added to a cost of up to this size without overflowing 16 bits.
constexpr int32_t kReach = INT16_MAX - Connections::kMaxCost;
static_assert(kReach > 2 * Connections::kMaxCost, "a node this far behind must not be able to win");

// Among equally cheap predecessors, MeCab takes the shortest, and then the first entry.
int64_t make_key(int32_t cost, size_t span, uint32_t rank) {
  return cost * (int64_t{1} << 32) + static_cast<int64_t>(span << 16 | rank);
}
int32_t cost_in(int64_t key) { return static_cast<int32_t>(key >> 32); }
uint16_t span_in(int64_t key) { return static_cast<uint16_t>(key >> 16); }
uint16_t rank_in(int64_t key) { return static_cast<uint16_t>(key); }

}  // namespace

template <typename Connect>
KOTOK_INLINE Lattice::Node Lattice::best_predecessor(const Cell* cells, size_t end,
                                                     Connect&& connect) const {
  const Junction& junction = junctions_[end];
  Node best_short{INT64_MAX, 0, 0, 0};
  if (junction.short_count > 0) {
    const WordFinder::Place& place = words_.places()[end];
    const Junction& from = junctions_[place.short_position];
    cells += place.short_cell;
    int32_t best = INT32_MAX;
    KOTOK_KEEP_AS_LOOP
    for (int32_t rank = 0, count = junction.short_count; rank < count; ++rank) {
      const Candidate& candidate = cells[rank].candidate;
      const int32_t cost = from.costs[candidate.lane] + candidate.cost + connect(candidate.column);
      best = std::min(best, cost * 256 + rank);
    }
    const Candidate winner = cells[best & 0xFF].candidate;
    best_short = {make_key(from.base + (best >> 8), end - place.short_position, best & 0xFF),
                  winner.column, winner.lane, winner.pos_id};
  }
  const Node* best = &best_short;
  int64_t best_key = best_short.key;
  for (uint32_t i = junction.first_node; i < junction.last_node; ++i) {
    const int64_t key = nodes_[i].key + make_key(connect(nodes_[i].column), 0, 0);
    best = key < best_key ? &nodes_[i] : best;
    best_key = std::min(best_key, key);
  }
  return {best_key, best->column, best->lane, best->pos_id};
}

// The key of the result includes its connection to `lane`.
KOTOK_NO_INLINE Lattice::Node Lattice::best_predecessor(const Dictionary& dictionary, size_t end,
                                                        Lane lane) const {
  const Connections& connections = dictionary.connections();
  const Cell* cells = dictionary.index().cells();
  if (lane >= kLanes) {
    return best_predecessor(cells, end,
                            [&](Column at) { return connections.stored_cost(at, lane); });
  }
  const bool is_common = lane < kCommonLanes;
  const size_t stride = is_common ? kCommonLanes : kTileLanes;
  const int16_t* costs = is_common
                             ? connections.common() + lane
                             : connections.tile(words_.places()[end].tile) + (lane - kCommonLanes);
  return best_predecessor(cells, end, [&](Column at) { return costs[at * stride]; });
}

// Makes nodes for the words that WordFinder listed as ending here. Returns a base such that every
// cost that can win is within kReach of it, or kUnreachable.
KOTOK_INLINE int32_t Lattice::add_nodes(const Dictionary& dictionary, Text chunk, size_t end) {
  const WordIndex& index = dictionary.index();
  const WordFinder::Place& place = words_.places()[end];
  Junction& junction = junctions_[end];
  const int32_t short_base = junctions_[place.short_position].base;
  junction.short_count = short_base == kUnreachable ? 0 : place.short_count;
  junction.first_node = node_count_;

  int32_t cheapest = kUnreachable;
  int32_t dearest = INT32_MIN;
  for (uint32_t i = place.first_word; i != WordFinder::kNoWord;) {
    const WordFinder::Word word = words_.word(i);
    i = word.next_with_same_end;
    const Junction& from = junctions_[word.position];
    if (from.base == kUnreachable) continue;
    const uint32_t after_space = all_ones_if(chunk[word.position] == U' ');
    const int64_t key = make_key(0, end - word.position, word.is_unknown * kFirstUnknownRank);
    Node* nodes = room_for(nodes_, node_count_ + word.candidate_count) + node_count_;
    for (uint32_t rank = 0; rank < word.candidate_count; ++rank) {
      const Candidate candidate = index.cells()[word.cell + rank].candidate;
      const int32_t way_in =
          KOTOK_LIKELY(candidate.lane < kLanes)
              ? from.base + from.costs[candidate.lane]
              : cost_in(best_predecessor(dictionary, word.position, candidate.lane).key);
      const int32_t cost = way_in + candidate.cost +
                           static_cast<int32_t>(index.space_penalty(candidate) & after_space);
      nodes[rank] = {key + make_key(cost, 0, rank), candidate.column, candidate.lane,
                     candidate.pos_id};
      cheapest = std::min(cheapest, cost);
      dearest = std::max(dearest, cost);
    }
    node_count_ += word.candidate_count;
  }

  if (junction.short_count == 0) return cheapest;
  if (cheapest >= short_base - kReach && dearest <= short_base + kReach) return short_base;
  return std::min(cheapest, add_short_nodes(dictionary, end));
}

// Makes nodes for the one-character word too, when its costs and those of the other words are too
// far apart to share a base. Returns the lowest cost of the new nodes.
KOTOK_NO_INLINE int32_t Lattice::add_short_nodes(const Dictionary& dictionary, size_t end) {
  const WordFinder::Place& place = words_.places()[end];
  const Junction& from = junctions_[place.short_position];
  int32_t cheapest = kUnreachable;
  for (uint32_t rank = 0; rank < place.short_count; ++rank, ++node_count_) {
    const Candidate candidate = dictionary.index().cells()[place.short_cell + rank].candidate;
    const int32_t cost = from.base + from.costs[candidate.lane] + candidate.cost;
    room_for(nodes_, node_count_ + 1)[node_count_] = {
        make_key(cost, end - place.short_position, rank), candidate.column, candidate.lane,
        candidate.pos_id};
    cheapest = std::min(cheapest, cost);
  }
  junctions_[end].short_count = 0;
  return cheapest;
}

// Finds the best way from the words that end here into each lane.
template <typename Lanes>
KOTOK_INLINE void Lattice::connect(const Dictionary& dictionary, Text chunk, size_t position,
                                   int32_t base) {
  const WordFinder::Place& place = words_.places()[position];
  Junction& junction = junctions_[position];
  junction.last_node = node_count_;
  junction.base = base;
  if (base == kUnreachable || position == chunk.size()) return;

  Lanes lanes(dictionary.connections(), place.tile);
  const int16_t* ways_in = junctions_[place.short_position].costs;
  const Cell* cell = dictionary.index().cells() + place.short_cell;
  for (const Cell* last = cell + junction.short_count; cell != last; ++cell) {
    const Candidate& candidate = cell->candidate;
    lanes.connect(static_cast<int16_t>(ways_in[candidate.lane] + candidate.cost), candidate.column);
  }
  for (uint32_t i = junction.first_node; i < junction.last_node; ++i) {
    const int32_t cost = std::min(cost_in(nodes_[i].key) - base, kReach);
    lanes.connect(static_cast<int16_t>(cost), nodes_[i].column);
  }
  const int32_t shift = lanes.first() + WordIndex::kUsualCost;
  lanes.store(shift, junction.costs);
  junction.base += shift;

  if (!place.has_follower | dictionary.char_info(chunk[place.start]).always_proposes_unknown()) {
    words_.add_unknown_words(dictionary, chunk, position);
  }
}

template <typename Lanes>
KOTOK_INLINE void Lattice::find_costs(const Dictionary& dictionary, Text chunk) {
  room_for(nodes_, 1)[0] = {0, dictionary.connections().column(kSentenceEdgeId), 0, 0};
  node_count_ = 1;
  room_for(junctions_, chunk.size() + 1)[0] = {};
  connect<Lanes>(dictionary, chunk, 0, 0);
  for (const size_t end : words_) {
    connect<Lanes>(dictionary, chunk, end, add_nodes(dictionary, chunk, end));
  }
}

KOTOK_AVX2 void Lattice::find_costs_with_avx2(const Dictionary& dictionary, Text chunk) {
  find_costs<Avx2Lanes>(dictionary, chunk);
}

const std::vector<Morpheme>& Lattice::analyze(const Dictionary& dictionary, Text chunk) {
  words_.search(dictionary, chunk);
  if (dictionary.uses_avx2()) {
    find_costs_with_avx2(dictionary, chunk);
  } else {
    find_costs<PortableLanes>(dictionary, chunk);
  }
  require(junctions_[chunk.size()].base != kUnreachable, "char.bin puts spaces into words");

  path_.clear();
  Lane lane = dictionary.connections().lane(kSentenceEdgeId);
  for (size_t end = chunk.size(); end > 0;) {
    const Node node = best_predecessor(dictionary, end, lane);
    const size_t position = end - span_in(node.key);
    path_.push_back({words_.places()[position].start, static_cast<uint16_t>(end), node.pos_id,
                     rank_in(node.key)});
    lane = node.lane;
    end = position;
  }
  std::reverse(path_.begin(), path_.end());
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

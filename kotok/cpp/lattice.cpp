#include "lattice.h"

#include <algorithm>

#include "buffers.h"

// GCC turns a short loop into vector instructions only if it has not unrolled it first.
#if defined(__GNUC__) && !defined(__clang__)
#define KOTOK_KEEP_AS_LOOP _Pragma("GCC unroll 1")
#else
#define KOTOK_KEEP_AS_LOOP
#endif

namespace kotok {

namespace {

constexpr uint32_t kNoNode = UINT32_MAX;
constexpr uint16_t kSentenceEdgeId = 0;
constexpr size_t kMaxUnknownRun = 25;

// Nodes are connected this many at a time: eight 16-bit costs fill a vector register.
constexpr uint32_t kLanes = 8;

int64_t pack(int32_t cost, Connections::Column column) { return int64_t{cost} * 0x10000 + column; }
int32_t cost_in(int64_t packed) { return static_cast<int32_t>(packed >> 16); }
Connections::Column column_in(int64_t packed) { return static_cast<uint16_t>(packed); }

size_t skip_spaces(Text chunk, size_t position) {
  while (chunk[position] == U' ') ++position;
  return position;
}

}  // namespace

const std::vector<Morpheme>& Lattice::analyze(const Dictionary& dictionary, Text chunk) {
  const Connections& connections = dictionary.connections();
  const Connections::Column start_column = connections.column(kSentenceEdgeId);
  words_.search(dictionary, chunk);
  room_for(nodes_, 1)[0] = {0, kSentenceEdgeId, start_column, 0, 0, 0, kNoNode};
  node_count_ = 1;
  endings_.assign(chunk.size() + 1, {INT64_MAX, kNoNode});
  endings_[0] = {pack(0, start_column), 0};

  for (size_t position = 0; position < chunk.size(); ++position) {
    if (endings_[position].newest == kNoNode) continue;
    const uint32_t first = node_count_;
    const size_t start = skip_spaces(chunk, position);
    for_each_candidate(dictionary, chunk, start, [&](auto&, EntryRange entries, size_t end) {
      add_nodes(dictionary, entries, position, end, start > position);
    });
    connect_nodes_from(connections, first, endings_[position]);
  }

  path_.clear();
  uint16_t left_id = kSentenceEdgeId;
  for (size_t position = chunk.size(); position > 0;) {
    const Node& node = best_predecessor(connections, position, left_id);
    position = node.position;
    left_id = node.left_id;
    path_.push_back({static_cast<uint16_t>(skip_spaces(chunk, position)), node.end, node.pos_id,
                     static_cast<uint32_t>(&node - nodes_.data())});
  }
  std::reverse(path_.begin(), path_.end());
  return path_;
}

// Nodes do not point to their entries, which would slow `analyze`. Counting the candidates of the
// position again finds the entry.
Bytes Lattice::features(const Dictionary& dictionary, Text chunk, Morpheme morpheme) {
  uint32_t node = morpheme.node;
  while (node > 1 && nodes_[node - 1].position == nodes_[node].position) --node;
  Bytes found;
  for_each_candidate(
      dictionary, chunk, morpheme.start, [&](const Lexicon& lexicon, EntryRange entries, size_t) {
        for (uint32_t i = entries.count; i-- > 0; ++node) {
          if (node == morpheme.node) found = lexicon.features(entries[i]);
        }
      });
  return found;
}

// The order of the nodes breaks ties: unknown words last to first, then words long to short.
template <typename Visit>
inline void Lattice::for_each_candidate(const Dictionary& dictionary, Text chunk, size_t start,
                                        Visit&& visit) {
  const WordFinder::Word* word = words_.longest_at(start);
  const CharInfo first = dictionary.char_info(chunk[start]);
  if (!word || first.always_proposes_unknown()) {
    propose_unknown_words(dictionary, chunk, start);
    if (!word && unknown_ends_.empty()) unknown_ends_.push_back(start + 1);
    for (auto end = unknown_ends_.rbegin(); end != unknown_ends_.rend(); ++end) {
      visit(dictionary.unknown_words(), dictionary.unknown_entries(first), *end);
    }
  }
  for (; word; word = words_.next_shorter(*word)) {
    visit(dictionary.words(), word->entries, word->end);
  }
}

void Lattice::propose_unknown_words(const Dictionary& dictionary, Text chunk, size_t start) {
  const CharInfo first = dictionary.char_info(chunk[start]);
  unknown_ends_.clear();

  size_t run_end = 0;
  if (first.groups()) {
    // Looking no further than one past the longest run keeps repeated characters linear.
    const size_t horizon = std::min(chunk.size(), start + kMaxUnknownRun + 1);
    CharInfo previous = first;
    for (run_end = start + 1; run_end < horizon; ++run_end) {
      const CharInfo next = dictionary.char_info(chunk[run_end]);
      if (!previous.shares_class_with(next)) break;
      previous = next;
    }
    if (run_end - start <= kMaxUnknownRun) unknown_ends_.push_back(run_end);
  }

  for (size_t end = start + 1; end <= start + first.unknown_length() && end != run_end; ++end) {
    unknown_ends_.push_back(end);
    if (end == chunk.size() || !first.shares_class_with(dictionary.char_info(chunk[end]))) break;
  }
}

inline void Lattice::add_nodes(const Dictionary& dictionary, EntryRange entries, size_t position,
                               size_t end, bool after_space) {
  Node* nodes = room_for(nodes_, node_count_ + entries.count + kLanes);
  uint32_t index = node_count_;
  uint32_t newest = endings_[end].newest;
  for (uint32_t i = entries.count; i-- > 0; newest = index++) {
    const Entry entry = entries[i];
    Node& node = nodes[index];
    node.cost = entry.cost + (after_space ? dictionary.space_penalty(entry) : 0);
    node.left_id = entry.left_id;
    node.column = dictionary.connections().column(entry.right_id);
    node.position = static_cast<uint16_t>(position);
    node.end = static_cast<uint16_t>(end);
    node.pos_id = entry.pos_id;
    node.older_with_same_end = newest;
  }
  node_count_ = index;
  endings_[end].newest = newest;
}

// Leaves out the nodes whose best connection still costs more than the cheapest node's worst.
// They cannot win, and the costs of the others then fit in 16 bits.
inline size_t Lattice::gather_predecessors(const Connections& connections, Ending ending) {
  const Node* nodes = nodes_.data();
  Predecessor* predecessors = room_for(predecessors_, node_count_);
  const int32_t limit = connections.dearest(column_in(ending.cheapest));
  size_t count = 0;
  for (uint32_t i = ending.newest; i != kNoNode; i = nodes[i].older_with_same_end) {
    const Connections::Column column = nodes[i].column;
    const int32_t extra_cost = nodes[i].cost - cost_in(ending.cheapest);
    predecessors[count] = {column, static_cast<int16_t>(extra_cost)};
    count += extra_cost + connections.cheapest(column) <= limit;
  }
  return count;
}

inline void Lattice::connect_nodes_from(const Connections& connections, uint32_t first,
                                        Ending ending) {
  const size_t predecessor_count = gather_predecessors(connections, ending);
  const Predecessor* predecessors = predecessors_.data();
  Node* nodes = nodes_.data() + first;
  const uint32_t count = node_count_ - first;
  // Spare lanes read a row that is in the cache anyway.
  for (uint32_t lane = 0; lane < kLanes; ++lane) nodes[count + lane].left_id = nodes[0].left_id;

  int16_t* best_costs = room_for(best_costs_, count + kLanes);
  for (uint32_t done = 0; done < count; done += kLanes) {
    const int16_t* rows[kLanes];
    int16_t best[kLanes];
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      rows[lane] = connections.row(nodes[done + lane].left_id);
      best[lane] = INT16_MAX;
    }
    for (size_t i = 0; i < predecessor_count; ++i) {
      const Predecessor predecessor = predecessors[i];
      int16_t costs[kLanes];
      for (uint32_t lane = 0; lane < kLanes; ++lane) costs[lane] = rows[lane][predecessor.column];
      KOTOK_KEEP_AS_LOOP
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
        const auto cost = static_cast<int16_t>(costs[lane] + predecessor.extra_cost);
        best[lane] = std::min(best[lane], cost);
      }
    }
    std::copy_n(best, kLanes, best_costs + done);
  }

  for (uint32_t i = 0; i < count; ++i) {
    Node& node = nodes[i];
    node.cost += cost_in(ending.cheapest) + best_costs[i];
    int64_t& cheapest = endings_[node.end].cheapest;
    cheapest = std::min(cheapest, pack(node.cost, node.column));
  }
}

// Among equally cheap predecessors, the newest wins.
const Lattice::Node& Lattice::best_predecessor(const Connections& connections, size_t position,
                                               uint16_t left_id) const {
  const int16_t* row = connections.row(left_id);
  int32_t best_cost = INT32_MAX;
  uint32_t best = kNoNode;
  for (uint32_t i = endings_[position].newest; i != kNoNode; i = nodes_[i].older_with_same_end) {
    const int32_t cost = nodes_[i].cost + row[nodes_[i].column];
    best = cost < best_cost ? i : best;
    best_cost = std::min(best_cost, cost);
  }
  return nodes_[best];
}

}  // namespace kotok

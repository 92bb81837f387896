#include "lattice.h"

#include <algorithm>

namespace kotok {

namespace {

constexpr uint32_t kNoNode = UINT32_MAX;
constexpr uint16_t kSentenceEdgeId = 0;
constexpr size_t kMaxUnknownRun = 25;
constexpr int64_t kCostUnit = int64_t{1} << 32;

int64_t path_key(int32_t cost, uint32_t node) { return cost * kCostUnit + ~node; }
int32_t cost_of(int64_t key) { return static_cast<int32_t>(key >> 32); }
uint32_t node_of(int64_t key) { return ~static_cast<uint32_t>(key); }

template <typename T>
void grow_to(std::vector<T>& items, size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

const std::vector<Morpheme>& Lattice::analyze(const Dictionary& dictionary, Text chunk) {
  grow_to(best_path_by_left_id_, dictionary.left_id_count());
  grow_to(predecessor_by_right_id_, dictionary.right_id_count());
  grow_to(predecessor_keys_, dictionary.right_id_count());
  grow_to(predecessor_right_ids_, dictionary.right_id_count());
  nodes_.assign(1, Node{0, kNoNode, kNoNode, kSentenceEdgeId, {0, 0}});
  last_node_ending_at_.assign(chunk.size() + 1, kNoNode);
  last_node_ending_at_[0] = 0;

  for (size_t position = 0; position < chunk.size(); ++position) {
    if (last_node_ending_at_[position] == kNoNode) continue;
    size_t start = position;
    while (chunk[start] == U' ') ++start;
    find_words(dictionary, chunk, start);
    propose_unknown_words(dictionary, chunk, start);
    gather_predecessors(position);
    connect_candidates(dictionary, start, start > position);
  }

  gather_predecessors(chunk.size());
  path_.clear();
  uint32_t node = node_of(best_path_into(dictionary, kSentenceEdgeId));
  for (; node != 0; node = nodes_[node].previous) path_.push_back(nodes_[node].span);
  std::reverse(path_.begin(), path_.end());
  return path_;
}

// Of the nodes that end here with one right id, only the best can ever be chosen.
void Lattice::gather_predecessors(size_t position) {
  ++step_;
  size_t count = 0;
  for (uint32_t index = last_node_ending_at_[position]; index != kNoNode;) {
    const Node& node = nodes_[index];
    const PathKey key = path_key(node.cost, index);
    auto& slot = predecessor_by_right_id_[node.right_id];
    if (slot.step == step_) {
      predecessor_keys_[slot.value] = std::min(predecessor_keys_[slot.value], key);
    } else {
      slot = {step_, count};
      predecessor_keys_[count] = key;
      predecessor_right_ids_[count++] = node.right_id;
    }
    index = node.next_with_same_end;
  }
  predecessor_count_ = count;
}

void Lattice::find_words(const Dictionary& dictionary, Text chunk, size_t start) {
  candidates_.clear();
  const Lexicon& words = dictionary.words();
  Lexicon::State state = dictionary.first_state(chunk[start]);
  for (size_t end = start + 1; state != Lexicon::kDeadEnd; ++end) {
    const EntryRange entries = words.entries_at(state);
    if (entries.count > 0) candidates_.push_back({entries, end});
    if (end == chunk.size()) break;
    state = words.follow(state, chunk[end]);
  }
}

void Lattice::propose_unknown_words(const Dictionary& dictionary, Text chunk, size_t start) {
  const CharInfo first = dictionary.char_info(chunk[start]);
  if (!candidates_.empty() && !first.always_proposes_unknown()) return;
  const EntryRange entries = dictionary.unknown_entries(first);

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
    if (run_end - start <= kMaxUnknownRun) candidates_.push_back({entries, run_end});
  }

  for (size_t end = start + 1; end <= start + first.unknown_length() && end != run_end; ++end) {
    candidates_.push_back({entries, end});
    if (end == chunk.size() || !first.shares_class_with(dictionary.char_info(chunk[end]))) break;
  }

  if (candidates_.empty()) candidates_.push_back({entries, start + 1});
}

// Goes from the last found to the first, because the order of the nodes breaks ties.
void Lattice::connect_candidates(const Dictionary& dictionary, size_t start, bool after_space) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const Morpheme span{static_cast<uint16_t>(start), static_cast<uint16_t>(candidate->end)};
    uint32_t& last_node = last_node_ending_at_[candidate->end];
    for (uint32_t i = candidate->entries.count; i-- > 0;) {
      const Entry entry = candidate->entries[i];
      dictionary.check_ids(entry);
      const PathKey best = best_path_into(dictionary, entry.left_id);
      const int32_t penalty = after_space ? dictionary.space_penalty(entry) : 0;
      nodes_.push_back(
          {cost_of(best) + entry.cost + penalty, node_of(best), last_node, entry.right_id, span});
      last_node = static_cast<uint32_t>(nodes_.size() - 1);
    }
  }
}

inline Lattice::PathKey Lattice::best_path_into(const Dictionary& dictionary, uint16_t left_id) {
  auto& known = best_path_by_left_id_[left_id];
  if (known.step == step_) return known.value;
  const char* row = dictionary.connection_row(left_id);
  PathKey best = INT64_MAX;
  for (size_t i = 0; i < predecessor_count_; ++i) {
    const int16_t connection = read_item<int16_t>(row, predecessor_right_ids_[i]);
    best = std::min(best, predecessor_keys_[i] + connection * kCostUnit);
  }
  known = {step_, best};
  return best;
}

}  // namespace kotok

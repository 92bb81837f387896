#include "batch_run.h"

#include <algorithm>

#include "buffers.h"
#include "parallel.h"

namespace kotok {

namespace {

// With these sizes, a job's buffers fit in the cache, and all threads finish nearly together.
constexpr size_t kMinJobChars = 1024;
constexpr size_t kMaxJobChars = 16384;
constexpr size_t kJobsPerWorker = 64;

// A pause may have to wait 5 ms for the GIL. Pauses are so rare that this wait does not matter, and
// so frequent that Ctrl-C is noticed within a second.
constexpr size_t kMaxCharsBetweenPauses = 2'000'000;
constexpr size_t kMinCharsBetweenPauses = 32768;

// Callers' strings lie anywhere in memory, so the next one is fetched during the current one.
void prefetch_start(RawText text) {
  const auto* start = static_cast<const char*>(text.data);
  prefetch(start);
  prefetch(start + std::min<size_t>(text.size * text.char_bytes, 64));
  prefetch(start + std::min<size_t>(text.size * text.char_bytes, 128));
}

}  // namespace

BatchRun::BatchRun(const PreTokenizer& pre_tokenizer, const Model& model,
                   const std::vector<RawText>& texts, Frame frame, size_t threads)
    : pre_tokenizer_(pre_tokenizer), model_(model), texts_(texts), frame_(frame) {
  const size_t chars = total_chars(texts);
  workers_ = useful_workers(chars, threads);
  const size_t share = workers_ == 1 ? kMaxJobChars : chars / (workers_ * kJobsPerWorker);
  plan(std::clamp(share, kMinJobChars, kMaxJobChars));
  workers_ = std::clamp<size_t>(jobs_.size(), 1, workers_);
  finished_ = std::vector<std::atomic<bool>>(jobs_.size());
}

void BatchRun::plan(size_t job_chars) {
  for (Place next; next.text < texts_.size();) {
    Job& job = jobs_.emplace_back();
    job.from = next;
    while (job.chars < job_chars && next.text < texts_.size()) {
      const RawText& text = texts_[next.text];
      const size_t size = part_end(text.part(next.position, text.size), job_chars);
      job.chars += size + 1;
      next.position += size;
      if (next.position == text.size) next = {next.text + 1, 0};
    }
    job.to = next;
  }
}

// Returns the first position from `size` on where the text can be cut without changing its ids. If
// there is no such position, returns the end of the text.
size_t BatchRun::part_end(RawText text, size_t size) const {
  if (text.size <= size) return text.size;
  if (!pre_tokenizer_.keeps_text_whole()) return pre_tokenizer_.part_end(text, size);
  const bool at_space = model_.may_cut_before(U' '), at_line = model_.may_cut_before(U'\n');
  if (!at_space && !at_line) return text.size;
  return text.with_chars([&](const auto* chars) {
    for (; size < text.size; ++size) {
      const bool may_cut = (at_space && chars[size] == U' ') || (at_line && chars[size] == U'\n');
      if (may_cut && !is_white_space(chars[size - 1])) break;
    }
    return size;
  });
}

void BatchRun::run(const std::function<void()>& pause) {
  // One thread alone collects the jobs that finish after the last pause. To keep those few, the
  // pauses come closer together towards the end.
  const size_t job_chars = jobs_.empty() ? 1 : std::min(jobs_[0].chars, kMaxJobChars);
  const auto pause_after = [&](size_t index) {
    const size_t half_left = (jobs_.size() - index) / 2 * job_chars;
    const bool overlaps = workers_ > 1 && half_left >= kMinCharsBetweenPauses;
    const size_t chars = overlaps ? std::min(half_left, kMaxCharsBetweenPauses)
                                  : kMaxCharsBetweenPauses;
    return index + chars / job_chars;
  };
  size_t next_pause = pause_after(0);
  parallel_for(jobs_.size(), workers_, 1, [&](size_t worker, size_t index) {
    encode(jobs_[index]);
    finished_[index] = true;
    if (worker != 0 || index < next_pause) return;
    pause();
    next_pause = pause_after(index);
  });
}

void BatchRun::encode(Job& job) const {
  // These stay local until the end, because neighbouring jobs share a cache line.
  std::vector<TokenId> ids;
  std::vector<size_t> ends;
  ids.reserve(std::min(job.chars, 2 * kMaxJobChars));
  const size_t end_text = job.to.text + (job.to.position > 0);
  ends.reserve(end_text - job.from.text);
  for (size_t index = job.from.text; index < end_text; ++index) {
    if (index + 1 < end_text) prefetch_start(texts_[index + 1]);
    const size_t start = index == job.from.text ? job.from.position : 0;
    const bool is_cut = index == job.to.text;
    const RawText part = texts_[index].part(start, is_cut ? job.to.position : texts_[index].size);
    if (frame_.before && start == 0) ids.push_back(*frame_.before);
    encode_part(pre_tokenizer_, model_, part, start == 0, ids);
    if (frame_.after && !is_cut) ids.push_back(*frame_.after);
    ends.push_back(ids.size());
  }
  job.ids = std::move(ids);
  job.ends = std::move(ends);
}

}  // namespace kotok

// Encodes many texts on several threads, in jobs of even size. A long text is split into many jobs.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "batch.h"

namespace kotok {

// The special tokens around each text.
struct Frame {
  std::optional<TokenId> before;
  std::optional<TokenId> after;
};

struct IdSpan {
  const TokenId* data;
  size_t size;
};

class BatchRun {
 public:
  // Keeps references to `pre_tokenizer`, `model` and `texts`.
  BatchRun(const PreTokenizer& pre_tokenizer, const Model& model, const std::vector<RawText>& texts,
           Frame frame, size_t threads);

  // Calls `pause` on the calling thread from time to time, while the other threads keep working.
  void run(const std::function<void()>& pause);

  // Calls `visit(spans)` with the ids of each finished text that was not taken yet, in order. Only
  // the thread that calls `run` may call this.
  template <typename Visit>
  void take_finished(Visit&& visit) {
    for (; next_job_ < jobs_.size() && finished_[next_job_]; ++next_job_) {
      const Job& job = jobs_[next_job_];
      size_t start = 0;
      for (size_t i = 0; i < job.ends.size(); start = job.ends[i++]) {
        spans_.push_back({job.ids.data() + start, job.ends[i] - start});
        if (job.from.text + i == job.to.text) break;  // the text continues in the next job
        visit(spans_);
        spans_.clear();
        for (; kept_job_ < next_job_; ++kept_job_) jobs_[kept_job_] = Job();
      }
    }
  }

 private:
  struct Place {
    size_t text = 0;
    size_t position = 0;
  };

  struct Job {
    Place from;
    Place to;
    size_t chars = 0;
    std::vector<TokenId> ids;
    std::vector<size_t> ends;  // where each text, or part of a text, ends in `ids`
  };

  void plan(size_t job_chars);
  size_t part_end(RawText text, size_t size) const;
  void encode(Job& job) const;

  const PreTokenizer& pre_tokenizer_;
  const Model& model_;
  const std::vector<RawText>& texts_;
  Frame frame_;
  size_t workers_;
  std::vector<Job> jobs_;
  std::vector<std::atomic<bool>> finished_;
  size_t next_job_ = 0;
  size_t kept_job_ = 0;
  std::vector<IdSpan> spans_;
};

}  // namespace kotok

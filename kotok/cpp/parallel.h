// Runs a loop on several threads. The threads last for one call, so `fork` cannot break a pool.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace kotok {

// Calls `work(worker, item)` for each item below `item_count`, with `worker` below `worker_count`.
// The calling thread is worker 0. A worker takes `turn` items at a time. The first exception stops
// the loop and is thrown again here.
template <typename Work>
void parallel_for(size_t item_count, size_t worker_count, size_t turn, Work&& work) {
  std::atomic<size_t> next_item{0};
  std::exception_ptr failure;
  std::mutex failure_lock;

  const auto run = [&](size_t worker) {
    try {
      for (size_t first; (first = next_item.fetch_add(turn)) < item_count;) {
        const size_t last = std::min(first + turn, item_count);
        for (size_t item = first; item < last; ++item) work(worker, item);
      }
    } catch (...) {
      next_item = item_count;
      const std::lock_guard<std::mutex> guard(failure_lock);
      if (!failure) failure = std::current_exception();
    }
  };

  std::vector<std::thread> threads;
  threads.reserve(worker_count - 1);
  try {
    for (size_t worker = 1; worker < worker_count; ++worker) threads.emplace_back(run, worker);
  } catch (const std::system_error&) {
    // No more threads can be started. The threads that did start do all the work.
  }
  run(0);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kotok

#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "core/interrupt.h"

namespace softshade::video {

// Hands items between threads, and holds only a few, so memory stays constant.
template <class Item>
class Queue {
 public:
  explicit Queue(size_t capacity) : capacity_(capacity) {}

  // False if the queue is closed.
  bool Push(Item item) {
    std::unique_lock lock(mutex_);
    Wait(lock, [&] { return closed_ || items_.size() < capacity_; });
    if (closed_) return false;
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  // Nothing once the queue is closed and empty.
  std::optional<Item> Pop() {
    std::unique_lock lock(mutex_);
    Wait(lock, [&] { return closed_ || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  template <class Ready>
  void Wait(std::unique_lock<std::mutex>& lock, Ready ready) {
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50), ready)) ThrowIfInterrupted();
  }

  const size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closed_ = false;
};

}  // namespace softshade::video

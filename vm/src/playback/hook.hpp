#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "playback/record.hpp"
#include "tween/playback.hpp"

namespace tween::detail {

class Wait;
struct HookPool;

/// A callback or a waiting coroutine, of one playback or tag.
struct Hook {
  /// It has nothing to call once its coroutine has been resumed or destroyed.
  using Call = std::variant<std::monostate, std::function<void()>, std::function<void(const End&)>,
                            std::function<void(const Event&)>, Wait*>;

  Call call;
  /// kNoPlayback if it is the tag's own.
  PlaybackId id = kNoPlayback;
  Tag tag;
  /// In which they were given.
  std::uint64_t order = 0;
  /// Among those of its playback, or of its tag's bucket, while it is listed there.
  Ring ring;
  bool isListed = false;
  std::uint32_t references = 0;
  std::uint32_t index = 0;
  HookPool* pool = nullptr;

  [[nodiscard]] bool isCallback() const { return call.index() != 0 && !std::holds_alternative<Wait*>(call); }
};

/// Hooks are reused, so that a callback that fits in a std::function allocates nothing.
struct HookPool {
  std::vector<std::unique_ptr<Hook>> hooks;
  std::vector<Hook*> free;
};

/// Shares a hook with the Vm and its checkpoints. The last one to go destroys the host's callback, which may call the
/// Vm: so it must go only where a callback could run.
class SharedHook {
 public:
  SharedHook() = default;
  explicit SharedHook(Hook& hook) : hook_(&hook) { ++hook.references; }
  SharedHook(const SharedHook& other) : hook_(other.hook_) {
    if (hook_ != nullptr) ++hook_->references;
  }
  SharedHook(SharedHook&& other) noexcept : hook_(std::exchange(other.hook_, nullptr)) {}
  SharedHook& operator=(SharedHook other) noexcept {
    std::swap(hook_, other.hook_);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-exception-escape): the list has room for every hook.
  ~SharedHook() {
    if (hook_ == nullptr || --hook_->references > 0) return;
    const Hook::Call call = std::move(hook_->call);
    hook_->call.emplace<std::monostate>();
    hook_->pool->free.push_back(hook_);
  }

  explicit operator bool() const { return hook_ != nullptr; }
  Hook& operator*() const { return *hook_; }
  Hook* operator->() const { return hook_; }

 private:
  Hook* hook_ = nullptr;
};

}  // namespace tween::detail

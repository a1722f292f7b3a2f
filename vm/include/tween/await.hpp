#pragma once

#include <coroutine>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tween/vm.hpp"

// Waiting for playbacks in any coroutine. It resumes inside Vm::tick, at its moment, like a callback. One that still
// waits when its Vm goes is never resumed, and is its owner's to destroy.

namespace tween {
namespace detail {

/// The Vm's side of a `co_await`.
class Wait {
 public:
  enum class For : std::uint8_t { kEnd, kEvent, kTag, kTime };
  struct Cause {
    For kind = For::kEnd;
    Handle handle{};
    std::string event{};
    Time length{};
    /// For kTag, just its tag.
    PlayOptions options{};
  };

  Wait(Vm& vm, Cause cause);
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  /// Only before it is awaited.
  Wait(Wait&& other) noexcept : runtime_(std::move(other.runtime_)), cause_(std::move(other.cause_)) {}
  Wait& operator=(Wait&&) = delete;
  ~Wait();

  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): the language's.
  [[nodiscard]] bool await_ready() const noexcept { return false; }
  bool await_suspend(std::coroutine_handle<> coroutine);
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

 protected:
  /// For an event, kFinished says that it came.
  [[nodiscard]] State outcome() const { return outcome_; }

 private:
  friend class Hooks;
  std::shared_ptr<Runtime* const> runtime_;
  Cause cause_;
  std::coroutine_handle<> coroutine_;
  /// Its place among the Vm's hooks, while it waits.
  std::optional<std::uint32_t> hook_;
  State outcome_ = State::kCancelled;
};

// NOLINTBEGIN(readability-identifier-naming, modernize-use-nodiscard)
struct [[nodiscard]] EndWait : Wait {
  using Wait::Wait;
  State await_resume() const noexcept { return outcome(); }
};

struct [[nodiscard]] EventWait : Wait {
  using Wait::Wait;
  bool await_resume() const noexcept { return outcome() == State::kFinished; }
};
// NOLINTEND(readability-identifier-naming, modernize-use-nodiscard)

template <class Awaitable>
decltype(auto) awaiterOf(Awaitable&& awaitable) {
  if constexpr (requires { std::forward<Awaitable>(awaitable).operator co_await(); }) {
    return std::forward<Awaitable>(awaitable).operator co_await();
  } else if constexpr (requires { operator co_await(std::forward<Awaitable>(awaitable)); }) {
    return operator co_await(std::forward<Awaitable>(awaitable));
  } else {
    Awaitable& itself = awaitable;
    return itself;
  }
}

}  // namespace detail

/// Gives kFinished or kCancelled; for a playback that is gone, kCancelled at once.
inline detail::EndWait ended(Vm& vm, Handle handle) { return {vm, {.handle = handle}}; }
/// Gives how the last playback with the tag ended; if there is none, kFinished at once.
inline detail::EndWait ended(Vm& vm, Tag tag) {
  return {vm, {.kind = detail::Wait::For::kTag, .options = {.tag = tag}}};
}
/// Gives true at the playback's next event of this name, or false if it ends first.
inline detail::EventWait event(Vm& vm, Handle handle, std::string_view name) {
  return {vm, {detail::Wait::For::kEvent, handle, std::string(name)}};
}
/// Waits for a timer, which goes with the coroutine. One that Vm::after would refuse gives kCancelled in the next tick.
inline detail::EndWait after(Vm& vm, Time length, const PlayOptions& options = {}) {
  return {vm, {.kind = detail::Wait::For::kTime, .length = length, .options = options}};
}

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)

/// A coroutine that runs from its call, and ends with this object. If that goes while the coroutine runs, the coroutine
/// ends at its next `co_await`. What it throws goes to the coroutine that awaits it, or else to whatever resumed it.
class [[nodiscard]] Task {
 public:
  class promise_type;

  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  Task(Task&& other) noexcept { adopt(std::exchange(other.promise_, nullptr)); }
  Task& operator=(Task&& other) noexcept {
    Task old(std::move(other));
    promise_type* const next = old.promise_;
    old.adopt(promise_);
    adopt(next);
    return *this;
  }
  ~Task();

  /// True too for one that is empty.
  [[nodiscard]] bool done() const;

  /// One coroutine at a time may await it, and the task must outlive that wait.
  class Awaiter;
  Awaiter operator co_await() const noexcept;

 private:
  explicit Task(promise_type* promise) { adopt(promise); }
  void adopt(promise_type* promise);
  static Task throwWhenResumed(std::exception_ptr thrown);

  promise_type* promise_ = nullptr;
};

class Task::Awaiter {
 public:
  explicit Awaiter(promise_type* promise) : promise_(promise) {}
  Awaiter(const Awaiter&) = delete;
  Awaiter& operator=(const Awaiter&) = delete;
  Awaiter(Awaiter&& other) noexcept : promise_(other.promise_) {}
  Awaiter& operator=(Awaiter&&) = delete;
  ~Awaiter();

  [[nodiscard]] bool await_ready() const noexcept;
  void await_suspend(std::coroutine_handle<> coroutine) noexcept;
  void await_resume() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  friend class promise_type;
  /// Null once a wait is over.
  promise_type* promise_;
  std::coroutine_handle<> coroutine_;
  std::exception_ptr thrown_;
};

class Task::promise_type {
 public:
  promise_type() = default;
  promise_type(const promise_type&) = delete;
  promise_type& operator=(const promise_type&) = delete;
  ~promise_type() {
    if (task_ != nullptr) task_->promise_ = nullptr;
    if (awaiter_ != nullptr) awaiter_->promise_ = nullptr;
  }

  Task get_return_object() { return Task(this); }
  std::suspend_never initial_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() {
    if (awaiter_ != nullptr) {
      awaiter_->thrown_ = std::current_exception();
    } else if (task_ != nullptr) {
      // Out of the call that began it, a throw takes the coroutine's frame along.
      if (hasLeftCall_) stage_ = Stage::kDone;
#if defined(__clang__) && (__clang_major__ == 15 || __clang_major__ == 16)
      // If this function throws, LLVM 16 (Apple's Clang 15) destroys the coroutine's variables again with its frame.
      // There the coroutine ends quietly, and goes on to one without variables, which throws in its place. Clang 14
      // cannot compile that one under UBSan.
      if (hasLeftCall_ && !isThrower_) {
        thrower_ = throwWhenResumed(std::current_exception());
        thrower_.promise_->isThrower_ = true;
        return;
      }
#endif
      std::rethrow_exception(std::current_exception());
    }
  }
  auto final_suspend() noexcept {
    struct Leaving : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> own) noexcept {
        if (promise_type* thrower = own.promise().thrower_.promise_) return decltype(own)::from_promise(*thrower);
        const std::coroutine_handle<> next = own.promise().takeAwaiter();
        own.destroy();
        return next;
      }
    };
    return Leaving();
  }
  template <class Awaitable>
  auto await_transform(Awaitable&& awaitable) {
    return Watched<decltype(detail::awaiterOf(std::forward<Awaitable>(awaitable)))>{
        *this, detail::awaiterOf(std::forward<Awaitable>(awaitable))};
  }

 private:
  friend class Task;
  enum class Stage : std::uint8_t { kRunning, kWaiting, kDone };

  /// Passes an awaiter on, and keeps track of whether the coroutine runs.
  template <class Inner>
  struct Watched {
    promise_type& promise;
    Inner inner;

    bool await_ready() { return promise.task_ != nullptr && inner.await_ready(); }
    auto await_suspend(std::coroutine_handle<promise_type> own) {
      using Answer = decltype(inner.await_suspend(own));
      constexpr bool kTransfers = std::is_class_v<Answer>;
      using Own = std::conditional_t<kTransfers, std::coroutine_handle<>, Answer>;
      promise.stage_ = Stage::kWaiting;
      [[maybe_unused]] const bool hadLeftCall = std::exchange(promise.hasLeftCall_, true);
      if (promise.task_ == nullptr) {
        own.destroy();
        if constexpr (kTransfers) {
          return Own(std::noop_coroutine());
        } else {
          return static_cast<Own>(true);
        }
      }
      if constexpr (std::is_same_v<Answer, bool>) {
        if (inner.await_suspend(own)) return true;
        promise.hasLeftCall_ = hadLeftCall;
        return false;
      } else {
        return static_cast<Own>(inner.await_suspend(own));
      }
    }
    decltype(auto) await_resume() {
      promise.stage_ = Stage::kRunning;
      return inner.await_resume();
    }
  };

  std::coroutine_handle<> takeAwaiter() { return awaiter_ != nullptr ? awaiter_->coroutine_ : std::noop_coroutine(); }

  Task* task_ = nullptr;
  Awaiter* awaiter_ = nullptr;
  Stage stage_ = Stage::kRunning;
  bool hasLeftCall_ = false;
  [[maybe_unused]] bool isThrower_ = false;
  Task thrower_;
};

inline Task Task::throwWhenResumed(std::exception_ptr thrown) {
  co_await std::suspend_always();
  std::rethrow_exception(std::move(thrown));
}

inline void Task::adopt(promise_type* promise) {
  promise_ = promise;
  if (promise != nullptr) promise->task_ = this;
}

inline Task::~Task() {
  if (promise_ == nullptr) return;
  promise_->task_ = nullptr;
  if (promise_->stage_ != promise_type::Stage::kRunning)
    std::coroutine_handle<promise_type>::from_promise(*promise_).destroy();
}

inline bool Task::done() const { return promise_ == nullptr || promise_->stage_ == promise_type::Stage::kDone; }
inline Task::Awaiter Task::operator co_await() const noexcept { return Awaiter(done() ? nullptr : promise_); }

inline Task::Awaiter::~Awaiter() {
  if (coroutine_ && promise_ != nullptr) promise_->awaiter_ = nullptr;
}
inline bool Task::Awaiter::await_ready() const noexcept { return promise_ == nullptr; }
inline void Task::Awaiter::await_suspend(std::coroutine_handle<> coroutine) noexcept {
  coroutine_ = coroutine;
  promise_->awaiter_ = this;
}

// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

}  // namespace tween

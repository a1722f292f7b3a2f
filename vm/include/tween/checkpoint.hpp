#pragma once

#include <memory>

namespace tween {

class Vm;

namespace detail {
class CheckpointState;
}

/// A copy of a Vm's time, clocks and playbacks, for rollback: see Vm::save. Unlike a snapshot it is not portable, and
/// only the Vm that filled it can restore it, any number of times. It keeps the programs that it plays alive, reuses
/// its memory when it is filled again, and may outlive the Vm.
class Checkpoint {
 public:
  /// Empty, as is one that has been moved from.
  Checkpoint() noexcept;
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

 private:
  friend class Vm;
  std::unique_ptr<detail::CheckpointState> state_;
};

}  // namespace tween

#pragma once

#include <memory>

#include "mix/combiner.hpp"
#include "runtime/controls.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/launcher.hpp"
#include "sweep/sweep.hpp"

namespace tween::detail {

/// The parts of a Vm, and the order in which a tick goes through them.
class Runtime {
 public:
  explicit Runtime(const VmOptions& options);

  Result<TickReport> tick(Time dt);
  /// An error in a callback.
  [[nodiscard]] Result<> requireRest(const char* call) const {
    if (!core.isTicking()) return {};
    return Error(ErrorCode::kNotAllowed, std::string(call) + " cannot be called from inside a callback");
  }
  /// See Links::collect.
  void collectPrograms();

  Core core;
  Jobs jobs;
  Sweep sweep{core, jobs};
  Mixer mixer{core};
  Combiner combiner{core, mixer, jobs};
  Lifecycle lifecycle{core, mixer};
  Outbox outbox;
  Skips skips;
  Dispatcher dispatcher{core, mixer, lifecycle, outbox, skips};
  Launcher launcher;
  Controls controls{core, mixer, lifecycle, outbox, skips};
  /// A checkpoint holds on to this, so that no other Vm can be taken for this one, even at the same address.
  std::shared_ptr<const void> identity = std::make_shared<char>();

 private:
  /// With `settles`, each playback is brought up to the present afterwards.
  void drainAgenda(bool settles);
  void settleLate(PlaybackId id);
  /// Moves some playbacks from the ends of sparse tables into their gaps.
  void compact();
};

}  // namespace tween::detail

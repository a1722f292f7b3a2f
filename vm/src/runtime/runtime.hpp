#pragma once

#include "runtime/instants.hpp"
#include "runtime/launcher.hpp"
#include "runtime/shortcuts.hpp"
#include "runtime/sweep.hpp"
#include "runtime/transport.hpp"

namespace tween::detail {

/// The parts of a Vm, and the order in which a tick goes through them.
class Runtime {
 public:
  explicit Runtime(const VmOptions& options);

  Result<TickReport> tick(Time dt);
  Result<> reserve(const Timeline& timeline, std::size_t count, const ReserveOptions& options);
  /// An error in a callback.
  [[nodiscard]] Result<> requireRest(const char* call) const;

  Stage stage;
  Mixer mixer{stage};
  Lifecycle lifecycle{stage, mixer};
  Outbox outbox;
  Skips skips;
  Launcher launcher;
  Shortcuts shortcuts{stage, mixer, lifecycle, outbox, launcher};
  Transport transport{stage, mixer, lifecycle, outbox, skips};
  Sweep sweep{stage, mixer};

 private:
  /// Calls `after` with each slot that it has processed.
  template <class After>
  void drainAgenda(After after);
  void buryDead();

  Instants instants_{stage, mixer, lifecycle, outbox, skips};
  std::size_t reserved_ = 0;
};

}  // namespace tween::detail

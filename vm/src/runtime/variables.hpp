#pragma once

#include "runtime/launcher.hpp"

namespace tween::detail {

/// Vm::to, Vm::spring and Vm::after: plays of the timelines in variables.tween, whose entity stands for an address.
///
/// Floats are a component like any other. A double or an integer may have more digits than a field, so its field is the
/// distance from its target, and accessors work out the rest.
class Variables {
 public:
  /// Of one playback.
  struct Variable {
    /// Its length, over that of its timeline; and its speed as the host knows it.
    double stretch = 1;
    double speed = 1;
    /// The rest is for a double or an integer.
    FieldType type = FieldType::kFloat;
    FieldBytes target{};
    /// As it was read, and as it was last written; and the distances that go with those.
    FieldBytes first{};
    FieldBytes last{};
    float firstDistance = 0;
    float lastDistance = 0;
  };

  Variables(Core& core, Launcher& launcher) : core_(core), launcher_(launcher) {}

  Result<Handle> to(const Aim& aim, Time length, const ToOptions& options);
  Result<Handle> spring(const Aim& aim, const SpringOptions& options);
  Result<Handle> after(Time length, const PlayOptions& options);

  /// Null unless the host's times and speeds differ from those of its timeline.
  Variable* stretched(const Playback& playback) {
    return playback.link.isBuiltIn && state_[playback.id].stretch != 1 ? &state_[playback.id] : nullptr;
  }
  /// By id, as far as there have been such playbacks.
  std::vector<Variable>& state() { return state_; }

 private:
  enum Place : std::uint8_t { kTo = 0, kSpring = 5, kTimer = 10 };

  /// Links the timelines, and binds their components.
  void load();
  Result<Handle> play(std::size_t place, Entity entity, std::span<const Argument> arguments, const PlayOptions& options,
                      const Variable& variable);
  /// The first argument is for the target.
  Result<Handle> play(Place kind, const Aim& aim, std::span<Argument> arguments, const PlayOptions& options,
                      Variable variable);
  /// The playback that is under way on an entity.
  PlaybackId holderOf(Entity entity);
  float distanceOf(Entity entity);
  void setDistance(Entity entity, float distance);

  Core& core_;
  Launcher& launcher_;
  std::vector<Timeline> timelines_;
  std::vector<Variable> state_;
};

}  // namespace tween::detail

// Chooses what the host of a random scene does, does it, and logs each call with its result.
//
// Each action has a key, made from the seed and its occasion, and draws its random numbers from that key alone. So
// leaving one action out hardly changes the others.

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "random_scene.hpp"
#include "scene_host.hpp"

namespace tween::test {

class Director {
 public:
  /// The entities below this are never animated, and change only between ticks, so they are safe to `track`.
  static constexpr Entity kBeacons = 2;

  Director(const RandomProgram& random, const Script& script, SceneHost& host, SceneLog& log);

  /// Acts between ticks.
  void beginRound(int round);
  /// May act, in the callback for an event or an end.
  void react(Handle handle, Entity entity, std::string_view name);
  void reloadSameProgram();
  void forgetStaleHandles();

  /// Every program that has been loaded, the current one first.
  [[nodiscard]] std::span<const Program> programs() const { return programs_; }
  [[nodiscard]] std::span<const Handle> handles() const { return handles_; }
  /// What the log calls a playback, since handles differ from manner to manner.
  [[nodiscard]] std::uint64_t numberOf(Handle handle) const;

 private:
  [[nodiscard]] bool has(Feature feature) const { return (script_.features & feature) != 0; }
  /// Draws a number whether or not the script has the feature.
  bool chance(Feature feature, int odds) { return random_.oneIn(odds) && has(feature); }
  /// Whether what a `track` follows may change now.
  [[nodiscard]] bool mayMoveTargets() const { return !isInCallback_ || has(kMovingTargets); }
  [[nodiscard]] bool isGame() const { return source_.flavour == Flavour::kGame; }
  Vm& vm() { return host_.vm(); }

  /// Makes `key` the current action's. False if the script omits it.
  bool begin(std::uint64_t key);
  template <class T, class... Parts>
  void did(const Result<T>& result, const Parts&... parts);

  Entity anyActor();
  Handle anyHandle();
  Value valueFor(const ParameterInfo& parameter, Random random);
  PlayOptions anyOptions();
  void describe(const PlayOptions& options);
  void describe(const Value& value);

  void act();
  void play(int number, Entity first, std::size_t count, const PlayOptions& options);
  void playWave(int number, Random crowd);
  void pileUp(Random keys);
  void control(Handle handle);
  void controlRepeatedly(Handle handle, Random keys);
  void controlEntity(Entity entity);
  void setArgument(Handle handle);
  void writeFields();
  void removeEntity();
  void reloadEditedProgram();

  const RandomProgram& source_;
  const Script& script_;
  SceneHost& host_;
  SceneLog& log_;
  /// The entities after the beacons that the scene began with.
  int actors_;
  Random random_{0};
  bool isInCallback_ = false;
  int reactions_ = 0;
  /// How often each occasion for a reaction has come.
  std::map<std::uint64_t, std::uint64_t> occasions_;
  std::vector<Program> programs_;
  std::vector<Clock> clocks_;
  /// Those that were not stale when the host last looked, and those played since.
  std::vector<Handle> handles_;
  std::map<Handle, std::uint64_t> numbers_;
  Handle lastPaused_;
  /// While a pile is being played: the entity that it is on.
  std::optional<Entity> piledOn_;
};

}  // namespace tween::test

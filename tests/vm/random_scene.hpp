// Seeded scenes, in which a host does all that the public API lets it. Two runs of one scene are compared by their
// logs.

#pragma once

#include <set>

#include "random_program.hpp"
#include "scene_log.hpp"
#include "world.hpp"

namespace tween::test {

/// Decides what happens in a scene.
struct Script {
  std::uint64_t seed = 0;
  Features features = kSteadyFeatures;
  /// How many entities to begin with, or 0 for what suits the flavour.
  std::size_t entities = 0;
  /// Keys from SceneLog::actions. The other actions stay much as they were, so a failing scene can be cut down.
  std::set<std::uint64_t> omitted{};
};

/// How a scene is run. None of it may change what happens.
struct Manner {
  Config config{};
  /// Seeds the cutting of time into ticks. With 0, ticks end only where the host acts.
  std::uint64_t cuts = 0;
  /// Goes on from a snapshot in a new Vm whenever the host has acted.
  bool restores = false;
  /// Reloads the program whenever the host has acted.
  bool reloads = false;
  /// Whenever the host has acted, saves, does other things for a while, and goes back in the same Vm.
  bool rewinds = false;
  /// The rewinds go through a checkpoint, and not through a snapshot.
  bool usesCheckpoint = false;
};

/// What is logged besides that which every manner must agree on.
struct Detail {
  /// Puts the lines into words, which is slow. Only logs that agree on this can be compared.
  bool text = false;
  /// The fields after every tick, and the answers to queries in callbacks. Both runs must cut time alike.
  bool ticks = false;
  /// The lists of Vm::changes. Both runs must cut time alike, and neither may restore or reload more than the other.
  bool changes = false;
  /// The numbers in handles. The same holds, and VmOptions::handleSeed must be set.
  bool handles = false;
  /// The bytes of a snapshot after each round. The same holds.
  bool snapshots = false;
};

/// Plays random commands, some of them from callbacks, and returns all that the host saw and did.
SceneLog playRandomScene(const RandomProgram& random, const Script& script, const Manner& manner = {},
                         const Detail& detail = {});

}  // namespace tween::test

#pragma once

#include <string>
#include <vector>

#include "world.hpp"

namespace tween::test {

enum class Flavour : std::uint8_t {
  kAny,
  /// Nothing that immediate mode lacks: no second entity, and nothing additive.
  kImmediate,
  /// What a crowd plays, and the VM has quicker ways for: tweens on one component, with a number for an argument.
  kCrowd,
};

/// Random timelines that compile. Their times are multiples of 50 ms, so that edges often meet.
struct RandomProgram {
  explicit RandomProgram(std::uint64_t seed, Flavour chosen = Flavour::kAny);

  Flavour flavour;
  std::string source;
  Program program;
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
};

/// Plays random commands, some of them from callbacks, and returns all that the host saw and did, line by line.
std::vector<std::string> playRandomScene(const RandomProgram& random, std::uint64_t seed, const Manner& manner);

}  // namespace tween::test

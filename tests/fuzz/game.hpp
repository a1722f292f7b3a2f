#pragma once

#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "tween/sample.hpp"
#include "tween/vm.hpp"

namespace tween::fuzz {

/// A host that can play any program: it has every component and extern that the program declares. What it does is
/// drawn from its seed.
class Game {
 public:
  Game(Program program, unsigned seed);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  Vm& vm() { return vm_; }

  /// Plays a timeline alone and on a crowd, which the VM schedules differently.
  void start(const Timeline& timeline);
  /// Ticks, with commands in between. Some ticks are rolled back through a checkpoint, and made again.
  void act(int ticks);
  /// Plays and cancels so many that the playbacks which come before the next tick have ids far beyond their count.
  void burst(const Timeline& timeline);
  /// Ticks with a callback that throws at the first event. Returns whether there was one.
  bool tickUntilEvent(Time dt);
  /// Samples a timeline and lists its events in immediate mode.
  void sampleAll(const Timeline& timeline);

 private:
  void bindAll();
  std::vector<Argument> argumentsFor(const Timeline& timeline);
  PlayOptions anyOptions();
  Time anyTime(Time length);
  void command();
  void step();
  void stepAndRollBack();

  Program program_;
  std::mt19937 random_;
  std::map<std::string, std::vector<float>> components_;
  std::vector<Extern> externs_;
  std::vector<Handle> handles_;
  Clock clock_;
  unsigned steps_;
  bool throws_ = false;
  Checkpoint checkpoint_;
  Vm vm_;
};

/// Plays and samples the program's timelines.
void exercise(const Program& program, unsigned seed);

}  // namespace tween::fuzz

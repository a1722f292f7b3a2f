// A whole program that embeds the VM. It links tween::vm alone: the build compiles move_and_fade.tween to bytecode.
#include <cstdio>
#include <vector>

#include <tween/vm.hpp>

#include "move_and_fade.tween.hpp"

struct Sprite {
  float x = 0, y = 0, alpha = 1;
};

int main() {
  // Loading verifies the bytes. value() prints the error and stops, should there be one.
  const tween::Program program = tween::Program::load(tweens::moveAndFade::kBytes).value();

  // The VM writes straight into the game's own structs. An entity is an index into the vector.
  std::vector<Sprite> sprites(2);
  tween::Vm vm;
  vm.bind("Transform", sprites, {{"x", &Sprite::x}, {"y", &Sprite::y}}).value();
  vm.bind("Color", sprites, {{"a", &Sprite::alpha}}).value();

  const tween::Timeline leave = program.timeline("moveAndFade");
  const tween::Handle first = vm.play(leave, 0).value();
  vm.onFinish(first, [&] { vm.play(leave, 1, {.speed = 2}).value(); }).value();

  while (!vm.isIdle()) {
    vm.tick(0.25).value();
    std::printf("%.2fs", vm.now().seconds());
    for (const Sprite& sprite : sprites) std::printf("  (%5.1f, %5.1f) alpha %.1f", sprite.x, sprite.y, sprite.alpha);
    std::printf("\n");
  }
}

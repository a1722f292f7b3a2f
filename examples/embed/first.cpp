// A first tween, with no file and no binding.
#include <cstdio>

#include <tween/vm.hpp>

int main() {
  const double dt = 0.125;
  float volume = 1;

  tween::Vm vm;
  vm.to(&volume, 0, 0.5, {.ease = tween::ease::quadOut}).value();  // To 0, in half a second.
  while (!vm.isIdle()) {
    vm.tick(dt).value();  // Once a frame.
    std::printf("%.2f\n", volume);
  }
}

#pragma once

#include <array>
#include <bit>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frames.hpp"
#include "vm_workload.hpp"

namespace bench::frames {

inline void bindItems(tween::Vm& vm, std::vector<Sprite>& sprites) {
  vm.bind("Transform", sprites,
          {{"x", &Sprite::x}, {"y", &Sprite::y}, {"rotation", &Sprite::rotation}, {"scaleX", &Sprite::scale}})
      .value();
  vm.bind("Color", sprites, {{"a", &Sprite::alpha}}).value();
}

inline void bindItems(tween::Vm& vm, std::vector<Widget>& widgets) {
  vm.bind("Transform", widgets,
          {{"x", &Widget::x}, {"y", &Widget::y}, {"scaleX", &Widget::scaleX}, {"scaleY", &Widget::scaleY}})
      .value();
}

/// The VM's side of a game's frames. It has as many entities as its plain side, which must outlast any `check`.
template <class Item>
struct OnVm : VmWorkload {
  OnVm(const Plain<Item>& other, const std::string& source)
      : VmWorkload(other.entities()), plain(other), items(other.items.size()) {
    makeVm(bytecodeOf(source));
    bindItems(vm(), items);
  }

  void check() const override {
    using Floats = std::array<float, sizeof(Item) / sizeof(float)>;
    for (std::size_t entity = 0; entity < entities(); ++entity) {
      const auto found = std::bit_cast<Floats>(items[entity]);
      const auto expected = std::bit_cast<Floats>(plain.shown()[entity]);
      for (std::size_t i = 0; i < found.size(); ++i) expectNear(found[i], expected[i], 0.02, entity);
    }
    if (events != plain.events)
      throw std::runtime_error("there were " + std::to_string(events) + " events, not " + std::to_string(plain.events));
  }

  /// Plays from a random whole tick below `span`.
  tween::Handle playInto(std::string_view name, tween::Entity entity, std::size_t span,
                         std::initializer_list<tween::Argument> arguments = {},
                         const tween::PlayOptions& options = {}) {
    const tween::Handle handle = vm().play(program().timeline(name), entity, arguments, options).value();
    vm().seek(handle, static_cast<double>(below(span)) / kFramesPerSecond).value();
    return handle;
  }

  const Plain<Item>& plain;
  std::vector<Item> items;
  std::size_t events = 0;
};

template <class VmSide, class Item>
Sides sidesOf(PlainPointer<Item> plain) {
  WorkloadPointer onVm = std::make_unique<VmSide>(*plain);
  return {std::move(onVm), std::move(plain)};
}

}  // namespace bench::frames

#pragma once

#include <cstddef>
#include <tween/vm.hpp>
#include <vector>

#include "vm_workload.hpp"

namespace bench {

/// A Vm whose entities have just an x, for the rows that time its bookkeeping and not its arithmetic.
struct Scene {
  struct Item {
    float x = 0;
  };

  explicit Scene(std::size_t count) : items(count) { vm.bind("Transform", items, {{"x", &Item::x}}).value(); }

  void expect(std::size_t entity, double x) const { expectNear(items[entity].x, x, 1e-2, entity); }

  std::vector<Item> items;
  tween::Vm vm;
};

}  // namespace bench

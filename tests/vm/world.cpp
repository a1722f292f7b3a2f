#include "world.hpp"

// clang-format off
#include "kernels/targets.hpp"
#include <hwy/targets.h>
// clang-format on

#include <array>
#include <atomic>
#include <cstring>
#include <fstream>
#include <iterator>
#include <thread>

#include "runtime/runtime.hpp"

namespace tween::test {
namespace {

/// A build for one SIMD target has nothing to choose, and needs only Highway's headers.
void chooseTarget([[maybe_unused]] std::int64_t target) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) != 0
  hwy::SetSupportedTargetsForTest(target);
#endif
}

/// A Vm takes its kernels when it is made.
Vm makeVm(const Config& config) {
  chooseTarget(config.target);
  Vm vm(config.options);
  chooseTarget(0);
  detail::Access::runtime(vm).core.tables.force(static_cast<detail::Scheduler>(config.scheduler));
  if (config.threads == 1) return vm;
  vm.setParallelFor([count = config.threads](std::size_t jobs, const std::function<void(std::size_t)>& job) {
    // Last job first, to whichever thread is free.
    std::atomic<std::size_t> taken = 0;
    std::vector<std::thread> threads(count);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        for (std::size_t next = taken++; next < jobs; next = taken++) job(jobs - 1 - next);
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
  return vm;
}

std::vector<Field> fieldsFrom(std::size_t offset, std::initializer_list<const char*> names) {
  std::vector<Field> fields;
  for (const char* name : names) fields.push_back({name, offset + fields.size() * sizeof(float)});
  return fields;
}

}  // namespace

std::string Config::name() const {
  constexpr std::array kNames{"the best scheduler", "the pool", "lockstep", "the mixer"};
  return std::string(kNames[static_cast<std::size_t>(scheduler)]) + " on " +
         (target == 0 ? "the best target" : hwy::TargetName(target)) + ", threads: " + std::to_string(threads);
}

std::vector<Config> everyConfig() {
  std::vector<Config> configs;
  for (std::int64_t left = HWY_SUPPORTED_TARGETS & HWY_TARGETS; left != 0; left &= left - 1) {
    const std::int64_t target = left & ~(left - 1);
    for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kPool, Scheduler::kLockstep, Scheduler::kMixer}) {
      configs.push_back({scheduler, target});
    }
  }
  return configs;
}

World::World(std::size_t count, const Config& config) : things(count), vm(makeVm(config)) { bind(); }

void World::bind(const BindOptions& options) {
  const StridedArray array{things.data(), sizeof(Thing), things.size()};
  vm.bind("Transform", array, fieldsFrom(offsetof(Thing, x), {"x", "y", "rotation", "scaleX", "scaleY"}), options)
      .value();
  vm.bind("Color", array, fieldsFrom(offsetof(Thing, r), {"r", "g", "b", "a"}), options).value();
  const auto solid =
      fieldsFrom(offsetof(Thing, position), {"x", "y", "z", "qx", "qy", "qz", "qw", "scaleX", "scaleY", "scaleZ"});
  vm.bind("Transform3D", array, solid, options).value();
}

std::uint64_t World::hash() const {
  std::uint64_t hash = kEmptyHash;
  for (const Thing& thing : things) {
    std::uint32_t words[sizeof(Thing) / sizeof(float)];
    std::memcpy(words, &thing, sizeof words);
    for (const std::uint32_t word : words) hash = hashIn(hash, word);
  }
  return hash;
}

std::uint64_t hashIn(std::uint64_t hash, std::uint64_t word) {
  for (int i = 0; i < 8; ++i) hash = (hash ^ (word >> 8 * i & 0xFF)) * 0x100000001B3;
  return hash;
}

std::vector<std::uint8_t> readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

}  // namespace tween::test

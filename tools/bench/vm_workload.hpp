#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <tween/compiler.hpp>
#include <tween/vm.hpp>
#include <utility>
#include <vector>

#include "formulas.hpp"
#include "heap.hpp"
#include "workload.hpp"

namespace bench {

inline std::vector<std::uint8_t> bytecodeOf(const std::string& source) {
  tween::Compilation compiled = tween::compile(source);
  if (!compiled) throw std::runtime_error("a workload does not compile: " + compiled.diagnostics[0].message);
  return std::move(compiled.bytes);
}

inline tween::Program programOf(const std::string& source) { return tween::Program::load(bytecodeOf(source)).value(); }

inline void expectNear(double found, double expected, double tolerance, std::size_t entity) {
  if (std::abs(found - expected) <= tolerance) return;
  throw std::runtime_error("entity " + std::to_string(entity) + " has the value " + std::to_string(found) + ", not " +
                           std::to_string(expected));
}

/// A workload on the VM, through its public API.
class VmWorkload : public Workload {
 public:
  void tick() override { vm().tick(kFrame).value(); }
  [[nodiscard]] std::size_t heapBytes() const override { return heapBytes_; }

 protected:
  static constexpr tween::Time kFrame = tween::Time::fromFlicks(tween::Time::kFlicksPerSecond / kFramesPerSecond);

  using Workload::Workload;

  void makeVm(const std::vector<std::uint8_t>& bytecode) {
    program_ = tween::Program::load(bytecode).value();
    vm_.emplace();
  }

  /// Makes the Vm. `start` binds and plays, and the heap is counted from before the program's load until the first
  /// ticks are over: so the host's own arrays are to be there already.
  template <class Start>
  void setUp(const std::string& source, Start start) {
    const std::vector<std::uint8_t> bytecode = bytecodeOf(source);
    const std::size_t before = liveHeapBytes();
    makeVm(bytecode);
    start();
    for (int i = 0; i < 3; ++i) VmWorkload::tick();
    heapBytes_ = liveHeapBytes() - before;
  }

  tween::Vm& vm() { return *vm_; }  // NOLINT(bugprone-unchecked-optional-access): makeVm has made it.
  [[nodiscard]] double now() const { return vm_->now().seconds(); }  // NOLINT(bugprone-unchecked-optional-access)
  [[nodiscard]] const tween::Program& program() const { return program_; }

  /// Either sign of a rotation will do.
  static void expectRotation(const float* found, const Quat& expected, std::size_t entity) {
    const double sign = dot({found[0], found[1], found[2], found[3]}, expected) < 0 ? -1 : 1;
    for (std::size_t i = 0; i < 4; ++i) expectNear(found[i], sign * expected[i], 1e-4, entity);
  }

  Quat randomRotation() { return normalized({uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(0.1F, 1)}); }

 private:
  tween::Program program_;
  std::optional<tween::Vm> vm_;
  std::size_t heapBytes_ = 0;
};

/// The fields of a Body, as the prelude's Transform3D.
inline std::vector<tween::Field> bodyFields() {
  std::vector<tween::Field> fields;
  for (const char* name : {"x", "y", "z", "qx", "qy", "qz", "qw", "scaleX", "scaleY", "scaleZ"}) {
    fields.push_back({name, fields.size() * sizeof(float)});
  }
  return fields;
}

inline tween::StridedArray arrayOf(std::vector<Body>& bodies) { return {bodies.data(), sizeof(Body), bodies.size()}; }

}  // namespace bench

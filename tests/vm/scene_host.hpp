// The memory of a random scene, laid out and bound in a random way, and the Vm that it is bound to.

#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "random_program.hpp"
#include "scene_log.hpp"
#include "world.hpp"

namespace tween::test {

class SceneHost {
 public:
  /// The prelude's fields are numbered in the order of their declaration.
  static constexpr std::size_t kFields = 19;
  /// The names of the prelude's components.
  static constexpr std::array<const char*, 3> kComponents{"Transform", "Color", "Transform3D"};

  SceneHost(std::uint64_t seed, Features features, std::size_t count, const Config& config);
  SceneHost(const SceneHost&) = delete;
  SceneHost& operator=(const SceneHost&) = delete;
  ~SceneHost() = default;

  [[nodiscard]] Vm& vm() { return world_->vm; }
  /// Binds the same memory to a Vm that has nothing else yet.
  void replaceVm();

  [[nodiscard]] std::size_t count() const { return isDead_.size(); }
  /// Moves the memory, and adds entities with the prelude's defaults.
  void grow(std::size_t more);
  /// Gives an entity the prelude's defaults. One that was dead lives again.
  void reset(Entity entity);
  /// Address callbacks and accessors no longer find the entity. An array cannot tell.
  void kill(Entity entity) { isDead_[entity] = true; }
  void write(Entity entity, std::size_t field, double value);
  /// All the bytes of all the entities, for going back with a snapshot.
  [[nodiscard]] std::span<std::byte> memory() { return memory_; }

  /// Logs how each component is bound.
  void describeBindings(SceneLog& log) const;
  /// Ends a line with an entity's fields, and reports a fault if one is not finite or a gap between them was written.
  void describe(Entity entity, SceneLog& log) const;

 private:
  enum class Storage : std::uint8_t { kArray, kCallback, kAccessors };

  [[nodiscard]] double read(Entity entity, std::size_t offset, FieldType type) const;
  [[nodiscard]] bool isAlive(Entity entity) const { return entity < count() && !isDead_[entity]; }
  [[nodiscard]] StridedArray array() { return {memory_.data(), stride_, count()}; }
  void layOut(Random& random, Features features, std::size_t component);
  std::size_t takeRoom(std::size_t size);
  void bind(std::size_t component);

  Config config_;
  BindOptions options_;
  std::array<Storage, 3> storages_{};
  std::array<Field, kFields> fields_{};
  /// The offsets of floats that belong to no field.
  std::vector<std::size_t> gaps_;
  std::size_t stride_ = 0;
  std::vector<std::byte> memory_;
  std::vector<bool> isDead_;
  std::unique_ptr<World> world_;
};

}  // namespace tween::test

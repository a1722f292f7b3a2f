#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "eval/kernels.hpp"
#include "tween/binding.hpp"

// The host's memory. Nothing else in the VM knows how it is laid out.

namespace tween::detail {

class Component;

/// A field that a timeline or the host has named. It lasts as long as the Vm, so its address identifies it.
struct HostField {
  Component* component = nullptr;
  std::string name;
  bool isBound = false;
  FieldType type = FieldType::kFloat;
  /// In bytes; or for accessors, the field's index.
  std::size_t offset = 0;
  std::optional<std::size_t> additiveOutput;
};

float loadConverted(const std::byte* at, FieldType type);
void storeConverted(std::byte* at, FieldType type, float value);

inline float loadField(const std::byte* component, const HostField& field) {
  if (field.type != FieldType::kFloat) return loadConverted(component + field.offset, field.type);
  float value = 0;
  std::memcpy(&value, component + field.offset, sizeof value);
  return value;
}

inline void storeField(std::byte* component, const HostField& field, float value) {
  if (field.type != FieldType::kFloat) return storeConverted(component + field.offset, field.type, value);
  std::memcpy(component + field.offset, &value, sizeof value);
}

/// Up to four fields of one component.
struct FieldRun {
  Component* component = nullptr;
  std::size_t width = 0;
  std::array<const HostField*, 4> fields{};

  static FieldRun of(const HostField& field) { return {field.component, 1, {&field}}; }
  friend bool operator==(const FieldRun&, const FieldRun&) = default;
};

using Storage = std::variant<std::monostate, StridedArray, AddressCallback, Accessors>;

class Component {
 public:
  explicit Component(std::string_view name) : name_(name) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Adds it, unbound, if it is new.
  HostField& field(std::string_view name);
  [[nodiscard]] const HostField* findField(std::string_view name) const;

  /// Whether these make a binding.
  [[nodiscard]] Result<> check(const Storage& storage, std::span<const Field> fields) const;
  void bind(Storage storage, std::span<const Field> fields, const BindOptions& options);
  Result<> rebind(StridedArray array);

  [[nodiscard]] bool hasAddresses() const { return !std::holds_alternative<Accessors>(storage_); }
  /// Null unless it is bound to one.
  [[nodiscard]] const StridedArray* array() const { return std::get_if<StridedArray>(&storage_); }
  /// For a component that has addresses. A dead entity's is null.
  void resolve(std::span<const Entity> entities, std::span<void*> addresses) const;
  [[nodiscard]] std::byte* address(Entity entity) const {
    const StridedArray* items = array();
    if (items == nullptr) return addressFromCallback(entity);
    return entity < items->count ? static_cast<std::byte*>(items->data) + entity * items->stride : nullptr;
  }

  /// These return false if the entity is dead.
  bool read(Entity entity, const FieldRun& run, Parts& values) const {
    if (!hasAddresses()) return readByAccessor(entity, run, values);
    const std::byte* at = address(entity);
    for (std::size_t i = 0; at != nullptr && i < run.width; ++i) values[i] = loadField(at, *run.fields[i]);
    return at != nullptr;
  }
  bool write(Entity entity, const FieldRun& run, const Parts& values) {
    if (hasAddresses()) {
      std::byte* at = address(entity);
      if (at == nullptr) return false;
      for (std::size_t i = 0; i < run.width; ++i) storeField(at, *run.fields[i], values[i]);
    } else if (!writeByAccessor(entity, run, values)) {
      return false;
    }
    if (listsChanges_) noteChange(entity);
    return true;
  }
  void writeAdditiveOutput(Entity entity, const HostField& field, float offset);
  [[nodiscard]] bool isAlive(Entity entity, const HostField& field) const {
    Parts values;
    return hasAddresses() ? address(entity) != nullptr : readByAccessor(entity, FieldRun::of(field), values);
  }

  [[nodiscard]] bool listsChanges() const { return listsChanges_; }
  void noteChange(Entity entity);
  void reserveChanges(std::size_t more);
  /// Ends a tick: what has been noted becomes the list.
  void publishChanges();
  [[nodiscard]] std::span<const Entity> changes() const { return published_; }

 private:
  [[nodiscard]] std::byte* addressFromCallback(Entity entity) const;
  bool readByAccessor(Entity entity, const FieldRun& run, Parts& values) const;
  [[nodiscard]] bool writeByAccessor(Entity entity, const FieldRun& run, const Parts& values) const;

  Storage storage_;
  bool listsChanges_ = false;
  std::string name_;
  std::map<std::string, HostField, std::less<>> fields_;
  std::vector<Entity> noted_;
  std::vector<Entity> published_;
  std::size_t reservedChanges_ = 0;
};

/// The components, eases and interpolators that the host has supplied, or that timelines have asked for.
class Host {
 public:
  /// Adds it, unbound, if it is new.
  Component& component(std::string_view name);
  [[nodiscard]] Component* find(std::string_view name);
  [[nodiscard]] const Component* find(std::string_view name) const;

  void bind(Component& component, Storage storage, std::span<const Field> fields, const BindOptions& options);
  /// Goes up whenever a binding's layout changes.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool listsChanges() const { return !listing_.empty(); }
  void publishChanges();

  /// The entry of this name, which is added if it is new.
  Extern& supply(std::string_view name);
  [[nodiscard]] std::span<const Extern> externs() const { return externs_; }

 private:
  std::map<std::string, Component, std::less<>> components_;
  std::vector<Component*> listing_;
  std::uint64_t version_ = 1;
  std::deque<std::string> externNames_;
  std::vector<Extern> externs_;
};

}  // namespace tween::detail

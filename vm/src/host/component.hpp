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

#include "host/room.hpp"
#include "kernels/kernels.hpp"
#include "tween/binding.hpp"

// The host's memory. Nothing else in the VM knows how it is laid out.

namespace tween::detail {

class Component;

/// A field that a timeline or the host has named. It lasts as long as the Vm, so its address identifies it.
struct HostField {
  Component* component = nullptr;
  /// Its number in Host::field.
  std::uint32_t id = 0;
  std::string name;
  bool isBound = false;
  FieldType type = FieldType::kFloat;
  /// In bytes; or for accessors, the field's index.
  std::size_t offset = 0;
  std::optional<std::size_t> additiveOutput;

  /// Whether it can hold digits that a float cannot.
  [[nodiscard]] bool isFinerThanFloat() const {
    return type == FieldType::kDouble || (type >= FieldType::kInt32 && type <= FieldType::kUint64);
  }
};

/// Calls `use` with a value of the C++ type that a field is stored as.
template <class Use>
auto withType(FieldType type, Use use) {
  switch (type) {
    case FieldType::kFloat: return use(float{});
    case FieldType::kDouble: return use(double{});
    case FieldType::kInt8: return use(std::int8_t{});
    case FieldType::kInt16: return use(std::int16_t{});
    case FieldType::kUint16: return use(std::uint16_t{});
    case FieldType::kInt32: return use(std::int32_t{});
    case FieldType::kUint32: return use(std::uint32_t{});
    case FieldType::kInt64: return use(std::int64_t{});
    case FieldType::kUint64: return use(std::uint64_t{});
    case FieldType::kUint8:
    case FieldType::kColor8: break;
  }
  return use(std::uint8_t{});
}

inline std::size_t sizeOf(FieldType type) {
  return withType(type, [](auto stored) { return sizeof stored; });
}

float loadConverted(const std::byte* at, FieldType type);
void storeConverted(std::byte* at, FieldType type, float value);

using FieldBytes = std::array<std::byte, 8>;

/// The bytes that a field would hold if it were given a value.
inline FieldBytes bytesFor(const HostField& field, float value) {
  FieldBytes bytes{};
  storeConverted(bytes.data(), field.type, value);
  return bytes;
}

/// What a field would hold if it were given a value.
inline float roundedFor(const HostField& field, float value) {
  return field.type == FieldType::kFloat ? value : loadConverted(bytesFor(field, value).data(), field.type);
}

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
  [[nodiscard]] std::span<const HostField* const> all() const { return {fields.data(), width}; }
  friend bool operator==(const FieldRun&, const FieldRun&) = default;
};

/// The storage of variables, whose entities stand for their addresses.
struct Anywhere {
  static Entity entityAt(const void* address) { return ~Entity{reinterpret_cast<std::uintptr_t>(address)}; }
  static std::byte* addressOf(Entity entity) {
    return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(~entity));  // NOLINT(performance-no-int-to-ptr)
  }
};

using Storage = std::variant<std::monostate, StridedArray, AddressCallback, Accessors, Anywhere>;

class Component {
 public:
  Component(std::string_view name, std::vector<const HostField*>& allFields) : name_(name), allFields_(allFields) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Adds it, unbound, if it is new.
  HostField& field(std::string_view name);

  /// Whether these make a binding.
  [[nodiscard]] Result<> check(const Storage& storage, std::span<const Field> fields, Entity first) const;
  /// Whether a field would stay bound through another array, if this were bound anew.
  [[nodiscard]] bool keeps(const HostField& field, const Storage& storage, Entity first) const;
  void bind(Storage storage, std::span<const Field> fields, const BindOptions& options);
  Result<> rebind(StridedArray array, Entity first);
  /// Whether one of its arrays may lack a field that another has; and such a field of an entity, or null.
  [[nodiscard]] bool hasGaps() const { return !isUniform_; }
  [[nodiscard]] const HostField* findMissing(Entity entity, const FieldRun& run) const;

  [[nodiscard]] bool hasAddresses() const { return isUniform_ && !std::holds_alternative<Accessors>(storage_); }
  /// That which begins at entity 0, if it has one and has addresses.
  [[nodiscard]] const StridedArray* array() const { return items_.count > 0 ? &items_ : nullptr; }
  [[nodiscard]] bool hasOneArray() const { return items_.count > 0 && arrays_.size() == 1; }
  [[nodiscard]] bool isAnywhere() const { return std::holds_alternative<Anywhere>(storage_); }
  /// These two are for a component that has addresses. The first fills in those of some lanes of a column, and returns
  /// the lanes whose entity is dead. The second gives null for one that is.
  Lanes resolve(const Entity* entities, Lanes wanted, void** addresses) const;
  [[nodiscard]] std::byte* address(Entity entity) const {
    if (entity >= items_.count) return isAnywhere() ? Anywhere::addressOf(entity) : addressFromCallback(entity);
    return static_cast<std::byte*>(items_.data) + entity * items_.stride;
  }

  /// These return false if the entity is dead.
  bool read(Entity entity, const FieldRun& run, Parts& values) const {
    if (entity >= items_.count && !hasAddresses()) return readByAccessor(entity, run, values);
    const std::byte* at = address(entity);
    for (std::size_t i = 0; at != nullptr && i < run.width; ++i) values[i] = loadField(at, *run.fields[i]);
    return at != nullptr;
  }
  bool write(Entity entity, const FieldRun& run, const Parts& values) {
    if (entity < items_.count || hasAddresses()) {
      std::byte* at = address(entity);
      if (at == nullptr) return false;
      for (std::size_t i = 0; i < run.width; ++i) storeField(at, *run.fields[i], values[i]);
    } else if (!writeByAccessor(entity, run, values)) {
      return false;
    }
    if (listsChanges_) noteChange(entity);
    return true;
  }
  /// The same for a field just as it is stored. It must have an address.
  bool readBytes(Entity entity, const HostField& field, FieldBytes& bytes) const;
  void writeBytes(Entity entity, const HostField& field, const FieldBytes& bytes);
  void writeAdditiveOutput(Entity entity, const HostField& field, float offset);
  [[nodiscard]] bool isAlive(Entity entity, const HostField& field) const {
    if (entity < items_.count) return true;
    Parts values;
    return hasAddresses() ? address(entity) != nullptr : readByAccessor(entity, FieldRun::of(field), values);
  }

  [[nodiscard]] bool listsChanges() const { return listsChanges_; }
  void noteChange(Entity entity);
  void reserveChanges(Room& room, std::size_t entities);
  /// Ends a tick: what has been noted becomes the list.
  void publishChanges();
  [[nodiscard]] std::span<const Entity> changes() const { return published_; }

 private:
  struct Array {
    Entity first = 0;
    StridedArray items;
    /// Its own layout. The names are those of `fields_`.
    std::vector<Field> fields;
    /// If the arrays are uniform: how much further in an item its fields lie than HostField::offset says.
    std::size_t shift = 0;

    [[nodiscard]] const Field* find(std::string_view name) const;
    [[nodiscard]] std::byte* address(Entity entity) const {
      return static_cast<std::byte*>(items.data) + (entity - first) * items.stride;
    }
  };

  [[nodiscard]] Result<> checkArray(const StridedArray& array, std::span<const Field> fields, Entity first) const;
  /// Gives the fields their layout, if the arrays agree on one.
  void layOut(std::span<const Field> fields);
  [[nodiscard]] const Array* arrayOf(Entity entity) const;
  [[nodiscard]] std::byte* addressFromCallback(Entity entity) const;
  /// Calls `visit(part, address, type)` for each field. Returns false if the entity lacks one.
  template <class Visit>
  bool forEachInArray(Entity entity, const FieldRun& run, Visit visit) const;
  bool readByAccessor(Entity entity, const FieldRun& run, Parts& values) const;
  [[nodiscard]] bool writeByAccessor(Entity entity, const FieldRun& run, const Parts& values) const;

  /// See `array`; else one with no items.
  StridedArray items_;
  /// By `first`, if the storage is an array.
  std::vector<Array> arrays_;
  /// Otherwise each array has a layout of its own, and is read and written as if through accessors.
  bool isUniform_ = true;
  Storage storage_;
  bool listsChanges_ = false;
  std::string name_;
  std::vector<const HostField*>& allFields_;
  std::map<std::string, HostField, std::less<>> fields_;
  std::vector<Entity> noted_;
  std::vector<Entity> published_;
};

/// The components, eases and interpolators that the host has supplied, or that timelines have asked for.
class Host {
 public:
  /// Adds it, unbound, if it is new.
  Component& component(std::string_view name);
  [[nodiscard]] Component* find(std::string_view name);
  [[nodiscard]] const Component* find(std::string_view name) const;
  [[nodiscard]] const HostField& field(std::uint32_t id) const { return *fields_[id]; }
  [[nodiscard]] std::size_t fieldCount() const { return fields_.size(); }

  void bind(Component& component, Storage storage, std::span<const Field> fields, const BindOptions& options);
  /// Goes up whenever a binding's layout changes.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// See Component::hasGaps.
  [[nodiscard]] bool hasGaps() const { return hasGaps_; }
  /// The components that keep a list of changes.
  [[nodiscard]] std::span<Component* const> listing() const { return listing_; }

  /// The entry of this name, which is added if it is new.
  Extern& supply(std::string_view name);
  [[nodiscard]] std::span<const Extern> externs() const { return externs_; }

 private:
  std::map<std::string, Component, std::less<>> components_;
  std::vector<const HostField*> fields_;
  std::vector<Component*> listing_;
  std::uint64_t version_ = 1;
  bool hasGaps_ = false;
  std::deque<std::string> externNames_;
  std::vector<Extern> externs_;
};

}  // namespace tween::detail

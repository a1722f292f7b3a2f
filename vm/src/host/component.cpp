#include "host/component.hpp"

#include <algorithm>
#include <limits>

#include "timeline/program_data.hpp"

namespace tween::detail {
namespace {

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

std::size_t sizeOf(FieldType type) {
  return withType(type, [](auto stored) { return sizeof stored; });
}

/// Halves go away from zero, and a NaN gives 0.
template <class Integer>
Integer roundAndSaturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  const double shifted = value < 0 ? value - 0.5 : value + 0.5;
  if (shifted >= static_cast<double>(Limits::max())) return Limits::max();
  if (shifted > static_cast<double>(Limits::min())) return static_cast<Integer>(shifted);
  return shifted < 0 ? Limits::min() : 0;
}

void sortUnique(std::vector<Entity>& entities) {
  if (!std::is_sorted(entities.begin(), entities.end())) std::sort(entities.begin(), entities.end());
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
}

/// Null, or what is wrong with a field in an array.
const char* misfit(const StridedArray& array, std::size_t offset, FieldType type, std::optional<std::size_t> output) {
  if (array.data == nullptr && array.count > 0) return "is in an array that has items but no address";
  const auto fits = [&](std::size_t at, std::size_t size) { return at <= array.stride && size <= array.stride - at; };
  if (array.count == 0 || (fits(offset, sizeOf(type)) && (!output || fits(*output, sizeof(float))))) return nullptr;
  return "does not lie within the array's stride";
}

Error badField(const std::string& component, std::string_view field, const char* fault) {
  return Error(ErrorCode::kInvalidArgument,
               "the field " + inQuotes(component + '.' + std::string(field)) + ' ' + fault);
}

}  // namespace

float loadConverted(const std::byte* at, FieldType type) {
  const float value = withType(type, [&](auto stored) {
    std::memcpy(&stored, at, sizeof stored);
    return static_cast<float>(stored);
  });
  return type == FieldType::kColor8 ? value / 255 : value;
}

void storeConverted(std::byte* at, FieldType type, float value) {
  withType(type, [&](auto stored) {
    using Stored = decltype(stored);
    if constexpr (std::is_integral_v<Stored>) {
      stored = roundAndSaturate<Stored>(static_cast<double>(value) * (type == FieldType::kColor8 ? 255 : 1));
    } else {
      stored = value;
    }
    std::memcpy(at, &stored, sizeof stored);
  });
}

HostField& Component::field(std::string_view name) {
  const auto found = fields_.find(name);
  if (found != fields_.end()) return found->second;
  const auto id = static_cast<std::uint32_t>(allFields_.size());
  HostField& added = fields_.emplace(name, HostField{this, id, std::string(name)}).first->second;
  allFields_.push_back(&added);
  return added;
}

Result<> Component::check(const Storage& storage, std::span<const Field> fields) const {
  const auto* callback = std::get_if<AddressCallback>(&storage);
  const auto* accessors = std::get_if<Accessors>(&storage);
  if ((callback != nullptr && !*callback) || (accessors != nullptr && !(accessors->get && accessors->set))) {
    return Error(ErrorCode::kInvalidArgument, "the component " + inQuotes(name_) + " is given an empty function");
  }
  for (const Field& field : fields) {
    const auto isTwin = [&](const Field& other) { return other.name == field.name; };
    if (std::any_of(fields.data(), &field, isTwin)) return badField(name_, field.name, "is given twice");
    if (field.type > FieldType::kColor8)
      return badField(name_, field.name, "is of no known type, or of one that does not fit its member");
    const auto* items = std::get_if<StridedArray>(&storage);
    const char* fault = items != nullptr ? misfit(*items, field.offset, field.type, field.additiveOutput) : nullptr;
    if (fault != nullptr) return badField(name_, field.name, fault);
  }
  return {};
}

void Component::bind(Storage storage, std::span<const Field> fields, const BindOptions& options) {
  storage_ = std::move(storage);
  items_ = array() != nullptr ? *array() : StridedArray();
  listsChanges_ = options.listChanges;
  for (auto& [name, known] : fields_) known.isBound = false;
  for (const Field& given : fields) {
    HostField& bound = field(given.name);
    bound.isBound = true;
    bound.type = given.type;
    bound.offset = given.offset;
    bound.additiveOutput = given.additiveOutput;
  }
  if (!listsChanges_) {
    noted_.clear();
    published_.clear();
  }
}

Result<> Component::rebind(StridedArray array) {
  if (!std::holds_alternative<StridedArray>(storage_)) {
    return Error(ErrorCode::kUnbound, "the component " + inQuotes(name_) + " is not bound to an array");
  }
  for (const auto& [name, known] : fields_) {
    const char* fault = known.isBound ? misfit(array, known.offset, known.type, known.additiveOutput) : nullptr;
    if (fault != nullptr) return badField(name_, name, fault);
  }
  storage_ = items_ = array;
  return {};
}

Lanes Component::resolve(const Entity* entities, Lanes wanted, void** addresses) const {
  const auto* callback = std::get_if<AddressCallback>(&storage_);
  std::fill_n(addresses, kPageLanes, nullptr);
  if (callback == nullptr) {
    forEachLane(wanted, [&](std::size_t lane) { addresses[lane] = address(entities[lane]); });
  } else if ((wanted & (wanted + 1)) == 0) {
    const auto count = static_cast<std::size_t>(std::countr_one(wanted));
    if (count > 0) (*callback)({entities, count}, {addresses, count});
    // Only a null address less one has its top bit set where the address has not.
    std::uintptr_t nulls = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto address = reinterpret_cast<std::uintptr_t>(addresses[lane]);
      nulls |= (address - 1) & ~address;
    }
    if (std::countl_zero(nulls) > 0) return 0;
  } else {
    // The host is asked only about entities that are being played on.
    Entity packed[kPageLanes];
    void* found[kPageLanes] = {};
    std::size_t next = 0;
    forEachLane(wanted, [&](std::size_t lane) { packed[next++] = entities[lane]; });
    (*callback)({packed, next}, {found, next});
    next = 0;
    forEachLane(wanted, [&](std::size_t lane) { addresses[lane] = found[next++]; });
  }
  Lanes dead = 0;
  forEachLane(wanted, [&](std::size_t lane) { dead |= addresses[lane] == nullptr ? laneBit(lane) : 0; });
  return dead;
}

std::byte* Component::addressFromCallback(Entity entity) const {
  void* at = nullptr;
  if (const auto* callback = std::get_if<AddressCallback>(&storage_)) (*callback)({&entity, 1}, {&at, 1});
  return static_cast<std::byte*>(at);
}

bool Component::readByAccessor(Entity entity, const FieldRun& run, Parts& values) const {
  for (std::size_t i = 0; i < run.width; ++i) {
    const std::optional<float> value = std::get_if<Accessors>(&storage_)->get(entity, run.fields[i]->offset);
    if (!value) return false;
    values[i] = *value;
  }
  return true;
}

bool Component::writeByAccessor(Entity entity, const FieldRun& run, const Parts& values) const {
  for (std::size_t i = 0; i < run.width; ++i) {
    if (!std::get_if<Accessors>(&storage_)->set(entity, run.fields[i]->offset, values[i])) return false;
  }
  return true;
}

bool Component::readBytes(Entity entity, const HostField& field, FieldBytes& bytes) const {
  const std::byte* at = address(entity);
  if (at != nullptr) std::memcpy(bytes.data(), at + field.offset, sizeOf(field.type));
  return at != nullptr;
}

void Component::writeBytes(Entity entity, const HostField& field, const FieldBytes& bytes) {
  if (std::byte* at = address(entity)) std::memcpy(at + field.offset, bytes.data(), sizeOf(field.type));
  if (listsChanges_) noteChange(entity);
}

void Component::writeAdditiveOutput(Entity entity, const HostField& field, float offset) {
  const HostField output{.component = this, .offset = *field.additiveOutput};
  write(entity, FieldRun::of(output), {offset});
}

void Component::noteChange(Entity entity) {
  if (!noted_.empty() && noted_.back() == entity) return;
  if (noted_.size() == noted_.capacity()) {
    // An entity can be written many times in a tick. Only more entities make the list grow.
    sortUnique(noted_);
    noted_.reserve(2 * noted_.size());
  }
  noted_.push_back(entity);
}

void Component::reserveChanges(Room& room, std::size_t entities) {
  room.make(noted_, 2 * entities);
  room.make(published_, 2 * entities);
}

void Component::publishChanges() {
  sortUnique(noted_);
  published_.swap(noted_);
  noted_.clear();
}

Component& Host::component(std::string_view name) {
  Component* known = find(name);
  return known != nullptr ? *known : components_.try_emplace(std::string(name), name, fields_).first->second;
}

Component* Host::find(std::string_view name) {
  const auto found = components_.find(name);
  return found != components_.end() ? &found->second : nullptr;
}

const Component* Host::find(std::string_view name) const { return const_cast<Host*>(this)->find(name); }

void Host::bind(Component& component, Storage storage, std::span<const Field> fields, const BindOptions& options) {
  component.bind(std::move(storage), fields, options);
  std::erase(listing_, &component);
  if (options.listChanges) listing_.push_back(&component);
  ++version_;
}

Extern& Host::supply(std::string_view name) {
  const auto found = std::find_if(externs_.begin(), externs_.end(), [&](const Extern& it) { return it.name == name; });
  return found != externs_.end() ? *found : externs_.emplace_back(Extern{.name = externNames_.emplace_back(name)});
}

}  // namespace tween::detail

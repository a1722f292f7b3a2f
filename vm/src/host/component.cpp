#include "host/component.hpp"

#include <algorithm>
#include <limits>

#include "format/sort.hpp"
#include "timeline/program_data.hpp"

namespace tween::detail {
namespace {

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
  if (!std::is_sorted(entities.begin(), entities.end())) format::sort(entities);
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
}

/// Null, or what is wrong with a field in an array.
const char* misfit(const StridedArray& array, std::size_t offset, FieldType type, std::optional<std::size_t> output) {
  if (array.data == nullptr && array.count > 0) return "is in an array that has items but no address";
  const auto fits = [&](std::size_t at, std::size_t size) { return at <= array.stride && size <= array.stride - at; };
  if (array.count == 0 || (fits(offset, sizeOf(type)) && (!output || fits(*output, sizeof(float))))) return nullptr;
  return "does not lie within the array's stride";
}

/// How much further each field lies in the second layout than in the first, if that is all that differs. It wraps
/// round.
std::optional<std::size_t> shiftBetween(std::span<const Field> first, std::span<const Field> second) {
  if (first.size() != second.size()) return std::nullopt;
  std::optional<std::size_t> shift;
  for (const Field& a : first) {
    const auto b = std::ranges::find(second, a.name, &Field::name);
    if (b == second.end() || b->type != a.type) return std::nullopt;
    shift = shift.value_or(b->offset - a.offset);
    if (b->offset != a.offset + *shift || b->additiveOutput.has_value() != a.additiveOutput.has_value() ||
        b->additiveOutput.value_or(*shift) != a.additiveOutput.value_or(0) + *shift)
      return std::nullopt;
  }
  return shift.value_or(0);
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

const Field* Component::Array::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found != fields.end() ? &*found : nullptr;
}

Result<> Component::checkArray(const StridedArray& array, std::span<const Field> fields, Entity first) const {
  for (const Field& field : fields) {
    if (const char* fault = misfit(array, field.offset, field.type, field.additiveOutput))
      return badField(name_, field.name, fault);
  }
  for (const Array& other : arrays_) {
    if (other.first == first) continue;
    if (other.first < first ? first - other.first < other.items.count : other.first - first < array.count) {
      return Error(ErrorCode::kInvalidArgument, "the arrays of " + inQuotes(name_) + " from the entities " +
                                                    std::to_string(first) + " and " + std::to_string(other.first) +
                                                    " overlap");
    }
    const auto hasOutput = [](const Field& it) { return it.additiveOutput.has_value(); };
    if ((std::ranges::any_of(fields, hasOutput) || std::ranges::any_of(other.fields, hasOutput)) &&
        !shiftBetween(other.fields, fields))
      return Error(ErrorCode::kInvalidArgument,
                   "with an additive output, the arrays of " + inQuotes(name_) + " need one layout");
  }
  return {};
}

Result<> Component::check(const Storage& storage, std::span<const Field> fields, Entity first) const {
  const auto* callback = std::get_if<AddressCallback>(&storage);
  const auto* accessors = std::get_if<Accessors>(&storage);
  if ((callback != nullptr && !*callback) || (accessors != nullptr && !(accessors->get && accessors->set))) {
    return Error(ErrorCode::kInvalidArgument, "the component " + inQuotes(name_) + " is given an empty function");
  }
  for (const Field& field : fields) {
    const auto isTwin = [&](const Field& other) { return other.name == field.name; };
    if (std::any_of(fields.data(), &field, isTwin)) return badField(name_, field.name, "is given twice");
    if (field.type > FieldType::kColor8)
      return badField(name_, field.name,
                      "is of no known type, or of one that does not fit its member, or lies outside its struct");
  }
  if (const auto* items = std::get_if<StridedArray>(&storage)) return checkArray(*items, fields, first);
  if (first == 0) return {};
  return Error(ErrorCode::kInvalidArgument, "'first' is for arrays, and " + inQuotes(name_) + " is given functions");
}

bool Component::keeps(const HostField& field, const Storage& storage, Entity first) const {
  return std::holds_alternative<StridedArray>(storage) && std::ranges::any_of(arrays_, [&](const Array& it) {
           return it.first != first && it.find(field.name) != nullptr;
         });
}

void Component::layOut(std::span<const Field> fields) {
  isUniform_ = true;
  for (Array& array : arrays_) {
    const std::optional<std::size_t> shift = shiftBetween(fields, array.fields);
    isUniform_ = isUniform_ && shift;
    array.shift = shift.value_or(0);
  }
  for (auto& [name, known] : fields_) known.isBound = false;
  const auto take = [&](const Field& given) {
    HostField& bound = field(given.name);
    bound.isBound = true;
    bound.type = isUniform_ ? given.type : FieldType::kFloat;
    bound.offset = isUniform_ ? given.offset : 0;
    bound.additiveOutput = given.additiveOutput;
  };
  std::ranges::for_each(fields, take);
  for (std::size_t i = 0; !isUniform_ && i < arrays_.size(); ++i) std::ranges::for_each(arrays_[i].fields, take);
  items_ = isUniform_ && !arrays_.empty() && arrays_[0].first == 0 ? arrays_[0].items : StridedArray();
}

void Component::bind(Storage storage, std::span<const Field> fields, const BindOptions& options) {
  storage_ = std::move(storage);
  const auto* items = std::get_if<StridedArray>(&storage_);
  std::erase_if(arrays_, [&](const Array& it) { return items == nullptr || it.first == options.first; });
  listsChanges_ = options.listChanges || (listsChanges_ && !arrays_.empty());
  if (items != nullptr) {
    Array added{options.first, *items, {fields.begin(), fields.end()}};
    for (Field& it : added.fields) it.name = field(it.name).name;
    arrays_.insert(std::ranges::upper_bound(arrays_, options.first, {}, &Array::first), std::move(added));
  }
  layOut(items != nullptr ? arrays_[0].fields : fields);
  if (!listsChanges_) {
    noted_.clear();
    published_.clear();
  }
}

Result<> Component::rebind(StridedArray array, Entity first) {
  const auto found = std::ranges::find(arrays_, first, &Array::first);
  if (found == arrays_.end()) {
    return Error(ErrorCode::kUnbound, "the component " + inQuotes(name_) + " is not bound to an array" +
                                          (arrays_.empty() ? "" : " from the entity " + std::to_string(first)));
  }
  if (Result<> fits = checkArray(array, found->fields, first); !fits) return fits;
  found->items = array;
  if (isUniform_ && first == 0) items_ = array;
  return {};
}

const Component::Array* Component::arrayOf(Entity entity) const {
  const auto next = std::ranges::upper_bound(arrays_, entity, {}, &Array::first);
  return next != arrays_.begin() && entity - next[-1].first < next[-1].items.count ? &next[-1] : nullptr;
}

const HostField* Component::findMissing(Entity entity, const FieldRun& run) const {
  const Array* const array = arrayOf(entity);
  for (const HostField* field : run.all()) {
    if (array != nullptr && array->find(field->name) == nullptr) return field;
  }
  return nullptr;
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
  if (const Array* array = arrayOf(entity)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie before the array, until a field's offset is added.
    return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(array->address(entity)) + array->shift);
  }
  void* at = nullptr;
  if (const auto* callback = std::get_if<AddressCallback>(&storage_)) (*callback)({&entity, 1}, {&at, 1});
  return static_cast<std::byte*>(at);
}

template <class Visit>
bool Component::forEachInArray(Entity entity, const FieldRun& run, Visit visit) const {
  const Array* const array = arrayOf(entity);
  for (std::size_t i = 0; i < run.width; ++i) {
    const Field* const field = array != nullptr ? array->find(run.fields[i]->name) : nullptr;
    if (field == nullptr) return false;
    visit(i, array->address(entity) + field->offset, field->type);
  }
  return true;
}

bool Component::readByAccessor(Entity entity, const FieldRun& run, Parts& values) const {
  if (!isUniform_) {
    return forEachInArray(
        entity, run, [&](std::size_t i, const std::byte* at, FieldType type) { values[i] = loadConverted(at, type); });
  }
  for (std::size_t i = 0; i < run.width; ++i) {
    const std::optional<float> value = std::get_if<Accessors>(&storage_)->get(entity, run.fields[i]->offset);
    if (!value) return false;
    values[i] = *value;
  }
  return true;
}

bool Component::writeByAccessor(Entity entity, const FieldRun& run, const Parts& values) const {
  if (!isUniform_) {
    return forEachInArray(entity, run,
                          [&](std::size_t i, std::byte* at, FieldType type) { storeConverted(at, type, values[i]); });
  }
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
  if (component.listsChanges()) listing_.push_back(&component);
  hasGaps_ = hasGaps_ || component.hasGaps();
  ++version_;
}

Extern& Host::supply(std::string_view name) {
  const auto found = std::find_if(externs_.begin(), externs_.end(), [&](const Extern& it) { return it.name == name; });
  return found != externs_.end() ? *found : externs_.emplace_back(Extern{.name = externNames_.emplace_back(name)});
}

}  // namespace tween::detail

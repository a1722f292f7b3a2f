#include "scene_host.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tween::test {
namespace {

/// Where each component's fields begin, and where the last one's end.
constexpr std::array<std::size_t, 4> kFirstFields{0, 5, 9, SceneHost::kFields};
constexpr std::array<std::string_view, SceneHost::kFields> kNames{
    "x", "y", "rotation", "scaleX", "scaleY", "r",  "g",      "b",      "a",     "x",
    "y", "z", "qx",       "qy",     "qz",     "qw", "scaleX", "scaleY", "scaleZ"};
constexpr std::array<float, SceneHost::kFields> kDefaults{0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
constexpr float kGapValue = 12345;

template <class T>
double load(const std::byte* address) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  return static_cast<double>(value);
}

template <class T>
void store(std::byte* address, double number) {
  const auto value = static_cast<T>(number);
  std::memcpy(address, &value, sizeof value);
}

}  // namespace

SceneHost::SceneHost(std::uint64_t seed, Features features, std::size_t count, const Config& config) : config_(config) {
  Random random(seed);
  options_.listChanges = random.oneIn(2);
  // Half of all scenes have plain arrays of floats, which is what the VM has its quickest ways for.
  const bool isPlain = random.oneIn(2);
  for (std::size_t component = 0; component < kComponents.size(); ++component)
    layOut(random, isPlain ? 0 : features, component);
  takeRoom(sizeof(double));
  grow(count);
  replaceVm();
}

std::size_t SceneHost::takeRoom(std::size_t size) {
  stride_ = (stride_ + size - 1) / size * size + size;
  return stride_ - size;
}

void SceneHost::layOut(Random& random, Features features, std::size_t component) {
  const auto has = [&](Feature feature, int odds) { return random.oneIn(odds) && (features & feature) != 0; };
  const Storage other = random.pick({Storage::kCallback, Storage::kCallback, Storage::kAccessors});
  storages_[component] = has(kStorages, 2) ? other : Storage::kArray;
  const bool hasAddresses = storages_[component] != Storage::kAccessors;
  const bool hasDoubles = has(kFieldTypes, 5) && hasAddresses;
  const bool hasIntegers = has(kFieldTypes, 4) && hasAddresses;
  const bool hasOutputs = has(kAdditiveOutputs, 4) && hasAddresses;
  const bool hasGaps = has(kStorages, 3);
  const std::size_t first = kFirstFields[component];
  for (std::size_t i = first; i < kFirstFields[component + 1]; ++i) {
    const bool isPosition = component != 1 && i < first + 2;
    if (random.oneIn(3) && hasGaps) gaps_.push_back(takeRoom(sizeof(float)));
    if (hasIntegers && component == 1) {
      fields_[i] = {kNames[i], takeRoom(1), FieldType::kColor8};
    } else if (hasIntegers && isPosition) {
      fields_[i] = {kNames[i], takeRoom(sizeof(std::int16_t)), FieldType::kInt16};
    } else if (hasDoubles) {
      fields_[i] = {kNames[i], takeRoom(sizeof(double)), FieldType::kDouble};
    } else {
      fields_[i] = {kNames[i], takeRoom(sizeof(float))};
    }
  }
  for (std::size_t i = first; hasOutputs && i < first + 2; ++i) fields_[i].additiveOutput = takeRoom(sizeof(float));
}

void SceneHost::replaceVm() {
  world_ = std::make_unique<World>(1, config_);
  for (std::size_t component = 0; component < kComponents.size(); ++component) bind(component);
}

void SceneHost::bind(std::size_t component) {
  const char* name = kComponents[component];
  const std::size_t first = kFirstFields[component];
  const std::size_t width = kFirstFields[component + 1] - first;
  const std::span<const Field> fields = std::span(fields_).subspan(first, width);
  if (storages_[component] == Storage::kArray) return vm().bind(name, array(), fields, options_).value();
  if (storages_[component] == Storage::kCallback) {
    const AddressCallback find = [this](std::span<const Entity> entities, std::span<void*> addresses) {
      for (std::size_t i = 0; i < entities.size(); ++i)
        addresses[i] = isAlive(entities[i]) ? &memory_[entities[i] * stride_] : nullptr;
    };
    return vm().bind(name, find, fields, options_).value();
  }
  const auto get = [this, first](Entity entity, std::size_t field) -> std::optional<float> {
    if (!isAlive(entity)) return std::nullopt;
    return static_cast<float>(read(entity, fields_[first + field].offset, FieldType::kFloat));
  };
  const auto set = [this, first](Entity entity, std::size_t field, float value) {
    if (isAlive(entity)) write(entity, first + field, static_cast<double>(value));
    return isAlive(entity);
  };
  vm().bind(name, Accessors{get, set}, std::span(kNames).subspan(first, width), options_).value();
}

void SceneHost::grow(std::size_t more) {
  std::vector<std::byte> moved((count() + more) * stride_);
  std::copy(memory_.begin(), memory_.end(), moved.begin());
  memory_ = std::move(moved);
  isDead_.resize(count() + more);
  for (Entity entity = count() - more; entity < count(); ++entity) reset(entity);
  for (std::size_t component = 0; world_ != nullptr && component < kComponents.size(); ++component) {
    if (storages_[component] == Storage::kArray) vm().rebind(kComponents[component], array()).value();
  }
}

void SceneHost::reset(Entity entity) {
  isDead_[entity] = false;
  std::byte* bytes = &memory_[entity * stride_];
  std::fill_n(bytes, stride_, std::byte{});
  for (std::size_t field = 0; field < kFields; ++field) write(entity, field, static_cast<double>(kDefaults[field]));
  for (const std::size_t gap : gaps_) store<float>(bytes + gap, static_cast<double>(kGapValue));
}

void SceneHost::write(Entity entity, std::size_t field, double value) {
  std::byte* address = &memory_[entity * stride_ + fields_[field].offset];
  switch (fields_[field].type) {
    case FieldType::kDouble: return store<double>(address, value);
    case FieldType::kInt16: return store<std::int16_t>(address, value);
    case FieldType::kColor8: return store<std::uint8_t>(address, 255 * std::clamp(value, 0.0, 1.0));
    default: return store<float>(address, value);
  }
}

double SceneHost::read(Entity entity, std::size_t offset, FieldType type) const {
  const std::byte* address = &memory_[entity * stride_ + offset];
  switch (type) {
    case FieldType::kDouble: return load<double>(address);
    case FieldType::kInt16: return load<std::int16_t>(address);
    case FieldType::kColor8: return load<std::uint8_t>(address);
    default: return load<float>(address);
  }
}

void SceneHost::describeBindings(SceneLog& log) const {
  constexpr std::array kStorageNames{"an array", "a callback", "accessors"};
  for (std::size_t component = 0; component < kComponents.size(); ++component) {
    log.put("> bind", kComponents[component], "to", kStorageNames[static_cast<std::size_t>(storages_[component])]);
    for (std::size_t i = kFirstFields[component]; i < kFirstFields[component + 1]; ++i) {
      const Field& field = fields_[i];
      if (field.type != FieldType::kFloat) log.put(field.name, field.type == FieldType::kDouble ? "double" : "integer");
      if (field.additiveOutput) log.put(field.name, "output");
    }
    log.line(options_.listChanges ? "listing changes" : "");
  }
}

void SceneHost::describe(Entity entity, SceneLog& log) const {
  bool isFinite = true;
  const auto put = [&](double value) {
    isFinite = isFinite && std::isfinite(value);
    log.put(value);
  };
  for (const Field& field : fields_) put(read(entity, field.offset, field.type));
  for (const Field& field : fields_) {
    if (field.additiveOutput) put(read(entity, *field.additiveOutput, FieldType::kFloat));
  }
  log.line();
  if (!isFinite) log.reportFault("a field is not finite");
  for (const std::size_t gap : gaps_) {
    if (read(entity, gap, FieldType::kFloat) != static_cast<double>(kGapValue))
      log.reportFault("bytes between the fields were written");
  }
}

}  // namespace tween::test

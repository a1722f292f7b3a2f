#include <limits>
#include <random>
#include <type_traits>
#include <utility>

#include "format/serialize.hpp"
#include "persist/snapshot_format.hpp"
#include "targets.hpp"

namespace tween::fuzz {
namespace {

/// An archive that counts the members it is handed, and changes one of them.
class Forger {
 public:
  Forger(std::uint32_t version, std::mt19937_64& random, std::size_t chosen)
      : version_(version), random_(random), chosen_(chosen) {}

  template <class... T>
  void operator()(T&... values) {
    (visit(values), ...);
  }
  bool require(bool condition) { return canBeWritten_ = canBeWritten_ && condition; }

  [[nodiscard]] std::uint32_t version() const { return version_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool canBeWritten() const { return canBeWritten_; }

 private:
  template <class T>
  void visit(T& value) {
    if constexpr (std::is_class_v<T>) {
      transfer(*this, value);
    } else if (count_++ == chosen_) {
      value = changed(value);
    }
  }

  template <class T>
  void visit(std::vector<T>& items) {
    if (count_++ == chosen_) rearrange(items);
    for (T& item : items) visit(item);
  }

  void visit(std::string& text) {
    if (count_++ == chosen_) rearrange(text);
  }

  /// The keys of a clip.
  void visit(std::span<const std::uint8_t>& view) {
    if (count_++ != chosen_ || view.empty()) return;
    keys_.assign(view.begin(), view.end());
    keys_[random_() % keys_.size()] ^= static_cast<std::uint8_t>(1U << random_() % 8);
    view = keys_;
  }

  template <class List>
  void rearrange(List& items) {
    if (items.empty()) return items.resize(1);
    const auto first = items.begin() + random_() % items.size();
    const auto second = items.begin() + random_() % items.size();
    switch (random_() % 4) {
      case 0: items.erase(first); break;
      case 1: items.insert(first, typename List::value_type(*second)); break;
      case 2: items.push_back(typename List::value_type(*second)); break;
      default: std::iter_swap(first, second);
    }
  }

  template <class T>
  T changed(T value) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, bool>) {
      return !value;
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(changed(static_cast<std::underlying_type_t<T>>(value)));
    } else if constexpr (std::is_floating_point_v<T>) {
      return oneOf<T>(random_, {0, 1, -value, value / 2, value * 1e9F, Limits::max(), Limits::denorm_min(),
                                Limits::infinity(), Limits::quiet_NaN()});
    } else {
      const auto wide = static_cast<std::uint64_t>(value);
      const auto most = static_cast<std::uint64_t>(Limits::max());
      const std::uint64_t bit = std::uint64_t{1} << random_() % (8 * sizeof(T));
      return static_cast<T>(oneOf<std::uint64_t>(
          random_, {0, random_() % 8, wide + 1, wide - 1, wide / 2, wide * 2, 0 - wide, wide ^ bit, bit, most, ~most}));
    }
  }

  std::vector<std::uint8_t> keys_;
  std::uint32_t version_;
  std::mt19937_64& random_;
  std::size_t chosen_;
  std::size_t count_ = 0;
  bool canBeWritten_ = true;
};

template <class Structure>
bool decode(Bytes contents, std::uint32_t version, Structure& structure) {
  format::Reader reader({contents, version});
  reader(structure);
  return reader.finished();
}

template <class Structure>
std::uint32_t versionOf(Bytes contents, std::uint32_t latest) {
  for (std::uint32_t version = 1; version < latest; ++version) {
    Structure structure;
    if (decode(contents, version, structure)) return version;
  }
  return latest;
}

template <class Structure>
std::string forge(Bytes contents, std::uint32_t version, std::uint32_t latest, unsigned seed) {
  Structure structure;
  if (!decode(contents, version, structure)) return std::string(asText(contents));
  // Some change their version, and so gain or lose the members that later versions add.
  if (seed % 7 == 0) version = version % latest + 1;
  std::mt19937_64 random(seed);
  Forger counter(version, random, std::numeric_limits<std::size_t>::max());
  counter(structure);
  do {
    Forger forger(version, random, random() % counter.count());
    forger(structure);
    if (!forger.canBeWritten()) return std::string(asText(contents));
  } while (random() % 4 == 0);

  format::Writer writer(version);
  writer(structure);
  return std::string(asText(writer.bytes()));
}

}  // namespace

std::uint32_t snapshotVersionOf(Bytes contents) {
  return versionOf<detail::Snapshot>(contents, detail::kSnapshotEnvelope.version);
}
std::uint32_t bytecodeVersionOf(Bytes contents) {
  return versionOf<format::Module>(contents, format::kBytecodeVersion);
}

std::string forgeBytecode(Bytes input, unsigned seed) {
  return forge<format::Module>(input, bytecodeVersionOf(input), format::kBytecodeVersion, seed);
}

std::string forgeSnapshot(Bytes input, unsigned seed) {
  const std::size_t prefix = programPrefix(input);
  const Bytes contents = input.subspan(prefix);
  return std::string(asText(input.first(prefix))) +
         forge<detail::Snapshot>(contents, snapshotVersionOf(contents), detail::kSnapshotEnvelope.version, seed);
}

}  // namespace tween::fuzz

#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tween::fuzz {

using Bytes = std::span<const std::uint8_t>;

// Each takes any bytes at all, and aborts if a promise is broken. It returns whether the input was accepted, and so got
// past the parser or the verifier.

/// Compiles source. Whatever compiles must verify and play.
bool fuzzSource(Bytes input);
/// Formats source, and asks an editor's questions about it.
bool fuzzEditor(Bytes input);
/// Parses and runs a scene.
bool fuzzScene(Bytes input);
/// Puts a correct envelope around the contents of a .twb, loads it and plays it.
bool fuzzBytecode(Bytes input);
/// The input is a whole .twb and then the contents of a snapshot, which is given a correct envelope and restored.
bool fuzzSnapshot(Bytes input);

// Most changes to the bytes of a file only keep it from decoding. These decode an input, change a few of its numbers or
// lists, and encode it again, so that it is the verifier that has to judge it. An input that does not decode stays as
// it is.

std::string forgeBytecode(Bytes input, unsigned seed);
std::string forgeSnapshot(Bytes input, unsigned seed);

struct Target {
  std::string_view name;
  bool (*run)(Bytes input);
  /// Null for text.
  std::string (*forge)(Bytes input, unsigned seed) = nullptr;
};

inline constexpr std::array<Target, 5> kTargets{{{"source", fuzzSource},
                                                 {"editor", fuzzEditor},
                                                 {"scene", fuzzScene},
                                                 {"bytecode", fuzzBytecode, forgeBytecode},
                                                 {"snapshot", fuzzSnapshot, forgeSnapshot}}};

/// How many bytes at the start of an input of fuzzSnapshot are its program.
std::size_t programPrefix(Bytes input);
/// The version of the envelope for the contents of a snapshot: the first that they decode as, or else the latest.
std::uint32_t snapshotVersionOf(Bytes contents);
std::uint32_t bytecodeVersionOf(Bytes contents);

/// Inputs that the target accepts, made from the files of examplePrograms and their scenes.
std::vector<std::string> seedsFor(std::string_view target);

/// Prints the promise and aborts, unless it holds.
void require(bool holds, std::string_view promise);

template <class T>
T oneOf(auto& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes asBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace tween::fuzz

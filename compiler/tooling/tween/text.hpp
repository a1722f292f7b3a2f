#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tween/result.hpp"

// Reading source as people save it, for the compiler and for formats that go with it, such as scenes.

namespace tween {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;

/// A file's bytes. The error gives the reason without the path: "there is no such file". It stops reading, and fails,
/// past kMaxSourceBytes.
Result<std::string> readSource(const std::filesystem::path& path);

/// UTF-8 with "\n" line ends and no BOM, from UTF-8 or from UTF-16 with a BOM. Bytes that are not UTF-8 are taken as
/// Windows-1252, and outside quotes no-break and other wide spaces become plain ones. Each character keeps its line
/// and column. Fails past kMaxSourceBytes, and on what is not text.
Result<std::string> decodeText(std::string_view bytes);

/// The double nearest to a decimal number that is the whole of `text`, in any locale: 0 or infinity if it is out of
/// range.
std::optional<double> readNumber(std::string_view text);

/// The text of a file of the standard library, named as it is imported ("std/ui"), or of "prelude". Empty if there is
/// no such file.
std::string_view standardSource(std::string_view name);

}  // namespace tween

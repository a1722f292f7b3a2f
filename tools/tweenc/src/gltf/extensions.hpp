#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace tweenc::gltf {

/// Throws BadModel unless the importer knows an extension that the file requires, or can tell that it has no bearing
/// on the keys.
void checkRequiredExtension(const nlohmann::json& file, const std::string& name);

}  // namespace tweenc::gltf

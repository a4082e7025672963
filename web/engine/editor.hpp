#pragma once

// What an editor needs, as the JSON that web/src/engine/protocol.ts describes.

#include <string>

#include "message.hpp"

namespace oddsworth::web {

std::string outlineOf(const Folder& folder);
std::string listReference();
std::string listExamples();

}  // namespace oddsworth::web

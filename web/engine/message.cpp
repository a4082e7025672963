#include "message.hpp"

#include <emscripten.h>

#include <filesystem>
#include <stdexcept>

// clang-format off
EM_JS(void, sendToScript, (const char* kind, const char* text, std::size_t bytes), {
  Module.receive(UTF8ToString(kind), HEAPU8.subarray(text, text + bytes));
})
// clang-format on
EM_JS_DEPS(message, "$UTF8ToString")

namespace oddsworth::web {

FileReader Folder::reader(std::set<std::string>* missing) const {
  return [this, missing](const std::string& from, const std::string& path) -> std::optional<Source> {
    // A bundled module keeps its own table.
    if (path.starts_with('<')) return std::nullopt;
    const std::filesystem::path beside =
        (std::filesystem::path(from == source.name ? "" : from).parent_path() / path).lexically_normal();
    const auto swap = data.find(path);
    auto found = files.find(swap != data.end() ? swap->second : beside.string());
    // A file that is dropped on a page has lost its folder.
    if (found == files.end() && swap == data.end()) found = files.find(beside.filename().string());
    if (found != files.end()) return Source{found->first, found->second};
    if (missing != nullptr) missing->insert(path);
    return std::nullopt;
  };
}

std::string Message::takeText() {
  if (parts_.empty()) throw std::logic_error("a request to the engine is cut short");
  std::string text = std::move(parts_.front());
  parts_.pop_front();
  return text;
}

Folder Message::takeFolder() {
  Folder folder{{takeText(), takeText(), static_cast<Dialect>(takeCount())}};
  for (auto* pairs : {&folder.files, &folder.data}) {
    for (std::size_t left = takeCount(); left > 0; --left) {
      const std::string name = takeText();
      (*pairs)[name] = takeText();
    }
  }
  return folder;
}

void send(const char* kind, std::string_view text) { sendToScript(kind, text.data(), text.size()); }

}  // namespace oddsworth::web

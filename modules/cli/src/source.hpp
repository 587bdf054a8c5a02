#pragma once

#include "command.hpp"

#include <carom/formats/files.hpp>
#include <carom/formats/physics_editor.hpp>

namespace carom::cli {

/// A file of any format, as `import` and `view` are given it.
struct Source {
    std::filesystem::path file;
    std::string body;
    std::optional<PixelSize> size;
    bool materials = false;
    std::filesystem::path project;

    /// They point into this.
    [[nodiscard]] std::vector<Option> options();
    /// Warns of options that mean nothing for the format.
    [[nodiscard]] FileFormat format() const;
    [[nodiscard]] PhysicsEditorChoice choice() const;
    [[nodiscard]] LoadOptions loadOptions() const;
};

/// Throws Error if writing `output` would replace `input`.
void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output);

} // namespace carom::cli

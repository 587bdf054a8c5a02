#pragma once

#include "command.hpp"

#include <carom/core/file_watch.hpp>
#include <carom/formats/atlas.hpp>
#include <carom/formats/files.hpp>
#include <carom/formats/ldtk.hpp>
#include <carom/formats/physics_editor.hpp>

namespace carom::cli {

/// A file of any format, as `import` and `view` are given it.
struct Source {
    std::filesystem::path file;
    std::string body;
    std::optional<PixelSize> size;
    bool materials = false;
    std::filesystem::path project;
    std::string level;
    std::string roles;
    bool inWorld = false;
    FileWatch* filesRead = nullptr; ///< If set, it is given every file that loadOptions() opens.

    /// They point into this.
    [[nodiscard]] std::vector<Option> options();
    /// Warns of options that mean nothing for the format.
    [[nodiscard]] FileFormat format() const;
    [[nodiscard]] PhysicsEditorChoice choice() const;
    [[nodiscard]] LdtkChoice ldtkChoice() const;
    /// They refuse to read `output`, which is about to be replaced. They point into this.
    [[nodiscard]] LoadOptions loadOptions(const std::filesystem::path& output) const;
};

/// Throws Error if writing `output` would replace `input`.
void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output);

} // namespace carom::cli

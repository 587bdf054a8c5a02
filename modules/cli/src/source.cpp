#include "source.hpp"

#include "images.hpp"

namespace carom::cli {

std::vector<Option> Source::options() {
    return {{"FILE", "A hitbox or scene file, a Tiled map, or an Aseprite or PhysicsEditor export", &file, true},
            {"--body", "PhysicsEditor: which body, if the export has several", &body},
            {"--size", "PhysicsEditor: the image's size, which puts the origin at the image's top left", &size},
            {"--materials", "PhysicsEditor: keep the friction, restitution and density of each fixture", &materials},
            {"--project", "Tiled: the project file, whose classes give defaults to properties", &project}};
}

FileFormat Source::format() const {
    const FileFormat found = formatOf(file, loadOptions());
    if (found != FileFormat::PhysicsEditor && (size || !body.empty()))
        warn("--body and --size are ignored, since " + file.string() + " is not a PhysicsEditor export");
    return found;
}

PhysicsEditorChoice Source::choice() const {
    PhysicsEditorChoice chosen{.body = body, .materials = materials};
    if (size)
        chosen.imageSize = Vec2{static_cast<float>(size->width), static_cast<float>(size->height)};
    return chosen;
}

LoadOptions Source::loadOptions() const {
    LoadOptions given = cli::loadOptions();
    given.tiledProject = project;
    return given;
}

void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output) {
    std::error_code ignored;
    if (std::filesystem::equivalent(input, output, ignored))
        throw Error(output.string() + ": the output would replace an input; give -o another name");
}

} // namespace carom::cli

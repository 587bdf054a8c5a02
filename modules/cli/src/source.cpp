#include "source.hpp"

#include "images.hpp"

#include <sstream>

namespace carom::cli {

std::vector<Option> Source::options() {
    return {{"FILE", "A hitbox or scene file, or a file of Aseprite, Tiled, LDtk, TexturePacker or PhysicsEditor",
             &file, true},
            {"--body", "PhysicsEditor: which body, if the export has several. An atlas: which sprite", &body},
            {"--size", "PhysicsEditor: the image's size, which puts the origin at the image's top left", &size},
            {"--materials", "PhysicsEditor: keep the friction, restitution and density of each fixture", &materials},
            {"--project", "Tiled: the project file, whose classes give defaults to properties", &project},
            {"--level", "LDtk: which level, if the project has several", &level},
            {"--roles", "LDtk: roles for values, layers and entities, as in ladder=sensor,grass=none", &roles},
            {"--in-world", "LDtk: put the level at its place in its world, and not at (0, 0)", &inWorld}};
}

FileFormat Source::format() const {
    const FileFormat found = formatOf(file, cli::loadOptions());
    const auto check = [&](bool isGiven, bool applies, const std::string& option, const std::string& kind) {
        if (isGiven && !applies)
            warn(option + " is ignored, since " + toUtf8(file) + " is not " + kind);
    };
    const bool isExport = found == FileFormat::PhysicsEditor;
    check(!body.empty(), isExport || found == FileFormat::Atlas, "--body", "a PhysicsEditor export or an atlas");
    check(size.has_value(), isExport, "--size", "a PhysicsEditor export");
    check(materials, isExport, "--materials", "a PhysicsEditor export");
    check(!project.empty(), found == FileFormat::Tiled, "--project", "a Tiled map");
    check(!level.empty(), found == FileFormat::Ldtk, "--level", "an LDtk project");
    check(!roles.empty(), found == FileFormat::Ldtk, "--roles", "an LDtk project");
    check(inWorld, found == FileFormat::Ldtk, "--in-world", "an LDtk project");
    return found;
}

LdtkChoice Source::ldtkChoice() const {
    const std::map<std::string, Role> words{{"solid", Role::Solid},
                                            {"sensor", Role::Sensor},
                                            {"hit", Role::Hit},
                                            {"hurt", Role::Hurt},
                                            {"none", Role::None}};
    LdtkChoice chosen{.level = level, .inWorld = inWorld};
    std::istringstream list(roles);
    for (std::string item; std::getline(list >> std::ws, item, ',');) {
        const std::size_t equals = item.find('=');
        const auto word = equals != std::string::npos ? words.find(item.substr(equals + 1)) : words.end();
        if (word == words.end())
            throw Error("--roles: '" + item + "' is not a name, '=' and one of solid, sensor, hit, hurt and none");
        Role& role = chosen.roles[item.substr(0, equals)];
        role = role | word->second;
    }
    return chosen;
}

PhysicsEditorChoice Source::choice() const {
    PhysicsEditorChoice chosen{.body = body, .materials = materials};
    if (size)
        chosen.imageSize = Vec2{static_cast<float>(size->width), static_cast<float>(size->height)};
    return chosen;
}

LoadOptions Source::loadOptions(const std::filesystem::path& output) const {
    const auto noting = [this, output](auto read) {
        return [this, output, read](const std::filesystem::path& input) {
            refuseToOverwrite(input, output);
            if (filesRead != nullptr)
                filesRead->add(input);
            return read(input);
        };
    };
    return {noting(loadImage), warn, noting(readFile), project};
}

void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output) {
    std::error_code ignored;
    if (std::filesystem::equivalent(input, output, ignored))
        throw Error(toUtf8(output) + ": the output would replace an input; give -o another name");
}

} // namespace carom::cli

#include "command.hpp"
#include "images.hpp"
#include "source.hpp"

namespace carom::cli {
namespace {

ExitStatus convert(const Source& source, const std::filesystem::path& output) {
    refuseToOverwrite(source.file, output);
    const FileFormat format = source.format();
    if (format == FileFormat::Scene || format == FileFormat::Tiled)
        saveScene(output, loadScene(source.file, source.loadOptions()));
    else if (format == FileFormat::PhysicsEditor)
        saveHitbox(output, loadPhysicsEditor(source.file, source.choice(), loadOptions()));
    else
        saveHitbox(output, loadHitbox(source.file, loadOptions()));
    return ExitStatus::Success;
}

} // namespace

Command importCommand() {
    const auto source = std::make_shared<Source>();
    const auto output = std::make_shared<std::filesystem::path>();
    std::vector<Option> options = source->options();
    options.push_back({"-o,--output", "The hitbox or scene file to write", output.get(), true});
    return {"import", "Convert an Aseprite, Tiled or PhysicsEditor file to one of Carom's own",
            "The format is recognised by content. A Tiled map gives a scene file, an Aseprite export an animated\n"
            "hitbox file and a PhysicsEditor export a hitbox file. The output refers to no other file.\n\n"
            "Examples: carom import level.tmx -o level.scene.json\n"
            "          carom import shapes.plist --body crate --size 64x64 -o crate.hitbox.json",
            options, [source, output] { return convert(*source, *output); }};
}

} // namespace carom::cli

#include "command.hpp"
#include "images.hpp"
#include "source.hpp"

namespace carom::cli {
namespace {

ExitStatus convert(const Source& source, const std::filesystem::path& output) {
    refuseToOverwrite(source.file, output);
    const FileFormat format = source.format();
    const LoadOptions options = source.loadOptions(output);
    if (format == FileFormat::Scene || format == FileFormat::Tiled)
        saveScene(output, loadScene(source.file, options));
    else if (format == FileFormat::Ldtk)
        saveScene(output, loadLdtk(source.file, source.ldtkChoice(), options).scene);
    else if (format == FileFormat::PhysicsEditor)
        saveHitbox(output, loadPhysicsEditor(source.file, source.choice(), options));
    else if (format == FileFormat::Atlas && !source.body.empty())
        saveHitbox(output, loadAtlasSprite(source.file, source.body, options).hitbox);
    else
        saveHitbox(output, loadHitbox(source.file, options));
    return ExitStatus::Success;
}

} // namespace

Command importCommand() {
    const auto source = std::make_shared<Source>();
    const auto output = std::make_shared<std::filesystem::path>();
    std::vector<Option> options = source->options();
    options.push_back({"-o,--output", "The hitbox or scene file to write", output.get(), true});
    return {
        "import", "Convert an artist's file to one of Carom's own",
        "The format is recognised by content. A Tiled map or an LDtk level gives a scene file. An Aseprite file or\n"
        "export, a texture atlas or a PhysicsEditor export gives a hitbox file. The output refers to no other file.\n\n"
        "Examples: carom import level.tmx -o level.scene.json\n"
        "          carom import world.ldtk --level Cave -o cave.scene.json\n"
        "          carom import shapes.plist --body crate --size 64x64 -o crate.hitbox.json",
        options, [source, output] { return convert(*source, *output); }};
}

} // namespace carom::cli

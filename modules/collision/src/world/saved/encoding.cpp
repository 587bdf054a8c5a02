/// The order of a saved world's sections.
#include "geometry/check.hpp"
#include "world/saved/fields.hpp"

namespace carom::detail::saved {
namespace {

/// A hole in the table is written as a part with no name, which reads as its parent.
void writeParts(ByteWriter& writer, const PartTable& parts) {
    writer.count("parts", parts.all().size() - 1, limits::savedPieces);
    for (auto part = parts.all().begin() + 1; part != parts.all().end(); ++part) {
        PartRef parent = part->parent != nullptr ? part->parent : parts.root();
        std::string name{Part{&*part}.name()};
        writer.part("a part's parent", parent);
        writer.text("a part's name", name);
    }
}

/// A world that has had no other parts gets them under the same indices, up to the first hole.
void readParts(ByteReader& reader, PartTable& parts) {
    reader.parts = {parts.root()};
    std::size_t pathBytes = 0;
    for (std::size_t left = reader.count("parts", 0, limits::savedPieces); left > 0; --left) {
        PartRef parent = nullptr;
        std::string name;
        reader.part("a part's parent", parent);
        reader.text("a part's name", name);
        require(name.find('/') == std::string::npos, "a part's name has a \"/\"");
        pathBytes += parent->path.size() + name.size();
        checkRange("the length of all parts' paths", static_cast<double>(pathBytes), 0, limits::savedBytes);
        reader.parts.push_back(parts.child(parent, name));
    }
}

void checkForms(const SavedWorld& world) {
    double cells = 0;
    for (const SavedForm& form : world.forms) {
        require(form.hitbox < world.hitboxes.size(), "a body's hitbox is missing");
        if (form.tiles.empty())
            continue;
        const TileGrid* grid = gridIn(world.hitboxes[form.hitbox]);
        require(grid != nullptr, "a body with no grid has changed tiles");
        cells += static_cast<double>(grid->cells.size());
        checkRange("the number of cells in all changed grids", cells, 0, limits::fileCells);
        for (const ChangedTile& changed : form.tiles)
            require(changed.cell < grid->cells.size() && changed.tile <= grid->tiles.size(),
                    "a changed tile is not in its grid");
    }
}

/// A few bytes can ask for very large trees, so their size is added up before any is built.
void checkTrees(const SavedWorld& world) {
    double pieces = 0;
    const auto checkPlace = [&](std::size_t form) { require(form < world.forms.size(), "a body's form is missing"); };
    const auto addTree = [&](std::size_t form) {
        checkPlace(form);
        pieces += static_cast<double>(world.hitboxes.piecesOf(world.forms[form].hitbox));
    };
    for (std::size_t form = 0; form < world.forms.size(); ++form)
        addTree(form);
    for (const SavedBody& slot : world.bodies) {
        if (slot.form != none)
            slot.posing ? addTree(slot.form) : checkPlace(slot.form);
    }
    for (const SavedPose& pose : world.earlierPoses)
        checkPlace(pose.form);
    for (const SavedPassedFrame& passed : world.passedFrames) {
        addTree(passed.shown.form);
        checkPlace(passed.earlier.value_or(passed.shown).form);
    }
    checkRange("the number of pieces in all hitboxes", pieces, 0, limits::savedPieces);
}

void slotFields(Archive& io, SavedBody& slot) {
    io.whole("generation", slot.body.generation);
    io.place("form", slot.form);
    if (slot.form != none) {
        bodyFields(io, slot);
        bookkeepingFields(io, slot);
    }
}

void observableSections(Archive& io, SavedWorld& world) {
    const auto itsFields = [&](auto& item) { fields(io, item); };
    worldFields(io, world);
    io.list("forms", world.forms, itsFields, limits::savedPieces);
    checkForms(world);
    io.list(
        "bodies", world.bodies, [&](SavedBody& slot) { slotFields(io, slot); }, limits::bodies + 1);
    io.indices("free bodies", world.freeBodies);
    io.list("joints", world.joints, itsFields, limits::joints);
    io.indices("free joints", world.freeJoints);
    io.list("ignored pairs", world.ignored, itsFields);
    io.list("touches", world.touches, itsFields);
    io.list("strikes", world.strikes, itsFields);
    io.list("clashes", world.clashes, itsFields);
    io.list("characters", world.characters, itsFields);
    io.list("earlier poses", world.earlierPoses, itsFields);
    io.list("passed frames", world.passedFrames, itsFields);
    checkTrees(world);
    io.list("teleports", world.teleports, itsFields);
    io.indices("active bodies", world.active);
    const auto islandFields = [&](SavedIsland& island) { io.indices("sleeping bodies", island.bodies); };
    io.list("islands", world.islands, islandFields, world.bodies.size());
    io.list("regions to wake", world.wakeRegions, itsFields);
}

/// The set's contacts must lie in the order of its pairs, with no gaps.
void contactSection(Archive& io, ContactSet& set) {
    std::uint32_t next = 0;
    io.list("pairs in contact", set.pairs, [&](BodyPair& pair) {
        cacheFields(io, pair);
        pair.contacts = {next, next + static_cast<std::uint32_t>(io.count("contacts", pair.contacts.size(), none))};
        for (; next < pair.contacts.end; ++next)
            cacheFields(io, next < set.contacts.size() ? set.contacts[next] : set.contacts.emplace_back());
    });
}

/// They come last, so that a release which does not know their layout can simply stop.
void cacheSections(Archive& io, SavedWorld& world) {
    std::uint64_t layout = cacheLayout();
    io.whole("the caches' layout", layout);
    world.hasCaches = layout == cacheLayout();
    if (!world.hasCaches)
        return;
    for (SavedBody& slot : world.bodies) {
        if (slot.form != none)
            cacheFields(io, slot);
    }
    for (SavedJoint& slot : world.joints) {
        if (slot.joint.exists())
            cacheFields(io, slot);
    }
    contactSection(io, world.contacts);
    contactSection(io, world.woken);
    for (SavedIsland& island : world.islands)
        contactSection(io, island.contacts);
}

} // namespace

std::vector<std::byte> encode(SavedWorld& world, const PartTable& parts) {
    ByteWriter writer;
    writeParts(writer, parts);
    world.hitboxes.write(writer);
    observableSections(writer, world);
    cacheSections(writer, world);
    return writer.sealed(worldContent);
}

SavedWorld decode(std::span<const std::byte> bytes, PartTable& parts) {
    ByteReader reader{bytes, worldContent};
    SavedWorld world;
    readParts(reader, parts);
    world.hitboxes.read(reader);
    observableSections(reader, world);
    cacheSections(reader, world);
    if (world.hasCaches)
        reader.finish();
    return world;
}

} // namespace carom::detail::saved

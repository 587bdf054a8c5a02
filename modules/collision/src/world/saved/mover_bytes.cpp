/// Mover's calls that save it to bytes and load it.
#include "world/saved/bytes.hpp"
#include "world/world_data.hpp"

#include <carom/collision/mover.hpp>

namespace carom {
namespace detail::saved {
namespace {

constexpr Content moverContent{"CAROMMOV", "mover"};
constexpr Interval moverPlace = within(8.0 * limits::coordinate);

void settingsFields(Archive& io, MoverSettings& settings) {
    expectFields<MoverSettings, 8>();
    io.vector("up", settings.up);
    io.angle("maxSlope", settings.maxSlope);
    io.real("stepHeight", settings.stepHeight);
    io.real("snapDistance", settings.snapDistance);
    io.flag("pushes", settings.pushes);
    io.real("mass", settings.mass);
    io.real("strength", settings.strength);
    io.real("cornerCorrection", settings.cornerCorrection);
}

/// A part is saved as its path. When reading, `parts` is where to look that up.
void surfaceFields(Archive& io, Surface& surface, const PartTable* parts) {
    expectFields<Surface, 7>();
    io.handle("surface's body", surface.body);
    std::string path{surface.part.path()};
    io.text("surface's part", path);
    if (parts != nullptr) {
        const auto part = std::ranges::find(parts->all(), path, &Part::Data::path);
        if (part == parts->all().end())
            throw Error("the world has no part " + inQuotes(path) + "; load the world that was saved with it first");
        surface.part = Part{&*part};
    }
    io.vector("surface's point", surface.point, moverPlace);
    io.vector("surface's normal", surface.normal, within(1.01));
    io.vector("surface's velocity", surface.velocity);
    io.whole("surface's material", surface.material);
    io.cell("surface's cell", surface.cell);
}

void resultFields(Archive& io, MoveResult& result, const PartTable* parts) {
    expectFields<MoveResult, 6>();
    io.vector("last move", result.moved);
    io.vector("velocity", result.velocity);
    for (std::optional<Surface>* surface : {&result.floor, &result.wall, &result.ceiling})
        io.optional("surface", *surface, [&](Surface& met) { surfaceFields(io, met, parts); });
    io.flag("crushed", result.crushed);
}

void landmarkFields(Archive& io, Landmark& landmark) {
    expectFields<Landmark, 5>();
    io.handle("landmark's body", landmark.body);
    io.whole("landmark's part", landmark.part);
    io.whole("landmark's form", landmark.form);
    io.pose("landmark's pose", landmark.pose);
    io.transform("landmark's part frame", landmark.partFrame);
}

/// The memory is a cache: a mover without it finds its floor again in its next move.
void memoryFields(Archive& io, MoverMemory& memory) {
    expectFields<MoverMemory, 9>();
    expectFields<PushedBody, 3>();
    io.handle("body", memory.body);
    io.vector("position", memory.position, moverPlace);
    io.optional("free point", memory.freePoint, [&](Vec2& point) { io.vector("free point", point, moverPlace); });
    io.real("soles", memory.soles);
    io.real("sinking speed", memory.sinkSpeed);
    io.vector("belt", memory.belt);
    landmarkFields(io, memory.floor);
    for (Landmark& landmark : memory.nearby)
        landmarkFields(io, landmark);
    for (PushedBody& pushed : memory.pushed) {
        io.handle("pushed body", pushed.body);
        io.flag("pushed body resists", pushed.resists);
        io.real("pushed body's free speed", pushed.freeSpeed);
    }
}

/// Returns false, and leaves the memory alone, if that was saved in another layout.
bool memorySection(Archive& io, MoverMemory& memory) {
    Listing listing;
    MoverMemory blank;
    memoryFields(listing, blank);
    std::uint64_t layout = listing.layout();
    io.whole("the memory's layout", layout);
    if (layout != listing.layout())
        return false;
    memoryFields(io, memory);
    return true;
}

} // namespace
} // namespace detail::saved

std::vector<std::byte> Mover::toBytes() const {
    using namespace detail::saved;
    return attempt("saved", "mover", [&] {
        Mover copy = *this;
        ByteWriter writer;
        settingsFields(writer, copy.m_settings);
        resultFields(writer, copy.m_last, nullptr);
        memorySection(writer, copy.m_memory);
        return writer.sealed(moverContent);
    });
}

void Mover::loadBytes(const World& world, std::span<const std::byte> bytes) {
    using namespace detail::saved;
    *this = attempt("loaded", "mover", [&] {
        ByteReader reader{bytes, moverContent};
        MoverSettings given;
        settingsFields(reader, given);
        Mover loaded{given};
        resultFields(reader, loaded.m_last, &world.m_data->forms.parts());
        if (memorySection(reader, loaded.m_memory))
            reader.finish();
        return loaded;
    });
}

} // namespace carom

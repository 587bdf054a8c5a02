/// World's calls that save it to bytes and load it.
#include "world/saved/saved_world.hpp"
#include "world/world_data.hpp"

namespace carom {

std::vector<std::byte> World::toBytes() const {
    using namespace detail::saved;
    checkChangeable(m_data->state);
    m_data->rigs.place();
    return attempt("saved", "world", [&] {
        SavedWorld world = capture(m_data->state);
        world.settings = m_data->settings;
        return encode(world, m_data->forms.parts());
    });
}

void World::loadBytes(std::span<const std::byte> bytes) {
    using namespace detail::saved;
    Data& world = *m_data;
    checkChangeable(world.state);
    std::vector<bool> formerParts;
    for (const Part::Data& part : world.forms.parts().all())
        formerParts.push_back(part.parent != nullptr);
    detail::State state;
    WorldSettings settings;
    try {
        attempt("loaded", "world", [&] {
            const SavedWorld saved = decode(bytes, world.forms.parts());
            if (world.link.backend() != nullptr && saved.joints.size() > saved.freeJoints.size())
                detail::requireJoints(*world.link.backend());
            settings = saved.settings;
            state = rebuild(saved, world.forms);
        });
    } catch (...) {
        world.forms.purge();
        world.forms.parts().truncate(formerParts.size());
        world.forms.parts().release(formerParts);
        throw;
    }
    world.settings.sleep = settings.sleep;
    world.settings.hitWindow = settings.hitWindow;
    world.settings.substeps = settings.substeps;
    world.replaceState(state);
}

} // namespace carom

// A level of any editor while it is being read.
#pragma once

#include "document.hpp"

#include <carom/collision/world.hpp>
#include <carom/formats/tiled.hpp>

namespace carom::formats {

struct Picture {
    std::filesystem::path image;
    Rect source;
    std::optional<Rgba> transparentColor{};
};

/// Its last layer is the one at hand.
class LevelDraft {
public:
    explicit LevelDraft(Pictures wanted) : pictures(wanted) {}
    /// For more pictures of a map that has been read. It starts with that map's images alone.
    explicit LevelDraft(const TiledMap& read);

    /// Its index in the scene. Throws Error, at `source`, for a body that no world would take.
    std::size_t addBody(BodyDef body, const Value& source);
    /// Likewise, between bodies that were added.
    std::size_t addJoint(SceneJoint joint, const Value& source);
    void addIgnoredPair(IgnoredPair pair, const Value& source);
    /// A sprite that is not yet placed.
    [[nodiscard]] TiledSprite spriteOf(const Picture& picture);
    void claimSprite(const Value& wantedBy);

    Pictures pictures;
    TiledMap map;

private:
    World m_trial;
    std::vector<BodyId> m_bodies; ///< In m_trial.
    std::map<std::pair<std::filesystem::path, std::optional<Rgba>>, std::size_t> m_images;
    std::size_t m_sprites = 0;
};

} // namespace carom::formats

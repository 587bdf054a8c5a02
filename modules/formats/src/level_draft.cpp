#include "level_draft.hpp"

namespace carom::formats {

std::size_t LevelDraft::addBody(BodyDef body, const Value& source) {
    source.blame([&] { m_trial.create(body); });
    map.scene.bodies.push_back(std::move(body));
    return map.scene.bodies.size() - 1;
}

TiledSprite LevelDraft::spriteOf(const Picture& picture) {
    const auto [known, isNew] = m_images.try_emplace({picture.image, picture.transparentColor}, map.images.size());
    if (isNew) {
        map.images.push_back(picture.image);
        map.transparentColors.push_back(picture.transparentColor);
    }
    return {known->second, picture.source};
}

void LevelDraft::claimSprite(const Value& wantedBy) {
    if (++m_sprites > limits::mapSprites)
        wantedBy.fail("the map has more than the limit of " + std::to_string(limits::mapSprites) + " pictures");
}

} // namespace carom::formats

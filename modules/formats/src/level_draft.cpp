#include "level_draft.hpp"

namespace carom::formats {

LevelDraft::LevelDraft(const TiledMap& read) : pictures(Pictures::List) {
    map.images = read.images;
    map.transparentColors = read.transparentColors;
    map.transparentColors.resize(map.images.size());
    for (std::size_t i = 0; i < map.images.size(); ++i)
        m_images.try_emplace({map.images[i], map.transparentColors[i]}, i);
}

std::size_t LevelDraft::addBody(BodyDef body, const Value& source) {
    m_bodies.push_back(source.blame([&] { return m_trial.create(body); }));
    map.scene.bodies.push_back(std::move(body));
    return map.scene.bodies.size() - 1;
}

std::size_t LevelDraft::addJoint(SceneJoint joint, const Value& source) {
    source.blame([&] { m_trial.join(joint.a ? m_bodies[*joint.a] : BodyId{}, m_bodies[joint.b], joint.def); });
    map.scene.joints.push_back(std::move(joint));
    return map.scene.joints.size() - 1;
}

void LevelDraft::addIgnoredPair(IgnoredPair pair, const Value& source) {
    source.blame([&] { m_trial.setPairIgnored(m_bodies[pair.a], m_bodies[pair.b]); });
    map.scene.ignoredPairs.push_back(pair);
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

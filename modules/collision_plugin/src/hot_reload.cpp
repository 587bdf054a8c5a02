#include "level_source.hpp"
#include "replace_hitbox.hpp"

#include <carom/collision_plugin/hot_reload.hpp>

#include <algorithm>
#include <cstdio>
#include <set>

namespace carom {
namespace {

/// What a hitbox shares with those that setters such as Hitbox::as made from it. Null for a single shape.
const void* contentIdentity(const Hitbox& hitbox) {
    if (const auto* const branch = std::get_if<Group>(&hitbox.node().content))
        return branch->children.empty() ? nullptr : &branch->children.front().data();
    const auto* const animation = std::get_if<Animation>(&hitbox.node().content);
    return animation != nullptr ? &animation->frames.front().hitbox.data() : nullptr;
}

/// A group of the game's own may start with the same child as one from a file.
bool hasSameChildren(const HitboxNode& a, const HitboxNode& b) {
    const auto* const first = std::get_if<Group>(&a.content);
    const auto* const second = std::get_if<Group>(&b.content);
    return first != nullptr && second != nullptr ? first->children == second->children : a.content == b.content;
}

/// `after`, with whatever the game had changed on the root of `before`.
Hitbox withChanges(const HitboxNode& changed, const HitboxNode& before, HitboxNode after) {
    const auto keep = [&](auto... members) {
        ((after.*members = changed.*members == before.*members ? after.*members : changed.*members), ...);
    };
    keep(&HitboxNode::name, &HitboxNode::pose, &HitboxNode::role, &HitboxNode::layer, &HitboxNode::mask,
         &HitboxNode::priority, &HitboxNode::sweep, &HitboxNode::oneWay, &HitboxNode::material, &HitboxNode::field);
    return Hitbox(std::move(after));
}

} // namespace

/// Every hitbox and sheet that was replaced, with what replaced it. The game may have kept an old one to spawn with,
/// and a snapshot may bring one back, so they are never forgotten.
struct HotReload::Successors {
    struct Entry {
        Hitbox before;
        Hitbox after;
    };

    void add(const Hitbox& before, const Hitbox& after) {
        hitboxes.insert_or_assign(&before.data(), Entry{before, after});
        if (const void* const content = contentIdentity(before))
            byContent.insert_or_assign(content, Entry{before, after});
        hitboxes.erase(&after.data()); // A game's own reloadable asset may go back to one that it had before.
        byContent.erase(contentIdentity(after));
    }

    void add(const SpriteSheet& before, const SpriteSheet& after) {
        sheets.insert_or_assign(&before.frames(), std::pair(before, after));
        sheets.erase(&after.frames());
    }

    /// The same hitbox if nothing in it was replaced.
    [[nodiscard]] Hitbox latest(const Hitbox& hitbox) const {
        if (const auto found = hitboxes.find(&hitbox.data()); found != hitboxes.end())
            return latest(found->second.after);
        const HitboxNode& node = hitbox.node();
        if (const auto found = byContent.find(contentIdentity(hitbox));
            found != byContent.end() && hasSameChildren(node, found->second.before.node()))
            return latest(withChanges(node, found->second.before.node(), found->second.after.node()));
        const auto* const branch = std::get_if<Group>(&node.content);
        if (branch == nullptr)
            return hitbox;
        Group renewed{{}, branch->gate};
        bool hasChanged = false;
        for (const Hitbox& child : branch->children)
            hasChanged = &renewed.children.emplace_back(latest(child)).data() != &child.data() || hasChanged;
        if (!hasChanged)
            return hitbox;
        HitboxNode copy = node;
        copy.content = std::move(renewed);
        return Hitbox(std::move(copy));
    }

    [[nodiscard]] SpriteSheet latest(const SpriteSheet& sheet) const {
        const auto found = sheets.find(&sheet.frames());
        return found != sheets.end() ? latest(found->second.second) : sheet;
    }

    std::map<const void*, Entry> hitboxes;
    std::map<const void*, Entry> byContent;
    std::map<const void*, std::pair<SpriteSheet, SpriteSheet>> sheets;
};

HotReload::HotReload(Engine& engine)
    : Module(engine), m_collision(engine.get<CollisionModule>()), m_successors(std::make_unique<Successors>()) {}

HotReload::~HotReload() = default;

void HotReload::onReload(std::function<void(const std::string&)> handler) {
    if (!handler)
        throw Error("the function given to HotReload is empty");
    m_handlers.push_back(std::move(handler));
}

// The clock keeps a slow game prompt, and the count keeps one that is stepped as fast as it goes.
void HotReload::handleInput() {
    constexpr std::chrono::milliseconds interval{250};
    constexpr int stepsInInterval = 15;
    if (++m_stepsSincePoll >= stepsInInterval || std::chrono::steady_clock::now() - m_lastPoll >= interval)
        poll();
}

void HotReload::poll() {
    m_stepsSincePoll = 0;
    m_lastPoll = std::chrono::steady_clock::now();
    std::set<std::string> reloaded;
    for (const auto& [name, before, after] : engine().assets().reload()) {
        if (const auto* const hitbox = std::any_cast<Hitbox>(&before))
            m_successors->add(*hitbox, std::any_cast<Hitbox>(after));
        else if (const auto* const sheet = std::any_cast<SpriteSheet>(&before))
            m_successors->add(*sheet, std::any_cast<SpriteSheet>(after));
        reloaded.insert(name.substr(0, name.find('\0')));
    }
    std::vector<std::string> errors = engine().assets().reloadErrors();
    updateObjects(errors);
    for (const Object root : engine().scene().objectsWith<priv::LevelSource>()) {
        auto* const level = root.alive() ? root.find<priv::LevelSource>() : nullptr;
        if (level != nullptr && level->reload())
            reloaded.insert(root.name());
        if (level != nullptr && !level->error().empty())
            errors.push_back(level->error());
    }
    std::ranges::sort(errors);
    errors.erase(std::unique(errors.begin(), errors.end()), errors.end());
    for (const std::string& error : errors)
        if (!std::ranges::binary_search(m_errors, error))
            std::fprintf(stderr, "carom: not reloaded: %s\n", error.c_str());
    m_errors = std::move(errors);
    for (const std::string& name : reloaded)
        for (const auto& handler : std::vector(m_handlers))
            handler(name);
}

void HotReload::updateObjects(std::vector<std::string>& errors) {
    if (m_successors->hitboxes.empty() && m_successors->sheets.empty())
        return;
    World& world = m_collision.world();
    std::map<const void*, std::pair<Hitbox, Hitbox>> renewed; // Bodies that shared a hitbox still do.
    for (const BodyId body : world.bodies()) {
        const Object object = m_collision.objectOf(body);
        Sprite* const sprite = object.find<Sprite>();
        const std::optional<SpriteSheet> oldSheet = sprite != nullptr ? std::optional(sprite->sheet()) : std::nullopt;
        try {
            const Hitbox old = world.hitbox(body);
            if (!renewed.contains(&old.data()))
                renewed.emplace(&old.data(), std::pair(old, m_successors->latest(old)));
            const Hitbox& hitbox = renewed.at(&old.data()).second;
            if (sprite != nullptr)
                sprite->setSheet(m_successors->latest(*oldSheet));
            const bool framesDiffer = sprite != nullptr && sprite->sheet().frames().size() != oldSheet->frames().size();
            if (&hitbox.data() != &old.data() || framesDiffer)
                priv::replaceHitbox(m_collision, body, hitbox);
        } catch (const Error& error) {
            if (sprite != nullptr)
                sprite->setSheet(*oldSheet);
            errors.emplace_back(error.what());
        }
    }
    for (const Object object : engine().scene().objectsWith<Sprite>())
        if (auto& sprite = object.get<Sprite>(); object.find<Collider>() == nullptr)
            sprite.setSheet(m_successors->latest(sprite.sheet()));
}

void HotReload::draw(Canvas& canvas) {
    if (m_errors.empty())
        return;
    constexpr float margin = 8;
    const float width = engine().bounds().size().x;
    const auto columns = static_cast<std::size_t>(std::max((width - 2 * margin) / textSize("x").x, 1.0F));
    std::string text = "Not reloaded:";
    for (const std::string& error : m_errors)
        for (std::size_t start = 0; start < error.size(); start += columns)
            text.append("\n").append(error, start, columns);
    canvas.setSpace(Space::Screen);
    canvas.fillRect({{}, {width, textSize(text).y + 2 * margin}}, rgb(0x8b1a1a));
    canvas.text(text, {margin, margin});
}

} // namespace carom

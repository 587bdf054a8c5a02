/// World's calls that read and change a body's hitbox, frame and tiles.
#include "hitbox/hitbox_data.hpp"
#include "model/tolerances.hpp"
#include "world/playback.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// After a change of shape that mass follows, and that is not swept.
void reshape(Core& core, std::uint32_t index, BodyForm form) {
    setForm(core, index, std::move(form));
    forgetPose(core.state, index);
    remeasureMass(core, index);
}

const Grid& gridOf(const Body& body) {
    if (!body.tree->grid)
        throw Error("it has no tile grid");
    return *body.tree->grid;
}

std::size_t cellOf(const Body& body, Cell cell) {
    const Grid* grid = &gridOf(body);
    if (cell.column < 0 || cell.row < 0 || cell.column >= grid->columns || cell.row >= grid->rows)
        throw Error("cell (" + std::to_string(cell.column) + ", " + std::to_string(cell.row) +
                    ") is outside its grid of " + std::to_string(grid->columns) + " by " + std::to_string(grid->rows));
    return static_cast<std::size_t>(std::int64_t{cell.row} * grid->columns + cell.column);
}

/// The hitbox with its grid's cells as they are now, and one more tile.
Hitbox withTile(const Hitbox& hitbox, const Cells& cells, const Hitbox& tile) {
    if (!hitbox.data().hasGrid)
        return hitbox;
    HitboxNode node = hitbox.node();
    if (auto* grid = std::get_if<TileGrid>(&node.content)) {
        grid->tiles.push_back(tile);
        for (std::size_t cell = 0; cell < grid->cells.size(); ++cell)
            grid->cells[cell] = cells.at(cell);
    } else {
        for (Hitbox& child : std::get<Group>(node.content).children)
            child = withTile(child, cells, tile);
    }
    return Hitbox{std::move(node)};
}

} // namespace

Hitbox World::hitbox(BodyId body) const {
    return hitboxOf(m_data->bodyOf(body), m_data->detailsOf(body));
}

void World::setHitbox(BodyId body, const Hitbox& hitbox) {
    State& state = m_data->state;
    onOwnBody(state, body, [&](std::uint32_t index) {
        Details& details = state.details[index];
        checkDynamicHitbox(state.bodies[index].type, hitbox);
        BodyForm form = formFor(*m_data, hitbox, details.form->map());

        leaveFrame(state, index);
        leaveHitbox(*m_data, index);
        details.playback = {};
        setPlaying(state, state.bodies[index], form.shared->animation() != nullptr);
        reshape(*m_data, index, std::move(form));
        detail::rearm(state, index, m_data->forms.parts().root());
    });
}

void World::setScale(BodyId body, Vec2 scale) {
    onOwnBody(m_data->state, body, [&](std::uint32_t) { checkVector("scale", scale, limits::largestScale); });
    setHitboxTransform(body, Transform::from({}, scale, hitboxTransform(body).inverse().translation));
}

Transform World::hitboxTransform(BodyId body) const {
    return m_data->detailsOf(body).form->map();
}

void World::setHitboxTransform(BodyId body, const Transform& transform) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        const Form& form = *m_data->state.details[index].form;
        const Transform before = form.map();
        if (transform == before)
            return;
        reshape(*m_data, index, editedForm(*m_data, index, transform, editsOf(form)));
        remapJoints(*m_data, index, transform * before.inverse());
    });
}

std::size_t World::frame(BodyId body) const {
    return m_data->detailsOf(body).playback.frame;
}

void World::setFrame(BodyId body, std::size_t frame) {
    checkChangeable(m_data->state);
    onBody(m_data->state, body, [&](std::uint32_t index) {
        if (frame != m_data->state.details[index].playback.frame) {
            checkFrame(frame, m_data->state.details[index].form->frameCount());
            showFrame(*m_data, index, static_cast<std::uint32_t>(frame));
        }
        setPlaying(m_data->state, m_data->state.bodies[index], false);
    });
}

void World::advanceToFrame(BodyId body, std::size_t frame) {
    checkChangeable(m_data->state);
    onBody(m_data->state, body, [&](std::uint32_t index) {
        checkFrame(frame, m_data->state.details[index].form->frameCount());
        advanceFrame(*m_data, index, static_cast<std::uint32_t>(frame));
        setPlaying(m_data->state, m_data->state.bodies[index], false);
    });
}

void World::play(BodyId body, std::string_view clip) {
    State& state = m_data->state;
    onOwnBody(state, body, [&](std::uint32_t index) {
        const Animation* animation = state.details[index].form->animation();
        const Playback playback = startPlayback(animation, clip);
        showFrame(*m_data, index, playback.frame);
        // A new clip starts where it starts: nothing swings there from the last one.
        forgetPose(state, index);
        state.details[index].playback = playback;
        setPlaying(state, change(*m_data, index), animation != nullptr);
        detail::rearm(state, index, m_data->forms.parts().root());
    });
}

bool World::isPlaying(BodyId body) const {
    return m_data->bodyOf(body).playing;
}

std::string World::clip(BodyId body) const {
    const Details& details = m_data->detailsOf(body);
    return details.playback.clip != none ? details.form->animation()->clips[details.playback.clip].name : std::string{};
}

Part World::part(BodyId body, std::string_view name) const {
    return Part{m_data->partOf(body, name)};
}

std::size_t World::releasePartNames() {
    Data& world = *m_data;
    checkChangeable(world.state);
    std::vector<bool> used(world.forms.parts().all().size());
    const auto markBoth = [&](const auto& items) {
        for (const auto& item : items)
            used[Part{item.partA}.index()] = used[Part{item.partB}.index()] = true;
    };
    markBoth(world.state.touches);
    markBoth(world.state.contacts.contacts);
    std::erase_if(world.state.departed, [&](const auto& parts) {
        return std::ranges::none_of(parts->all().subspan(1), [&](PartRef part) -> bool { return used[part->index]; });
    });
    markBoth(partEvents());
    markBoth(bodyEvents());
    markBoth(clashes());
    markBoth(impacts());
    markBoth(contacts());
    for (const Hit& hit : hits())
        used[hit.weapon.index()] = used[hit.part.index()] = true;
    world.forms.purge();
    return world.forms.parts().release(std::move(used));
}

TileId World::tile(BodyId id, Cell cell) const {
    return onBody(m_data->state, id, [&](std::uint32_t index) {
        const Body& body = m_data->state.bodies[index];
        const std::size_t place = cellOf(body, cell);
        return body.tree->grid->cells.at(place);
    });
}

TileId World::addTile(BodyId id, const Hitbox& tile) {
    checkChangeable(m_data->state);
    return onBody(m_data->state, id, [&](std::uint32_t index) {
        const Body& body = m_data->state.bodies[index];
        const Form& form = *m_data->state.details[index].form;
        const BodyForm plain = formFor(*m_data, withTile(form.hitbox(), gridOf(body).cells, tile), form.map());
        setForm(*m_data, index, {std::make_shared<Form>(*plain.shared, form.map(), editsOf(form))});
        return static_cast<TileId>(body.tree->grid->tiles->size());
    });
}

std::optional<Cell> World::cellAt(BodyId id, Vec2 point) const {
    return onBody(m_data->state, id, [&](std::uint32_t index) -> std::optional<Cell> {
        checkVector("point", point);
        const Body& body = m_data->state.bodies[index];
        const Grid& grid = gridOf(body);
        const Vec2 place = grid.toCells.apply(turnBack(body.rotation, Point::at(point) - body.origin()));
        if (place.x < 0 || place.y < 0 || place.x >= static_cast<float>(grid.columns) ||
            place.y >= static_cast<float>(grid.rows))
            return std::nullopt;
        return Cell{static_cast<int>(place.x), static_cast<int>(place.y)};
    });
}

Vec2 World::cellCenter(BodyId id, Cell cell) const {
    return onBody(m_data->state, id, [&](std::uint32_t index) {
        const Body& body = m_data->state.bodies[index];
        cellOf(body, cell);
        const Vec2 middle{static_cast<float>(cell.column) + 0.5F, static_cast<float>(cell.row) + 0.5F};
        return (body.origin() + turn(body.rotation, body.tree->grid->fromCells.apply(middle))).rounded();
    });
}

void World::setTile(BodyId id, Cell cell, TileId tile) {
    checkChangeable(m_data->state);
    onBody(m_data->state, id, [&](std::uint32_t index) {
        Body& body = m_data->state.bodies[index];
        const std::size_t place = cellOf(body, cell);
        checkRange("tile", tile, 0, static_cast<double>(body.tree->grid->tiles->size()));
        if (body.tree->grid->cells.at(place) == tile)
            return;
        m_data->rigs.place();
        std::shared_ptr<Form>& form = m_data->state.details[index].form;
        if (form.use_count() > 1) {
            // Not setForm(), which wakes all that sleeps on the body: whether a snapshot exists must change nothing.
            auto own = std::make_shared<Form>(*form, form->map(), editsOf(*form));
            body.tree = &own->tree(0);
            form = std::move(own);
        }
        form->setTile(place, tile);
        if (m_data->state.posingOf(index) != nullptr)
            body.tree = &m_data->rigs.show(index, *form, 0);
        change(*m_data, index).redefined = true;
        const Grid& grid = *body.tree->grid;
        const Vec2 corner{static_cast<float>(cell.column), static_cast<float>(cell.row)};
        if (m_data->state.hasSleepers() && (!body.tree->solid.empty() || body.tree->hasFields)) {
            const Rect cells{corner + grid.overhang.min, corner + grid.overhang.max};
            const Frame frame = steppedFrame(m_data->state, index);
            const Transform toWorld{frame.rotation, detail::perpendicular(frame.rotation), frame.position};
            m_data->state.wakeRegions.push_back(
                grown((toWorld * grid.fromCells).apply(cells), 2 * tolerance::contactMargin));
        }
    });
}

} // namespace carom

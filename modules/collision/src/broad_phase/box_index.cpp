#include "broad_phase/box_index.hpp"

namespace carom::detail {
namespace {

/// A tree is built anew once its gates have grown by this factor. It changes only cost.
constexpr float mostLooseness = 1.15F;

} // namespace

void BoxIndex::insert(std::uint32_t id, const Rect& box, std::uint32_t roles, std::uint32_t layers) {
    remove(id);
    if (id >= m_places.size())
        m_places.resize(id + 1);
    m_places[id] = {box, roles, layers, none, countOf(m_waiting)};
    m_waiting.push_back({box.center(), id});
    ++m_size;
    revise();
}

void BoxIndex::remove(std::uint32_t id) {
    if (!contains(id))
        return;
    Place& place = m_places[id];
    if (place.level == none) {
        m_waiting[place.position] = m_waiting.back();
        m_places[m_waiting.back().id].position = place.position;
        m_waiting.pop_back();
    } else {
        m_levels[place.level].blocks[place.position / lanes].roles[place.position % lanes] = 0;
        --m_levels[place.level].alive;
    }
    place.roles = 0;
    --m_size;
    revise();
}

void BoxIndex::refit() {
    for (std::uint32_t i = 0; i < m_used; ++i) {
        std::vector<GateBlock>& blocks = m_levels[i].blocks;
        float girth = 0;
        // A block comes after all those behind its gates.
        for (GateBlock& block : blocks) {
            for (unsigned lane = 0; lane < block.count && block.groups != 0; ++lane) {
                const GateBlock& inner = blocks[block.target[lane]];
                Rect whole = emptyRect;
                for (unsigned child = 0; child < inner.count; ++child) {
                    const RoundBox gate = inner.gate(child);
                    if (inner.roles[child] != 0)
                        whole = merged(whole, grown({gate.center - gate.half, gate.center + gate.half}, gate.radius));
                }
                if (whole == emptyRect) {
                    block.roles[lane] = 0;
                    continue;
                }
                block.setGate(lane, {whole.center(), whole.size() / 2});
                girth += manhattan(whole.size());
            }
        }
        while (girth > mostLooseness * m_levels[i].girth && m_used > i)
            dissolveLastLevel();
    }
    commit();
}

void BoxIndex::reserve(std::size_t count) {
    m_places.reserve(count);
    m_waiting.reserve(count);
    for (std::size_t level = 0; count > 0; ++level, count /= 3)
        m_levels[level].blocks.reserve(count / 6 + 4);
}

void BoxIndex::clear() {
    while (m_used > 0)
        dissolveLastLevel();
    for (const Item& item : m_waiting)
        m_places[item.id].roles = 0;
    m_waiting.clear();
    m_size = 0;
}

void BoxIndex::dissolveLastLevel() {
    for (const GateBlock& block : m_levels[--m_used].blocks) {
        for (unsigned lane = 0; lane < block.count && block.groups == 0; ++lane) {
            if (block.roles[lane] != 0)
                m_waiting.push_back({{block.x[lane], block.y[lane]}, block.target[lane]});
        }
    }
}

void BoxIndex::commit() {
    for (std::uint32_t i = 0; i < m_used; ++i) {
        const bool mostlyRemoved = m_levels[i].alive * 4 < m_levels[i].built;
        while (mostlyRemoved && m_used > i)
            dissolveLastLevel();
    }
    if (m_waiting.empty())
        return;
    while (m_used > 0 && m_levels[m_used - 1].built < std::max<std::size_t>(lanes, 3 * m_waiting.size()))
        dissolveLastLevel();
    Level& level = m_levels[m_used++];
    level.blocks.clear();
    level.built = level.alive = m_waiting.size();
    level.girth = 0;
    build(m_waiting);
    m_waiting.clear();
}

/// Adds a subtree to the last level, and returns what its parent needs to know of it.
BoxIndex::Place BoxIndex::build(std::span<Item> items) {
    std::vector<GateBlock>& blocks = m_levels[m_used - 1].blocks;
    GateBlock block;
    Place whole{emptyRect};
    const auto adopt = [&](const Place& child, std::uint32_t target, bool group) {
        block.add({child.box.center(), child.box.size() / 2}, child.roles, child.layers, target, group);
        whole = {merged(whole.box, child.box), whole.roles | child.roles, whole.layers | child.layers};
    };
    if (items.size() <= lanes) {
        for (const Item& item : items) {
            Place& place = m_places[item.id];
            place.level = m_used - 1;
            place.position = countOf(blocks) * lanes + block.count;
            adopt(place, item.id, false);
        }
    } else {
        forEachCluster(items, clustersFor(items.size()), [&](std::span<Item> run) {
            const Place child = build(run);
            adopt(child, child.position, true);
            m_levels[m_used - 1].girth += manhattan(child.box.size());
        });
    }
    whole.position = countOf(blocks);
    blocks.push_back(block);
    return whole;
}

} // namespace carom::detail

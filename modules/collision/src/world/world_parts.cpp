/// World's calls that read and change one part of a body.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// Lets `change` alter the edit of a part, and `clear` those of the parts inside it. Returns whether anything changed.
template <typename Alter, typename Clear>
bool editPart(Core& core, std::uint32_t index, PartRef part, const Alter& change, const Clear& clear) {
    const Form& old = *core.state.details[index].form;
    std::vector<PartEdit> edits = editsOf(old);
    for (PartEdit& edit : edits) {
        if (edit.part != part && edit.part->isInside(part))
            clear(edit);
    }
    const auto known = std::ranges::find(edits, part, &PartEdit::part);
    change(known != edits.end() ? *known : edits.emplace_back(PartEdit{part}));
    std::erase_if(edits, [](const PartEdit& edit) { return edit == PartEdit{edit.part}; });
    if (std::ranges::equal(edits, old.edits()))
        return false;
    BodyForm form = editedForm(core, index, old.map(), std::move(edits));
    form.shared->tree(core.state.details[index].playback.frame);
    rememberPose(core, index);
    setForm(core, index, std::move(form));
    return true;
}

template <typename Alter>
void editPart(Core& core, std::uint32_t index, PartRef part, const Alter& change) {
    editPart(core, index, part, change, [](PartEdit&) {});
}

/// Sets a value of a part's edit, in place of those that the parts inside it were given.
template <typename Value>
void overridePart(Core& core, std::uint32_t index, PartRef part, std::optional<Value> PartEdit::*member,
                  const Value& value) {
    editPart(
        core, index, part, [&](PartEdit& edit) { edit.*member = value; },
        [&](PartEdit& edit) { (edit.*member).reset(); });
}

std::vector<Leaf> leavesInPart(const State& state, std::uint32_t index, PartRef part) {
    return state.details[index].form->leavesOf(part, state.details[index].playback.frame);
}

Layers layersOf(const State& state, std::uint32_t index, PartRef part, std::uint32_t Leaf::*member) {
    std::uint32_t bits = 0;
    for (const Leaf& leaf : leavesInPart(state, index, part))
        bits |= leaf.*member;
    return Layers::fromBits(bits);
}

/// Runs `action()`, and puts the part's name before any Error that it throws.
template <typename Action>
void onPart(PartRef part, const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        if (part->path.empty())
            throw;
        throw Error("part " + inQuotes(part->path) + ": " + error.what());
    }
}

} // namespace

void detail::poseTiles(Core& core, std::uint32_t body, PartRef part, const Pose& pose) {
    editPart(core, body, part, [&](PartEdit& edit) { edit.pose = pose; });
}

bool World::isPartEnabled(BodyId body, std::string_view name) const {
    const PartRef part = m_data->partOf(body, name);
    return std::ranges::none_of(m_data->detailsOf(body).form->edits(),
                                [&](const PartEdit& edit) { return !edit.enabled && part->isInside(edit.part); });
}

void World::setPartEnabled(BodyId body, std::string_view name, bool enabled) {
    const PartRef part = m_data->partOf(body, name);
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        editPart(*m_data, index, part, [&](PartEdit& edit) { edit.enabled = enabled; });
    });
}

Layers World::layers(BodyId body, std::string_view name) const {
    return layersOf(m_data->state, body.index, m_data->partOf(body, name), &Leaf::layer);
}

void World::setLayers(BodyId body, std::string_view name, Layers layers) {
    const PartRef part = m_data->partOf(body, name);
    onOwnBody(m_data->state, body,
              [&](std::uint32_t index) { overridePart(*m_data, index, part, &PartEdit::layer, layers); });
}

Layers World::mask(BodyId body, std::string_view name) const {
    return layersOf(m_data->state, body.index, m_data->partOf(body, name), &Leaf::mask);
}

void World::setMask(BodyId body, std::string_view name, Layers mask) {
    const PartRef part = m_data->partOf(body, name);
    onOwnBody(m_data->state, body,
              [&](std::uint32_t index) { overridePart(*m_data, index, part, &PartEdit::mask, mask); });
}

Material World::material(BodyId body, std::string_view name) const {
    const std::vector<Leaf> leaves = leavesInPart(m_data->state, body.index, m_data->partOf(body, name));
    const LeafMaterial material = leaves.empty() ? LeafMaterial{} : leaves[0].material;
    const Transform map = hitboxTransform(body);
    return {material.frictionOr(friction(body)),
            material.restitutionOr(restitution(body)),
            material.density,
            detail::cross(map.xAxis, map.yAxis) < 0 ? 0 - material.surfaceSpeed : material.surfaceSpeed,
            material.rollingResistance,
            material.id};
}

void World::setMaterial(BodyId body, std::string_view name, const Material& material) {
    const PartRef part = m_data->partOf(body, name);
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        onPart(part, [&] { checkMaterial(material); });
        const bool changed = editPart(
            *m_data, index, part, [&](PartEdit& edit) { overlay(edit.material, material); },
            [&](PartEdit& edit) { unset(edit.material, material); });
        if (changed && material.density)
            remeasureMass(*m_data, index);
    });
}

std::optional<ForceField> World::field(BodyId body, std::string_view name) const {
    for (const Leaf& leaf : leavesInPart(m_data->state, body.index, m_data->partOf(body, name))) {
        if (leaf.field.values != nullptr)
            return *leaf.field.values;
    }
    return std::nullopt;
}

void World::setField(BodyId body, std::string_view name, const ForceField& field) {
    const PartRef part = m_data->partOf(body, name);
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        onPart(part, [&] {
            checkField(field);
            if (std::ranges::none_of(leavesInPart(m_data->state, index, part),
                                     [](const Leaf& leaf) { return hasAny(leaf.role, Role::Sensor); }))
                throw Error("a field needs a sensor, and there is none");
        });
        overridePart(*m_data, index, part, &PartEdit::field, field);
    });
}

} // namespace carom

/// A leaf that lies wholly behind the plane of another contact cannot be reached while that contact holds. So a
/// contact with its side or corner is an inner edge, and is put out of action.
#include "collide/contact_finder.hpp"

namespace carom::detail {
namespace {

/// px by which a neighbour may stand proud and still count as flush.
constexpr float flush = 0.02F;

/// How far a leaf reaches along an axis of the world, from a pivot at `pivot`.
float extentOf(const Body& body, const LeafRef& leaf, Vec2 pivot, Vec2 axis) {
    const Vec2 local = turnBack(body.rotation, axis);
    return leaf->shape.extent(local) + dot(leaf.offset - body.localCenter, local) + body.extraRadius + dot(pivot, axis);
}

bool isShielded(const State& state, const BodyPair& pair, const ContactFinder::Found& found, const BodyPair& shieldPair,
                const LeafContact& shield) {
    const bool samePair = &pair == &shieldPair;
    const bool sameLeafA = shield.leafA == found.contact.leafA;
    if (shield.shielded || !(sameLeafA || (samePair && shield.leafB == found.contact.leafB)))
        return false;
    // Level faces side by side share the load.
    if (found.face != Face::Neither && dot(shield.normal, found.contact.normal) > 0.99F)
        return false;
    const ContactPoint& point = shield.points[0];
    const float middle = dot(point.anchor, shield.normal);
    const float halfGap = gapOf(shieldPair, shield.normal, point) / 2;
    if (sameLeafA)
        return -extentOf(state.bodies[pair.bodies.b], found.b, pair.offset, -shield.normal) >= middle + halfGap - flush;
    return extentOf(state.bodies[pair.bodies.a], found.a, {}, shield.normal) <= middle - halfGap + flush;
}

} // namespace

void shieldInnerEdges(const State& state, ContactSet& contacts, std::uint32_t firstPair,
                      std::span<const ContactFinder::Found> found) {
    constexpr std::uint32_t window = 32; // Keeps the work linear for a body with thousands of contacts.
    const auto isFixed = [&](const BodyPair& pair) { return !state.bodies[pair.bodies.b].isDynamic(); };
    for (const ContactFinder::Found& candidate : found) {
        BodyPair& pair = contacts.pairs[candidate.pair];
        LeafContact& contact = contacts.contacts[candidate.index];
        const Range others = isFixed(pair) ? Range{std::max(firstPair + window, candidate.pair) - window,
                                                   std::min(countOf(contacts.pairs), candidate.pair + window)}
                                           : Range{candidate.pair, candidate.pair + 1};
        for (std::uint32_t i = others.begin; i < others.end && !contact.shielded; ++i) {
            const BodyPair& other = contacts.pairs[i];
            if (&other != &pair && !isFixed(other))
                continue;
            const std::uint32_t end = std::min(other.contacts.end, candidate.index + 2 * window);
            for (std::uint32_t j = std::max(other.contacts.begin + 2 * window, candidate.index) - 2 * window;
                 j < end && !contact.shielded; ++j)
                contact.shielded =
                    j != candidate.index && isShielded(state, pair, candidate, other, contacts.contacts[j]);
            if (contact.shielded && &other != &pair)
                pair.margin = 0; // The shield may go while this pair lies still.
        }
    }
}

} // namespace carom::detail

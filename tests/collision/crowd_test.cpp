// The reporter works on many pairs of bodies at once. These hold it to what each pair would give by itself.
#include "checks.hpp"
#include "report/time_order.hpp"

#include <numeric>
#include <set>

using namespace carom;
using namespace carom::test;

namespace {

/// Fighters made of circles. Squared distances between their centres are whole numbers, and squared sums of
/// radii never are, so no two graze.
class CircleCrowd {
public:
    /// A body and a part of each side.
    using Parts = std::tuple<BodyId, BodyId, std::string, std::string>;
    using Bodies = std::pair<BodyId, BodyId>;
    /// An attacker, its target and its weapon.
    using Swing = std::tuple<BodyId, BodyId, std::string>;

    CircleCrowd(World& world, int side) : m_world(world), m_side(side) {
        // One leaf, one block of gates, a full one, and nested blocks.
        for (const std::size_t parts : {1U, 5U, 16U, 16U, 16U, 21U})
            m_kinds.push_back(makeKind(parts));
        m_fighters.resize(30);
        for (Fighter& fighter : m_fighters)
            spawn(fighter);
    }

    void play() {
        for (Fighter& fighter : m_fighters) {
            if (m_random.chance(0.04F)) {
                m_world.destroy(fighter.body);
                spawn(fighter);
                continue;
            }
            fighter.position += wholePoint(-2, 2);
            m_world.moveTo(fighter.body, fighter.position);
            if (m_random.chance(0.3F))
                m_world.setFrame(fighter.body, fighter.frame = m_random.below(frames));
            if (m_random.chance(0.1F)) {
                m_world.rearm(fighter.body);
                std::erase_if(struck, [&](const Swing& swing) { return std::get<0>(swing) == fighter.body; });
            }
        }
    }

    /// Calls `visit(attacker, weapon, target, part)` for each weapon that overlaps a part of another fighter.
    template <typename Visit>
    void forEachOverlap(const Visit& visit) const {
        for (const Fighter& attacker : m_fighters) {
            const std::vector<Circle>& weapons = m_kinds[attacker.kind].circles[attacker.frame];
            for (const Fighter& target : m_fighters) {
                const std::vector<Circle>& parts = m_kinds[target.kind].circles[target.frame];
                for (std::size_t i = 0; i < weapons.size() * parts.size() && &attacker != &target; ++i) {
                    const std::size_t weapon = i / parts.size();
                    const std::size_t part = i % parts.size();
                    const Vec2 apart =
                        attacker.position + weapons[weapon].center - target.position - parts[part].center;
                    if (isWeapon(weapon) && !isWeapon(part) &&
                        length(apart) < weapons[weapon].radius + parts[part].radius)
                        visit(attacker.body, std::to_string(weapon), target.body, std::to_string(part));
                }
            }
        }
    }

    std::set<Swing> struck; ///< In the swings that are in progress.

private:
    static constexpr std::size_t frames = 3;

    struct Kind {
        std::array<std::vector<Circle>, frames> circles;
        Hitbox hitbox;
    };
    struct Fighter {
        BodyId body;
        std::size_t kind = 0;
        std::size_t frame = 0;
        Vec2 position;
    };

    static bool isWeapon(std::size_t part) { return part % 3 == 0; }

    Vec2 wholePoint(int least, int most) {
        return {static_cast<float>(m_random.between(least, most)), static_cast<float>(m_random.between(least, most))};
    }

    Kind makeKind(std::size_t parts) {
        Kind kind;
        std::vector<HitboxFrame> all;
        for (std::vector<Circle>& circles : kind.circles) {
            std::vector<Hitbox> leaves;
            for (std::size_t i = 0; i < parts; ++i) {
                circles.push_back({wholePoint(-20, 20), static_cast<float>(m_random.between(2, 9)) + 0.25F});
                leaves.push_back(circle(circles[i].center, circles[i].radius)
                                     .named(std::to_string(i))
                                     .as(isWeapon(i) ? Role::Hit : Role::Hurt));
            }
            all.push_back({group(leaves).sweep(Sweep::None)});
        }
        kind.hitbox = animated(all);
        return kind;
    }

    void spawn(Fighter& fighter) {
        fighter = {{}, m_random.below(m_kinds.size()), 0, wholePoint(0, m_side)};
        fighter.body = m_world.create({.type = BodyType::Kinematic,
                                       .hitbox = m_kinds[fighter.kind].hitbox,
                                       .position = fighter.position,
                                       .report = Report::Overlaps,
                                       .frame = 0});
    }

    World& m_world;
    int m_side;
    Random m_random{5};
    std::vector<Kind> m_kinds;
    std::vector<Fighter> m_fighters;
};

/// Follows events from the touches before them to those after, and counts those that make no sense.
template <typename Key, typename KeyOf>
int replayTouches(std::span<const TouchEvent> events, std::set<Key>& touches, const KeyOf& keyOfEvent) {
    int faults = 0;
    for (const TouchEvent& event : events) {
        const Key key = keyOfEvent(event);
        faults += (event.phase == TouchPhase::Begin ? touches.insert(key).second : touches.erase(key) == 1) ? 0 : 1;
    }
    return faults;
}

} // namespace

TEST_CASE("A crowd whose fighters come and go has the touches and hits that Pythagoras gives") {
    const std::string simd = GENERATE(from_range(simdTargets()));
    const int side = GENERATE(50, 150);
    CAPTURE(simd, side);
    World world{{.simd = simd}};
    CircleCrowd crowd{world, side};
    std::set<CircleCrowd::Parts> parts;
    std::set<CircleCrowd::Bodies> bodies;
    for (int step = 0; step < 8; ++step) {
        world.step();
        std::set<CircleCrowd::Parts> dueParts;
        std::set<CircleCrowd::Bodies> dueBodies;
        std::multiset<CircleCrowd::Swing> dueHits;
        crowd.forEachOverlap([&](BodyId attacker, const std::string& weapon, BodyId target, const std::string& part) {
            const bool isFirst = attacker.index < target.index;
            dueParts.insert(isFirst ? std::tuple{attacker, target, weapon, part}
                                    : std::tuple{target, attacker, part, weapon});
            dueBodies.insert(isFirst ? std::pair{attacker, target} : std::pair{target, attacker});
            if (crowd.struck.emplace(attacker, target, weapon).second)
                dueHits.emplace(attacker, target, weapon);
        });
        std::multiset<CircleCrowd::Swing> hits;
        for (const Hit& hit : world.hits())
            hits.emplace(hit.attacker, hit.target, hit.weapon.name());
        const auto partsOf = [](const Touch& touch) {
            return CircleCrowd::Parts{touch.a, touch.b, touch.partA.name(), touch.partB.name()};
        };
        CHECK(replayTouches(world.partEvents(), parts, partsOf) == 0);
        CHECK(replayTouches(world.bodyEvents(), bodies, [](const Touch& touch) {
                  return std::pair{touch.a, touch.b};
              }) == 0);
        REQUIRE(dueParts.size() > 100);
        REQUIRE((parts == dueParts));
        REQUIRE((bodies == dueBodies));
        REQUIRE((hits == dueHits));
        crowd.play();
    }
}

TEST_CASE("Events are put in the order that a stable sort by time gives, however their times are bunched") {
    struct Timed {
        float time = 0;
    };
    Random random{3};
    detail::TimeOrder order;
    for (std::size_t count = 0; count < 600; count += 1 + count / 8) {
        const std::array usual{0.F, -0.F, 1.F, 0.5F, std::nextafter(1.F, 0.F), 1e-30F};
        const float spread = count % 2 == 0 ? 0.5F : 0.0001F;
        std::vector<Timed> items(count);
        for (Timed& item : items)
            item.time = random.chance(0.4F) ? random.pick(usual) : random.uniform(0.5F - spread, 0.5F + spread);
        std::vector<std::uint32_t> due(count);
        std::iota(due.begin(), due.end(), 0U);
        std::ranges::stable_sort(due, {}, [&](std::uint32_t place) { return items[place].time; });
        CAPTURE(count);
        CHECK(std::ranges::equal(order.of<Timed>(items), due, {}, &detail::TimeOrder::Entry::place));
    }
}

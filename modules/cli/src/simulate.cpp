#include "command.hpp"
#include "images.hpp"

#include <carom/collision/world.hpp>
#include <carom/formats/files.hpp>

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

namespace carom::cli {
namespace {

struct Arguments {
    std::filesystem::path scene;
    int steps = 60;
    std::optional<int> every;
    std::string backend = "carom";
    std::string broadPhase = "auto";
    int threads = 1;
    std::string simd = "auto";
    bool noGates = false;
    std::optional<float> impacts;
    bool clashes = false;
};

/// The shortest digits that give the same bits again.
std::string json(std::floating_point auto value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string json(Vec2 pair) {
    return "[" + json(pair.x) + ", " + json(pair.y) + "]";
}

/// An angle holds more than a float, which is used only where it loses nothing.
std::string json(Angle angle) {
    return degrees(angle.asDegrees()) == angle ? json(angle.asDegrees())
                                               : json(angle.asPreciseRadians() / degrees(1).asPreciseRadians());
}

std::string json(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// A world that keeps the text of its events until they are printed.
class Simulation {
public:
    Simulation(World world, const Arguments& arguments)
        : m_world(std::move(world)), m_bodies(m_world.bodies()), m_printsImpacts(arguments.impacts.has_value()),
          m_printsClashes(arguments.clashes) {}

    void step() {
        m_world.step();
        ++m_step;
        std::multimap<float, std::string> events; // By time; those of one moment stay in this order.
        for (const TouchEvent& event : m_world.partEvents())
            events.emplace(event.time, keysOf(event.phase == TouchPhase::Begin ? "begin" : "end", event));
        if (m_printsClashes)
            for (const Clash& clash : m_world.clashes())
                events.emplace(clash.time, keysOf("clash", {clash.a, clash.b, clash.partA, clash.partB, clash.point,
                                                            clash.normal}));
        for (const Hit& hit : m_world.hits())
            events.emplace(hit.time,
                           keysOf("hit", {hit.attacker, hit.target, hit.weapon, hit.part, hit.point, hit.normal}));
        if (m_printsImpacts)
            for (const ImpactEvent& impact : m_world.impacts())
                events.emplace(impact.time, keysOf(impact));
        for (const auto& [time, keys] : events)
            note(keys);
        for (const JointBreak& broken : m_world.jointBreaks())
            note(R"("type": "break", "joint": )" + json(broken.name));
    }

    void printLine() {
        std::ostringstream hash;
        hash << std::hex << std::setw(16) << std::setfill('0') << m_world.hash();
        std::cout << R"({"step": )" << m_step << R"(, "hash": ")" << hash.str() << R"(", "bodies": [)";
        for (const BodyId body : m_bodies)
            std::cout << (body == m_bodies.front() ? "" : ", ") << stateOf(body);
        std::cout << R"(], "events": [)" << m_events << "]}\n";
        m_events.clear();
    }

private:
    void note(const std::string& keys) {
        m_events += m_events.empty() ? "" : ", ";
        m_events += R"({"step": )" + std::to_string(m_step) + ", " + keys + "}";
    }

    [[nodiscard]] std::string keysOf(const std::string& type, const Touch& touch) const {
        return R"("type": ")" + type + R"(", "a": )" + json(m_world.name(touch.a)) + R"(, "a_part": )" +
               json(touch.partA.path()) + R"(, "b": )" + json(m_world.name(touch.b)) + R"(, "b_part": )" +
               json(touch.partB.path()) + R"(, "point": )" + json(touch.point) + R"(, "normal": )" + json(touch.normal);
    }

    [[nodiscard]] std::string keysOf(const ImpactEvent& impact) const {
        return keysOf("impact", {impact.a, impact.b, impact.partA, impact.partB, impact.point, impact.normal}) +
               R"(, "speed": )" + json(impact.speed) + R"(, "impulse": )" + json(impact.impulse);
    }

    [[nodiscard]] std::string stateOf(BodyId body) const {
        return R"({"name": )" + json(m_world.name(body)) + R"(, "position": )" + json(m_world.position(body)) +
               R"(, "angle": )" + json(m_world.angle(body)) + R"(, "velocity": )" + json(m_world.velocity(body)) +
               R"(, "spin": )" + json(m_world.spin(body)) + "}";
    }

    World m_world;
    std::vector<BodyId> m_bodies;
    bool m_printsImpacts;
    bool m_printsClashes;
    int m_step = 0;
    std::string m_events;
};

World buildWorld(const Arguments& arguments) {
    SceneDef scene = loadScene(arguments.scene, loadOptions());
    for (BodyDef& body : scene.bodies) {
        body.report = body.report | Report::Contacts;
        body.impactSpeed = body.impactSpeed ? body.impactSpeed : arguments.impacts;
    }
    World world(scene, {.broadPhase = broadPhaseNamed(arguments.broadPhase),
                        .gates = !arguments.noGates,
                        .simd = arguments.simd,
                        .threads = static_cast<std::size_t>(arguments.threads)});
#ifdef CAROM_HAS_BOX2D
    if (arguments.backend == "box2d")
        world.addBackend(box2dBackend());
#else
    if (arguments.backend == "box2d")
        throw Error("--backend box2d: this carom was built without Box2D");
#endif
    world.useBackend(arguments.backend);
    return world;
}

ExitStatus simulate(const Arguments& arguments) {
    Simulation simulation(buildWorld(arguments), arguments);
    for (int step = 1; step < arguments.steps && std::cout; ++step) {
        simulation.step();
        if (arguments.every && step % *arguments.every == 0)
            simulation.printLine();
    }
    if (arguments.steps > 0)
        simulation.step();
    simulation.printLine();
    return ExitStatus::Success;
}

} // namespace

Command simulateCommand() {
    constexpr double mostSteps = std::numeric_limits<int>::max();
    const auto given = std::make_shared<Arguments>();
    std::vector<std::string> targets = simdTargets();
    targets.insert(targets.begin(), "auto");
    return {"simulate",
            "Step a scene at 60 Hz and print its bodies and events as JSON",
            "Each line has the step, a hash of all poses and velocities, every body, and the begins, ends, hits and\n"
            "broken joints since the line before. The last four options change the cost, never the output.\n\n"
            "Example: carom simulate break.scene.json --steps 600 --every 60",
            {{"SCENE", "A scene file or a Tiled map", &given->scene, true},
             {"--steps", "How many steps to take", &given->steps, false, Range{0, mostSteps}},
             {"--every", "Print a line after every N-th step, as well as after the last", &given->every, false,
              Range{1, mostSteps}},
             {"--impacts", "Also print blows above this speed in px/s, or above a body's own impact_speed",
              &given->impacts, false, Range{0, limits::speed}},
             {"--clashes", "Also print the clashes of hit parts that ask for them", &given->clashes},
             {"--backend", "The solver", &given->backend, false, {}, {"carom", "box2d"}},
             {"--broad-phase",
              "How nearby bodies are found",
              &given->broadPhase,
              false,
              {},
              {"auto", "pairwise", "hash", "bsp", "bvh"}},
             {"--threads", "How many threads to use; 0 for one per core", &given->threads, false,
              Range{0, limits::threads}},
             {"--simd", "The vector instruction set", &given->simd, false, {}, targets},
             {"--no-gates", "Test every leaf of every hitbox", &given->noGates}},
            [given] { return simulate(*given); }};
}

} // namespace carom::cli

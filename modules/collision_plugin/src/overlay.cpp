#include "within_limits.hpp"

#include <carom/collision_plugin/overlay.hpp>
#include <carom/engine/engine.hpp>
#include <carom/validation/live_check.hpp>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace carom {
namespace {

constexpr Color ghost = rgb(0xd58cff);
constexpr Color backdrop{8, 10, 16, 215};
constexpr float textHeight = 16;
constexpr Vec2 padding{6, 4};

constexpr std::array<std::pair<std::string_view, DebugKind>, 4> legend{
    {{"hit", DebugKind::Hit}, {"hurt", DebugKind::Hurt}, {"solid", DebugKind::Solid}, {"sensor", DebugKind::Sensor}}};

constexpr std::array<std::pair<std::string_view, float StageTimes::*>, 6> stages{{{"sweep", &StageTimes::sweep},
                                                                                  {"pairs", &StageTimes::pairs},
                                                                                  {"contacts", &StageTimes::contacts},
                                                                                  {"solve", &StageTimes::solve},
                                                                                  {"impacts", &StageTimes::impacts},
                                                                                  {"report", &StageTimes::report}}};

Color colorOf(DebugColor color) {
    return {color.r, color.g, color.b, color.a};
}

/// `pixel` is one pixel of the screen, in the world.
void drawWorld(Canvas& canvas, const World& world, const DebugOptions& options, float pixel) {
    std::vector<DebugLine> lines;
    debugLines(world, lines, {canvas.visible(), pixel}, options);
    for (const DebugLine& line : lines)
        canvas.line(line.from, line.to, colorOf(line.color), pixel);
}

void drawLabel(Canvas& canvas, std::string_view text, Vec2 corner) {
    canvas.fillRect({corner, corner + textSize(text, textHeight) + padding * 2}, backdrop);
    canvas.text(text, corner + padding, {textHeight});
}

/// Names several parts under the mouse, since a weak spot lies inside a hull.
void drawHover(Canvas& canvas, const World& world, Engine& engine, float pixel) {
    const Vec2 point = withinLimits(engine.mouseInWorld());
    const std::vector<QueryHit> hits = world.overlapAll({Circle{{}, 2 * pixel}, {point}}, {.ignore = world.walls()});
    if (hits.empty())
        return;
    std::string text;
    for (const QueryHit& hit : std::span{hits}.first(std::min<std::size_t>(hits.size(), 6))) {
        const std::string body = world.name(hit.body);
        text.append(text.empty() ? "" : "\n").append(body.empty() ? "(unnamed)" : body);
        text.append(hit.part.path().empty() ? "" : ": ").append(hit.part.path());
    }
    const Vec2 room = engine.bounds().max - textSize(text, textHeight) - padding * 2;
    const Vec2 beside = engine.input().mouse() + Vec2{14, 14};
    drawLabel(canvas, text, {std::min(beside.x, room.x), std::min(beside.y, room.y)});
}

std::string countersOf(const World& world, const StageTimes& times, float framesPerSecond) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(2);
    const auto row = [&](std::string_view name, const auto& value) {
        text << std::left << std::setw(13) << name << std::right << std::setw(10) << value << '\n';
    };
    const Counters& counters = world.counters();
    row("backend", world.backend());
    row("broad phase", nameOf(world.settings().broadPhase));
    row("frames/s", static_cast<int>(framesPerSecond));
    row("bodies", world.bodyCount());
    row("joints", world.jointCount());
    row("awake", counters.awakeBodies);
    row("body pairs", counters.bodyPairs);
    row("gate tests", counters.gateTests);
    row("leaf tests", counters.leafTests);
    row("contacts", counters.contacts);
    row("impacts", counters.impacts);
    for (const auto& [name, time] : stages)
        row(std::string{name} + " ms", times.*time);
    return text.str();
}

/// The legend of roles takes the empty line with which the text ends.
void drawPanel(Canvas& canvas, const std::string& text, Vec2 corner) {
    drawLabel(canvas, text, corner);
    Vec2 pen = corner + padding + Vec2{0, textSize(text, textHeight).y - textHeight};
    for (const auto& [name, kind] : legend) {
        canvas.text(name, pen, {textHeight, colorOf(debugColor(kind))});
        pen.x += textSize(name, textHeight).x + textHeight * 0.75F;
    }
}

} // namespace

Overlay::Overlay(Engine& engine, World& world) : m_engine(engine), m_world(world) {}

Overlay::~Overlay() = default;

void Overlay::setVisible(bool visible) {
    m_visible = visible;
    m_world.traceGates(visible);
    m_times = m_world.stageTimes();
}

void Overlay::showGhosts(const LiveCheckSettings& settings) {
    m_check = std::make_unique<LiveCheck>(settings);
}

void Overlay::hideGhosts() {
    m_check.reset();
}

void Overlay::update(float seconds) {
    constexpr float smoothing = 0.05F; // The weight of the newest step.
    for (const auto& [name, time] : stages)
        m_times.*time += (m_world.stageTimes().*time - m_times.*time) * smoothing;
    if (m_check)
        m_check->update(m_world, seconds);
}

void Overlay::draw(Canvas& canvas) const {
    const float pixel = 1 / m_engine.camera().zoom;
    if (m_check)
        for (const BodyPiece& piece : m_check->ghosts())
            strokeShape(canvas, piece.shape, ghost, 1.5F * pixel);
    if (!m_visible)
        return;
    drawWorld(canvas, m_world, m_options, pixel);
    canvas.setSpace(Space::Screen);
    drawPanel(canvas, countersOf(m_world, m_times, m_engine.framesPerSecond()), m_panelPosition);
    drawHover(canvas, m_world, m_engine, pixel);
}

} // namespace carom

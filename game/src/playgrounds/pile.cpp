/// Concave sprites with fitted hitboxes, and what a closer fit costs.
#include "common/rewind.hpp"

#include <utility>

namespace game {
namespace {

constexpr Rect bin{{40, 68}, {900, 668}};
constexpr float binGravity = 980;
constexpr std::size_t mostThings = 56;
constexpr std::array pictures{"star", "moon", "magnet", "key", "gear", "bone", "anchor", "bolt"};
constexpr std::array fits{FitShape::Circle, FitShape::Box, FitShape::Hull, FitShape::Pieces};

// Components, so that rewinding takes them back too.
struct Thing {
    std::string picture;
    float pixels = 0; ///< How many are solid.
};
struct Choice {
    std::size_t fit = fits.size() - 1;
};
struct Grip {
    Object thing{};
    Joint joint{};
};

class Pile final : public Mode {
public:
    explicit Pile(Stage& stage) : m_stage(stage), m_bin(stage.engine.scene().spawn("bin").setZ(1)) {
        stage.world().setGravity({0, binGravity});
        stage.world().setWalls(Walls{bin, 0.6F});
        m_bin.add<Choice>();
        m_bin.add<Grip>();
        m_bin.onDraw([this](Canvas& canvas, const Transform&) { drawOutlines(canvas); });
        addBackdrop(stage.engine, [](Canvas& canvas) { drawCourt(canvas, bin); });
        for (int i = 0; i < 16; ++i)
            drop({130 + 97 * static_cast<float>(i % 8), i < 8 ? 330.0F : 200.0F});
    }

    void update(float /*seconds*/) override {
        if (m_rewind.update(m_stage))
            return;
        const StageTimes& times = m_stage.world().stageTimes();
        m_milliseconds += (times.contacts + times.solve + times.impacts - m_milliseconds) / 20;
        if (!m_stage.autoplay)
            return readInput();
        if (++m_steps % (things().size() < mostThings ? 12 : 90) == 0)
            rain();
        if (m_steps % 1200 == 0)
            nextFit();
    }

    void drawHud(Canvas& canvas) const override {
        drawHeader(canvas, "PILE", "Every fit covers every solid pixel");
        drawPanel(canvas, {{930, 68}, {1240, 668}});
        for (std::size_t i = 0; i < fits.size(); ++i) {
            const bool chosen = fits[i] == fit();
            canvas.text((chosen ? "> " : "  ") + std::string{nameOf(fits[i])}, {950, 88 + 34 * static_cast<float>(i)},
                        {28, chosen ? palette::gold : palette::steel});
        }
        drawFigures(canvas);
        m_rewind.draw(canvas);
    }

    std::uint64_t score() const override { return things().size(); }

private:
    [[nodiscard]] std::vector<Object> things() const { return m_stage.engine.scene().objectsWith<Thing>(); }
    [[nodiscard]] FitShape fit() const { return fits.at(m_bin.get<Choice>().fit); }

    void drop(Vec2 position) {
        if (const std::vector<Object> all = things(); all.size() == mostThings)
            all.front().destroy();
        const std::string name = pictures.at(m_stage.random.below(pictures.size()));
        const std::string picture = "playgrounds/pile-" + name + ".png";
        const Object thing = m_stage.spawn(name, picture, clamped(position, grown(bin, -48)), m_stage.random.angle());
        const Image& image = thing.get<Sprite>().sheet().texture().image();
        thing.add<Thing>(picture, static_cast<float>(PixelMask{{image.width, image.height, image.rgba}}.solidCount()));
        thing.add<Collider>(BodyDef{.hitbox = m_stage.collision.fit(picture, {.shape = fit()}), .friction = 0.5F})
            .onBegin([this](const CollisionEvent& touch) {
                if (touch.impulse > 3e5F)
                    m_stage.play("clack", 0.3F, 0.6F);
            });
    }

    void rain() {
        const Vec2 spot{m_stage.random.inside(bin, 50).x, bin.min.y + 50};
        if (!m_stage.world().overlapAny({Circle{spot, 48}}))
            drop(spot);
    }

    void nextFit() {
        m_bin.get<Choice>().fit = (m_bin.get<Choice>().fit + 1) % fits.size();
        for (const Object thing : things())
            thing.get<Collider>().setHitbox(m_stage.collision.fit(thing.get<Thing>().picture, {.shape = fit()}));
    }

    /// The joint's force is limited, so the thing pushes others aside and cannot be dragged through them.
    void grab(Object thing, Vec2 point) {
        const float weight = binGravity * thing.get<Collider>().mass();
        const JointDef pull{.type = JointType::Drag, .anchor = point, .maxForce = 40 * weight};
        m_bin.get<Grip>() = {thing, m_stage.collision.join({}, thing, pull)};
        thing.get<Collider>().setAngularDamping(8.0F);
    }

    void letGo() {
        const Grip grip = std::exchange(m_bin.get<Grip>(), {});
        grip.joint.destroy();
        if (grip.thing)
            grip.thing.get<Collider>().setAngularDamping({});
    }

    void readInput() {
        const Input& input = m_stage.input();
        const Vec2 mouse = m_stage.engine.mouseInWorld();
        if (input.wasPressed(Mouse::Left) || !input.isDown(Mouse::Left))
            letGo();
        if (input.wasPressed(Mouse::Left) && bin.contains(mouse)) {
            if (const auto near = m_stage.collision.nearest(mouse, 12, {.ignore = m_stage.world().walls()}))
                grab(near->object, near->distance > 0 ? near->point : mouse);
            else
                drop(mouse);
        }
        m_bin.get<Grip>().joint.setTarget(clamped(mouse, bin));
        if (input.wasPressed(Key::Space) || (input.isDown(Key::Space) && ++m_steps % 6 == 0))
            rain();
        if (input.wasPressed(Key::F))
            nextFit();
    }

    void drawOutlines(Canvas& canvas) const {
        for (const BodyPiece& piece : m_stage.world().pieces(bin, {.ignore = m_stage.world().walls()}))
            strokeShape(canvas, piece.shape, palette::white.faded(0.35F));
        if (const Joint joint = m_bin.get<Grip>().joint) {
            canvas.line(joint.state().anchorA, joint.state().anchorB, palette::gold, 2);
            canvas.fillCircle(joint.state().anchorB, 4, palette::gold);
        }
    }

    void drawFigures(Canvas& canvas) const {
        const World& world = m_stage.world();
        float pixels = 0;
        float area = 0;
        for (const Object thing : things()) {
            pixels += thing.get<Thing>().pixels;
            area += world.mass(thing.get<Collider>().body()).mass; // Mass is area, unless it was given.
        }
        canvas.text("ACCURACY", {950, 260}, {22, palette::mint});
        drawRow(canvas, {950, 294}, 270, "Sprite / hitbox area", decimal(100 * pixels / area, 0) + "%");
        drawMeter(canvas, {{950, 324}, {1220, 334}}, pixels / area, palette::mint);
        canvas.text("COST", {950, 380}, {22, palette::orange});
        drawRow(canvas, {950, 414}, 270, "Bodies", grouped(world.bodyCount()));
        drawRow(canvas, {950, 444}, 270, "Awake", grouped(world.counters().awakeBodies));
        drawRow(canvas, {950, 474}, 270, "Convex pieces", grouped(world.pieces(bin, {.ignore = world.walls()}).size()));
        drawRow(canvas, {950, 504}, 270, "Gate tests", grouped(world.counters().gateTests));
        drawRow(canvas, {950, 534}, 270, "Leaf tests", grouped(world.counters().leafTests));
        drawRow(canvas, {950, 564}, 270, "Contacts", grouped(world.counters().contacts));
        drawRow(canvas, {950, 594}, 270, "Time", decimal(m_milliseconds, 2) + " ms");
    }

    Stage& m_stage;
    Object m_bin;
    Rewind m_rewind;
    float m_milliseconds = 0; ///< Smoothed.
    std::uint64_t m_steps = 0;
};

} // namespace

ModeInfo pileMode() {
    return {"pile",
            "Pile",
            "Hitboxes fitted to sprites: accuracy against cost",
            {{"Click", "drop or drag"}, {"Space", "rain"}, {"F", "next fit"}, {"Hold R", "rewind"}},
            startMode<Pile>};
}

} // namespace game

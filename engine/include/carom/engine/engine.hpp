/// The engine's main header. Units are pixels and seconds, with y down and angles clockwise on screen.
#pragma once

#include <carom/engine/assets.hpp>
#include <carom/engine/canvas.hpp>
#include <carom/engine/input.hpp>

namespace carom {

namespace priv {
struct EngineAccess;
} // namespace priv

/// The settings with which an Engine starts.
struct EngineConfig {
    std::string title = "Carom"; ///< Of the window.
    /// Of screen space, and of the window when it opens. A resized window shows the same picture, scaled to fit.
    Vec2 size{1280, 720};
    Color background = rgb(0x10141c);               ///< Each picture starts filled with it.
    std::vector<std::string> assets{"assets", "."}; ///< Folders; see Assets.
    Filter filter = Filter::Smooth;                 ///< Of the textures that are loaded from files.
    bool headless = false;                          ///< If true, run() opens no window: for servers.
    int maxCatchUp = 5;      ///< Steps for one picture, 1 or more. A machine that needs more runs the game slower.
    bool fullscreen = false; ///< See Engine::setFullscreen.
};

/// What the screen shows of the world. At first the two coincide.
struct Camera {
    Vec2 center{};  ///< The point of the world in the middle of the screen.
    float zoom = 1; ///< Above 0; 2 shows everything twice as large.
    Angle angle{};  ///< How far the camera is turned about `center`.

    /// Compares every field.
    bool operator==(const Camera&) const = default;
};

/// A service that the engine owns and calls. Derive from it, and take `Engine&` as your constructor's first argument.
/// Modules are called in the order in which they were added, and stopped and destroyed in reverse.
class Module {
public:
    /// Pass on the engine that Engine::add gives to your constructor.
    explicit Module(Engine& engine) : m_engine(engine) {}
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    virtual ~Module() = default;

    /// The engine that owns it.
    [[nodiscard]] Engine& engine() const { return m_engine; }

protected:
    /// Once, before its first step or picture. All modules added by then can be found.
    virtual void start() {}
    /// At the start of every step, also while paused.
    virtual void handleInput() {}
    /// Every step unless paused, after the scene's components.
    virtual void update(float /*seconds*/) {}
    /// After the scene is drawn. For something behind the scene, use Object::onDraw with a low z.
    virtual void draw(Canvas& /*canvas*/) {}
    /// Once if it was started, when the engine is destroyed and before the scene is. It must not throw.
    virtual void stop() {}

private:
    friend class Engine;
    Engine& m_engine;
};

/// Owns the scene, the modules and the loop. It needs a display only to run() or to take a screenshot().
/// One thread uses it. An exception from a game's code passes through, and the engine can go on afterwards.
class Engine {
public:
    static constexpr float stepSeconds = 1.0F / 60; ///< The length of a step, at a time scale of 1.
    static constexpr float largestTimeScale = 16;   ///< The most that setTimeScale() takes.

    /// Makes an engine with an empty scene, and no window yet. Throws Error for a setting out of range.
    explicit Engine(const EngineConfig& config);
    /// The same with the default EngineConfig.
    Engine();
    ~Engine();

    // References to these, and to modules, are valid as long as the engine.

    /// The game's objects.
    [[nodiscard]] Scene& scene();
    /// The keyboard, mouse and gamepads.
    [[nodiscard]] Input& input();
    /// The game's files.
    [[nodiscard]] Assets& assets();
    /// Plays sounds.
    [[nodiscard]] Audio& audio();
    /// Change it in a step; pictures glide from one step's camera to the next.
    [[nodiscard]] Camera& camera();

    /// Screen space: from (0, 0) to EngineConfig::size.
    [[nodiscard]] Rect bounds() const;
    /// The point of the world that the camera shows at a point of the screen.
    [[nodiscard]] Vec2 toWorld(Vec2 screenPoint) const;
    /// The point of the screen at which the camera shows a point of the world.
    [[nodiscard]] Vec2 toScreen(Vec2 worldPoint) const;
    /// The point of the world under the mouse.
    [[nodiscard]] Vec2 mouseInWorld() const;

    /// Makes `M(engine, args...)`, at any time. A second module of one type is an Error.
    template <std::derived_from<Module> M, typename... Args>
    M& add(Args&&... args) {
        checkVacant(typeid(M));
        return static_cast<M&>(adopt(typeid(M), std::make_unique<M>(*this, std::forward<Args>(args)...)));
    }
    /// Lets a module's `Config` be written in braces.
    template <std::derived_from<Module> M>
    M& add(typename M::Config&& config) {
        return add<M, const typename M::Config&>(config);
    }
    /// Null if there is none.
    template <std::derived_from<Module> M>
    [[nodiscard]] M* find() const {
        return static_cast<M*>(findModule(typeid(M)));
    }
    /// If there is none, an Error that lists the modules there are.
    template <std::derived_from<Module> M>
    [[nodiscard]] M& get() const {
        return static_cast<M&>(getModule(typeid(M)));
    }

    // For a game too small for a module of its own. Each adds a function, which runs before the modules do.

    /// Runs at the start of every step, also while paused.
    void onInput(std::function<void()> handle);
    /// Given secondsPerStep(). It runs before the scene's components.
    void onUpdate(std::function<void(float)> update);
    /// Draws over the scene.
    void onDraw(std::function<void(Canvas&)> draw);

    /// Opens the window, then steps 60 times a second and draws, until quit() or until the window is closed.
    /// Throws Error if there is no display, unless headless.
    void run();
    /// Ends run(), or step(), after the present step.
    void quit();
    /// Runs steps at once, with no window and no clock. An Error from inside a step or a draw call.
    void step(std::size_t count = 1);
    /// Runs one step as step() does, in which input() is `seen`. What the devices have given waits for a later step.
    void stepWith(const Input& seen);
    /// Lets time pass as run() does: runs the steps that are due, and returns how many. An Error if negative.
    std::size_t advance(float seconds);
    /// How many steps have updated the game. Restoring a snapshot takes it back.
    [[nodiscard]] std::uint64_t steps() const;

    // Steps keep their pace, and these change how much of the game's time passes in each. Snapshots hold them.

    /// See setTimeScale().
    [[nodiscard]] float timeScale() const;
    /// 1 by default, and below 1 for slow motion. An Error unless it is from 0 to largestTimeScale.
    void setTimeScale(float scale);
    /// No time passes in the next `count` steps, which still run and are counted. Stops that overlap end with the one
    /// that ends last. An Error if negative.
    void hitStop(int count);
    /// The seconds that pass in this step or, between steps, in the next: stepSeconds times the time scale, or 0.
    [[nodiscard]] float secondsPerStep() const;

    /// While paused, steps only handle input.
    [[nodiscard]] bool isPaused() const;
    /// Pauses the game, or lets it go on.
    void setPaused(bool paused);
    /// Pauses, but lets one more step update the game.
    void singleStep();

    /// Opens the window if need be, takes its input and shows one picture, with no waiting. With advance(), it makes a
    /// loop of your own. False once the window has been closed. Throws Error if there is no display.
    bool present();
    /// What setFullscreen() or the EngineConfig last asked for.
    [[nodiscard]] bool isFullscreen() const;
    /// Fills the screen at the desktop's resolution, or goes back to a window, before the next picture. The change
    /// releases all buttons.
    void setFullscreen(bool fullscreen);
    /// Draws the present moment off screen, at EngineConfig::size. Throws Error if there is no display.
    [[nodiscard]] Image screenshot();
    /// Pictures shown in the last second.
    [[nodiscard]] float framesPerSecond() const;
    /// Whether a window could be opened.
    [[nodiscard]] static bool hasDisplay();

private:
    friend struct priv::EngineAccess;

    void checkVacant(const std::type_info& type) const;
    Module& adopt(const std::type_info& type, std::unique_ptr<Module> module);
    [[nodiscard]] Module* findModule(const std::type_info& type) const;
    [[nodiscard]] Module& getModule(const std::type_info& type) const;

    void startModules();
    void runStep();
    void updateGame();
    void draw(Canvas& canvas);
    void openWindow();
    bool takeInput();
    void showPicture();

    struct Data;
    std::unique_ptr<Data> m_data;
};

} // namespace carom

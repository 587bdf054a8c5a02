/// Brings what an artist saves into the running game.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>

#include <chrono>

namespace carom {

/// Looks at the files of the game's pictures, sheets, hitboxes and levels four times a second, also while it is paused,
/// and puts any that were saved in the place of the old ones. Bodies keep their poses, velocities and handlers, and
/// sprites their clips. A file that is bad or half written changes nothing, and its error is shown on the screen.
///
/// Add it after the CollisionModule and before loading hitboxes. A reload is outside the game's determinism.
class HotReload final : public Module {
public:
    /// An Error if the engine has no CollisionModule.
    explicit HotReload(Engine& engine);
    ~HotReload() override;

    /// Looks now, without waiting for its turn.
    void poll();
    /// Adds a function that is given the name of each asset or level that was reloaded, once the game has it.
    void onReload(std::function<void(const std::string& asset)> handler);
    /// One for each file that is bad at present.
    [[nodiscard]] const std::vector<std::string>& errors() const { return m_errors; }

private:
    struct Successors;

    void handleInput() override;
    void draw(Canvas& canvas) override;
    void updateObjects(std::vector<std::string>& errors);

    CollisionModule& m_collision;
    std::unique_ptr<Successors> m_successors;
    std::vector<std::function<void(const std::string&)>> m_handlers;
    std::vector<std::string> m_errors;
    std::chrono::steady_clock::time_point m_lastPoll;
    int m_stepsSincePoll = 0;
};

} // namespace carom

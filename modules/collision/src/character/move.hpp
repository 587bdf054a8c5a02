/// One move of a character: ride the floor, give way to what moved in, get out of solids, then walk or fly.
/// It only reads the world. What it does to the world is in its outcome.
#pragma once

#include "character/platforms.hpp"
#include "character/pushing.hpp"

namespace carom::detail {

/// The arrays of a move, kept from one to the next.
struct MoveMemory {
    SurroundingsMemory character;
    SurroundingsMemory pushed;
    std::vector<Platform> platforms;
    std::vector<RowMember> row;
    std::vector<Foothold> footholds;
    std::vector<Load> loads;

    /// Leaves room for busy surroundings, so that a character that walks into some need not allocate.
    void makeRoom();
};

class Move {
public:
    /// The body must have a Solid part. `last` and `known` are from the Mover.
    Move(const QueryView& view, MoveMemory& memory, std::uint32_t body, const MoverSettings& settings,
         const MoveResult& last, const MoverMemory& known, float seconds);

    /// The whole move. It leaves its forces in MoveMemory::loads.
    void make(Vec2 velocity);
    /// Only what others do to the character. The rest of the result is that of the last move.
    void catchUp();

    [[nodiscard]] const MoveResult& result() const { return m_result; }
    /// What the world has to know for its next step.
    [[nodiscard]] const Character& character() const { return m_character; }
    /// Brings what a Mover knows up to date. It may be the `known` that was given.
    void remember(MoverMemory& known);

private:
    /// What moves the character, which decides whether dynamic bodies give way to it.
    enum class Cause : std::uint8_t { Ride, Pressure, Own };

    /// The way on after meeting a surface, and the velocity that is left for the next move.
    struct Deflection {
        Vec2 way;
        Vec2 kept;
    };

    // move.cpp

    std::optional<Block> advance(Vec2 move, const Sight& sight = {});
    [[nodiscard]] bool mayPush(const Block& block) const;
    bool makeWay(const Block& block, Vec2 move);
    bool pushOn(const Block& block);
    [[nodiscard]] PushedRow rowBehind(const Block& block, float reach);
    void notePushed(const PushedBody& pushed);
    [[nodiscard]] bool resists(std::uint32_t body) const;
    void bearOnFloor(float fallSpeed);
    void hideBlows();
    [[nodiscard]] Surface surfaceOf(const Block& block) const;
    bool noteStop(const Block& block);

    // carried.cpp

    void keepUp();
    [[nodiscard]] std::optional<Platform> riddenFloor() const;
    void ride(Vec2 shift, std::uint32_t floor);
    void giveWayTo(const Platform& platform);
    void shove(Vec2 move, const Sight& sight = {});
    void backOutOfPushed();
    void keepSolesOnFloor();
    [[nodiscard]] std::optional<Vec2> findFreePoint();
    void getFree();
    bool pushOut();
    bool growOut();
    bool digOut();
    void crawl(Vec2 velocity);

    // travel.cpp

    void dropThrough();
    void travel(Vec2 velocity);
    [[nodiscard]] Deflection deflect(Vec2 velocity, Vec2 normal) const;
    float fly(float seconds);
    void wedge(Block block, bool falling);
    bool slipPast(const Block& corner, Vec2 move);
    [[nodiscard]] std::optional<float> nudgePast(Block block, Vec2 side, Vec2 ahead);
    void walk(float seconds);
    bool followFloor(Vec2 left);
    bool slideToFloor(const Block& wall, float run);
    [[nodiscard]] std::optional<float> ledgeLimit(const Block& block);
    std::optional<float> stepUp(const Block& riser, Vec2 move);
    [[nodiscard]] std::optional<Block> lookDown(float reach);
    bool settle(float reach, float run);
    void standAt(Vec2 point, Vec2 normal);
    void standOn(Block block);

    const QueryView& m_view;
    const State& m_state;
    MoveMemory& m_memory;
    std::uint32_t m_body;
    const MoverSettings& m_settings;
    const MoveResult& m_last;
    const MoverMemory& m_known;
    float m_seconds;
    Slopes m_slopes;
    Surroundings m_around;
    Vec2 m_nudge;     // How far the game itself has moved the body since the last move.
    bool m_continues; // That is little enough for what is known to hold.

    MoveResult m_result;
    Character m_character;
    Cause m_cause = Cause::Ride;
    Vec2 m_wanted;                   // The velocity that the game gave.
    Vec2 m_belt;                     // px/s at which its floor runs.
    std::optional<Block> m_floor;    // What MoveResult::floor was made from.
    std::optional<float> m_footing;  // The height of the point that it last stood on.
    float m_grade = 0;               // Of the steepest floor that it has stood on in this move.
    std::optional<Vec2> m_freePoint; // As in MoverMemory, in the character.
    float m_sinkSpeed = 0;
    decltype(MoverMemory::pushed) m_pushed{};
    Vec2 m_forceful; // As much of the move as it took to push dynamic bodies out of the way.
};

} // namespace carom::detail

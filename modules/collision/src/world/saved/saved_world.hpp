/// A world on its way to or from bytes. Saving is capture() and encode(); loading is decode() and rebuild().
#pragma once

#include "model/state.hpp"
#include "world/saved/hitbox_table.hpp"

namespace carom::detail::saved {

inline constexpr Content worldContent{"CAROMWLD", "world"};

struct ChangedTile {
    std::uint32_t cell = 0;
    TileId tile = 0;

    bool operator==(const ChangedTile&) const = default;
};

/// See Form.
struct SavedForm {
    std::uint32_t hitbox = 0; ///< In SavedWorld::hitboxes.
    Transform map{};
    std::vector<PartEdit> edits{};    ///< By the keys of their parts.
    std::vector<ChangedTile> tiles{}; ///< By cell.
};

/// A part that has been posed.
struct SavedPartPose {
    PartRef part = nullptr;
    PartPose pose{};
    std::uint64_t step = 0; ///< Its earlier pose counts only if this is SavedPosing::step.
};

/// See Posing.
struct SavedPosing {
    std::vector<SavedPartPose> parts; ///< By path.
    std::uint64_t step = 0;
};

/// One slot. Of an empty one, only the generation counts.
struct SavedBody {
    Body body{};
    Details details{};
    DriveEnd driveEnd{};
    std::uint32_t form = none;           ///< In SavedWorld::forms, or `none` if the slot is empty.
    std::vector<std::uint32_t> joints{}; ///< Oldest first.
    std::optional<SavedPosing> posing{};
};

/// Likewise one slot.
struct SavedJoint {
    Joint joint{};
    JointDetails details{};
};

/// See EarlierPose.
struct SavedPose {
    std::uint32_t body = 0;
    std::uint32_t form = 0;
    std::uint32_t frame = 0;
};

/// See PassedFrame.
struct SavedPassedFrame {
    SavedPose shown{};
    std::optional<SavedPose> earlier{};
    bool endsSwing = false;
};

/// An entry of a StrikeLog.
struct SavedStrike {
    StrikeLog::Key key{};
    double when = 0;
};

/// Bodies that sleep together. Both lists are in the order in which they wake.
struct SavedIsland {
    std::vector<std::uint32_t> bodies;
    ContactSet contacts;
};

/// A State as plain lists, without its hash tables, its counters and its entries for bodies that are gone. Equal
/// worlds give equal lists, whatever their histories.
struct SavedWorld {
    WorldSettings settings;
    BodyId wallsBody;
    double clock = 0;
    std::uint64_t steps = 0;
    float lastStep = 0; ///< Its length in seconds.

    HitboxTable hitboxes;
    std::vector<SavedForm> forms;
    std::vector<SavedBody> bodies;
    std::vector<std::uint32_t> freeBodies;
    std::vector<SavedJoint> joints;
    std::vector<std::uint32_t> freeJoints;

    std::vector<IdPair> ignored; ///< Those that the game asked for, sorted.
    std::vector<TouchRecord> touches;
    std::vector<SavedStrike> strikes; ///< By attacker, target and weapon.
    std::vector<SavedStrike> clashes; ///< Likewise.
    std::vector<Character> characters;
    std::vector<SavedPose> earlierPoses;
    std::vector<SavedPassedFrame> passedFrames;
    std::vector<Teleport> teleports;

    std::vector<std::uint32_t> active;
    std::vector<SavedIsland> islands; ///< By their lowest bodies.
    std::vector<Rect> wakeRegions;

    bool hasCaches = true; ///< False if they were saved in another layout, and so were dropped.
    ContactSet contacts;
    ContactSet woken;
};

/// It borrows from the state, and leaves the settings to the caller.
[[nodiscard]] SavedWorld capture(const State& state);
[[nodiscard]] std::vector<std::byte> encode(SavedWorld& world, const PartTable& parts);
/// Checks each field by itself, and adds the saved world's parts to the table.
[[nodiscard]] SavedWorld decode(std::span<const std::byte> bytes, PartTable& parts);
/// Checks that the fields agree with each other, so that no step can trip over them, and works out all the others.
[[nodiscard]] State rebuild(const SavedWorld& world, FormCache& forms);

} // namespace carom::detail::saved

#pragma once

#include "report/meetings.hpp"
#include "report/observations.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// How two bodies came to where the step ended.
enum class Way : std::uint8_t {
    Short,    ///< They lay within NearPair::stray of that all along, or only the end matters.
    Straight, ///< Neither turned, and each went along one line.
    Long      ///< Any other way. Their meetings do not cover it.
};

/// What two leaves did on the way.
enum class Course : std::uint8_t {
    Clear,     ///< They did not touch, or it does not matter.
    Measuring, ///< They are boxes that went straight, and are measured again where they began.
    FromStart, ///< They touched when the step began.
    Unknown    ///< Only a cast can tell.
};

/// A pair of bodies in the batch in hand.
struct NearPair : ScannedPair {
    using ScannedPair::ScannedPair;

    Way way = Way::Short;
    Vec2 move;               ///< On a straight way, of the first against the second.
    float stray = -infinity; ///< Leaves that end within this gap may have touched on the way.
    std::uint32_t meetingsEnd = 0;
    std::uint32_t newsEnd = 0;
};

/// A meeting that may be more than a touch that lasts.
struct News {
    Frame contact; ///< The point and the normal where the step ended.
    float distance = 0;
    std::uint32_t meeting = 0;
    Purposes purposes;
    Course course = Course::Clear;
    bool endsNear = false;
};

/// After a scan, the sightings are sorted, and there is at most one strike for each armed Hit part and target.
struct Findings : Observations {
    TouchTable earlier; ///< Of the last scan.
    Traversal traversal;
    // Room for a batch.
    Meetings meetings;
    std::vector<NearPair> pairs = std::vector<NearPair>(Meetings::enough);
    std::vector<News> news = std::vector<News>(meetings.leaves().size());
};

/// Appends what the parts of each pair of bodies did to each other in the step that has just moved them.
/// The pairs are sorted, each with its lower index first. A touch in `before` that does nothing but last gets no
/// sighting: it is brought up to date where it is. See TouchTable::gaps.
void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<TouchRecord> before,
               Findings& findings);

} // namespace carom::detail

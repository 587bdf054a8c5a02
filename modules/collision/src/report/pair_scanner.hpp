#pragma once

#include "report/courses.hpp"
#include "report/lone_contacts.hpp"
#include "report/meeting_finder.hpp"
#include "report/observations.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// A weapon that may have struck, and is to be looked up in the StrikeLog.
struct Attempt {
    StrikeLog::Key key;
    News* news = nullptr;
    std::uint32_t side = 0;
    std::uint32_t place = 0; ///< See StrikeLog::guess().
};

/// After a scan, the sightings are in the order of their bodies, and there is at most one strike for each armed Hit
/// part and target.
struct Findings : Observations {
    Findings() { makeRoom(); }

    /// For as many meetings as the finder has room for.
    void makeRoom() {
        const auto resize = [room = finder.meetings.room()](auto&... lists) { (lists.resize(room), ...); };
        resize(renewals, notable, news, straight);
        attempts.resize(2 * news.size());
    }

    TouchTable earlier; ///< Of the last scan.
    Traversal traversal;
    LoneContacts lone;
    // Room for a batch.
    MeetingFinder finder;
    std::vector<Meeting*> renewals; ///< The meetings that do nothing but keep a touch going.
    std::vector<Meeting*> notable;  ///< The meetings that may be news.
    std::vector<News> news;
    std::vector<News*> straight; ///< For settleCourses().
    std::vector<Attempt> attempts;
};

/// Appends what the parts of each pair of bodies did to each other in the step that has just moved them.
/// The pairs are sorted, each with its lower index first. A touch in `before` that does nothing but last gets no
/// sighting: it is brought up to date where it is. See TouchTable::gaps.
void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<TouchRecord> before,
               Findings& findings);

} // namespace carom::detail

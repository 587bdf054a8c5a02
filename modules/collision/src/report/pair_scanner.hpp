#pragma once

#include "report/courses.hpp"
#include "report/lone_contacts.hpp"
#include "report/observations.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// After a scan, the sightings are sorted, and there is at most one strike for each armed Hit part and target.
struct Findings : Observations {
    TouchTable earlier; ///< Of the last scan.
    Traversal traversal;
    LoneContacts lone;
    // Room for a batch.
    Meetings meetings;
    std::vector<NearPair> pairs = std::vector<NearPair>(Meetings::enough);
    std::vector<News> news = std::vector<News>(meetings.leaves().size());
    std::vector<Chase> chases = std::vector<Chase>(news.size());
};

/// Appends what the parts of each pair of bodies did to each other in the step that has just moved them.
/// The pairs are sorted, each with its lower index first. A touch in `before` that does nothing but last gets no
/// sighting: it is brought up to date where it is. See TouchTable::gaps.
void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<TouchRecord> before,
               Findings& findings);

} // namespace carom::detail

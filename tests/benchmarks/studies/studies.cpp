#include "studies/studies.hpp"

namespace carom::bench {

std::vector<Study> studies() {
    return {
        {"vectors", "What does each vector instruction set gain over scalar code?", studyVectors},
        {"threads", "What do more threads gain?", studyThreads},
        {"gates", "What do gates gain over testing every leaf?", studyGates},
        {"scaling", "How does a step grow with the number of balls, for each broad phase?", studyScaling},
        {"layouts", "Does an awkward layout make a step grow faster than the number of bodies?", studyLayouts},
        {"chains", "Does the cost of a chain grow in proportion to its links?", studyChains},
        {"idle", "What do 100,000 static or sleeping bodies add to 100 moving ones?", studyIdleBodies},
        {"extras", "What does a sensor, a tile map or a query add to a step of many balls?", studyExtras},
        {"tiles", "Does the size of a tile map add to a step?", studyTiles},
        {"movers", "What does a character's move cost, with 1,000 on a tile map?", studyMovers},
        {"frames", "What does it cost to change a body's frame?", studyFrames},
        {"rollback", "What do saving and restoring 1,000 bodies cost, against a step?", studyRollback},
        {"fit", "How does the time to fit a hitbox grow with the image?", studyFit},
#ifdef CAROM_HAS_PLUGIN
        {"crowd-objects", "What does crowd cost with each fighter an engine object?", studyCrowdObjects},
#endif
    };
}

} // namespace carom::bench

#include "report/observations.hpp"

namespace carom::detail {

void Observations::addSurfaces(const ScannedPair& pair, const std::array<LeafRef, 2>& leaves, TouchRecord& touch) {
    touch.materialA = leaves[0]->materialId();
    touch.materialB = leaves[1]->materialId();
    touch.cellA = pair.a->tree->cellOf(leaves[0]);
    touch.cellB = pair.b->tree->cellOf(leaves[1]);
}

} // namespace carom::detail

/// A sparse, symmetric, positive definite matrix with a 3 by 3 block for each body and for each pair of joined bodies.
///
/// It is factored as L D Lᵀ in an order that JointPlan chooses. Taking the leaves of a tree first adds no blocks, so a
/// tree takes linear time, as in David Baraff's "Linear-Time Dynamics using Lagrange Multipliers" (1996).
#pragma once

#include "dynamics/joint_maths.hpp"
#include "simd/kernels.hpp"

namespace carom::detail {

struct JointMatrix {
    /// One body's own block, and its entry in the vector that is solved for.
    struct Row {
        Triple diagonal; ///< After factor(), the inverse of D.
        double xy = 0;   ///< These three are below the diagonal. After factor(), they are those of L.
        double xAngle = 0;
        double yAngle = 0;
        Triple least; ///< The body's masses. No true pivot is smaller, so rounding may not make one so.
        Triple value;
    };

    /// What joins a body to a later one: a column for each of the later one's degrees of freedom.
    struct Block {
        Triple x;
        Triple y;
        Triple angle;
    };

    std::span<Row> rows;
    std::span<Block> blocks;
    std::span<const Range> blocksOf;       ///< For each row.
    std::span<const std::uint32_t> laters; ///< For each block, the later row. They ascend within a row.

    void factor() const;
    /// Replaces the right-hand side in Row::value with the solution.
    void solve() const;

private:
    void eliminate(const Row& row, Range range) const;
};

} // namespace carom::detail

#include "dynamics/joint_matrix.hpp"

namespace carom::detail {
namespace {

inline void factorRow(JointMatrix::Row& row) {
    const double first = 1 / std::max(row.diagonal.x, row.least.x);
    const double xy = row.xy * first;
    const double xAngle = row.xAngle * first;
    const double second = 1 / std::max(row.diagonal.y - xy * row.xy, row.least.y);
    const double coupling = row.yAngle - xy * row.xAngle;
    const double yAngle = coupling * second;
    const double third = 1 / std::max(row.diagonal.angle - xAngle * row.xAngle - yAngle * coupling, row.least.angle);
    row.diagonal = {first, second, third};
    row.xy = xy;
    row.xAngle = xAngle;
    row.yAngle = yAngle;
}

/// L⁻¹ v, within one row.
inline Triple substituted(const JointMatrix::Row& row, const Triple& v) {
    const double y = v.y - row.xy * v.x;
    return {v.x, y, v.angle - row.xAngle * v.x - row.yAngle * y};
}

/// The block's transpose times v.
inline Triple transposedTimes(const JointMatrix::Block& block, const Triple& v) {
    return {block.x.dot(v), block.y.dot(v), block.angle.dot(v)};
}

} // namespace

void JointMatrix::eliminate(const Row& row, Range range) const {
    for (Block& block : blocks.subspan(range.begin, range.size()))
        block = {substituted(row, block.x), substituted(row, block.y), substituted(row, block.angle)};
    for (std::uint32_t i = range.begin; i < range.end; ++i) {
        const Block whole = blocks[i];
        const Block scaled{whole.x * row.diagonal, whole.y * row.diagonal, whole.angle * row.diagonal};
        blocks[i] = scaled;
        Row& later = rows[laters[i]];
        later.diagonal -= {scaled.x.dot(whole.x), scaled.y.dot(whole.y), scaled.angle.dot(whole.angle)};
        later.xy -= scaled.x.dot(whole.y);
        later.xAngle -= scaled.x.dot(whole.angle);
        later.yAngle -= scaled.y.dot(whole.angle);
        for (std::uint32_t j = i + 1, between = blocksOf[laters[i]].begin; j < range.end; ++j) {
            while (laters[between] != laters[j])
                ++between;
            blocks[between].x -= transposedTimes(scaled, blocks[j].x);
            blocks[between].y -= transposedTimes(scaled, blocks[j].y);
            blocks[between].angle -= transposedTimes(scaled, blocks[j].angle);
        }
    }
}

void JointMatrix::factor() const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        factorRow(rows[i]);
        eliminate(rows[i], blocksOf[i]);
    }
}

void JointMatrix::solve() const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Triple value = substituted(rows[i], rows[i].value);
        rows[i].value = value * rows[i].diagonal;
        for (std::uint32_t block = blocksOf[i].begin; block < blocksOf[i].end; ++block)
            rows[laters[block]].value -= transposedTimes(blocks[block], value);
    }
    for (std::size_t i = rows.size(); i-- > 0;) {
        Row& row = rows[i];
        Triple value = row.value;
        for (std::uint32_t block = blocksOf[i].begin; block < blocksOf[i].end; ++block) {
            const Triple& later = rows[laters[block]].value;
            value -= blocks[block].x * later.x + blocks[block].y * later.y + blocks[block].angle * later.angle;
        }
        const double y = value.y - row.yAngle * value.angle;
        row.value = {value.x - row.xAngle * value.angle - row.xy * y, y, value.angle};
    }
}

} // namespace carom::detail

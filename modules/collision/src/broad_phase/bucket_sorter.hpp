#pragma once

#include "simd/workers.hpp"

namespace carom::detail {

/// A stable counting sort of boxes by the buckets of a hash table. Each thread takes a run of the buckets, and picks
/// out their boxes from all, so none waits for another.
class BucketSorter {
public:
    explicit BucketSorter(const Kernels& kernels) : m_kernels(kernels) {}

    /// `bucketOf` has one bucket for each box. Those in the last, `spare`, are left out of the columns.
    void sort(std::span<const Rect> boxes, std::span<const std::uint32_t> bucketOf, std::uint32_t spare,
              const Workers& workers);

    BoxColumns columns;
    std::vector<std::uint32_t> starts; ///< Of each bucket in the columns, and then the end of the last.
    std::vector<std::uint32_t> keys;   ///< See Buckets::keys.
    std::size_t sharing = 0;           ///< The pairs of boxes in the columns that have the same bucket.

private:
    struct Share {
        Range buckets;
        std::size_t sharing = 0;
    };

    void divide(std::uint32_t shares, std::uint32_t boxes, std::uint32_t spare);
    /// Returns the places of its boxes.
    Range sortShare(std::span<const std::uint32_t> bucketOf, Share& share);

    Kernels m_kernels;
    std::vector<Apart<Share>> m_shares;
};

} // namespace carom::detail

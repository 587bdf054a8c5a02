#pragma once

#include <carom/collision/jobs.hpp>

namespace carom::test {

/// Claims many threads, and runs the pieces last to first on the caller's.
class BackwardsJobs final : public JobSystem {
public:
    [[nodiscard]] std::size_t threads() const override { return 7; }
    void run(Batch& batch, std::size_t count) override {
        ++batches;
        while (count > 0)
            batch.run(--count);
    }

    int batches = 0;
};

} // namespace carom::test

#pragma once

#include <cstddef>

namespace carom {

/// Lets a World run its work on a game's own threads. Results never depend on how the work is spread.
class JobSystem {
public:
    /// Pieces of work that may run in any order, or all at once. They never wait for one another, and never throw.
    class Batch {
    public:
        /// Does one piece of the work, on the calling thread.
        virtual void run(std::size_t piece) = 0;

    protected:
        ~Batch() = default;
    };

    virtual ~JobSystem() = default;

    /// How many pieces can run at once, the caller's thread included.
    [[nodiscard]] virtual std::size_t threads() const = 0;
    /// Runs pieces 0 to `count` - 1, once each, and returns when all are done. A step calls this up to some hundreds
    /// of times, so it should be cheap.
    virtual void run(Batch& batch, std::size_t count) = 0;
};

} // namespace carom

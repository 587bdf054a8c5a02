// A stand-in for the network: a socket pair between two processes of one machine, and a schedule of delays.
#pragma once

#include "examples/netplay/session.hpp"
#include "support/random.hpp"

#include <sys/socket.h>
#include <unistd.h>

namespace carom::netplay {

/// One end of a connection that is reliable and keeps the order. Its calls wait, and throw if the other end is gone.
class Link {
public:
    explicit Link(int socket) : m_socket(socket) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link() { hangUp(); }

    static std::array<Link, 2> pair() {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
            throw std::runtime_error("there is no socket pair");
        return {Link{ends[0]}, Link{ends[1]}};
    }

    void hangUp() {
        if (m_socket >= 0)
            close(std::exchange(m_socket, -1));
    }

    /// A value goes as it lies in memory, which is right only between copies of one program.
    template <typename Plain>
    void send(const Plain& value) const {
        transfer(std::as_bytes(std::span<const Plain>{&value, 1}), write);
    }
    template <typename Plain>
    [[nodiscard]] Plain receive() const {
        Plain value{};
        transfer(std::as_writable_bytes(std::span<Plain>{&value, 1}), read);
        return value;
    }

    void sendBytes(std::span<const std::byte> bytes) const {
        send(bytes.size());
        transfer(bytes, write);
    }
    [[nodiscard]] std::vector<std::byte> receiveBytes() const {
        std::vector<std::byte> bytes(std::min(receive<std::size_t>(), limits::savedBytes));
        transfer(std::span{bytes}, read);
        return bytes;
    }

private:
    template <typename Byte, typename Call>
    void transfer(std::span<Byte> bytes, const Call& call) const {
        while (!bytes.empty()) {
            const ssize_t count = call(m_socket, bytes.data(), bytes.size());
            if (count <= 0)
                throw std::runtime_error("the other process is gone");
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        }
    }

    int m_socket;
};

/// Says when each step's message arrives: from 0 to `mostLag` steps late, and never before an earlier one.
/// It is seeded, so that every run of the test has the same rollbacks.
class Delays {
public:
    Delays(std::uint64_t seed, std::uint64_t firstStep) : m_random(seed), m_next(firstStep), m_due(firstStep) {}

    /// True, once for each message, when that has arrived by step `now`.
    bool arrives(std::uint64_t now) {
        if (m_due > now)
            return false;
        m_due = ++m_next + m_random.below(mostLag + 1);
        return true;
    }

private:
    test::Random m_random;
    std::uint64_t m_next;
    std::uint64_t m_due;
};

} // namespace carom::netplay

#pragma once

#include <jvmkit/support/result.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace jvmkit::archive {

/// A whole regular file, mapped for reading.
class mapped_file {
public:
    static result<mapped_file> open(const std::string& path);

    std::span<const std::uint8_t> bytes() const { return {start_.get(), start_.get_deleter().size}; }

private:
    struct unmap {
        std::size_t size;
        void operator()(std::uint8_t* start) const;
    };

    mapped_file(void* start, std::size_t size) : start_(static_cast<std::uint8_t*>(start), unmap{size}) {}

    std::unique_ptr<std::uint8_t, unmap> start_;
};

} // namespace jvmkit::archive

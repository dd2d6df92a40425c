// Simple System's 1 MiB of RAM. It returns to the loaded image between runs, page by touched page.
#pragma once

#include <bitset>
#include <cstring>
#include <stdexcept>

#include "job.h"

constexpr Range kRam{0x100000, 0x100000};

class Ram {
 public:
  uint32_t read(uint32_t address) const {
    uint32_t word;
    std::memcpy(&word, &bytes_[(address - kRam.start) & ~3u], 4);
    return word;
  }

  void write(uint32_t address, uint32_t word, uint32_t byte_enables) {
    const uint32_t offset = (address - kRam.start) & ~3u;
    for (int i = 0; i < 4; i++) {
      if (byte_enables >> i & 1) bytes_[offset + i] = word >> 8 * i;
    }
    touched_[offset / kPage] = true;
  }

  const uint8_t *view(Range range) const { return bytes_.data() + offset_of(range.start, range.size); }

  void prepare(const Job &job) {
    for (uint32_t page = 0; page < touched_.size(); page++) {
      if (touched_[page]) std::memcpy(&bytes_[page * kPage], &image_[page * kPage], kPage);
    }
    touched_.reset();
    for (const Bytes &load : job.loads) {
      copy(load, image_);
      copy(load, bytes_);
    }
    for (const Bytes &write : job.writes) {
      const uint32_t offset = copy(write, bytes_);
      for (uint32_t page = offset / kPage; page * kPage < offset + write.data.size(); page++) {
        touched_[page] = true;
      }
    }
  }

 private:
  static constexpr uint32_t kPage = 4096;

  static uint32_t offset_of(uint32_t address, size_t size) {
    if (!kRam.holds(address) || size > kRam.end() - address) throw std::runtime_error("not in the RAM");
    return address - kRam.start;
  }

  static uint32_t copy(const Bytes &source, std::vector<uint8_t> &target) {
    const uint32_t offset = offset_of(source.address, source.data.size());
    std::memcpy(&target[offset], source.data.data(), source.data.size());
    return offset;
  }

  std::vector<uint8_t> image_ = std::vector<uint8_t>(kRam.size), bytes_ = image_;
  std::bitset<kRam.size / kPage> touched_;
};

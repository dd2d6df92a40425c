// Files of plain numbers in the host's byte order, as NumPy reads and writes them.
#pragma once

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

class Reader {
 public:
  explicit Reader(const std::string &path) : path_(path), file_(path, std::ios::binary) {}

  template <typename T = uint32_t>
  T next() {
    T value;
    if (!file_.read(reinterpret_cast<char *>(&value), sizeof value)) fail();
    return value;
  }

  template <typename T>
  void fill(std::vector<T> &values) {
    if (!file_.read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T))) fail();
  }

  bool atEnd() { return file_.peek() == std::ifstream::traits_type::eof(); }

 private:
  [[noreturn]] void fail() const { throw std::runtime_error(path_ + " is missing or truncated"); }

  std::string path_;
  std::ifstream file_;
};

class Writer {
 public:
  explicit Writer(const std::string &path) : file_(path, std::ios::binary) {}

  template <typename T>
  void write(const T *values, size_t count) {
    file_.write(reinterpret_cast<const char *>(values), count * sizeof(T));
  }

  template <typename T>
  void write(const std::vector<T> &values) {
    write(values.data(), values.size());
  }

  void finish() {
    if (!file_.flush()) throw std::runtime_error("the counts cannot be written; is the disk full?");
  }

 private:
  std::ofstream file_;
};

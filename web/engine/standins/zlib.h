#pragma once

// As much of zlib's interface as unpacking a workbook needs, over Boost's port of it.

#include <boost/beast/zlib/inflate_stream.hpp>
#include <boost/crc.hpp>

using Bytef = unsigned char;
using uInt = std::size_t;
using z_stream = boost::beast::zlib::z_params;

enum { Z_OK, Z_STREAM_END, Z_DATA_ERROR, Z_FINISH };
constexpr int Z_DEFLATED = 8;
constexpr int MAX_WBITS = 15;

inline int inflateInit2(z_stream* /*stream*/, int /*bits*/) { return Z_OK; }
inline void inflateEnd(z_stream* /*stream*/) {}

/// All in one call.
inline int inflate(z_stream* stream, int /*flush*/) {
  namespace zlib = boost::beast::zlib;
  // This port reads a few bits ahead, so it cannot see an end that nothing follows.
  const std::string padded = std::string(static_cast<const char*>(stream->next_in), stream->avail_in) + "  ";
  stream->next_in = padded.data();
  stream->avail_in = padded.size();
  boost::beast::error_code failure;
  zlib::inflate_stream().write(*stream, zlib::Flush::finish, failure);
  return failure == zlib::error::end_of_stream ? Z_STREAM_END : Z_DATA_ERROR;
}

inline std::uint32_t crc32_z(int /*start*/, const Bytef* bytes, std::size_t count) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes, count);
  return sum.checksum();
}

#include "storage/format/model_records.hpp"

#include "storage/format/message.hpp"

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

constexpr std::size_t piece_entries = 65'536;

std::string header_key(std::string_view name) { return std::string(name) + '/'; }
std::string part_key(std::string_view name, Number part) {
  return header_key(name) + keys::number(part);
}

template <class T>
kj::ArrayPtr<const T> piece_of(std::span<const T> all, std::size_t piece) {
  const auto rest = all.subspan(std::min(all.size(), piece * piece_entries));
  return {rest.data(), std::min(rest.size(), piece_entries)};
}

}  // namespace

std::optional<ModelHeader> read_model_header(const Snapshot& snapshot, std::string_view name) {
  std::string bytes;
  if (!snapshot.get(Family::models, header_key(name), bytes)) return {};
  ModelHeader header;
  read_message<schema::Model>(bytes, [&](auto root) {
    header = {root.getStamp(), root.getWrites(), root.getScale(), {}};
    for (const double option : root.getOptions()) header.options.push_back(option);
  });
  return header;
}

void read_model_part(const Snapshot& snapshot, std::string_view name, Number part,
                     std::vector<std::uint32_t>& integers, std::vector<float>& floats) {
  snapshot.scan(Family::models, part_key(name, part),
                [&](std::string_view, std::string_view bytes) {
                  read_message<schema::ModelPiece>(bytes, [&](auto root) {
                    for (const std::uint32_t whole : root.getIntegers()) integers.push_back(whole);
                    for (const float real : root.getFloats()) floats.push_back(real);
                  });
                });
}

void encode_model(RecordSink& sink, const Snapshot& current, std::string_view name,
                  const ModelHeader& header, std::span<const ModelArrays> parts) {
  current.scan(Family::models, header_key(name), [&](std::string_view key, std::string_view) {
    sink.add(Family::models, Operation::erase, std::string(key), {});
  });
  const auto fill_header = [&](auto root) {
    root.setStamp(header.stamp);
    root.setWrites(header.writes);
    root.setScale(header.scale);
    root.setOptions(kj::arrayPtr(header.options.data(), header.options.size()));
  };
  sink.add(Family::models, Operation::put, header_key(name),
           build_message<schema::Model>(
               header.scale.size() + std::span(header.options).size_bytes(), fill_header));
  for (Number part = 0; part < parts.size(); ++part) {
    const std::size_t longest = std::max(parts[part].integers.size(), parts[part].floats.size());
    for (Number piece = 0; piece < crn::parts_of(longest, piece_entries); ++piece) {
      const auto integers = piece_of(parts[part].integers, piece);
      const auto floats = piece_of(parts[part].floats, piece);
      sink.add(Family::models, Operation::put, part_key(name, part) + keys::number(piece),
               build_message<schema::ModelPiece>(
                   integers.asBytes().size() + floats.asBytes().size(), [&](auto root) {
                     root.setIntegers(integers);
                     root.setFloats(floats);
                   }));
    }
  }
}

}  // namespace cairn::storage

#pragma once

// Answers for programs and spreadsheets. Their fields and columns are promised to stay.

#include <string>
#include <vector>

#include "oddsworth/playtest.hpp"
#include "oddsworth/ratings.hpp"
#include "render/data/json_writer.hpp"

namespace oddsworth::data {

std::string json(const Report& report, const Style& style);
std::string json(const Tuning& tuning, const Style& style);
std::string json(const Weights& weights, const Style& style);
std::string json(const Comparison& comparison, const Style& style);
std::string json(const Review& review, const Style& style);
std::string json(const Playtest& playtest, const Style& style);
std::string json(const Ratings& found, const Style& style);
std::string json(const std::vector<Example>& examples, const Style& style);
std::string json(const Error& error, const Style& style);

std::string csv(const Report& report, const Style& style);
std::string csv(const Tuning& tuning, const Style& style);
std::string csv(const Weights& weights, const Style& style);
std::string csv(const Comparison& comparison, const Style& style);
std::string csv(const Review& review, const Style& style);
std::string csv(const Playtest& playtest, const Style& style);
std::string csv(const Ratings& found, const Style& style);
std::string csv(const std::vector<Example>& examples, const Style& style);

void writeDiagnostic(JsonWriter& out, const Diagnostic& diagnostic, const Naming& naming);
void writeDiagnostics(JsonWriter& out, const std::vector<Diagnostic>& diagnostics, const Naming& naming = {});

}  // namespace oddsworth::data

#pragma once

// The way in: each kind of answer as a document.

#include "oddsworth/playtest.hpp"
#include "oddsworth/ratings.hpp"
#include "render/view/document.hpp"

namespace oddsworth::view {

Document documentOf(const Report& report, const Look& look);
Document documentOf(const Tuning& tuning, const Look& look);
Document documentOf(const Weights& weights, const Look& look);
Document documentOf(const Comparison& comparison, const Look& look);
Document documentOf(const Review& review, const Look& look);
Document documentOf(const Playtest& playtest, const Look& look);
Document documentOf(const Ratings& found, const Look& look);
Document documentOf(const std::vector<Example>& examples, const Look& look);

/// "dead-knob".
std::string_view nameOf(Finding::Kind kind);

}  // namespace oddsworth::view

#pragma once

// What the documents of the different commands are made from.

#include "render/view/document.hpp"

namespace oddsworth::view {

/// An output under the name that it has in a chart.
struct Shown {
  std::string name;
  const Output* output = nullptr;
  const Result* result = nullptr;
};

/// With its settings, notes, methods and seeds.
Document begun(std::string question, const Report& report, const Look& look);

/// Of one output, or of several laid over each other. They are all numbers, or none is.
Chart distributionOf(std::string title, const std::vector<Shown>& shown, const Look& look);
/// A box and whiskers for each of some numbers.
Chart spreadOf(std::string title, const std::vector<Shown>& shown);
/// A gauge for each of some Bools.
Chart gaugesOf(std::string title, const std::vector<Shown>& shown);
/// Each bar's name and figure, as far as anyone would listen.
std::string describe(const Bars& bars);

void addMaps(Document& document, const std::vector<StrategyMap>& maps);
/// Does nothing for a report without a strategy.
void addStrategy(Document& document, const Report& report, const Look& look);
/// One chart of the outputs that were recorded `by` a round, and which outputs it stands for.
struct Timeline {
  std::vector<const Output*> outputs;
  Chart chart;
};
std::vector<Timeline> timelinesOf(const Result& result, const Look& look);
void addTimeline(Document& document, Chart chart, const Look& look);
void addOutputs(Document& document, const Result& result, const Look& look);
/// Only these of its outputs, in this order.
void addOutputs(Document& document, const Result& result, const std::vector<const Output*>& outputs,
                const Look& look);
/// The charts of a sweep, and then its table.
void addSweep(Document& document, const Report& report, const Look& look);

}  // namespace oddsworth::view

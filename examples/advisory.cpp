// usage: advisory REPO FIX
// Prints the likeliest causes of what a commit fixes, and the releases that have the flaw.

#include <tracevic/tracevic.h>

#include <iomanip>
#include <iostream>

int main(int count, char** arguments) {
  if (count != 3) {
    std::cerr << "usage: advisory REPO FIX\n";
    return 2;
  }
  try {
    const tracevic::Analyzer analyzer;
    const tracevic::Investigation fix = analyzer.open({arguments[1], {arguments[2]}});
    for (const tracevic::Findings::Candidate& candidate : fix.findings().ranking)
      std::cout << candidate.commit << ' ' << std::fixed << std::setprecision(2) << candidate.probability << '\n';
    for (const std::string& tag : fix.impact({}).tags) std::cout << "affected: " << tag << '\n';
  } catch (const tracevic::Failure& failure) {
    std::cerr << "advisory: " << failure.what() << '\n';
    return 1;
  }
}

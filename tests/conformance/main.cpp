// weft_conformance [--ops a,b] FILE...
//
// Runs files of cases, one JSON object to a line, through weft's public interface. README.md gives the format.
#include <exception>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "conformance/judge.hpp"
#include "support/stale_memory.hpp"

namespace
{
class session
{
public:
    /// Leaves out the cases of every operation but those in a list such as "take,put".
    void choose(const std::string& list)
    {
        std::istringstream names(list);
        for (std::string op; std::getline(names, op, ',');)
        {
            if (!conformance::is_known(op)) fail("--ops", "unknown operation " + op);
            chosen_.insert(op);
        }
    }

    void run_file(const std::string& path)
    {
        std::ifstream file(path);
        int number = 0;
        for (std::string line; std::getline(file, line);) run_line(line, path + ":" + std::to_string(++number));
        if (!file.eof()) fail(path, "cannot be read");
    }

    /// Prints the closing line and returns the exit status.
    int finish() const
    {
        std::cout << passed_ << " passed, " << failed_ << " failed\n";
        return failed_ == 0 ? 0 : 1;
    }

private:
    /// `name` stands for the case until its own name has been read.
    void run_line(const std::string& line, std::string name)
    {
        if (line.empty()) return;
        try
        {
            const auto one_case = nlohmann::json::parse(line);
            name = one_case.value("name", name);
            if (!chosen_.empty() && !chosen_.contains(one_case.at("op").get<std::string>())) return;
            conformance::judge(one_case);
            ++passed_;
        }
        catch (const std::exception& wrong)
        {
            fail(name, wrong.what());
        }
    }

    void fail(const std::string& name, const std::string& reason)
    {
        std::cout << "FAILED " << name << ": " << reason << '\n' << std::flush;
        ++failed_;
    }

    std::set<std::string> chosen_;
    int passed_ = 0;
    int failed_ = 0;
};
}  // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    session all;
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < arguments.size(); ++i)
    {
        if (arguments[i] == "--ops" && i + 1 < arguments.size()) all.choose(arguments[++i]);
        else paths.push_back(arguments[i]);
    }
    if (paths.empty() || paths.front() == "--help")
    {
        std::cerr << "usage: weft_conformance [--ops a,b] FILE...\n";
        return 2;
    }
    for (const std::string& path : paths) all.run_file(path);
    return all.finish();
}

// What plugin.cpp and plugin_host.cpp share.
#pragma once

struct plugin
{
    int (*executor_calls)();  ///< in a pool under a scope
    long (*allocations_of_a_plan)(const long& allocations);
};

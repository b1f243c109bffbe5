# One round of lockstep. It is sent again until everyone on the roster has answered.
std_msgs/Header header  # never goes back, even on a reset
uint64 number           # steps since the last reset
uint32 resets
string[] roster         # who takes part

# The rest is internal.
string run              # tells one world from another
uint64 serial           # ticks since the world started
uint32 cast             # the version of /sim/cast that holds
Letter[] mail           # what was said on the previous tick
bool recording

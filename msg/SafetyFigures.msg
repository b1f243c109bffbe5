# One robot's figures since the run began. One that has no value yet is left out.
std_msgs/Header header
string[] keys
float64[] values

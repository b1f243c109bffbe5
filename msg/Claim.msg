# The lane that a worker keeps, or the row that a picker works.
std_msgs/Header header
string name
int32 index  # counted from the west; -1 for none

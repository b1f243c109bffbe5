# The dispatcher sends a carrier to a picker.
std_msgs/Header header
uint32 carrier
uint32 picker
bool active  # false calls it off

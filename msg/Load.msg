std_msgs/Header header
uint32 fruit

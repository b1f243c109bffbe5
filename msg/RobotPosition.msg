# A harvest robot in the map frame. Pickers and carriers share one range of ids.
std_msgs/Header header
uint32 id
float64 x
float64 y
float64 theta
uint32 load

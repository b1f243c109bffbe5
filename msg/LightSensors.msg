std_msgs/Header header
float64 left   # 0 to 100
float64 right
bool toggled   # true while `attract` and `avoid` are swapped

# What one arena robot knows, in the frame `arena`.
std_msgs/Header header
float64 x
float64 y
float64 yaw
float64 vx           # in the robot's own frame
float64 vy
float64 wz
float64 gimbal_yaw   # relative to the chassis
Sighting[] others    # living enemies that its team sees, and its teammate if it sees that itself

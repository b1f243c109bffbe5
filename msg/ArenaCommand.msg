# Everything that an arena robot does. In lockstep, the stamp is the tick that it answers.
std_msgs/Header header
float64 vx
float64 vy
float64 wz
float64 gimbal_yaw  # relative to the chassis
float64 fire_speed  # above zero fires one round at this speed

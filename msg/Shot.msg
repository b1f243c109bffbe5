uint8 robot
float64 speed

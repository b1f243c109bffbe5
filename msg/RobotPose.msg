# Metres and radians from the field's lower-left inner corner.
float64 x
float64 y
float64 yaw

# The solid bodies around an actor, as an ideal tracker would report them.
std_msgs/Header header
Neighbour[] bodies

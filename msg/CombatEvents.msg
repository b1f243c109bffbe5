# What happened during the step that ended at the stamp.
std_msgs/Header header
Shot[] shots
Hit[] hits

# The referee's broadcast. Robots 0 and 1 are red; 2 and 3 are blue.
std_msgs/Header header

uint64[4] robot_health
uint64[4] remain_bullet
uint8[4] robot_shoot                # 1 while the robot may shoot
float64[4] robot_shoot_debuff_time  # the game time at which its latest debuff began
uint8[4] robot_move                 # 1 while the robot may move
float64[4] robot_move_debuff_time
CellState[6] cell_state
uint64[6] cell_state_number         # each cell's state as a binary number, OCCUPIED being 64
float64[6] cell_x
float64[6] cell_y
RobotPose[4] robot_pose             # for spectators
float64 game_time

float64[4] robot_heat
uint64[2] team_damage               # dealt by red, and by blue
string winner                       # red, blue or draw; empty until the match is over
bool running                        # false once the match is over or halted

# Three people stand talking in the robot's way, and two more walk towards it side by side.
version: 1
world: {size: [18, 9]}
robots:
  - name: robot
    pose: [-7, 0, 0]
    goal: [7, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - {name: talker_1, pose: [-2.9, 0, 0], group: talking, loop: false}
  - {name: talker_2, pose: [-1.55, 0.8, -2.1], group: talking, loop: false}
  - {name: talker_3, pose: [-1.55, -0.8, 2.1], group: talking, loop: false}
  - name: walker_1
    pose: [8, 1.5, 3.14]
    waypoints: [[2, 2], [-8, 3]]
    loop: false
    group: walking
    color: orange
  - {name: walker_2, pose: [8, 2.3, 3.14], group: walking, color: orange}
vary:
  robots.robot.pose.1: [-0.6, 0.6]
  visitors.walker_1.speed: [0.8, 1.2]
  visitors.walker_1.waypoints.0.1: [0.5, 2.5]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 40}
  - {robot: robot, max_speed: 0.3, within: 0.2}

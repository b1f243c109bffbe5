# The robot crosses a hall in which people walk to and fro between random places.
version: 1
world: {size: [16, 10]}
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
  - {count: 14, speed: {mean: 1.1, sd: 0.25}}
vary:
  robots.robot.pose.1: [-2, 2]
  robots.robot.goal.1: [-2, 2]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 60}
  - {robot: robot, max_speed: 0.3, within: 0.2}

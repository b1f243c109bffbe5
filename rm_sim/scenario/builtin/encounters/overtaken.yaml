# A person in a hurry passes the robot from behind, cuts in, and stops in its way.
version: 1
world: {size: [20, 4]}
robots:
  - name: robot
    pose: [-6, 0, 0]
    goal: [7, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: person
    pose: [-9, 0.9, 0]
    waypoints: [[0, 1.1], [3, 0]]
    loop: false
vary:
  visitors.person.pose.0: [-9.3, -8.3]
  visitors.person.waypoints.1.0: [2.5, 4]
  visitors.person.waypoints.1.1: [-0.3, 0.3]
  visitors.person.speed: [1.7, 2.1]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
    visitors.person.speed: [0.6, 1, 2]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 30}
  - {robot: robot, max_speed: 0.3, within: 0.2}

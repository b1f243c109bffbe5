# A person who is looking at a phone walks towards the robot in a corridor.
version: 1
world: {size: [16, 4]}
robots:
  - name: robot
    pose: [-6, 0, 0]
    goal: [6, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: person
    pose: [6.5, 0, 3.14]
    waypoints: [[-7.5, 0]]
    loop: false
    reaction: inattentive
vary:
  visitors.person.pose.1: [-0.4, 0.4]
  visitors.person.waypoints.0.1: [-0.4, 0.4]
  visitors.person.speed: [1.0, 1.6]
  visitors.person.start_at: [0, 2]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 30}
  - {robot: robot, max_speed: 0.3, within: 0.2}

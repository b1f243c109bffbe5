# A slow walker is ahead in a corridor. Staying behind would take too long.
version: 1
world: {size: [22, 4]}
robots:
  - name: robot
    pose: [-9, 0, 0]
    goal: [5, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: person
    pose: [-6, 0, 0]
    waypoints: [[10, 0]]
    loop: false
    reaction: inattentive
vary:
  visitors.person.pose.0: [-6.5, -5.5]
  visitors.person.pose.1: [-0.3, 0.3]
  visitors.person.speed: [0.2, 0.3]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
    visitors.person.speed: [0.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 30}
  - {robot: robot, max_speed: 0.3, within: 0.2}

# Two corridors, 3 m wide, meet at a corner. A person comes round it, close to the wall.
version: 1
world: {size: [10, 10]}
obstacles:
  - {box: [7, 7], at: [-1.5, 1.5]}
robots:
  - name: robot
    pose: [-3, -3.2, 0]
    goal: [3.3, 3.5]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: person
    pose: [2.7, 0, -1.57]
    waypoints: [[2.6, -2.6], [-4.5, -2.6]]
    loop: false
    start_when: {robot: robot, meet_at: [2.6, -2.6]}
    reaction: inattentive
vary:
  visitors.person.pose.1: [-0.3, 0.5]
  visitors.person.speed: [1.0, 1.4]
  visitors.person.start_when.lead: [0, 0.6]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 35}
  - {robot: robot, max_speed: 0.3, within: 0.2}

rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 0
  duration:
    nanoseconds: 1200000000
  message_count: 302
  topics_with_message_count:
  - topic_metadata:
      name: /sim/recording
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  - topic_metadata:
      name: /static_markers
      type: visualization_msgs/msg/MarkerArray
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
    message_count: 1
  - topic_metadata:
      name: /tf_static
      type: tf2_msgs/msg/TFMessage
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
    message_count: 1
  - topic_metadata:
      name: /clock
      type: rosgraph_msgs/msg/Clock
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_692f7a66e93a3c83e71765d033b60349ba68023a8c689a79e48078bcb5c58564
    message_count: 13
  - topic_metadata:
      name: /tf
      type: tf2_msgs/msg/TFMessage
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
    message_count: 13
  - topic_metadata:
      name: /scout/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /scout/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /scout/estimated_pose
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /scout/front/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 13
  - topic_metadata:
      name: /scout/rear/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 13
  - topic_metadata:
      name: /scout/contacts
      type: rm_sim/msg/Contacts
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_81201056ee23d4159de6ea4da8ce2b5a7d6d3a10c3924e819a54cf0b2a18ddf8
    message_count: 13
  - topic_metadata:
      name: /scout/imu
      type: sensor_msgs/msg/Imu
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_7d9a00ff131080897a5ec7e26e315954b8eae3353c3f995c55faf71574000b5b
    message_count: 7
  - topic_metadata:
      name: /scout/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 13
  - topic_metadata:
      name: /blind/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /blind/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /blind/estimated_pose
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /blind/contacts
      type: rm_sim/msg/Contacts
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_81201056ee23d4159de6ea4da8ce2b5a7d6d3a10c3924e819a54cf0b2a18ddf8
    message_count: 13
  - topic_metadata:
      name: /blind/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 13
  - topic_metadata:
      name: /moth/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /moth/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /moth/light_sensors
      type: rm_sim/msg/LightSensors
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_d44601e41c83c7eab6d425c17d8c727abf73871368a31743fcf154c20a4ef4be
    message_count: 13
  - topic_metadata:
      name: /guest/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /guest/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 13
  - topic_metadata:
      name: /guest/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 13
  - topic_metadata:
      name: /markers
      type: visualization_msgs/msg/MarkerArray
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
    message_count: 3
  - topic_metadata:
      name: /light_map
      type: nav_msgs/msg/OccupancyGrid
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
    message_count: 1
  - topic_metadata:
      name: /sim/snapshot
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 13
  - topic_metadata:
      name: /sim/ledger
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 13
  - topic_metadata:
      name: /sim/events
      type: rm_sim/msg/Events
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1000\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_7fcd9e43a7e8bbf08aa3904900e9912d2229be0e9fa5c9dcee072b9b9c1084c6
    message_count: 1
  - topic_metadata:
      name: /sim/summary
      type: std_msgs/msg/String
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
    message_count: 1
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - run_0.mcap
  files:
  - path: run_0.mcap
    starting_time:
      nanoseconds_since_epoch: 0
    duration:
      nanoseconds: 1200000000
    message_count: 302
  custom_data: {}
  ros_distro: jazzy

rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 0
  duration:
    nanoseconds: 200000000
  message_count: 468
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
    message_count: 5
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
    message_count: 5
  - topic_metadata:
      name: /robot_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /robot_0/arena_pose
      type: geometry_msgs/msg/PoseStamped
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
    message_count: 5
  - topic_metadata:
      name: /robot_0/sight
      type: rm_sim/msg/ArenaSight
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_9bd098f6427e071c38ecec2876a6d22efbb39db0fdaa6d719447aa3f82a41cf9
    message_count: 5
  - topic_metadata:
      name: /robot_1/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_1/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_1/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /robot_1/arena_pose
      type: geometry_msgs/msg/PoseStamped
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
    message_count: 5
  - topic_metadata:
      name: /robot_1/sight
      type: rm_sim/msg/ArenaSight
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_9bd098f6427e071c38ecec2876a6d22efbb39db0fdaa6d719447aa3f82a41cf9
    message_count: 5
  - topic_metadata:
      name: /robot_2/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_2/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_2/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /robot_2/arena_pose
      type: geometry_msgs/msg/PoseStamped
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
    message_count: 5
  - topic_metadata:
      name: /robot_2/sight
      type: rm_sim/msg/ArenaSight
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_9bd098f6427e071c38ecec2876a6d22efbb39db0fdaa6d719447aa3f82a41cf9
    message_count: 5
  - topic_metadata:
      name: /robot_3/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_3/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /robot_3/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /robot_3/arena_pose
      type: geometry_msgs/msg/PoseStamped
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
    message_count: 5
  - topic_metadata:
      name: /robot_3/sight
      type: rm_sim/msg/ArenaSight
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_9bd098f6427e071c38ecec2876a6d22efbb39db0fdaa6d719447aa3f82a41cf9
    message_count: 5
  - topic_metadata:
      name: /picker_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /picker_0/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /picker_0/load
      type: rm_sim/msg/Load
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_0b1cd0cc2f5e93be7b1c33f4f0150207fa7c4d96e8c2b579d691de7c25944564
    message_count: 5
  - topic_metadata:
      name: /picker_0/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 5
  - topic_metadata:
      name: /picker_1/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_1/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_1/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /picker_1/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /picker_1/load
      type: rm_sim/msg/Load
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_0b1cd0cc2f5e93be7b1c33f4f0150207fa7c4d96e8c2b579d691de7c25944564
    message_count: 5
  - topic_metadata:
      name: /picker_1/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 5
  - topic_metadata:
      name: /picker_2/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_2/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /picker_2/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /picker_2/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /picker_2/load
      type: rm_sim/msg/Load
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_0b1cd0cc2f5e93be7b1c33f4f0150207fa7c4d96e8c2b579d691de7c25944564
    message_count: 5
  - topic_metadata:
      name: /picker_2/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 5
  - topic_metadata:
      name: /carrier_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /carrier_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /carrier_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /carrier_0/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /carrier_0/load
      type: rm_sim/msg/Load
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_0b1cd0cc2f5e93be7b1c33f4f0150207fa7c4d96e8c2b579d691de7c25944564
    message_count: 5
  - topic_metadata:
      name: /carrier_0/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 5
  - topic_metadata:
      name: /carrier_1/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /carrier_1/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /carrier_1/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /carrier_1/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /carrier_1/load
      type: rm_sim/msg/Load
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_0b1cd0cc2f5e93be7b1c33f4f0150207fa7c4d96e8c2b579d691de7c25944564
    message_count: 5
  - topic_metadata:
      name: /carrier_1/safety
      type: rm_sim/msg/SafetyFigures
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5738a3305edbd9967f95f2a67b085fe5a3895aff9e14e5b0e3216aaa4c75da9d
    message_count: 5
  - topic_metadata:
      name: /vehicle_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_0/light_sensors
      type: rm_sim/msg/LightSensors
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_d44601e41c83c7eab6d425c17d8c727abf73871368a31743fcf154c20a4ef4be
    message_count: 5
  - topic_metadata:
      name: /vehicle_1/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_1/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_1/light_sensors
      type: rm_sim/msg/LightSensors
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_d44601e41c83c7eab6d425c17d8c727abf73871368a31743fcf154c20a4ef4be
    message_count: 5
  - topic_metadata:
      name: /vehicle_2/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_2/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_2/light_sensors
      type: rm_sim/msg/LightSensors
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_d44601e41c83c7eab6d425c17d8c727abf73871368a31743fcf154c20a4ef4be
    message_count: 5
  - topic_metadata:
      name: /vehicle_3/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_3/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /vehicle_3/light_sensors
      type: rm_sim/msg/LightSensors
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_d44601e41c83c7eab6d425c17d8c727abf73871368a31743fcf154c20a4ef4be
    message_count: 5
  - topic_metadata:
      name: /tractor_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /tractor_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /tractor_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /worker_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /worker_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /worker_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /visitor_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /visitor_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /visitor_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /dog_0/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /dog_0/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /dog_0/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /dog_0/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /dog_1/ground_truth
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /dog_1/odom
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
    message_count: 5
  - topic_metadata:
      name: /dog_1/scan
      type: sensor_msgs/msg/LaserScan
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
    message_count: 5
  - topic_metadata:
      name: /dog_1/neighbours
      type: rm_sim/msg/Neighbours
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5342f99ed2e5ba53cd78f19dc010d5b3b0207ca3f4fb2978c501ed23498c7a3b
    message_count: 5
  - topic_metadata:
      name: /arena/events
      type: rm_sim/msg/CombatEvents
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_f0ec4120452f19f4c8d249d678372088c75e44e62df838b0f263b9479b91837e
    message_count: 5
  - topic_metadata:
      name: /carrier_position
      type: rm_sim/msg/RobotPosition
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_947931d13d53c15dd3c22af312424c1c31783b6304924a629515ff5d8d2ea892
    message_count: 10
  - topic_metadata:
      name: /picker_position
      type: rm_sim/msg/RobotPosition
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_947931d13d53c15dd3c22af312424c1c31783b6304924a629515ff5d8d2ea892
    message_count: 15
  - topic_metadata:
      name: /picker_rows
      type: rm_sim/msg/Claim
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_f21487ec96ec952041810dbc314c32abccc12991578605782c1be0e94bc0efb7
    message_count: 4
  - topic_metadata:
      name: /cellState
      type: rm_sim/msg/CellState
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 6\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_5f4bc6c2bdd381224182a46d2a61a50a856ea4f57056cb6d9e743e5d34468601
    message_count: 6
  - topic_metadata:
      name: /referSystemInfo
      type: rm_sim/msg/ReferSystemInfo
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_e5aee719da932210754d8236ae9c03dacf8362f95ef3ff335271337603b4755c
    message_count: 5
  - topic_metadata:
      name: /worker_lanes
      type: rm_sim/msg/Claim
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n\
        \    sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:\
        \ false\n"
      type_description_hash: RIHS01_f21487ec96ec952041810dbc314c32abccc12991578605782c1be0e94bc0efb7
    message_count: 2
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
    message_count: 1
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
    message_count: 5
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
    message_count: 5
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
      nanoseconds: 200000000
    message_count: 468
  custom_data: {}
  ros_distro: jazzy

"""How much the readers accept. Each limit is checked before the memory is used."""

MAX_FILE_BYTES = 16 * 2**20
MAX_IMAGE_BYTES = 512 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 1_000_000  # with every alias expanded
MAX_OBSTACLES = 100_000
MAX_MAP_RUNS = 2_000_000  # unbroken stretches of occupied cells, summed over a map's rows
MAX_METRES = 100_000
MAX_BODIES = 100_000
MAX_BEAMS = 100_000  # of one lidar
MAX_TOTAL_BEAMS = 50_000_000  # one scan of them all takes 200 MB
MAX_CORNERS = 256  # of one polygon
MAX_LIDARS = 32  # on one robot
MAX_LIGHTS = 10_000
MAX_RUNS = 1_000_000  # in a batch or a tournament

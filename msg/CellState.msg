# One of the arena's six cells.

# The slots of `state`.
uint8 OCCUPIED=0
uint8 CANT_MOVE=1
uint8 CANT_SHOOT=2
uint8 RED_HEALTH=3
uint8 BLUE_HEALTH=4
uint8 RED_BULLET=5
uint8 BLUE_BULLET=6

# The slot of the cell's type is 1. OCCUPIED is 1 once the cell is used up, until the next redraw.
uint8[7] state
uint8 index
